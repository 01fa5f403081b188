//! Multi-scalar multiplication by Pippenger's buckets, for bases that serve many proofs.
//!
//! Its time and its memory accesses depend on the scalars.

mod affine;
mod groups;
mod scalars;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ff::{AdditiveGroup, BigInteger, PrimeField};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::simd::Group;
use groups::{Groups, pick};
pub(super) use scalars::Classes;
use scalars::{Term, digit_count, digits, terms};

const MAX_WIDTH: usize = 16;
const DOUBLED_AT_ONCE: usize = 2048;
/// Bounds the memory of the sorted digits.
const MAX_TERMS_AT_ONCE: usize = 1 << 19;

/// Fixed points, which must be on the curve.
pub(super) struct Bases<C: Group> {
    pub(super) points: Vec<Affine<C>>,
    table: OnceLock<Table<C>>,
}

/// Each base times the weight of each digit's place. All places can then share one set of
/// buckets, which makes wider digits pay.
struct Table<C: Group> {
    width: usize,
    places: usize,
    multiples: Vec<Affine<C>>,
}

impl<C: Group> From<Vec<Affine<C>>> for Bases<C> {
    fn from(points: Vec<Affine<C>>) -> Self {
        Self {
            points,
            table: OnceLock::new(),
        }
    }
}

impl<C: Group> Bases<C> {
    /// The sum of each base times its scalar.
    pub(super) fn multiply(&self, scalars: &[C::ScalarField]) -> Projective<C> {
        self.multiply_terms(terms(scalars))
    }

    /// The same, by the scalars' classes if they have them.
    pub(super) fn multiply_either(
        &self,
        scalars: &[C::ScalarField],
        classes: Option<&Classes<C::ScalarField>>,
    ) -> Projective<C> {
        let Some(classes) = classes else {
            return self.multiply(scalars);
        };
        Self::from(classes.members.sums(&self.points)).multiply_terms(classes.terms.clone())
    }

    fn multiply_terms(&self, mut terms: Zeroizing<Vec<Term<C::ScalarField>>>) -> Projective<C> {
        terms.retain(|(_, pick)| !self.points[*pick as usize >> 1].is_zero());
        let parts = terms.chunks(MAX_TERMS_AT_ONCE);
        match self.table.get() {
            Some(table) => parts.map(|terms| table.multiply(terms)).sum(),
            None => parts.map(|terms| multiply(&self.points, terms)).sum(),
        }
    }

    /// Builds the table, if it fits in what is left of `budget` bytes.
    pub(super) fn precompute(&self, budget: &mut usize) {
        let places = |width| digit_count(C::ScalarField::MODULUS_BIT_SIZE - 1, width);
        let used = self.points.iter().filter(|point| !point.is_zero()).count();
        let width = cheapest(|width| used * places(width) + (1 << width));
        let places = places(width);
        let Some(left) = budget.checked_sub(places * size_of_val(&self.points[..])) else {
            return;
        };
        *budget = left;
        let mut multiples = vec![Affine::identity(); places * self.points.len()];
        let tasks = multiples
            .par_chunks_mut(DOUBLED_AT_ONCE * places)
            .zip(self.points.par_chunks(DOUBLED_AT_ONCE));
        tasks.for_each(|(multiples, points)| {
            let mut doubled = points.to_vec();
            for place in 0..places {
                for _ in 0..if place == 0 { 0 } else { width } {
                    affine::add_pairs(&mut doubled, 0..points.len(), 0);
                }
                let column = multiples[place..].iter_mut().step_by(places);
                column.zip(&doubled).for_each(|(to, from)| *to = *from);
            }
        });
        self.table.get_or_init(|| Table {
            width,
            places,
            multiples,
        });
    }
}

impl<C: Group> Table<C> {
    fn multiply(&self, terms: &[Term<C::ScalarField>]) -> Projective<C> {
        let members = terms.iter().flat_map(|(magnitude, base)| {
            let (first, negative) = ((*base as usize >> 1) * self.places, base & 1 == 1);
            let digits = digits(magnitude, self.width).filter(|(_, digit)| *digit != 0);
            digits.map(move |(place, digit)| {
                let bucket = digit.unsigned_abs() as usize - 1;
                (bucket, pick(first + place, negative != (digit < 0)))
            })
        });
        let buckets = Groups::new(1 << (self.width - 1), members).sums(&self.multiples);
        weigh(&buckets, self.width)
    }
}

/// The digit's width that takes the fewest additions.
fn cheapest(additions: impl Fn(usize) -> usize) -> usize {
    (2..=MAX_WIDTH)
        .min_by_key(|&width| additions(width))
        .expect("there are widths")
}

/// With no table, each place has its own buckets.
fn multiply<C: Group>(points: &[Affine<C>], terms: &[Term<C::ScalarField>]) -> Projective<C> {
    let lengths = terms.iter().map(|(magnitude, _)| magnitude.num_bits());
    let longest = lengths.clone().max().unwrap_or(0);
    let bits: usize = lengths.map(|length| length as usize).sum();
    let width = cheapest(|width| bits / width + (digit_count(longest, width) << (width - 1)));
    let members = terms.iter().flat_map(|(magnitude, base)| {
        let digits = digits(magnitude, width).filter(|(_, digit)| *digit != 0);
        digits.map(move |(place, digit)| {
            let bucket = (place << (width - 1)) + digit.unsigned_abs() as usize - 1;
            (bucket, base ^ u32::from(digit < 0))
        })
    });
    let count = digit_count(longest, width) << (width - 1);
    weigh(&Groups::new(count, members).sums(points), width)
}

/// Adds up buckets, each times its digit and the weight of its place.
///
/// The usual running sum cannot be batched. So each bucket goes into one sum for the low half of
/// its digit and one for the high half, and each of those into one sum for each bit that it has.
fn weigh<C: Group>(buckets: &[Affine<C>], width: usize) -> Projective<C> {
    let (places, half) = (buckets.len() >> (width - 1), width.div_ceil(2));
    let low_bits = |value: usize, count: usize| value & ((1 << count) - 1);
    let filled = |(_, point): &(usize, &Affine<C>)| !point.is_zero();

    let members = buckets.iter().enumerate().filter(filled);
    let members = members.flat_map(|(index, _)| {
        let (place, digit) = (index >> (width - 1), low_bits(index, width - 1) + 1);
        [(0, low_bits(digit, half)), (1, digit >> half)]
            .into_iter()
            .filter(|(_, value)| *value != 0)
            .map(move |(high, value)| ((2 * place + high) << half | value, pick(index, false)))
    });
    let halves = Groups::new((2 * places) << half, members).sums(buckets);

    let members = halves.iter().enumerate().filter(filled);
    let members = members.flat_map(|(index, _)| {
        let lowest = (index >> (half + 1)) * width + (index >> half & 1) * half;
        let set = (0..half).filter(move |bit| index >> bit & 1 == 1);
        set.map(move |bit| (lowest + bit, pick(index, false)))
    });
    let bits = Groups::new(places * width, members).sums(&halves);
    bits.iter()
        .rfold(Projective::ZERO, |sum, bit| sum.double() + bit)
}
