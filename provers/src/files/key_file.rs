//! Keys and passphrases, as people keep them.

use std::fmt;
use std::path::Path;

use keyproof_ciphers::{Cipher, Domain, Key};
use rand::RngCore;
use rand::rngs::OsRng;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use super::kind::KEY_MAGIC as MAGIC;
use super::secret_text::{self, meaningful_lines};
use crate::{Error, Existing, FileKind, Output, Source};

const FIELDS: &str = "it needs one \"cipher:\" line and one \"key:\" line";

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
    /// The digits that it was written with, if they were too few.
    short: Option<usize>,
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
            short: None,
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
        let (kind, cipher, lines) = match lines[..] {
            [] => return Err(malformed("it is empty")),
            [first, ref fields @ ..] if first.starts_with(MAGIC) => parse_fields(first, fields)?,
            [_, ref rest @ ..] => match bare_cipher {
                Some(cipher) => (KeyKind::Bare, cipher.clone(), lines),
                None if rest.iter().any(|line| line.contains("key")) => {
                    return Err(malformed("it has no \"keyproof-key\" line first"));
                }
                None => {
                    let hint = "the key file holds only a value; name its cipher with --cipher";
                    return Err(Error::Usage(hint.into()));
                }
            },
        };
        let domain = cipher.key_domain();
        let (value, digits) = secret_text::value(&lines, domain)
            .map_err(|reason| malformed(&format!("for {cipher}, {reason}")))?;
        let short = match domain {
            Domain::Bits(width) => digits < width.div_ceil(4),
            // Decimal is not padded. A random key is this small once in 2^32, and a tiny one is meant.
            Domain::Field(_) => (33..domain.bits() - 33).contains(&value.bit_length()),
        };
        if short && kind != KeyKind::Bare && cipher.field().is_none() {
            return Err(malformed("the key is cut short"));
        }
        Ok(Self {
            kind,
            cipher,
            key: Key::new(value),
            short: short.then_some(digits),
        })
    }

    /// Writes the key where no file is yet, readable by its owner alone.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let output =
            Output::create_private(&path, Existing::Refuse).map_err(|error| match error {
                Error::Exists(path) => Error::Usage(format!(
                    "{} already exists, and a key never replaces a file",
                    path.display()
                )),
                other => other,
            })?;
        self.write_to(output)
    }

    /// Writes the key, and commits the output.
    #[doc(hidden)]
    pub fn write_to(&self, mut output: Output) -> Result<(), Error> {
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
    /// One of up to 8 digits, such as `1`, is taken to be meant.
    pub fn warning(&self) -> Option<String> {
        let full = match self.cipher.key_domain() {
            Domain::Bits(width) => format!("the {} hex digits", width.div_ceil(4)),
            Domain::Field(_) => "the 76 or so".into(),
        };
        self.short.filter(|&digits| digits > 8).map(|digits| {
            format!(
                "the key has {digits} digits, fewer than {full} of a full key for {}, so it is read \
                 with zeros in front; check that it is whole, and for this cipher",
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

/// The key's kind, its cipher and the lines of its value.
fn parse_fields<'a>(
    first: &str,
    fields: &[&'a str],
) -> Result<(KeyKind, Cipher, Vec<&'a str>), Error> {
    let malformed = |reason: &str| FileKind::Key.malformed(reason);
    match first[MAGIC.len()..].trim().parse::<u64>() {
        Ok(1) => {}
        Ok(2..) => return Err(Error::Newer(FileKind::Key)),
        _ => return Err(malformed("its first line should be \"keyproof-key 1\"")),
    }
    let (mut ciphers, mut kinds, mut digits, mut in_key) = (vec![], vec![], vec![], false);
    for &line in fields {
        let named = line
            .split_once(':')
            .map(|(name, value)| (name.trim(), value.trim()));
        match named {
            Some(("cipher", name)) => ciphers.push(name),
            Some(("key", _)) => kinds.push(KeyKind::User),
            Some(("file-key", _)) => kinds.push(KeyKind::File),
            _ if in_key => {
                digits.push(line);
                continue;
            }
            _ => return Err(malformed(FIELDS)),
        }
        in_key = named.is_some_and(|(name, _)| name != "cipher");
        digits.extend(
            named
                .map(|(_, value)| value)
                .filter(|value| in_key && !value.is_empty()),
        );
    }
    let (&[cipher], &[kind]) = (&ciphers[..], &kinds[..]) else {
        return Err(malformed(FIELDS));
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

pub(crate) fn read_secret(path: &Path) -> Result<Zeroizing<Vec<u8>>, Error> {
    let (bytes, limit) = (Source::path(path).start()?, Source::MAX_SECRET_BYTES);
    if bytes.len() > limit {
        let path = path.display();
        return Err(Error::Usage(format!(
            "{path} is over {limit} bytes, too long for a secret"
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
