//! Tables that are inversion in GF(2^8) between two affine maps.
//!
//! With u the input and y the output as field elements, u^2 y = u and u y^2 = y say that y = 1/u, or
//! that both are zero. Squaring is linear, so these have degree 2.
//!
//! The norm trick of FAEST v2 commits only n = u^-17, which lies in GF(16). Then y = n u^16 has
//! degree 2, and u^2 y = u is the one check. At u = 0 it leaves n free, and y is 0 whatever n is.

use std::array::from_fn;

use keyproof_ciphers::aes::multiply;

use super::digest::Record;

/// The bits of n.
pub(super) const NORM_BITS: usize = 4;

/// Field elements are bytes modulo x^8 + x^4 + x^3 + x + 1.
pub struct Inversion {
    /// The input at which u is zero, and the output there. What follows is linear in the
    /// differences from these.
    pub origin: [u8; 2],
    /// What each input bit adds to u, and to its square.
    pub input: [[u8; 8]; 2],
    /// What each output bit adds to y, and to its square.
    pub output: [[u8; 8]; 2],
    /// Output k is the sum over j of bit j of n, times the input bits in `products[k][j]`.
    pub products: [[u8; NORM_BITS]; 8],
}

impl Inversion {
    /// Recognises such a table, and gives n for each input.
    ///
    /// Inversion commutes with scaling, so any input may stand for 1. Hua's identity,
    /// a^2/c = a + 1/(1/a + 1/(a + c)), then gives the powers of a guess at x from the table alone.
    pub(super) fn find(entries: &[u16]) -> Option<(Self, [u8; 256])> {
        let table: [u8; 256] = from_fn(|x| entries[x] as u8);
        (0..=255).find_map(|origin: u8| {
            let image = table[usize::from(origin)];
            let forwards: [u8; 256] = from_fn(|x| table[x ^ usize::from(origin)] ^ image);
            let backwards = invert(&forwards)?;
            let at = |x: u8| forwards[usize::from(x)];
            (2..=255).find_map(|guess| {
                let mut powers = [1, guess, 0, 0, 0, 0, 0, 0, 0];
                for i in 2..9 {
                    let (a, c) = (powers[i - 1], powers[i - 2]);
                    powers[i] = a ^ backwards[usize::from(at(a) ^ at(a ^ c))];
                }
                (combine(&powers[..8], 0x1b) == powers[8])
                    .then(|| Self::with_basis([origin, image], &forwards, &powers[..8]))?
            })
        })
    }

    /// `powers` are the inputs that stand for 1, x, ..., x^7. Every entry is checked against them.
    fn with_basis(origin: [u8; 2], table: &[u8; 256], powers: &[u8]) -> Option<(Self, [u8; 256])> {
        let to_u = invert(&from_fn(|u| combine(powers, u as u8)))?;
        let reciprocals = to_u.map(|u| power(u, 254));
        let inputs = invert(&reciprocals)?;
        let columns: [u8; 8] = from_fn(|i| table[usize::from(inputs[1 << i])]);
        let from_y: [u8; 256] = from_fn(|y| combine(&columns, y as u8));
        if reciprocals.map(|y| from_y[usize::from(y)]) != *table {
            return None;
        }
        let to_y = invert(&from_y)?;

        // The powers of 3^17, which generates GF(16).
        let basis: [u8; NORM_BITS] = from_fn(|j| power(power(3, 17), j as u8));
        let mut coordinates = [0; 256];
        (0..16).for_each(|n| coordinates[usize::from(combine(&basis, n))] = n);
        let norm = |x: usize| power(reciprocals[x ^ usize::from(origin[0])], 17);
        let products = basis.map(|unit| -> [u8; 8] {
            from_fn(|i| from_y[usize::from(multiply(unit, power(to_u[1 << i], 16)))])
        });
        let with_squares = |map: &[u8; 256]| [1, 2].map(|e| from_fn(|i| power(map[1 << i], e)));
        let inversion = Self {
            origin,
            input: with_squares(&to_u),
            output: with_squares(&to_y),
            products: from_fn(|k| products.map(|of| (0..8).map(|i| (of[i] >> k & 1) << i).sum())),
        };
        Some((inversion, from_fn(|x| coordinates[usize::from(norm(x))])))
    }

    pub(super) fn record(&self, record: &mut Record) {
        let maps = [self.input[0], self.output[0]];
        record.bytes(&self.origin).bytes(maps.as_flattened());
    }
}

/// The sum of the columns that `bits` picks.
fn combine(columns: &[u8], bits: u8) -> u8 {
    let picked = columns.iter().enumerate();
    picked.fold(0, |sum, (i, column)| sum ^ (column * (bits >> i & 1)))
}

/// None unless it is a permutation.
fn invert(map: &[u8; 256]) -> Option<[u8; 256]> {
    let mut inverse = [0; 256];
    (0..=255).for_each(|x| inverse[usize::from(map[usize::from(x)])] = x);
    let restores = |y: u8| map[usize::from(inverse[usize::from(y)])] == y;
    (0..=255).all(restores).then_some(inverse)
}

fn power(base: u8, exponent: u8) -> u8 {
    (0..8).rev().fold(1, |result, bit| {
        let factor = if exponent >> bit & 1 == 1 { base } else { 1 };
        multiply(multiply(result, result), factor)
    })
}
