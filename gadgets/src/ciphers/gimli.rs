//! Gimli. Word 4i + j of the state is row i and column j.

use keyproof_ciphers::lightweight::gimli::{CONSTANT, ROUNDS};

use super::words::{and, constant, join, rotate_left, split, xor};
use crate::netlist::{Bit, Netlist, Word};

/// All 24 rounds, numbered downwards.
pub(super) fn permute(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let mut s = split(state, 32);
    for round in (1..=ROUNDS).rev() {
        net.begin_round(round as usize);
        net.step("SP-box");
        for j in 0..4 {
            let (x, y, z) = (
                rotate_left(&s[j], 24),
                rotate_left(&s[4 + j], 9),
                s[8 + j].clone(),
            );
            // Shifting the operands first leaves out the ANDs that the shift would drop.
            let y_and_z = shifted(&and(net, &y[..30], &z));
            let x_or_z = shifted(&not(&and(net, &not(&x[..31]), &not(&z))));
            let x_and_y = shifted(&and(net, &x[..29], &y));
            s[8 + j] = xor(net, &[&x, &shifted(&z[..31]), &y_and_z]);
            s[4 + j] = xor(net, &[&y, &x, &x_or_z]);
            s[j] = xor(net, &[&z, &y, &x_and_y]);
        }
        if round % 4 == 0 {
            s[..4].chunks_mut(2).for_each(|pair| pair.swap(0, 1));
            s[0] = net.xor_each(&s[0], &constant((CONSTANT ^ round).into(), 32));
        } else if round % 4 == 2 {
            s[..4].rotate_left(2);
        }
        net.end_round(Word::Bits(join(&s)));
    }
    join(&s)
}

/// The word that has these bits at its top.
fn shifted(bits: &[Bit]) -> Vec<Bit> {
    [&constant(0, 32 - bits.len()), bits].concat()
}

fn not(word: &[Bit]) -> Vec<Bit> {
    word.iter().map(|&bit| !bit).collect()
}
