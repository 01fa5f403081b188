//! SPEEDY. Inside this file, position t of a list is the paper's bit t, which is row t / 6 and
//! column t % 6. `encrypt`, `round`, `next_key` and `sbox` take and return the least significant
//! bit first, as every netlist does, which is the reverse.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::speedy::{self, BITS, MIX_OFFSETS, Speedy};

use crate::netlist::{Bit, Netlist, Table, Word, constant_bits};

static SBOX: LazyLock<Arc<Table>> =
    LazyLock::new(|| Arc::new(Table::new(speedy::SBOX, 6).expect("the S-box is a table")));

/// All r rounds.
pub(super) fn encrypt(
    net: &mut Netlist,
    speedy: &Speedy,
    key: &[Bit],
    plaintext: &[Bit],
) -> Vec<Bit> {
    let (mut state, mut key) = (plaintext.to_vec(), key.to_vec());
    for r in 0..speedy.rounds() {
        state = round(net, speedy, r, &key, &state);
        key = next_key(&key);
    }
    state
}

/// Round r, counted from 0, under its round key.
fn round(net: &mut Netlist, speedy: &Speedy, r: usize, key: &[Bit], state: &[Bit]) -> Vec<Bit> {
    net.begin_round(r);
    let x = reversed(&net.step("AddRoundKey").xor_each(state, key));
    let x = shift_columns(&sub_box(net, &x));
    let x = sub_box(net, &x);
    let state = if r + 1 < speedy.rounds() {
        let x = mix_columns(net, &shift_columns(&x));
        let constant = constant_bits(speedy.round_constant(r), BITS);
        net.step("AddRoundConstant")
            .xor_each(&reversed(&x), &constant)
    } else {
        net.step("AddRoundKey")
            .xor_each(&reversed(&x), &next_key(key))
    };
    net.end_round(Word::Bits(state.clone()));
    state
}

/// k_(r+1) from k_r. The paper prints the permutation the other way round; its designers' code
/// and test vectors have it this way.
fn next_key(key: &[Bit]) -> Vec<Bit> {
    let key = reversed(key);
    (0..BITS).rev().map(|t| key[(7 * t + 1) % BITS]).collect()
}

/// The S-box on one row.
pub(crate) fn sbox(net: &mut Netlist, row: &[Bit]) -> Vec<Bit> {
    net.step("SubBox").lookup(&SBOX, row)
}

fn sub_box(net: &mut Netlist, x: &[Bit]) -> Vec<Bit> {
    x.chunks(6)
        .flat_map(|row| reversed(&sbox(net, &reversed(row))))
        .collect()
}

fn shift_columns(x: &[Bit]) -> Vec<Bit> {
    (0..BITS).map(|t| x[(t + 6 * (t % 6)) % BITS]).collect()
}

fn mix_columns(net: &mut Netlist, x: &[Bit]) -> Vec<Bit> {
    net.step("MixColumns");
    (0..BITS)
        .map(|t| net.xor(MIX_OFFSETS.map(|a| x[(t + 6 * a) % BITS])))
        .collect()
}

fn reversed(bits: &[Bit]) -> Vec<Bit> {
    bits.iter().rev().copied().collect()
}
