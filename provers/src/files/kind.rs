//! Tells our files apart by how they start.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use zeroize::Zeroizing;

use crate::{Error, FileKind};

pub(super) const MAGIC_BYTES: usize = 14;
pub(super) const MAGICS: [(FileKind, &[u8; MAGIC_BYTES]); 4] = [
    (FileKind::Sealed, b"KEYPROOF-SEAL\0"),
    (FileKind::Proof, b"KEYPROOF-PROOF"),
    (FileKind::ProvingKey, b"KEYPROOF-PKEY\0"),
    (FileKind::VerifyingKey, b"KEYPROOF-VKEY\0"),
];

/// The first word of a key file, which is text.
pub(super) const KEY_MAGIC: &str = "keyproof-key";
/// The longest key or passphrase file.
pub(super) const MAX_SECRET_BYTES: usize = 1 << 16;

impl FileKind {
    /// Which of keyproof's own files this is, going by how it starts.
    pub fn of(path: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let path = path.as_ref();
        let mut start = Zeroizing::new(Vec::with_capacity(2 * MAX_SECRET_BYTES));
        let read = File::open(path)
            .and_then(|file| file.take(MAX_SECRET_BYTES as u64).read_to_end(&mut start));
        read.map_err(Error::io(path))?;
        Ok(Self::starting_with(&start))
    }

    pub(crate) fn starting_with(start: &[u8]) -> Option<Self> {
        let binary = MAGICS.iter().find(|(_, magic)| start.starts_with(*magic));
        let key = || calls_itself_a_key(start).then_some(Self::Key);
        binary.map(|(kind, _)| *kind).or_else(key)
    }
}

pub(super) fn meaningful_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn calls_itself_a_key(start: &[u8]) -> bool {
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(start).0.into_owned());
    let first = meaningful_lines(&text)
        .next()
        .and_then(|line| line.get(..KEY_MAGIC.len()));
    first.is_some_and(|word| word.eq_ignore_ascii_case(KEY_MAGIC))
}
