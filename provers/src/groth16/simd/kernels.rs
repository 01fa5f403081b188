//! Batched affine additions and FFT butterflies, on elements that stay in arkworks's form between
//! calls.

use std::array::from_fn;

use archmage::{X64V4Token, arcane};
use ark_ec::short_weierstrass::Affine;
use ark_ff::{AdditiveGroup, Field};

use super::lanes::{Lanes, Modulus};
use super::{Group, LANES, Words};

/// Eight elements of a field of degree `D`.
#[derive(Clone, Copy)]
struct Elements<const L: usize, const D: usize>([Lanes<L>; D]);

impl<const L: usize, const D: usize> Elements<L, D> {
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn load<F: Words>(items: [&F; LANES]) -> Self {
        let mut parts = [Lanes::zero(); D];
        for (part, lanes) in parts.iter_mut().enumerate() {
            *lanes = Lanes::load(items, part);
        }
        Self(parts)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn gather<T, F: Words>(items: &[T], places: &[usize; LANES], field: impl Fn(&T) -> &F) -> Self {
        let mut elements = [field(&items[places[0]]); LANES];
        for (element, &place) in elements.iter_mut().zip(places) {
            *element = field(&items[place]);
        }
        Self::load(elements)
    }

    /// Writes reduced elements, each to its place in `items`.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn store<T, F: Words>(
        &self,
        items: &mut [T],
        places: &[usize; LANES],
        field: impl Fn(&mut T) -> &mut F,
    ) {
        for (part, lanes) in self.0.iter().enumerate() {
            let words = lanes.words();
            for (lane, &place) in places.iter().enumerate() {
                let target = field(&mut items[place]).words_mut(part);
                for (word, lanes) in target.iter_mut().zip(&words) {
                    *word = lanes[lane];
                }
            }
        }
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn plus(&self, other: &Self) -> Self {
        let mut sum = *self;
        for (part, other) in sum.0.iter_mut().zip(&other.0) {
            *part = part.plus(other);
        }
        sum
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn minus(&self, other: &Self) -> Self {
        let mut difference = *self;
        for (part, other) in difference.0.iter_mut().zip(&other.0) {
            *part = part.minus(other);
        }
        difference
    }

    /// Where p / R is under 1/5, as in the base fields, no product below exceeds 3 p in size.
    #[inline]
    #[target_feature(enable = "avx512f")]
    fn times(&self, other: &Self, modulus: &Modulus<L>) -> Self {
        let (a, b) = (&self.0, &other.0);
        if D == 1 {
            return Self([modulus.products([[&a[0], &b[0]]]); D]);
        }
        let negated = Lanes::zero().minus(&a[D - 1]);
        let mut parts = [modulus.products([[&a[0], &b[0]], [&negated, &b[D - 1]]]); D];
        parts[D - 1] = modulus.products([[&a[0], &b[D - 1]], [&a[D - 1], &b[0]]]);
        Self(parts)
    }

    #[inline]
    #[target_feature(enable = "avx512f")]
    fn reduced(mut self, modulus: &Modulus<L>) -> Self {
        for part in &mut self.0 {
            *part = modulus.reduce(part);
        }
        self
    }
}

/// A short last step repeats its last pair.
#[inline]
fn places(step: &[u32]) -> [usize; LANES] {
    from_fn(|lane| step[lane.min(step.len() - 1)] as usize)
}

/// The places of eight butterflies' two elements, which are 2^`level` apart, and of their twiddles.
#[inline]
fn wings(first: usize, level: u32) -> [[usize; LANES]; 3] {
    let shares = from_fn(|lane| (first + lane) >> level);
    let lows = from_fn(|lane| first + lane + (shares[lane] << level));
    [lows, from_fn(|lane| lows[lane] + (1 << level)), shares]
}

/// Each lane keeps its own product of denominators.
#[arcane]
pub(super) fn add_pairs<C: Group, const L: usize, const D: usize>(
    _token: X64V4Token,
    points: &mut [Affine<C>],
    lefts: &[u32],
    gap: usize,
) {
    let p = &Modulus::<L>::of::<C::BaseField>();
    let xs = |points: &[Affine<C>], places: &[usize; LANES], gap: usize| {
        Elements::<L, D>::gather(&points[gap..], places, |point| &point.x)
    };
    let ys = |points: &[Affine<C>], places: &[usize; LANES], gap: usize| {
        Elements::<L, D>::gather(&points[gap..], places, |point| &point.y)
    };

    let mut products = Vec::with_capacity(lefts.len().div_ceil(LANES));
    let mut product = Elements::load([&C::BaseField::ONE; LANES]);
    for step in lefts.chunks(LANES) {
        let places = places(step);
        let run = match gap {
            0 => ys(points, &places, 0),
            _ => xs(points, &places, gap).minus(&xs(points, &places, 0)),
        };
        products.push(product);
        product = product.times(&run, p);
    }

    let mut totals = [C::BaseField::ZERO; LANES];
    (product.reduced(p)).store(&mut totals, &from_fn(|lane| lane), |total| total);
    // A tangent's denominator is 2 y, and the products have y.
    let numerator = match gap {
        0 => C::BaseField::from(2u64).inverse().expect("p is odd"),
        _ => C::BaseField::ONE,
    };
    ark_ff::serial_batch_inversion_and_mul(&mut totals, &numerator);
    let mut inverse = Elements::load(totals.each_ref());

    for (step, before) in lefts.chunks(LANES).zip(&products).rev() {
        let places = places(step);
        let (x1, y1) = (xs(points, &places, 0), ys(points, &places, 0));
        let x2 = xs(points, &places, gap);
        let (rise, run) = match gap {
            0 => {
                let square = x1.times(&x1, p);
                (square.plus(&square).plus(&square).reduced(p), y1)
            }
            _ => (ys(points, &places, gap).minus(&y1), x2.minus(&x1)),
        };
        let slope = rise.times(&before.times(&inverse, p), p);
        inverse = inverse.times(&run, p);
        let x = slope.times(&slope, p).minus(&x1).minus(&x2).reduced(p);
        let y = slope.times(&x1.minus(&x), p).minus(&y1).reduced(p);
        x.store(points, &places, |point| &mut point.x);
        y.store(points, &places, |point| &mut point.y);
    }
}

#[arcane]
pub(super) fn butterflies<F: Words, const L: usize>(
    _token: X64V4Token,
    values: &mut [F],
    twiddles: &[F],
    inverse: bool,
) {
    let p = &Modulus::<L>::of::<F>();
    let level = (values.len() / twiddles.len() / 2).ilog2();
    let mut twiddle = Elements::<L, 1>([Lanes::zero()]);
    for first in (0..values.len() / 2).step_by(LANES) {
        let [lows, highs, shares] = wings(first, level);
        if first.trailing_zeros() >= level {
            twiddle = Elements::gather(twiddles, &shares, |twiddle| twiddle);
        }
        let low = Elements::gather(values, &lows, |value| value);
        let high = Elements::gather(values, &highs, |value| value);
        let (low, high) = if inverse {
            (low.plus(&high), low.minus(&high).times(&twiddle, p))
        } else {
            let twisted = high.times(&twiddle, p);
            (low.plus(&twisted), low.minus(&twisted))
        };
        low.reduced(p).store(values, &lows, |value| value);
        high.reduced(p).store(values, &highs, |value| value);
    }
}
