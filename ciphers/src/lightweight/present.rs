//! PRESENT-80 (Bogdanov and others). Bit i of the paper's state is the bit of weight 2^i.

use super::{Iterated, gather, inverse, scatter, substitute};

/// The S-box.
pub const SBOX: [u8; 16] = [12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2];

/// The number of rounds. One more key addition follows the last.
pub const ROUNDS: usize = 31;

/// Where pLayer moves bit i.
pub fn position(i: usize) -> usize {
    16 * (i % 4) + i / 4
}

/// A round adds the low half of its key first and the high half last.
pub(crate) const CIPHER: Iterated = Iterated {
    round_keys,
    round: |state, key| scatter(substitute(state ^ key, 64, &SBOX), 64, position) ^ key >> 64,
    inverse_round: |state, key| {
        let unmixed = gather(state ^ key >> 64, 64, position);
        substitute(unmixed, 64, &inverse(SBOX)) ^ u128::from(key as u64)
    },
};

/// K_1 to K_31, with K_32 in the high half of the last.
fn round_keys(mut register: u128) -> Vec<u128> {
    let round_key = |counter: usize| {
        let key = register >> 16;
        let rotated = (register & ((1 << 19) - 1)) << 61 | register >> 19;
        let top = substitute(rotated >> 76, 4, &SBOX);
        register = (top << 76 | rotated & ((1 << 76) - 1)) ^ (counter as u128) << 15;
        match counter {
            ROUNDS => key | register >> 16 << 64,
            _ => key,
        }
    };
    (1..=ROUNDS).map(round_key).collect()
}
