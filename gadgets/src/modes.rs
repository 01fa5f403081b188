//! Modes of operation as gadgets.

use std::sync::Arc;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Domain, Value};

use crate::netlist::{Bit, Netlist, Word};
use crate::{Error, ciphers, signals};

/// Encrypts blocks inside a larger netlist. Blocks under one key share its schedule.
pub struct Encryptor {
    cipher: Cipher,
    netlist: Arc<Netlist>,
}

impl Encryptor {
    /// Builds the cipher's gadget, once.
    pub fn new(cipher: &Cipher) -> Result<Self, Error> {
        Ok(Self {
            cipher: cipher.clone(),
            netlist: Arc::new(ciphers::encryption(cipher)?),
        })
    }

    /// E_key(block).
    pub fn encrypt(&self, net: &mut Netlist, key: &Word, block: &Word) -> Word {
        net.call(&self.netlist, &[key.clone(), block.clone()])
            .remove(0)
    }

    /// Adds inputs for a message of `length` bytes, and returns its padded chunks.
    ///
    /// Only the message's real bytes are inputs, so the padding is not the prover's to choose.
    /// Bits are range-checked. Field elements are not: the verifier makes them from bytes.
    pub fn input_message(&self, net: &mut Netlist, length: usize) -> Vec<Word> {
        let domain = self.cipher.block_domain();
        let size = domain.chunk_bytes();
        let chunk = |start: usize| {
            let present = size.min(length - start);
            let padding = 8 * (size - present);
            match domain {
                Domain::Bits(width) => {
                    let mut bits = vec![Bit::ZERO; padding];
                    bits.extend(signals::input(net, Domain::Bits(8 * present)).bits());
                    bits.resize(width, Bit::ZERO);
                    Word::Bits(bits)
                }
                Domain::Field(_) => {
                    let element = net.input_element();
                    Word::Element(net.shifted_sum(&[(element, padding)]))
                }
            }
        };
        (0..length).step_by(size).map(chunk).collect()
    }

    /// The values of the inputs that [`input_message`](Self::input_message) adds.
    pub fn message_signals(domain: Domain, message: &[u8]) -> Vec<Value> {
        let split = |chunk: &[u8]| {
            signals::split(Domain::Bits(8 * chunk.len()), &Value::from_be_bytes(chunk))
        };
        message
            .chunks(domain.chunk_bytes())
            .flat_map(split)
            .collect()
    }

    /// The tag of a message of `length` bytes, from its padded chunks.
    pub fn mac(
        &self,
        net: &mut Netlist,
        mode: MacMode,
        key: &Word,
        chunks: &[Word],
        length: usize,
    ) -> Word {
        let domain = self.cipher.block_domain();
        let mut state = net.constant(domain, &Value::default());
        if mode == MacMode::Prefixed {
            let prefix = net.constant(domain, &Value::from(length as u64));
            state = self.encrypt(net.step("length"), key, &prefix);
        }
        for chunk in chunks {
            let input = net.step("chain").add(&state, chunk);
            state = self.encrypt(net, key, &input);
        }
        state
    }
}
