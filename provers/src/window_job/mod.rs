//! One long proof, made by many processes.
//!
//! With the words of `docs/formats.md`, a *job* is `KEYPROOF-JOB\0\0` and the version; the proof's
//! head, from its system on; a `string` for each window, as `stored.rs` lays it out; the job's
//! digest; a `u32` count of the key's values, with 32 bytes for each; and a checksum of the digest
//! and those values.
//!
//! A *part* is `KEYPROOF-PART\0` and the version; its job's digest; its first window and the end of
//! its windows (`u32`); their proofs, as in a proof file; and the BLAKE3 of all that.

mod part;
mod stored;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use keyproof_ciphers::Value;
use zeroize::Zeroizing;

use crate::files::encoding::{Reader, Writer};
use crate::systems::job::Job;
use crate::{Error, FileKind, Plan, Progress, ProofHead, Prover, Source, StatementKind, System};
use part::{PartReader, PartWriter};
use stored::StoredWindows;

/// Above what any window of ours takes in a job.
const MAX_RECORD_BYTES: usize = 1 << 20;
/// Above the ports of any key.
const MAX_SECRET_VALUES: u64 = 16;

/// The windows of an excerpt or a disclosure, ready for other machines to prove. **It holds the
/// sealed file's key**, so whoever has it can open the whole file.
///
/// ```
/// # use keyproof_provers::sealed::{SealedFile, Secret, Sources};
/// # use keyproof_provers::*;
/// # let folder = tempfile::tempdir()?;
/// # let (memo, sealed) = (folder.path().join("memo.txt"), folder.path().join("sealed"));
/// # std::fs::write(&memo, [b'.'; 5000])?;
/// # let secret = Secret::Key(KeyFile::generate(&"aes-256".parse()?));
/// # Sources::collect(&[memo])?.seal(&secret, Output::create(&sealed, Existing::Refuse)?, &Silent)?;
/// # let file = SealedFile::open(&sealed)?;
/// # let unlocked = file.unlock(&secret)?;
/// let prover = Prover::new().system(System::Vole);
/// let plan = prover.plan_excerpt(&unlocked, 0.into(), &(0..5000).into())?;
/// let job = WindowJob::new(plan)?;
///
/// let mut parts = Vec::new();
/// for window in 0..job.head().window_count() {
///     let mut part = Vec::new();
///     job.prove(window..window + 1, &Silent, |bytes| Ok(part.extend(bytes)))?;
///     parts.push(Source::bytes(part));
/// }
/// let mut proof = Vec::new();
/// job.assemble(&parts, |bytes| Ok(proof.extend(bytes)))?;
/// Verifier::new().file(&sealed).verify(&Proof::from_bytes(&proof)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct WindowJob {
    head: ProofHead,
    /// Each window's shape and public values, as [`stored`] writes them.
    records: Vec<Vec<u8>>,
    /// Of the head and the records. It finds damage, and names the job in each part.
    digest: [u8; 32],
    secret: Vec<Value>,
}

impl fmt::Debug for WindowJob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WindowJob").field(&self.head).finish()
    }
}

impl WindowJob {
    /// Takes the plan of an excerpt or a disclosure, on any system but Groth16.
    pub fn new(plan: Plan) -> Result<Self, Error> {
        check_can_be_split(&plan.head).map_err(|reason| Error::Usage(reason.into()))?;
        let windows = &*plan.request.windows;
        let records = (0..windows.count()).map(|window| stored::record(windows, window));
        let records: Vec<_> = records.collect();
        Ok(Self {
            digest: digest(&plan.head, &records),
            head: plan.head,
            records,
            secret: plan.request.secret,
        })
    }

    /// What the proof will say, and how many windows it has.
    pub fn head(&self) -> &ProofHead {
        &self.head
    }

    /// Hands the job's file to `take`, piece by piece. Keep it as you would a key.
    pub fn write(&self, mut take: impl FnMut(&[u8]) -> Result<(), Error>) -> Result<(), Error> {
        let head = &self.head.bytes[Writer::new(FileKind::Proof).0.len()..];
        take(&Writer::new(FileKind::Job).bytes(head).0)?;
        for record in &self.records {
            take(&Writer::default().string(record).0)?;
        }
        take(&self.digest)?;
        take(&Writer::default().integer::<4>(self.secret.len() as u64).0)?;
        for value in &self.secret {
            let bytes = Zeroizing::new(value.to_be_bytes(stored::MAX_VALUE_BYTES));
            take(&bytes)?;
        }
        take(&checksum(&self.digest, &self.secret))
    }

    /// Reads what [`write`](Self::write) wrote.
    pub fn read(source: &Source) -> Result<Self, Error> {
        // Unbuffered, so that no copy of the key stays behind.
        let mut reader = Reader::new(source.open_at(0)?, FileKind::Job, source.name())?;
        let head = ProofHead::read(&mut reader)?;
        check_can_be_split(&head).map_err(|reason| reader.malformed(reason))?;
        let records = (0..head.window_count()).map(|_| reader.string("a window", MAX_RECORD_BYTES));
        let records = records.collect::<Result<Vec<_>, _>>()?;
        let digest = digest(&head, &records);
        if reader.array()? != digest {
            return Err(reader.malformed("it is damaged"));
        }
        let mut secret = Vec::new();
        for _ in 0..reader.bounded::<4>("the number of the key's values", MAX_SECRET_VALUES)? {
            let bytes = Zeroizing::new(reader.bytes(stored::MAX_VALUE_BYTES)?);
            secret.push(Value::from_be_bytes(&bytes));
        }
        if reader.array()? != checksum(&digest, &secret) {
            return Err(reader.malformed("it is damaged"));
        }
        reader.finish().map(|()| Self {
            head,
            records,
            digest,
            secret,
        })
    }

    /// Proves these windows, which count from 0, and hands their *part* to `take` piece by piece. A
    /// part holds no secret. Each call draws fresh randomness, so a window may be proved again.
    pub fn prove(
        &self,
        windows: Range<usize>,
        progress: &dyn Progress,
        mut take: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let records = self.records.get(windows.clone());
        let records = records.filter(|some| !some.is_empty()).ok_or_else(|| {
            let count = self.records.len();
            Error::Usage(format!("choose one window or more within 0..{count}"))
        })?;
        let (system, statement) = (self.head.system(), self.head.statement());
        let job = Job {
            statement,
            challenge: self.head.challenge(),
            head_digest: self.head.digest(),
            windows: &StoredWindows::parse(&self.head, records)?,
            first_window: windows.start,
            progress,
        };
        let mut part = PartWriter::start(&self.digest, &windows, &mut take)?;
        let prover = Prover::new();
        let backend = prover.backend(system, statement)?;
        backend.prove(&job, &self.secret, &mut |window| part.add(system, &window))?;
        part.finish()
    }

    /// The windows that a part says it holds.
    #[doc(hidden)]
    pub fn windows_in(part: &Source) -> Result<Range<usize>, Error> {
        part::read_front(part).map(|(_, _, windows)| windows)
    }

    /// Joins parts into an ordinary proof, hands its file to `take`, and returns its length. The
    /// parts may come in any order. Where two overlap, the one that starts earlier is used.
    ///
    /// It finds a part that is missing, damaged or of another job, perhaps only after `take` has had
    /// some of the file. It does not verify the proof, which costs as much as making it.
    pub fn assemble(
        &self,
        parts: &[Source],
        mut take: impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<u64, Error> {
        let open = |part| PartReader::open(part, &self.digest, self.records.len());
        let placed = parts.iter().map(|part| Ok((open(part)?.windows, part)));
        let mut placed = placed.collect::<Result<Vec<_>, Error>>()?;
        placed.sort_by_key(|(windows, _)| windows.start);
        check_complete(
            placed.iter().map(|(windows, _)| windows),
            self.records.len(),
        )?;

        let (mut length, mut next) = (self.head.bytes.len() as u64, 0);
        take(&self.head.bytes)?;
        for (_, part) in placed {
            open(part)?.read_windows(self.head.system(), |number, bytes| {
                if number == next {
                    (length, next) = (length + bytes.len() as u64, next + 1);
                    take(bytes)?;
                }
                Ok(())
            })?;
        }
        match next == self.records.len() {
            true => Ok(length),
            false => Err(Error::Usage("a part changed while it was read".into())),
        }
    }
}

fn check_can_be_split(head: &ProofHead) -> Result<(), &'static str> {
    let kind = head.statement().kind();
    if ![StatementKind::Excerpt, StatementKind::Disclosure].contains(&kind) {
        return Err("only an excerpt or a disclosure can be split among workers");
    }
    match head.system() {
        System::Groth16(_) => Err("a Groth16 proof cannot be split among workers"),
        System::Halo2 | System::Vole | System::VoleSmall => Ok(()),
    }
}

fn digest(head: &ProofHead, records: &[Vec<u8>]) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new_derive_key("keyproof 1 job");
    hasher.update(&head.digest());
    for record in records {
        hasher.update(&(record.len() as u32).to_be_bytes());
        hasher.update(record);
    }
    hasher.finalize().into()
}

/// Covers the key, which the digest leaves out because parts show it.
fn checksum(digest: &[u8; 32], secret: &[Value]) -> [u8; 32] {
    let mut hasher = Zeroizing::new(blake3::Hasher::new_derive_key("keyproof 1 job checksum"));
    hasher.update(digest);
    for value in secret {
        hasher.update(&Zeroizing::new(value.to_be_bytes(stored::MAX_VALUE_BYTES)));
    }
    hasher.finalize().into()
}

/// `parts` are in the order of their starts.
fn check_complete<'a>(
    parts: impl Iterator<Item = &'a Range<usize>>,
    count: usize,
) -> Result<(), Error> {
    let mut covered = 0;
    for part in parts.cloned().chain(std::iter::once(count..count)) {
        if part.start > covered {
            return Err(Error::Usage(format!(
                "no part has the windows {covered}..{}",
                part.start
            )));
        }
        covered = covered.max(part.end);
    }
    Ok(())
}
