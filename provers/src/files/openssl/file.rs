//! One pass over an OpenSSL file that keeps only what a proof needs.

use std::io::{self, Read};
use std::ops::Range;

use keyproof_ciphers::{Domain, KeyedCipher, Value};

use super::encoding::open;
use crate::files::age;
use crate::files::range::MAX_EXCERPT_BYTES;
use crate::{Error, FileKind, Progress, Source};

const BLOCK: u64 = 16;
/// Three blocks of recognisable text are more than a 256-bit key can be chosen to fit.
const LEAST_BYTES: u64 = 3 * BLOCK;
const SALTED: &[u8] = b"Salted__";
/// The salt's length without `-saltlen`, which goes up to a block.
pub(super) const SALT_BYTES: usize = 8;
pub(super) const CUT_SHORT: &str =
    "it is not whole 16-byte blocks, so it is cut short or is not AES-CBC";
/// The first range that can be proved.
pub(super) const LEAST_RANGE: Range<u64> = BLOCK..BLOCK + LEAST_BYTES;

pub(crate) struct Extract {
    /// The hash of the file, after any base64 is undone.
    pub(crate) identity: [u8; 32],
    pub(super) salt: Option<Vec<u8>>,
    range: Range<u64>,
    /// The ciphertext of the range and of the block before it.
    blocks: Vec<u8>,
    /// The last two blocks, which hold the padding.
    tail: Vec<u8>,
    length: u64,
}

impl Extract {
    /// `refuse` makes the error for a range that cannot be proved.
    pub(crate) fn read(
        source: &Source,
        range: &Range<u64>,
        progress: &dyn Progress,
        refuse: fn(String) -> Error,
    ) -> Result<Self, Error> {
        check_shape(range).map_err(refuse)?;
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::InvalidData => FileKind::Openssl.malformed("its base64 is damaged"),
            _ => source.failed()(error),
        };
        let (first, rest) = open(source.open_at(0)?, progress).map_err(failed)?;
        // Any bytes can be read as CBC under some key. Were a sealed file taken so, a stranger's
        // `openssl` proof would pass for a proof about it.
        if let Some(kind) = FileKind::starting_with(&first) {
            return Err(refuse(format!("the file is a {kind}, not an OpenSSL file")));
        }
        if age::is_age(&first) {
            return Err(refuse(
                "the file is an age file, not an OpenSSL file".into(),
            ));
        }
        let extract = Self::scan(first, rest, range).map_err(failed)?;
        match extract.length {
            length if length == 0 || !length.is_multiple_of(BLOCK) => {
                Err(FileKind::Openssl.malformed(CUT_SHORT))
            }
            length if length < BLOCK + LEAST_BYTES => Err(refuse(format!(
                "the file has {length} bytes of ciphertext, and a proof needs {}",
                BLOCK + LEAST_BYTES
            ))),
            length if range.end > length => Err(refuse(format!(
                "the range {range:?} runs past the end: with its padding the text has {length} \
                 bytes, so the nearest range that works is {:?}",
                range.start.min(length - LEAST_BYTES)..length
            ))),
            _ => Ok(extract),
        }
    }

    fn scan(mut piece: Vec<u8>, mut source: impl Read, range: &Range<u64>) -> io::Result<Self> {
        let mut hasher = blake3::Hasher::new_derive_key("keyproof 1 openssl file identity");
        // Only the file's length tells where a salt ends, so the longest header is allowed for.
        let longest = if piece.starts_with(SALTED) {
            SALTED.len() as u64 + BLOCK
        } else {
            0
        };
        let (mut start, mut blocks, mut tail, mut total) = (Vec::new(), Vec::new(), Vec::new(), 0);
        while source.by_ref().take(1 << 20).read_to_end(&mut piece)? > 0 || !piece.is_empty() {
            hasher.update_rayon(&piece);
            let within = |at: u64| at.saturating_sub(total).min(piece.len() as u64) as usize;
            start.extend_from_slice(&piece[..within(longest)]);
            blocks.extend_from_slice(
                &piece[within(range.start - BLOCK)..within(range.end + longest)],
            );
            tail.extend_from_slice(&piece[piece.len().saturating_sub(32)..]);
            tail.drain(..tail.len().saturating_sub(32));
            total += piece.len() as u64;
            piece.clear();
        }
        let header = longest
            .saturating_sub(longest.wrapping_sub(total) % BLOCK)
            .min(total);
        start.truncate(header as usize);
        blocks.drain(..start.len().min(blocks.len()));
        blocks.truncate((range.end - range.start + BLOCK) as usize);
        Ok(Self {
            identity: hasher.finalize().into(),
            salt: start.strip_prefix(SALTED).map(Vec::from),
            range: range.clone(),
            blocks,
            tail,
            length: total - header,
        })
    }

    /// The bytes before the ciphertext.
    pub(super) fn header_bytes(&self) -> u64 {
        (self.salt.as_ref()).map_or(0, |salt| (SALTED.len() + salt.len()) as u64)
    }

    /// The cipher's input and output for a block, if the range's plaintext is `bytes`.
    pub(crate) fn pair(&self, block: u64, bytes: &[u8]) -> (Value, Value) {
        let at = (block * BLOCK - self.range.start) as usize;
        let value = |bytes: &[u8]| Value::from_be_bytes(&bytes[..BLOCK as usize]);
        let input = Domain::Bits(128).add(&value(&bytes[at..]), &value(&self.blocks[at..]));
        (input, value(&self.blocks[at + BLOCK as usize..]))
    }

    /// The range's plaintext.
    pub(crate) fn decrypt(&self, keyed: &KeyedCipher) -> Result<Vec<u8>, Error> {
        decrypt_after_first(keyed, &self.blocks)
    }

    /// Whether the file ends in padding under this key, as it does under one wrong key in 256.
    pub(super) fn has_padding(&self, keyed: &KeyedCipher) -> Result<bool, Error> {
        Ok(strip_padding(&decrypt_after_first(keyed, &self.tail)?).is_some())
    }

    /// The range's plaintext less the padding, if the range takes in the last block.
    pub(crate) fn without_padding<'a>(&self, bytes: &'a [u8]) -> Option<&'a [u8]> {
        match self.range.end == self.length {
            true => strip_padding(bytes),
            false => Some(bytes),
        }
    }
}

/// The identity of an OpenSSL file, as a proof about it states it.
pub fn identity(source: &Source, progress: &dyn Progress) -> Result<[u8; 32], Error> {
    Ok(Extract::read(source, &LEAST_RANGE, progress, Error::Rejected)?.identity)
}

/// Refuses a range that cannot be proved as it is. It is never grown, which would disclose more.
pub(super) fn check_shape(range: &Range<u64>) -> Result<(), String> {
    if range.end.saturating_sub(range.start) > MAX_EXCERPT_BYTES as u64 || range.end > 1 << 50 {
        return Err(format!(
            "an excerpt is limited to {MAX_EXCERPT_BYTES} bytes, below 2^50"
        ));
    }
    let reason = if range.is_empty() {
        return Err(format!("the range {range:?} is empty"));
    } else if range.start < BLOCK {
        "takes in the first 16 bytes, which depend on the secret IV and so could be forged"
    } else if !range.start.is_multiple_of(BLOCK) || !range.end.is_multiple_of(BLOCK) {
        "is not whole 16-byte blocks"
    } else if range.end - range.start < LEAST_BYTES {
        "is under 48 bytes, too little text to pin a key"
    } else {
        return Ok(());
    };
    let start = (range.start / BLOCK).max(1) * BLOCK;
    let works = start..range.end.next_multiple_of(BLOCK).max(start + LEAST_BYTES);
    Err(format!(
        "the range {range:?} {reason}; {works:?} would work, and discloses all of those bytes"
    ))
}

pub(super) fn decrypt_after_first(keyed: &KeyedCipher, blocks: &[u8]) -> Result<Vec<u8>, Error> {
    let mut plaintext = Vec::new();
    for (previous, block) in blocks.chunks(16).zip(blocks.chunks(16).skip(1)) {
        let decrypted = keyed.decrypt(&Value::from_be_bytes(block))?.to_be_bytes(16);
        plaintext.extend(decrypted.iter().zip(previous).map(|(a, b)| a ^ b));
    }
    Ok(plaintext)
}

fn strip_padding(bytes: &[u8]) -> Option<&[u8]> {
    let count = *bytes.last().filter(|count| (1..=16).contains(*count))?;
    bytes.strip_suffix(&vec![count; count.into()][..])
}
