//! The standard hashes, MACs and modes behind other tools' files, as gadgets.
//!
//! A string of bytes is its big-endian integer, least significant bit first, as a block of AES is.
//! Any string may be empty.

mod adder;
pub mod chacha20;
pub mod gcm;
pub mod ghash;
pub mod hkdf;
pub mod hmac;
pub mod sha256;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use keyproof_ciphers::Value;

use crate::netlist::{Bit, Netlist, Word, constant_bits};

/// Constant bytes.
pub fn constant(bytes: &[u8]) -> Vec<Bit> {
    constant_bits(&Value::from_be_bytes(bytes), 8 * bytes.len())
}

/// Strings, one after another.
fn concatenate(strings: &[&[Bit]]) -> Vec<Bit> {
    let last_first = strings.iter().rev();
    last_first.flat_map(|bits| *bits).copied().collect()
}

/// A string, and then zeros up to a multiple of `width` bits.
fn padded(string: &[Bit], width: usize) -> Vec<Bit> {
    let zeros = string.len().next_multiple_of(width) - string.len();
    concatenate(&[string, &vec![Bit::ZERO; zeros]])
}

/// The first `width` bits of a string.
fn leading(string: &[Bit], width: usize) -> &[Bit] {
    &string[string.len() - width..]
}

/// The netlist of a function with inputs of these widths, to be lowered once for all its calls.
fn function<const N: usize>(
    name: &str,
    widths: [usize; N],
    body: fn(&mut Netlist, [Vec<Bit>; N]) -> Vec<Bit>,
) -> Arc<Netlist> {
    let mut net = Netlist::new(name);
    let inputs = widths.map(|width| net.input_bits(width));
    let output = body(&mut net, inputs);
    net.output(Word::Bits(output));
    Arc::new(net)
}

fn call<const N: usize>(
    net: &mut Netlist,
    function: &Arc<Netlist>,
    inputs: [&[Bit]; N],
) -> Vec<Bit> {
    let inputs = inputs.map(|bits| Word::Bits(bits.to_vec()));
    net.call(function, &inputs)[0].bits().to_vec()
}
