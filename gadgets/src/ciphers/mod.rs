//! One gadget for each cipher, to be read beside its paper.

pub mod aes;
pub mod lowmc;
pub mod mimc;
pub mod speedy;

use keyproof_ciphers::{Algorithm, Cipher};

use crate::Error;
use crate::netlist::{Netlist, Word};

/// The netlist that encrypts one block. Its inputs are the key and the plaintext, and its output
/// is the ciphertext.
pub fn encryption(cipher: &Cipher) -> Result<Netlist, Error> {
    let mut net = Netlist::new(cipher.name());
    let key = net.input(cipher.key_domain());
    let plaintext = net.input(cipher.block_domain());
    let ciphertext = match (cipher.algorithm(), &key, &plaintext) {
        (Algorithm::LowMc(instance), Word::Bits(key), Word::Bits(plaintext)) => {
            Word::Bits(lowmc::encrypt(&mut net, instance, key, plaintext))
        }
        (Algorithm::Speedy(instance), Word::Bits(key), Word::Bits(plaintext)) => {
            Word::Bits(speedy::encrypt(&mut net, instance, key, plaintext))
        }
        (Algorithm::Aes { .. }, Word::Bits(key), Word::Bits(plaintext)) => {
            Word::Bits(aes::encrypt(&mut net, key, plaintext))
        }
        (Algorithm::Mimc(instance), Word::Element(key), Word::Element(plaintext)) => {
            Word::Element(mimc::Rounds::named(instance).encrypt(&mut net, *key, *plaintext))
        }
        _ => return Err(Error::NoGadget(cipher.to_string())),
    };
    net.output(ciphertext);
    Ok(net)
}
