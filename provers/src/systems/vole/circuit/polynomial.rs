//! The constraints of a [`Polynomial`], whose products are single products in GF(2^128).
//!
//! An element is the sum of its 128 witness bits, each times a power of x, and GHASH's field is ours.
//! So each equation between elements is one constraint, which is zero exactly if it holds.

use zeroize::Zeroizing;

use super::super::protocol::{Backend, Gf128, Wide};
use super::evaluate::Points;
use crate::Error;
use crate::files::gcm::Block;
use crate::statements::polynomial::{Polynomial, Powers};

/// A term is a public coefficient times three powers.
pub(super) const DEGREE: usize = 3;

/// For each of `points`, the value of each constraint: those of the products, and then the sum's.
/// The coefficients are read once for all.
pub(super) fn constraints<B: Backend>(
    backend: B,
    polynomial: &Polynomial,
    points: &[Points],
) -> Result<Vec<Zeroizing<Vec<Gf128>>>, Error> {
    let powers = Powers::new(polynomial.terms);
    let start = |&points: &Points| Sum::new(backend, polynomial, &powers, points);
    let (mut sums, mut terms): (Vec<Sum>, _) = (points.iter().map(start).collect(), 0);
    let mut elements = Vec::new();
    (polynomial.coefficients)(&mut |blocks| {
        terms += blocks.len() as u64;
        assert!(terms <= polynomial.terms, "a polynomial has no more terms");
        elements.clear();
        elements.extend(blocks.iter().map(element));
        sums.iter_mut().for_each(|sum| sum.add(backend, &elements));
    })?;
    assert_eq!(terms, polynomial.terms, "a polynomial has all its terms");
    Ok(sums.into_iter().map(|sum| sum.finish(backend)).collect())
}

/// A block's first bit is the coefficient of x^0.
fn element(block: &Block) -> Gf128 {
    Gf128::new(u128::from_be_bytes(*block).reverse_bits())
}

struct Sum {
    /// The last starts as the claimed value.
    constraints: Zeroizing<Vec<Gf128>>,
    lists: [Zeroizing<Vec<Gf128>>; 3],
    /// The next term's exponent, lowest digit first.
    digits: [usize; 3],
    /// For each digit, the sum since the digit above it last changed.
    partial: Zeroizing<[Wide; 3]>,
}

impl Sum {
    fn new<B: Backend>(backend: B, polynomial: &Polynomial, powers: &Powers, at: Points) -> Self {
        let port = |port: usize| {
            let first = polynomial.first_bit + 128 * port;
            let term = |bit: usize| {
                backend.mul_wide(at.get(backend, first + bit), Gf128::new(1 << (127 - bit)))
            };
            backend.reduce((0..128).map(term).fold(Wide::ZERO, |sum, term| sum ^ term))
        };
        let ports = (0..2 + powers.products.len()).map(port);
        let mut elements = Zeroizing::new(ports.collect::<Vec<_>>());
        let value = std::mem::replace(&mut elements[0], Gf128::ONE);
        let products = powers.products.iter().zip(&elements[2..]);
        let errors = products.map(|(&[a, b], &own)| backend.mul(elements[a], elements[b]) ^ own);
        let list = |list: &Vec<usize>| list.iter().map(|&power| elements[power]).collect();
        let (base, highest) = (powers.lists[0].len() as u64, polynomial.terms - 1);
        Self {
            constraints: Zeroizing::new(errors.chain([value]).collect()),
            lists: powers.lists.each_ref().map(list).map(Zeroizing::new),
            digits: [0, 1, 2].map(|digit| (highest / base.pow(digit) % base) as usize),
            partial: Zeroizing::new([Wide::ZERO; 3]),
        }
    }

    /// Adds the next terms.
    fn add<B: Backend>(&mut self, backend: B, mut coefficients: &[Gf128]) {
        let (lists, digits, partial) = (&self.lists, &mut self.digits, &mut *self.partial);
        let top = lists[0].len() - 1;
        backend.enter(
            #[inline(always)]
            || {
                while !coefficients.is_empty() {
                    let run = coefficients.len().min(digits[0] + 1);
                    let mut sum = partial[0];
                    let powers = lists[0][..=digits[0]].iter().rev();
                    for (&coefficient, &power) in coefficients[..run].iter().zip(powers) {
                        sum ^= backend.mul_wide(coefficient, power);
                    }
                    (partial[0], coefficients) = (sum, &coefficients[run..]);
                    if run <= digits[0] {
                        digits[0] -= run;
                        continue;
                    }
                    for digit in [1, 2] {
                        let lower = backend.reduce(partial[digit - 1]);
                        partial[digit] ^= backend.mul_wide(lower, lists[digit][digits[digit]]);
                        (partial[digit - 1], digits[digit - 1]) = (Wide::ZERO, top);
                        if digits[digit] > 0 {
                            digits[digit] -= 1;
                            break;
                        }
                    }
                }
            },
        );
    }

    fn finish<B: Backend>(mut self, backend: B) -> Zeroizing<Vec<Gf128>> {
        let last = self.constraints.len() - 1;
        self.constraints[last] ^= backend.reduce(self.partial[2]);
        self.constraints
    }
}
