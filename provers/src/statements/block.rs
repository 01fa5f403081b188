//! `block`: the prover knows a key that encrypts this plaintext to this ciphertext.
//!
//! The pair pins the key, so the verifier must state both halves, and the cipher.

use std::slice;
use std::sync::Arc;

use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, compare};
use super::parts::keyed::{self, Keyed};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Single, Windows};
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};

struct Block(Cipher);

struct Pair {
    cipher: Cipher,
    plaintext: Value,
    ciphertext: Value,
}

pub(super) fn relation(cipher: &Cipher) -> Result<Arc<dyn Relation>, Error> {
    Ok(Arc::new(Block(cipher.clone())))
}

/// The statement's circuit, on any number of blocks under one key.
pub(crate) fn netlist(form: Form, cipher: &Cipher, blocks: usize) -> Result<Netlist, Error> {
    Ok(Keyed::new("block", form, cipher)?.blocks(blocks, "encryption"))
}

pub(crate) fn request(
    form: Form,
    cipher: &Cipher,
    key: &Key,
    plaintext: &Value,
) -> Result<Request<'static>, Error> {
    let pair = Pair {
        cipher: cipher.clone(),
        ciphertext: cipher.with_key(key)?.encrypt(plaintext)?,
        plaintext: plaintext.clone(),
    };
    let windows = pair.windows(form);
    Ok(Request::new(
        pair,
        windows,
        keyed::secret(form, cipher, key),
    ))
}

impl Relation for Block {
    fn about(&self) -> About {
        About::cipher(&self.0)
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::encryption(&self.0)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        netlist(form, &self.0, 1)
    }

    fn claim_bytes(&self, _: Form) -> usize {
        2 * self.0.block_domain().bytes()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Pair {
            cipher: self.0.clone(),
            plaintext: reader.value(self.0.block_domain())?,
            ciphertext: reader.value(self.0.block_domain())?,
        }))
    }
}

impl Pair {
    fn windows(&self, form: Form) -> impl Windows + use<> {
        let (mut instance, cipher) = (Instance::default(), self.cipher.clone());
        let [plaintext, ciphertext] = [&self.plaintext, &self.ciphertext].map(slice::from_ref);
        instance.add_blocks(form.edge, &cipher, plaintext, ciphertext);
        Single(instance, move || netlist(form, &cipher, 1))
    }
}

impl Assertion for Pair {
    fn claim(&self) -> Claim {
        Claim::Block {
            plaintext: self.plaintext.clone(),
            ciphertext: self.ciphertext.clone(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        let domain = self.cipher.block_domain();
        writer
            .value(domain, &self.plaintext)
            .value(domain, &self.ciphertext);
    }

    fn window_count(&self, _: Form) -> usize {
        1
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let plaintext = examination.expected.plaintext.require();
        let ciphertext = examination.expected.ciphertext.require();
        let examiner = examination.settle(Subject::Stated(&self.cipher))?;
        compare("plaintext", plaintext, &self.plaintext)?;
        compare("ciphertext", ciphertext, &self.ciphertext)?;
        examiner.check(&self.windows(form))
    }
}
