//! Spongent-π. Bit j of a list is the paper's X_j.

use keyproof_ciphers::lightweight::spongent::{SBOX, counters};

use super::sboxes::{nibble_table, on_nibbles};
use super::words::swap_bytes;
use crate::netlist::{Bit, Netlist, Word};

/// The first `rounds` rounds, on 160 or 176 bits.
pub(super) fn permute(net: &mut Netlist, rounds: usize, state: &[Bit]) -> Vec<Bit> {
    let (sbox, b) = (nibble_table(SBOX), state.len());
    let mut x = swap_bytes(state);
    for (round, counter) in (1..=rounds).zip(counters(b)) {
        net.begin_round(round);
        for j in (0..7).filter(|j| counter >> j & 1 == 1) {
            x[j] = !x[j];
            x[b - 1 - j] = !x[b - 1 - j];
        }
        let substituted = on_nibbles(net.step("sBoxLayer"), &sbox, &x);
        for (j, bit) in substituted.into_iter().enumerate() {
            x[if j == b - 1 { j } else { j * b / 4 % (b - 1) }] = bit;
        }
        net.end_round(Word::Bits(swap_bytes(&x)));
    }
    swap_bytes(&x)
}
