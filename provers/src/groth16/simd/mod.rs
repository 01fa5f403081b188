//! The prover's two inner loops, eight elements at a time, on processors that have AVX-512.
//!
//! Each function says whether it did the work. If not, the caller does it with arkworks.
#![cfg_attr(not(target_arch = "x86_64"), allow(unused))]

#[cfg(target_arch = "x86_64")]
mod kernels;
#[cfg(target_arch = "x86_64")]
mod lanes;

#[cfg(target_arch = "x86_64")]
use archmage::{SimdToken, X64V4Token};
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{Field, Fp, Fp2, Fp2Config, MontBackend, MontConfig};

const LANES: usize = 8;

/// A prime field of four or six words, or its extension by a square root of -1.
pub(crate) trait Words: Field {
    const WORDS: usize;
    const DEGREE: usize;

    /// One part's Montgomery form, as arkworks holds it.
    fn words(&self, part: usize) -> &[u64];

    fn words_mut(&mut self, part: usize) -> &mut [u64];
}

impl<P: MontConfig<N>, const N: usize> Words for Fp<MontBackend<P, N>, N> {
    const WORDS: usize = N;
    const DEGREE: usize = 1;

    #[inline]
    fn words(&self, _: usize) -> &[u64] {
        &self.0.0
    }

    #[inline]
    fn words_mut(&mut self, _: usize) -> &mut [u64] {
        &mut self.0.0
    }
}

impl<P: Fp2Config<Fp: Words>> Words for Fp2<P> {
    const WORDS: usize = P::Fp::WORDS;
    const DEGREE: usize = 2;

    #[inline]
    fn words(&self, part: usize) -> &[u64] {
        [&self.c0, &self.c1][part].words(0)
    }

    #[inline]
    fn words_mut(&mut self, part: usize) -> &mut [u64] {
        match part {
            0 => self.c0.words_mut(0),
            _ => self.c1.words_mut(0),
        }
    }
}

/// A group of one of our curves: y^2 = x^3 + b, over such a field.
pub(crate) trait Group: SWCurveConfig<BaseField: Words> {}

impl Group for ark_bls12_381::g1::Config {}
impl Group for ark_bls12_381::g2::Config {}
impl Group for ark_bn254::g1::Config {}
impl Group for ark_bn254::g2::Config {}

/// Adds to each of the `lefts` the point that is `gap` places after it. Their x must differ, and
/// neither may be zero. A `gap` of 0 doubles points, whose y must not be zero.
pub(super) fn add_pairs<C: Group>(points: &mut [Affine<C>], lefts: &[u32], gap: usize) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = X64V4Token::summon().filter(|_| lefts.len() >= LANES) {
        match const { C::BaseField::WORDS * C::BaseField::DEGREE } {
            4 => kernels::add_pairs::<C, 9, 1>(token, points, lefts, gap),
            6 => kernels::add_pairs::<C, 14, 1>(token, points, lefts, gap),
            8 => kernels::add_pairs::<C, 9, 2>(token, points, lefts, gap),
            _ => kernels::add_pairs::<C, 14, 2>(token, points, lefts, gap),
        }
        return true;
    }
    false
}

/// One level of an FFT. Each twiddle has an equal share of `values`, whose halves become
/// (low + t high, low - t high), or (low + high, t (low - high)) for the `inverse`. Both lengths
/// are powers of two.
pub(super) fn butterflies<F: Words>(values: &mut [F], twiddles: &[F], inverse: bool) -> bool {
    const { assert!(F::WORDS == 4 && F::DEGREE == 1) };
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = X64V4Token::summon().filter(|_| values.len() >= 2 * LANES) {
        kernels::butterflies::<F, 9>(token, values, twiddles, inverse);
        return true;
    }
    false
}
