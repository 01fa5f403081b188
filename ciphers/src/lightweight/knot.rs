//! KNOT's permutations (Zhang, Ding, Yang, Bao, Xiang, Ji and Zhao), as the initialisation of its
//! AEAD uses them. A state is four little-endian rows.

use super::rows::{load, rotate_left, store, substitute_columns};

/// The S-box, whose lowest bit is row 0's.
pub const SBOX: [u8; 16] = [4, 0, 10, 7, 11, 14, 1, 13, 9, 15, 6, 8, 5, 2, 12, 3];

/// How far each row of a state of this many bits is rotated to the left.
pub fn offsets(bits: usize) -> [usize; 4] {
    match bits {
        256 => [0, 1, 8, 25],
        384 => [0, 1, 8, 55],
        _ => [0, 1, 16, 25],
    }
}

/// The round constants: of six bits for the 256-bit state, and of seven for the others.
pub fn constants(bits: usize) -> impl Iterator<Item = u8> {
    let d = if bits == 256 { 6 } else { 7 };
    let next = move |&c: &u8| Some((c << 1 | (c >> (d - 1) ^ c >> (d - 2)) & 1) % (1 << d));
    std::iter::successors(Some(1), next)
}

pub(crate) fn permute(state: &mut [u8], rounds: usize) {
    let (bits, width) = (8 * state.len(), 2 * state.len());
    let mut rows: [u128; 4] = load(state, width / 8);
    for constant in constants(bits).take(rounds) {
        rows[0] ^= u128::from(constant);
        substitute_columns(&mut rows, width, &SBOX);
        for (row, offset) in rows.iter_mut().zip(offsets(bits)) {
            *row = rotate_left(*row, offset, width);
        }
    }
    store(&rows, state);
}
