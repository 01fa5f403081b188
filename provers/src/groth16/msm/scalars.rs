//! Scalars as a sign and a magnitude, their signed digits, and which of them are equal.

use ark_ff::{BigInteger, PrimeField};
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::groups::{Groups, Pick, pick};

/// A magnitude of at most half the modulus, and the point that it multiplies, with the sign.
pub(super) type Term<F> = (<F as PrimeField>::BigInt, Pick);

/// The terms of the scalars that are not zero.
pub(super) fn terms<F: PrimeField>(scalars: &[F]) -> Zeroizing<Vec<Term<F>>> {
    let mut terms = Zeroizing::new(Vec::with_capacity(scalars.len()));
    for (index, scalar) in scalars.iter().enumerate() {
        if scalar.is_one() {
            terms.push((1u64.into(), pick(index, false)));
        } else if !scalar.is_zero() {
            let (integer, mut opposite) = (scalar.into_bigint(), F::MODULUS);
            opposite.sub_with_borrow(&integer);
            terms.push((integer.min(opposite), pick(index, opposite < integer)));
        }
    }
    terms
}

/// The number of signed digits of `width` bits that a magnitude of `bits` bits needs.
pub(super) fn digit_count(bits: u32, width: usize) -> usize {
    (bits as usize + 1).div_ceil(width)
}

/// Each digit's place and value, least significant first. No value exceeds 2^(width - 1) in size.
pub(super) fn digits(
    magnitude: &impl BigInteger,
    width: usize,
) -> impl Iterator<Item = (usize, i32)> + Clone {
    let limbs = magnitude.as_ref();
    let limb = |index: usize| u128::from(limbs.get(index).copied().unwrap_or(0));
    (0..digit_count(magnitude.num_bits(), width)).scan(0, move |carry, place| {
        let (index, shift) = (place * width / 64, place * width % 64);
        let bits = ((limb(index + 1) << 64 | limb(index)) >> shift) as i32 & ((1 << width) - 1);
        let value = bits + *carry;
        *carry = i32::from(value > 1 << (width - 1));
        Some((place, value - (*carry << width)))
    })
}

/// Scalars, sorted into classes that are equal up to sign. A bit cipher's wires take few values,
/// so adding each class's points first leaves few points to multiply.
pub(in crate::groth16) struct Classes<F: PrimeField> {
    /// One term for each class, which picks that class's sum.
    pub(super) terms: Zeroizing<Vec<Term<F>>>,
    pub(super) members: Groups,
}

impl<F: PrimeField> Classes<F> {
    /// None if most of the scalars differ, so that classes would not pay.
    pub(in crate::groth16) fn of(scalars: &[F]) -> Option<Self> {
        let mut all = terms(scalars);
        all.par_sort_unstable_by(|left, right| left.0.cmp(&right.0));
        let classes: Vec<_> = all.chunk_by(|left, right| left.0 == right.0).collect();
        (classes.len() <= scalars.len() / 2).then(|| {
            let numbered = classes.iter().enumerate();
            let terms = numbered
                .clone()
                .map(|(class, members)| (members[0].0, pick(class, false)));
            let members = numbered
                .flat_map(|(class, members)| members.iter().map(move |term| (class, term.1)));
            Self {
                terms: Zeroizing::new(terms.collect()),
                members: Groups::new(classes.len(), members),
            }
        })
    }
}
