//! Simon-128/128 (Beaulieu and others). A block is the words x then y, and a key is k1 then k0.

use super::Iterated;

/// The number of rounds.
pub const ROUNDS: usize = 68;

/// c xor z_2\[i\], which the key schedule adds to make word i + 2.
pub fn key_constant(i: usize) -> u64 {
    const Z2: &[u8; 62] = b"10101111011100000011010010011000101000010001111110010110110011";
    !3 ^ u64::from(Z2[i % 62] == b'1')
}

pub(crate) const CIPHER: Iterated = Iterated {
    round_keys,
    round: |state, key| (state ^ f(state) ^ key).rotate_left(64),
    inverse_round: |state, key| {
        let swapped = state.rotate_left(64);
        swapped ^ f(swapped) ^ key
    },
};

/// The round function of the left word.
fn f(state: u128) -> u128 {
    let x = (state >> 64) as u64;
    (x.rotate_left(1) & x.rotate_left(8) ^ x.rotate_left(2)).into()
}

fn round_keys(key: u128) -> Vec<u128> {
    let (mut k0, mut k1) = (key as u64, (key >> 64) as u64);
    let round_key = |i: usize| {
        let (current, mixed) = (k0, k1.rotate_right(3) ^ k1.rotate_right(4));
        (k0, k1) = (k1, key_constant(i) ^ current ^ mixed);
        u128::from(current)
    };
    (0..ROUNDS).map(round_key).collect()
}
