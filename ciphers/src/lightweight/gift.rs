//! GIFT-128 (Banik, Pandey, Peyrin, Sasaki, Sim and Todo), in the paper's bit order and not
//! GIFT-COFB's. Bit i of the paper's state is the bit of weight 2^i.

use super::{Iterated, gather, inverse, scatter, substitute};

/// GS.
pub const SBOX: [u8; 16] = [1, 10, 4, 12, 6, 15, 3, 9, 2, 13, 11, 7, 5, 0, 8, 14];

/// The six-bit constant of each of the 40 rounds.
pub const ROUND_CONSTANTS: [u8; 40] = {
    let (mut constants, mut c, mut round) = ([0; 40], 0, 0);
    while round < 40 {
        c = (c << 1 & 0x3f) | ((c >> 5 ^ c >> 4 ^ 1) & 1);
        constants[round] = c;
        round += 1;
    }
    constants
};

/// P128: where PermBits moves bit i.
pub fn position(i: usize) -> usize {
    4 * (i / 16) + 32 * ((3 * (i % 16 / 4) + i % 4) % 4) + i % 4
}

pub(crate) const CIPHER: Iterated = Iterated {
    round_keys,
    round: |state, key| scatter(substitute(state, 128, &SBOX), 128, position) ^ key,
    inverse_round: |state, key| substitute(gather(state ^ key, 128, position), 128, &inverse(SBOX)),
};

/// U, V and the round constant, each in its place in the state.
fn round_keys(mut key: u128) -> Vec<u128> {
    let round_key = |&constant: &u8| {
        let u = scatter(key >> 64, 32, |i| 4 * i + 2);
        let v = scatter(key, 32, |i| 4 * i + 1);
        let (k1, k0) = ((key >> 16) as u16, key as u16);
        key = u128::from(k1.rotate_right(2)) << 112
            | u128::from(k0.rotate_right(12)) << 96
            | key >> 32;
        u | v | scatter(constant.into(), 6, |i| 4 * i + 3) | 1 << 127
    };
    ROUND_CONSTANTS.iter().map(round_key).collect()
}
