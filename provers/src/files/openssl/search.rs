//! Finds a passage in an OpenSSL file's text.

use std::io::{self, Read};
use std::ops::Range;

use keyproof_ciphers::Cipher;
use memchr::memmem::Finder;

use super::file::{LEAST_RANGE, check_shape, decrypt_after_first};
use super::{Extract, Secret, encoding};
use crate::{Error, Progress, Source};

/// The range of the one place that has this text. It must be a range that can be proved: none is
/// ever grown, since that would disclose more. The error then gives the nearest one.
pub fn find(
    source: &Source,
    cipher: &Cipher,
    secret: &Secret,
    text: &[u8],
    progress: &dyn Progress,
) -> Result<Range<u64>, Error> {
    let refuse = |reason: &str| Err(Error::Usage(reason.into()));
    if text.is_empty() {
        return refuse("the text is empty");
    } else if source.open_at(0)?.length.is_none() {
        return refuse("a search reads the file more than once, so a pipe needs --range");
    }
    let extract = Extract::read(source, &LEAST_RANGE, progress, Error::Usage)?;
    let keyed = cipher.with_key(&secret.key_for(cipher, &extract)?)?;
    let (first, rest) = encoding::open(source.open_at(0)?, progress).map_err(source.failed())?;
    let mut file = io::Cursor::new(first).chain(rest);
    let header = io::copy(
        &mut file.by_ref().take(extract.header_bytes()),
        &mut io::sink(),
    );
    header.map_err(source.failed())?;

    // The first block needs the IV, and is never proved.
    let (mut offset, mut places, finder) = (LEAST_RANGE.start, Vec::new(), Finder::new(text));
    let (mut blocks, mut plaintext) = (Vec::new(), Vec::new());
    while places.len() < 2
        && (file.by_ref().take(1 << 20).read_to_end(&mut blocks)).map_err(source.failed())? > 0
    {
        plaintext.extend(decrypt_after_first(&keyed, &blocks)?);
        blocks.drain(..blocks.len().saturating_sub(16));
        let mut from = 0;
        while let Some(at) = finder.find(&plaintext[from..]).filter(|_| places.len() < 2) {
            let start = offset + (from + at) as u64;
            places.push(start..start + text.len() as u64);
            from += at + 1;
        }
        let done = plaintext.len().saturating_sub(text.len() - 1);
        plaintext.drain(..done);
        offset += done as u64;
    }
    match &places[..] {
        [] => refuse("the text is not found after the file's first 16 bytes"),
        [only] => match check_shape(only) {
            Ok(()) => Ok(only.clone()),
            Err(reason) => refuse(&format!(
                "the text is found, but {reason}; give that as --range"
            )),
        },
        [first, second, ..] => refuse(&format!(
            "the text occurs at {first:?} and at {second:?}; choose with --range"
        )),
    }
}
