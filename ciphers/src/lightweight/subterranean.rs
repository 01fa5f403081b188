//! One round of Subterranean 2.0 (Daemen, Massolino and Rotella). Bit s_i is bit i mod 8 of byte
//! i / 8. The seven spare bits of the last byte stay as they are.

/// The bits of the state.
pub const BITS: usize = 257;

pub(crate) fn round(state: &mut [u8]) {
    let before = state.to_vec();
    let s = |i: usize| before[i % BITS / 8] >> (i % BITS % 8) & 1;
    let chi_iota = |i: usize| s(i) ^ !s(i + 1) & s(i + 2) ^ u8::from(i.is_multiple_of(BITS));
    let theta = |i: usize| chi_iota(i) ^ chi_iota(i + 3) ^ chi_iota(i + 8);
    for i in 0..BITS {
        state[i / 8] ^= (s(i) ^ theta(12 * i)) << (i % 8);
    }
}
