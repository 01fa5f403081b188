//! Solves a weighted sum of bits from its low end: binary decompositions and packed parities.
//!
//! The constraint is read as `given + total = 0` modulo p, where `given` is determined and `total` is an
//! integer function of leaves. If the range of `total` holds only one integer of the right residue, two
//! solutions have the same `total` as integers. Suppose that flipping one open leaf always changes `total` by
//! an odd multiple of 2^v, and flipping any other changes it by a multiple of 2^(v+1). The two solutions then
//! agree on that leaf, and the argument repeats with the next.

use std::collections::BTreeMap;

use num_bigint::BigInt;

use super::field::{Element, Field, ZERO};
use super::form::{Form, Wire};
use super::pieces::{self, Piece};
use super::shapes::Shapes;

/// A sum of pieces read as integers, each zero when its leaves are clear.
pub struct Total {
    pub tables: Vec<(Vec<Wire>, Vec<BigInt>)>,
    pub least: BigInt,
    pub most: BigInt,
}

struct Digit {
    leaf: Wire,
    /// Flipping the leaf changes the total by a multiple of 2^place.
    place: u64,
    /// And that multiple is always odd.
    is_exact: bool,
}

pub struct Digits {
    constraint: usize,
    /// With the constraint's product taken away, and times `scale`, this is `given`.
    rest: Form,
    scale: Element,
    total: Total,
    /// From the lowest place up.
    digits: Vec<Digit>,
}

/// Splits a form in bits into pieces that start at zero, and a constant.
fn rebased(shapes: &Shapes, form: &Form) -> Option<(Vec<Piece>, Element)> {
    let field = shapes.circuit.field;
    let form = shapes.expand(form)?;
    let mut constant = form.constant;
    let mut pieces = pieces::split(shapes, &[&form])?;
    for piece in &mut pieces {
        let base = piece.rows[0];
        constant = field.add(constant, base);
        piece
            .rows
            .iter_mut()
            .for_each(|value| *value = field.sub(*value, base));
    }
    shapes
        .budget
        .spend(pieces.iter().map(|piece| 48 * piece.rows.len()).sum())?;
    Some((pieces, constant))
}

/// The fewest bits that are shown to hold every value of `wire`.
pub fn bit_length(shapes: &Shapes, wire: Wire) -> Option<u64> {
    let field = shapes.circuit.field;
    let (pieces, constant) = rebased(shapes, &Form::wire(field, wire))?;
    let total = Total::new(field, &pieces, field.one);
    let prime = BigInt::from(field.prime.clone());
    let least = modulo(field.signed(constant) + &total.least, &prime);
    let most = least + total.most - total.least;
    (most < prime).then(|| most.bits())
}

pub fn modulo(x: BigInt, modulus: &BigInt) -> BigInt {
    (x % modulus + modulus) % modulus
}

/// The multiplier that makes the pieces smallest, since a compiler may have divided the constraint by any of
/// its coefficients. It takes the lowest bit's weight, or that of the carry above it, back to 1 or 2.
pub fn best_scale(shapes: &Shapes, pieces: &[Piece]) -> Option<Element> {
    let field = shapes.circuit.field;
    let mut weights: Vec<_> = pieces
        .iter()
        .filter(|piece| piece.rows.len() == 2)
        .map(|piece| piece.rows[1])
        .collect();
    weights.retain(|&weight| weight != ZERO);
    shapes.budget.spend(3 * weights.len())?;
    field.invert_all(&mut weights);
    let scales = weights
        .iter()
        .flat_map(|&inverse| [inverse, field.add(inverse, inverse)]);
    // A range of twice the prime holds two integers of every residue.
    let (mut best, mut smallest) = (None, 2.0);
    for scale in [field.one].into_iter().chain(scales) {
        let mut size = 0.0;
        for piece in pieces {
            shapes.budget.spend(2 * piece.rows.len())?;
            let sizes = piece.rows[1..]
                .iter()
                .map(|&value| field.magnitude(field.mul(scale, value)));
            size += sizes.fold(0.0, f64::max);
            if size >= smallest {
                break;
            }
        }
        if size < smallest {
            (best, smallest) = (Some(scale), size);
        }
    }
    best
}

impl Total {
    pub fn new(field: &Field, pieces: &[Piece], scale: Element) -> Self {
        let lift = |piece: &Piece| {
            piece
                .rows
                .iter()
                .map(|&value| field.signed(field.mul(scale, value)))
                .collect()
        };
        let tables: Vec<(_, Vec<_>)> = pieces
            .iter()
            .map(|piece| (piece.leaves.clone(), lift(piece)))
            .collect();
        Self {
            least: tables
                .iter()
                .filter_map(|(_, table)| table.iter().min())
                .sum(),
            most: tables
                .iter()
                .filter_map(|(_, table)| table.iter().max())
                .sum(),
            tables,
        }
    }

    /// The least integer in range, or above it, that cancels `given` modulo the prime.
    pub fn first_cancelling(&self, field: &Field, given: Element) -> BigInt {
        let prime = BigInt::from(field.prime.clone());
        modulo(-field.signed(given) - &self.least, &prime) + &self.least
    }

    fn digits(&self) -> Vec<Digit> {
        let mut places = BTreeMap::<Wire, Vec<(u64, bool)>>::new();
        for (leaves, table) in &self.tables {
            for (i, &leaf) in leaves.iter().enumerate() {
                let clear = (0..table.len()).filter(|row| row >> i & 1 == 0);
                let twos: Vec<_> = clear
                    .map(|row| (&table[row | 1 << i] - &table[row]).trailing_zeros())
                    .collect();
                if let Some(&place) = twos.iter().flatten().min() {
                    places
                        .entry(leaf)
                        .or_default()
                        .push((place, twos.iter().all(|&x| x == Some(place))));
                }
            }
        }
        let digit = |(leaf, mut places): (Wire, Vec<(u64, bool)>)| {
            places.sort_unstable();
            let (place, is_exact) = places[0];
            // A leaf that lies in several pieces is exact only if one of them lies below the others.
            let is_alone = places.get(1).is_none_or(|next| next.0 > place);
            Digit {
                leaf,
                place,
                is_exact: is_exact && is_alone,
            }
        };
        let mut digits: Vec<_> = places.into_iter().map(digit).collect();
        digits.sort_by_key(|digit| digit.place);
        digits
    }
}

impl Digits {
    /// Reads a constraint as a total over those wires of its side `c` that are not `given`. `None` if they
    /// are not all made of bits, or the total may wrap round the prime.
    pub fn of(shapes: &Shapes, index: usize, is_given: impl Fn(Wire) -> bool) -> Option<Self> {
        let (field, constraint) = (shapes.circuit.field, &shapes.circuit.constraints[index]);
        let [a, b, c] = &constraint.0;
        a.wires().chain(b.wires()).all(&is_given).then_some(())?;
        let (pieces, constant) = rebased(shapes, &c.keeping(|wire| !is_given(wire)))?;
        let rest = Form {
            constant,
            ..c.keeping(is_given)
        };
        let scale = best_scale(shapes, &pieces)?;
        let total = Total::new(field, &pieces, scale);
        let first = if constraint.is_linear() && rest.terms.is_empty() {
            total.first_cancelling(field, field.mul(scale, constant))
        } else {
            total.least.clone()
        };
        let second = first + BigInt::from(field.prime.clone());
        (second > total.most).then(|| Self {
            constraint: index,
            rest,
            scale,
            digits: total.digits(),
            total,
        })
    }

    pub fn leaves(&self) -> impl ExactSizeIterator<Item = Wire> + '_ {
        self.digits.iter().map(|digit| digit.leaf)
    }

    /// The open leaves that follow from the determined ones, lowest first.
    pub fn forced(&self, determined: &[bool]) -> Vec<Wire> {
        let mut open = self
            .digits
            .iter()
            .filter(|digit| !determined[digit.leaf])
            .peekable();
        let mut forced = Vec::new();
        while let Some(digit) = open.next()
            && digit.is_exact
            && open.peek().is_none_or(|next| next.place > digit.place)
        {
            forced.push(digit.leaf);
        }
        forced
    }

    /// Gives values to the `leaves` that [`Self::forced`] returned, when those determined then have theirs.
    pub fn assign(
        &self,
        shapes: &Shapes,
        leaves: &[Wire],
        values: &mut [Element],
        assigned: &mut [bool],
    ) -> Option<()> {
        let field = shapes.circuit.field;
        shapes
            .budget
            .spend(4 * self.digits.len() + leaves.len() * self.digits.len() / 8)?;
        let [a, b, _] = &shapes.circuit.constraints[self.constraint].0;
        let product = field.mul(a.value(field, values), b.value(field, values));
        let given = field.mul(
            self.scale,
            field.sub(self.rest.value(field, values), product),
        );
        let mut missing = self.total.first_cancelling(field, given);
        let mut rows = Vec::new();
        for (own, table) in &self.total.tables {
            let row = pieces::assignment(shapes, own, values, assigned);
            missing -= &table[row];
            rows.push(row);
        }
        let mut digits = self.digits.iter();
        for &leaf in leaves {
            let place = digits.find(|digit| digit.leaf == leaf)?.place;
            let is_set = missing.trailing_zeros() == Some(place);
            values[leaf] = shapes.bit(leaf)?.values[usize::from(is_set)];
            assigned[leaf] = true;
            for ((own, table), row) in self.total.tables.iter().zip(&mut rows).filter(|_| is_set) {
                if let Some(i) = own.iter().position(|&other| other == leaf) {
                    missing -= &table[*row | 1 << i] - &table[*row];
                    *row |= 1 << i;
                }
            }
        }
        Some(())
    }
}
