//! A circuit in which one secret key encrypts public blocks.

use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::{Netlist, Word};

use crate::Error;
use crate::statements::windows::Form;

pub(crate) struct Keyed<'a> {
    pub(crate) net: Netlist,
    pub(crate) cipher: &'a Cipher,
    pub(crate) encryptor: Encryptor,
    pub(crate) edge: Edge,
}

impl<'a> Keyed<'a> {
    pub(crate) fn new(name: &str, form: Form, cipher: &'a Cipher) -> Result<Self, Error> {
        Ok(Self::sharing(name, form, cipher, &Encryptor::new(cipher)?))
    }

    /// Circuits that share an encryptor share the work of lowering its cipher.
    pub(crate) fn sharing(
        name: &str,
        form: Form,
        cipher: &'a Cipher,
        encryptor: &Encryptor,
    ) -> Self {
        Self {
            net: Netlist::tuned(name, form.version.tuning()),
            cipher,
            encryptor: encryptor.clone(),
            edge: form.edge,
        }
    }

    pub(crate) fn input_blocks(&mut self, count: usize) -> Vec<Word> {
        (0..count)
            .map(|_| self.edge.input(&mut self.net, self.cipher.block_domain()))
            .collect()
    }

    /// Ends the public inputs, and adds the key.
    pub(crate) fn input_key(&mut self) -> Word {
        self.edge.end_public(&mut self.net);
        self.edge
            .input(self.net.step("key"), self.cipher.key_domain())
    }

    pub(crate) fn encrypt(&mut self, step: &'static str, key: &Word, block: &Word) -> Word {
        self.encryptor.encrypt(self.net.step(step), key, block)
    }

    pub(crate) fn output(&mut self, word: &Word) {
        self.edge.output(&mut self.net, word);
    }

    pub(crate) fn output_encryptions(&mut self, step: &'static str, key: &Word, blocks: &[Word]) {
        for block in blocks {
            let ciphertext = self.encrypt(step, key, block);
            self.output(&ciphertext);
        }
    }

    /// The whole circuit that shows the encryptions of `count` blocks.
    pub(crate) fn blocks(mut self, count: usize, step: &'static str) -> Netlist {
        let plaintexts = self.input_blocks(count);
        let key = self.input_key();
        self.output_encryptions(step, &key, &plaintexts);
        self.net
    }
}

/// What goes in the ports that [`Keyed::input_key`] adds.
pub(crate) fn secret(form: Form, cipher: &Cipher, key: &Key) -> Vec<Value> {
    form.edge.encode(cipher.key_domain(), key.expose())
}
