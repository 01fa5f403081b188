//! Saturnin (Canteaut and others), with 10 super-rounds and domain 3. A key or a block is 16
//! little-endian registers of 16 bits, and each four of them hold 16 nibbles.

use std::array::from_fn;

use zeroize::Zeroizing;

use super::inverse;
use super::rows::{add, load, rotate_left, store, substitute_columns};

/// σ0 and σ1.
pub const SBOXES: [[u8; 16]; 2] = [
    [0, 6, 14, 1, 15, 4, 7, 13, 9, 8, 12, 5, 2, 10, 3, 11],
    [0, 9, 13, 2, 15, 1, 11, 7, 6, 4, 5, 3, 8, 12, 10, 14],
];

const SUPER_ROUNDS: usize = 10;
const DOMAIN: u16 = 3;

type State = [u128; 16];

/// RC0 and RC1, for each super-round.
pub fn constants() -> [[u16; 2]; SUPER_ROUNDS] {
    let mut rc = [0xfe00 | (SUPER_ROUNDS as u16) << 4 | DOMAIN; 2];
    from_fn(|_| {
        for (x, feedback) in rc.iter_mut().zip([0x2d, 0x53]) {
            (0..16).for_each(|_| *x = *x << 1 ^ ((*x >> 15) * feedback));
        }
        rc
    })
}

/// What each super-round adds at its end.
fn round_keys(key: &State) -> Zeroizing<[State; SUPER_ROUNDS]> {
    let constants = constants();
    Zeroizing::new(from_fn(|i| {
        let mut added = key.map(|k| rotate_left(k, if i % 2 == 0 { 11 } else { 0 }, 16));
        added[0] ^= u128::from(constants[i][0]);
        added[8] ^= u128::from(constants[i][1]);
        added
    }))
}

fn substitute(x: &mut State, sboxes: [[u8; 16]; 2]) {
    for (group, rows) in x.chunks_mut(4).enumerate() {
        substitute_columns(rows, 16, &sboxes[group % 2]);
    }
}

/// Adds each group of registers in `sources` to the one before it, counting round from 3 to 0.
fn add_groups(x: &mut State, sources: [usize; 2]) {
    for i in sources
        .into_iter()
        .flat_map(|group| 4 * group..4 * group + 4)
    {
        x[(i + 12) % 16] ^= x[i];
    }
}

/// Multiplies two groups by a power of α, whose order is 15.
fn multiply_groups(x: &mut State, groups: [usize; 2], exponent: usize) {
    for group in groups {
        let rows = &mut x[4 * group..][..4];
        for _ in 0..exponent {
            rows[0] ^= rows[1];
            rows.rotate_left(1);
        }
    }
}

fn mix(x: &mut State) {
    add_groups(x, [1, 3]);
    multiply_groups(x, [1, 3], 1);
    add_groups(x, [2, 0]);
    multiply_groups(x, [0, 2], 2);
    add_groups(x, [1, 3]);
    add_groups(x, [2, 0]);
}

fn unmix(x: &mut State) {
    add_groups(x, [2, 0]);
    add_groups(x, [1, 3]);
    multiply_groups(x, [0, 2], 13);
    add_groups(x, [2, 0]);
    multiply_groups(x, [1, 3], 14);
    add_groups(x, [1, 3]);
}

/// Applies `layer` between SR_slice, or SR_sheet in an odd super-round, and its inverse.
fn shifted(x: &mut State, super_round: usize, layer: fn(&mut State)) {
    let shift = |register: u128, by: usize| {
        let nibble = |at: usize| rotate_left(register >> at & 15, by, 4) << at;
        match super_round % 2 {
            0 => [0, 4, 8, 12].map(nibble).iter().sum(),
            _ => rotate_left(register, 4 * by, 16),
        }
    };
    *x = from_fn(|i| shift(x[i], i / 4));
    layer(x);
    *x = from_fn(|i| shift(x[i], 4 - i / 4));
}

pub(super) fn encrypt(key: &[u8], block: &mut [u8]) {
    let (key, mut x): (_, State) = (Zeroizing::new(load(key, 2)), load(block, 2));
    add(&mut x, &*key);
    for (super_round, added) in round_keys(&key).iter().enumerate() {
        substitute(&mut x, SBOXES);
        mix(&mut x);
        substitute(&mut x, SBOXES);
        shifted(&mut x, super_round, mix);
        add(&mut x, added);
    }
    store(&x, block);
}

pub(super) fn decrypt(key: &[u8], block: &mut [u8]) {
    let (key, mut x): (_, State) = (Zeroizing::new(load(key, 2)), load(block, 2));
    for (super_round, added) in round_keys(&key).iter().enumerate().rev() {
        add(&mut x, added);
        shifted(&mut x, super_round, unmix);
        substitute(&mut x, SBOXES.map(inverse));
        unmix(&mut x);
        substitute(&mut x, SBOXES.map(inverse));
    }
    add(&mut x, &*key);
    store(&x, block);
}
