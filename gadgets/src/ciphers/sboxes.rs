//! Layers of S-boxes.

use std::sync::Arc;

use super::words::across;
use crate::netlist::{Bit, Netlist, Table};

/// The table of a permutation of four bits.
pub(super) fn nibble_table(entries: [u8; 16]) -> Arc<Table> {
    Arc::new(Table::new(entries, 4).expect("the S-box is a table"))
}

/// Sends each run of four bits through the S-box.
pub(super) fn on_nibbles(net: &mut Netlist, sbox: &Arc<Table>, bits: &[Bit]) -> Vec<Bit> {
    bits.chunks(4).flat_map(|x| net.lookup(sbox, x)).collect()
}

/// Sends each column through the S-box, whose lowest bit is row 0's.
pub(super) fn on_columns(net: &mut Netlist, sbox: &Arc<Table>, rows: &mut [Vec<Bit>]) {
    across(rows, |column| net.lookup(sbox, column));
}
