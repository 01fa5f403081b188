//! What a check found, as data and as JSON.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::Error;

/// A column of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Implementation {
    /// The software cipher, in both directions.
    Software,
    /// The gadget's netlist.
    Netlist,
    /// The R1CS of the `block` statement.
    R1cs,
    /// The Plonkish circuit of the `block` statement.
    Plonkish,
    /// The circom templates.
    Circom,
    /// The RTL reference, or the user's core, under a simulator.
    Rtl,
    /// The proof that the netlist equals the RTL. It also asks for proofs of the circuits above.
    Formal,
    /// The gates of the `block` statement's VOLE proof.
    Vole,
}

impl Implementation {
    const ALL: [Self; 8] = [
        Self::Software,
        Self::Netlist,
        Self::R1cs,
        Self::Plonkish,
        Self::Circom,
        Self::Rtl,
        Self::Formal,
        Self::Vole,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Software => "software",
            Self::Netlist => "netlist",
            Self::R1cs => "r1cs",
            Self::Plonkish => "plonkish",
            Self::Circom => "circom",
            Self::Rtl => "rtl",
            Self::Formal => "formal",
            Self::Vole => "vole",
        }
    }
}

impl FromStr for Implementation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named = |one: &Self| one.name().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::Usage(format!("the implementations are {names}"))
        })
    }
}

/// How much is known about one implementation of one cipher. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Status {
    /// The cipher has no such implementation.
    NotApplicable,
    /// It agrees on every possible input. For a circuit, no assignment gives another answer.
    Proved,
    /// It agrees on every input that was tried.
    Sampled,
    /// Neither a proof nor a difference was found.
    Undecided,
    /// It gives a wrong answer.
    Differs,
}

impl Status {
    fn name(self) -> &'static str {
        match self {
            Self::NotApplicable => "n/a",
            Self::Proved => "proved",
            Self::Sampled => "sampled",
            Self::Undecided => "undecided",
            Self::Differs => "differs",
        }
    }
}

macro_rules! shown_by_name {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    )*};
}
shown_by_name!(Implementation, Status);

/// The first state that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WrongState {
    /// The round after which it does, counting from 1.
    pub round: usize,
    /// The lowest bit that differs. Bit i has weight 2^i.
    pub bit: usize,
    /// The state that the round should give.
    pub expected: String,
    /// The state that it gave.
    pub actual: String,
}

/// An input on which an implementation is wrong. Values are written as in `vectors/`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Where the input came from.
    pub origin: String,
    /// The key, which is test data. A permutation has none.
    pub key: Option<String>,
    /// The plaintext, the ciphertext for a core that decrypts, a permutation's state, or an AEAD's nonce.
    pub input: String,
    /// The right output, which for an AEAD is the tag.
    pub expected: String,
    /// The output that came.
    pub actual: String,
    /// Where the two part, if both sides expose their state.
    pub first_wrong_state: Option<WrongState>,
    /// What else is known, such as a bit order that would explain it.
    pub note: Option<String>,
}

/// One part of a formal proof.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Obligation {
    /// `S-box`, `round 3` or `whole cipher`.
    pub part: String,
    /// Proved, undecided or differs.
    pub status: Status,
    /// The reason, or the input on which it differs.
    pub detail: Option<String>,
}

/// A cell of the table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The column.
    pub implementation: Implementation,
    /// The label.
    pub status: Status,
    /// What ran, or why nothing could.
    pub detail: Option<String>,
    /// The first wrong answer.
    pub difference: Option<Difference>,
    /// The parts of a formal proof.
    pub obligations: Vec<Obligation>,
}

impl Finding {
    pub(super) fn new(implementation: Implementation, status: Status, detail: &str) -> Self {
        Self {
            implementation,
            status,
            detail: (!detail.is_empty()).then(|| detail.to_owned()),
            difference: None,
            obligations: Vec::new(),
        }
    }
}

/// Everything found about one cipher.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The cipher's full name.
    pub cipher: String,
    /// How many inputs each sampled implementation was given.
    pub inputs: usize,
    /// How many of those have an answer from a vector file. The software answers the rest.
    pub known_answers: usize,
    /// One for each column.
    pub results: Vec<Finding>,
}

/// The outcome of [`check`](super::check). `Display` gives the table and each difference.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether every result is proved, sampled or n/a.
    pub passed: bool,
    /// The seed of the random inputs.
    pub seed: u64,
    /// One for each cipher.
    pub ciphers: Vec<Row>,
}
