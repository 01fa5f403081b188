//! SKINNY-128-384 and its inverse. Cell 4i + j is row i and column j, and bit i of it is x_i.

use keyproof_ciphers::lightweight::skinny::{TWEAKEY_ORDER, constants};

use super::bytes::{end_round, load, store};
use super::words::{constant, xor};
use crate::netlist::{Bit, Netlist};

type Cells = Vec<Vec<Bit>>;

/// P: cell i after ShiftRows is this cell before it.
const SHIFT: [usize; 16] = [0, 1, 2, 3, 7, 4, 5, 6, 10, 11, 8, 9, 13, 14, 15, 12];

/// The S-box's four bit permutations, each as the bit that becomes x_0, x_1 and so on.
const SHUFFLES: [[usize; 8]; 4] = {
    let usual = [5, 3, 0, 4, 6, 7, 1, 2];
    [usual, usual, usual, [0, 2, 1, 3, 4, 5, 6, 7]]
};

/// All 56 rounds.
pub(super) fn encrypt(net: &mut Netlist, tweakey: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let mut s = load(plaintext, 8);
    for (round, added) in (1..).zip(additions(net, tweakey)) {
        net.begin_round(round);
        for (x, added) in s.iter_mut().zip(&added) {
            for shuffle in SHUFFLES {
                add_nors(net, x);
                *x = shuffle.map(|i| x[i]).to_vec();
            }
            *x = net.step("AddRoundTweakey").xor_each(x, added);
        }
        s = SHIFT.map(|i| s[i].clone()).to_vec();
        add_rows(net, &mut s, [(1, 2), (2, 0), (3, 2)]);
        s.rotate_right(4);
        end_round(net, &s);
    }
    store(&s)
}

/// Undoes [`encrypt`].
pub(super) fn decrypt(net: &mut Netlist, tweakey: &[Bit], ciphertext: &[Bit]) -> Vec<Bit> {
    let mut s = load(ciphertext, 8);
    for (index, added) in additions(net, tweakey).iter().enumerate().rev() {
        net.begin_round(index + 1);
        s.rotate_left(4);
        add_rows(net, &mut s, [(3, 2), (2, 0), (1, 2)]);
        s = undo(&SHIFT, &s);
        for (x, added) in s.iter_mut().zip(added) {
            *x = net.step("AddRoundTweakey").xor_each(x, added);
            for shuffle in SHUFFLES.iter().rev() {
                *x = undo(shuffle, x);
                add_nors(net, x);
            }
        }
        end_round(net, &s);
    }
    store(&s)
}

/// A quarter of the S-box, and its own inverse: x_4 takes NOR(x_7, x_6), and x_0 NOR(x_3, x_2).
fn add_nors(net: &mut Netlist, x: &mut [Bit]) {
    for i in [0, 4] {
        let nor = net.step("SubCells").bare_and(!x[i + 3], !x[i + 2]);
        x[i] = net.xor([x[i], nor]);
    }
}

/// MixColumns is three such additions of a row to another, and then a rotation of the rows.
fn add_rows(net: &mut Netlist, s: &mut Cells, pairs: [(usize, usize); 3]) {
    for (to, from) in pairs {
        for j in 0..4 {
            s[4 * to + j] = net
                .step("MixColumns")
                .xor_each(&s[4 * to + j], &s[4 * from + j]);
        }
    }
}

/// Undoes the permutation that makes item i from item `order[i]`.
fn undo<T: Clone>(order: &[usize], items: &[T]) -> Vec<T> {
    let mut before = items.to_vec();
    order
        .iter()
        .zip(items)
        .for_each(|(&i, item)| before[i] = item.clone());
    before
}

/// What AddConstants and AddRoundTweakey add to each cell, in each round.
fn additions(net: &mut Netlist, tweakey: &[Bit]) -> Vec<Cells> {
    let mut tk: Vec<Cells> = load(tweakey, 8).chunks(16).map(Vec::from).collect();
    let mut additions = Vec::new();
    for (round, rc) in (1..).zip(constants()) {
        net.step("tweakey schedule").begin_round(round);
        if round > 1 {
            tk.iter_mut()
                .for_each(|z| *z = TWEAKEY_ORDER.map(|i| z[i].clone()).to_vec());
            for x in &mut tk[1][..8] {
                *x = [&[net.xor([x[7], x[5]])], &x[..7]].concat();
            }
            for x in &mut tk[2][..8] {
                *x = [&x[1..], &[net.xor([x[0], x[6]])]].concat();
            }
        }
        let mut added = vec![constant(0, 8); 16];
        for (i, c) in [(0, rc & 15), (4, rc >> 4), (8, 2)] {
            added[i] = constant(c.into(), 8);
        }
        for (i, cell) in added[..8].iter_mut().enumerate() {
            *cell = xor(net, &[cell, &tk[0][i], &tk[1][i], &tk[2][i]]);
        }
        additions.push(added);
    }
    additions
}
