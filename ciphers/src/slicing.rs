//! Bitslicing: one bit position of 512 blocks in each vector, so that a gate serves them all.
//!
//! Everything here is inlined into its caller, which is compiled once for each instruction set.

use std::ops::{BitAnd, BitOr, BitXor, BitXorAssign, Not};

use zeroize::{DefaultIsZeroes, Zeroizing};

use crate::Value;

const WORDS: usize = 8;
/// The blocks that one pass encrypts.
pub(crate) const BATCH: usize = 64 * WORDS;

/// One bit of each block in a batch.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Slice([u64; WORDS]);

impl DefaultIsZeroes for Slice {}

impl Slice {
    /// The same bit in every block.
    #[inline(always)]
    pub(crate) fn splat(bit: bool) -> Self {
        Self([u64::from(bit).wrapping_neg(); WORDS])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, gate: impl Fn(u64, u64) -> u64) -> Self {
        for word in 0..WORDS {
            self.0[word] = gate(self.0[word], other.0[word]);
        }
        self
    }
}

macro_rules! gate {
    ($name:ident, $method:ident) => {
        impl $name for Slice {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    };
}
gate!(BitAnd, bitand);
gate!(BitOr, bitor);
gate!(BitXor, bitxor);

impl Not for Slice {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(true)
    }
}

impl BitXorAssign for Slice {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

/// Zeroed slices, wiped when dropped.
pub(crate) fn scratch(count: usize) -> Zeroizing<Box<[Slice]>> {
    Zeroizing::new(vec![Slice::default(); count].into())
}

/// Adds the same value to every block, where slice `i` holds the bits of weight 2^i.
#[inline(always)]
pub(crate) fn add_value(state: &mut [Slice], value: &Value) {
    for (limb, slices) in state.chunks_mut(64).enumerate() {
        let limb = value.limb(limb);
        for (bit, slice) in slices.iter_mut().enumerate() {
            *slice ^= Slice::splat(limb >> bit & 1 == 1);
        }
    }
}

/// Turns up to [`BATCH`] blocks of `state.len() / 64` limbs each into slices.
#[inline(always)]
pub(crate) fn load(blocks: &[u64], state: &mut [Slice]) {
    let limbs = state.len() / 64;
    for (limb, square) in state.as_chunks_mut().0.iter_mut().enumerate() {
        for (index, block) in blocks.chunks_exact(limbs).enumerate() {
            square[index / WORDS % 64].0[index % WORDS] = block[limb];
        }
        transpose(square);
    }
}

/// Undoes [`load`].
#[inline(always)]
pub(crate) fn store(state: &mut [Slice], blocks: &mut [u64]) {
    let limbs = state.len() / 64;
    for (limb, square) in state.as_chunks_mut().0.iter_mut().enumerate() {
        transpose(square);
        for (index, block) in blocks.chunks_exact_mut(limbs).enumerate() {
            block[limb] = square[index / WORDS % 64].0[index % WORDS];
        }
    }
}

/// Transposes eight 64 x 64 bit matrices at once, by swapping ever smaller corners.
#[inline(always)]
fn transpose(square: &mut [Slice; 64]) {
    swap_corners::<32>(square);
    swap_corners::<16>(square);
    swap_corners::<8>(square);
    swap_corners::<4>(square);
    swap_corners::<2>(square);
    swap_corners::<1>(square);
}

#[inline(always)]
fn swap_corners<const SIZE: usize>(square: &mut [Slice; 64]) {
    let low_halves = u64::MAX / ((1 << SIZE) + 1);
    for rows in square.chunks_exact_mut(2 * SIZE) {
        let (upper, lower) = rows.split_at_mut(SIZE);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let difference = upper.zip(*lower, |a, b| (a >> SIZE ^ b) & low_halves);
            *upper = upper.zip(difference, |a, d| a ^ d << SIZE);
            *lower ^= difference;
        }
    }
}

/// Holds a batch function against the block-by-block reference.
#[cfg(test)]
pub(crate) fn assert_matches_reference(
    cipher: &impl crate::keyed::BitCipher,
    width: usize,
    batch: impl Fn(&crate::keyed::Schedule, &mut [u64]),
) {
    let limbs = width.div_ceil(64);
    let value = |seed: usize| Value::from_bits(width, |i| (seed * 31 + i * i * 7) % 521 > 260);
    let schedule = cipher.schedule(&value(1000));
    let plaintexts: Vec<Value> = (0..BATCH + 9).map(value).collect();
    let blocks = plaintexts.iter().flat_map(|p| p.to_limbs(limbs).to_vec());
    let mut blocks: Vec<u64> = blocks.collect();
    batch(&schedule, &mut blocks);
    for (plaintext, block) in plaintexts.iter().zip(blocks.chunks(limbs)) {
        let expected = cipher.round_states(&schedule, plaintext).pop();
        assert_eq!(Some(Value::from_limbs(block.to_vec())), expected);
    }
}
