//! TweGIFT-64 and its inverse. Bit i of a list is the GIFT paper's b_i, or k_i.

use keyproof_ciphers::lightweight::gift::{ROUND_CONSTANTS, SBOX};
use keyproof_ciphers::lightweight::inverse;
use keyproof_ciphers::lightweight::twegift::{ROUNDS, position};

use super::sboxes::{nibble_table, on_nibbles};
use super::words::{rotate_right, scatter, swap_bytes};
use crate::netlist::{Bit, Netlist, Word};

/// All 28 rounds.
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], plaintext: &[Bit]) -> Vec<Bit> {
    let (sbox, mut b) = (nibble_table(SBOX), swap_bytes(plaintext));
    for (round, added) in (1..).zip(additions(net, key)) {
        net.begin_round(round);
        b = scatter(&on_nibbles(net.step("SubCells"), &sbox, &b), position);
        b = net.step("AddRoundKey").xor_each(&b, &added);
        net.end_round(Word::Bits(swap_bytes(&b)));
    }
    swap_bytes(&b)
}

/// Undoes [`encrypt`].
pub(super) fn decrypt(net: &mut Netlist, key: &[Bit], ciphertext: &[Bit]) -> Vec<Bit> {
    let (sbox, mut b) = (nibble_table(inverse(SBOX)), swap_bytes(ciphertext));
    for (index, added) in additions(net, key).iter().enumerate().rev() {
        net.begin_round(index + 1);
        b = net.step("AddRoundKey").xor_each(&b, added);
        b = (0..64).map(|i| b[position(i)]).collect();
        b = on_nibbles(net.step("SubCells"), &sbox, &b);
        net.end_round(Word::Bits(swap_bytes(&b)));
    }
    swap_bytes(&b)
}

/// What each round adds: V, U, the tweak and the constant go to bits 0, 1, 2 and 3 of the cells.
fn additions(net: &mut Netlist, key: &[Bit]) -> Vec<Vec<Bit>> {
    let bits = swap_bytes(key);
    let (mut k, t) = (bits[..128].to_vec(), &bits[128..132]);
    // The expansion follows the tweak with, for each bit, the sum of the three others.
    let sums = (0..4).map(|i| net.step("tweak").xor((1..4).map(|j| t[(i + j) % 4])));
    let expanded: Vec<Bit> = t.iter().copied().chain(sums).collect();
    let mut additions = Vec::new();
    for (round, constant) in (1..=ROUNDS).zip(ROUND_CONSTANTS) {
        let has_tweak = round % 4 == 0 && round != ROUNDS;
        let constant = 0x8000 | u16::from(constant);
        let cell = |i: usize| {
            let tweak = if has_tweak {
                expanded[i % 8]
            } else {
                Bit::ZERO
            };
            [
                k[i],
                k[16 + i],
                tweak,
                Bit::ZERO.flip_if(constant >> i & 1 == 1),
            ]
        };
        additions.push((0..16).flat_map(cell).collect());
        k = [
            &k[32..],
            &rotate_right(&k[..16], 12),
            &rotate_right(&k[16..32], 2),
        ]
        .concat();
    }
    additions
}
