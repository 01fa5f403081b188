//! What a proof asserts, and the public signals that follow from it and from the file.

use std::io::Read;
use std::ops::Range;

use keyproof_ciphers::lightweight::ascon::AEAD_DOMAIN;
use keyproof_ciphers::modes::Counter;
use keyproof_ciphers::{Cipher, Domain, Key, Value};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::signals;

use crate::encoding::{Reader, Writer};
use crate::openssl::{self, Extract};
use crate::sealed::{self, Part, SealedFile, keys};
use crate::statement::signals_of;
use crate::statement::window::{self, Slot};
use crate::{Error, Statement, StatementKind};

/// An excerpt is held in memory, and one this long would take days to prove.
pub(crate) const MAX_EXCERPT_BYTES: usize = 1 << 24;

/// What a proof says. It means nothing until a [`Verifier`](crate::Verifier) has accepted it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Claim {
    /// Some key encrypts `plaintext` to `ciphertext`.
    #[non_exhaustive]
    Block { plaintext: Value, ciphertext: Value },
    /// Some key gives the message this `tag`.
    #[non_exhaustive]
    Mac { tag: Value },
    /// The prover holds the key of the sealed file with the identity `file`.
    #[non_exhaustive]
    Key { file: [u8; 32] },
    /// `key` opens member number `member` of that file.
    #[non_exhaustive]
    Member {
        file: [u8; 32],
        member: usize,
        key: Key,
    },
    /// That member holds `bytes`, from offset `start`.
    #[non_exhaustive]
    Excerpt {
        file: [u8; 32],
        member: usize,
        start: u64,
        bytes: Vec<u8>,
    },
    /// Under the key that has `key_tag`, the OpenSSL file with the identity `file` holds `bytes`,
    /// from offset `start`.
    #[non_exhaustive]
    Openssl {
        file: [u8; 32],
        key_tag: Vec<Value>,
        start: u64,
        bytes: Vec<u8>,
    },
    /// On some secret inputs and these `public` ones, in order, the circuit gives these `outputs`.
    #[non_exhaustive]
    Circuit {
        public: Vec<Value>,
        outputs: Vec<Value>,
    },
    /// Under some key and this `nonce`, the associated data and the ciphertext have this `tag`.
    #[non_exhaustive]
    Aead { nonce: Value, tag: Value },
}

impl Claim {
    /// The identity of the file that it is about.
    pub fn file(&self) -> Option<[u8; 32]> {
        match self {
            Self::Block { .. } | Self::Mac { .. } | Self::Circuit { .. } | Self::Aead { .. } => {
                None
            }
            Self::Key { file }
            | Self::Member { file, .. }
            | Self::Excerpt { file, .. }
            | Self::Openssl { file, .. } => Some(*file),
        }
    }

    /// The number of the member that it is about.
    pub fn member(&self) -> Option<usize> {
        match self {
            Self::Member { member, .. } | Self::Excerpt { member, .. } => Some(*member),
            _ => None,
        }
    }

    /// The bytes that it is about.
    pub fn range(&self) -> Option<Range<u64>> {
        match self {
            Self::Excerpt { start, bytes, .. } | Self::Openssl { start, bytes, .. } => {
                Some(*start..start + bytes.len() as u64)
            }
            _ => None,
        }
    }

    /// The chunks that each of its proofs covers. A claim with no range has one proof.
    pub(crate) fn windows(&self, statement: &Statement) -> Vec<Range<u64>> {
        let Some((range, cipher)) = self.range().zip(statement.cipher()) else {
            return std::iter::once(0..1).collect();
        };
        let chunks = window::chunks(cipher, &range);
        let size = match self {
            Self::Openssl { .. } => window::openssl_blocks(cipher),
            _ => window::slots(cipher),
        };
        chunks
            .clone()
            .step_by(size)
            .map(|first| first..chunks.end.min(first + size as u64))
            .collect()
    }

    /// The inputs and the outputs of a claim that has no block cipher, each after its width.
    fn ports(&self, statement: &Statement) -> [Vec<(usize, &Value)>; 2] {
        match (self, statement.interface()) {
            (Self::Circuit { public, outputs }, Some(interface)) => [
                interface
                    .public_inputs()
                    .map(|(_, bits)| bits)
                    .zip(public)
                    .collect(),
                interface.outputs.iter().copied().zip(outputs).collect(),
            ],
            (Self::Aead { nonce, tag }, _) => {
                [nonce, tag].map(|value| vec![(AEAD_DOMAIN.bits(), value)])
            }
            _ => unreachable!("every other claim has a block cipher"),
        }
    }

    pub(crate) fn write(&self, statement: &Statement, writer: &mut Writer) {
        let Some(cipher) = statement.cipher() else {
            for (bits, value) in self.ports(statement).concat() {
                writer.value(Domain::Bits(bits), value);
            }
            return;
        };
        let block = cipher.block_domain();
        if let Some(file) = self.file() {
            writer.bytes(&file);
        }
        if let Some(member) = self.member() {
            writer.integer::<4>(member as u64);
        }
        match self {
            Self::Block {
                plaintext,
                ciphertext,
            } => writer.value(block, plaintext).value(block, ciphertext),
            Self::Mac { tag } => writer.value(block, tag),
            Self::Key { .. } | Self::Circuit { .. } | Self::Aead { .. } => writer,
            Self::Member { key, .. } => writer.value(cipher.key_domain(), key.expose()),
            Self::Excerpt { start, bytes, .. } => writer.integer::<8>(*start).string(bytes),
            Self::Openssl {
                key_tag,
                start,
                bytes,
                ..
            } => key_tag
                .iter()
                .fold(writer, |w, tag| w.value(block, tag))
                .integer::<8>(*start)
                .string(bytes),
        };
    }

    pub(crate) fn read(
        statement: &Statement,
        reader: &mut Reader<impl Read>,
    ) -> Result<Self, Error> {
        if let Some(interface) = statement.interface() {
            let mut value = |bits| reader.value(Domain::Bits(bits));
            return Ok(Self::Circuit {
                public: interface
                    .public_inputs()
                    .map(|(_, bits)| value(bits))
                    .collect::<Result<_, _>>()?,
                outputs: interface
                    .outputs
                    .iter()
                    .map(|&bits| value(bits))
                    .collect::<Result<_, _>>()?,
            });
        }
        if statement.kind() == StatementKind::Aead {
            return Ok(Self::Aead {
                nonce: reader.value(AEAD_DOMAIN)?,
                tag: reader.value(AEAD_DOMAIN)?,
            });
        }
        let cipher = statement.known_cipher();
        let block = cipher.block_domain();
        let member = |r: &mut Reader<_>| {
            r.bounded::<4>("the member's number", sealed::MAX_MEMBERS)
                .map(|number| number as usize)
        };
        let start =
            |r: &mut Reader<_>| r.bounded::<8>("the excerpt's start", sealed::MAX_BODY_BYTES);
        let bytes = |r: &mut Reader<_>| match r.string("the excerpt", MAX_EXCERPT_BYTES)? {
            // It would have no windows, and so would pass with no proof at all.
            bytes if bytes.is_empty() => Err(r.malformed("its excerpt is empty")),
            bytes => Ok(bytes),
        };
        Ok(match statement.kind() {
            StatementKind::Block => Self::Block {
                plaintext: reader.value(block)?,
                ciphertext: reader.value(block)?,
            },
            StatementKind::Mac => Self::Mac {
                tag: reader.value(block)?,
            },
            StatementKind::Key => Self::Key {
                file: reader.array()?,
            },
            StatementKind::Member => Self::Member {
                file: reader.array()?,
                member: member(reader)?,
                key: Key::new(reader.value(cipher.key_domain())?),
            },
            StatementKind::Excerpt => Self::Excerpt {
                file: reader.array()?,
                member: member(reader)?,
                start: start(reader)?,
                bytes: bytes(reader)?,
            },
            StatementKind::Openssl => Self::Openssl {
                file: reader.array()?,
                key_tag: reader.values(block, keys::tag_blocks(cipher))?,
                start: start(reader)?,
                bytes: bytes(reader)?,
            },
            other => unreachable!("`{other}` has no block cipher"),
        })
    }
}

/// What the prover and the verifier each take from their own copy of the file.
#[derive(Clone, Copy)]
pub(crate) enum Evidence<'a> {
    None,
    Message(&'a [u8]),
    /// The associated data and the ciphertext.
    Aead(&'a [u8], &'a [u8]),
    /// The file and, for an excerpt, the ciphertext of the chunks that it touches.
    Sealed(&'a SealedFile, &'a [u8]),
    Openssl(&'a Extract),
}

/// The public signals of one proof.
#[derive(Default)]
pub(crate) struct Instance {
    pub(crate) outputs: Vec<Value>,
    pub(crate) inputs: Vec<Value>,
}

impl Instance {
    pub(crate) fn signals(&self) -> Vec<Value> {
        [&self.outputs[..], &self.inputs].concat()
    }

    /// Adds pairs that the key must map one to the other.
    fn encrypts(&mut self, cipher: &Cipher, plaintexts: &[Value], ciphertexts: &[Value]) {
        let split = |block| signals::split(cipher.block_domain(), block);
        self.inputs.extend(plaintexts.iter().flat_map(split));
        self.outputs.extend(ciphertexts.iter().flat_map(split));
    }
}

/// A claim with all that it is bound to. The prover and the verifier both get every public signal
/// from here.
pub(crate) struct Binding<'a> {
    pub(crate) statement: &'a Statement,
    pub(crate) claim: &'a Claim,
    pub(crate) evidence: Evidence<'a>,
    pub(crate) challenge: &'a [u8],
}

impl Binding<'_> {
    /// The signals of window number `index`, which covers `chunks`.
    pub(crate) fn instance(&self, index: usize, chunks: &Range<u64>) -> Instance {
        let mut instance = match self.statement.cipher() {
            Some(cipher) => self.cipher_signals(cipher, chunks),
            None => self.function_signals(),
        };
        instance
            .inputs
            .push(self.statement.context(&self.subject(index), self.challenge));
        instance
    }

    fn function_signals(&self) -> Instance {
        let [mut inputs, outputs] = self.claim.ports(self.statement).map(signals_of);
        if let Evidence::Aead(data, ciphertext) = self.evidence {
            for bytes in [data, ciphertext] {
                inputs.extend(signals_of([(
                    8 * bytes.len(),
                    &Value::from_be_bytes(bytes),
                )]));
            }
        }
        Instance { outputs, inputs }
    }

    fn cipher_signals(&self, cipher: &Cipher, chunks: &Range<u64>) -> Instance {
        let claim = self.claim;
        let mut instance = Instance::default();
        if let Evidence::Sealed(file, _) = self.evidence {
            instance.encrypts(cipher, &file.tag_inputs, &file.tag);
            if let Some(member) = claim.member() {
                instance.encrypts(cipher, &file.header.member_key_inputs(member), &[]);
            }
        }
        match (claim, self.evidence) {
            (
                Claim::Block {
                    plaintext,
                    ciphertext,
                },
                Evidence::None,
            ) => {
                instance.encrypts(
                    cipher,
                    std::slice::from_ref(plaintext),
                    std::slice::from_ref(ciphertext),
                );
            }
            (Claim::Mac { tag }, Evidence::Message(message)) => {
                instance.inputs = Encryptor::message_signals(cipher.block_domain(), message);
                instance.outputs = signals::split(cipher.block_domain(), tag);
            }
            (Claim::Key { .. }, Evidence::Sealed(..)) => {}
            (Claim::Member { key, .. }, Evidence::Sealed(..)) => {
                instance
                    .outputs
                    .extend(signals::split(cipher.key_domain(), key.expose()));
            }
            (
                Claim::Excerpt {
                    member,
                    start,
                    bytes,
                    ..
                },
                Evidence::Sealed(file, ciphertext),
            ) => {
                let nonce = file.header.nonce(*member, Part::Content);
                add_slots(
                    &mut instance,
                    cipher,
                    chunks,
                    &nonce,
                    ciphertext,
                    (*start, bytes),
                );
            }
            (
                Claim::Openssl {
                    file,
                    key_tag,
                    bytes,
                    ..
                },
                Evidence::Openssl(extract),
            ) => {
                instance.encrypts(cipher, &openssl::key_tag_inputs(cipher, file), key_tag);
                // Spare slots repeat the window's last block.
                for slot in 0..window::openssl_blocks(cipher) as u64 {
                    let (input, output) =
                        extract.pair((chunks.start + slot).min(chunks.end - 1), bytes);
                    instance.encrypts(cipher, &[input], &[output]);
                }
            }
            _ => unreachable!("each claim is given its own kind of evidence"),
        }
        instance
    }

    /// The file, the member, the whole range and the window, as far as they apply.
    fn subject(&self, window: usize) -> Vec<Vec<u8>> {
        let member = self.claim.member().map(|member| member as u64);
        let range = self
            .claim
            .range()
            .map(|range| [range.start, range.end, window as u64]);
        let numbers = member.into_iter().chain(range.into_iter().flatten());
        let file = self.claim.file().map(Vec::from);
        file.into_iter()
            .chain(numbers.map(|number| number.to_string().into_bytes()))
            .collect()
    }
}

/// Adds each slot's counter, ciphertext and mask as inputs, and its shown bytes as outputs.
fn add_slots(
    instance: &mut Instance,
    cipher: &Cipher,
    chunks: &Range<u64>,
    nonce: &Value,
    ciphertext: &[u8],
    (start, bytes): (u64, &[u8]),
) {
    let domain = cipher.block_domain();
    let (size, stored_size) = (domain.chunk_bytes() as u64, domain.bytes());
    for slot in Slot::all(cipher) {
        // A spare slot repeats the window's first chunk, and shows none of it.
        let held = slot.chunk(chunks);
        let chunk = held.unwrap_or(chunks.start);
        let (mut plaintext, mut shown) = (vec![0; size as usize], 0..0);
        if held.is_some() {
            let (from, to) = (
                start.max(chunk * size),
                (start + bytes.len() as u64).min((chunk + 1) * size),
            );
            shown = (from - chunk * size) as usize..(to - chunk * size) as usize;
            plaintext[shown.clone()]
                .copy_from_slice(&bytes[(from - start) as usize..(to - start) as usize]);
        }
        let stored = &ciphertext[(chunk - start / size) as usize * stored_size..];
        let stored = domain.reduce(&domain.read_chunk(&stored[..stored.len().min(stored_size)]));
        let inputs = [Counter::input(domain, nonce, chunk), stored];
        instance.encrypts(cipher, &inputs, &[Value::from_be_bytes(&plaintext)]);
        instance.inputs.push(slot.mask(size as usize, &shown));
    }
}

/// Refuses a range that is empty, too long, or not inside `length` bytes.
pub(crate) fn check_range(range: &Range<u64>, length: u64) -> Result<(), String> {
    if range.is_empty() {
        Err(format!("the range {range:?} is empty"))
    } else if range.end > length {
        Err(format!(
            "the range {range:?} runs past the end, which is at byte {length}"
        ))
    } else if range.end - range.start > MAX_EXCERPT_BYTES as u64 {
        Err(format!(
            "an excerpt is limited to {MAX_EXCERPT_BYTES} bytes"
        ))
    } else {
        Ok(())
    }
}
