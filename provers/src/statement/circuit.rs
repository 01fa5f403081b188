//! Each statement as a netlist. `crate::claim` lays out values in the same order.

use keyproof_ciphers::{Cipher, Domain};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::{Netlist, Word};
use keyproof_gadgets::signals;

use super::window::{self, Slot};
use super::{Statement, StatementKind};
use crate::Error;
use crate::files::sealed::keys::{member_key_blocks, tag_blocks};

impl Statement {
    /// The circuit. Its last public input is the context, and its private inputs are the secret.
    pub fn netlist(&self) -> Result<Netlist, Error> {
        let Some(cipher) = self.cipher() else {
            return self.function_netlist();
        };
        let mut circuit = Circuit::new(&self.kind.to_string(), cipher)?;
        match (self.kind, self.mac) {
            (_, Some((mode, bytes))) => {
                let chunks = circuit
                    .encryptor
                    .input_message(&mut circuit.net, bytes as usize);
                let key = circuit.context_and_key();
                let tag =
                    circuit
                        .encryptor
                        .mac(&mut circuit.net, mode, &key, &chunks, bytes as usize);
                signals::output(&mut circuit.net, &tag);
            }
            (StatementKind::Block, _) => circuit.blocks(1, "encryption"),
            (StatementKind::Key, _) => circuit.blocks(tag_blocks(cipher), "tag"),
            (StatementKind::Openssl, _) => {
                circuit.blocks(
                    tag_blocks(cipher) + window::openssl_blocks(cipher),
                    "encryption",
                );
            }
            (StatementKind::Member, _) => circuit.member(),
            _ => circuit.excerpt(),
        }
        Ok(circuit.net)
    }
}

/// The `block` statement on several blocks under one key.
pub(super) fn blocks_netlist(cipher: &Cipher, blocks: usize) -> Result<Netlist, Error> {
    let mut circuit = Circuit::new("block", cipher)?;
    circuit.blocks(blocks, "encryption");
    Ok(circuit.net)
}

/// Adds the last public input.
pub(super) fn end_with_context(net: &mut Netlist) {
    let context = net.input_element();
    // Some provers bind only the public inputs that a constraint mentions.
    net.step("context").product(context, context);
    net.end_public_inputs();
}

struct Circuit<'a> {
    net: Netlist,
    cipher: &'a Cipher,
    encryptor: Encryptor,
}

impl<'a> Circuit<'a> {
    fn new(name: &str, cipher: &'a Cipher) -> Result<Self, Error> {
        Ok(Self {
            net: Netlist::new(name),
            cipher,
            encryptor: Encryptor::new(cipher)?,
        })
    }

    fn input_blocks(&mut self, count: usize) -> Vec<Word> {
        (0..count)
            .map(|_| signals::input(&mut self.net, self.cipher.block_domain()))
            .collect()
    }

    /// Ends the public inputs with the context, and adds the key.
    fn context_and_key(&mut self) -> Word {
        end_with_context(&mut self.net);
        signals::input(self.net.step("key"), self.cipher.key_domain())
    }

    fn output_encryptions(&mut self, step: &'static str, key: &Word, blocks: &[Word]) {
        for block in blocks {
            let ciphertext = self.encryptor.encrypt(self.net.step(step), key, block);
            signals::output(&mut self.net, &ciphertext);
        }
    }

    fn blocks(&mut self, count: usize, step: &'static str) {
        let plaintexts = self.input_blocks(count);
        let key = self.context_and_key();
        self.output_encryptions(step, &key, &plaintexts);
    }

    /// Outputs the tag, which pins the file key, and derives a member's key from that same key.
    fn tag_and_member_key(&mut self, inputs: &[Word]) -> Word {
        let file_key = self.context_and_key();
        let (tag_inputs, key_inputs) = inputs.split_at(tag_blocks(self.cipher));
        self.output_encryptions("tag", &file_key, tag_inputs);
        let derive = |input| {
            self.encryptor
                .encrypt(self.net.step("member key"), &file_key, input)
        };
        let mut blocks: Vec<Word> = key_inputs.iter().map(derive).collect();
        match self.cipher.key_domain() {
            Domain::Bits(width) => Word::Bits(
                blocks
                    .iter()
                    .flat_map(Word::bits)
                    .copied()
                    .take(width)
                    .collect(),
            ),
            Domain::Field(_) => blocks.remove(0),
        }
    }

    fn derivation_inputs(&mut self) -> Vec<Word> {
        self.input_blocks(tag_blocks(self.cipher) + member_key_blocks(self.cipher))
    }

    fn member(&mut self) {
        let inputs = self.derivation_inputs();
        let member_key = self.tag_and_member_key(&inputs);
        signals::output(&mut self.net, &member_key);
    }

    fn excerpt(&mut self) {
        let inputs = self.derivation_inputs();
        let slots = Slot::all(self.cipher)
            .map(|slot| (slot, self.input_blocks(2), self.net.input_element()));
        let slots: Vec<_> = slots.collect();
        let member_key = self.tag_and_member_key(&inputs);
        for (slot, blocks, mask) in slots {
            let [counter, ciphertext] = [&blocks[0], &blocks[1]];
            let keystream =
                self.encryptor
                    .encrypt(self.net.step("keystream"), &member_key, counter);
            let net = self.net.step("mask");
            let plaintext = match (ciphertext, &keystream) {
                (Word::Element(c), Word::Element(k)) => Word::Element(net.difference(*c, *k)),
                _ => net.add(ciphertext, &keystream),
            };
            for signal in slot.apply_mask(net, self.cipher.block_domain(), &plaintext, mask) {
                net.output(Word::Element(signal));
            }
        }
    }
}
