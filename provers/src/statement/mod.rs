//! The statements that can be proved. A statement fixes a circuit, and so a Groth16 setup.

mod circuit;
mod function;
#[cfg(test)]
mod pinned;
mod r1cs;
pub(crate) mod window;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use keyproof_ciphers::lightweight::ascon::AEAD_NAME;
use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Algorithm, Cipher, Permutation, Value};
use sha3::{Digest, Keccak256};

use crate::files::encoding::{Reader, Writer};
use crate::{Error, sealed};
use function::Imported;
pub(crate) use function::signals_of;
pub use function::{Interface, Port};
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
    /// The prover knows secret inputs on which this circuit gives these outputs.
    Circuit,
    /// The prover knows a key under which Ascon-AEAD128 accepts this message.
    Aead,
    /// A keyless permutation, whose circuit can be counted, exported and audited but has no proof.
    Permutation,
}

const KINDS: [(StatementKind, &str); 9] = [
    (StatementKind::Block, "block"),
    (StatementKind::Mac, "mac"),
    (StatementKind::Key, "key"),
    (StatementKind::Member, "member"),
    (StatementKind::Excerpt, "excerpt"),
    (StatementKind::Openssl, "openssl"),
    (StatementKind::Circuit, "circuit"),
    (StatementKind::Aead, "aead"),
    (StatementKind::Permutation, "permutation"),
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

/// A kind of statement about one cipher or circuit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    kind: StatementKind,
    subject: Subject,
    mac: Option<(MacMode, u64)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Subject {
    Cipher(Cipher),
    Circuit(Imported),
    /// The lengths of the associated data and of the ciphertext.
    Aead(u64, u64),
    Permutation(Permutation),
}

impl Statement {
    /// A block cipher's statement, other than [`mac`](Self::mac). Those about files take only the
    /// ciphers that such files may have.
    pub fn new(kind: StatementKind, cipher: &Cipher) -> Result<Self, Error> {
        match kind {
            StatementKind::Block => {}
            StatementKind::Circuit | StatementKind::Aead | StatementKind::Permutation => {
                return Err(Error::Usage(format!(
                    "the {kind} statement does not take {cipher}, or any block cipher"
                )));
            }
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
        Ok(Self::about(kind, Subject::Cipher(cipher.clone())))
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
            subject: Subject::Cipher(cipher.clone()),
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

    /// Its block cipher, which `circuit`, `aead` and `permutation` do not have.
    pub fn cipher(&self) -> Option<&Cipher> {
        match &self.subject {
            Subject::Cipher(cipher) => Some(cipher),
            _ => None,
        }
    }

    /// The cipher, where the kind is already known to have one.
    pub(crate) fn known_cipher(&self) -> &Cipher {
        self.cipher()
            .expect("this kind of statement has a block cipher")
    }

    /// The full name of its cipher or permutation, or its circuit's digest in hex.
    pub fn subject_name(&self) -> String {
        match &self.subject {
            Subject::Cipher(cipher) => cipher.to_string(),
            Subject::Circuit(imported) => blake3::Hash::from(imported.interface.digest).to_string(),
            Subject::Aead(..) => AEAD_NAME.into(),
            Subject::Permutation(permutation) => permutation.to_string(),
        }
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
            .string(self.subject_name());
        if let Some((mode, bytes)) = self.mac {
            fields.string(mode.to_string()).string(bytes.to_string());
        }
        let lengths = self.aead_lengths().into_iter().flat_map(<[u64; 2]>::from);
        let secret = self
            .interface()
            .map(Interface::secret_inputs)
            .unwrap_or_default();
        for number in lengths.chain(secret.into_iter().map(|index| index as u64)) {
            fields.string(number.to_string());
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
        writer.string(self.kind.to_string());
        match &self.subject {
            Subject::Circuit(imported) => imported.interface.write(writer),
            &Subject::Aead(data, ciphertext) => {
                _ = writer.integer::<8>(data).integer::<8>(ciphertext)
            }
            _ => _ = writer.string(self.subject_name()),
        }
        if let Some((mode, bytes)) = self.mac {
            writer.string(mode.to_string()).integer::<8>(bytes);
        }
    }

    /// A statement that a caller would be refused makes the file malformed.
    pub(crate) fn read(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
        Self::read_fields(reader).map_err(|error| reader.blame(error))
    }

    fn read_fields(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
        reader.version(CIRCUIT_VERSION)?;
        match reader.name("the statement's name")? {
            StatementKind::Mac => Self::mac(
                &reader.cipher()?,
                reader.name("the mode")?,
                reader.integer::<8>()?,
            ),
            kind @ StatementKind::Circuit => {
                let (interface, gates) = (Interface::read(reader)?, None);
                Ok(Self::about(
                    kind,
                    Subject::Circuit(Imported { interface, gates }),
                ))
            }
            StatementKind::Aead => Self::aead(reader.integer::<8>()?, reader.integer::<8>()?),
            kind => Self::new(kind, &reader.cipher()?),
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, name) = (self.kind, self.subject_name());
        match (&self.subject, self.mac) {
            (_, Some((mode, bytes))) => write!(f, "`{kind}` under {name} ({mode}, {bytes} bytes)"),
            (Subject::Cipher(_), _) => write!(f, "`{kind}` under {name}"),
            (Subject::Circuit(imported), _) => {
                let secret = imported.interface.secret_inputs();
                write!(f, "`{kind}` {name:.16} (secret inputs {secret:?})")
            }
            (Subject::Aead(data, bytes), _) => {
                write!(
                    f,
                    "`{kind}` under {name} ({bytes} bytes, and {data} of associated data)"
                )
            }
            (Subject::Permutation(_), _) => write!(f, "`{kind}` {name}"),
        }
    }
}
