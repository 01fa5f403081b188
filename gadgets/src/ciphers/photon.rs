//! PHOTON-256. Cell 8i + j of the state is the paper's X[i, j].

use keyproof_ciphers::lightweight::photon::{INTERNAL_CONSTANTS, ROUND_CONSTANTS, SERIAL};
use keyproof_ciphers::lightweight::present::SBOX;

use super::bytes::{end_round, load, store};
use super::sboxes::nibble_table;
use super::words::constant;
use crate::netlist::{Bit, Netlist};

/// All 12 rounds.
pub(super) fn permute(net: &mut Netlist, state: &[Bit]) -> Vec<Bit> {
    let (sbox, mut x) = (nibble_table(SBOX), load(state, 4));
    for (round, rc) in ROUND_CONSTANTS.into_iter().enumerate() {
        net.begin_round(round);
        for (i, ic) in INTERNAL_CONSTANTS.into_iter().enumerate() {
            let added = constant((rc ^ ic).into(), 4);
            x[8 * i] = net.step("AddConstant").xor_each(&x[8 * i], &added);
        }
        net.step("SubCells");
        x = x.iter().map(|cell| net.lookup(&sbox, cell)).collect();
        // ShiftRows decides which cells make column j.
        let shifted = x.clone();
        net.step("MixColumnSerial");
        for j in 0..8 {
            let mut column: Vec<_> = (0..8)
                .map(|i| shifted[8 * i + (j + i) % 8].clone())
                .collect();
            for i in 0..8 {
                x[8 * i + j] = serial_row(net, &column[i..]);
                column.push(x[8 * i + j].clone());
            }
        }
        end_round(net, &x);
    }
    store(&x)
}

/// The sum of eight cells, each times its entry of the serial matrix, modulo x^4 + x + 1.
fn serial_row(net: &mut Netlist, cells: &[Vec<Bit>]) -> Vec<Bit> {
    let mut degrees = vec![Vec::new(); 7];
    for (cell, factor) in cells.iter().zip(SERIAL) {
        for shift in (0..4).filter(|shift| factor >> shift & 1 == 1) {
            (0..4).for_each(|i| degrees[i + shift].push(cell[i]));
        }
    }
    for high in 4..7 {
        let terms = degrees[high].clone();
        degrees[high - 4].extend(&terms);
        degrees[high - 3].extend(&terms);
    }
    degrees
        .into_iter()
        .take(4)
        .map(|terms| net.xor(terms))
        .collect()
}
