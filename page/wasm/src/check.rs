//! Runs the library's verifier, and finds the cause of a refusal. Only the library can say "valid".

use std::path::Path;

use keyproof_provers::sealed::SealedFile;
use keyproof_provers::{Error, FileKind, ProofHead, ProofReader, Source, StatementKind};
use keyproof_provers::{System, Verified, Verifier, age, openssl};

use crate::host::{Input, Reporter};

/// The statements that need only a file beside the proof, and that the page has words for.
const TAKEN: [StatementKind; 6] = [
    StatementKind::Disclosure,
    StatementKind::Key,
    StatementKind::Member,
    StatementKind::Excerpt,
    StatementKind::Openssl,
    StatementKind::Age,
];

/// More than any magic, challenge or identity.
const SHORT_BYTES: u64 = 1 << 16;

/// `typescript/src/verify/verdict.ts` describes each.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    FalseProof,
    OtherFile,
    OtherChallenge,
    OtherIdentity,
    DamagedFile,
    NotAProof,
    ProofCutShort,
    MalformedProof,
    NoFile,
    FileCutShort,
    MalformedFile,
    Newer,
    NeedsCommand,
    Unreadable,
    Failed,
}

pub(crate) struct Refusal {
    /// The command would exit with 1, and not with 2.
    pub(crate) is_verdict: bool,
    pub(crate) cause: Cause,
    pub(crate) detail: String,
    pub(crate) head: Option<Box<ProofHead>>,
    pub(crate) file_identity: Option<[u8; 32]>,
}

impl Refusal {
    pub(crate) fn unchecked(cause: Cause, detail: impl ToString) -> Self {
        Self {
            is_verdict: false,
            cause,
            detail: detail.to_string(),
            head: None,
            file_identity: None,
        }
    }

    fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let cause = match &error {
            Error::Malformed { kind, .. } => match (kind, error.is_cut_short()) {
                (FileKind::Proof, true) => Cause::ProofCutShort,
                (FileKind::Proof, false) => Cause::MalformedProof,
                (_, true) => Cause::FileCutShort,
                (_, false) => Cause::MalformedFile,
            },
            Error::Newer(_) => Cause::Newer,
            Error::Io { .. } => Cause::Unreadable,
            Error::Damaged => Cause::DamagedFile,
            Error::Rejected(_) => Cause::FalseProof,
            _ => Cause::Failed,
        };
        Self {
            is_verdict: error.is_verdict(),
            ..Self::unchecked(cause, error)
        }
    }
}

pub(crate) fn run() -> Result<(ProofHead, Verified), Refusal> {
    let proof = open_proof()?;
    let head = proof.head().clone();
    match examine(&head, proof) {
        Ok(verified) => Ok((head, verified)),
        Err(refusal) => Err(Refusal {
            head: Some(Box::new(head)),
            ..refusal
        }),
    }
}

fn start_of(input: Input) -> Result<Option<Vec<u8>>, Error> {
    let start = input.start(SHORT_BYTES);
    start.map_err(Error::io(Path::new("the stream")))
}

fn open_proof() -> Result<ProofReader, Refusal> {
    let source = Source::reader(Input::Proof.open().expect("the host requires a proof"));
    let refusal = match ProofReader::new(&source) {
        Ok(proof) => return Ok(proof),
        Err(error) => Refusal::from(error),
    };
    let start = start_of(Input::Proof)?.unwrap_or_default();
    Err(match FileKind::starting_with(&start) {
        Some(FileKind::Proof) => refusal,
        None if start.is_empty() => refusal.because(Cause::ProofCutShort),
        _ => refusal.because(Cause::NotAProof),
    })
}

fn examine(head: &ProofHead, proof: ProofReader) -> Result<Verified, Refusal> {
    let (kind, system) = (head.statement().kind(), head.system());
    if !TAKEN.contains(&kind) || matches!(system, System::Groth16(_)) {
        let detail = format!("a `{kind}` proof on {system} needs the keyproof command");
        return Err(Refusal::unchecked(Cause::NeedsCommand, detail));
    }
    let Some(file) = Input::File.open().map(Source::reader) else {
        let detail = format!("a `{kind}` proof needs the file that it is about");
        return Err(Refusal::unchecked(Cause::NoFile, detail));
    };
    let claimed = head.claim().identity().expect("each has a file");
    let (challenge, published) = (start_of(Input::Challenge)?, start_of(Input::Identity)?);

    // The library holds the file to the claimed identity, so this holds it to the published one.
    let outcome = if published.as_ref().is_some_and(|own| *own != claimed) {
        let reason = "it is not about the file with the identity that was given";
        Err(Error::Rejected(reason.into()))
    } else {
        let verifier = Verifier::new().source(file.clone()).progress(&Reporter);
        let verifier = (challenge.iter()).fold(verifier, |verifier, own| verifier.challenge(own));
        verifier.verify_reader(proof)
    };
    let refusal = match outcome {
        Ok(verified) => return Ok(verified),
        Err(error @ Error::Rejected(_)) => Refusal::from(error),
        Err(error) => return Err(error.into()),
    };

    let file_identity = match kind {
        StatementKind::Openssl => openssl::identity(&file, &Reporter).ok(),
        StatementKind::Age => age::summary(&file, &Reporter)
            .ok()
            .map(|file| file.identity),
        _ => SealedFile::read(file).ok().map(|file| file.identity()),
    };
    // A sealed file that cannot be read, such as one that is cut off, may yet be the right one.
    let is_other = file_identity.map_or(kind == StatementKind::Openssl, |own| own != claimed);
    let cause = if is_other {
        Cause::OtherFile
    } else if published.is_some_and(|own| own != claimed) {
        Cause::OtherIdentity
    } else if challenge.is_some_and(|own| own != head.challenge()) {
        Cause::OtherChallenge
    } else {
        Cause::FalseProof
    };
    Err(Refusal {
        file_identity,
        ..refusal.because(cause)
    })
}
