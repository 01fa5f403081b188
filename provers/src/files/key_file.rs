//! Keys and passphrases, as people keep them.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use keyproof_ciphers::{Cipher, Domain, Key};
use rand::RngCore;
use rand::rngs::OsRng;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::kind::{KEY_MAGIC as MAGIC, MAX_SECRET_BYTES as MAX_BYTES, meaningful_lines};
use crate::{Error, Existing, FileKind, Output};

/// What a key is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyKind {
    /// A user's own key, from `keygen`.
    User,
    /// The key of one sealed file, which may be published without harming another.
    File,
    /// A file that held only a value.
    Bare,
}

/// A key and its cipher. `Debug` does not show the key, and it is wiped when dropped.
///
/// ```
/// use keyproof_provers::KeyFile;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("my.key");
/// let made = KeyFile::generate(&"aes-256".parse()?);
/// made.write(&path)?;
/// assert_eq!(KeyFile::read(&path, None)?.user_key()?, made.user_key()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KeyFile {
    pub(crate) kind: KeyKind,
    pub(crate) cipher: Cipher,
    pub(crate) key: Key,
    /// Whether it was written with too few digits.
    short: bool,
}

impl KeyFile {
    /// A fresh key from the system's generator.
    pub fn generate(cipher: &Cipher) -> Self {
        let value = cipher.key_domain().sample(|bytes| OsRng.fill_bytes(bytes));
        Self::of(KeyKind::User, cipher, Key::new(value))
    }

    pub(crate) fn of(kind: KeyKind, cipher: &Cipher, key: Key) -> Self {
        Self {
            kind,
            cipher: cipher.clone(),
            key,
            short: false,
        }
    }

    /// A user's key that comes from elsewhere.
    pub fn new(cipher: &Cipher, key: Key) -> Result<Self, Error> {
        cipher.key_domain().check(key.expose())?;
        Ok(Self::of(KeyKind::User, cipher, key))
    }

    /// Reads a key file. One that holds only a value is read as a key of `bare_cipher`.
    pub fn read(path: impl AsRef<Path>, bare_cipher: Option<&Cipher>) -> Result<Self, Error> {
        Self::parse(&read_secret(path.as_ref())?, bare_cipher)
    }

    /// As [`read`](Self::read), from a file's bytes.
    pub fn parse(bytes: &[u8], bare_cipher: Option<&Cipher>) -> Result<Self, Error> {
        let malformed = |reason: &str| FileKind::Key.malformed(reason);
        if let Some(kind) = FileKind::starting_with(bytes).filter(|&kind| kind != FileKind::Key) {
            return Err(malformed(&format!("it is a {kind}")));
        }
        let mut text = decode(bytes).ok_or_else(|| malformed("it is not UTF-8 text"))?;
        text.make_ascii_lowercase();
        let lines: Vec<&str> = meaningful_lines(&text).collect();
        let (kind, cipher, digits) = match lines[..] {
            [] => return Err(malformed("it is empty")),
            [first, ref fields @ ..] if first.starts_with(MAGIC) => parse_fields(first, fields)?,
            [value] => {
                let hint = "the key file holds only a value; name its cipher with --cipher";
                (
                    KeyKind::Bare,
                    bare_cipher.ok_or(Error::Usage(hint.into()))?.clone(),
                    value,
                )
            }
            _ => {
                return Err(malformed(
                    "it has several lines, and no \"keyproof-key\" line first",
                ));
            }
        };
        let domain = cipher.key_domain();
        let value = domain.parse(digits);
        let value = value.map_err(|error| malformed(&format!("for {cipher}, {error}")))?;
        let digits = digits.strip_prefix("0x").unwrap_or(digits);
        let short = match domain {
            Domain::Bits(width) => {
                digits.chars().filter(char::is_ascii_hexdigit).count() < width.div_ceil(4)
            }
            // Decimal is not padded. A random key is this small once in 2^32.
            Domain::Field(_) => value.bit_length() + 33 < domain.bits(),
        };
        if short && kind != KeyKind::Bare && cipher.field().is_none() {
            return Err(malformed("the key is cut short"));
        }
        Ok(Self {
            kind,
            cipher,
            key: Key::new(value),
            short,
        })
    }

    /// Writes the key where no file is yet, readable by its owner alone.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let mut output =
            Output::create_private(&path, Existing::Refuse).map_err(|error| match error {
                Error::Exists(path) => Error::Usage(format!(
                    "{} already exists, and a key never replaces a file",
                    path.display()
                )),
                other => other,
            })?;
        let field = if self.kind == KeyKind::File {
            "file-key"
        } else {
            "key"
        };
        output.append(format!("{MAGIC} 1\ncipher: {}\n{field}: ", self.cipher).as_bytes())?;
        output.append(
            Zeroizing::new(self.cipher.key_domain().format(self.key.expose())).as_bytes(),
        )?;
        output.append(b"\n")?;
        output.sync()?;
        output.commit()
    }

    /// What the key is for.
    pub fn kind(&self) -> KeyKind {
        self.kind
    }

    /// Its cipher.
    pub fn cipher(&self) -> &Cipher {
        &self.cipher
    }

    /// What to tell the user of a key that has too few digits, as one that was cut in copying has.
    /// A value below 2^32, such as `1`, is taken to be meant.
    pub fn warning(&self) -> Option<String> {
        let wanted = match self.cipher.key_domain() {
            Domain::Bits(width) => format!("the {} hex digits", width.div_ceil(4)),
            Domain::Field(_) => "the digits".into(),
        };
        (self.short && self.key.expose().bit_length() > 32).then(|| {
            format!(
                "the key has fewer than {wanted} of a full key for {}, so it is read with zeros in \
                 front; check that it is whole, and for this cipher",
                self.cipher
            )
        })
    }

    /// The key, unless it is a file key. Using one on chosen blocks would give away the keys of
    /// the file's members, and sealing under one would give the new file to whoever has it.
    pub fn user_key(&self) -> Result<&Key, Error> {
        match self.kind {
            KeyKind::File => Err(Error::Usage(
                "this is a file key: it only opens its sealed file, and proves things about it"
                    .into(),
            )),
            _ => Ok(&self.key),
        }
    }
}

fn parse_fields<'a>(first: &str, fields: &[&'a str]) -> Result<(KeyKind, Cipher, &'a str), Error> {
    let malformed = |reason: &str| FileKind::Key.malformed(reason);
    match first[MAGIC.len()..].trim().parse::<u64>() {
        Ok(1) => {}
        Ok(2..) => return Err(Error::Newer(FileKind::Key)),
        _ => return Err(malformed("its first line should be \"keyproof-key 1\"")),
    }
    let field = |name: &str| {
        let pairs = fields.iter().filter_map(|line| line.split_once(':'));
        pairs
            .filter(|(found, _)| found.trim() == name)
            .map(|(_, value)| value.trim())
            .next()
    };
    let (kind, cipher, digits) = match (
        fields.len(),
        field("cipher"),
        field("key"),
        field("file-key"),
    ) {
        (2, Some(cipher), Some(digits), None) => (KeyKind::User, cipher, digits),
        (2, Some(cipher), None, Some(digits)) => (KeyKind::File, cipher, digits),
        _ => {
            return Err(malformed(
                "it needs one \"cipher:\" line and one \"key:\" line",
            ));
        }
    };
    // The parser's own message would repeat the line, which in a garbled file may be the key.
    Ok((
        kind,
        cipher
            .parse()
            .map_err(|_| malformed("its cipher is unknown"))?,
        digits,
    ))
}

fn decode(bytes: &[u8]) -> Option<Zeroizing<String>> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 with no byte-order mark is valid UTF-8 too, with a zero in every other byte.
    Some(Zeroizing::new(text.into_owned())).filter(|text| !damaged && !text.contains('\0'))
}

/// Reads into a buffer that never moves, so that one wipe removes every copy.
pub(crate) fn read_secret(path: &Path) -> Result<Zeroizing<Vec<u8>>, Error> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 * MAX_BYTES));
    let read = File::open(path).and_then(|f| f.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    if read.map_err(Error::io(path))? > MAX_BYTES {
        let path = path.display();
        return Err(Error::Usage(format!(
            "{path} is over {MAX_BYTES} bytes, too long for a secret"
        )));
    }
    Ok(bytes)
}

/// A passphrase for sealed files, in Unicode's composed form so that any keyboard can type it.
pub struct Passphrase(pub(crate) Zeroizing<String>);

impl fmt::Debug for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Passphrase(..)")
    }
}

impl Passphrase {
    /// Refuses an empty passphrase. Spaces and case are kept.
    pub fn new(text: &str) -> Result<Self, Error> {
        if text.is_empty() {
            return Err(Error::Usage("the passphrase is empty".into()));
        }
        let mut composed = Zeroizing::new(String::with_capacity(3 * text.len()));
        composed.extend(text.nfc());
        Ok(Self(composed))
    }

    /// Reads a file's one line that is not blank.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let refuse = |what: &str| Error::Usage(format!("the passphrase file {what}"));
        let text =
            decode(&read_secret(path.as_ref())?).ok_or_else(|| refuse("is not UTF-8 text"))?;
        let mut lines = text
            .split(['\r', '\n'])
            .filter(|line| !line.trim().is_empty());
        match (lines.next(), lines.next()) {
            (line, None) => Self::new(line.unwrap_or_default()),
            _ => Err(refuse(
                "has several lines; it must hold the passphrase alone",
            )),
        }
    }
}
