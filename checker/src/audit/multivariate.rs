//! Small polynomials in several variables. An operation gives `None` if its result is large or the work runs out.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::field::{Element, Field, ZERO};
use super::univariate::Univariate;

const MAX_VARIABLES: usize = 16;
const MAX_TERMS: usize = 64;
const MAX_EXPONENT: u8 = 8;
const MAX_REDUCTION_STEPS: usize = 32;

/// The exponent of each variable. Arrays compare lexicographically, an order that multiplication keeps.
type Monomial = [u8; MAX_VARIABLES];

const ONE: Monomial = [0; MAX_VARIABLES];

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq)]
pub struct Multivariate(BTreeMap<Monomial, Element>);

#[derive(Clone, Copy)]
pub struct Ring<'a> {
    pub field: &'a Field,
    pub budget: &'a Budget<'a>,
}

impl Multivariate {
    pub fn constant(value: Element) -> Self {
        Self(
            (value != ZERO)
                .then_some((ONE, value))
                .into_iter()
                .collect(),
        )
    }

    pub fn variable(ring: Ring, number: usize) -> Option<Self> {
        let mut monomial = ONE;
        *monomial.get_mut(number)? = 1;
        Some(Self([(monomial, ring.field.one)].into()))
    }

    /// `self + factor * other`.
    pub fn plus(self, ring: Ring, factor: Element, other: &Self) -> Option<Self> {
        self.plus_shifted(ring, factor, ONE, other)
    }

    /// `self + factor * shift * other`.
    fn plus_shifted(
        mut self,
        Ring { field, budget }: Ring,
        factor: Element,
        shift: Monomial,
        other: &Self,
    ) -> Option<Self> {
        budget.spend(4 + 4 * other.0.len())?;
        for (monomial, &coefficient) in &other.0 {
            let product: Monomial = std::array::from_fn(|i| monomial[i] + shift[i]);
            (product.iter().all(|&exponent| exponent <= MAX_EXPONENT)).then_some(())?;
            let present = self.0.remove(&product).unwrap_or(ZERO);
            let sum = field.add(present, field.mul(factor, coefficient));
            self.0.extend((sum != ZERO).then_some((product, sum)));
        }
        (self.0.len() <= MAX_TERMS).then_some(self)
    }

    pub fn times(&self, ring: Ring, other: &Self) -> Option<Self> {
        let mut terms = self.0.iter();
        terms.try_fold(Self::default(), |sum, (&shift, &factor)| {
            sum.plus_shifted(ring, factor, shift, other)
        })
    }

    /// `self` less a multiple of `other`, with no term left that the leading term of `other` divides.
    pub fn reduced(mut self, ring: Ring, other: &Self) -> Option<Self> {
        let (leading, &coefficient) = other.0.last_key_value()?;
        let is_multiple = |monomial: &Monomial| monomial.iter().zip(leading).all(|(x, y)| x >= y);
        for _ in 0..MAX_REDUCTION_STEPS {
            let Some((monomial, &own)) = self.0.iter().rfind(|term| is_multiple(term.0)) else {
                return Some(self);
            };
            let shift = std::array::from_fn(|i| monomial[i] - leading[i]);
            let factor = ring.field.neg(ring.field.div(own, coefficient));
            self = self.plus_shifted(ring, factor, shift, other)?;
        }
        None
    }

    /// The polynomial `f` such that `self` is `f(m)` for a monomial `m`, if there is one.
    pub fn in_one_monomial(&self) -> Option<Univariate> {
        let leading = self.0.last_key_value().map_or(ONE, |term| *term.0);
        let divides_all = |degree: &u8| leading.iter().all(|exponent| exponent % degree == 0);
        let degree = (1..=MAX_EXPONENT).rfind(divides_all)?;
        let power = |k: u8| leading.map(|exponent| exponent / degree * k);
        let mut coefficients = vec![ZERO; usize::from(degree) + 1];
        for (monomial, &coefficient) in &self.0 {
            let k = (0..=degree).find(|&k| power(k) == *monomial)?;
            coefficients[usize::from(k)] = coefficient;
        }
        Some(Univariate::new(coefficients))
    }
}
