//! The proof file: a head, which says what is claimed, and then the proof of each window.

use std::collections::VecDeque;
use std::fmt;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use crate::files::encoding::{AnyReader, Reader, Writer};
use crate::files::source::Pass;
use crate::statements::relation::Assertion;
use crate::statements::windows::{Form, Windows};
use crate::systems::job::{Job, Window};
use crate::{Claim, Error, FileKind, Progress, Source, Statement, System};

pub(crate) const MAX_CHALLENGE_BYTES: usize = 4096;

/// How much of a proof a [`ProofReader`] reads at once. Damage to a shorter one is found before any
/// long work.
const READ_AHEAD_BYTES: usize = 1 << 22;

/// What a proof says of itself. None of it holds until a [`Verifier`](crate::Verifier) has accepted
/// the proof.
#[derive(Clone)]
pub struct ProofHead {
    system: System,
    statement: Statement,
    challenge: Vec<u8>,
    pub(crate) assertion: Arc<dyn Assertion>,
    claim: Arc<Claim>,
    window_count: usize,
    pub(crate) bytes: Arc<[u8]>,
}

impl ProofHead {
    pub(crate) fn new(
        system: System,
        statement: Statement,
        challenge: Vec<u8>,
        salt: &[u8],
        assertion: Arc<dyn Assertion>,
    ) -> Self {
        let mut writer = Writer::new(FileKind::Proof);
        system.write(&mut writer);
        statement.write(&mut writer);
        writer.string(&challenge).bytes(salt);
        assertion.write(&mut writer);
        Self {
            window_count: assertion.window_count(statement.form(system.edge())),
            claim: Arc::new(assertion.claim()),
            bytes: writer.0.into(),
            system,
            statement,
            challenge,
            assertion,
        }
    }

    pub(crate) fn read(reader: &mut AnyReader) -> Result<Self, Error> {
        let system = System::read(reader)?;
        let statement = Statement::read(reader)?;
        if system.check(&statement).is_err() {
            return Err(reader.malformed(format!("{system} cannot prove {statement}")));
        }
        let challenge = reader.string("the challenge", MAX_CHALLENGE_BYTES)?;
        let salt = reader.bytes(system.salt_bytes())?;
        let assertion = statement.relation.read_claim(reader)?;
        Ok(Self::new(system, statement, challenge, &salt, assertion))
    }

    /// The proof system.
    pub fn system(&self) -> System {
        self.system
    }

    /// The statement that it says it proves.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The challenge that it says it answers, which is empty if there was none.
    pub fn challenge(&self) -> &[u8] {
        &self.challenge
    }

    /// What it says, unverified.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }

    /// The number of proofs inside: one for each window of a long claim, else one.
    pub fn window_count(&self) -> usize {
        self.window_count
    }

    pub(crate) fn form(&self) -> Form {
        self.statement.form(self.system.edge())
    }

    pub(crate) fn digest(&self) -> [u8; 32] {
        blake3::derive_key("keyproof 1 proof head", &self.bytes)
    }

    pub(crate) fn job<'a>(
        &'a self,
        windows: &'a dyn Windows,
        progress: &'a dyn Progress,
    ) -> Job<'a> {
        assert!(
            windows.count() > 0 && windows.count() == self.window_count,
            "a proof has all its windows"
        );
        Job {
            statement: &self.statement,
            challenge: &self.challenge,
            head_digest: self.digest(),
            windows,
            first_window: 0,
            progress,
        }
    }
}

impl PartialEq for ProofHead {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for ProofHead {}

impl fmt::Debug for ProofHead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProofHead")
            .field("system", &self.system)
            .field("statement", &self.statement)
            .field("challenge", &self.challenge)
            .field("claim", &self.claim)
            .finish_non_exhaustive()
    }
}

/// A claim, and the proofs that support it, in memory. For a long one, see [`ProofReader`].
///
/// Reading one checks only its form. Nothing that it says holds until a
/// [`Verifier`](crate::Verifier) has accepted it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub(crate) head: ProofHead,
    pub(crate) windows: Vec<Window>,
}

impl Proof {
    /// What it says of itself.
    pub fn head(&self) -> &ProofHead {
        &self.head
    }

    /// The proof system.
    pub fn system(&self) -> System {
        self.head.system()
    }

    /// The statement that it says it proves.
    pub fn statement(&self) -> &Statement {
        self.head.statement()
    }

    /// The challenge that it says it answers, which is empty if there was none.
    pub fn challenge(&self) -> &[u8] {
        self.head.challenge()
    }

    /// What it says, unverified.
    pub fn claim(&self) -> &Claim {
        self.head.claim()
    }

    /// The number of proofs inside: one for each window of a long claim, else one.
    pub fn window_count(&self) -> usize {
        self.windows.len()
    }

    /// The file's bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer(self.head.bytes.to_vec());
        for window in &self.windows {
            self.system().write_window(window, &mut writer);
        }
        writer.0
    }

    /// Reads a proof file. It has one encoding, so [`to_bytes`](Self::to_bytes) gives it back.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = Source::path(path);
        Self::parse(&mut BufReader::new(source.open_at(0)?), source.name())
    }

    /// Reads a proof file's bytes.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, Error> {
        Self::parse(&mut bytes, Path::new(""))
    }

    fn parse(source: &mut dyn Read, path: &Path) -> Result<Self, Error> {
        let mut reader = Reader::new(source, FileKind::Proof, path)?;
        let head = ProofHead::read(&mut reader)?;
        let windows = (0..head.window_count).map(|_| head.system.read_window(&mut reader));
        let windows = windows.collect::<Result<_, _>>()?;
        reader.finish().map(|()| Self { head, windows })
    }
}

#[cfg(feature = "groth16")]
impl crate::groth16::BareProof {
    /// One window of a proof, counting from 0. It is not verified.
    pub fn of(proof: &Proof, window: usize) -> Result<Self, Error> {
        let System::Groth16(curve) = proof.system() else {
            return Err(Error::Usage(format!(
                "this is a {} proof, and snarkjs and contracts take Groth16: prove with --pk",
                proof.system()
            )));
        };
        let window = proof.windows.get(window).cloned().ok_or_else(|| {
            let last = proof.window_count() - 1;
            Error::Usage(format!("the proof's windows are numbered 0 to {last}"))
        })?;
        Self::checked(curve, window)
    }
}

/// A proof file that is read as it is verified, in flat memory. Give it to
/// [`Verifier::verify_reader`](crate::Verifier::verify_reader).
pub struct ProofReader {
    head: ProofHead,
    reader: Reader<BufReader<Pass>>,
    ahead: VecDeque<Window>,
    /// The windows still in the file.
    unread: usize,
}

impl fmt::Debug for ProofReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ProofReader").field(&self.head).finish()
    }
}

impl ProofReader {
    /// Reads the head, and the first few megabytes.
    pub fn new(source: &Source) -> Result<Self, Error> {
        let pass = BufReader::with_capacity(1 << 16, source.open_at(0)?);
        let mut reader = Reader::new(pass, FileKind::Proof, source.name())?;
        let head = ProofHead::read(&mut reader)?;
        let mut proof = Self {
            unread: head.window_count,
            head,
            reader,
            ahead: VecDeque::new(),
        };
        let mut held = 0;
        while proof.unread > 0 && held < READ_AHEAD_BYTES {
            let window = proof.read_window()?;
            held += size_of::<Window>() + window.bytes.len() + 32 * window.signals.len();
            proof.ahead.push_back(window);
        }
        Ok(proof)
    }

    /// What the proof says of itself.
    pub fn head(&self) -> &ProofHead {
        &self.head
    }

    /// Reads to the end, checking only the file's form.
    pub fn skip(mut self) -> Result<ProofHead, Error> {
        while self.unread > 0 {
            self.read_window()?;
        }
        Ok(self.head)
    }

    pub(crate) fn next_window(&mut self) -> Result<Window, Error> {
        self.ahead
            .pop_front()
            .map_or_else(|| self.read_window(), Ok)
    }

    /// The last window comes only if the file ends with it.
    fn read_window(&mut self) -> Result<Window, Error> {
        self.unread = (self.unread.checked_sub(1)).expect("no system asks for more windows");
        let window = self.head.system.read_window(&mut self.reader)?;
        if self.unread == 0 {
            self.reader.finish()?;
        }
        Ok(window)
    }
}
