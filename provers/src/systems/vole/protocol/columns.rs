//! The matrix whose rows are the tags, or the keys. It is made and hashed by columns, in tiles of
//! 128 rows, and then each tile is transposed where it lies.

use std::ops::Range;

use zeroize::Zeroize;

use super::field::{Backend, Gf128, Wide};
use super::params::Shape;
use super::prg::{Aes, KEY_BITS, Stream};
use super::tile::{EMPTY, Tile, transpose};

/// A repetition's streams have this tweak plus its number. The tree's are all lower.
const FIRST_TWEAK: usize = 1 << 31;

pub(super) struct Columns {
    shape: Shape,
    /// Block j of a tile is a piece of column j.
    pub(super) tiles: Vec<Tile>,
}

impl Columns {
    pub(super) fn new(shape: Shape) -> Self {
        let tiles = vec![EMPTY; shape.column_bytes().div_ceil(16)];
        Self { shape, tiles }
    }

    /// Adds the stream of each of a repetition's seeds to `sum`, which may be empty, and to the
    /// repetition's column j if the seed's number has bit j. So the first seed reaches no column.
    pub(super) fn add_streams(
        &mut self,
        aes: &mut dyn Aes,
        iv: Gf128,
        repetition: usize,
        seeds: &[Gf128],
        sum: &mut [Gf128],
    ) {
        let columns = self.shape.size.columns(repetition);
        let stream = Stream::new(iv, FIRST_TWEAK + repetition);
        for (batch, keys) in seeds.as_chunks().0.iter().enumerate() {
            aes.set_keys(keys);
            aes.sum_streams(stream, self.tiles.len(), &mut |block, sums| {
                let (lower, upper) = self.tiles[block][columns.clone()].split_at_mut(KEY_BITS);
                for (column, sum) in lower.iter_mut().zip(sums) {
                    *column ^= *sum;
                }
                for (bit, column) in upper.iter_mut().enumerate() {
                    if batch >> bit & 1 == 1 {
                        *column ^= sums[KEY_BITS];
                    }
                }
                if let Some(sum) = sum.get_mut(block) {
                    *sum ^= sums[KEY_BITS];
                }
            });
        }
    }

    /// Adds each later repetition's correction to those of its columns that delta has.
    pub(super) fn correct(&mut self, delta: Gf128, corrections: &[u8]) {
        let size = self.shape.size;
        for (correction, repetition) in corrections.chunks(self.shape.column_bytes()).zip(1..) {
            let chosen = size
                .columns(repetition)
                .filter(|column| delta.number() >> column & 1 == 1);
            let chosen: Vec<_> = chosen.collect();
            let (whole, rest) = correction.as_chunks();
            let mut last = [0; 16];
            last[..rest.len()].copy_from_slice(rest);
            for (tile, &block) in self.tiles.iter_mut().zip(whole.iter().chain([&last])) {
                for &column in &chosen {
                    tile[column] ^= Gf128::from_bytes(block);
                }
            }
        }
    }

    /// Transposes the tiles, which are no longer columns after this.
    pub(super) fn turn_into_rows(&mut self) -> &mut [Gf128] {
        self.tiles.iter_mut().for_each(transpose);
        self.tiles.as_flattened_mut()
    }
}

impl Drop for Columns {
    fn drop(&mut self) {
        self.tiles.as_flattened_mut().zeroize();
    }
}

/// The 128 rows at some bytes of the columns as one tag, or key: row i times x^i.
pub(super) fn pack<B: Backend>(backend: B, rows: &[Gf128], bytes: Range<usize>) -> Gf128 {
    let mut sum = Wide::ZERO;
    for (power, &row) in rows[8 * bytes.start..8 * bytes.end].iter().enumerate() {
        sum ^= backend.mul_wide(row, Gf128::new(1 << power));
    }
    backend.reduce(sum)
}

/// Bytes of a column, whose blocks `block` gives.
pub(super) fn read<const N: usize>(block: impl Fn(usize) -> Gf128, bytes: Range<usize>) -> [u8; N] {
    std::array::from_fn(|index| {
        let place = bytes.start + index;
        block(place / 16).to_bytes()[place % 16]
    })
}
