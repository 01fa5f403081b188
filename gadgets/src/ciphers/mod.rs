//! The netlist of each cipher, to lower or export as it is, or to [call](Netlist::call) from your
//! own. The example in [`r1cs`](crate::r1cs) does so.

// One gadget a file, to be read beside its paper.
mod aes;
mod aes_tower;
#[doc(hidden)]
pub mod ascon;
mod gift;
mod gimli;
mod keccak;
mod lowmc;
pub(crate) mod mimc;
mod present;
mod simon;
pub(crate) mod speedy;
mod words;
mod xoodoo;

use keyproof_ciphers::{Algorithm, Cipher, Permutation};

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
        (Algorithm::Gift128, Word::Bits(key), Word::Bits(plaintext)) => {
            Word::Bits(gift::encrypt(&mut net, key, plaintext))
        }
        (Algorithm::Present80, Word::Bits(key), Word::Bits(plaintext)) => {
            Word::Bits(present::encrypt(&mut net, key, plaintext))
        }
        (Algorithm::Simon128, Word::Bits(key), Word::Bits(plaintext)) => {
            Word::Bits(simon::encrypt(&mut net, key, plaintext))
        }
        (Algorithm::Mimc(instance), Word::Element(key), Word::Element(plaintext)) => {
            Word::Element(mimc::Rounds::named(instance).encrypt(&mut net, *key, *plaintext))
        }
        _ => return Err(Error::NoGadget(cipher.to_string())),
    };
    net.output(ciphertext);
    Ok(net)
}

/// The netlist of a keyless permutation, with one input and one output.
pub fn permutation(permutation: Permutation) -> Result<Netlist, Error> {
    let mut net = Netlist::new(permutation.name());
    let state = net.input_bits(permutation.domain().bits());
    let image = match permutation {
        Permutation::AsconP12 | Permutation::AsconP8 | Permutation::AsconP6 => {
            ascon::permute(&mut net, permutation.rounds(), &state)
        }
        Permutation::Gimli => gimli::permute(&mut net, &state),
        Permutation::Xoodoo => xoodoo::permute(&mut net, &state),
        Permutation::KeccakP200 | Permutation::KeccakP400 => keccak::permute(&mut net, &state),
        _ => return Err(Error::NoGadget(permutation.to_string())),
    };
    net.output(Word::Bits(image));
    Ok(net)
}
