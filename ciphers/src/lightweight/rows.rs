//! What the designs that keep their state as rows of bits do to it. A row has up to 128 bits.

/// The little-endian rows of `size` bytes each.
pub(super) fn load<const N: usize>(bytes: &[u8], size: usize) -> [u128; N] {
    let row = |i: usize| bytes[size * i..][..size].iter();
    std::array::from_fn(|i| row(i).rfold(0, |row, &byte| row << 8 | u128::from(byte)))
}

/// Undoes [`load`].
pub(super) fn store(rows: &[u128], bytes: &mut [u8]) {
    let size = bytes.len() / rows.len();
    for (row, place) in rows.iter().zip(bytes.chunks_mut(size)) {
        place.copy_from_slice(&row.to_le_bytes()[..size]);
    }
}

pub(super) fn rotate_left(row: u128, by: usize, width: usize) -> u128 {
    match by % width {
        0 => row,
        by => (row << by | row >> (width - by)) & u128::MAX >> (128 - width),
    }
}

/// Sends each column of four rows through an S-box, whose lowest bit is row 0's.
pub(super) fn substitute_columns(rows: &mut [u128], width: usize, sbox: &[u8; 16]) {
    for j in 0..width {
        let column = rows.iter().rfold(0, |x, row| x << 1 | (row >> j & 1) as u8);
        let change = column ^ sbox[usize::from(column)];
        for (i, row) in rows.iter_mut().enumerate() {
            *row ^= u128::from(change >> i & 1) << j;
        }
    }
}

pub(super) fn add(rows: &mut [u128], others: &[u128]) {
    rows.iter_mut().zip(others).for_each(|(row, x)| *row ^= x);
}
