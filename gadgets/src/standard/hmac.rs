//! HMAC-SHA-256, in the words of RFC 2104.

use super::sha256::{self, BLOCK_BYTES};
use super::{concatenate, constant};
use crate::netlist::{Bit, Netlist};

/// A key, as the hash values after the first block of the inner hash and of the outer one.
pub struct Keyed {
    /// After the key plus ipad.
    pub inner: Vec<Bit>,
    /// After the key plus opad.
    pub outer: Vec<Bit>,
}

impl Keyed {
    /// From a key of any length.
    pub fn new(net: &mut Netlist, key: &[Bit]) -> Self {
        let key = match key.len() > 8 * BLOCK_BYTES {
            true => sha256::digest(net.step("long key"), key),
            false => key.to_vec(),
        };
        let block = concatenate(&[&key, &vec![Bit::ZERO; 8 * BLOCK_BYTES - key.len()]]);
        let [inner, outer] = [("ipad", 0x36), ("opad", 0x5c)].map(|(step, pad)| {
            let block = net.xor_each(&block, &constant(&[pad; BLOCK_BYTES]));
            sha256::compress(net.step(step), &sha256::initial_state(), &block)
        });
        Self { inner, outer }
    }

    /// The tag of a message.
    pub fn tag(&self, net: &mut Netlist, message: &[Bit]) -> Vec<Bit> {
        let digest = sha256::finish(net.step("inner hash"), &self.inner, 1, message);
        sha256::finish(net.step("outer hash"), &self.outer, 1, &digest)
    }
}

/// The tag of a message, under a key of any length.
pub fn tag(net: &mut Netlist, key: &[Bit], message: &[Bit]) -> Vec<Bit> {
    Keyed::new(net, key).tag(net, message)
}
