//! AES-128 and AES-256, in the words of FIPS 197. Inside this file a list of bytes is in the
//! standard's order, so byte r + 4c of the state is row r and column c.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::{BitMatrix, aes};

use super::words::{join, split};
use crate::netlist::{Bit, Netlist, Table, Word};

type Byte = Vec<Bit>;

static SBOX: LazyLock<Arc<Table>> = LazyLock::new(|| {
    let table = Table::new(aes::SBOX, 8).expect("the S-box is a table");
    Arc::new(table.with_circuit(super::aes_tower::circuit))
});

/// The circulant (2, 3, 1, 1) on one column, written out over GF(2).
static MIX_COLUMN: LazyLock<Arc<BitMatrix>> = LazyLock::new(|| {
    Arc::new(BitMatrix::from_fn(32, 32, |output, input| {
        let factor = [2, 3, 1, 1][(4 + input / 8 - output / 8) % 4];
        aes::multiply(factor, 1 << (input % 8)) >> (output % 8) & 1 == 1
    }))
});

/// Cipher(), for a key of 128 or 256 bits.
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let round_keys = key_expansion(net, key);
    let mut state = net.step("AddRoundKey").xor_each(plaintext, &round_keys[0]);
    for (number, round_key) in round_keys.iter().enumerate().skip(1) {
        net.begin_round(number);
        state = round(net, round_key, &state, number + 1 == round_keys.len());
        net.end_round(Word::Bits(state.clone()));
    }
    state
}

/// One round under its round key. The last has no MixColumns.
fn round(net: &mut Netlist, round_key: &[Bit], state: &[Bit], last: bool) -> Vec<Bit> {
    let state = sub_bytes(net.step("SubBytes"), &split(state, 8));
    let mut state: Vec<Byte> = (0..16)
        .map(|i| state[(i + 4 * (i % 4)) % 16].clone())
        .collect();
    if !last {
        net.step("MixColumns");
        let mixed = state
            .chunks(4)
            .flat_map(|column| net.multiply_matrix(&MIX_COLUMN, &column.concat()));
        state = mixed
            .collect::<Vec<Bit>>()
            .chunks(8)
            .map(Vec::from)
            .collect();
    }
    net.step("AddRoundKey").xor_each(&join(&state), round_key)
}

/// KeyExpansion(): the 11, 13 or 15 round keys.
fn key_expansion(net: &mut Netlist, key: &[Bit]) -> Vec<Vec<Bit>> {
    net.step("KeyExpansion");
    let mut w: Vec<Vec<Byte>> = split(key, 8).chunks(4).map(Vec::from).collect();
    let (nk, mut rcon) = (w.len(), 1);
    for i in nk..4 * (nk + 7) {
        net.begin_round(i / 4);
        let mut temp = w[i - 1].clone();
        if i % nk == 0 {
            temp.rotate_left(1);
            temp = sub_bytes(net, &temp);
            temp[0] = (0..8)
                .map(|bit| temp[0][bit].flip_if(rcon >> bit & 1 == 1))
                .collect();
            rcon = aes::multiply(rcon, 2);
        } else if nk > 6 && i % nk == 4 {
            temp = sub_bytes(net, &temp);
        }
        w.push(
            (0..4)
                .map(|byte| net.xor_each(&w[i - nk][byte], &temp[byte]))
                .collect(),
        );
    }
    net.begin_round(0);
    w.chunks(4).map(|words| join(&words.concat())).collect()
}

fn sub_bytes(net: &mut Netlist, bytes: &[Byte]) -> Vec<Byte> {
    bytes.iter().map(|byte| net.lookup(&SBOX, byte)).collect()
}
