//! Squares of 128 by 128 bits.

use super::field::Gf128;

pub(super) const SIDE: usize = 128;

pub(super) type Tile = [Gf128; SIDE];

pub(super) const EMPTY: Tile = [Gf128::ZERO; SIDE];

/// Swaps bit j of block i with bit i of block j.
pub(super) fn transpose(tile: &mut Tile) {
    for blocks in tile.as_chunks_mut().0 {
        transpose_bits(blocks);
    }
    for first in 0..8 {
        for (index, block) in transpose_bytes(tile, first).iter().enumerate() {
            tile[first + 8 * index] = *block;
        }
    }
}

/// The square of bytes that every eighth block forms, from `first` on, transposed.
#[inline(always)]
pub(super) fn transpose_bytes(tile: &Tile, first: usize) -> [Gf128; 16] {
    let mut blocks = [Gf128::ZERO; 16];
    for (index, block) in blocks.iter_mut().enumerate() {
        *block = tile[first + 8 * index];
    }
    // Each shuffle rotates the eight bits that number a byte by one, so four swap its block's
    // number with its place in the block.
    shuffle(shuffle(shuffle(shuffle(blocks))))
}

#[inline(always)]
fn shuffle(blocks: [Gf128; 16]) -> [Gf128; 16] {
    let mut shuffled = blocks;
    for index in 0..8 {
        [shuffled[2 * index], shuffled[2 * index + 1]] = blocks[index].zip_bytes(blocks[index + 8]);
    }
    shuffled
}

/// Transposes the 16 squares that eight blocks' bytes form.
#[inline(always)]
pub(super) fn transpose_bits(blocks: &mut [Gf128; 8]) {
    let mut swap = |distance: usize, lower_bits: u8, firsts: [usize; 4]| {
        let lower_bits = Gf128::from_bytes([lower_bits; 16]);
        for first in firsts {
            let upper_bits = blocks[first].halves_down(distance as u32);
            let change = (upper_bits ^ blocks[first + distance]) & lower_bits;
            blocks[first] ^= change.halves_up(distance as u32);
            blocks[first + distance] ^= change;
        }
    };
    swap(1, 0x55, [0, 2, 4, 6]);
    swap(2, 0x33, [0, 1, 4, 5]);
    swap(4, 0x0f, [0, 1, 2, 3]);
}
