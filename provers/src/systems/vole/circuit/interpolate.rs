//! From a constraint's values at a few points to its coefficients.

use zeroize::Zeroizing;

use super::super::protocol::{Backend, Gf128, MAX_DEGREE, ProverHash, Wide};

/// The points for a polynomial of this degree that is zero at zero.
pub(super) fn nodes(degree: usize) -> impl Iterator<Item = Gf128> {
    (1..=degree as u128).map(Gf128::new)
}

/// `values` has a list for each node, with the value of each constraint there.
pub(super) fn constrain<B: Backend>(
    backend: B,
    values: &[Zeroizing<Vec<Gf128>>],
    hash: &mut ProverHash<B>,
) {
    let degree = values.len();
    let basis = nodes(degree).map(|node| lagrange(backend, degree, node));
    let basis: Vec<_> = basis.collect();
    let mut coefficients = Zeroizing::new([Gf128::ZERO; MAX_DEGREE]);
    backend.enter(
        #[inline(always)]
        || {
            for constraint in 0..values[0].len() {
                for (power, coefficient) in coefficients[..degree].iter_mut().enumerate() {
                    // With t = 1/X, X^power goes with t^(degree - power).
                    let mut sum = Wide::ZERO;
                    for (values, polynomial) in values.iter().zip(&basis) {
                        sum ^= backend.mul_wide(values[constraint], polynomial[degree - power]);
                    }
                    *coefficient = backend.reduce(sum);
                }
                hash.constrain(&coefficients[..degree]);
            }
        },
    );
}

/// The coefficients of the polynomial that is 1 at `node`, and 0 at zero and the other nodes.
fn lagrange<B: Backend>(backend: B, degree: usize, node: Gf128) -> [Gf128; MAX_DEGREE + 1] {
    let mut polynomial = [Gf128::ZERO; MAX_DEGREE + 1];
    polynomial[1] = Gf128::ONE;
    let mut at_node = node;
    for other in nodes(degree).filter(|&other| other != node) {
        for power in (1..=degree).rev() {
            polynomial[power] = polynomial[power - 1] ^ backend.mul(polynomial[power], other);
        }
        at_node = backend.mul(at_node, node ^ other);
    }
    let scale = inverse(backend, at_node);
    polynomial.map(|coefficient| backend.mul(coefficient, scale))
}

/// The power 2^128 - 2, which is zero for zero.
pub(super) fn inverse<B: Backend>(backend: B, element: Gf128) -> Gf128 {
    let (mut square, mut product) = (element, Gf128::ONE);
    for _ in 1..128 {
        square = backend.mul(square, square);
        product = backend.mul(product, square);
    }
    product
}
