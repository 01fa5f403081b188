//! The header of an age file, held to the specification's grammar.

use std::io::{self, BufRead, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::invalid;
use crate::error::CUT_SHORT;

pub(super) const MAGIC: &[u8] = b"age-encryption.org/";
/// Room for ten thousand recipients.
const MAX_BYTES: usize = 1 << 20;
/// Of all stanzas together. Each takes far more memory than it does of the file.
const MAX_ARGUMENTS: usize = 1 << 15;
const COLUMNS: usize = 64;
const WRAPPED_KEY_BYTES: usize = 32;

/// The specification's types of stanza, each with the lengths of its arguments in base64. After
/// those, `scrypt` has a number.
const NATIVE: [(&str, &[usize]); 5] = [
    ("X25519", &[32]),
    ("scrypt", &[16]),
    ("mlkem768x25519", &[1120]),
    ("p256tag", &[4, 65]),
    ("mlkem768p256tag", &[4, 1153]),
];

pub(crate) struct Header {
    /// What the MAC is taken of: all up to and with the `---`.
    pub(crate) text: Vec<u8>,
    pub(crate) mac: [u8; 32],
    pub(super) stanzas: Vec<Stanza>,
}

/// The file key, wrapped for one recipient.
pub(super) struct Stanza {
    pub(super) kind: String,
    pub(super) arguments: Vec<String>,
    pub(super) body: Vec<u8>,
}

impl Header {
    pub(super) fn read(file: &mut impl BufRead) -> io::Result<Self> {
        let mut lines = Lines(file, Vec::new());
        match lines.next()?.strip_prefix(MAGIC) {
            Some(b"v1") => {}
            Some(b"v1\r") => {
                return Err(invalid(
                    "its line ends were changed to CRLF, which only an armoured file survives",
                ));
            }
            Some(_) => return Err(invalid("its version is not v1")),
            None => return Err(invalid("it does not start as age's files do")),
        }
        let (mut stanzas, mut count) = (Vec::new(), 0);
        let mac = loop {
            let line = lines.next()?;
            if let Some(mac) = line.strip_prefix(b"--- ") {
                break decode(mac).and_then(|mac| mac.try_into().ok());
            }
            let Some(arguments) = line.strip_prefix(b"-> ") else {
                return Err(invalid("its header has a line that is no stanza or MAC"));
            };
            count += arguments.split(|&byte| byte == b' ').count();
            if count > MAX_ARGUMENTS {
                return Err(invalid(format!(
                    "its stanzas are over the limit of {MAX_ARGUMENTS} arguments"
                )));
            }
            stanzas.push(Stanza::read(arguments, &mut lines)?);
        };
        let mac = mac.ok_or_else(|| invalid("its MAC is not 32 bytes of canonical base64"))?;
        if stanzas.is_empty() {
            return Err(invalid("it has no recipient"));
        } else if stanzas.len() > 1 && stanzas.iter().any(|stanza| stanza.kind == "scrypt") {
            return Err(invalid("it has a passphrase and another recipient"));
        }
        // A space, 43 digits and a line feed.
        let mut text = lines.1;
        text.truncate(text.len() - 45);
        Ok(Self { text, mac, stanzas })
    }
}

/// A file, and all that was read of it.
struct Lines<R>(R, Vec<u8>);

impl<R: BufRead> Lines<R> {
    fn next(&mut self) -> io::Result<Vec<u8>> {
        let (mut line, room) = (Vec::new(), MAX_BYTES - self.1.len());
        (&mut self.0)
            .take(room as u64)
            .read_until(b'\n', &mut line)?;
        self.1.extend(&line);
        match line.pop() {
            Some(b'\n') => Ok(line),
            _ if self.1.len() < MAX_BYTES => Err(invalid(CUT_SHORT)),
            _ => Err(invalid(format!(
                "its header is over the limit of {MAX_BYTES} bytes"
            ))),
        }
    }
}

impl Stanza {
    fn read(arguments: &[u8], lines: &mut Lines<impl BufRead>) -> io::Result<Self> {
        let word = |word: &[u8]| {
            let is_visible = !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
            is_visible.then(|| String::from_utf8_lossy(word).into_owned())
        };
        let words: Option<Vec<String>> = arguments.split(|&byte| byte == b' ').map(word).collect();
        let mut arguments =
            words.ok_or_else(|| invalid("a stanza has an argument that is empty or not ASCII"))?;
        let mut body = Vec::new();
        loop {
            let line = lines.next()?;
            let bytes = decode(&line).filter(|_| line.len() <= COLUMNS);
            body.extend(bytes.ok_or_else(|| {
                invalid("a stanza's body is not canonical base64 in lines of 64 characters")
            })?);
            if line.len() < COLUMNS {
                break;
            }
        }
        let stanza = Self {
            kind: arguments.remove(0),
            arguments,
            body,
        };
        match stanza.has_the_shape_of_its_kind() {
            true => Ok(stanza),
            false => Err(invalid(format!("its {} stanza is malformed", stanza.kind))),
        }
    }

    /// A kind that the specification does not define may have any shape.
    fn has_the_shape_of_its_kind(&self) -> bool {
        let Some((_, lengths)) = NATIVE.iter().find(|(kind, _)| *kind == self.kind) else {
            return true;
        };
        let is_number =
            |text: &str| !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
        let encoded = match self.arguments.split_last() {
            _ if self.kind != "scrypt" => &self.arguments[..],
            Some((work, salt)) if is_number(work) => salt,
            _ => return false,
        };
        let length = |text: &String| decode(text.as_bytes()).map(|bytes| bytes.len());
        self.body.len() == WRAPPED_KEY_BYTES
            && (encoded.iter().map(length)).eq(lengths.iter().copied().map(Some))
    }
}

/// Refuses padding, and spare bits that are not zero.
fn decode(digits: &[u8]) -> Option<Vec<u8>> {
    STANDARD_NO_PAD.decode(digits).ok()
}
