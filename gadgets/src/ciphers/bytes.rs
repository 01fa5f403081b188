//! Strings of bytes that hold little-endian words. A port is the big-endian integer of its bytes.

use super::words::swap_bytes;
use crate::netlist::{Bit, Netlist, Word};

/// The words of a port, the first first.
pub(super) fn load(port: &[Bit], width: usize) -> Vec<Vec<Bit>> {
    swap_bytes(port).chunks(width).map(Vec::from).collect()
}

/// Undoes [`load`].
pub(super) fn store(words: &[Vec<Bit>]) -> Vec<Bit> {
    swap_bytes(&words.concat())
}

/// Ends a round whose state is these words.
pub(super) fn end_round(net: &mut Netlist, words: &[Vec<Bit>]) {
    net.end_round(Word::Bits(store(words)));
}
