//! Solves a wire that depends on bits only through a few small sums, such as an XOR cell's output.
//!
//! The constraints are rewritten over those sums, and solved for every integer in each sum's range.
//! That takes in all the cases that can occur.

use super::ranges::Function;
use super::wires::{Kind, Wires};
use super::{Gate, Parity, cone};
use crate::audit::field::{Element, Field, ZERO};
use crate::audit::form::{Constraint, Form, Wire};
use crate::equivalence::constraints::system::gathered;

const MAX_SUMS: usize = 3;
const MAX_CASES: i64 = 64;
/// The most bits that a gate's function is kept over.
pub const MAX_FUNCTION_BITS: usize = 10;

/// A wire that has one value in every case.
pub struct Cell {
    sums: Vec<Vec<(Wire, i64)>>,
    /// Its value for each set of odd sums, if that is a bit and depends on nothing more.
    truth: Option<u8>,
}

impl Cell {
    /// A sum is odd when the XOR of its bits with odd coefficients is 1.
    pub fn gate(&self, output: Wire) -> Option<Gate> {
        let operands = self.sums.iter().map(|terms| Parity::of(terms, 0));
        Some(Gate {
            output,
            truth: self.truth?,
            operands: operands.collect(),
        })
    }
}

impl Parity {
    pub fn of(terms: &[(Wire, i64)], constant: i64) -> Self {
        let odd = terms.iter().filter(|(_, coefficient)| coefficient % 2 != 0);
        Self {
            bits: odd.map(|&(bit, _)| bit).collect(),
            flip: constant % 2 != 0,
        }
    }
}

/// The sums met so far. Sum i is wire i of the rewritten constraints.
#[derive(Default)]
struct Sums {
    terms: Vec<Vec<(Wire, i64)>>,
    /// Pairs of equal values, over bits and over sums. None has the first bit of an earlier one.
    echelon: Vec<[Form; 2]>,
}

impl Sums {
    /// A form in bits as one in sums, of which it may become a new one.
    fn rewrite(&mut self, field: &Field, bits: &Form) -> Option<Form> {
        let (mut rest, mut sums) = (bits.clone(), Form::constant(ZERO));
        for [over_bits, over_sums] in &self.echelon {
            let (pivot, coefficient) = over_bits.terms[0];
            let factor = field.div(rest.coefficient(pivot), coefficient);
            rest = rest.plus(field, field.neg(factor), over_bits);
            sums = sums.plus(field, factor, over_sums);
        }
        if rest.terms.is_empty() {
            return Some(sums);
        }
        let small = |&(bit, coefficient): &(Wire, Element)| {
            let coefficient = i32::try_from(field.signed(coefficient)).ok()?;
            Some((bit, i64::from(coefficient)))
        };
        let mut terms: Vec<_> = bits.terms.iter().map(small).collect::<Option<_>>()?;
        let divisor = terms.iter().fold(0, |g, term| gcd(g, term.1.abs()));
        terms.iter_mut().for_each(|term| term.1 /= divisor);
        let whole = Form::wire(field, self.terms.len()).times(field, element(field, divisor)?);
        let difference = whole.plus(field, field.neg(field.one), &sums);
        self.echelon.push([rest, difference]);
        self.terms.push(terms);
        (self.terms.len() <= MAX_SUMS).then_some(whole)
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

fn element(field: &Field, integer: i64) -> Option<Element> {
    let size = field.decode(&integer.unsigned_abs().to_le_bytes())?;
    Some(if integer < 0 { field.neg(size) } else { size })
}

impl Wires<'_> {
    /// `None` if there are too many cases, or if one leaves `wire` no value or several.
    pub fn tabulate(&self, constraint: &Constraint, wire: Wire) -> Option<Cell> {
        let field = self.field;
        let mut cone = self.cone(&constraint.0)?;
        cone.push((wire, constraint));
        let mut sums = Sums::default();
        let mut rewrite = |form: &Form| {
            let mut bits = form.keeping(|wire| self.is_bit(wire));
            bits.constant = ZERO;
            let mut terms = sums.rewrite(field, &bits)?.terms;
            for &(wire, coefficient) in form.terms.iter().filter(|term| !self.is_bit(term.0)) {
                let step = cone.iter().position(|&(solved, _)| solved == wire)?;
                terms.push((MAX_SUMS + step, coefficient));
            }
            Some(gathered(field, form.constant, terms))
        };
        let mut steps = Vec::new();
        for (_, Constraint([a, b, c])) in &cone {
            steps.push(Constraint([rewrite(a)?, rewrite(b)?, rewrite(c)?]));
        }

        let mut cases = vec![[0; MAX_SUMS]];
        for (sum, terms) in sums.terms.iter().enumerate() {
            let [least, greatest] = self.range(terms);
            if greatest - least >= MAX_CASES / cases.len() as i64 {
                return None;
            }
            let with = |mut case: [i64; MAX_SUMS], value| {
                case[sum] = value;
                case
            };
            let widen = |case| (least..=greatest).map(move |value| with(case, value));
            cases = cases.into_iter().flat_map(widen).collect();
        }
        // The sets of odd sums for which the wire can be 0, and 1.
        let (mut zeros, mut ones, mut is_bit) = (0u8, 0u8, true);
        for case in cases {
            let values = case.iter().map(|&value| element(field, value));
            let mut values = values.collect::<Option<Vec<_>>>()?;
            cone::solve(field, &steps, &mut values)?;
            let odd = case.iter().rfold(0, |set, value| set << 1 | value & 1);
            match values.pop()? {
                ZERO => zeros |= 1 << odd,
                value if value == field.one => ones |= 1 << odd,
                _ => is_bit = false,
            }
        }
        Some(Cell {
            sums: sums.terms,
            truth: (is_bit && zeros & ones == 0).then_some(ones),
        })
    }

    /// A product keeps its function, since a sum may count it with its factors as one term. An
    /// XOR is a term by itself, unless the whole circuit is small enough to tabulate.
    pub fn add_gate(&mut self, gate: Gate) -> Kind {
        let rows = 1 << gate.operands.len();
        let value = |row: usize| gate.truth >> row & 1 == 1;
        let is_xor =
            (0..rows).all(|x| (0..x).all(|y| value(x ^ y) ^ value(0) == value(x) ^ value(y)));
        let bits = gate.operands.iter().flat_map(|operand| &operand.bits);
        let mut support: Vec<Wire> = bits.flat_map(|bit| self.support(bit)).copied().collect();
        support.sort_unstable();
        support.dedup();
        let is_kept = !is_xor || self.ranged <= MAX_FUNCTION_BITS;
        let function = (is_kept && support.len() <= MAX_FUNCTION_BITS).then(|| {
            let mut rows = vec![0; 1 << support.len()];
            for (place, operand) in gate.operands.iter().enumerate() {
                for &bit in &operand.bits {
                    for (row, value) in rows.iter_mut().zip(self.column(bit, &support)) {
                        *row ^= usize::from(value) << place;
                    }
                }
            }
            let truth = rows.into_iter().map(value).collect();
            Function { support, truth }
        });
        self.gates.push(gate);
        Kind::Gate(function)
    }
}
