//! Eight elements of a field, and their way to and from arkworks's form.

use std::marker::PhantomData;

use zeroize::DefaultIsZeroes;

use super::lanes::{self, Lanes, products};
use super::{LANES, MAX_WORDS, Words};

/// `D` is the degree of `F`. Each method that takes others sets this one from them.
#[derive(Clone, Copy)]
pub(super) struct Elements<F, const L: usize, const D: usize>([Lanes<L>; D], PhantomData<F>);

impl<F: Words, const L: usize, const D: usize> Default for Elements<F, L, D> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<F: Words, const L: usize, const D: usize> DefaultIsZeroes for Elements<F, L, D> {}

impl<F: Words, const L: usize, const D: usize> Elements<F, L, D> {
    pub(super) const ZERO: Self = Self([Lanes::ZERO; D], PhantomData);
    /// With these factors, loaded elements are in Montgomery's form for our R.
    pub(super) const OWN_FORM: [f64; LANES] = [Lanes::<L>::EXCESS; LANES];
    /// With these they stay in arkworks's, which sums keep, as do products with the former.
    pub(super) const SAME_FORM: [f64; LANES] = [1.0; LANES];

    /// Each element times its factor, less `offsets`.
    #[inline]
    pub(super) fn load<'a>(
        &mut self,
        element: impl Fn(usize) -> &'a F,
        factors: &[f64; LANES],
        offsets: &Self,
    ) {
        let mut words = [[[0; LANES]; MAX_WORDS]; D];
        for lane in 0..LANES {
            let element = element(lane);
            for (part, words) in words.iter_mut().enumerate() {
                for (lanes, word) in words.iter_mut().zip(element.words(part)) {
                    lanes[lane] = *word;
                }
            }
        }
        for (part, out) in self.0.iter_mut().enumerate() {
            lanes::load(out, &words[part], factors, &offsets.0[part]);
        }
    }

    pub(super) fn loaded(elements: &[F; LANES], factors: &[f64; LANES]) -> Self {
        let mut loaded = Self::ZERO;
        loaded.load(|lane| &elements[lane], factors, &Self::ZERO);
        loaded
    }

    /// The elements, which must be in arkworks's form and below p in size.
    pub(super) fn store(&self) -> [F; LANES] {
        let (mut elements, mut words) = ([F::ZERO; LANES], [[0; LANES]; MAX_WORDS]);
        for (part, values) in self.0.iter().enumerate() {
            lanes::residues::<F::BasePrime, L>(&mut words, values);
            for (lane, element) in elements.iter_mut().enumerate() {
                for (word, lanes) in element.words_mut(part).iter_mut().zip(&words) {
                    *word = lanes[lane];
                }
            }
        }
        elements
    }

    /// a + `factor` b, whose units add up.
    pub(super) fn add(&mut self, a: &Self, factor: f64, b: &Self) {
        for (part, out) in self.0.iter_mut().enumerate() {
            lanes::add(out, &a.0[part], factor, &b.0[part]);
        }
    }

    /// a plus multiples of b and c, in one unit and little over p / 2 in size.
    pub(super) fn reduce(&mut self, a: &Self, factors: [f64; 2], [b, c]: [&Self; 2]) {
        for (part, out) in self.0.iter_mut().enumerate() {
            lanes::reduce::<F::BasePrime, L>(out, &a.0[part], factors, &b.0[part], &c.0[part]);
        }
    }

    pub(super) fn multiply(&mut self, Self(a, _): &Self, Self(b, _): &Self) {
        if const { D == 1 } {
            products::<F::BasePrime, L, 0>(&mut self.0[0], &a[0], &b[0], &a[0], &b[0]);
        } else {
            let i = D - 1;
            products::<F::BasePrime, L, -1>(&mut self.0[0], &a[0], &b[0], &a[i], &b[i]);
            products::<F::BasePrime, L, 1>(&mut self.0[i], &a[0], &b[i], &a[i], &b[0]);
        }
    }

    /// The square of a value of one unit.
    pub(super) fn square(&mut self, value: &Self, scratch: &mut Self) {
        if const { D == 1 } {
            return self.multiply(value, value);
        }
        let product = |out: &mut _, a: &_, b: &_| products::<F::BasePrime, L, 0>(out, a, b, a, b);
        let (i, a, b) = (D - 1, &value.0[0], &value.0[D - 1]);
        lanes::add(&mut scratch.0[0], a, 1.0, b);
        lanes::add(&mut scratch.0[i], a, -1.0, b);
        product(&mut self.0[0], &scratch.0[0], &scratch.0[i]);
        lanes::add(&mut scratch.0[0], a, 1.0, a);
        product(&mut self.0[i], &scratch.0[0], b);
    }
}
