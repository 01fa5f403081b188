//! Modes of operation as gadgets.

use std::sync::Arc;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Domain, Value};

use crate::edge::Edge;
use crate::netlist::{Bit, Netlist, Word};
use crate::{Error, ciphers};

/// Encrypts blocks inside a larger netlist. Blocks under one key share its schedule.
#[derive(Clone)]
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
    pub fn input_message(&self, net: &mut Netlist, edge: Edge, length: usize) -> Vec<Word> {
        let domain = self.cipher.block_domain();
        let size = domain.chunk_bytes();
        let chunk = |start: usize| {
            let present = size.min(length - start);
            let padding = 8 * (size - present);
            match domain {
                Domain::Bits(width) => {
                    let mut bits = vec![Bit::ZERO; padding];
                    bits.extend(edge.input(net, Domain::Bits(8 * present)).bits());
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
    pub fn message_signals(edge: Edge, domain: Domain, message: &[u8]) -> Vec<Value> {
        let split =
            |chunk: &[u8]| edge.encode(Domain::Bits(8 * chunk.len()), &Value::from_be_bytes(chunk));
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
        let mut chunks = chunks.to_vec();
        if mode == MacMode::Cmac {
            self.finish_cmac_message(net, key, &mut chunks, length);
        }
        for chunk in &chunks {
            let input = net.step("chain").add(&state, chunk);
            state = self.encrypt(net, key, &input);
        }
        state
    }

    /// Pads the last block unless it is whole, and adds the subkey that says which it was.
    fn finish_cmac_message(
        &self,
        net: &mut Netlist,
        key: &Word,
        blocks: &mut Vec<Word>,
        length: usize,
    ) {
        let zero = Word::Bits(vec![Bit::ZERO; 128]);
        let encrypted = self.encrypt(net.step("subkey"), key, &zero);
        let mut subkey = double(net, encrypted.bits());
        let mut last = blocks.pop().unwrap_or(zero).bits().to_vec();
        if length == 0 || !length.is_multiple_of(16) {
            last[127 - 8 * (length % 16)] = Bit::ONE;
            subkey = double(net, &subkey);
        }
        blocks.push(Word::Bits(net.xor_each(&last, &subkey)));
    }
}

/// Times x, modulo x^128 + x^7 + x^2 + x + 1.
fn double(net: &mut Netlist, block: &[Bit]) -> Vec<Bit> {
    let mut doubled = block.to_vec();
    doubled.rotate_right(1);
    for bit in [1, 2, 7] {
        doubled[bit] = net.xor([doubled[bit], block[127]]);
    }
    doubled
}
