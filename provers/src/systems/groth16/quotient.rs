//! The scalars of a key's H points, from the values of A z and B z, in six FFTs.

use ark_ff::PrimeField;
use zeroize::Zeroizing;

use super::parallel;
use super::simd::{self, Words};

/// Up to this many elements, a transform stays on one thread.
const SERIAL: usize = 1 << 11;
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
        let (mut product, mut c) = parallel::join(
            || {
                let (mut a, b) = parallel::join(|| polynomial(0, true), || polynomial(1, true));
                a.iter_mut().zip(&**b).for_each(|(a, b)| *a *= b);
                a
            },
            || polynomial(2, self.reduction == Reduction::Snarkjs),
        );
        // Each interpolation has left a factor of n.
        let over_n = F::from(size as u64).inverse().expect("n is not zero");
        let combine = |product: &mut [F], scales: [F; 2]| {
            let tasks = product.chunks_mut(SERIAL).zip(c.chunks(SERIAL));
            parallel::map(tasks, |(product, c)| {
                for (out, c) in product.iter_mut().zip(c) {
                    *out = F::sum_of_products(&[*c, *out], &scales);
                }
            });
        };
        match self.reduction {
            // With A B = low + x^n high, C is low + high, the product is low - high, and the
            // quotient is high.
            Reduction::Arkworks => {
                self.interpolate(&mut product, COSET);
                let over_2n = over_n / F::from(2u64);
                combine(&mut product, [over_2n, -over_2n * over_n.square()]);
                product
            }
            Reduction::Snarkjs => {
                combine(&mut product, [-over_n, over_n.square()]);
                (0..size).for_each(|index| c[index] = product[reversed(index)]);
                c
            }
        }
    }

    /// From coefficients to the values at a node's roots, in bit-reversed order.
    fn evaluate(&self, values: &mut [F], node: usize) {
        passes(values.len(), node, &self.twiddles, false).for_each(|pass| pass.run(values));
    }

    /// The inverse of `evaluate`, times the number of values.
    fn interpolate(&self, values: &mut [F], node: usize) {
        let passes = passes(values.len(), node, &self.inverse_twiddles, true);
        passes.rev().for_each(|pass| pass.run(values));
    }
}

/// Some levels of the tree, below a row of nodes that each have a block of the values.
///
/// At a node with the twiddle t, the halves of its values become (low + t high, low - t high), or
/// (low + high, t (low - high)) for the `inverse`.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a, F> {
    twiddles: &'a [F],
    first_node: usize,
    pub(super) block: usize,
    pub(super) levels: u32,
    pub(super) inverse: bool,
}

/// The fewest passes, from the top down, that cover the tree under `node`.
fn passes<F>(
    size: usize,
    node: usize,
    twiddles: &[F],
    inverse: bool,
) -> impl DoubleEndedIterator<Item = Pass<'_, F>> {
    let count = size.ilog2().div_ceil(simd::MAX_LEVELS);
    let depth = move |pass: u32| size.ilog2() * pass / count;
    (0..count).map(move |pass| Pass {
        twiddles,
        first_node: node << depth(pass),
        block: size >> depth(pass),
        levels: depth(pass + 1) - depth(pass),
        inverse,
    })
}

impl<F: Words> Pass<'_, F> {
    /// The twiddle of one share of a block, at some depth below the block's own node.
    pub(super) fn twiddle(&self, block: usize, depth: u32, share: usize) -> &F {
        &self.twiddles[((self.first_node + block) << depth) + share]
    }

    pub(super) fn depths(&self) -> impl Iterator<Item = u32> {
        (0..self.levels).map(|level| match self.inverse {
            true => self.levels - 1 - level,
            false => level,
        })
    }

    fn run(&self, values: &mut [F]) {
        let task = self.block.max(SERIAL);
        parallel::map(values.chunks_mut(task).enumerate(), |(index, values)| {
            let first_node = self.first_node + index * task / self.block;
            let own = Self {
                first_node,
                ..*self
            };
            if !simd::butterflies(values, &own) {
                own.run_portably(values);
            }
        });
    }

    fn run_portably(&self, values: &mut [F]) {
        for depth in self.depths() {
            for (index, share) in values.chunks_mut(self.block >> depth).enumerate() {
                let twiddle = self.twiddle(0, depth, index);
                let (lows, highs) = share.split_at_mut(share.len() / 2);
                for (low, high) in lows.iter_mut().zip(highs) {
                    (*low, *high) = if self.inverse {
                        (*low + *high, (*low - *high) * twiddle)
                    } else {
                        let twisted = *high * twiddle;
                        (*low + twisted, *low - twisted)
                    };
                }
            }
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

    /// Equal values make sums grow fastest: the largest element, and one with the largest limbs.
    fn passes_agree<F: PrimeField + Words>() {
        let random = &mut rand::rngs::StdRng::seed_from_u64(19);
        let (mut largest, mut ragged) = (F::ZERO, F::ZERO);
        largest.words_mut(0).copy_from_slice(F::characteristic());
        largest.words_mut(0)[0] -= 1;
        let halves = [
            0x0000_8000_0080_0000,
            0x0080_0000_8000_0080,
            0x8000_0080_0000_8000,
            1 << 23,
        ];
        ragged.words_mut(0).copy_from_slice(&halves);
        let size = 1 << (2 * simd::MAX_LEVELS);
        let noise: Vec<F> = (0..size).map(|_| F::rand(random)).collect();
        for start in [vec![largest; size], vec![ragged; size], noise] {
            for pass in [false, true]
                .iter()
                .flat_map(|&way| passes(size, 0, &start, way))
            {
                let (mut quickest, mut portable) = (start.clone(), start.clone());
                pass.run(&mut quickest);
                pass.run_portably(&mut portable);
                assert!(quickest == portable);
            }
        }
    }

    #[test]
    fn butterflies_agree_with_arkworks_at_the_edges_of_the_field() {
        passes_agree::<ark_bn254::Fr>();
        passes_agree::<ark_bls12_381::Fr>();
    }
}
