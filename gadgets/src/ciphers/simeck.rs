//! ACE and sLiSCP-light. The first subblock is the most significant, as is a box's left half.

use keyproof_ciphers::lightweight::simeck::{
    ACE_STEPS, ace_constants, box_rounds, sliscp_constants,
};

use super::words::{bare_and, constant, join, rotate_left, split, xor};
use crate::netlist::{Bit, Netlist, Word};

/// All 16 steps.
pub(super) fn ace(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let mut s = split(state, 64);
    for step in 0..ACE_STEPS {
        net.begin_round(step);
        let constants = ace_constants(step);
        let [a, c, e] = [0, 1, 2].map(|j| simeck_box(net, &s[2 * j], constants.rc[j]));
        let [sc0, sc1, sc2] = constants.sc.map(|sc| step_constant(sc, 64));
        net.step("mix");
        let b_mixed = xor(net, &[&s[1], &c, &sc0]);
        let d_mixed = xor(net, &[&s[3], &e, &sc1]);
        let e_mixed = xor(net, &[&e, &a, &sc2]);
        s = vec![d_mixed, c, a, e_mixed, b_mixed];
        net.end_round(Word::Bits(join(&s)));
    }
    join(&s)
}

/// The first `steps` steps, on 192 or 256 bits.
pub(super) fn sliscp_light(net: &mut Netlist, steps: usize, state: &[Bit]) -> Vec<Bit> {
    let width = state.len() / 4;
    let mut s = split(state, width);
    for step in 0..steps {
        net.begin_round(step);
        let constants = sliscp_constants(width, step);
        for (j, pair) in s.chunks_mut(2).enumerate() {
            pair[1] = simeck_box(net, &pair[1], constants.rc[j]);
            let sc = step_constant(constants.sc[j], width);
            pair[0] = xor(net.step("mix"), &[&pair[0], &pair[1], &sc]);
        }
        s.rotate_left(1);
        net.end_round(Word::Bits(join(&s)));
    }
    join(&s)
}

/// x_(j+2) = L^5(x_(j+1)) & x_(j+1) + L(x_(j+1)) + x_j + (1...1 q_j).
fn simeck_box(net: &mut Netlist, block: &[Bit], rc: u8) -> Vec<Bit> {
    net.step("Simeck box");
    let half = block.len() / 2;
    let mut x: Vec<Vec<Bit>> = block.chunks(half).map(Vec::from).collect();
    for j in 0..box_rounds(block.len()) {
        let gamma = constant(!1 | u64::from(rc >> j), half);
        let product = bare_and(net, &rotate_left(&x[j + 1], 5), &x[j + 1]);
        x.push(xor(
            net,
            &[&product, &rotate_left(&x[j + 1], 1), &x[j], &gamma],
        ));
    }
    x[x.len() - 2..].concat()
}

/// Ones, and then the eight bits of `sc`.
fn step_constant(sc: u8, width: usize) -> Vec<Bit> {
    [constant(sc.into(), 8), vec![Bit::ONE; width - 8]].concat()
}
