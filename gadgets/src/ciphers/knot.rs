//! KNOT's permutations, on four rows.

use keyproof_ciphers::lightweight::knot::{SBOX, constants, offsets};

use super::bytes::{end_round, load, store};
use super::sboxes::{nibble_table, on_columns};
use super::words::{constant, rotate_left};
use crate::netlist::{Bit, Netlist};

/// The first `rounds` rounds, on 256, 384 or 512 bits.
pub(super) fn permute(net: &mut Netlist, rounds: usize, state: &[Bit]) -> Vec<Bit> {
    let (sbox, b) = (nibble_table(SBOX), state.len());
    let mut rows = load(state, b / 4);
    for (round, rc) in (0..rounds).zip(constants(b)) {
        net.begin_round(round);
        rows[0] = net
            .step("AddRoundConstant")
            .xor_each(&rows[0], &constant(rc.into(), b / 4));
        on_columns(net.step("SubColumn"), &sbox, &mut rows);
        let shifts = rows.iter().zip(offsets(b));
        rows = shifts.map(|(row, by)| rotate_left(row, by)).collect();
        end_round(net, &rows);
    }
    store(&rows)
}
