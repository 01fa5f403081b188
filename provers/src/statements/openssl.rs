//! `openssl`: the prover knows a key under which these blocks of an OpenSSL file are this text.
//!
//! In CBC, C_i = E_k(P_i xor C_(i-1)), so this is the `block` statement on several blocks. Only
//! recognisable text pins the key. Every window also shows a key tag, so that one claim cannot use
//! two keys.

use std::ops::Range;
use std::sync::Arc;

use keyproof_ciphers::{Algorithm, Cipher, Value};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, reject};
use super::parts::keyed::{self, Keyed};
use super::parts::passage;
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Windows};
use crate::files::encoding::{AnyReader, Writer};
use crate::files::openssl::{Extract, Secret};
use crate::files::sealed::Fragment;
use crate::files::sealed::keys::{self, tag_blocks};
use crate::{Error, Progress, Source};

struct Openssl(Cipher);

#[derive(Clone)]
struct Decrypted {
    cipher: Cipher,
    identity: [u8; 32],
    key_tag: Vec<Value>,
    /// With its padding, if it takes in the last block.
    text: Fragment,
}

pub(super) fn relation(cipher: &Cipher) -> Result<Arc<dyn Relation>, Error> {
    match matches!(cipher.algorithm(), Algorithm::Aes { .. }) {
        true => Ok(Arc::new(Openssl(cipher.clone()))),
        false => Err(Error::Usage(format!(
            "OpenSSL files take aes-192, aes-128 or aes-256, not {cipher}"
        ))),
    }
}

pub(crate) fn request(
    form: Form,
    source: &Source,
    cipher: &Cipher,
    secret: &Secret,
    range: Range<u64>,
    progress: &dyn Progress,
) -> Result<Request<'static>, Error> {
    let extract = Extract::read(source, &range, progress, Error::Usage)?;
    let key = secret.key_for(cipher, &extract)?;
    let keyed = cipher.with_key(&key)?;
    let decrypted = Decrypted {
        cipher: cipher.clone(),
        identity: extract.identity,
        key_tag: keys::encrypt_all(&keyed, &key_tag_inputs(cipher, &extract.identity))?,
        text: Fragment {
            start: range.start,
            bytes: extract.decrypt(&keyed)?.into(),
        },
    };
    let windows = Blocks::new(form, &decrypted, extract)?;
    Ok(Request::new(
        decrypted,
        windows,
        keyed::secret(form, cipher, &key),
    ))
}

fn key_tag_inputs(cipher: &Cipher, identity: &[u8; 32]) -> Vec<Value> {
    keys::tag_inputs(cipher, &[b"openssl", &identity[..]].concat())
}

fn window_blocks(form: Form, cipher: &Cipher) -> usize {
    match form.edge {
        Edge::Packed => form.version.openssl_blocks(cipher),
        Edge::Bits => form.version.bit_window_blocks(),
    }
}

fn netlist(circuit: Keyed, blocks: usize) -> Netlist {
    let count = tag_blocks(circuit.cipher) + blocks;
    circuit.blocks(count, "encryption")
}

impl Relation for Openssl {
    fn about(&self) -> About {
        About::cipher(&self.0)
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::encryption(&self.0)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        let circuit = Keyed::new("openssl", form, &self.0)?;
        Ok(netlist(circuit, window_blocks(form, &self.0)))
    }

    fn claim_bytes(&self, form: Form) -> usize {
        32 + passage::OVERHEAD + 16 * (tag_blocks(&self.0) + window_blocks(form, &self.0))
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Decrypted {
            cipher: self.0.clone(),
            identity: reader.array()?,
            key_tag: reader.values(self.0.block_domain(), tag_blocks(&self.0))?,
            text: passage::read(reader)?,
        }))
    }
}

impl Decrypted {
    fn windows(&self, form: Form) -> Vec<Range<u64>> {
        passage::windows(
            &self.cipher,
            &self.text.range(),
            window_blocks(form, &self.cipher),
        )
    }
}

struct Blocks {
    form: Form,
    claim: Decrypted,
    extract: Extract,
    encryptor: Encryptor,
    windows: Vec<Range<u64>>,
}

impl Blocks {
    fn new(form: Form, claim: &Decrypted, extract: Extract) -> Result<Self, Error> {
        Ok(Self {
            form,
            claim: claim.clone(),
            extract,
            encryptor: Encryptor::new(&claim.cipher)?,
            windows: claim.windows(form),
        })
    }

    /// A packed circuit has a fixed size, and its spare slots repeat the window's last block.
    fn slots(&self, window: usize) -> usize {
        match self.form.edge {
            Edge::Packed => window_blocks(self.form, &self.claim.cipher),
            Edge::Bits => (self.windows[window].end - self.windows[window].start) as usize,
        }
    }
}

impl Windows for Blocks {
    fn count(&self) -> usize {
        self.windows.len()
    }

    fn shape(&self, window: usize) -> Vec<u8> {
        self.slots(window).to_be_bytes().into()
    }

    fn netlist(&self, window: usize) -> Result<Netlist, Error> {
        let circuit = Keyed::sharing("openssl", self.form, &self.claim.cipher, &self.encryptor);
        Ok(netlist(circuit, self.slots(window)))
    }

    fn instance(&self, window: usize) -> Instance {
        let Decrypted {
            cipher,
            identity,
            key_tag,
            text,
        } = &self.claim;
        let (mut instance, edge, blocks) =
            (Instance::default(), self.form.edge, &self.windows[window]);
        instance.add_blocks(edge, cipher, &key_tag_inputs(cipher, identity), key_tag);
        for block in (blocks.start..).take(self.slots(window)) {
            let (input, output) = self.extract.pair(block.min(blocks.end - 1), &text.bytes);
            instance.add_blocks(edge, cipher, &[input], &[output]);
        }
        instance.about(identity, &[text.start, text.range().end, window as u64])
    }
}

impl Assertion for Decrypted {
    fn claim(&self) -> Claim {
        Claim::Openssl {
            identity: self.identity,
            key_tag: self.key_tag.clone(),
            start: self.text.start,
            bytes: self.text.bytes.to_vec(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.identity);
        for block in &self.key_tag {
            writer.value(self.cipher.block_domain(), block);
        }
        passage::write(&self.text, writer);
    }

    fn window_count(&self, form: Form) -> usize {
        self.windows(form).len()
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let source = examination.file();
        let expected = passage::Expected::take(&mut examination.expected);
        let examiner = examination.settle(Subject::FromFile(&self.cipher))?;
        let range = self.text.range();
        let extract = Extract::read(&source, &range, examiner.progress, Error::Rejected)?;
        if self.identity != extract.identity {
            return reject("it is about another file");
        }
        let Some(text) = extract.without_padding(&self.text.bytes) else {
            return reject("its last block does not end in padding");
        };
        // The range that was proved has the padding, and the one that is reported does not.
        let unpadded = range.start..range.start + text.len() as u64;
        (expected.check_range(&unpadded)).or_else(|_| expected.check_range(&range))?;
        expected.check_text(text)?;
        let mut findings = examiner.check(&Blocks::new(form, self, extract)?)?;
        findings.disclosed = Some(expected.disclose(range.start, text)?);
        Ok(findings)
    }
}
