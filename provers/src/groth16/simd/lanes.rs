//! Eight integers at once, as signed limbs that are narrow enough for sums of their products to
//! need no carries: 9 limbs of 29 bits for four words, or 14 of 28 bits for six.
//!
//! A value is *tight* if no limb is larger in size than a carried one can be. Loaded values,
//! products, reduced values and the difference of two of them are tight.

use std::arch::x86_64::*;

use super::{LANES, Words};

/// Runs the body with each index below `$count`, which is at most 14, as straight-line code.
macro_rules! unroll {
    ($index:ident < $count:ident => $body:block) => {
        unroll!($index $count $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13)
    };
    ($index:ident $count:ident $body:block $($value:literal)*) => {
        $(if $value < $count {
            let $index = $value % $count;
            $body
        })*
    };
}

#[derive(Clone, Copy)]
pub(super) struct Lanes<const L: usize>([__m512i; L]);

#[inline]
#[target_feature(enable = "avx512f")]
fn splat(value: i64) -> __m512i {
    _mm512_set1_epi64(value)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn low_bits(limb: __m512i, count: usize) -> __m512i {
    _mm512_and_si512(limb, splat((1 << count) - 1))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn shift_down(limb: __m512i, count: usize) -> __m512i {
    _mm512_srav_epi64(limb, splat(count as i64))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn shift_up(limb: __m512i, count: usize) -> __m512i {
    _mm512_sllv_epi64(limb, splat(count as i64))
}

/// Adds the product of two limbs, each of which must fit in 32 bits with its sign.
#[inline]
#[target_feature(enable = "avx512f")]
fn add_product(sum: &mut __m512i, left: __m512i, right: __m512i) {
    *sum = _mm512_add_epi64(*sum, _mm512_mul_epi32(left, right));
}

impl<const L: usize> Lanes<L> {
    const BITS: usize = if L == 9 { 29 } else { 28 };
    const WORDS: usize = Self::BITS * L / 64;

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) fn zero() -> Self {
        Self([splat(0); L])
    }

    /// One part of eight elements.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) fn load<F: Words>(elements: [&F; LANES], part: usize) -> Self {
        let mut words = [splat(0); 7];
        for (index, word) in words[..Self::WORDS].iter_mut().enumerate() {
            let at = |lane: usize| elements[lane].words(part)[index] as i64;
            *word = _mm512_setr_epi64(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7));
        }
        Self::from_words(&words)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn from_words(words: &[__m512i; 7]) -> Self {
        let mut limbs = Self::zero();
        unroll!(i < L => {
            let (word, shift) = (i * Self::BITS / 64, i * Self::BITS % 64);
            let mut limb = _mm512_srlv_epi64(words[word], splat(shift as i64));
            if shift + Self::BITS > 64 {
                limb = _mm512_or_si512(limb, shift_up(words[word + 1], 64 - shift));
            }
            limbs.0[i] = low_bits(limb, Self::BITS);
        });
        limbs
    }

    /// Each word of the eight integers, which must be reduced.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) fn words(&self) -> [[u64; LANES]; 6] {
        let mut words = [splat(0); 7];
        unroll!(i < L => {
            let (word, shift) = (i * Self::BITS / 64, i * Self::BITS % 64);
            words[word] = _mm512_or_si512(words[word], shift_up(self.0[i], shift));
            if shift + Self::BITS > 64 {
                words[word + 1] = shift_down(self.0[i], 64 - shift);
            }
        });
        let mut spread = [[0; LANES]; 6];
        for (lanes, word) in spread.iter_mut().zip(words) {
            let low = _mm512_extracti64x4_epi64::<0>(word);
            let high = _mm512_extracti64x4_epi64::<1>(word);
            for (lanes, half) in lanes.chunks_exact_mut(4).zip([low, high]) {
                lanes[0] = _mm256_extract_epi64::<0>(half) as u64;
                lanes[1] = _mm256_extract_epi64::<1>(half) as u64;
                lanes[2] = _mm256_extract_epi64::<2>(half) as u64;
                lanes[3] = _mm256_extract_epi64::<3>(half) as u64;
            }
        }
        spread
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) fn plus(&self, other: &Self) -> Self {
        let mut sum = *self;
        for (limb, other) in sum.0.iter_mut().zip(&other.0) {
            *limb = _mm512_add_epi64(*limb, *other);
        }
        sum
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(super) fn minus(&self, other: &Self) -> Self {
        let mut difference = *self;
        for (limb, other) in difference.0.iter_mut().zip(&other.0) {
            *limb = _mm512_sub_epi64(*limb, *other);
        }
        difference
    }

    /// The same integers, with the sign and any excess in the top limb alone.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn carried(mut self) -> Self {
        for i in 1..L {
            self.0[i] = _mm512_add_epi64(self.0[i], shift_down(self.0[i - 1], Self::BITS));
            self.0[i - 1] = low_bits(self.0[i - 1], Self::BITS);
        }
        self
    }
}

/// A prime p, with R the power of two that its words span.
pub(super) struct Modulus<const L: usize> {
    prime: Lanes<L>,
    /// -1 / p, modulo 2^32.
    negated_inverse: __m512i,
    /// 2^40 over p's top limb.
    reciprocal: __m512i,
}

impl<const L: usize> Modulus<L> {
    const BITS: usize = Lanes::<L>::BITS;
    /// What R has beyond its whole limbs.
    const LAST_BITS: usize = 64 * Lanes::<L>::WORDS % Self::BITS;

    #[target_feature(enable = "avx512f")]
    pub(super) fn of<F: Words>() -> Self {
        let words = F::characteristic();
        let top = words[words.len() - 1] >> (64 - Self::LAST_BITS);
        // Odd numbers modulo 2^32 form a group whose order is 2^31.
        let inverse = (words[0] as u32).wrapping_pow((1 << 31) - 1);
        let mut prime = [splat(0); 7];
        for (lanes, word) in prime.iter_mut().zip(words) {
            *lanes = splat(*word as i64);
        }
        Self {
            prime: Lanes::from_words(&prime),
            negated_inverse: splat(inverse.wrapping_neg().into()),
            reciprocal: splat((1 << 40) / top as i64),
        }
    }

    /// Montgomery's (a b + ...) / R for one or two pairs of tight values. If the sum of products
    /// is s, the result is between s / R and s / R + p.
    ///
    /// A column adds at most 27 products below 2^58, or 42 below 2^56, so it stays below 2^63.
    #[inline(never)]
    #[target_feature(enable = "avx512f")]
    pub(super) fn products<const N: usize>(&self, pairs: [[&Lanes<L>; 2]; N]) -> Lanes<L> {
        let mut columns = [splat(0); 28];
        unroll!(i < L => {
            for [left, right] in &pairs {
                for j in 0..L {
                    add_product(&mut columns[i + j], left.0[j], right.0[i]);
                }
            }
            let bits = if i + 1 < L { Self::BITS } else { Self::LAST_BITS };
            let multiple = low_bits(_mm512_mul_epu32(columns[i], self.negated_inverse), bits);
            for j in 0..L {
                add_product(&mut columns[i + j], multiple, self.prime.0[j]);
            }
            if i + 1 < L {
                columns[i + 1] = _mm512_add_epi64(columns[i + 1], shift_down(columns[i], bits));
            }
        });
        // The last step cleared only part of a column, so each limb straddles two.
        let mut result = Lanes::zero();
        for (i, limb) in result.0.iter_mut().enumerate() {
            let above = low_bits(columns[L + i], Self::LAST_BITS);
            *limb = _mm512_add_epi64(
                shift_down(columns[L - 1 + i], Self::LAST_BITS),
                shift_up(above, Self::BITS - Self::LAST_BITS),
            );
        }
        result.carried()
    }

    /// The residue from 0 to p - 1 of a sum of at most eight tight values that is under 64 p in size.
    #[inline(never)]
    #[target_feature(enable = "avx512f")]
    pub(super) fn reduce(&self, value: &Lanes<L>) -> Lanes<L> {
        // The top limbs give value / p - 1/2 to within 1/100, which leaves less than 2 p.
        let top = _mm512_sub_epi64(value.0[L - 1], shift_down(self.prime.0[L - 1], 1));
        let quotient = shift_down(_mm512_mul_epi32(top, self.reciprocal), 40);
        let (negated, mut rest) = (_mm512_sub_epi64(splat(0), quotient), *value);
        for (limb, prime) in rest.0.iter_mut().zip(&self.prime.0) {
            add_product(limb, negated, *prime);
        }
        let (rest, mut less) = (rest.carried(), rest.minus(&self.prime).carried());
        let negative = _mm512_cmplt_epi64_mask(less.0[L - 1], splat(0));
        for (limb, rest) in less.0.iter_mut().zip(&rest.0) {
            *limb = _mm512_mask_blend_epi64(negative, *limb, *rest);
        }
        less
    }
}
