//! `mac`: the prover knows a key under which this message has this tag.
//!
//! The tag pins the key, on a message that the verifier gives.

use std::sync::Arc;

use keyproof_ciphers::modes::{self, MacMode};
use keyproof_ciphers::{Cipher, Function, Key, Primitive, Value};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, compare, reject};
use super::hmac;
use super::parts::function::read_message;
use super::parts::keyed::{self, Keyed};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Single, Windows};
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};

/// The circuit grows with the message, by one encryption a chunk.
const MAX_CHUNKS_OF_BITS: u64 = 256;
const MAX_CHUNKS_OF_FIELD: u64 = 4096;

#[derive(Clone)]
pub(super) struct Mac {
    cipher: Cipher,
    pub(super) mode: MacMode,
    pub(super) bytes: u64,
}

struct Tagged {
    mac: Mac,
    tag: Value,
}

pub(super) fn max_bytes(cipher: &Cipher) -> u64 {
    let chunks = cipher
        .field()
        .map_or(MAX_CHUNKS_OF_BITS, |_| MAX_CHUNKS_OF_FIELD);
    chunks * cipher.block_domain().chunk_bytes() as u64
}

pub(super) fn read(reader: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    let cipher = match reader.name("the cipher's name")? {
        Primitive::Cipher(cipher) => cipher,
        Primitive::Function(Function::HmacSha256) => return hmac::read(reader),
        other => return Err(reader.malformed(format!("{other} is no MAC"))),
    };
    let mode = reader.name("the mode")?;
    Ok(Arc::new(Mac::new(&cipher, mode, reader.integer::<8>()?)?))
}

pub(crate) fn request(
    form: Form,
    cipher: &Cipher,
    key: &Key,
    mode: MacMode,
    message: &[u8],
) -> Result<Request<'static>, Error> {
    let tagged = Tagged {
        mac: Mac::new(cipher, mode, message.len() as u64)?,
        tag: modes::Mac::tag(&cipher.with_key(key)?, mode, message)?,
    };
    let windows = tagged.windows(form, message);
    Ok(Request::new(
        tagged,
        windows,
        keyed::secret(form, cipher, key),
    ))
}

impl Mac {
    pub(super) fn new(cipher: &Cipher, mode: MacMode, bytes: u64) -> Result<Self, Error> {
        let limit = max_bytes(cipher);
        if bytes > limit {
            return Err(Error::Usage(format!(
                "a proved MAC under {cipher} is limited to a message of {limit} bytes"
            )));
        }
        mode.check(cipher, bytes)?;
        let cipher = cipher.clone();
        Ok(Self {
            cipher,
            mode,
            bytes,
        })
    }
}

impl Relation for Mac {
    fn about(&self) -> About {
        let Self {
            cipher,
            mode,
            bytes,
        } = self;
        let mut writer = Writer::default();
        writer
            .string(cipher.name())
            .string(mode.to_string())
            .integer::<8>(*bytes);
        About {
            parameters: vec![mode.to_string(), bytes.to_string()],
            words: format!("under {cipher} ({mode}, {bytes} bytes)"),
            bytes: writer.0,
            ..About::cipher(cipher)
        }
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::encryption(&self.cipher)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        let (mut circuit, bytes) = (Keyed::new("mac", form, &self.cipher)?, self.bytes as usize);
        let chunks = (circuit.encryptor).input_message(&mut circuit.net, form.edge, bytes);
        let key = circuit.input_key();
        let tag = (circuit.encryptor).mac(&mut circuit.net, self.mode, &key, &chunks, bytes);
        circuit.output(&tag);
        Ok(circuit.net)
    }

    fn claim_bytes(&self, _: Form) -> usize {
        self.cipher.block_domain().bytes()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Tagged {
            mac: self.clone(),
            tag: reader.value(self.cipher.block_domain())?,
        }))
    }
}

impl Tagged {
    fn windows(&self, form: Form, message: &[u8]) -> impl Windows + use<> {
        let (mac, domain) = (self.mac.clone(), self.mac.cipher.block_domain());
        let instance = Instance {
            inputs: Encryptor::message_signals(form.edge, domain, message),
            outputs: form.edge.encode(domain, &self.tag),
            ..Instance::default()
        };
        Single(instance, move || mac.netlist(form))
    }
}

impl Assertion for Tagged {
    fn claim(&self) -> Claim {
        Claim::Mac {
            tag: self.tag.clone(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer.value(self.mac.cipher.block_domain(), &self.tag);
    }

    fn window_count(&self, _: Form) -> usize {
        1
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        examination.need_lengths_pinned()?;
        let (file, tag) = (examination.file(), examination.expected.tag.require());
        let (mode, proved) = (
            examination.expected.mode.take().unwrap_or_default(),
            self.mac.mode,
        );
        let examiner = examination.settle(Subject::Stated(&self.mac.cipher))?;
        if mode != proved {
            return reject(format!("it is about the mode {proved}, not {mode}"));
        }
        compare("tag", tag, &self.tag)?;
        examiner.check(&self.windows(form, &read_message(&file, self.mac.bytes)?))
    }
}
