//! PHOTON-Beetle's permutation P256 (Guo, Peyrin and Poschmann). The cell in row r and column c is
//! nibble 8r + c of the state, and a byte's low nibble comes first.

use std::array::from_fn;

use super::present::SBOX;

/// RC, for each of the 12 rounds.
pub const ROUND_CONSTANTS: [u8; 12] = [1, 3, 7, 14, 13, 11, 6, 12, 9, 2, 5, 10];

/// IC, for each row.
pub const INTERNAL_CONSTANTS: [u8; 8] = [0, 1, 3, 7, 15, 14, 12, 8];

/// The last row of the serial matrix, whose eighth power mixes a column.
pub const SERIAL: [u8; 8] = [2, 4, 2, 11, 2, 8, 5, 6];

/// The product modulo x^4 + x + 1.
fn multiply(a: u8, b: u8) -> u8 {
    let double = |x: u8| x << 1 ^ ((x >> 3) * 0x13);
    (0..4).rfold(0, |sum, i| double(sum) ^ (a * (b >> i & 1)))
}

pub(crate) fn permute(state: &mut [u8]) {
    let mut x: [[u8; 8]; 8] = from_fn(|r| from_fn(|c| state[4 * r + c / 2] >> (c % 2 * 4) & 15));
    for constant in ROUND_CONSTANTS {
        for (r, row) in x.iter_mut().enumerate() {
            row[0] ^= constant ^ INTERNAL_CONSTANTS[r];
            *row = row.map(|cell| SBOX[usize::from(cell)]);
            row.rotate_left(r);
        }
        for _ in 0..8 {
            x[0] = from_fn(|c| (0..8).fold(0, |sum, r| sum ^ multiply(x[r][c], SERIAL[r])));
            x.rotate_left(1);
        }
    }
    for (byte, cells) in state.iter_mut().zip(x.as_flattened().chunks(2)) {
        *byte = cells[0] | cells[1] << 4;
    }
}
