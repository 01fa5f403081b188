//! TweGIFT-64 (Chakraborti and others), in the little-endian bytes of LOTUS-AEAD. The key is 16
//! bytes and then one whose low four bits are the tweak. Its high four are not read.

use zeroize::Zeroizing;

use super::gift::{ROUND_CONSTANTS, SBOX};
use super::rows::{load, store};
use super::{gather, inverse, scatter, substitute};

/// The number of rounds.
pub const ROUNDS: usize = 28;

/// P64: where PermBits moves bit i.
pub fn position(i: usize) -> usize {
    4 * (i / 16) + 16 * ((3 * (i % 16 / 4) + i % 4) % 4) + i % 4
}

/// U, V, the round constant and any tweak, each in its place in the state.
fn round_keys(bytes: &[u8]) -> Zeroizing<Vec<u128>> {
    let ([mut key], tweak) = (load(bytes, 16), u128::from(bytes[16] & 15));
    let flipped = tweak ^ (15 * u128::from(tweak.count_ones() % 2));
    let expanded = scatter((tweak | flipped << 4) * 0x101, 16, |i| 4 * i + 2);
    let round_key = |(round, &constant): (usize, &u8)| {
        let (u, v) = ((key >> 16) as u16, key as u16);
        key =
            u128::from(u.rotate_right(2)) << 112 | u128::from(v.rotate_right(12)) << 96 | key >> 32;
        let tweak = expanded * u128::from(round % 4 == 0 && round < ROUNDS);
        let halves = scatter(u.into(), 16, |i| 4 * i + 1) | scatter(v.into(), 16, |i| 4 * i);
        halves | tweak | scatter(constant.into(), 6, |i| 4 * i + 3) | 1 << 63
    };
    Zeroizing::new((1..=ROUNDS).zip(&ROUND_CONSTANTS).map(round_key).collect())
}

pub(super) fn encrypt(key: &[u8], block: &mut [u8]) {
    let round = |state, key: &u128| scatter(substitute(state, 64, &SBOX), 64, position) ^ key;
    let [state] = load(block, 8);
    store(&[round_keys(key).iter().fold(state, round)], block);
}

pub(super) fn decrypt(key: &[u8], block: &mut [u8]) {
    let sbox = inverse(SBOX);
    let round = |state: u128, key: &u128| substitute(gather(state ^ key, 64, position), 64, &sbox);
    let [state] = load(block, 8);
    store(&[round_keys(key).iter().rfold(state, round)], block);
}
