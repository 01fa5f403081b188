//! The scalars of a key's H points, from the values of A z and B z, in six FFTs.

use ark_ff::PrimeField;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::simd::{self, Words};

/// Up to this many elements, a transform stays on one thread.
const SERIAL: usize = 1 << 10;
/// The nodes that stand for x^n - 1, whose roots are the domain, and for x^n + 1.
const DOMAIN: usize = 0;
const COSET: usize = 1;

/// How a setup turned the constraints into polynomials.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reduction {
    /// The H points take the coefficients of (A B - C) / (x^n - 1).
    Arkworks,
    /// They take the values of A B - C at the roots of x^n + 1.
    Snarkjs,
}

/// The n-th roots of unity, as a tree of factors. Node k stands for x^m - t^2, where t is its
/// twiddle, and its children 2k and 2k + 1 for x^(m/2) - t and x^(m/2) + t.
pub(super) struct Domain<F> {
    pub(super) reduction: Reduction,
    twiddles: Vec<F>,
    inverse_twiddles: Vec<F>,
}

impl<F: PrimeField + Words> Domain<F> {
    /// `size` is a power of two, and at least 2.
    pub(super) fn new(size: usize, reduction: Reduction) -> Self {
        let generator = match reduction {
            Reduction::Arkworks => F::TWO_ADIC_ROOT_OF_UNITY,
            Reduction::Snarkjs => (2u64..)
                .map(F::from)
                .find(|candidate| candidate.legendre().is_qnr())
                .expect("half of the field is not a square")
                .pow(F::TRACE),
        };
        let root = generator.pow([1 << (F::TWO_ADICITY - size.ilog2() - 1)]);
        let bit_reversed_powers = |root: F| {
            let mut powers = vec![F::ONE];
            while powers.len() < size {
                let step = root.pow([(size / 2 / powers.len()) as u64]);
                powers.extend_from_within(..);
                let half = powers.len() / 2;
                powers[half..].iter_mut().for_each(|power| *power *= step);
            }
            powers
        };
        Self {
            reduction,
            twiddles: bit_reversed_powers(root),
            inverse_twiddles: bit_reversed_powers(root.inverse().expect("a root is not zero")),
        }
    }

    /// `rows` has the values of A z, B z and C z, which must satisfy each constraint.
    pub(super) fn quotient(&self, rows: &[[F; 3]]) -> Zeroizing<Box<[F]>> {
        let size = self.twiddles.len();
        let reversed = |index: usize| index.reverse_bits() >> (usize::BITS - size.ilog2());
        let polynomial = |matrix: usize, on_coset: bool| {
            let value = |index| rows.get(reversed(index)).map_or(F::ZERO, |row| row[matrix]);
            let mut values = Zeroizing::new((0..size).map(value).collect::<Box<[F]>>());
            self.interpolate(&mut values, DOMAIN);
            if on_coset {
                self.evaluate(&mut values, COSET);
            }
            values
        };
        let (mut product, mut c) = rayon::join(
            || {
                let (mut a, b) = rayon::join(|| polynomial(0, true), || polynomial(1, true));
                a.iter_mut().zip(&**b).for_each(|(a, b)| *a *= b);
                a
            },
            || polynomial(2, self.reduction == Reduction::Snarkjs),
        );
        // Each interpolation has left a factor of n.
        let over_n = F::from(size as u64).inverse().expect("n is not zero");
        match self.reduction {
            // With A B = low + x^n high, C is low + high, the product is low - high, and the
            // quotient is high.
            Reduction::Arkworks => {
                self.interpolate(&mut product, COSET);
                let over_2n = over_n / F::from(2u64);
                let scales = [over_2n, -over_2n * over_n.square()];
                let pairs = product.par_iter_mut().zip(&**c).with_min_len(SERIAL);
                pairs.for_each(|(out, c)| *out = F::sum_of_products(&[*c, *out], &scales));
                product
            }
            Reduction::Snarkjs => {
                let scales = [-over_n, over_n.square()];
                let pairs = product.par_iter_mut().zip(&**c).with_min_len(SERIAL);
                pairs.for_each(|(out, c)| *out = F::sum_of_products(&[*c, *out], &scales));
                (0..size).for_each(|index| c[index] = product[reversed(index)]);
                c
            }
        }
    }

    /// From coefficients to the values at a node's roots, in bit-reversed order.
    fn evaluate(&self, values: &mut [F], node: usize) {
        if values.len() > SERIAL {
            butterflies(values, &self.twiddles[node..=node], false);
            return descend(values, node, |half, child| self.evaluate(half, child));
        }
        for depth in 0..values.len().ilog2() {
            butterflies(values, &self.twiddles[node << depth..][..1 << depth], false);
        }
    }

    /// The inverse of `evaluate`, times the number of values.
    fn interpolate(&self, values: &mut [F], node: usize) {
        let twiddles = &self.inverse_twiddles;
        if values.len() > SERIAL {
            descend(values, node, |half, child| self.interpolate(half, child));
            return butterflies(values, &twiddles[node..=node], true);
        }
        for depth in (0..values.len().ilog2()).rev() {
            butterflies(values, &twiddles[node << depth..][..1 << depth], true);
        }
    }
}

fn descend<F: Send>(values: &mut [F], node: usize, transform: impl Fn(&mut [F], usize) + Sync) {
    let (low, high) = values.split_at_mut(values.len() / 2);
    rayon::join(
        || transform(low, 2 * node),
        || transform(high, 2 * node + 1),
    );
}

/// One level of the tree, as [`simd::butterflies`] describes it.
fn butterflies<F: Words>(values: &mut [F], twiddles: &[F], inverse: bool) {
    if simd::butterflies(values, twiddles, inverse) {
        return;
    }
    let half = values.len() / twiddles.len() / 2;
    for (share, twiddle) in values.chunks_mut(2 * half).zip(twiddles) {
        let (lows, highs) = share.split_at_mut(half);
        for (low, high) in lows.iter_mut().zip(highs) {
            (*low, *high) = if inverse {
                (*low + *high, (*low - *high) * twiddle)
            } else {
                let twisted = *high * twiddle;
                (*low + twisted, *low - twisted)
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use ark_poly::univariate::DensePolynomial;
    use ark_poly::{EvaluationDomain, Evaluations, Radix2EvaluationDomain};
    use rand::SeedableRng;

    use super::*;

    fn agrees_with_long_division<F: PrimeField + Words>(constraints: usize) {
        let random = &mut rand::rngs::StdRng::seed_from_u64(constraints as u64);
        let factors = (0..constraints).map(|_| (F::rand(random), F::rand(random)));
        let rows: Vec<_> = factors.map(|(a, b)| [a, b, a * b]).collect();
        let domain = Radix2EvaluationDomain::<F>::new(constraints).unwrap();
        let [a, b, c]: [DensePolynomial<F>; 3] = std::array::from_fn(|matrix| {
            let values = rows.iter().map(|row| row[matrix]).collect();
            Evaluations::from_vec_and_domain(values, domain).interpolate()
        });
        let (mut expected, _) = (&(&a * &b) - &c).divide_by_vanishing_poly(domain);
        expected.coeffs.resize(domain.size(), F::ZERO);
        let computed = Domain::new(domain.size(), Reduction::Arkworks).quotient(&rows);
        assert_eq!(computed[..], expected.coeffs);
    }

    #[test]
    fn the_quotient_agrees_with_arkworks() {
        for constraints in [2, 3, 8, 100, 2049] {
            agrees_with_long_division::<ark_bn254::Fr>(constraints);
            agrees_with_long_division::<ark_bls12_381::Fr>(constraints);
        }
    }
}
