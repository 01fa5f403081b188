//! The Ascon permutation and Ascon-AEAD128, in the words of NIST SP 800-232.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::lightweight::ascon::{self, IV, RATE, ROTATIONS, ROUND_CONSTANTS};

use super::words::{across, constant, join, rotate_right, split, swap_bytes, xor};
use crate::netlist::{Bit, Netlist, Table, Word};

static SBOX: LazyLock<Arc<Table>> =
    LazyLock::new(|| Arc::new(Table::new(ascon::SBOX, 5).expect("the S-box is a table")));

/// Ascon-p with up to 12 rounds. S0 is the most significant word.
pub(super) fn permute(net: &mut Netlist, rounds: usize, state: &[Bit]) -> Vec<Bit> {
    let mut s = split(state, 64);
    for (round, &c) in ROUND_CONSTANTS[12 - rounds..].iter().enumerate() {
        net.begin_round(round);
        s[2] = net.step("pC").xor_each(&s[2], &constant(c.into(), 64));
        // The table takes S4's bit as its lowest.
        s.reverse();
        across(&mut s, |slice| net.step("pS").lookup(&SBOX, slice));
        s.reverse();
        for (word, rotations) in s.iter_mut().zip(ROTATIONS) {
            let [a, b] = rotations.map(|by| rotate_right(word, by as usize));
            *word = xor(net.step("pL"), &[word, &a, &b]);
        }
        net.end_round(Word::Bits(join(&s)));
    }
    join(&s)
}

/// The tag that Ascon-AEAD128's decryption computes. Each argument, and the tag, is the big-endian
/// integer of its bytes. The plaintext is not needed, and gets no wires.
pub fn aead_tag(
    net: &mut Netlist,
    key: &[Bit],
    nonce: &[Bit],
    associated_data: &[Bit],
    ciphertext: &[Bit],
) -> Vec<Bit> {
    // From here on, bit 64i + j of a string is bit j of its word i.
    let [key, nonce, data, ciphertext] = [key, nonce, associated_data, ciphertext].map(swap_bytes);
    let p = |net: &mut Netlist, rounds, s: &[Bit]| {
        split(&permute(net, rounds, &split(s, 64).concat()), 64).concat()
    };
    let add = |net: &mut Netlist, s: &mut [Bit], bits: &[Bit]| {
        s.iter_mut()
            .zip(bits)
            .for_each(|(s, &bit)| *s = net.xor([*s, bit]));
    };
    let mut s = p(net, 12, &[&constant(IV, 64)[..], &key, &nonce].concat());
    add(net.step("initialization"), &mut s[192..], &key);

    if !data.is_empty() {
        for block in [&data[..], &[Bit::ONE]].concat().chunks(8 * RATE) {
            add(net.step("associated data"), &mut s, block);
            s = p(net, 8, &s);
        }
    }
    s[319] = !s[319];

    let (blocks, last) = ciphertext.as_chunks::<{ 8 * RATE }>();
    for block in blocks {
        s[..block.len()].copy_from_slice(block);
        s = p(net, 8, &s);
    }
    s[..last.len()].copy_from_slice(last);
    s[last.len()] = !s[last.len()];

    add(net.step("finalization"), &mut s[128..], &key);
    s = p(net, 12, &s);
    swap_bytes(&net.step("tag").xor_each(&s[192..], &key))
}
