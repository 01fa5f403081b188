//! Xoodoo. Bit 32x + z of plane y is the paper's (x, y, z).

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::lightweight::xoodoo::ROUND_CONSTANTS;

use super::words::{across, constant, rotate_left, swap_bytes, xor};
use crate::netlist::{Bit, Netlist, Table, Word};

static CHI: LazyLock<Arc<Table>> = LazyLock::new(|| super::keccak::chi(3));

/// All 12 rounds.
pub(super) fn permute(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let mut a: Vec<Vec<Bit>> = swap_bytes(state).chunks(128).map(Vec::from).collect();
    for (round, c) in ROUND_CONSTANTS.into_iter().enumerate() {
        net.begin_round(round);
        let p = xor(net.step("theta"), &[&a[0], &a[1], &a[2]]);
        let (near, far) = (shift(&p, 1, 5), shift(&p, 1, 14));
        a = a
            .iter()
            .map(|plane| xor(net, &[plane, &near, &far]))
            .collect();
        // Rho west.
        (a[1], a[2]) = (shift(&a[1], 1, 0), shift(&a[2], 0, 11));
        a[0] = net.step("iota").xor_each(&a[0], &constant(c.into(), 128));
        across(&mut a, |column| net.step("chi").lookup(&CHI, column));
        // Rho east.
        (a[1], a[2]) = (shift(&a[1], 0, 1), shift(&a[2], 2, 8));
        net.end_round(Word::Bits(swap_bytes(&a.concat())));
    }
    swap_bytes(&a.concat())
}

/// A <<< (t, v).
fn shift(plane: &[Bit], t: usize, v: usize) -> Vec<Bit> {
    let lanes = rotate_left(plane, 32 * t);
    lanes
        .chunks(32)
        .flat_map(|lane| rotate_left(lane, v))
        .collect()
}
