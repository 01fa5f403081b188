//! `aead`: the prover knows a key under which Ascon-AEAD128 accepts this message.
//!
//! The tag pins the key, on a nonce, associated data and a ciphertext that the verifier gives.

use std::sync::Arc;

use keyproof_ciphers::lightweight::ascon::{self, AEAD_DOMAIN, AEAD_NAME};
use keyproof_ciphers::{Domain, Key, Value};
use keyproof_gadgets::ciphers;
use keyproof_gadgets::netlist::{Netlist, Word};

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, compare, reject};
use super::gcm;
use super::parts::function;
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Single, Windows};
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};

pub(super) const MAX_BYTES: u64 = 4096;

#[derive(Clone, Copy)]
pub(super) struct Aead {
    pub(super) data_bytes: u64,
    pub(super) ciphertext_bytes: u64,
}

struct Accepted {
    aead: Aead,
    nonce: Value,
    tag: Value,
}

pub(super) fn read(reader: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    match reader.integer::<8>()? {
        gcm::MARK => gcm::read(reader),
        data_bytes => Ok(Arc::new(Aead::new(data_bytes, reader.integer::<8>()?)?)),
    }
}

pub(crate) fn request(
    form: Form,
    key: &Key,
    nonce: &Value,
    [data, ciphertext]: [&[u8]; 2],
    tag: &Value,
) -> Result<Request<'static>, Error> {
    let accepted = Accepted {
        aead: Aead::new(data.len() as u64, ciphertext.len() as u64)?,
        nonce: nonce.clone(),
        tag: tag.clone(),
    };
    if ascon::Aead::new(key, nonce, data)?
        .decrypt(ciphertext, tag)
        .is_none()
    {
        return Err(Error::WrongKey(
            "it does not give this message this tag".into(),
        ));
    }
    let windows = accepted.windows(form, [data, ciphertext]);
    let secret = form.edge.encode(AEAD_DOMAIN, key.expose());
    Ok(Request::new(accepted, windows, secret))
}

impl Aead {
    pub(super) fn new(data_bytes: u64, ciphertext_bytes: u64) -> Result<Self, Error> {
        match data_bytes.saturating_add(ciphertext_bytes) <= MAX_BYTES {
            true => Ok(Self {
                data_bytes,
                ciphertext_bytes,
            }),
            false => Err(Error::Usage(format!(
                "the aead statement is limited to {MAX_BYTES} bytes of associated data and ciphertext"
            ))),
        }
    }
}

impl Relation for Aead {
    fn about(&self) -> About {
        let (data, bytes, mut writer) = (self.data_bytes, self.ciphertext_bytes, Writer::default());
        writer.integer::<8>(data).integer::<8>(bytes);
        About {
            cipher: None,
            name: AEAD_NAME.into(),
            parameters: vec![data.to_string(), bytes.to_string()],
            words: format!("under {AEAD_NAME} ({bytes} bytes, and {data} of associated data)"),
            bytes: writer.0,
        }
    }

    /// The tag from the key, the nonce, the associated data and the ciphertext, of which an empty
    /// one is left out.
    fn function(&self, _: Form) -> Result<Netlist, Error> {
        let mut net = Netlist::new(AEAD_NAME);
        let lengths = [16, 16, self.data_bytes, self.ciphertext_bytes];
        let [key, nonce, data, ciphertext] = lengths.map(|bytes| match bytes {
            0 => Vec::new(),
            _ => net.input_bits(8 * bytes as usize),
        });
        let tag = ciphers::ascon::aead_tag(&mut net, &key, &nonce, &data, &ciphertext);
        net.output(Word::Bits(tag));
        Ok(net)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        Ok(function::netlist("aead", form, self.function(form)?, &[0]))
    }

    fn claim_bytes(&self, _: Form) -> usize {
        2 * AEAD_DOMAIN.bytes()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Accepted {
            aead: *self,
            nonce: reader.value(AEAD_DOMAIN)?,
            tag: reader.value(AEAD_DOMAIN)?,
        }))
    }
}

impl Accepted {
    fn windows(&self, form: Form, texts: [&[u8]; 2]) -> impl Windows + use<> {
        let (mut instance, aead) = (Instance::default(), self.aead);
        instance.add_output(form.edge, AEAD_DOMAIN, &self.tag);
        instance.add_input(form.edge, AEAD_DOMAIN, &self.nonce);
        for bytes in texts.into_iter().filter(|bytes| !bytes.is_empty()) {
            let value = Value::from_be_bytes(bytes);
            instance.add_input(form.edge, Domain::Bits(8 * bytes.len()), &value);
        }
        Single(instance, move || aead.netlist(form))
    }
}

impl Assertion for Accepted {
    fn claim(&self) -> Claim {
        Claim::Aead {
            nonce: self.nonce.clone(),
            tag: self.tag.clone(),
            excerpt: None,
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer
            .value(AEAD_DOMAIN, &self.nonce)
            .value(AEAD_DOMAIN, &self.tag);
    }

    fn window_count(&self, _: Form) -> usize {
        1
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        examination.need_lengths_pinned()?;
        let file = examination.file();
        let expected = &mut examination.expected;
        let (nonce, tag) = (expected.nonce.require(), expected.tag.require());
        let data = expected.associated_data.take().unwrap_or_default();
        let examiner = examination.settle(Subject::Named(AEAD_NAME))?;
        compare("nonce", nonce, &self.nonce)?;
        compare("tag", tag, &self.tag)?;
        if data.len() as u64 != self.aead.data_bytes {
            return reject(format!(
                "it is about {} bytes of associated data, not {}",
                self.aead.data_bytes,
                data.len()
            ));
        }
        let ciphertext = function::read_message(&file, self.aead.ciphertext_bytes)?;
        examiner.check(&self.windows(form, [&data, &ciphertext]))
    }
}
