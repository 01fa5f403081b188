//! The ChaCha20 block function, in the words of RFC 8439.

use std::sync::{Arc, LazyLock};

use super::adder::add;
use super::{call, concatenate, constant, function};
use crate::ciphers::words::{rotate_left, swap_bytes};
use crate::netlist::{Bit, Netlist};

static BLOCK: LazyLock<Arc<Netlist>> = LazyLock::new(|| {
    function("chacha20", [256, 32, 96], |net, [key, counter, nonce]| {
        let (constants, counter) = (constant(b"expand 32-byte k"), swap_bytes(&counter));
        let bytes = concatenate(&[&constants, &key, &counter, &nonce]);
        let first: Vec<Vec<Bit>> = swap_bytes(&bytes).chunks(32).map(Vec::from).collect();
        let mut state = first.clone();
        for round in 0..20 {
            net.step("quarter round").begin_round(round + 1);
            // Columns and diagonals take turns.
            for column in 0..4 {
                let places = [0, 1, 2, 3].map(|row| 4 * row + (column + row * (round % 2)) % 4);
                quarter_round(net, &mut state, places);
            }
        }
        net.step("add the input");
        let sums = (0..16).flat_map(|i| add(net, &state[i], &first[i]));
        swap_bytes(&sums.collect::<Vec<_>>())
    })
});

/// The 64 bytes of keystream for a key of 32 bytes, a counter, which is a number, and a nonce of 12.
pub fn block(net: &mut Netlist, key: &[Bit], counter: &[Bit], nonce: &[Bit]) -> Vec<Bit> {
    call(net, &BLOCK, [key, counter, nonce])
}

fn quarter_round(net: &mut Netlist, state: &mut [Vec<Bit>], [a, b, c, d]: [usize; 4]) {
    for (x, y, z, rotation) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)] {
        state[x] = add(net, &state[x], &state[y]);
        state[z] = rotate_left(&net.xor_each(&state[z], &state[x]), rotation);
    }
}
