//! Keccak-p (FIPS 202) with lanes of 8 or 16 bits and the full 12 + 2l rounds. Lane (x, y) is
//! word x + 5y.

use std::array::from_fn;

/// How far rho rotates each lane, before reduction by the lane's width.
pub const ROTATIONS: [usize; 25] = {
    let (mut offsets, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        offsets[x + 5 * y] = (t + 1) * (t + 2) / 2;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    offsets
};

/// Iota's constant for each round, for lanes of `w` bits.
pub fn round_constants(w: usize) -> Vec<u64> {
    let mut register = 1u8;
    let constant = |_| {
        let bits = (0..7).map(|j| {
            let bit = u64::from(register & 1) << ((1 << j) - 1);
            register = (register << 1) ^ (0x71 * (register >> 7));
            bit
        });
        bits.sum::<u64>() & u64::MAX >> (64 - w)
    };
    (0..12 + 2 * w.ilog2()).map(constant).collect()
}

pub(crate) fn permute(a: &mut [u64; 25], w: usize) {
    let rotate = |lane: u64, by: usize| (lane << (by % w) | lane >> (w - by % w)) % (1 << w);
    for constant in round_constants(w) {
        let c: [u64; 5] = from_fn(|x| (0..5).fold(0, |parity, y| parity ^ a[x + 5 * y]));
        let mut b = [[0; 5]; 5];
        for (i, &lane) in a.iter().enumerate() {
            let (x, y) = (i % 5, i / 5);
            let mixed = lane ^ c[(x + 4) % 5] ^ rotate(c[(x + 1) % 5], 1);
            b[(2 * x + 3 * y) % 5][y] = rotate(mixed, ROTATIONS[i]);
        }
        *a = from_fn(|i| b[i / 5][i % 5] ^ !b[i / 5][(i + 1) % 5] & b[i / 5][(i + 2) % 5]);
        a[0] ^= constant;
    }
}
