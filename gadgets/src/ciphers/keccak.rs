//! Keccak-p, in the words of FIPS 202. Lane (x, y) is word x + 5y of the state.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::lightweight::keccak::{ROTATIONS, round_constants};

use super::words::{across, constant, rotate_left, swap_bytes, xor};
use crate::netlist::{Bit, Netlist, Table, Word};

static CHI: LazyLock<Arc<Table>> = LazyLock::new(|| chi(5));

/// Chi on a circle of bits: a_i + (1 + a_(i+1)) a_(i+2).
pub(super) fn chi(width: usize) -> Arc<Table> {
    let entry = |a: u16| {
        let twice = a << width | a;
        (a ^ !(twice >> 1) & twice >> 2) % (1 << width)
    };
    Arc::new(Table::new((0..1 << width).map(entry), width).expect("chi is a table"))
}

/// All 12 + 2l rounds, on a state of 25 lanes of whole bytes.
pub(super) fn permute(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let w = state.len() / 25;
    let mut a: Vec<Vec<Bit>> = swap_bytes(state).chunks(w).map(Vec::from).collect();
    for (round, rc) in round_constants(w).into_iter().enumerate() {
        net.begin_round(round);
        net.step("theta");
        let c = [0, 1, 2, 3, 4].map(|x| xor(net, &[0, 5, 10, 15, 20].map(|row| &a[x + row][..])));
        let mut b = a.clone();
        for (i, lane) in a.iter().enumerate() {
            let (x, y) = (i % 5, i / 5);
            let mixed = xor(
                net,
                &[lane, &c[(x + 4) % 5], &rotate_left(&c[(x + 1) % 5], 1)],
            );
            // Rho and pi.
            b[y + 5 * ((2 * x + 3 * y) % 5)] = rotate_left(&mixed, ROTATIONS[i]);
        }
        for plane in b.chunks_mut(5) {
            across(plane, |row| net.step("chi").lookup(&CHI, row));
        }
        a = b;
        a[0] = net.step("iota").xor_each(&a[0], &constant(rc, w));
        net.end_round(Word::Bits(swap_bytes(&a.concat())));
    }
    swap_bytes(&a.concat())
}
