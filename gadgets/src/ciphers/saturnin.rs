//! Saturnin, on its 16 registers. Each group of four holds the four bits of 16 nibbles.

use keyproof_ciphers::lightweight::saturnin::{SBOXES, constants};

use super::bytes::{end_round, load, store};
use super::sboxes::{nibble_table, on_columns};
use super::words::{constant, rotate_left, xor_words};
use crate::netlist::{Bit, Netlist};

type Registers = Vec<Vec<Bit>>;

/// All 20 rounds.
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let (sigma, rc, k) = (SBOXES.map(nibble_table), constants(), load(key, 16));
    let rotated: Registers = k.iter().map(|register| rotate_left(register, 11)).collect();
    let mut x = xor_words(net.step("key"), &load(plaintext, 16), &k);
    for round in 0..2 * rc.len() {
        net.begin_round(round);
        for (g, group) in x.chunks_mut(4).enumerate() {
            on_columns(net.step("S"), &sigma[g % 2], group);
        }
        if round % 2 == 0 {
            x = mix_columns(net, &x);
        } else {
            // SR_slice turns each four bits of a register, and SR_sheet all sixteen.
            let (span, key) = if round % 4 == 1 {
                (4, &rotated)
            } else {
                (16, &k)
            };
            x = shift_rows(&mix_columns(net, &shift_rows(&x, span, 1)), span, 3);
            for (i, rc) in [0, 8].into_iter().zip(rc[round / 2]) {
                x[i] = net.xor_each(&x[i], &constant(rc.into(), 16));
            }
            x = xor_words(net.step("key"), &x, key);
        }
        end_round(net, &x);
    }
    store(&x)
}

/// Turns each `span` bits of group g by g quarters, so many `times`. Three times undo one.
fn shift_rows(x: &[Vec<Bit>], span: usize, times: usize) -> Registers {
    let turn = |(i, register): (usize, &Vec<Bit>)| {
        let by = times * (i / 4) * (span / 4);
        register
            .chunks(span)
            .flat_map(|bits| rotate_left(bits, by))
            .collect()
    };
    x.iter().enumerate().map(turn).collect()
}

/// The MDS matrix, as the specification's circuit.
fn mix_columns(net: &mut Netlist, x: &[Vec<Bit>]) -> Registers {
    net.step("MC");
    let (a, c) = (
        xor_words(net, &x[..4], &x[4..8]),
        xor_words(net, &x[8..12], &x[12..]),
    );
    let (b, d) = (alpha(net, &x[4..8]), alpha(net, &x[12..]));
    let (b, d) = (xor_words(net, &b, &c), xor_words(net, &d, &a));
    let [a, c] = [(a, &b), (c, &d)].map(|(group, next)| {
        let once = alpha(net, &group);
        let twice = alpha(net, &once);
        xor_words(net, &twice, next)
    });
    let (b, d) = (xor_words(net, &b, &c), xor_words(net, &d, &a));
    [a, b, c, d].concat()
}

/// (x_0, x_1, x_2, x_3) becomes (x_1, x_2, x_3, x_0 + x_1).
fn alpha(net: &mut Netlist, x: &[Vec<Bit>]) -> Registers {
    [&x[1..], &[net.xor_each(&x[0], &x[1])]].concat()
}
