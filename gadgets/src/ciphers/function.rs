//! The netlist of each named function that is neither a block cipher nor a permutation.

use keyproof_ciphers::{Function, Shape};

use super::tinyjambu;
use crate::Error;
use crate::modes::Encryptor;
use crate::netlist::{Bit, Netlist, Word};
use crate::standard::{chacha20, gcm, ghash, hkdf, hmac, sha256};

/// Its inputs have the shape's [widths](Shape::port_widths), and it has one output. Each is the
/// big-endian integer of its bytes.
pub fn function(shape: &Shape) -> Result<Netlist, Error> {
    let mut netlist = Netlist::new(shape.function().name());
    let net = &mut netlist;
    let input = |(width, &bytes): (usize, &usize)| match width {
        0 => Vec::new(),
        _ => net.input_bits(width)[..8 * bytes].to_vec(),
    };
    let widths = shape.port_widths().into_iter();
    let x: Vec<Vec<Bit>> = widths.zip(shape.inputs()).map(input).collect();
    let output = match shape.function() {
        Function::TinyJambuInit => tinyjambu::initialise(net, &x[0], &x[1]),
        Function::Sha256 => sha256::digest(net, &x[0]),
        Function::HmacSha256 => hmac::tag(net, &x[0], &x[1]),
        Function::HkdfSha256 => hkdf::derive(net, &x[1], &x[0], &x[2], shape.output()),
        Function::ChaCha20 => chacha20::block(net, &x[0], &x[1], &x[2]),
        Function::Ghash => ghash::hash(net, &x[0], &x[1]),
        Function::Aes128Gcm | Function::Aes256Gcm => {
            let aes = format!("aes-{}", x[0].len()).parse();
            let aes = Encryptor::new(&aes.expect("the shape has a key of AES"))?;
            let (ciphertext, tag) = gcm::encrypt(net, &aes, &x[0], &x[1], &x[2], &x[3]);
            [tag, ciphertext].concat()
        }
    };
    net.output(Word::Bits(output));
    Ok(netlist)
}
