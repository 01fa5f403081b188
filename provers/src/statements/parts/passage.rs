//! One run of disclosed bytes: how a claim holds it, and what a verifier may expect of it.

use std::ops::Range;

use keyproof_ciphers::Cipher;
use unicode_normalization::UnicodeNormalization;

use crate::files::encoding::{AnyReader, Writer};
use crate::files::range::MAX_EXCERPT_BYTES;
use crate::files::sealed::{Fragment, MAX_BODY_BYTES};
use crate::statements::expectations::{Disclosed, Expectations, reject};
use crate::{Error, Output};

/// The bytes that [`write`] adds to a fragment's own.
pub(crate) const OVERHEAD: usize = 8 + 4;

pub(crate) fn write(fragment: &Fragment, writer: &mut Writer) {
    writer.integer::<8>(fragment.start).string(&fragment.bytes);
}

pub(crate) fn read(reader: &mut AnyReader) -> Result<Fragment, Error> {
    let start = reader.bounded::<8>("the excerpt's start", MAX_BODY_BYTES)?;
    match reader.string("the excerpt", MAX_EXCERPT_BYTES)? {
        // It would have no windows, and so would pass with no proof at all.
        bytes if bytes.is_empty() => Err(reader.malformed("its excerpt is empty")),
        bytes => Ok(Fragment {
            start,
            bytes: bytes.into(),
        }),
    }
}

/// The chunks that a range of bytes touches.
pub(crate) fn chunks(cipher: &Cipher, range: &Range<u64>) -> Range<u64> {
    let size = cipher.block_domain().chunk_bytes() as u64;
    range.start / size..range.end.div_ceil(size)
}

/// Those chunks, dealt out in order to windows of `size`.
pub(crate) fn windows(cipher: &Cipher, range: &Range<u64>, size: usize) -> Vec<Range<u64>> {
    let chunks = chunks(cipher, range);
    let window = |first| first..chunks.end.min(first + size as u64);
    chunks.clone().step_by(size).map(window).collect()
}

/// The bytes of a fragment that lie in one chunk, after the place of the first in that chunk.
pub(crate) fn within(fragment: &Fragment, chunk: u64, size: usize) -> (usize, &[u8]) {
    let (range, first) = (fragment.range(), chunk * size as u64);
    let (from, to) = (range.start.max(first), range.end.min(first + size as u64));
    let bytes = &fragment.bytes[(from - range.start) as usize..(to - range.start) as usize];
    ((from - first) as usize, bytes)
}

/// Whether two names are the same, but for how their accents are encoded.
pub(crate) fn same_name(expected: &[u8], proved: &[u8]) -> bool {
    match (str::from_utf8(expected), str::from_utf8(proved)) {
        (Ok(expected), Ok(proved)) => expected.nfc().eq(proved.nfc()),
        _ => expected == proved,
    }
}

/// The expectations that bear on one run of bytes.
pub(crate) struct Expected {
    range: Option<Range<u64>>,
    pub(crate) text: Option<Vec<u8>>,
    output: Option<Output>,
}

impl Expected {
    pub(crate) fn take(expected: &mut Expectations) -> Self {
        Self {
            range: expected.range.take(),
            text: expected.text.take(),
            output: expected.output.take(),
        }
    }

    pub(crate) fn check_range(&self, proved: &Range<u64>) -> Result<(), Error> {
        match self.range.as_ref().filter(|expected| *expected != proved) {
            Some(expected) => reject(format!("it discloses bytes {proved:?}, not {expected:?}")),
            None => Ok(()),
        }
    }

    pub(crate) fn check_text(&self, disclosed: &[u8]) -> Result<(), Error> {
        match self.text.as_ref().is_none_or(|text| text == disclosed) {
            true => Ok(()),
            false => reject("what it discloses is not exactly the expected text"),
        }
    }

    pub(crate) fn append(&mut self, bytes: &[u8]) -> Result<(), Error> {
        (self.output.as_mut()).map_or(Ok(()), |output| output.append(bytes))
    }

    /// Lets what was appended appear. Call it last, once all has passed.
    pub(crate) fn commit(self) -> Result<(), Error> {
        self.output.map_or(Ok(()), Output::commit)
    }

    /// Writes and commits bytes that have passed.
    pub(crate) fn disclose(mut self, start: u64, bytes: &[u8]) -> Result<Disclosed, Error> {
        self.append(bytes)?;
        self.commit().map(|()| Disclosed {
            name: None,
            range: start..start + bytes.len() as u64,
            bytes: bytes.to_vec(),
        })
    }
}
