//! Sums of points and FFTs, eight elements at a time, on x86-64 with AVX2 or AVX-512. The verifier
//! and the check of a key use the sums too, on a stranger's points, so they bear on soundness.
//!
//! Each function may decline, and the caller then does the work with arkworks.

mod butterflies;
mod elements;
mod lanes;
mod points;

use archmage::{SimdToken, X64V3Token};
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{Field, Fp, Fp2, Fp2Config, MontBackend, MontConfig};

use super::msm::Pick;
use super::quotient::Pass;
pub(super) use butterflies::MAX_LEVELS;

const LANES: usize = 8;
const MAX_WORDS: usize = 6;

/// A prime field of four or six words, or its extension by a square root of -1.
pub(crate) trait Words: Field {
    type BasePrime: Words;
    const PRIME: [u64; MAX_WORDS];
    const WORDS: usize;
    const DEGREE: usize;

    /// One part's Montgomery form, as arkworks holds it.
    fn words(&self, part: usize) -> &[u64];

    fn words_mut(&mut self, part: usize) -> &mut [u64];
}

impl<P: MontConfig<N>, const N: usize> Words for Fp<MontBackend<P, N>, N> {
    type BasePrime = Self;
    const PRIME: [u64; MAX_WORDS] = {
        let mut words = [0; MAX_WORDS];
        words.split_at_mut(N).0.copy_from_slice(&P::MODULUS.0);
        words
    };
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
    type BasePrime = P::Fp;
    const PRIME: [u64; MAX_WORDS] = P::Fp::PRIME;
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

fn is_supported() -> bool {
    X64V3Token::summon().is_some()
}

/// Calls a function of `points` with the limbs and the degree of the group's base field.
macro_rules! in_lanes {
    ($function:ident::<$C:ident>($($argument:expr),*)) => {
        match const { $C::BaseField::WORDS * $C::BaseField::DEGREE } {
            4 => points::$function::<$C, 11, 1>($($argument),*),
            6 => points::$function::<$C, 16, 1>($($argument),*),
            8 => points::$function::<$C, 11, 2>($($argument),*),
            _ => points::$function::<$C, 16, 2>($($argument),*),
        }
    };
}

/// The sum of each list. None is empty, and the longest come first. It declines if a point is zero,
/// or has the x of the sum before it.
pub(super) fn sums<C: Group>(points: &[Affine<C>], lists: &[&[Pick]]) -> Option<Vec<Affine<C>>> {
    (is_supported() && lists.len() >= LANES).then(|| in_lanes!(sums::<C>(points, lists)))?
}

/// Each point, doubled once or more. It declines if one is zero.
pub(super) fn doubled<C: Group>(points: &[Affine<C>], times: usize) -> Option<Vec<Affine<C>>> {
    (is_supported() && points.len() >= LANES).then(|| in_lanes!(doubled::<C>(points, times)))?
}

/// Makes a pass over the scalar field of one of our curves, and says whether it did.
pub(super) fn butterflies<F: Words>(values: &mut [F], pass: &Pass<F>) -> bool {
    const { assert!(F::WORDS == 4 && F::DEGREE == 1) };
    let accepted = is_supported() && values.len() >> pass.levels >= LANES;
    accepted.then(|| butterflies::run(values, pass)).is_some()
}
