//! What a proof asserts, and how a file holds that.

use std::io::Read;
use std::ops::Range;

use keyproof_ciphers::lightweight::ascon::AEAD_DOMAIN;
use keyproof_ciphers::{Domain, Key, Value};

use crate::files::encoding::{Reader, Writer};
use crate::files::sealed::{self, keys};
use crate::statement::window;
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
    /// The prover holds the key of the sealed file with this `identity`.
    #[non_exhaustive]
    Key { identity: [u8; 32] },
    /// `key` opens member number `member` of that file.
    #[non_exhaustive]
    Member {
        identity: [u8; 32],
        member: usize,
        key: Key,
    },
    /// That member holds `bytes`, from offset `start`.
    #[non_exhaustive]
    Excerpt {
        identity: [u8; 32],
        member: usize,
        start: u64,
        bytes: Vec<u8>,
    },
    /// Under the key that has `key_tag`, the OpenSSL file with this `identity` holds `bytes`,
    /// from offset `start`.
    #[non_exhaustive]
    Openssl {
        identity: [u8; 32],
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
    pub fn identity(&self) -> Option<[u8; 32]> {
        match self {
            Self::Block { .. } | Self::Mac { .. } | Self::Circuit { .. } | Self::Aead { .. } => {
                None
            }
            Self::Key { identity }
            | Self::Member { identity, .. }
            | Self::Excerpt { identity, .. }
            | Self::Openssl { identity, .. } => Some(*identity),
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
    pub(crate) fn ports(&self, statement: &Statement) -> [Vec<(usize, &Value)>; 2] {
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
        if let Some(file) = self.identity() {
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
                identity: reader.array()?,
            },
            StatementKind::Member => Self::Member {
                identity: reader.array()?,
                member: member(reader)?,
                key: Key::new(reader.value(cipher.key_domain())?),
            },
            StatementKind::Excerpt => Self::Excerpt {
                identity: reader.array()?,
                member: member(reader)?,
                start: start(reader)?,
                bytes: bytes(reader)?,
            },
            StatementKind::Openssl => Self::Openssl {
                identity: reader.array()?,
                key_tag: reader.values(block, keys::tag_blocks(cipher))?,
                start: start(reader)?,
                bytes: bytes(reader)?,
            },
            other => unreachable!("`{other}` has no block cipher"),
        })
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
