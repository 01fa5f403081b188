//! The claim that a public polynomial over GF(2^128) has a secret value at a secret point.
//!
//! Its coefficients are public, so a sum of them times secret powers is linear, and free. An
//! exponent is written in three digits, and each digit picks a power from a short list. So n
//! coefficients need about 3 n^(1/3) secret products, and one constraint of degree 3.

use std::sync::Arc;

use crate::Error;
use crate::files::gcm::Block;

/// Hands over the coefficients, the highest first, or fails.
pub(crate) type Coefficients = dyn Fn(&mut dyn FnMut(&[Block])) -> Result<(), Error> + Send + Sync;

/// A constraint on a window's secret inputs, beside those of its circuit. An element is a block as
/// GHASH reads it, in a port of 128 bits.
#[derive(Clone)]
#[cfg_attr(
    not(feature = "vole"),
    allow(dead_code, reason = "only VOLE checks it")
)]
pub(crate) struct Polynomial {
    /// From this bit on, the secret inputs are the value, the point, and then [`Powers::products`].
    pub(crate) first_bit: usize,
    /// At least two.
    pub(crate) terms: u64,
    /// A hash that fixes the coefficients.
    pub(crate) digest: [u8; 32],
    pub(crate) coefficients: Arc<Coefficients>,
}

/// The powers of the point that a polynomial needs. They are numbered: 1, the point, and then the
/// products.
#[cfg_attr(
    not(feature = "vole"),
    allow(dead_code, reason = "only VOLE checks it")
)]
pub(crate) struct Powers {
    /// Each is of two earlier powers.
    pub(crate) products: Vec<[usize; 2]>,
    /// With b for the length of the first list, entry j of list k is the power j b^k.
    pub(crate) lists: [Vec<usize>; 3],
}

impl Powers {
    pub(crate) fn new(terms: u64) -> Self {
        let base = (2..).find(|base: &u64| base.pow(3) >= terms);
        let base = base.expect("some cube is larger");
        let (mut products, mut lists) = (Vec::new(), [vec![0, 1], vec![0], vec![0]]);
        for digit in 0..3 {
            let length = terms.div_ceil(base.pow(digit as u32)).min(base);
            while (lists[digit].len() as u64) < length {
                // A list's step is where the list before it would have gone next.
                let list = &lists[digit - usize::from(lists[digit].len() == 1)];
                products.push([list[list.len() - 1], list[1]]);
                lists[digit].push(products.len() + 1);
            }
        }
        Self { products, lists }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digits_of_every_exponent_pick_its_power() {
        for terms in (2..600).chain([87_500_002, 1 << 32]) {
            let Powers { products, lists } = Powers::new(terms);
            let mut exponents = vec![0, 1];
            for [left, right] in &products {
                exponents.push(exponents[*left] + exponents[*right]);
            }
            let base = lists[0].len() as u64;
            for exponent in (0..terms.min(600)).chain([terms - 1]) {
                let digit = |k: usize| (exponent / base.pow(k as u32) % base) as usize;
                let picked = (0..3).map(|k| exponents[lists[k][digit(k)]]);
                assert_eq!(picked.sum::<u64>(), exponent);
            }
            // Two terms are the tag and the lengths, and the rest are the message's blocks.
            assert!(products.len() as u64 <= (terms - 2).min(3 * base));
        }
    }
}
