//! GCM with a nonce of 96 bits and a whole tag, in the words of NIST SP 800-38D.

use super::{concatenate, constant, ghash, leading, padded};
use crate::modes::Encryptor;
use crate::netlist::{Bit, Netlist, Word};

/// The ciphertext and the tag.
pub fn encrypt(
    net: &mut Netlist,
    aes: &Encryptor,
    key: &[Bit],
    nonce: &[Bit],
    data: &[Bit],
    plaintext: &[Bit],
) -> (Vec<Bit>, Vec<Bit>) {
    let mut keystream = Vec::new();
    for counter in (2..).take(plaintext.len().div_ceil(128)) {
        let block = ciph(net.step("GCTR"), aes, key, &counter_block(nonce, counter));
        keystream = concatenate(&[&keystream, &block]);
    }
    let ciphertext = net.xor_each(plaintext, leading(&keystream, plaintext.len()));
    let tag = tag(net, aes, key, nonce, data, &ciphertext);
    (ciphertext, tag)
}

/// The tag of associated data and a ciphertext.
pub fn tag(
    net: &mut Netlist,
    aes: &Encryptor,
    key: &[Bit],
    nonce: &[Bit],
    data: &[Bit],
    ciphertext: &[Bit],
) -> Vec<Bit> {
    let [subkey, mask] = subkey_and_mask(net, aes, key, nonce);
    let lengths = [data, ciphertext].map(|bits| (bits.len() as u64).to_be_bytes());
    let lengths = constant(lengths.as_flattened());
    let blocks = concatenate(&[&padded(data, 128), &padded(ciphertext, 128), &lengths]);
    let hash = ghash::hash(net, &subkey, &blocks);
    net.step("tag").xor_each(&hash, &mask)
}

/// H, and the encryption of J_0, which is added to GHASH to give the tag.
pub fn subkey_and_mask(
    net: &mut Netlist,
    aes: &Encryptor,
    key: &[Bit],
    nonce: &[Bit],
) -> [Vec<Bit>; 2] {
    [
        ciph(net.step("subkey"), aes, key, &constant(&[0; 16])),
        ciph(net.step("mask"), aes, key, &counter_block(nonce, 1)),
    ]
}

fn counter_block(nonce: &[Bit], counter: u32) -> Vec<Bit> {
    concatenate(&[nonce, &constant(&counter.to_be_bytes())])
}

fn ciph(net: &mut Netlist, aes: &Encryptor, key: &[Bit], block: &[Bit]) -> Vec<Bit> {
    let [key, block] = [key, block].map(|bits| Word::Bits(bits.to_vec()));
    aes.encrypt(net, &key, &block).bits().to_vec()
}
