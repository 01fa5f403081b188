//! The public signals that follow from a claim and from the file, for prover and verifier alike.

use std::ops::Range;

use keyproof_ciphers::modes::Counter;
use keyproof_ciphers::{Cipher, Value};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::signals;

use crate::files::openssl::{self, Extract};
use crate::files::sealed::{Part, SealedFile};
use crate::statement::signals_of;
use crate::statement::window::{self, Slot};
use crate::{Claim, Error, Statement};

/// What the prover and the verifier each take from their own copy of the file.
#[derive(Clone, Copy)]
pub(crate) enum Evidence<'a> {
    None,
    Message(&'a [u8]),
    /// The associated data and the ciphertext.
    Aead(&'a [u8], &'a [u8]),
    /// The file and, for an excerpt, the ciphertext of the chunks that it touches.
    Sealed(&'a SealedFile, &'a [u8]),
    Openssl(&'a Extract),
}

/// The public signals of one proof.
#[derive(Default)]
pub(crate) struct Instance {
    pub(crate) outputs: Vec<Value>,
    pub(crate) inputs: Vec<Value>,
}

impl Instance {
    /// Refuses to prove a claim that the key does not bear out.
    pub(crate) fn check_outputs(&self, computed: impl Iterator<Item = Value>) -> Result<(), Error> {
        match computed.eq(self.outputs.iter().cloned()) {
            true => Ok(()),
            false => Err(Error::WrongKey(
                "it does not give what the claim says".into(),
            )),
        }
    }

    pub(crate) fn signals(&self) -> Vec<Value> {
        [&self.outputs[..], &self.inputs].concat()
    }

    /// Adds pairs that the key must map one to the other.
    fn encrypts(&mut self, cipher: &Cipher, plaintexts: &[Value], ciphertexts: &[Value]) {
        let split = |block| signals::split(cipher.block_domain(), block);
        self.inputs.extend(plaintexts.iter().flat_map(split));
        self.outputs.extend(ciphertexts.iter().flat_map(split));
    }
}

/// A claim with all that it is bound to. The prover and the verifier both get every public signal
/// from here.
pub(crate) struct Binding<'a> {
    pub(crate) statement: &'a Statement,
    pub(crate) claim: &'a Claim,
    pub(crate) evidence: Evidence<'a>,
    pub(crate) challenge: &'a [u8],
}

impl Binding<'_> {
    /// The signals of window number `index`, which covers `chunks`.
    pub(crate) fn instance(&self, index: usize, chunks: &Range<u64>) -> Instance {
        let mut instance = match self.statement.cipher() {
            Some(cipher) => self.cipher_signals(cipher, chunks),
            None => self.function_signals(),
        };
        instance
            .inputs
            .push(self.statement.context(&self.subject(index), self.challenge));
        instance
    }

    fn function_signals(&self) -> Instance {
        let [mut inputs, outputs] = self.claim.ports(self.statement).map(signals_of);
        if let Evidence::Aead(data, ciphertext) = self.evidence {
            for bytes in [data, ciphertext] {
                inputs.extend(signals_of([(
                    8 * bytes.len(),
                    &Value::from_be_bytes(bytes),
                )]));
            }
        }
        Instance { outputs, inputs }
    }

    fn cipher_signals(&self, cipher: &Cipher, chunks: &Range<u64>) -> Instance {
        let claim = self.claim;
        let mut instance = Instance::default();
        if let Evidence::Sealed(file, _) = self.evidence {
            instance.encrypts(cipher, &file.tag_inputs, &file.tag);
            if let Some(member) = claim.member() {
                instance.encrypts(cipher, &file.header.member_key_inputs(member), &[]);
            }
        }
        match (claim, self.evidence) {
            (
                Claim::Block {
                    plaintext,
                    ciphertext,
                },
                Evidence::None,
            ) => {
                instance.encrypts(
                    cipher,
                    std::slice::from_ref(plaintext),
                    std::slice::from_ref(ciphertext),
                );
            }
            (Claim::Mac { tag }, Evidence::Message(message)) => {
                instance.inputs = Encryptor::message_signals(cipher.block_domain(), message);
                instance.outputs = signals::split(cipher.block_domain(), tag);
            }
            (Claim::Key { .. }, Evidence::Sealed(..)) => {}
            (Claim::Member { key, .. }, Evidence::Sealed(..)) => {
                instance
                    .outputs
                    .extend(signals::split(cipher.key_domain(), key.expose()));
            }
            (
                Claim::Excerpt {
                    member,
                    start,
                    bytes,
                    ..
                },
                Evidence::Sealed(file, ciphertext),
            ) => {
                let nonce = file.header.nonce(*member, Part::Content);
                add_slots(
                    &mut instance,
                    cipher,
                    chunks,
                    &nonce,
                    ciphertext,
                    (*start, bytes),
                );
            }
            (
                Claim::Openssl {
                    identity,
                    key_tag,
                    bytes,
                    ..
                },
                Evidence::Openssl(extract),
            ) => {
                instance.encrypts(cipher, &openssl::key_tag_inputs(cipher, identity), key_tag);
                // Spare slots repeat the window's last block.
                for slot in 0..window::openssl_blocks(cipher) as u64 {
                    let (input, output) =
                        extract.pair((chunks.start + slot).min(chunks.end - 1), bytes);
                    instance.encrypts(cipher, &[input], &[output]);
                }
            }
            _ => unreachable!("each claim is given its own kind of evidence"),
        }
        instance
    }

    /// The file, the member, the whole range and the window, as far as they apply.
    fn subject(&self, window: usize) -> Vec<Vec<u8>> {
        let member = self.claim.member().map(|member| member as u64);
        let range = self
            .claim
            .range()
            .map(|range| [range.start, range.end, window as u64]);
        let numbers = member.into_iter().chain(range.into_iter().flatten());
        let file = self.claim.identity().map(Vec::from);
        file.into_iter()
            .chain(numbers.map(|number| number.to_string().into_bytes()))
            .collect()
    }
}

/// Adds each slot's counter, ciphertext and mask as inputs, and its shown bytes as outputs.
fn add_slots(
    instance: &mut Instance,
    cipher: &Cipher,
    chunks: &Range<u64>,
    nonce: &Value,
    ciphertext: &[u8],
    (start, bytes): (u64, &[u8]),
) {
    let domain = cipher.block_domain();
    let (size, stored_size) = (domain.chunk_bytes() as u64, domain.bytes());
    for slot in Slot::all(cipher) {
        // A spare slot repeats the window's first chunk, and shows none of it.
        let held = slot.chunk(chunks);
        let chunk = held.unwrap_or(chunks.start);
        let (mut plaintext, mut shown) = (vec![0; size as usize], 0..0);
        if held.is_some() {
            let (from, to) = (
                start.max(chunk * size),
                (start + bytes.len() as u64).min((chunk + 1) * size),
            );
            shown = (from - chunk * size) as usize..(to - chunk * size) as usize;
            plaintext[shown.clone()]
                .copy_from_slice(&bytes[(from - start) as usize..(to - start) as usize]);
        }
        let stored = &ciphertext[(chunk - start / size) as usize * stored_size..];
        let stored = domain.reduce(&domain.read_chunk(&stored[..stored.len().min(stored_size)]));
        let inputs = [Counter::input(domain, nonce, chunk), stored];
        instance.encrypts(cipher, &inputs, &[Value::from_be_bytes(&plaintext)]);
        instance.inputs.push(slot.mask(size as usize, &shown));
    }
}
