//! Binary numbers whose range is narrower than their bits allow, because something compares them.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigInt;

use super::comparison::{Comparison, Literal};
use super::digits::modulo;
use super::field::{Element, ZERO};
use super::form::{Form, Wire, polynomial};
use super::shapes::Shapes;

/// The most determined bits, such as a sign, that a range may depend on.
const MAX_CASE_BITS: usize = 2;
/// Twice the bits of the longest prime.
const MAX_DIGITS: usize = 512;

/// A form that equals `offset + unit * n` in every solution, for an integer `n` in binary.
struct Number {
    offset: Element,
    unit: Element,
    /// What makes each digit 1, lowest first.
    ones: Vec<Literal>,
}

impl Number {
    fn of(shapes: &Shapes, form: &Form) -> Option<Self> {
        let field = shapes.circuit.field;
        let form = shapes.expand(form)?;
        (form.terms.len() <= MAX_DIGITS).then_some(())?;
        shapes.budget.spend(8 * form.terms.len())?;
        let unsigned = |x: Element| x.min(field.neg(x));
        let double = |x: Element| field.add(x, x);
        let mut bits = BTreeMap::new();
        for &(wire, factor) in &form.terms {
            let terms = shapes.bit(wire)?.values.map(|x| field.mul(factor, x));
            let weight = unsigned(field.sub(terms[1], terms[0]));
            bits.insert(weight, (wire, terms)).is_none().then_some(())?;
        }
        let doubles: BTreeSet<_> = bits.keys().map(|&x| unsigned(double(x))).collect();
        let unit = *bits.keys().find(|weight| !doubles.contains(weight))?;
        let (mut offset, mut weight, mut ones) = (form.constant, unit, Vec::new());
        while !bits.is_empty() {
            let (wire, terms) = bits.remove(&unsigned(weight))?;
            let is_rising = field.sub(terms[1], terms[0]) == weight;
            offset = field.add(offset, terms[usize::from(!is_rising)]);
            ones.push((wire, is_rising));
            weight = double(weight);
        }
        Some(Self { offset, unit, ones })
    }

    /// Least and greatest values of `n`. Two solutions with the same inputs lie in the same one of these ranges,
    /// since there is one for each assignment of some determined bits.
    fn ranges(&self, shapes: &Shapes, determined: &[bool]) -> Option<Vec<[BigInt; 2]>> {
        let comparisons = Comparison::around(shapes, self.ones.last()?.0)?;
        let own: BTreeSet<_> = self.ones.iter().map(|literal| literal.0).collect();
        let mut case_bits: BTreeSet<_> = comparisons.iter().flat_map(Comparison::leaves).collect();
        case_bits.retain(|bit| determined[*bit] && !own.contains(bit));
        if case_bits.len() > MAX_CASE_BITS {
            case_bits.clear();
        }
        let full: BigInt = (BigInt::from(1) << self.ones.len()) - 1;
        let zeros: Vec<_> = self.ones.iter().map(|&(bit, one)| (bit, !one)).collect();
        let range = |case: usize| {
            let literal = |(i, &bit): (usize, _)| (bit, case >> i & 1 == 1);
            let given: Vec<_> = case_bits.iter().enumerate().map(literal).collect();
            let most = |ones: &[Literal]| {
                let bounds = comparisons
                    .iter()
                    .filter_map(|c| c.most(shapes, ones, &given));
                bounds.min().unwrap_or(full.clone())
            };
            // With every digit negated, the number is `full - n`.
            [&full - most(&zeros), most(&self.ones)]
        };
        Some((0..1 << case_bits.len()).map(range).collect())
    }
}

/// A constraint that fixes the bits of a number that is as long as the prime, or longer.
pub struct Decomposition {
    constraint: usize,
    /// The side `c` without the number.
    rest: Form,
    number: Number,
    least: BigInt,
}

impl Decomposition {
    /// The open wires of the constraint must all be in its side `c`, and add up to a number. Two solutions with
    /// the same inputs then have the same `n` modulo the prime. In a range narrower than the prime they have the
    /// same `n`, and so the same bits.
    pub fn of(shapes: &Shapes, index: usize, determined: &[bool]) -> Option<Self> {
        let field = shapes.circuit.field;
        let [a, b, c] = &shapes.circuit.constraints[index].0;
        shapes.budget.spend(shapes.circuit.members[index].len())?;
        (a.wires().chain(b.wires()).all(|wire| determined[wire])).then_some(())?;
        let open = c.keeping(|wire| !determined[wire]);
        let number = Number::of(shapes, &open)?;
        // A shorter number cannot wrap, and is left to the rule for digits.
        (number.ones.len() as u64 >= field.prime.bits()).then_some(())?;
        let ranges = number.ranges(shapes, determined)?;
        let prime = BigInt::from(field.prime.clone());
        (ranges.iter().all(|[least, most]| most - least < prime)).then_some(())?;
        Some(Self {
            constraint: index,
            rest: c.plus(field, field.neg(field.one), &open),
            least: ranges.into_iter().map(|[least, _]| least).min()?,
            number,
        })
    }

    pub fn bits(&self) -> impl Iterator<Item = Wire> + '_ {
        self.number.ones.iter().map(|literal| literal.0)
    }

    /// Values for the bits that satisfy the constraint, given `values` for its other wires.
    pub fn solve(&self, shapes: &Shapes, values: &[Element]) -> Option<Vec<(Wire, Element)>> {
        let (field, Number { offset, unit, ones }) = (shapes.circuit.field, &self.number);
        shapes.budget.spend(2 * ones.len())?;
        let [a, b, _] = &shapes.circuit.constraints[self.constraint].0;
        let product = field.mul(a.value(field, values), b.value(field, values));
        let known = field.add(self.rest.value(field, values), *offset);
        let residue = field.signed(field.div(field.sub(product, known), *unit));
        let n = modulo(residue - &self.least, &field.prime.clone().into()) + &self.least;
        let digit = |(place, &(bit, one)): (u64, &Literal)| {
            Some((
                bit,
                shapes.bit(bit)?.values[usize::from(n.bit(place) == one)],
            ))
        };
        (0..).zip(ones).map(digit).collect()
    }
}

/// Whether a range leaves `wire`, the one open wire of a constraint, only one root of that quadratic.
///
/// If the factors name no other wire, two different roots add up to a constant. So the two values of `n` add up
/// to a known residue. But two different integers from `least` to `most` add up to between `2 least + 1` and
/// `2 most - 1`. If nothing between those has that residue, two solutions cannot have different roots.
pub fn picks_root(shapes: &Shapes, index: usize, wire: Wire, determined: &[bool]) -> Option<()> {
    let (field, constraint) = (shapes.circuit.field, &shapes.circuit.constraints[index]);
    let [a, b, _] = &constraint.0;
    (a.wires().eq([wire]) && b.wires().eq([wire]) && shapes.bit(wire).is_none()).then_some(())?;
    let offsets = [a.constant, b.constant, ZERO];
    let [square, linear, _] = polynomial(field, constraint.coefficients(wire), offsets);
    let sum_of_roots = field.neg(field.div(linear, square));
    let number = Number::of(shapes, &Form::wire(field, wire))?;
    let excess = field.sub(sum_of_roots, field.add(number.offset, number.offset));
    let residue = field.signed(field.div(excess, number.unit));
    let prime = BigInt::from(field.prime.clone());
    let misses_residue = |[least, most]: &[BigInt; 2]| {
        let lowest: BigInt = 2 * least + 1;
        modulo(&residue - &lowest, &prime) + lowest >= 2 * most
    };
    let ranges = number.ranges(shapes, determined)?;
    ranges.iter().all(misses_residue).then_some(())
}
