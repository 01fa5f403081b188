//! Polynomials in one unknown, their roots, and their quotients.
//!
//! The work is added to the field's unpaid work, so callers must keep degrees small.

use num_bigint::BigUint;

use super::field::{Element, Field, ZERO};

/// Each try parts two given roots about half of the time.
const SPLITTING_TRIES: usize = 64;
/// The work of setting up any operation.
const OVERHEAD: usize = 4;

/// Coefficients from the constant up. The last is not zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Univariate(Vec<Element>);

fn charge(field: &Field, products: usize) {
    field
        .unpaid_work
        .update(|work| work + (OVERHEAD + products) as u64);
}

impl Univariate {
    pub fn new(mut coefficients: Vec<Element>) -> Self {
        while coefficients.last() == Some(&ZERO) {
            coefficients.pop();
        }
        Self(coefficients)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    /// Zero for every constant.
    pub fn degree(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    fn value(&self, field: &Field, at: Element) -> Element {
        charge(field, self.0.len());
        let step = |high, &low| field.add(field.mul(high, at), low);
        self.0.iter().rev().fold(ZERO, step)
    }

    /// `self + factor * t^shift * other`.
    fn plus(mut self, field: &Field, factor: Element, shift: usize, other: &Self) -> Self {
        charge(field, other.0.len());
        self.0.resize(self.0.len().max(shift + other.0.len()), ZERO);
        for (own, &theirs) in self.0[shift..].iter_mut().zip(&other.0) {
            *own = field.add(*own, field.mul(factor, theirs));
        }
        Self::new(self.0)
    }

    fn scaled(&self, field: &Field, factor: Element) -> Self {
        Self(Vec::new()).plus(field, factor, 0, self)
    }

    fn times(&self, field: &Field, other: &Self) -> Self {
        let terms = self.0.iter().enumerate();
        terms.fold(Self(Vec::new()), |sum, (shift, &factor)| {
            sum.plus(field, factor, shift, other)
        })
    }

    /// The multiple that leads with 1, or zero.
    fn monic(&self, field: &Field) -> Self {
        match self.0[..] {
            [] => self.clone(),
            [_] => Self(vec![field.one]),
            [.., leading] => self.scaled(field, field.invert(leading)),
        }
    }

    /// The quotient and the remainder, by a divisor that leads with 1.
    fn divide(mut self, field: &Field, divisor: &Self) -> (Self, Self) {
        let mut quotient = vec![ZERO; self.0.len()];
        while let Some(shift) = self.0.len().checked_sub(divisor.0.len()) {
            quotient[shift] = self.0[self.degree()];
            self = self.plus(field, field.neg(quotient[shift]), shift, divisor);
        }
        (Self::new(quotient), self)
    }

    /// It leads with 1, unless both are zero. The steps scale instead of dividing, to spare inversions.
    pub fn gcd(&self, field: &Field, other: &Self) -> Self {
        let (mut larger, mut smaller) = (self.clone(), other.clone());
        while let Some(&leading) = smaller.0.last() {
            if smaller.degree() == 0 {
                return smaller.monic(field);
            }
            while let Some(shift) = larger.0.len().checked_sub(smaller.0.len()) {
                let factor = field.neg(larger.0[larger.degree()]);
                larger = larger
                    .scaled(field, leading)
                    .plus(field, factor, shift, &smaller);
            }
            std::mem::swap(&mut larger, &mut smaller);
        }
        larger.monic(field)
    }

    /// `(t + shift)^exponent` modulo `self`, which leads with 1.
    fn power(&self, field: &Field, shift: Element, exponent: &BigUint) -> Self {
        let base = Self(vec![shift, field.one]);
        let step = |power: Self, i| {
            let mut next = power.times(field, &power);
            if exponent.bit(i) {
                next = base.times(field, &next);
            }
            next.divide(field, self).1
        };
        (0..exponent.bits()).rev().fold(Self(vec![field.one]), step)
    }

    /// The product of `t - r` over the roots `r`, since `t^p - t` is that product over the whole field.
    fn linear_factors(&self, field: &Field) -> Self {
        let monic = self.monic(field);
        if monic.degree() <= 1 {
            return monic;
        }
        let power = monic.power(field, ZERO, &field.prime);
        let one = Self(vec![field.one]);
        monic.gcd(field, &power.plus(field, field.neg(field.one), 1, &one))
    }

    pub fn has_root(&self, field: &Field) -> bool {
        self.is_zero() || self.linear_factors(field).degree() > 0
    }

    /// Distinct roots, by Cantor and Zassenhaus's splitting: almost always all of them, but none for zero.
    pub fn roots(&self, field: &Field) -> Vec<Element> {
        let (half, one) = (&field.prime >> 1, Self(vec![field.one]));
        let (mut pending, mut roots) = (vec![self.linear_factors(field)], Vec::new());
        let mut shift = ZERO;
        while let Some(product) = pending.pop() {
            if let [constant, _] = product.0[..] {
                roots.push(field.neg(constant));
            }
            for _ in (0..SPLITTING_TRIES).take_while(|_| product.degree() > 1) {
                // This part has the roots that the shift takes to squares.
                shift = field.add(shift, field.one);
                let power = product.power(field, shift, &half);
                let part = product.gcd(field, &power.plus(field, field.neg(field.one), 0, &one));
                if (1..product.degree()).contains(&part.degree()) {
                    pending.extend([product.clone().divide(field, &part).0, part]);
                    break;
                }
            }
        }
        roots
    }
}

/// A quotient of polynomials in lowest terms.
#[derive(Clone)]
pub struct Fraction {
    pub numerator: Univariate,
    /// Not zero.
    denominator: Univariate,
}

impl Fraction {
    /// The polynomial with these coefficients, from the constant up.
    pub fn whole(field: &Field, coefficients: &[Element]) -> Self {
        Self {
            numerator: Univariate::new(coefficients.to_vec()),
            denominator: Univariate(vec![field.one]),
        }
    }

    fn reduced(field: &Field, numerator: Univariate, denominator: Univariate) -> Self {
        let common = numerator.gcd(field, &denominator);
        Self {
            numerator: numerator.divide(field, &common).0,
            denominator: denominator.divide(field, &common).0,
        }
    }

    pub fn degree(&self) -> usize {
        self.numerator.degree().max(self.denominator.degree())
    }

    pub fn is_affine(&self) -> bool {
        self.numerator.degree() <= 1 && self.denominator.degree() == 0
    }

    /// `None` at a pole.
    pub fn value(&self, field: &Field, at: Element) -> Option<Element> {
        let denominator = self.denominator.value(field, at);
        (denominator != ZERO).then(|| field.div(self.numerator.value(field, at), denominator))
    }

    /// `self + factor * other`.
    pub fn plus(&self, field: &Field, factor: Element, other: &Self) -> Self {
        let own = self.numerator.times(field, &other.denominator);
        let theirs = other.numerator.times(field, &self.denominator);
        let denominator = self.denominator.times(field, &other.denominator);
        Self::reduced(field, own.plus(field, factor, 0, &theirs), denominator)
    }

    pub fn times(&self, field: &Field, other: &Self) -> Self {
        let numerator = self.numerator.times(field, &other.numerator);
        let denominator = self.denominator.times(field, &other.denominator);
        Self::reduced(field, numerator, denominator)
    }

    /// `None` for zero.
    pub fn inverse(&self) -> Option<Self> {
        (!self.numerator.is_zero()).then(|| Self {
            numerator: self.denominator.clone(),
            denominator: self.numerator.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_chacha::ChaCha20Rng;

    use super::*;

    #[test]
    fn roots_are_those_found_by_trying_every_element() {
        let mut rng = ChaCha20Rng::seed_from_u64(0);
        for prime in [3u8, 5, 13, 31] {
            let field = Field::new(prime.into()).unwrap();
            for length in (1..9).cycle().take(400) {
                let coefficients = (0..length).map(|_| field.random(&mut rng, 16));
                let polynomial = Univariate::new(coefficients.collect());
                let mut expected: Vec<_> = (0..prime)
                    .filter_map(|x| field.decode(&[x]))
                    .filter(|&x| polynomial.value(&field, x) == ZERO)
                    .collect();
                assert_eq!(polynomial.has_root(&field), !expected.is_empty());
                let mut roots = polynomial.roots(&field);
                roots.sort_unstable();
                expected.sort_unstable();
                assert!(polynomial.is_zero() || roots == expected, "{polynomial:?}");
            }
        }
    }
}
