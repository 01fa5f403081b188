//! Sparkle. Words 2i and 2i + 1 of the state are the branch (x_i, y_i).

use keyproof_ciphers::lightweight::sparkle::{CONSTANTS, ROTATIONS};

use super::bytes::{end_round, load, store};
use super::words::{constant, rotate_right, xor};
use crate::netlist::{Bit, Netlist};

/// The first `steps` steps, on 4, 6 or 8 branches.
pub(super) fn permute(net: &mut Netlist, steps: usize, state: &[Bit]) -> Vec<Bit> {
    let mut s = load(state, 32);
    for step in 0..steps {
        net.begin_round(step);
        s[1] = net.xor_each(&s[1], &constant(CONSTANTS[step % 8].into(), 32));
        s[3] = net.xor_each(&s[3], &constant(step as u64, 32));
        for (branch, c) in s.chunks_mut(2).zip(CONSTANTS) {
            alzette(net.step("Alzette"), branch, &constant(c.into(), 32));
        }
        s = linear_layer(net.step("linear layer"), &s);
        end_round(net, &s);
    }
    store(&s)
}

fn alzette(net: &mut Netlist, branch: &mut [Vec<Bit>], c: &[Bit]) {
    for [r, s] in ROTATIONS {
        let sum = add(net, &branch[0], &rotate_right(&branch[1], r as usize));
        branch[1] = net.xor_each(&branch[1], &rotate_right(&sum, s as usize));
        branch[0] = net.xor_each(&sum, c);
    }
}

/// The sum modulo 2^32, with a ripple of 31 carries. A carry is c + (a + c)(b + c).
fn add(net: &mut Netlist, a: &[Bit], b: &[Bit]) -> Vec<Bit> {
    let (mut sum, mut carry) = (Vec::with_capacity(32), Bit::ZERO);
    for i in 0..31 {
        let [x, y] = [a[i], b[i]].map(|bit| net.xor([bit, carry]));
        sum.push(net.xor([x, b[i]]));
        let product = net.bare_and(x, y);
        carry = net.xor([carry, product]);
    }
    sum.push(net.xor([a[31], b[31], carry]));
    sum
}

/// A Feistel round on the two halves, with the new left branches rotated by one.
fn linear_layer(net: &mut Netlist, s: &[Vec<Bit>]) -> Vec<Vec<Bit>> {
    let (left, right) = s.split_at(s.len() / 2);
    let ell = [0, 1].map(|first| {
        let words: Vec<&[Bit]> = left[first..].iter().step_by(2).map(|w| &w[..]).collect();
        let t = xor(net, &words);
        // l(x || y) = y || (x + y), for halves x and y.
        [&net.xor_each(&t[16..], &t[..16]), &t[..16]].concat()
    });
    let mixed = |i: usize| xor(net, &[&right[i], &left[i], &ell[1 - i % 2]]);
    let mut next: Vec<_> = (0..left.len()).map(mixed).collect();
    next.rotate_left(2);
    [&next, left].concat()
}
