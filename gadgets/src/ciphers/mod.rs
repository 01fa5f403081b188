//! The netlist of each cipher, to lower or export as it is, or to [call](Netlist::call) from your
//! own. The example in [`r1cs`](crate::r1cs) does so.
//!
//! # Adding a cipher to keyproof
//!
//! Copy PRESENT: each of its parts is under a page.
//!
//! 1. Put 12 vectors from the designers' code in `vectors/NAME.json`.
//! 2. Write the software in `ciphers/src/`, as `lightweight/present.rs` does. Give it a variant of
//!    `Algorithm`, with its name and sizes, in `cipher.rs`.
//! 3. Write the gadget here, from the paper and not from the software, with `xor`, `and`, `lookup`
//!    and `multiply_matrix`. Name each step, call `end_round` after each round, and add its arm to
//!    `encryption`. Give no thought to cost: the lowerings see to that. If you know a better circuit
//!    for a table, attach it with `Table::with_circuit`.
//! 4. Add a row to the table in `ciphers/src/instances.rs`. Every statement, proof system and test
//!    now has the cipher. If it may seal, give it a window size in
//!    `provers/src/statements/version.rs`.
//! 5. Run `keyproof check --cipher NAME` and `keyproof audit block --cipher NAME`. Add the expected
//!    AND count to `gadgets/tests/research/bristol.rs`, and write `docs/ranking.md` again with
//!    `keyproof count --ranking`.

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
pub(crate) mod words;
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
