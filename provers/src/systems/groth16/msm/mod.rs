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
use zeroize::Zeroizing;

use super::parallel;
use super::simd::Group;
use groups::Groups;
pub(super) use groups::Pick;
pub(super) use scalars::Terms;
use scalars::{Term, digit_count, digits};

const MAX_WIDTH: usize = 16;
const DOUBLED_AT_ONCE: usize = 1024;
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
    pub(super) fn multiply(&self, terms: &Terms<C::ScalarField>) -> Projective<C> {
        let mut own = terms.all.clone();
        own.retain(|(_, pick)| !self.points[pick.index()].is_zero());
        if terms.in_classes {
            let classes: Vec<_> = own.chunk_by(|left, right| left.0 == right.0).collect();
            let numbered = classes.iter().enumerate();
            let merged = numbered.map(|(index, class)| (class[0].0, Pick::new(index, false)));
            let terms = Terms {
                all: Zeroizing::new(merged.collect()),
                in_classes: false,
            };
            return Self::from(Groups::of_runs(&classes).sums(&self.points)).multiply(&terms);
        }
        let parts = own.chunks(MAX_TERMS_AT_ONCE);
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
            .chunks_mut(DOUBLED_AT_ONCE * places)
            .zip(self.points.chunks(DOUBLED_AT_ONCE));
        parallel::map(tasks, |(multiples, points)| {
            let used = (0..points.len()).filter(|&index| !points[index].is_zero());
            let (used, mut doubled): (Vec<_>, Vec<_>) = used.map(|i| (i, points[i])).unzip();
            for place in 0..places {
                if place > 0 {
                    doubled = affine::doubled(&doubled, width);
                }
                for (index, multiple) in used.iter().zip(&doubled) {
                    multiples[index * places + place] = *multiple;
                }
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
        let locate = |base, place| (0, base * self.places + place);
        let groups = buckets::<C>(terms, self.width, [self.places, 1], locate);
        let buckets = groups.sums(&self.multiples);
        weigh(&buckets, self.width)
    }
}

/// The sum of some points, each times its scalar, where the points will not be used again.
pub(super) fn small_sum<C: Group>(
    points: &[Affine<C>],
    scalars: &[C::ScalarField],
) -> Projective<C> {
    Bases::from(points.to_vec()).multiply(&Terms::of(scalars))
}

/// For each bit of a byte, the sum of the points whose byte has it.
pub(super) fn sums_by_bit<C: Group>(points: &[Affine<C>], bytes: &[u8]) -> Vec<Affine<C>> {
    let members = bytes
        .iter()
        .enumerate()
        .filter(|(index, _)| !points[*index].is_zero());
    let members = members.map(|(index, &byte)| (usize::from(byte), Pick::new(index, false)));
    let by_byte = Groups::new(256, members).sums(points);
    let members = (0..256).flat_map(|byte| {
        let set = (0..8).filter(move |bit| byte >> bit & 1 == 1);
        set.map(move |bit| (bit, Pick::new(byte, false)))
    });
    Groups::new(8, members).sums(&by_byte)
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
    let places = digit_count(longest, width);
    let groups = buckets::<C>(terms, width, [places; 2], |base, place| (place, base));
    weigh(&groups.sums(points), width)
}

/// Sorts each place of each term into one of `sets` sets of buckets, by its digit. `locate` takes a
/// base's index and a place, and gives the set and the point's index.
fn buckets<C: Group>(
    terms: &[Term<C::ScalarField>],
    width: usize,
    [places, sets]: [usize; 2],
    locate: impl Fn(usize, usize) -> (usize, usize) + Copy,
) -> Groups {
    let digits = digits(terms, width, places);
    let members = (terms.iter().zip(digits.chunks(places))).flat_map(|((_, base), digits)| {
        let digits = digits.iter().enumerate().filter(|(_, digit)| **digit != 0);
        digits.map(move |(place, digit)| {
            let (set, index) = locate(base.index(), place);
            let bucket = (set << (width - 1)) + digit.unsigned_abs() as usize - 1;
            (bucket, Pick::new(index, *digit < 0))
        })
    });
    Groups::new(sets << (width - 1), members)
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
            .map(move |(high, value)| ((2 * place + high) << half | value, Pick::new(index, false)))
    });
    let halves = Groups::new((2 * places) << half, members).sums(buckets);

    let members = halves.iter().enumerate().filter(filled);
    let members = members.flat_map(|(index, _)| {
        let lowest = (index >> (half + 1)) * width + (index >> half & 1) * half;
        let set = (0..half).filter(move |bit| index >> bit & 1 == 1);
        set.map(move |bit| (lowest + bit, Pick::new(index, false)))
    });
    let bits = Groups::new(places * width, members).sums(&halves);
    bits.iter()
        .rfold(Projective::ZERO, |sum, bit| sum.double() + bit)
}
