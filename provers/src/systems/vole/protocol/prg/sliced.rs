//! AES with no instructions for it, as in WebAssembly. A block holds one bit of the state, for each
//! of the 128 keys, so nothing is looked up and ShiftRows is free.

use zeroize::{Zeroize, Zeroizing};

use super::super::field::Gf128;
use super::super::tile::{EMPTY, Tile, transpose, transpose_bits, transpose_bytes};
use super::sbox::{self, Byte, substitute};
use super::{Aes, ROUND_CONSTANTS, ROUNDS, Stream, Sums, sum_eight};

pub(super) struct Sliced {
    /// All but the first include the S-box's constant, which MixColumns leaves as it is.
    keys: Vec<Tile>,
}

fn bytes(tile: &Tile) -> &[Byte] {
    tile.as_chunks().0
}

fn bytes_mut(tile: &mut Tile) -> &mut [Byte] {
    tile.as_chunks_mut().0
}

/// Adds a public byte in every lane.
fn add_constant(byte: &mut Byte, constant: u8) {
    for (bit, lanes) in byte.iter_mut().enumerate() {
        if constant >> bit & 1 == 1 {
            *lanes ^= Gf128::new(u128::MAX);
        }
    }
}

#[inline(always)]
fn add(mut left: Byte, right: &Byte) -> Byte {
    for (left, right) in left.iter_mut().zip(right) {
        *left ^= *right;
    }
    left
}

/// The byte that ShiftRows moves to a row of a column.
const fn source(column: usize, row: usize) -> usize {
    (4 * (column + row) + row) % 16
}

/// One column of ShiftRows, MixColumns and AddRoundKey.
#[inline(always)]
fn mix_column(substituted: &Tile, key: &Tile, column: usize, state: &mut Tile) {
    [mix::<0>, mix::<1>, mix::<2>, mix::<3>][column](substituted, key, state);
}

/// With the column a constant, so is every offset.
#[inline(never)]
fn mix<const COLUMN: usize>(substituted: &Tile, key: &Tile, state: &mut Tile) {
    // Written out, since `map` on an array stays a call in WebAssembly.
    let byte = |row: usize| &bytes(substituted)[source(COLUMN, row)];
    let rows = [byte(0), byte(1), byte(2), byte(3)];
    // Row r becomes 2 (a[r] + a[r + 1]) + a[r + 1] + (a[r + 2] + a[r + 3]).
    let pairs = |bit: usize| {
        let a = [rows[0][bit], rows[1][bit], rows[2][bit], rows[3][bit]];
        (a, [a[0] ^ a[1], a[1] ^ a[2], a[2] ^ a[3], a[3] ^ a[0]])
    };
    let top = pairs(7).1;
    let mut below = top;
    macro_rules! bits {
        ($($bit:literal)*) => {$(
            let (a, sums) = pairs($bit);
            for row in 0..4 {
                let place = 32 * COLUMN + 8 * row + $bit;
                let doubled = if matches!($bit, 1 | 3 | 4) { below[row] ^ top[row] } else { below[row] };
                state[place] = doubled ^ a[(row + 1) % 4] ^ sums[(row + 2) % 4] ^ key[place];
            }
            below = sums;
        )*};
    }
    bits!(0 1 2 3 4 5 6 7);
    let _ = below;
}

fn substitute_all(state: &Tile, substituted: &mut Tile) {
    for (input, output) in bytes(state).iter().zip(bytes_mut(substituted)) {
        substitute(input, output);
    }
}

/// The [`Sums`] of a state's 128 blocks. Adding commutes with transposing, so the keys are summed
/// in groups of eight halfway through, which leaves 5 squares of bits to transpose and not 16.
#[inline(never)]
fn sum_lanes(state: &Tile) -> Sums {
    let xor = |left: Gf128, right| left ^ right;
    let mut squares = [Byte::default(); 5];
    for bit in 0..8 {
        let groups = transpose_bytes(state, bit);
        let halves = groups.as_chunks().0;
        let (first, rest) = (sum_eight(halves[0], xor), sum_eight(halves[1], xor));
        for (square, (&first, &rest)) in squares.iter_mut().zip(first.iter().zip(&rest)) {
            square[bit] = first ^ rest;
        }
        squares[4][bit] = rest[3];
    }
    let mut sums = [[Gf128::ZERO; 4]; 5];
    for (sums, square) in sums.iter_mut().zip(&mut squares) {
        transpose_bits(square);
        *sums = sum_eight(*square, xor);
    }
    let [
        [.., bit3],
        [.., bit4],
        [.., bit5],
        [bit0, bit1, bit2, all],
        [.., bit6],
    ] = sums;
    [bit0, bit1, bit2, bit3, bit4, bit5, bit6, all]
}

impl Sliced {
    pub(super) fn new() -> Self {
        Self {
            keys: vec![EMPTY; ROUNDS + 1],
        }
    }

    /// Runs the rounds from `first` on.
    fn finish(&self, first: usize, state: &mut Tile, substituted: &mut Tile) {
        for key in &self.keys[first..ROUNDS] {
            substitute_all(state, substituted);
            (0..4).for_each(|column| mix_column(substituted, key, column, state));
        }
        substitute_all(state, substituted);
        for (index, byte) in bytes_mut(state).iter_mut().enumerate() {
            let shifted = bytes(substituted)[source(index / 4, index % 4)];
            *byte = add(shifted, &bytes(&self.keys[ROUNDS])[index]);
        }
    }
}

impl Aes for Sliced {
    fn set_keys(&mut self, keys: &Tile) {
        let mut key = Zeroizing::new(*keys);
        transpose(&mut key);
        self.keys[0] = *key;
        let mut substituted = Zeroizing::new(Byte::default());
        for (stored, constant) in self.keys[1..].iter_mut().zip(ROUND_CONSTANTS) {
            let key_bytes = bytes_mut(&mut key);
            add_constant(&mut key_bytes[0], constant);
            for row in 0..4 {
                substitute(&key_bytes[12 + (row + 1) % 4], &mut substituted);
                add_constant(&mut substituted, sbox::CONSTANT);
                key_bytes[row] = add(key_bytes[row], &substituted);
            }
            for index in 4..16 {
                key_bytes[index] = add(key_bytes[index], &key_bytes[index - 4]);
            }
            *stored = *key;
            for byte in bytes_mut(stored) {
                add_constant(byte, sbox::CONSTANT);
            }
        }
    }

    fn encrypt(&mut self, blocks: &mut Tile) {
        transpose(blocks);
        for (bit, key) in blocks.iter_mut().zip(&self.keys[0]) {
            *bit ^= *key;
        }
        self.finish(1, blocks, &mut Zeroizing::new(EMPTY));
        transpose(blocks);
    }

    /// Two inputs in a row mostly differ in one byte. That changes one S-box of the first round and
    /// four of the second, so the others' outputs are kept.
    fn sum_streams(&mut self, stream: Stream, blocks: usize, take: &mut dyn FnMut(usize, &Sums)) {
        let mut tiles = Zeroizing::new([EMPTY; 4]);
        let [first_round, second_round, state, scratch] = &mut *tiles;
        let mut previous = stream.input(0).to_bytes().map(|byte| !byte);
        for block in 0..blocks {
            let input = stream.input(block).to_bytes();
            let changed = |index: usize| input[index] != previous[index];
            for index in (0..16).filter(|&index| changed(index)) {
                let byte = &mut bytes_mut(state)[index];
                *byte = bytes(&self.keys[0])[index];
                add_constant(byte, input[index]);
                substitute(byte, &mut bytes_mut(first_round)[index]);
            }
            for column in (0..4).filter(|&column| (0..4).any(|row| changed(source(column, row)))) {
                mix_column(first_round, &self.keys[1], column, state);
                for index in 4 * column..4 * column + 4 {
                    substitute(&bytes(state)[index], &mut bytes_mut(second_round)[index]);
                }
            }
            previous = input;
            (0..4).for_each(|column| mix_column(second_round, &self.keys[2], column, state));
            self.finish(3, state, scratch);
            take(block, &sum_lanes(state));
        }
    }
}

impl Drop for Sliced {
    fn drop(&mut self) {
        self.keys.as_flattened_mut().zeroize();
    }
}
