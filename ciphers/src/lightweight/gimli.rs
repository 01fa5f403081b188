//! Gimli (Bernstein and others). Word 4i + j is row i and column j.

/// The number of rounds, which count down to 1.
pub const ROUNDS: u32 = 24;

/// Every fourth round adds this and its own number to the first word.
pub const CONSTANT: u32 = 0x9e37_7900;

pub(crate) fn permute(state: &mut [u32; 12]) {
    for round in (1..=ROUNDS).rev() {
        for j in 0..4 {
            let x = state[j].rotate_left(24);
            let y = state[4 + j].rotate_left(9);
            let z = state[8 + j];
            state[8 + j] = x ^ z << 1 ^ (y & z) << 2;
            state[4 + j] = y ^ x ^ (x | z) << 1;
            state[j] = z ^ y ^ (x & y) << 3;
        }
        if round % 4 == 0 {
            state.swap(0, 1);
            state.swap(2, 3);
            state[0] ^= CONSTANT ^ round;
        } else if round % 4 == 2 {
            state[..4].rotate_left(2);
        }
    }
}
