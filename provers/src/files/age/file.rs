//! One pass over an age file, which hashes it and hands over its chunks.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use super::armour::{BEGIN, Unarmoured};
use super::header::{Header, MAGIC};
use super::invalid;
use crate::error::CUT_SHORT;
use crate::files::source::Counted;
use crate::{Error, FileKind, Progress, Source};

/// The plaintext in each chunk but the last.
pub(crate) const CHUNK_BYTES: usize = 1 << 16;
pub(super) const TAG_BYTES: usize = 16;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
/// How far into a file its armour may begin.
const START_BYTES: u64 = 1 << 12;

/// What anyone can tell of an age file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The hash of the whole file, after any armour is undone, as a proof about it states it.
    pub identity: [u8; 32],
    /// The type of each stanza, such as `X25519` or `scrypt`.
    pub recipients: Vec<String>,
    /// The length of the plaintext.
    pub bytes: u64,
}

/// Reads an age file to its end, and checks all that can be checked with no key.
pub fn summary(source: &Source, progress: &dyn Progress) -> Result<Summary, Error> {
    let file = File::open(source, progress)?;
    let kinds = file.header.stanzas.iter().map(|stanza| stanza.kind.clone());
    let recipients = kinds.collect();
    let outline = file.read(|_| Ok(()))?;
    Ok(Summary {
        identity: outline.identity,
        recipients,
        bytes: outline.length,
    })
}

/// Whether a file that starts so calls itself an age file.
#[doc(hidden)]
pub fn is_age(start: &[u8]) -> bool {
    // One block of AES is enough to tell.
    start.starts_with(&MAGIC[..16]) || armour_in(start).is_some()
}

fn armour_in(start: &[u8]) -> Option<&[u8]> {
    let text = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(start);
    Some(text.trim_ascii_start()).filter(|text| text.starts_with(BEGIN))
}

/// A file that was read as far as its first chunk. It is read once, so it may be a pipe.
pub(crate) struct File<'a> {
    pub(super) header: Header,
    pub(super) nonce: [u8; 16],
    source: &'a Source,
    rest: Box<dyn BufRead + 'a>,
}

/// All that a statement needs of a file, but for the ciphertext of an excerpt.
pub(crate) struct Outline {
    pub(crate) identity: [u8; 32],
    pub(crate) header: Header,
    pub(crate) nonce: [u8; 16],
    /// Of the plaintext.
    pub(crate) length: u64,
}

#[cfg_attr(
    not(feature = "age-identities"),
    allow(dead_code, reason = "only a prover checks tags")
)]
pub(crate) struct Chunk<'a> {
    /// Where it lies in the plaintext.
    pub(crate) start: u64,
    pub(crate) ciphertext: &'a [u8],
    pub(super) tag: &'a [u8; TAG_BYTES],
    pub(super) is_last: bool,
}

/// STREAM's nonce for the chunk that holds byte `offset` of the plaintext.
pub(crate) fn chunk_nonce(offset: u64, is_last: bool) -> [u8; 12] {
    let mut nonce = [0; 12];
    nonce[3..11].copy_from_slice(&(offset / CHUNK_BYTES as u64).to_be_bytes());
    nonce[11] = is_last.into();
    nonce
}

fn failed(source: &Source) -> impl Fn(io::Error) -> Error + '_ {
    |error| match error.kind() {
        io::ErrorKind::InvalidData => FileKind::Age.malformed(error.to_string()),
        io::ErrorKind::UnexpectedEof => FileKind::Age.malformed(CUT_SHORT),
        _ => source.failed()(error),
    }
}

/// The file's bytes, with any armour undone.
fn binary<'a>(mut file: impl Read + 'a) -> io::Result<Box<dyn BufRead + 'a>> {
    let mut start = Vec::new();
    file.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    if let Some(text) = armour_in(&start) {
        let text = BufReader::with_capacity(CHUNK_BYTES, Cursor::new(text.to_vec()).chain(file));
        return Ok(Box::new(BufReader::new(Unarmoured::new(text)?)));
    }
    if start.starts_with(MAGIC) {
        return Ok(Box::new(BufReader::new(Cursor::new(start).chain(file))));
    }
    Err(invalid(match FileKind::starting_with(&start) {
        Some(kind) => format!("it is a {kind}"),
        None if start.is_empty() => "it is empty".into(),
        None if encoding_rs::Encoding::for_bom(&start).is_some_and(|(_, mark)| mark == 2) => {
            "it was saved as UTF-16, as PowerShell's > does; have age write it with -o".into()
        }
        None => "it does not start as age's files do".into(),
    }))
}

impl<'a> File<'a> {
    pub(crate) fn open(source: &'a Source, progress: &'a dyn Progress) -> Result<Self, Error> {
        let pass = Counted::new(source.open_at(0)?, progress);
        let open = || {
            let (mut rest, mut nonce) = (binary(pass)?, [0; 16]);
            let header = Header::read(&mut rest)?;
            rest.read_exact(&mut nonce)?;
            Ok(Self {
                header,
                nonce,
                source,
                rest,
            })
        };
        open().map_err(failed(source))
    }

    /// Reads to the end. Only the end of the file tells which chunk is the last.
    pub(crate) fn read(
        mut self,
        mut visit: impl FnMut(Chunk) -> Result<(), Error>,
    ) -> Result<Outline, Error> {
        let mut hasher = blake3::Hasher::new_derive_key("keyproof 1 age file identity");
        // The header has one encoding, so its text and its MAC fix its bytes.
        hasher.update(&self.header.text).update(&self.header.mac);
        hasher.update(&self.nonce);
        let (mut sealed, mut start) = (Vec::with_capacity(CHUNK_BYTES + TAG_BYTES), 0);
        loop {
            let is_last = self.next(&mut sealed).map_err(failed(self.source))?;
            hasher.update(&sealed);
            let Some((ciphertext, tag)) = sealed.split_last_chunk() else {
                return Err(FileKind::Age.malformed(CUT_SHORT));
            };
            if ciphertext.is_empty() && start > 0 {
                return Err(FileKind::Age.malformed("its last chunk is empty"));
            }
            visit(Chunk {
                start,
                ciphertext,
                tag,
                is_last,
            })?;
            start += ciphertext.len() as u64;
            if is_last {
                return Ok(Outline {
                    identity: hasher.finalize().into(),
                    header: self.header,
                    nonce: self.nonce,
                    length: start,
                });
            }
        }
    }

    /// Reads a chunk with its tag, and says whether the file ends there.
    fn next(&mut self, sealed: &mut Vec<u8>) -> io::Result<bool> {
        sealed.clear();
        let whole = (CHUNK_BYTES + TAG_BYTES) as u64;
        let read = self.rest.by_ref().take(whole).read_to_end(sealed)?;
        Ok((read as u64) < whole || self.rest.fill_buf()?.is_empty())
    }
}
