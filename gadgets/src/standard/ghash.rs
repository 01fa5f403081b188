//! GHASH, in the words of NIST SP 800-38D, for systems that have only gates.
//!
//! A block's first bit is the coefficient of x^0, so a block is its polynomial backwards.

use std::sync::{Arc, LazyLock};

use super::{call, function};
use crate::ciphers::words::split;
use crate::netlist::{Bit, Netlist};

static PRODUCT: LazyLock<Arc<Netlist>> = LazyLock::new(|| {
    function("ghash", [128, 128], |net, mut factors| {
        factors.iter_mut().for_each(|block| block.reverse());
        let mut product = karatsuba(net.step("product"), &factors[0], &factors[1]);
        // x^128 = x^7 + x^2 + x + 1.
        net.step("reduction");
        for degree in (128..product.len()).rev() {
            for lower in [0, 1, 2, 7].map(|term| degree - 128 + term) {
                product[lower] = net.xor([product[lower], product[degree]]);
            }
        }
        product[..128].iter().rev().copied().collect()
    })
});

/// The hash of whole blocks under the subkey H. Each takes 3^7 = 2,187 ANDs.
pub fn hash(net: &mut Netlist, subkey: &[Bit], blocks: &[Bit]) -> Vec<Bit> {
    let mut y = vec![Bit::ZERO; 128];
    for x in split(blocks, 128) {
        let sum = net.step("GHASH").xor_each(&y, &x);
        y = call(net, &PRODUCT, [subkey, &sum]);
    }
    y
}

/// The product of two polynomials of 2^n coefficients each, from three of half the size.
fn karatsuba(net: &mut Netlist, left: &[Bit], right: &[Bit]) -> Vec<Bit> {
    if let ([a], [b]) = (left, right) {
        return vec![net.bare_and(*a, *b)];
    }
    let half = left.len() / 2;
    let ((a, b), (c, d)) = (left.split_at(half), right.split_at(half));
    let (low, high) = (karatsuba(net, a, c), karatsuba(net, b, d));
    let sums = [net.xor_each(a, b), net.xor_each(c, d)];
    let middle = karatsuba(net, &sums[0], &sums[1]);
    let mut product = [&low[..], &[Bit::ZERO], &high].concat();
    for i in 0..middle.len() {
        product[half + i] = net.xor([product[half + i], middle[i], low[i], high[i]]);
    }
    product
}
