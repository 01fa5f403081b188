//! LowMC. Bit i of a list is bit i of the paper's state.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::lowmc::{self, LowMc};

use crate::netlist::{Bit, Netlist, Table, Word, constant_bits};

static SBOX: LazyLock<Arc<Table>> =
    LazyLock::new(|| Arc::new(Table::new(lowmc::SBOX, 3).expect("the S-box is a table")));

/// Key whitening, then r rounds.
pub(super) fn encrypt(
    net: &mut Netlist,
    lowmc: &LowMc,
    key: &[Bit],
    plaintext: &[Bit],
) -> Vec<Bit> {
    let whitened = add_key(net, lowmc, 0, key, plaintext);
    (1..=lowmc.rounds()).fold(whitened, |state, t| round(net, lowmc, t, key, &state))
}

/// Round t, from 1 to r.
fn round(net: &mut Netlist, lowmc: &LowMc, t: usize, key: &[Bit], state: &[Bit]) -> Vec<Bit> {
    net.begin_round(t);
    let state = sbox_layer(net, lowmc.sboxes(), state);
    let state = net
        .step("LinearLayer")
        .multiply_matrix(lowmc.linear_layer(t), &state);
    let constant = constant_bits(lowmc.round_constant(t), state.len());
    let state = net.step("ConstantAddition").xor_each(&state, &constant);
    let state = add_key(net, lowmc, t, key, &state);
    net.end_round(Word::Bits(state.clone()));
    state
}

/// `sboxes` S-boxes on the lowest bits. The others pass unchanged.
fn sbox_layer(net: &mut Netlist, sboxes: usize, state: &[Bit]) -> Vec<Bit> {
    net.step("SboxLayer");
    let (boxed, unchanged) = state.split_at(3 * sboxes);
    let boxed = boxed.chunks(3).flat_map(|bits| net.lookup(&SBOX, bits));
    boxed.chain(unchanged.iter().copied()).collect()
}

fn add_key(net: &mut Netlist, lowmc: &LowMc, t: usize, key: &[Bit], state: &[Bit]) -> Vec<Bit> {
    let round_key = net
        .step("KeyAddition")
        .multiply_matrix(lowmc.key_matrix(t), key);
    net.xor_each(state, &round_key)
}
