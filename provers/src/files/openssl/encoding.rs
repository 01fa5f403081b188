//! An OpenSSL file's bytes, whether it is binary or base64.

use std::io::{self, BufReader, Cursor, Read};

use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;

use crate::Progress;
use crate::files::source::{Counted, Pass};

/// The file's first block, and the rest. It is read once, so it may be a pipe.
pub(super) fn open<'a>(
    file: Pass,
    progress: &'a dyn Progress,
) -> io::Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut source = decoded(BufReader::with_capacity(
        1 << 16,
        Counted::new(file, progress),
    ))?;
    let mut first = Vec::new();
    source.by_ref().take(16).read_to_end(&mut first)?;
    Ok((first, source))
}

/// The file's bytes, with base64 undone if it starts as base64 or with a BEGIN line. A binary file
/// that is long enough to prove starts so by chance with odds below 2^-80.
fn decoded<'a>(mut file: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    const MARK: &[u8] = b"\xef\xbb\xbf";
    let mut start = Vec::new();
    (file.by_ref().take(MARK.len() as u64 + 64)).read_to_end(&mut start)?;
    let text = start.strip_prefix(MARK).unwrap_or(&start).to_vec();
    let base64 = |byte: &u8| {
        byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b"+/=".contains(byte)
    };
    let is_armoured = text.trim_ascii_start().starts_with(b"-----BEGIN");
    if !is_armoured && !text.iter().take(64).all(base64) {
        return Ok(Box::new(Cursor::new(start).chain(file)));
    }
    let digits = Digits {
        text: Cursor::new(text).chain(file),
        rules: if is_armoured { 2 } else { 0 },
        in_rule: false,
    };
    Ok(Box::new(DecoderReader::new(digits, &STANDARD)))
}

/// Base64 without its spaces, and without its BEGIN and END lines.
struct Digits<R> {
    text: R,
    /// How many of those lines are yet to come.
    rules: u8,
    in_rule: bool,
}

impl<R: Read> Read for Digits<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (read, mut kept) = (self.text.read(buffer)?, 0);
            for index in 0..read {
                let byte = buffer[index];
                if self.in_rule {
                    self.in_rule = !matches!(byte, b'\r' | b'\n');
                } else if byte == b'-' && self.rules > 0 {
                    (self.in_rule, self.rules) = (true, self.rules - 1);
                } else if !byte.is_ascii_whitespace() {
                    buffer[kept] = byte;
                    kept += 1;
                }
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}
