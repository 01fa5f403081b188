//! Clyde-128, its inverse and Shadow-512. A bundle is four rows of 32 bits.

use keyproof_ciphers::lightweight::inverse;
use keyproof_ciphers::lightweight::spook::{ROUND_CONSTANTS, SBOX};

use super::bytes::{end_round, load, store};
use super::sboxes::{nibble_table, on_columns};
use super::words::{rotate_right, xor, xor_words};
use crate::netlist::{Bit, Netlist};

type Rows = Vec<Vec<Bit>>;

/// Clyde's six steps of two rounds.
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let (sbox, tk) = (nibble_table(SBOX), tweakeys(net, key));
    let mut x = add(net, &load(plaintext, 32), &tk[0]);
    for round in 0..12 {
        net.begin_round(round);
        on_columns(net.step("S-box"), &sbox, &mut x);
        x = x.chunks(2).flat_map(|pair| lbox(net, pair)).collect();
        add_constant(&mut x, round, 0);
        if round % 2 == 1 {
            x = add(net, &x, &tk[round.div_ceil(2) % 3]);
        }
        end_round(net, &x);
    }
    store(&x)
}

/// Undoes [`encrypt`].
pub(super) fn decrypt(net: &mut Netlist, key: &[Bit], ciphertext: &[Bit]) -> Vec<Bit> {
    let (sbox, tk) = (nibble_table(inverse(SBOX)), tweakeys(net, key));
    let mut x = add(net, &load(ciphertext, 32), &tk[0]);
    for round in (0..12).rev() {
        net.begin_round(round);
        add_constant(&mut x, round, 0);
        x = x
            .chunks(2)
            .flat_map(|pair| inverse_lbox(net, pair))
            .collect();
        on_columns(net.step("S-box"), &sbox, &mut x);
        if round % 2 == 0 {
            x = add(net, &x, &tk[round / 2 % 3]);
        }
        end_round(net, &x);
    }
    store(&x)
}

/// Shadow's six steps, each a round A with L-boxes and a round B with D-boxes.
pub(super) fn shadow(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let (sbox, mut x) = (nibble_table(SBOX), load(state, 32));
    for round in 0..12 {
        net.begin_round(round);
        for bundle in x.chunks_mut(4) {
            on_columns(net.step("S-box"), &sbox, bundle);
        }
        if round % 2 == 0 {
            x = x.chunks(2).flat_map(|pair| lbox(net, pair)).collect();
        } else {
            // Each row becomes the sum of that row in the three other bundles.
            let others = |i: usize| [4, 8, 12].map(|step| &x[(i + step) % 16][..]);
            x = (0..16)
                .map(|i| xor(net.step("D-box"), &others(i)))
                .collect();
        }
        for (b, bundle) in x.chunks_mut(4).enumerate() {
            add_constant(bundle, round, b);
        }
        end_round(net, &x);
    }
    store(&x)
}

/// K + (t0, t1), K + (t0 + t1, t0) and K + (t1, t0 + t1), for the halves of the tweak.
fn tweakeys(net: &mut Netlist, key: &[Bit]) -> [Rows; 3] {
    let rows = load(key, 32);
    let (k, t0, t1) = (&rows[..4], &rows[4..6], &rows[6..]);
    let sum = add(net, t0, t1);
    [[t0, t1], [&sum, t0], [t1, &sum]].map(|tweak| add(net, k, &tweak.concat()))
}

fn add(net: &mut Netlist, left: &[Vec<Bit>], right: &[Vec<Bit>]) -> Rows {
    xor_words(net.step("tweakey"), left, right)
}

fn add_constant(bundle: &mut [Vec<Bit>], round: usize, column: usize) {
    for (i, row) in bundle.iter_mut().enumerate() {
        row[column] = row[column].flip_if(ROUND_CONSTANTS[round] >> i & 1 == 1);
    }
}

/// a + rot(b, by).
fn plus(net: &mut Netlist, a: &[Bit], b: &[Bit], by: usize) -> Vec<Bit> {
    net.step("L-box").xor_each(a, &rotate_right(b, by))
}

fn lbox(net: &mut Netlist, pair: &[Vec<Bit>]) -> [Vec<Bit>; 2] {
    let [a, b] = [&pair[0], &pair[1]].map(|x| {
        let a = plus(net, x, x, 12);
        let a = plus(net, &a, &a, 3);
        plus(net, &a, x, 17)
    });
    let [c, d] = [&a, &b].map(|a| plus(net, a, a, 31));
    let (a, b) = (plus(net, &a, &d, 26), plus(net, &b, &c, 25));
    [plus(net, &a, &c, 15), plus(net, &b, &d, 15)]
}

fn inverse_lbox(net: &mut Netlist, pair: &[Vec<Bit>]) -> [Vec<Bit>; 2] {
    let [c, d] = [&pair[0], &pair[1]].map(|x| {
        let a = plus(net, x, x, 25);
        let c = plus(net, x, &a, 31);
        plus(net, &c, &a, 20)
    });
    let [a, b] = [&c, &d].map(|c| plus(net, c, c, 31));
    let (c, d) = (plus(net, &c, &b, 26), plus(net, &d, &a, 25));
    [(a, c), (b, d)].map(|(a, c)| rotate_right(&plus(net, &a, &c, 17), 16))
}
