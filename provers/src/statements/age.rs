//! `age`: the prover holds the file key of this age file, and perhaps here is some of its text.
//!
//! The header's MAC pins the key: two keys with one MAC would be a collision of SHA-256. Every
//! window proves it, so all have one key. No stanza is opened, so nothing shows which recipient the
//! prover is.
//!
//! The claim shows the hash value after the MAC key's block in HMAC's inner hash. From that the
//! verifier hashes the header itself, so the circuit is the same for any number of recipients. It is
//! a hash of a key that serves for this header alone. Another MAC would need the outer hash value,
//! which stays secret, as do the MAC key and the payload key.

use std::sync::Arc;

use keyproof_ciphers::Value;
use keyproof_gadgets::netlist::{Bit, Netlist, Word};
use keyproof_gadgets::standard::hmac::Keyed;
use keyproof_gadgets::standard::sha256::{self, SCHEDULE_BYTES};
use keyproof_gadgets::standard::{chacha20, constant, hkdf};

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, reject};
use super::parts::bits_only;
use super::parts::hashing::{self, State};
use super::parts::keystream::{self, Claimed, Cut, Stretch};
use super::relation::{About, Assertion, Relation};
use super::windows::{Form, Instance, Windows};
use crate::Error;
use crate::files::age::file::{CHUNK_BYTES, File, Outline, chunk_nonce};
use crate::files::encoding::{AnyReader, Writer};
use crate::files::quote::{Quote, Quoter};
use crate::files::sealed::Fragment;

const NAME: &str = "age-v1";
/// Deriving the keys again in each window wastes 20%, and a window takes 27 MB of memory.
const CUT: Cut = Cut {
    block_bytes: 64,
    window_blocks: 128,
};

pub(super) struct Age;

struct Held {
    identity: [u8; 32],
    inner_state: State,
    excerpt: Option<Fragment>,
}

pub(super) fn read(_: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    Ok(Arc::new(Age))
}

#[cfg(feature = "age-identities")]
pub(crate) fn request(
    form: Form,
    opened: crate::files::age::opened::Opened,
) -> super::relation::Request<'static> {
    let held = Held {
        identity: opened.outline.identity,
        inner_state: hashing::keyed_states(&*opened.mac_key)[0],
        excerpt: opened.quote.as_ref().map(|quote| quote.text.clone()),
    };
    let windows = Payload::new(form, &held, &opened.outline, opened.quote);
    let secret = vec![Value::from_be_bytes(&*opened.file_key)];
    super::relation::Request::new(held, windows, secret)
}

/// HKDF, with its salt given as a key of HMAC.
fn derive(net: &mut Netlist, salt: &Keyed, file_key: &[Bit], info: &[u8]) -> Vec<Bit> {
    let extracted = salt.tag(net, file_key);
    hkdf::expand(net, &extracted, &constant(info), 32)
}

/// The public inputs are the schedule of the outer hash's last block and then, for an excerpt, the
/// payload's nonce as a key of HMAC, and each block's counter and nonce.
fn netlist(form: Form, stretch: Option<&Stretch>) -> Result<Netlist, Error> {
    let mut net = bits_only::netlist(NAME, form)?;
    let last_block = net.input_bits(8 * SCHEDULE_BYTES);
    let payload = stretch.map(|stretch| {
        let [inner, outer] = [256; 2].map(|width| net.input_bits(width));
        let place = |_| [32, 96].map(|width| net.input_bits(width));
        let places: Vec<_> = stretch.blocks.clone().map(place).collect();
        (stretch, Keyed { inner, outer }, places)
    });
    net.end_public_inputs();
    let file_key = net.input_bits(128);

    let [inner, outer] = hashing::keyed_states(&[]).map(|state| constant(&state));
    let mac_key = derive(&mut net, &Keyed { inner, outer }, &file_key, b"header");
    let Keyed { inner, outer } = Keyed::new(&mut net, &mac_key);
    let mac = sha256::compress_scheduled(net.step("header MAC"), &outer, &last_block);
    net.output(Word::Bits(inner));
    net.output(Word::Bits(mac));

    if let Some((stretch, nonce, places)) = payload {
        let key = derive(&mut net, &nonce, &file_key, b"payload");
        let block = |[counter, nonce]: &[Vec<Bit>; 2]| {
            chacha20::block(net.step("payload"), &key, counter, nonce)
        };
        let blocks: Vec<_> = places.iter().map(block).collect();
        stretch.output(&mut net, &blocks);
    }
    Ok(net)
}

impl Relation for Age {
    fn about(&self) -> About {
        About {
            cipher: None,
            name: NAME.into(),
            parameters: Vec::new(),
            words: format!("under {NAME}"),
            bytes: Vec::new(),
        }
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Err(bits_only::refusal(NAME))
    }

    /// That of the key alone.
    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        netlist(form, None)
    }

    fn claim_bytes(&self, _: Form) -> usize {
        32 + size_of::<State>() + 1
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Held {
            identity: reader.array()?,
            inner_state: reader.array()?,
            excerpt: keystream::read_excerpt(reader)?,
        }))
    }
}

struct Payload {
    form: Form,
    /// The values that every window starts with.
    header: Instance,
    nonce: [u8; 16],
    length: u64,
    quote: Option<Quote>,
}

impl Payload {
    fn new(form: Form, held: &Held, outline: &Outline, quote: Option<Quote>) -> Self {
        let digest = hashing::finish(&held.inner_state, &outline.header.text);
        let schedule = sha256::schedule(&hashing::blocks_after_key(&digest)[0]);
        let outputs = [held.inner_state, outline.header.mac];
        Self {
            form,
            header: Instance {
                inputs: vec![Value::from_be_bytes(&schedule)],
                outputs: outputs.map(|bytes| Value::from_be_bytes(&bytes)).into(),
                ..Instance::default()
            },
            nonce: outline.nonce,
            length: outline.length,
            quote,
        }
    }

    fn stretch(&self, window: usize) -> Option<Stretch<'_>> {
        self.quote.as_ref().map(|quote| CUT.window(quote, window))
    }
}

impl Windows for Payload {
    fn count(&self) -> usize {
        CUT.count(self.quote.as_ref().map(|quote| &quote.text))
            .max(1)
    }

    fn shape(&self, window: usize) -> Vec<u8> {
        self.stretch(window).map_or(Vec::new(), |own| own.shape())
    }

    fn netlist(&self, window: usize) -> Result<Netlist, Error> {
        netlist(self.form, self.stretch(window).as_ref())
    }

    fn instance(&self, window: usize) -> Instance {
        let (mut instance, chunk) = (self.header.clone(), CHUNK_BYTES as u64);
        let Some(stretch) = self.stretch(window) else {
            return instance;
        };
        let salt = hashing::keyed_states(&self.nonce).map(|state| Value::from_be_bytes(&state));
        instance.inputs.extend(salt);
        for offset in stretch.blocks.clone().map(|block| block * CUT.block_bytes) {
            // The verifier's own file says which chunk is the last.
            let nonce = chunk_nonce(offset, offset / chunk == (self.length - 1) / chunk);
            // Block 0 is Poly1305's key, so it is never shown.
            let counter = 1 + offset % chunk / CUT.block_bytes;
            (instance.inputs).extend([counter.into(), Value::from_be_bytes(&nonce)]);
        }
        instance.outputs.push(stretch.keystream());
        instance
    }
}

impl Assertion for Held {
    fn claim(&self) -> Claim {
        Claim::Age {
            identity: self.identity,
            excerpt: self.excerpt.clone(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.identity).bytes(&self.inner_state);
        keystream::write_excerpt(self.excerpt.as_ref(), writer);
    }

    fn window_count(&self, _: Form) -> usize {
        CUT.count(self.excerpt.as_ref()).max(1)
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let source = examination.file();
        let claimed = Claimed::take(self.excerpt.as_ref(), &mut examination.expected);
        let examiner = examination.settle(Subject::NoCipher)?;
        let passage = claimed.passage()?;
        let mut quoter = Quoter::new(passage.as_ref()).or_else(reject)?;
        let outline = File::open(&source, examiner.progress)?.read(|chunk| {
            quoter.take(chunk.start, chunk.ciphertext, chunk.ciphertext);
            Ok(())
        })?;
        if outline.identity != self.identity {
            return reject("it is about another file");
        }
        let quote = claimed.quote(quoter.finish(outline.length))?;
        claimed.disclose(examiner.check(&Payload::new(form, self, &outline, quote))?)
    }
}
