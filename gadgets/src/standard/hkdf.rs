//! HKDF with SHA-256, in the words of RFC 5869.

use super::{concatenate, constant, hmac, leading};
use crate::netlist::{Bit, Netlist};

/// Extracts a key from `secret`, and expands it to `bytes` bytes.
///
/// # Panics
///
/// As [`expand`] does.
pub fn derive(
    net: &mut Netlist,
    salt: &[Bit],
    secret: &[Bit],
    info: &[Bit],
    bytes: usize,
) -> Vec<Bit> {
    let key = hmac::tag(net, salt, secret);
    expand(net, &key, info, bytes)
}

/// HKDF-Expand.
///
/// # Panics
///
/// If `bytes` is over 255 digests.
pub fn expand(net: &mut Netlist, key: &[Bit], info: &[Bit], bytes: usize) -> Vec<Bit> {
    let count = u8::try_from(bytes.div_ceil(32)).expect("HKDF gives at most 255 digests");
    let keyed = hmac::Keyed::new(net, key);
    let (mut output, mut t) = (Vec::new(), Vec::new());
    for number in 1..=count {
        t = keyed.tag(net, &concatenate(&[&t, info, &constant(&[number])]));
        output = concatenate(&[&output, &t]);
    }
    leading(&output, 8 * bytes).to_vec()
}
