//! Tells our files apart by how they start.

use std::path::Path;

use zeroize::Zeroizing;

use super::secret_text::meaningful_lines;
use crate::{Error, FileKind, Source};

pub(super) const MAGIC_BYTES: usize = 14;
pub(super) const MAGICS: [(FileKind, &[u8; MAGIC_BYTES]); 6] = [
    (FileKind::Sealed, b"KEYPROOF-SEAL\0"),
    (FileKind::Proof, b"KEYPROOF-PROOF"),
    (FileKind::ProvingKey, b"KEYPROOF-PKEY\0"),
    (FileKind::VerifyingKey, b"KEYPROOF-VKEY\0"),
    (FileKind::Job, b"KEYPROOF-JOB\0\0"),
    (FileKind::Part, b"KEYPROOF-PART\0"),
];

/// The first word of a key file, which is text.
pub(super) const KEY_MAGIC: &str = "keyproof-key";

impl FileKind {
    /// Which of keyproof's own files this is, going by how it starts.
    pub fn of(path: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        Ok(Self::starting_with(&Source::path(path).start()?))
    }

    /// The same, from its first bytes.
    #[doc(hidden)]
    pub fn starting_with(start: &[u8]) -> Option<Self> {
        let binary = MAGICS.iter().find(|(_, magic)| start.starts_with(*magic));
        let key = || calls_itself_a_key(start).then_some(Self::Key);
        binary.map(|(kind, _)| *kind).or_else(key)
    }
}

fn calls_itself_a_key(start: &[u8]) -> bool {
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(start).0.into_owned());
    let first = meaningful_lines(&text)
        .next()
        .and_then(|line| line.get(..KEY_MAGIC.len()));
    first.is_some_and(|word| word.eq_ignore_ascii_case(KEY_MAGIC))
}
