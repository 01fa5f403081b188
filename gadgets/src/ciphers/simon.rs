//! Simon-128/128. The high half of a block is the paper's x, and the low half of a key is k_0.

use keyproof_ciphers::lightweight::simon::{ROUNDS, key_constant};

use super::words::{and, constant, rotate_left, rotate_right, xor};
use crate::netlist::{Bit, Netlist, Word};

/// All 68 rounds: (x, y) becomes (y + Sx & S^8 x + S^2 x + k, x).
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let mut state = plaintext.to_vec();
    for (round, k) in key_expansion(net, key).iter().enumerate() {
        net.begin_round(round);
        let (y, x) = state.split_at(64);
        let product = and(net.step("round"), &rotate_left(x, 1), &rotate_left(x, 8));
        state = [x, &xor(net, &[y, &product, &rotate_left(x, 2), k])].concat();
        net.end_round(Word::Bits(state.clone()));
    }
    state
}

/// k_(i+2) = c + z_i + k_i + S^-3 k_(i+1) + S^-4 k_(i+1).
fn key_expansion(net: &mut Netlist, key: &[Bit]) -> Vec<Vec<Bit>> {
    net.step("key expansion");
    let mut k: Vec<Vec<Bit>> = key.chunks(64).map(Vec::from).collect();
    for i in 0..ROUNDS - 2 {
        net.begin_round(i + 2);
        let [three, four] = [3, 4].map(|by| rotate_right(&k[i + 1], by));
        k.push(xor(
            net,
            &[&constant(key_constant(i), 64), &k[i], &three, &four],
        ));
    }
    k
}
