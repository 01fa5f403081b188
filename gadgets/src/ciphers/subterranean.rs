//! The round of Subterranean 2.0. Bit i of a list is the paper's s_i.

use keyproof_ciphers::lightweight::subterranean::BITS;

use super::words::{bare_and, rotate_right, swap_bytes, xor};
use crate::netlist::{Bit, Netlist, Word};

/// One round. The spare bits of the last byte pass through.
pub(super) fn round(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let bits = swap_bytes(state);
    let (s, spare) = bits.split_at(BITS);
    net.begin_round(0);
    let negated: Vec<Bit> = s.iter().map(|&bit| !bit).collect();
    let product = bare_and(
        net.step("chi"),
        &rotate_right(&negated, 1),
        &rotate_right(s, 2),
    );
    let mut s = net.xor_each(s, &product);
    s[0] = !s[0];
    let s = xor(
        net.step("theta"),
        &[&s, &rotate_right(&s, 3), &rotate_right(&s, 8)],
    );
    let pi: Vec<Bit> = (0..BITS).map(|i| s[12 * i % BITS]).collect();
    let image = swap_bytes(&[&pi, spare].concat());
    net.end_round(Word::Bits(image.clone()));
    image
}
