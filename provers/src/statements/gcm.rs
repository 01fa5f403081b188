//! `aead` under AES-GCM: the prover knows a key that accepts this message, and perhaps here is some
//! of its text.
//!
//! The tag pins the key, on a nonce, associated data and a ciphertext that the verifier gives. The
//! first window proves it: its circuit gives H and the tag's mask, which stay secret, and GHASH is a
//! [`Polynomial`] in H. GCM does not commit to its key, so a message's author can give it two. With
//! an excerpt every window shows the same key tag, so that one claim cannot use both.

use std::sync::Arc;

use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use keyproof_ciphers::{Cipher, Function, Value};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::{Bit, Netlist, Word};
use keyproof_gadgets::standard::gcm::subkey_and_mask;
use zeroize::Zeroizing;

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, compare, reject};
use super::parts::bits_only;
use super::parts::keystream::{self, Claimed, Cut, Stretch};
use super::polynomial::{Polynomial, Powers};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Windows};
use crate::files::encoding::{AnyReader, Writer};
use crate::files::gcm::{self, Aes, Block, MAX_CIPHERTEXT_BYTES, Message, Nonce};
use crate::files::quote::{PIECE_BYTES, Quote, Quoter};
use crate::files::sealed::{Fragment, Passage, keys};
use crate::{Error, Progress, Unit};

/// It stands where Ascon's statement has a length, which is never so large.
pub(super) const MARK: u64 = u64::MAX;
/// Associated data is held in memory.
pub(super) const MAX_DATA_BYTES: u64 = 1 << 24;
const CUT: Cut = Cut {
    block_bytes: 16,
    window_blocks: 256,
};

#[derive(Clone)]
pub(crate) struct Gcm {
    function: Function,
    aes: Cipher,
    pub(super) data_bytes: u64,
    pub(super) ciphertext_bytes: u64,
}

#[derive(Clone)]
struct Accepted {
    gcm: Gcm,
    nonce: Nonce,
    tag: Block,
    /// Of the associated data and the ciphertext.
    digest: [u8; 32],
    excerpt: Option<Fragment>,
    /// Empty with no excerpt.
    key_tag: Vec<Block>,
}

/// The mark has been read.
pub(super) fn read(reader: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    let key_bytes = reader.integer::<1>()? as usize;
    let (data_bytes, bytes) = (reader.integer::<8>()?, reader.integer::<8>()?);
    Ok(Arc::new(Gcm::new(key_bytes, data_bytes, bytes)?))
}

/// Refuses by name the nonces and tags that GCM allows and this statement does not.
pub(crate) fn nonce_and_tag(nonce: &[u8], tag: &[u8]) -> Result<(Nonce, Block), Error> {
    let refuse = |what: &str, given: usize, wanted: usize| {
        let bits = 8 * given;
        Error::Usage(format!(
            "a GCM {what} of {bits} bits is not supported; it must have {wanted}"
        ))
    };
    Ok((
        (nonce.try_into()).map_err(|_| refuse("nonce", nonce.len(), 96))?,
        (tag.try_into()).map_err(|_| refuse("tag", tag.len(), 128))?,
    ))
}

pub(crate) fn request(
    form: Form,
    key: &[u8],
    (nonce, tag): (Nonce, Block),
    message: Message,
    passage: Option<&Passage>,
    progress: &dyn Progress,
) -> Result<Request<'static>, Error> {
    let gcm = Gcm::new(
        key.len(),
        message.data.len() as u64,
        message.ciphertext_bytes,
    )?;
    let aes = Aes::new(key).expect("the statement has checked its length");
    let [subkey, mask] = &*aes.subkey_and_mask(&nonce);
    let mut quoter = Quoter::new(passage).map_err(Error::Usage)?;
    let mut hash = GHash::new(subkey.into());
    let mut buffer = Zeroizing::new(vec![[0; 16]; PIECE_BYTES / 16]);
    let digest = read_message(&message, progress, |blocks, ciphertext| {
        hash.update_padded(blocks.as_flattened());
        if let Some(piece) = ciphertext.filter(|(start, bytes)| quoter.wants(*start, bytes.len())) {
            quoter.take(piece.0, aes.decrypt(&nonce, piece, &mut buffer), piece.1);
        }
    })?;
    let unmasked: Zeroizing<Block> = Zeroizing::new(std::array::from_fn(|at| tag[at] ^ mask[at]));
    if hash.verify((&*unmasked).into()).is_err() {
        return Err(Error::WrongKey(match message.ends_with(&tag)? {
            true => "the file ends with the tag, and must hold the ciphertext alone".into(),
            false => "it does not give this tag for this nonce, associated data and ciphertext; any of them may be the wrong one".into(),
        }));
    }
    let quote = (quoter.finish(gcm.ciphertext_bytes)).map_err(Error::Usage)?;

    let mut powers = Zeroizing::new(Vec::new());
    let products = Powers::new(gcm.terms()).products;
    powers.reserve(2 + products.len());
    // The mask takes the place of the power 1, which is in no product.
    powers.extend([*mask, *subkey]);
    for [left, right] in products {
        let product = gcm::product(&powers[left], &powers[right]);
        powers.push(product);
    }
    let blocks = powers.iter().map(|block| &block[..]);
    let secret = [key].into_iter().chain(blocks).map(Value::from_be_bytes);

    let mut accepted = Accepted {
        gcm,
        nonce,
        tag,
        digest,
        excerpt: quote.as_ref().map(|quote| quote.text.clone()),
        key_tag: Vec::new(),
    };
    accepted.key_tag = accepted.key_tag_inputs();
    aes.encrypt(&mut accepted.key_tag);
    let windows = Blocks::new(form, &accepted, message, quote)?;
    Ok(Request::new(accepted, windows, secret.collect()))
}

fn read_message(
    message: &Message,
    progress: &dyn Progress,
    mut visit: impl FnMut(&[Block], Option<(u64, &[u8])>),
) -> Result<[u8; 32], Error> {
    progress.begin("reading", message.ciphertext_bytes, Unit::Bytes);
    message.read(|piece| {
        visit(piece.blocks, piece.ciphertext);
        progress.advance(piece.ciphertext.map_or(0, |(_, bytes)| bytes.len() as u64));
    })
}

impl Gcm {
    pub(crate) fn new(
        key_bytes: usize,
        data_bytes: u64,
        ciphertext_bytes: u64,
    ) -> Result<Self, Error> {
        let (function, aes) = match key_bytes {
            16 => (Function::Aes128Gcm, "aes-128"),
            32 => (Function::Aes256Gcm, "aes-256"),
            _ => {
                return Err(Error::Usage(format!(
                    "a key for AES-GCM has 16 or 32 bytes, not {key_bytes}"
                )));
            }
        };
        if data_bytes > MAX_DATA_BYTES || ciphertext_bytes > MAX_CIPHERTEXT_BYTES {
            return Err(Error::Usage(format!(
                "{function} is limited to {MAX_DATA_BYTES} bytes of associated data, and \
                 {MAX_CIPHERTEXT_BYTES} of ciphertext"
            )));
        }
        Ok(Self {
            function,
            aes: aes.parse()?,
            data_bytes,
            ciphertext_bytes,
        })
    }

    /// The message's blocks, its lengths, and last the tag.
    fn terms(&self) -> u64 {
        self.data_bytes.div_ceil(16) + self.ciphertext_bytes.div_ceil(16) + 2
    }

    fn key_bits(&self) -> usize {
        self.aes.key_domain().bits()
    }

    /// The public inputs are those of the key tag, and then the nonce or a stretch's counter blocks.
    fn circuit(
        &self,
        form: Form,
        aes: &Encryptor,
        key_tag_blocks: usize,
        stretch: Option<&Stretch>,
    ) -> Result<Netlist, Error> {
        let mut net = bits_only::netlist(self.function.name(), form)?;
        let count = key_tag_blocks + stretch.map_or(0, |own| own.blocks.clone().count());
        let inputs: Vec<_> = (0..count).map(|_| net.input_bits(128)).collect();
        let nonce = stretch.is_none().then(|| net.input_bits(96));
        net.end_public_inputs();
        let key = net.input_bits(self.key_bits());
        let secrets = nonce.map(|nonce| {
            let [mask, subkey] = [128; 2].map(|width| net.input_bits(width));
            // No gate reads the powers of H. The polynomial's constraints hold them.
            for _ in Powers::new(self.terms()).products {
                net.input_bits(128);
            }
            (nonce, [subkey, mask])
        });

        let encrypt = |block: Vec<Bit>| {
            let (key, block) = (Word::Bits(key.clone()), Word::Bits(block));
            aes.encrypt(net.step("encryption"), &key, &block)
                .bits()
                .to_vec()
        };
        let blocks: Vec<_> = inputs.into_iter().map(encrypt).collect();
        let (key_tag, keystream) = blocks.split_at(key_tag_blocks);
        for block in key_tag {
            net.output(Word::Bits(block.clone()));
        }
        stretch.inspect(|own| own.output(&mut net, keystream));
        if let Some((nonce, given)) = secrets {
            // Each difference is an output of zero, so the secret inputs are the key's own.
            let computed = subkey_and_mask(&mut net, aes, &key, &nonce);
            for (given, computed) in given.iter().zip(computed) {
                let difference = net.xor_each(given, &computed);
                net.output(Word::Bits(difference));
            }
        }
        Ok(net)
    }
}

impl Relation for Gcm {
    fn about(&self) -> About {
        let (data, bytes, mut writer) = (self.data_bytes, self.ciphertext_bytes, Writer::default());
        (writer.integer::<8>(MARK)).integer::<1>(self.key_bits() as u64 / 8);
        writer.integer::<8>(data).integer::<8>(bytes);
        let name = self.function.to_string();
        About {
            cipher: None,
            parameters: vec![data.to_string(), bytes.to_string()],
            words: format!("under {name} ({bytes} bytes, and {data} of associated data)"),
            name,
            bytes: writer.0,
        }
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Err(bits_only::refusal(self.function.name()))
    }

    /// That of the tag alone.
    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        self.circuit(form, &Encryptor::new(&self.aes)?, 0, None)
    }

    fn claim_bytes(&self, _: Form) -> usize {
        size_of::<Nonce>() + size_of::<Block>() + 32 + 1
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        let mut accepted = Accepted {
            gcm: self.clone(),
            nonce: reader.array()?,
            tag: reader.array()?,
            digest: reader.array()?,
            excerpt: keystream::read_excerpt(reader)?,
            key_tag: Vec::new(),
        };
        for _ in accepted.key_tag_inputs() {
            accepted.key_tag.push(reader.array()?);
        }
        Ok(Arc::new(accepted))
    }
}

impl Accepted {
    /// Nobody can steer them, so none is H's input, or has this nonce, but by a chance of 2^-96.
    fn key_tag_inputs(&self) -> Vec<Block> {
        let subject = [b"gcm", &self.nonce[..], &self.tag, &self.digest].concat();
        let inputs = keys::tag_inputs(&self.gcm.aes, &subject).into_iter();
        let block = |input: Value| input.to_be_bytes(16).as_chunks().0[0];
        inputs
            .filter(|_| self.excerpt.is_some())
            .map(block)
            .collect()
    }
}

struct Blocks {
    form: Form,
    claim: Accepted,
    aes: Encryptor,
    message: Arc<Message>,
    quote: Option<Quote>,
}

impl Blocks {
    fn new(
        form: Form,
        claim: &Accepted,
        message: Message,
        quote: Option<Quote>,
    ) -> Result<Self, Error> {
        Ok(Self {
            form,
            claim: claim.clone(),
            aes: Encryptor::new(&claim.gcm.aes)?,
            message: Arc::new(message),
            quote,
        })
    }

    fn stretch(&self, window: usize) -> Option<Stretch<'_>> {
        Some(CUT.window(self.quote.as_ref()?, window.checked_sub(1)?))
    }

    /// GHASH plus the tag, whose value at H is the mask.
    fn polynomial(&self) -> Polynomial {
        let (message, tag, digest) = (self.message.clone(), self.claim.tag, self.claim.digest);
        let coefficients = move |take: &mut dyn FnMut(&[Block])| {
            if message.read(|piece| take(piece.blocks))? != digest {
                return Err(Error::Usage(
                    "the ciphertext changed while it was being read".into(),
                ));
            }
            take(&[tag]);
            Ok(())
        };
        Polynomial {
            first_bit: self.claim.gcm.key_bits(),
            terms: self.claim.gcm.terms(),
            digest: blake3::hash(&[&digest[..], &tag].concat()).into(),
            coefficients: Arc::new(coefficients),
        }
    }
}

impl Windows for Blocks {
    fn count(&self) -> usize {
        self.claim.window_count(self.form)
    }

    fn shape(&self, window: usize) -> Vec<u8> {
        let tag_alone = || vec![self.claim.key_tag.len() as u8];
        self.stretch(window)
            .map_or_else(tag_alone, |own| own.shape())
    }

    fn netlist(&self, window: usize) -> Result<Netlist, Error> {
        let (blocks, stretch) = (self.claim.key_tag.len(), self.stretch(window));
        (self.claim.gcm).circuit(self.form, &self.aes, blocks, stretch.as_ref())
    }

    fn instance(&self, window: usize) -> Instance {
        let (claim, value) = (&self.claim, |block: &Block| Value::from_be_bytes(block));
        let mut instance = Instance {
            inputs: claim.key_tag_inputs().iter().map(value).collect(),
            outputs: claim.key_tag.iter().map(value).collect(),
            ..Instance::default()
        };
        if let Some(stretch) = self.stretch(window) {
            let counter = |number| value(&gcm::counter_block(&claim.nonce, number));
            instance.inputs.extend(stretch.blocks.clone().map(counter));
            instance.outputs.push(stretch.keystream());
        } else {
            instance.inputs.push(Value::from_be_bytes(&claim.nonce));
            instance.outputs.extend([0.into(), 0.into()]);
            instance.polynomial = Some(self.polynomial());
        }
        instance
    }
}

impl Assertion for Accepted {
    fn claim(&self) -> Claim {
        Claim::Aead {
            nonce: Value::from_be_bytes(&self.nonce),
            tag: Value::from_be_bytes(&self.tag),
            excerpt: self.excerpt.clone(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer
            .bytes(&self.nonce)
            .bytes(&self.tag)
            .bytes(&self.digest);
        keystream::write_excerpt(self.excerpt.as_ref(), writer);
        writer.bytes(self.key_tag.as_flattened());
    }

    fn window_count(&self, _: Form) -> usize {
        1 + CUT.count(self.excerpt.as_ref())
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let source = examination.file();
        let expected = &mut examination.expected;
        let (nonce, tag) = (expected.nonce.require(), expected.tag.require());
        let data = expected.associated_data.take().unwrap_or_default();
        let claimed = Claimed::take(self.excerpt.as_ref(), expected);
        let examiner = examination.settle(Subject::Named(self.gcm.function.name()))?;
        compare("nonce", nonce, &Value::from_be_bytes(&self.nonce))?;
        compare("tag", tag, &Value::from_be_bytes(&self.tag))?;
        let passage = claimed.passage()?;
        let message = Message::new(data, &source, self.gcm.ciphertext_bytes)?;
        for (what, proved, given) in [
            (
                "associated data",
                self.gcm.data_bytes,
                message.data.len() as u64,
            ),
            (
                "ciphertext",
                self.gcm.ciphertext_bytes,
                message.ciphertext_bytes,
            ),
        ] {
            if proved != given {
                let other = if given < proved { "fewer" } else { "more" };
                return reject(format!(
                    "it is about {proved} bytes of {what}, and was given {other}"
                ));
            }
        }
        let mut quoter = Quoter::new(passage.as_ref()).or_else(reject)?;
        let digest = read_message(&message, examiner.progress, |_, ciphertext| {
            ciphertext.inspect(|(start, bytes)| quoter.take(*start, bytes, bytes));
        })?;
        if digest != self.digest {
            return reject("it is about another ciphertext, or other associated data");
        }
        let quote = claimed.quote(quoter.finish(message.ciphertext_bytes))?;
        claimed.disclose(examiner.check(&Blocks::new(form, self, message, quote)?)?)
    }
}
