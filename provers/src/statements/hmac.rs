//! `mac` under HMAC-SHA-256: the prover knows a secret under which this message has this tag.
//!
//! The tag pins the secret, on a message that the verifier gives. The circuit takes the block that
//! HMAC makes of a secret, padded or hashed, so every length has the same circuit. Any block is the
//! block of some secret: itself. No hash value but the tag is shown.

use std::sync::Arc;

use hmac::{Hmac, KeyInit, Mac};
use keyproof_ciphers::{Domain, Value};
use keyproof_gadgets::netlist::{Netlist, Word};
use keyproof_gadgets::standard::hmac::Keyed;
use keyproof_gadgets::standard::sha256::{self, BLOCK_BYTES, SCHEDULE_BYTES};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, compare};
use super::parts::function::read_message;
use super::parts::{bits_only, hashing};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Single, Windows};
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};

pub(super) const NAME: &str = "hmac-sha256";
/// The hash is one chain, so it is one window, and that has room for little more.
pub(super) const MAX_BYTES: u64 = 32_000;
const TAG: Domain = Domain::Bits(256);

#[derive(Clone, Copy)]
pub(super) struct HmacSha256 {
    pub(super) bytes: u64,
}

struct Tagged {
    mac: HmacSha256,
    tag: Value,
}

/// The cipher's name has been read.
pub(super) fn read(reader: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    Ok(Arc::new(HmacSha256::new(reader.integer::<8>()?)?))
}

pub(crate) fn request(
    form: Form,
    secret: &[u8],
    message: &[u8],
) -> Result<Request<'static>, Error> {
    let mut block = Zeroizing::new([0; BLOCK_BYTES]);
    match secret.len() > BLOCK_BYTES {
        true => block[..32].copy_from_slice(&Sha256::digest(secret)),
        false => block[..secret.len()].copy_from_slice(secret),
    }
    let mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes any key");
    let tagged = Tagged {
        mac: HmacSha256::new(message.len() as u64)?,
        tag: Value::from_be_bytes(&mac.chain_update(message).finalize().into_bytes()),
    };
    let windows = tagged.windows(form, message);
    let secret = vec![Value::from_be_bytes(&*block)];
    Ok(Request::new(tagged, windows, secret))
}

impl HmacSha256 {
    pub(super) fn new(bytes: u64) -> Result<Self, Error> {
        match bytes <= MAX_BYTES {
            true => Ok(Self { bytes }),
            false => Err(Error::Usage(format!(
                "a proved MAC under {NAME} is limited to a message of {MAX_BYTES} bytes"
            ))),
        }
    }
}

impl Relation for HmacSha256 {
    fn about(&self) -> About {
        let (bytes, mut writer) = (self.bytes, Writer::default());
        writer.string(NAME).integer::<8>(bytes);
        About {
            cipher: None,
            name: NAME.into(),
            parameters: vec![bytes.to_string()],
            words: format!("under {NAME} ({bytes} bytes)"),
            bytes: writer.0,
        }
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Err(bits_only::refusal(NAME))
    }

    /// Its public inputs are the schedules of the padded message, which the verifier computes.
    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        let mut net = bits_only::netlist(NAME, form)?;
        let blocks = (self.bytes as usize + 9).div_ceil(BLOCK_BYTES);
        let schedules = (0..blocks).map(|_| net.input_bits(8 * SCHEDULE_BYTES));
        let schedules: Vec<_> = schedules.collect();
        net.end_public_inputs();
        let key = net.input_bits(8 * BLOCK_BYTES);
        let Keyed { mut inner, outer } = Keyed::new(&mut net, &key);
        for schedule in &schedules {
            inner = sha256::compress_scheduled(net.step("inner hash"), &inner, schedule);
        }
        let tag = sha256::finish(net.step("outer hash"), &outer, 1, &inner);
        net.output(Word::Bits(tag));
        Ok(net)
    }

    fn claim_bytes(&self, _: Form) -> usize {
        TAG.bytes()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Tagged {
            mac: *self,
            tag: reader.value(TAG)?,
        }))
    }
}

impl Tagged {
    fn windows(&self, form: Form, message: &[u8]) -> impl Windows + use<> {
        let (blocks, mac) = (hashing::blocks_after_key(message), self.mac);
        let schedule = |block| Value::from_be_bytes(&sha256::schedule(block));
        let instance = Instance {
            inputs: blocks.iter().map(schedule).collect(),
            outputs: vec![self.tag.clone()],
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
        writer.value(TAG, &self.tag);
    }

    fn window_count(&self, _: Form) -> usize {
        1
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let (file, tag) = (examination.file(), examination.expected.tag.require());
        let examiner = examination.settle(Subject::StatedName(NAME))?;
        compare("tag", tag, &self.tag)?;
        examiner.check(&self.windows(form, &read_message(&file, self.mac.bytes)?))
    }
}
