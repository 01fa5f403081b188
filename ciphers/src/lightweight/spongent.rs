//! Spongent-π (Bogdanov and others), as Elephant uses it. Bit i of a state is bit i mod 8 of its
//! byte i / 8.

/// The S-box.
pub const SBOX: [u8; 16] = [14, 13, 11, 0, 2, 1, 4, 15, 7, 10, 8, 5, 9, 12, 3, 6];

/// The seven-bit lCounter of each round, for a state of 160 or 176 bits.
pub fn counters(bits: usize) -> impl Iterator<Item = u8> {
    let next = |&c: &u8| Some(c << 1 & 0x7f | (c >> 6 ^ c >> 5) & 1);
    std::iter::successors(Some(if bits == 160 { 0x75 } else { 0x45 }), next)
}

pub(crate) fn permute(state: &mut [u8], rounds: usize) {
    let bits = 8 * state.len();
    for counter in counters(bits).take(rounds) {
        state[0] ^= counter;
        state[bits / 8 - 1] ^= counter.reverse_bits();
        let nibbles = state.iter().flat_map(|byte| [byte & 15, byte >> 4]);
        let nibbles: Vec<u8> = nibbles.map(|x| SBOX[usize::from(x)]).collect();
        state.fill(0);
        // pLayer gathers bit k of every nibble in quarter k of the state.
        for (i, nibble) in nibbles.into_iter().enumerate() {
            for k in 0..4 {
                let place = k * bits / 4 + i;
                state[place / 8] |= (nibble >> k & 1) << (place % 8);
            }
        }
    }
}
