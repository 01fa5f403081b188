//! The keyed permutation and the initialisation of TinyJAMBU-128 (Wu and Huang), version 1. Bit i
//! of a state or a key is bit i mod 8 of its byte i / 8.

use super::rows::{load, store};

/// The steps of the key setup.
pub const KEY_STEPS: usize = 1024;

/// The steps before each word of the nonce.
pub const NONCE_STEPS: usize = 384;

/// What steps i to i + 31 add to the word that they shift out. No tap is above 96, so none of
/// these steps reads what another wrote.
fn feedback(s: u128, key: u128, i: usize) -> u128 {
    (s >> 47 ^ !(s >> 70 & s >> 85) ^ s >> 91 ^ key >> (i % 128)) & 0xffff_ffff
}

fn update(state: u128, key: u128, steps: usize) -> u128 {
    let word = |s: u128, i| (s ^ feedback(s, key, i)).rotate_right(32);
    (0..steps).step_by(32).fold(state, word)
}

pub(super) fn encrypt(key: &[u8], block: &mut [u8]) {
    let ([key], [state]) = (load(key, 16), load(block, 16));
    store(&[update(state, key, KEY_STEPS)], block);
}

pub(super) fn decrypt(key: &[u8], block: &mut [u8]) {
    let ([key], [mut state]) = (load(key, 16), load(block, 16));
    for i in (0..KEY_STEPS).step_by(32).rev() {
        state = state.rotate_left(32);
        state ^= feedback(state, key, i);
    }
    store(&[state], block);
}

/// The state after the key setup and the nonce setup.
pub(crate) fn initialise(key: &[u8], nonce: &[u8]) -> [u8; 16] {
    let [key] = load(key, 16);
    let absorb = |state: u128, word: u128| update(state ^ 1 << 36, key, NONCE_STEPS) ^ word << 96;
    let words = load::<3>(nonce, 4).into_iter();
    words.fold(update(0, key, KEY_STEPS), absorb).to_le_bytes()
}
