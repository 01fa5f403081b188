//! The netlist of each cipher, to lower or export as it is, or to [call](Netlist::call) from your
//! own. The example in [`r1cs`](crate::r1cs) does so.
//!
//! # Adding a cipher to keyproof
//!
//! Copy PRESENT: each of its parts is under a page.
//!
//! 1. Put 12 vectors from the designers' code in `vectors/NAME.json`.
//! 2. Write the software in `ciphers/src/`, as `lightweight/present.rs` does. Give it a variant of
//!    `Algorithm`, with its name and sizes, in `cipher.rs`. One that is only there to compare costs
//!    is a `Candidate` instead, or joins `Permutation::FURTHER`, and skips step 4.
//! 3. Write the gadget here, from the paper and not from the software, with `xor`, `bare_and`,
//!    `lookup` and `multiply_matrix`. Name each step, call `end_round` after each round, and add its arm to
//!    `encryption`. Give no thought to cost: the lowerings see to that. If you know a better circuit
//!    for a table, attach it with `Table::with_circuit`.
//! 4. Add a row to the table in `ciphers/src/instances.rs`. Every statement, proof system and test
//!    now has the cipher. If it may seal, give it a window size in
//!    `provers/src/statements/version.rs`.
//! 5. Run `keyproof check --cipher NAME` and `keyproof audit block --cipher NAME`. Add the expected
//!    AND count to `gadgets/tests/research/bristol.rs`, and write the ranking again with the
//!    command at the top of `docs/ranking.md`.

// One gadget a file, to be read beside its paper.
mod aes;
mod aes_tower;
#[doc(hidden)]
pub mod ascon;
mod bytes;
mod function;
mod gift;
mod gimli;
mod keccak;
mod knot;
mod lowmc;
pub(crate) mod mimc;
mod photon;
mod present;
mod saturnin;
mod sboxes;
mod simeck;
mod simon;
mod skinny;
mod sparkle;
pub(crate) mod speedy;
mod spongent;
mod spook;
mod subterranean;
mod tinyjambu;
mod twegift;
mod wage;
pub(crate) mod words;
mod xoodoo;

use keyproof_ciphers::lightweight::candidate::Design;
use keyproof_ciphers::{Algorithm, Cipher, Permutation};

use crate::Error;
use crate::netlist::{Netlist, Word};
#[doc(hidden)]
pub use function::function;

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
        (Algorithm::Candidate(candidate), Word::Bits(key), Word::Bits(plaintext)) => {
            let gadget = match (candidate.design, candidate.is_inverse) {
                (Design::TweGift64, false) => twegift::encrypt,
                (Design::TweGift64, true) => twegift::decrypt,
                (Design::Skinny128, false) => skinny::encrypt,
                (Design::Skinny128, true) => skinny::decrypt,
                (Design::Clyde128, false) => spook::encrypt,
                (Design::Clyde128, true) => spook::decrypt,
                (Design::Saturnin, false) => saturnin::encrypt,
                (Design::TinyJambu, false) => tinyjambu::encrypt,
                (_, true) => return Err(Error::NoGadget(cipher.to_string())),
            };
            Word::Bits(gadget(&mut net, key, plaintext))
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
    let rounds = permutation.rounds();
    let image = match permutation {
        Permutation::AsconP12 | Permutation::AsconP8 | Permutation::AsconP6 => {
            ascon::permute(&mut net, rounds, &state)
        }
        Permutation::Gimli => gimli::permute(&mut net, &state),
        Permutation::Xoodoo => xoodoo::permute(&mut net, &state),
        Permutation::KeccakP200 | Permutation::KeccakP400 => keccak::permute(&mut net, &state),
        Permutation::Ace => simeck::ace(&mut net, &state),
        Permutation::SliscpLight192
        | Permutation::SliscpLight256
        | Permutation::SliscpLight256Steps9 => simeck::sliscp_light(&mut net, rounds, &state),
        Permutation::Knot256 | Permutation::Knot384 | Permutation::Knot512 => {
            knot::permute(&mut net, rounds, &state)
        }
        Permutation::Photon256 => photon::permute(&mut net, &state),
        Permutation::Sparkle256 | Permutation::Sparkle384 | Permutation::Sparkle512 => {
            sparkle::permute(&mut net, rounds, &state)
        }
        Permutation::Spongent160 | Permutation::Spongent176 => {
            spongent::permute(&mut net, rounds, &state)
        }
        Permutation::Shadow512 => spook::shadow(&mut net, &state),
        Permutation::Subterranean => subterranean::round(&mut net, &state),
        Permutation::Wage => wage::permute(&mut net, &state),
        _ => return Err(Error::NoGadget(permutation.to_string())),
    };
    net.output(Word::Bits(image));
    Ok(net)
}
