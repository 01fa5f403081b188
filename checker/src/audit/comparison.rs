//! Bounds a binary number by another sum that its bits take part in, such as a comparison with a constant.
//!
//! The sum is read as small tables of bits that add up to a known integer, with no wrap round the prime. So they
//! also add up to it modulo any power of two. With some bits fixed, each table's residue lies between a least and
//! a greatest, and if no total between the sums of those has the right residue, no solution has those bits.
//!
//! A bound is found from the top bit down. Each bit is set to 1, unless that is excluded given the bits above
//! it. A larger number would first differ from the result by a 1 at just such a place, so no solution has it.

use std::collections::{BTreeSet, HashMap};

use num_bigint::BigInt;

use super::digits::{Total, best_scale, modulo};
use super::field::ZERO;
use super::form::{Form, Wire};
use super::pieces::Piece;
use super::shapes::Shapes;

/// The most bits that one product may rest on.
const MAX_LEAVES: usize = 4;
/// The most wires that are followed from a bit to the sums that it takes part in.
const MAX_FOLLOWED: usize = 32;

/// A bit, and which of its two values it has.
pub type Literal = (Wire, bool);

/// Tables that add up to `target`, as integers, in every solution.
pub struct Comparison {
    total: Total,
    target: BigInt,
    /// For each bit, its tables and its position in each.
    places: HashMap<Wire, Vec<(usize, usize)>>,
}

impl Comparison {
    /// Those that `bit` takes part in, by itself or through the wires that it helps to define.
    pub fn around(shapes: &Shapes, bit: Wire) -> Option<Vec<Self>> {
        let circuit = shapes.circuit;
        let (mut wires, mut sums) = (vec![bit], BTreeSet::new());
        for position in 0..MAX_FOLLOWED {
            let Some(&wire) = wires.get(position) else {
                break;
            };
            shapes.budget.spend(8 * circuit.uses[wire].len())?;
            for &index in &circuit.uses[wire] {
                match shapes.defines[index] {
                    Some(next) if wires.len() < MAX_FOLLOWED && !wires.contains(&next) => {
                        wires.push(next)
                    }
                    None if circuit.constraints[index].is_linear() => _ = sums.insert(index),
                    _ => {}
                }
            }
        }
        let read = |index: usize| Self::of(shapes, &circuit.constraints[index].0[2]);
        Some(sums.into_iter().filter_map(read).collect())
    }

    /// Reads a form that is zero in every solution.
    fn of(shapes: &Shapes, zero: &Form) -> Option<Self> {
        let field = shapes.circuit.field;
        let form = shapes.expand(zero)?;
        let (mut constant, mut pieces) = (form.constant, Vec::new());
        for &(wire, factor) in &form.terms {
            let mut piece = product_table(shapes, wire).or_else(|| {
                Some(Piece {
                    leaves: vec![wire],
                    rows: shapes.bit(wire)?.values.to_vec(),
                })
            })?;
            shapes.budget.spend(48 * piece.rows.len())?;
            let base = piece.rows[0];
            constant = field.add(constant, field.mul(factor, base));
            for value in &mut piece.rows {
                *value = field.mul(factor, field.sub(*value, base));
            }
            pieces.push(piece);
        }
        let scale = best_scale(shapes, &pieces)?;
        let total = Total::new(field, &pieces, scale);
        let target = total.first_cancelling(field, field.mul(scale, constant));
        (&target + BigInt::from(field.prime.clone()) > total.most).then_some(())?;
        let mut places = HashMap::<_, Vec<_>>::new();
        for (table, piece) in pieces.iter().enumerate() {
            for (position, &leaf) in piece.leaves.iter().enumerate() {
                places.entry(leaf).or_default().push((table, position));
            }
        }
        Some(Self {
            total,
            target,
            places,
        })
    }

    pub fn leaves(&self) -> impl Iterator<Item = Wire> + '_ {
        self.places.keys().copied()
    }

    /// A bound on the number whose digits are 1 where the `ones` hold, lowest first, in the solutions where the
    /// `given` literals hold. The two lists must share no bit.
    pub fn most(&self, shapes: &Shapes, ones: &[Literal], given: &[Literal]) -> Option<BigInt> {
        let rows: usize = self.total.tables.iter().map(|table| table.1.len()).sum();
        let mut bounds = Vec::new();
        for bits in self.useful_moduli(ones, given) {
            shapes.budget.spend(64 * (rows + ones.len()))?;
            let mut residues = Residues::new(self, BigInt::from(1) << bits);
            given.iter().for_each(|&literal| residues.fix(literal));
            let mut bound = BigInt::ZERO;
            for &(bit, value) in ones.iter().rev() {
                residues.fix((bit, value));
                let is_possible = residues.is_possible();
                residues.fix((bit, value == is_possible));
                bound = 2 * bound + u8::from(is_possible);
            }
            bounds.push(bound);
        }
        bounds.into_iter().min()
    }

    /// Any modulus is sound. One helps if the other bits, which take up the slack, skip the place below it. The
    /// last is so large that it changes nothing.
    fn useful_moduli(&self, ones: &[Literal], given: &[Literal]) -> Vec<u64> {
        let fixed: BTreeSet<_> = ones.iter().chain(given).map(|literal| literal.0).collect();
        let tables = self.total.tables.iter();
        let slack: BTreeSet<_> = tables
            .filter(|(leaves, _)| matches!(leaves[..], [leaf] if !fixed.contains(&leaf)))
            .filter_map(|(_, rows)| rows[1].trailing_zeros())
            .collect();
        let follows_gap = |&place: &u64| place > 0 && !slack.contains(&(place - 1));
        let whole = (&self.total.most - &self.total.least).bits() + 2;
        let after_gaps = slack.iter().copied().filter(follows_gap);
        after_gaps.chain([whole]).collect()
    }
}

/// The values of a wire that is defined as a product of a few bits.
fn product_table(shapes: &Shapes, wire: Wire) -> Option<Piece> {
    let field = shapes.circuit.field;
    let constraint = &shapes.circuit.constraints[shapes.definition[wire]?];
    let [ZERO, ZERO, own] = constraint.coefficients(wire) else {
        return None;
    };
    let side = |i: usize| shapes.expand(&constraint.0[i].keeping(|other| other != wire));
    let sides = [side(0)?, side(1)?, side(2)?];
    let leaves: BTreeSet<_> = sides.iter().flat_map(Form::wires).collect();
    (leaves.len() <= MAX_LEAVES).then_some(())?;
    let bits = leaves.iter().map(|&leaf| shapes.bit(leaf));
    let bits: Vec<_> = bits.collect::<Option<_>>()?;
    let value = |row: usize| {
        let [a, b, c] = sides.each_ref().map(|side| {
            let terms = leaves.iter().zip(&bits).enumerate();
            terms.fold(side.constant, |sum, (i, (&leaf, bit))| {
                let term = field.mul(side.coefficient(leaf), bit.values[row >> i & 1]);
                field.add(sum, term)
            })
        });
        field.div(field.sub(field.mul(a, b), c), own)
    };
    Some(Piece {
        rows: (0..1 << leaves.len()).map(value).collect(),
        leaves: leaves.into_iter().collect(),
    })
}

/// A comparison modulo a power of two, with some of its bits fixed.
struct Residues<'a> {
    comparison: &'a Comparison,
    modulus: BigInt,
    tables: Vec<Table>,
    least: BigInt,
    most: BigInt,
}

struct Table {
    /// The residues nearest to zero.
    rows: Vec<BigInt>,
    /// The rows that remain are those whose number is `values` under the mask `fixed`.
    fixed: usize,
    values: usize,
}

impl Table {
    fn remaining(&self) -> impl Iterator<Item = &BigInt> {
        let numbers = (0..self.rows.len()).filter(|row| row & self.fixed == self.values);
        numbers.map(|row| &self.rows[row])
    }

    fn extremes(&self) -> [BigInt; 2] {
        [self.remaining().min(), self.remaining().max()]
            .map(|extreme| extreme.expect("a row has the fixed values").clone())
    }
}

impl<'a> Residues<'a> {
    fn new(comparison: &'a Comparison, modulus: BigInt) -> Self {
        let half: BigInt = &modulus >> 1;
        let centred = |value: &BigInt| modulo(value + &half, &modulus) - &half;
        let table = |(_, rows): &(_, Vec<BigInt>)| Table {
            rows: rows.iter().map(centred).collect(),
            fixed: 0,
            values: 0,
        };
        let tables: Vec<_> = comparison.total.tables.iter().map(table).collect();
        Self {
            least: tables.iter().filter_map(|t| t.remaining().min()).sum(),
            most: tables.iter().filter_map(|t| t.remaining().max()).sum(),
            comparison,
            modulus,
            tables,
        }
    }

    /// Replaces any value that the bit was given before.
    fn fix(&mut self, (bit, value): Literal) {
        for &(table, position) in self.comparison.places.get(&bit).into_iter().flatten() {
            let table = &mut self.tables[table];
            let [old_least, old_most] = table.extremes();
            table.fixed |= 1 << position;
            table.values = table.values & !(1 << position) | usize::from(value) << position;
            let [least, most] = table.extremes();
            self.least += least - old_least;
            self.most += most - old_most;
        }
    }

    fn is_possible(&self) -> bool {
        &self.least + modulo(&self.comparison.target - &self.least, &self.modulus) <= self.most
    }
}
