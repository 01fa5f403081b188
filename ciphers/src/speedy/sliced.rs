//! Bitsliced SPEEDY, with the S-box in the paper's disjunctive normal form.

use archmage::autoversion;

use super::{BITS, MIX_OFFSETS, Speedy};
use crate::keyed::Schedule;
use crate::slicing::{self, BATCH, Slice};

/// Where the paper's bit t lies.
const fn at(t: usize) -> usize {
    BITS - 1 - t % BITS
}

#[inline(always)]
fn sbox([x0, x1, x2, x3, x4, x5]: [Slice; 6]) -> [Slice; 6] {
    [
        (x3 & !x5) | (x3 & x4 & x2) | (!x3 & x1 & x0) | (x5 & x4 & x1),
        (x5 & x3 & !x2) | (!x5 & x3 & !x4) | (x5 & x2 & x0) | (!x3 & !x0 & x1),
        (!x3 & x0 & x4) | (x3 & x0 & x1) | (!x3 & !x4 & x2) | (!x0 & !x2 & !x5),
        (!x0 & x2 & !x3) | (x0 & x2 & x4) | (x0 & !x2 & x5) | (!x0 & x3 & x1),
        (x0 & !x3) | (x0 & !x4 & !x2) | (!x0 & x4 & x5) | (!x4 & !x2 & x1),
        (x2 & x5) | (!x2 & !x1 & x4) | (x2 & x1 & x0) | (!x1 & x0 & x3),
    ]
}

/// SubBox, followed by ShiftColumns if `SHIFT` is 1.
#[inline(always)]
fn sub_box<const SHIFT: usize>(x: &[Slice; BITS], y: &mut [Slice; BITS]) {
    for (row, &[x5, x4, x3, x2, x1, x0]) in x.as_chunks().0.iter().rev().enumerate() {
        let output = sbox([x0, x1, x2, x3, x4, x5]);
        for column in 0..6 {
            y[at(6 * (row + 32 - SHIFT * column) + column)] = output[column];
        }
    }
}

#[inline(always)]
fn mix_columns(x: &[Slice; BITS], y: &mut [Slice; BITS]) {
    for (row, outputs) in y.as_chunks_mut::<6>().0.iter_mut().rev().enumerate() {
        let mut sums = [Slice::default(); 6];
        for offset in MIX_OFFSETS {
            let inputs = &x.as_chunks::<6>().0[31 - (row + offset) % 32];
            for (sum, &input) in sums.iter_mut().zip(inputs) {
                *sum ^= input;
            }
        }
        *outputs = sums;
    }
}

// With AVX-512 the compiler turns these loops into gathers, which are two or three times slower.
#[autoversion(v3)]
pub(super) fn encrypt(speedy: &Speedy, schedule: &Schedule, blocks: &mut [u64]) {
    encrypt_portable(speedy, schedule, blocks);
}

#[inline(always)]
fn encrypt_portable(speedy: &Speedy, schedule: &Schedule, blocks: &mut [u64]) {
    let mut scratch = slicing::scratch(2 * BITS);
    let [state, other] = scratch.as_chunks_mut::<BITS>().0 else {
        unreachable!("the scratch space is two states long");
    };
    for batch in blocks.chunks_mut(BATCH * BITS / 64) {
        slicing::load(batch, state);
        slicing::add_value(state, &schedule[0]);
        for (constant, next_key) in speedy.round_constants.iter().zip(&schedule[1..]) {
            sub_box::<1>(state, other);
            sub_box::<1>(other, state);
            mix_columns(state, other);
            *state = *other;
            slicing::add_value(state, &super::add(constant, next_key));
        }
        sub_box::<1>(state, other);
        sub_box::<0>(other, state);
        slicing::add_value(state, &schedule[speedy.rounds()]);
        slicing::store(state, batch);
    }
}

#[test]
fn vector_and_portable_code_match_the_reference() {
    for rounds in [1, 7] {
        let speedy = Speedy::new(rounds).unwrap();
        slicing::assert_matches_reference(&speedy, BITS, |k, blocks| encrypt(&speedy, k, blocks));
        slicing::assert_matches_reference(&speedy, BITS, |k, b| encrypt_portable(&speedy, k, b));
    }
}
