//! Scalars as a sign and a magnitude, their signed digits, and which of them are equal.

use ark_ff::{BigInteger, PrimeField};
use zeroize::Zeroizing;

use super::Pick;
use crate::systems::groth16::parallel;

const TASK_TERMS: usize = 1024;

/// A magnitude of at most half the modulus, and the point that it multiplies, with the sign.
pub(super) type Term<F> = (<F as PrimeField>::BigInt, Pick);

/// The terms of scalars that are not zero.
pub(in crate::systems::groth16) struct Terms<F: PrimeField> {
    pub(super) all: Zeroizing<Vec<Term<F>>>,
    /// Whether they are sorted, and few of them differ. That is so of a bit cipher's wires, and
    /// adding the points of equal magnitudes first then leaves few to multiply.
    pub(in crate::systems::groth16) in_classes: bool,
}

impl<F: PrimeField> Terms<F> {
    pub(in crate::systems::groth16) fn of(scalars: &[F]) -> Self {
        let mut all = Zeroizing::new(Vec::with_capacity(scalars.len()));
        for (index, scalar) in scalars.iter().enumerate() {
            if scalar.is_one() {
                all.push((1u64.into(), Pick::new(index, false)));
            } else if !scalar.is_zero() {
                let (integer, mut opposite) = (scalar.into_bigint(), F::MODULUS);
                opposite.sub_with_borrow(&integer);
                all.push((integer.min(opposite), Pick::new(index, opposite < integer)));
            }
        }
        Self {
            all,
            in_classes: false,
        }
    }

    /// For scalars that may have few values.
    pub(in crate::systems::groth16) fn sorted(scalars: &[F]) -> Self {
        let mut all = Self::of(scalars).all;
        all.sort_unstable_by_key(|(magnitude, _)| *magnitude);
        let classes = all.chunk_by(|left, right| left.0 == right.0).count();
        Self {
            all,
            in_classes: classes <= scalars.len() / 2,
        }
    }
}

/// The number of signed digits of `width` bits that a magnitude of `bits` bits needs.
pub(super) fn digit_count(bits: u32, width: usize) -> usize {
    (bits as usize + 1).div_ceil(width)
}

/// For each term in turn, its `places` digits with its sign, least significant first. None exceeds
/// 2^(width - 1) in size.
pub(super) fn digits<B: BigInteger>(
    terms: &[(B, Pick)],
    width: usize,
    places: usize,
) -> Zeroizing<Box<[i32]>> {
    let mut digits = Zeroizing::new(vec![0; terms.len() * places].into_boxed_slice());
    let tasks = digits.chunks_mut(TASK_TERMS * places);
    parallel::map(tasks.zip(terms.chunks(TASK_TERMS)), |(digits, terms)| {
        for (digits, (magnitude, pick)) in digits.chunks_mut(places).zip(terms) {
            write_digits(digits, magnitude.as_ref(), *pick, width);
        }
    });
    digits
}

fn write_digits(digits: &mut [i32], magnitude: &[u64], pick: Pick, width: usize) {
    let limb = |index: usize| u128::from(magnitude.get(index).copied().unwrap_or(0));
    let (sign, mut carry) = (1 - 2 * i32::from(pick.is_negative()), 0);
    for (place, digit) in digits.iter_mut().enumerate() {
        let (index, shift) = (place * width / 64, place * width % 64);
        let bits = ((limb(index + 1) << 64 | limb(index)) >> shift) as i32 & ((1 << width) - 1);
        let value = bits + carry;
        carry = i32::from(value > 1 << (width - 1));
        *digit = sign * (value - (carry << width));
    }
}
