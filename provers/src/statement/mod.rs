//! The statements that can be proved. A statement fixes a circuit, and so a Groth16 setup.

mod circuit;
mod r1cs;
pub(crate) mod window;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Algorithm, Cipher, Value};
use sha3::{Digest, Keccak256};

use crate::encoding::{Reader, Writer};
use crate::{Error, sealed};
pub use r1cs::{R1csSize, StatementR1cs};

/// Any change to a circuit's constraints voids its setups and proofs, and needs a new version.
const CIRCUIT_VERSION: u16 = 1;

/// A MAC's circuit grows with its message, by one encryption a chunk.
const MAX_MAC_CHUNKS_OF_BITS: u64 = 256;
const MAX_MAC_CHUNKS_OF_FIELD: u64 = 4096;

/// The kinds of statement, by the names that the command line uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatementKind {
    /// The prover knows a key that encrypts this plaintext to this ciphertext.
    Block,
    /// The prover knows a key under which this message has this tag.
    Mac,
    /// The prover knows the key of this sealed file.
    Key,
    /// That, and here is one whole member.
    Member,
    /// That, and here are some bytes of one member.
    Excerpt,
    /// The prover knows a key under which part of this OpenSSL file is this text.
    Openssl,
}

const KINDS: [(StatementKind, &str); 6] = [
    (StatementKind::Block, "block"),
    (StatementKind::Mac, "mac"),
    (StatementKind::Key, "key"),
    (StatementKind::Member, "member"),
    (StatementKind::Excerpt, "excerpt"),
    (StatementKind::Openssl, "openssl"),
];

impl fmt::Display for StatementKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        KINDS
            .iter()
            .filter(|(kind, _)| kind == self)
            .try_for_each(|(_, name)| f.pad(name))
    }
}

impl FromStr for StatementKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = KINDS
            .iter()
            .find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|(kind, _)| *kind).ok_or_else(|| {
            let names = KINDS.map(|(_, name)| name).join(", ");
            Error::Usage(format!(
                "unknown statement {text:?}; the statements are {names}"
            ))
        })
    }
}

/// A kind of statement about one cipher.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    kind: StatementKind,
    cipher: Cipher,
    mac: Option<(MacMode, u64)>,
}

impl Statement {
    /// Any statement but `mac`. Those about files take only the ciphers that such files may have.
    pub fn new(kind: StatementKind, cipher: &Cipher) -> Result<Self, Error> {
        match kind {
            StatementKind::Block => {}
            StatementKind::Mac => {
                return Err(Error::Usage(
                    "the mac statement needs the message's length: --bytes".into(),
                ));
            }
            StatementKind::Openssl if matches!(cipher.algorithm(), Algorithm::Aes { .. }) => {}
            StatementKind::Openssl => {
                return Err(Error::Usage(format!(
                    "OpenSSL files take aes-128 or aes-256, not {cipher}"
                )));
            }
            _ => sealed::check_may_seal(cipher)?,
        }
        Ok(Self {
            kind,
            cipher: cipher.clone(),
            mac: None,
        })
    }

    /// The `mac` statement for messages of `bytes` bytes.
    pub fn mac(cipher: &Cipher, mode: MacMode, bytes: u64) -> Result<Self, Error> {
        let limit = Self::max_mac_bytes(cipher);
        if bytes > limit {
            return Err(Error::Usage(format!(
                "a proved MAC under {cipher} is limited to a message of {limit} bytes"
            )));
        }
        mode.check(cipher, bytes)?;
        Ok(Self {
            kind: StatementKind::Mac,
            cipher: cipher.clone(),
            mac: Some((mode, bytes)),
        })
    }

    /// The longest message whose tag can be proved.
    pub fn max_mac_bytes(cipher: &Cipher) -> u64 {
        let chunks = cipher
            .field()
            .map_or(MAX_MAC_CHUNKS_OF_BITS, |_| MAX_MAC_CHUNKS_OF_FIELD);
        chunks * cipher.block_domain().chunk_bytes() as u64
    }

    /// Its kind.
    pub fn kind(&self) -> StatementKind {
        self.kind
    }

    /// Its cipher.
    pub fn cipher(&self) -> &Cipher {
        &self.cipher
    }

    /// The mode and the message's length, for `mac`.
    pub fn mac_parameters(&self) -> Option<(MacMode, u64)> {
        self.mac
    }

    /// The version of its circuit.
    pub fn circuit_version(&self) -> u16 {
        CIRCUIT_VERSION
    }

    /// d: the Keccak-256 of the statement and of `subject`, which says what it is made about.
    pub(crate) fn digest(&self, subject: &[Vec<u8>]) -> [u8; 32] {
        let mut fields = Writer::default();
        fields.string("keyproof").string(self.kind.to_string());
        fields
            .string(CIRCUIT_VERSION.to_string())
            .string(self.cipher.name());
        if let Some((mode, bytes)) = self.mac {
            fields.string(mode.to_string()).string(bytes.to_string());
        }
        for field in subject {
            fields.string(field);
        }
        Keccak256::digest(&fields.0).into()
    }

    /// The last public input of every circuit.
    pub(crate) fn context(&self, subject: &[Vec<u8>], challenge: &[u8]) -> Value {
        let hasher = Keccak256::new()
            .chain_update(self.digest(subject))
            .chain_update(challenge);
        Value::from_be_bytes(&hasher.finalize()[..31])
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.integer::<2>(CIRCUIT_VERSION.into());
        writer
            .string(self.kind.to_string())
            .string(self.cipher.name());
        if let Some((mode, bytes)) = self.mac {
            writer.string(mode.to_string()).integer::<8>(bytes);
        }
    }

    pub(crate) fn read(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
        reader.version(CIRCUIT_VERSION)?;
        let (kind, cipher) = (reader.name("the statement's name")?, reader.cipher()?);
        match kind {
            StatementKind::Mac => {
                Self::mac(&cipher, reader.name("the mode")?, reader.integer::<8>()?)
            }
            _ => Self::new(kind, &cipher),
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` under {}", self.kind, self.cipher)?;
        match self.mac {
            Some((mode, bytes)) => write!(f, " ({mode}, {bytes} bytes)"),
            None => Ok(()),
        }
    }
}
