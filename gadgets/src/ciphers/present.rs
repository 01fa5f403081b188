//! PRESENT-80. Bit i of a list is the paper's b_i, or k_i.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::lightweight::present::{self, ROUNDS};

use super::words::{constant, rotate_left, scatter};
use crate::netlist::{Bit, Netlist, Table, Word};

static SBOX: LazyLock<Arc<Table>> =
    LazyLock::new(|| Arc::new(Table::new(present::SBOX, 4).expect("the S-box is a table")));

/// All 31 rounds, and the last key addition.
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let (mut state, mut register) = (plaintext.to_vec(), key.to_vec());
    for round in 1..=ROUNDS {
        net.begin_round(round);
        state = net.step("addRoundKey").xor_each(&state, &register[16..]);
        net.step("sBoxLayer");
        state = state.chunks(4).flat_map(|w| net.lookup(&SBOX, w)).collect();
        state = scatter(&state, present::position);
        register = update_key(net, &register, round);
        if round == ROUNDS {
            state = net.step("addRoundKey").xor_each(&state, &register[16..]);
        }
        net.end_round(Word::Bits(state.clone()));
    }
    state
}

fn update_key(net: &mut Netlist, register: &[Bit], round: usize) -> Vec<Bit> {
    let k = rotate_left(register, 61);
    let top = net.step("key schedule").lookup(&SBOX, &k[76..]);
    let counted = net.xor_each(&k[15..20], &constant(round as u64, 5));
    [&k[..15], &counted, &k[20..76], &top].concat()
}
