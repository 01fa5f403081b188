//! Clyde-128 and Shadow-512, of the first version of Spook (Bellizia and others). A bundle is four
//! little-endian rows of 32 bits. Clyde's key is the key and then the tweak.

use std::array::from_fn;

use zeroize::Zeroizing;

use super::inverse;
use super::rows::{add, load, store, substitute_columns};

/// The S-box, whose lowest bit is row 0's.
pub const SBOX: [u8; 16] = [0, 8, 1, 15, 2, 10, 7, 9, 4, 13, 5, 6, 14, 3, 11, 12];

/// W, for each of the 12 rounds. Bit i goes to row i.
pub const ROUND_CONSTANTS: [u8; 12] = [1, 2, 4, 8, 3, 6, 12, 11, 5, 10, 7, 14];

/// The L-box commutes with rotation, so the images of (1, 0) and (0, 1) are its whole matrix.
type Circulants = [[u32; 2]; 2];
const LBOX: Circulants = [[0x2014_406e, 0x1bc0_01b0], [0x0de0_00d8, 0x2014_406e]];
const INVERSE_LBOX: Circulants = [[0xb301_0899, 0x060c_c140], [0x0306_60a0, 0xb301_0899]];

fn lboxes(bundle: &mut [u128], matrix: &Circulants) {
    for pair in bundle.chunks_mut(2) {
        let term = |half: usize, i: u32| {
            let bit = (pair[i as usize / 32] >> (i % 32) & 1) as u32;
            matrix[i as usize / 32][half].rotate_left(i % 32) * bit
        };
        let image = [0, 1].map(|half| (0..64).fold(0, |sum, i| sum ^ term(half, i)));
        pair.copy_from_slice(&image.map(u128::from));
    }
}

fn add_constant(bundle: &mut [u128], round: usize, column: usize) {
    let row = |i: usize| u128::from(ROUND_CONSTANTS[round] >> i & 1) << column;
    add(bundle, &from_fn::<_, 4, _>(row));
}

/// TK(0), TK(1) and TK(2), after which they repeat.
fn tweakeys(key: &[u8]) -> Zeroizing<[[u128; 4]; 3]> {
    let [k @ .., a, b, c, d] = load::<8>(key, 4);
    let mut all = Zeroizing::new([[a, b, c, d], [a ^ c, b ^ d, a, b], [c, d, a ^ c, b ^ d]]);
    all.iter_mut().for_each(|tweak| add(tweak, &k));
    all
}

pub(super) fn encrypt(key: &[u8], block: &mut [u8]) {
    let (tweakeys, mut x) = (tweakeys(key), load::<4>(block, 4));
    for round in 0..12 {
        if round % 2 == 0 {
            add(&mut x, &tweakeys[round / 2 % 3]);
        }
        substitute_columns(&mut x, 32, &SBOX);
        lboxes(&mut x, &LBOX);
        add_constant(&mut x, round, 0);
    }
    add(&mut x, &tweakeys[0]);
    store(&x, block);
}

pub(super) fn decrypt(key: &[u8], block: &mut [u8]) {
    let (tweakeys, mut x) = (tweakeys(key), load::<4>(block, 4));
    add(&mut x, &tweakeys[0]);
    for round in (0..12).rev() {
        add_constant(&mut x, round, 0);
        lboxes(&mut x, &INVERSE_LBOX);
        substitute_columns(&mut x, 32, &inverse(SBOX));
        if round % 2 == 0 {
            add(&mut x, &tweakeys[round / 2 % 3]);
        }
    }
    store(&x, block);
}

pub(crate) fn shadow(state: &mut [u8]) {
    let mut x: [u128; 16] = load(state, 4);
    for round in 0..12 {
        for bundle in x.chunks_mut(4) {
            substitute_columns(bundle, 32, &SBOX);
        }
        if round % 2 == 0 {
            lboxes(&mut x, &LBOX);
        } else {
            x = from_fn(|i| x[i ^ 4] ^ x[i ^ 8] ^ x[i ^ 12]);
        }
        for (b, bundle) in x.chunks_mut(4).enumerate() {
            add_constant(bundle, round, b);
        }
    }
    store(&x, state);
}
