//! The public names of the statements, and of what each one claims.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use keyproof_ciphers::{Key, Value};

use crate::Error;
use crate::files::sealed::Fragment;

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
    /// The prover knows a key under which Ascon-AEAD128 or AES-GCM accepts this message.
    Aead,
    /// A keyless permutation, whose circuit can be counted, exported and audited but has no proof.
    Permutation,
    /// The prover knows the key of this sealed file, and here are some members, whole or in part.
    Disclosure,
    /// A named function, such as a hash. Like a permutation, it has a circuit and no proof.
    Function,
    /// The prover holds the file key of this age file, and perhaps here is some of its text.
    Age,
}

const KINDS: [(StatementKind, &str); 12] = [
    (StatementKind::Block, "block"),
    (StatementKind::Mac, "mac"),
    (StatementKind::Key, "key"),
    (StatementKind::Member, "member"),
    (StatementKind::Excerpt, "excerpt"),
    (StatementKind::Openssl, "openssl"),
    (StatementKind::Circuit, "circuit"),
    (StatementKind::Aead, "aead"),
    (StatementKind::Permutation, "permutation"),
    (StatementKind::Disclosure, "disclosure"),
    (StatementKind::Function, "function"),
    (StatementKind::Age, "age"),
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
    /// With AES-GCM, the plaintext may be said to hold an `excerpt`.
    #[non_exhaustive]
    Aead {
        nonce: Value,
        tag: Value,
        excerpt: Option<Fragment>,
    },
    /// The prover holds the key of the sealed file with this `identity`, and discloses all or part
    /// of the `members` with these numbers. [`Verified::documents`](crate::Verified) has them.
    #[non_exhaustive]
    Disclosure {
        identity: [u8; 32],
        members: Vec<usize>,
    },
    /// The prover holds the file key of the age file with this `identity`, whose plaintext holds any
    /// `excerpt`.
    #[non_exhaustive]
    Age {
        identity: [u8; 32],
        excerpt: Option<Fragment>,
    },
}

impl Claim {
    /// The identity of the file that it is about.
    pub fn identity(&self) -> Option<[u8; 32]> {
        self.place().0
    }

    /// The number of the one member that it is about.
    pub fn member(&self) -> Option<usize> {
        self.place().1
    }

    /// The one range of bytes that it is about.
    pub fn range(&self) -> Option<Range<u64>> {
        self.place().2
    }

    fn place(&self) -> (Option<[u8; 32]>, Option<usize>, Option<Range<u64>>) {
        let range = |start: u64, bytes: &[u8]| Some(start..start + bytes.len() as u64);
        match *self {
            Self::Block { .. } | Self::Mac { .. } | Self::Circuit { .. } => (None, None, None),
            Self::Aead { ref excerpt, .. } => (None, None, excerpt.as_ref().map(Fragment::range)),
            Self::Age {
                identity,
                ref excerpt,
            } => (Some(identity), None, excerpt.as_ref().map(Fragment::range)),
            Self::Key { identity } | Self::Disclosure { identity, .. } => {
                (Some(identity), None, None)
            }
            Self::Member {
                identity, member, ..
            } => (Some(identity), Some(member), None),
            Self::Excerpt {
                identity,
                member,
                start,
                ref bytes,
            } => (Some(identity), Some(member), range(start, bytes)),
            Self::Openssl {
                identity,
                start,
                ref bytes,
                ..
            } => (Some(identity), None, range(start, bytes)),
        }
    }
}
