//! What a verifier expects. A statement takes what it uses, and whatever is left fails the proof.

use std::ops::Range;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Value};
use keyproof_gadgets::boolean::Circuit;

use super::claim::StatementKind;
use super::windows::Windows;
use crate::files::sealed::Documents;
use crate::{Error, Output, Progress, Source};

pub(crate) fn reject<T>(reason: impl Into<String>) -> Result<T, Error> {
    Err(Error::Rejected(reason.into()))
}

/// Rejects a claimed value that is not the expected one, if one is expected.
pub(super) fn compare<T: PartialEq>(
    what: &str,
    expected: Option<T>,
    claimed: &T,
) -> Result<(), Error> {
    match expected.is_none_or(|expected| expected == *claimed) {
        true => Ok(()),
        false => reject(format!("it is about another {what}")),
    }
}

/// One thing that the verifier may have stated.
pub(crate) struct Stated<T> {
    pub(crate) value: Option<T>,
    /// It was required, and is not there.
    missing: bool,
}

impl<T> Default for Stated<T> {
    fn default() -> Self {
        Self {
            value: None,
            missing: false,
        }
    }
}

impl<T> Stated<T> {
    pub(crate) fn take(&mut self) -> Option<T> {
        self.value.take()
    }

    /// If it is not there, [`Examination::settle`] fails.
    pub(crate) fn require(&mut self) -> Option<T> {
        self.missing = self.value.is_none();
        self.value.take()
    }
}

macro_rules! expectations {
    ($($field:ident: $type:ty = $option:literal,)*) => {
        #[derive(Default)]
        pub(crate) struct Expectations<'a> {
            $(pub(crate) $field: Stated<$type>,)*
        }

        impl Expectations<'_> {
            /// Each one's option, whether it was left, and whether it is missing.
            fn status(&self) -> Vec<(&'static str, bool, bool)> {
                vec![$(($option, self.$field.value.is_some(), self.$field.missing),)*]
            }
        }
    };
}

expectations! {
    cipher: Cipher = "--cipher",
    algorithm: String = "--cipher",
    kind: StatementKind = "--statement",
    plaintext: Value = "--plaintext",
    ciphertext: Value = "--ciphertext",
    tag: Value = "--tag",
    nonce: Value = "--nonce",
    associated_data: Vec<u8> = "--ad",
    public_inputs: Vec<(usize, Value)> = "--public",
    circuit_outputs: Vec<(usize, Value)> = "--output",
    circuit: &'a Circuit = "a circuit (--file)",
    mode: MacMode = "--mode",
    name: Vec<u8> = "--name",
    member: usize = "--index",
    range: Range<u64> = "--range",
    text: Vec<u8> = "--text",
    output: Output = "-o",
    file: Source = "--file",
    setup: () = "--vk",
}

type Check<'a> = Box<dyn FnOnce(&dyn Windows) -> Result<(), Error> + 'a>;

/// One proof before one verifier.
pub(crate) struct Examination<'a> {
    pub(crate) expected: Expectations<'a>,
    pub(crate) kind: StatementKind,
    /// The proof system's name.
    pub(crate) system: String,
    /// The verifying key does not say which circuit it is for. It would pass a proof of its own
    /// circuit as one of any other with as many signals, so the verifier must say more.
    pub(crate) anonymous_key: bool,
    pub(crate) answers_challenge: bool,
    pub(crate) progress: &'a dyn Progress,
    pub(crate) check: Check<'a>,
}

impl<'a> Examination<'a> {
    /// Takes the verifier's own file, which is required.
    pub(super) fn file(&mut self) -> Source {
        if self.anonymous_key {
            self.expected.kind.require();
        }
        let file = self.expected.file.require();
        file.unwrap_or_else(|| Source::bytes([]))
    }

    /// Refuses an anonymous key for a circuit that depends on a length: a message with leading
    /// zeros in its last chunk has the signals of a shorter one.
    pub(super) fn need_lengths_pinned(&self) -> Result<(), Error> {
        match self.anonymous_key {
            true => Err(Error::Usage(format!(
                "a verification_key.json does not say what lengths its `{}` circuit takes; give the .zkey as --vk",
                self.kind
            ))),
            false => Ok(()),
        }
    }

    /// Refuses the expectations that were not taken, and asks for those that are missing. It is
    /// the only way to the proof system, and costs nothing, so a false claim costs nothing.
    pub(super) fn settle(mut self, cipher: Subject) -> Result<Examiner<'a>, Error> {
        let (kind, system) = (self.kind, &self.system);
        // The caller has compared the kind, and the proof bears on it whatever it is.
        self.expected.kind.take();
        let Expectations {
            cipher: block_cipher,
            algorithm,
            ..
        } = &mut self.expected;
        let names = |own: &Cipher, expected: Cipher| (expected.to_string(), own.to_string());
        let ciphers = match cipher {
            Subject::NoCipher => None,
            Subject::FromFile(own) if !self.anonymous_key => {
                block_cipher.take().map(|expected| names(own, expected))
            }
            Subject::FromFile(own) | Subject::Stated(own) => {
                block_cipher.require().map(|expected| names(own, expected))
            }
            Subject::Named(own) => algorithm.take().zip(Some(own.into())),
            Subject::StatedName(own) => algorithm.require().zip(Some(own.into())),
        };
        let status = self.expected.status();
        if let Some((option, ..)) = status.iter().find(|(_, left, _)| *left) {
            return reject(format!(
                "a `{kind}` proof on {system} has no bearing on {option}"
            ));
        }
        let missing = status.iter().filter(|(.., missing)| *missing);
        let missing: Vec<&str> = missing.map(|(option, ..)| *option).collect();
        if !missing.is_empty() {
            return Err(Error::Usage(format!(
                "a `{kind}` proof on {system} needs {}: the verifier states the claim, and takes \
                 none of it from the proof",
                missing.join(", ")
            )));
        }
        if let Some((expected, own)) = ciphers.filter(|(expected, own)| expected != own) {
            return reject(format!("it is about the cipher {own}, not {expected}"));
        }
        if !self.answers_challenge {
            return reject("it does not answer this challenge");
        }
        Ok(Examiner {
            progress: self.progress,
            check: self.check,
        })
    }
}

/// Where the verifier learns a statement's cipher, so that the prover does not choose it.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    NoCipher,
    /// The verifier must name it.
    Stated(&'a Cipher),
    /// The verifier's file fixes it, or admits only sound ones.
    FromFile(&'a Cipher),
    /// It is no block cipher, and the verifier may name it. All that the kind admits are sound.
    Named(&'a str),
    /// It is no block cipher, and the verifier must name it.
    StatedName(&'a str),
}

/// Checks the windows of a claim whose expectations are settled.
pub(super) struct Examiner<'a> {
    pub(super) progress: &'a dyn Progress,
    check: Check<'a>,
}

impl Examiner<'_> {
    pub(super) fn check(self, windows: &dyn Windows) -> Result<Findings, Error> {
        (self.check)(windows).map(|()| Findings {
            disclosed: None,
            documents: None,
            _checked: (),
        })
    }
}

/// What a valid proof showed. Only [`Examiner::check`] makes one.
pub(crate) struct Findings {
    pub(crate) disclosed: Option<Disclosed>,
    pub(crate) documents: Option<Documents>,
    _checked: (),
}

/// What a valid proof disclosed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Disclosed {
    /// The member's name, if it was proved. It is a label of the sealer's, and may be any bytes.
    pub name: Option<Vec<u8>>,
    /// Where the bytes lie in the member or the file.
    pub range: Range<u64>,
    /// The bytes: all of an excerpt, and the first 64 KiB of a member.
    pub bytes: Vec<u8>,
}
