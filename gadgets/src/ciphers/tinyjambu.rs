//! TinyJAMBU-128's keyed permutation and initialisation. Bit i of a list is s_i, or k_i.

use keyproof_ciphers::lightweight::tinyjambu::{KEY_STEPS, NONCE_STEPS};

use super::words::swap_bytes;
use crate::netlist::{Bit, Netlist};

/// P1024.
pub(super) fn encrypt(net: &mut Netlist, key: &[Bit], state: &[Bit]) -> Vec<Bit> {
    let (k, s) = (swap_bytes(key), swap_bytes(state));
    swap_bytes(&update(net.step("P1024"), &k, s, KEY_STEPS))
}

/// The state after the key setup and the nonce setup.
pub(super) fn initialise(net: &mut Netlist, key: &[Bit], nonce: &[Bit]) -> Vec<Bit> {
    let k = swap_bytes(key);
    let mut s = update(net.step("key setup"), &k, vec![Bit::ZERO; 128], KEY_STEPS);
    for word in swap_bytes(nonce).chunks(32) {
        // The nonce's frame bits are 001.
        s[36] = !s[36];
        s = update(net.step("nonce setup"), &k, s, NONCE_STEPS);
        s = [&s[..96], &net.xor_each(&s[96..], word)].concat();
    }
    swap_bytes(&s)
}

/// The feedback is s_0 + s_47 + NAND(s_70, s_85) + s_91 + k_(i mod 128).
fn update(net: &mut Netlist, k: &[Bit], mut stream: Vec<Bit>, steps: usize) -> Vec<Bit> {
    for i in 0..steps {
        let s = &stream[i..];
        // From the zero state, s_70 is a constant for the first 58 steps.
        let product = match s[70] {
            zero if zero == Bit::ZERO => zero,
            bit => net.bare_and(bit, s[85]),
        };
        stream.push(net.xor([s[0], s[47], !product, s[91], k[i % 128]]));
    }
    stream.split_off(steps)
}
