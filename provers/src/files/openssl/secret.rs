//! What opens an OpenSSL file, and what to try if it does not.

use std::fmt;
use std::path::Path;

use keyproof_ciphers::{Cipher, Key};
use zeroize::Zeroizing;

use super::file::{CUT_SHORT, SALT_BYTES};
use super::{Extract, Kdf};
use crate::{Error, FileKind};

/// OpenSSL reads at most this much of a passphrase file.
const MAX_PASSPHRASE_BYTES: usize = 1023;

/// A passphrase as OpenSSL takes it: bytes, with nothing trimmed.
pub struct Passphrase {
    bytes: Zeroizing<Vec<u8>>,
    salt: Option<Vec<u8>>,
    salt_length: Option<usize>,
}

impl fmt::Debug for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Passphrase(..)")
    }
}

impl Passphrase {
    /// These very bytes.
    pub fn new(bytes: &[u8]) -> Self {
        Self {
            bytes: Zeroizing::new(bytes.to_vec()),
            salt: None,
            salt_length: None,
        }
    }

    /// The salt that `-S` gave, which OpenSSL 3 leaves out of the file. As there, it is cut or
    /// filled with zeros to the salt's length.
    pub fn salt(mut self, salt: &[u8]) -> Self {
        self.salt = Some(salt.to_vec());
        self
    }

    /// The length that `-saltlen` gave. A file that holds its salt shows this by its own length.
    pub fn salt_length(mut self, bytes: usize) -> Self {
        self.salt_length = Some(bytes);
        self
    }

    /// Empty for a file from `-nosalt`.
    fn salt_for(&self, file: &Extract) -> Result<Vec<u8>, Error> {
        let refuse = |reason: String| Err(Error::Usage(reason));
        let own = file.salt.as_ref().map(Vec::len);
        let length = self.salt_length.or(own).unwrap_or(SALT_BYTES);
        if !(1..=16).contains(&length) {
            return refuse("--saltlen goes from 1 to 16".into());
        } else if let Some(own) = own.filter(|&own| own != length) {
            return refuse(format!(
                "the file's length fits a salt of {own} bytes, and not {length}, unless it is cut short"
            ));
        }
        let mut given = self.salt.clone();
        given.iter_mut().for_each(|salt| salt.resize(length, 0));
        match (&file.salt, given) {
            (Some(own), Some(given)) if *own != given => {
                refuse("the file holds its salt, and --salt is another".into())
            }
            (own, given) => Ok(given.or(own.clone()).unwrap_or_default()),
        }
    }

    /// Reads a file as `-pass file:` does: up to the first line feed, so a carriage return or a
    /// byte-order mark is part of the passphrase.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let bytes = crate::files::key_file::read_secret(path.as_ref())?;
        if bytes.is_empty() {
            return Err(Error::Usage("the passphrase file is empty".into()));
        }
        let end = bytes
            .iter()
            .position(|byte| [b'\n', 0].contains(byte))
            .unwrap_or(bytes.len());
        Ok(Self::new(&bytes[..end.min(MAX_PASSPHRASE_BYTES)]))
    }
}

/// What opens an OpenSSL file.
#[derive(Debug)]
#[non_exhaustive]
pub enum Secret {
    /// The key itself, as given to `-K` or shown by `-P`.
    Key(Key),
    /// A passphrase and its derivation.
    Passphrase(Passphrase, Kdf),
}

impl Secret {
    /// The key, if the file ends in padding under it. Otherwise the error says what to try.
    pub(crate) fn key_for(&self, cipher: &Cipher, file: &Extract) -> Result<Key, Error> {
        let (key, salt) = match self {
            Self::Key(key) => (key.clone(), Vec::new()),
            Self::Passphrase(passphrase, kdf) => {
                let salt = kdf.check().and_then(|()| passphrase.salt_for(file))?;
                (kdf.derive(&passphrase.bytes, &salt, cipher), salt)
            }
        };
        if file.has_padding(&cipher.with_key(&key)?)? {
            return Ok(key);
        }
        let stated = matches!(self, Self::Passphrase(own, _) if own.salt_length.is_some());
        let length = file.salt.as_ref().map_or(SALT_BYTES, Vec::len);
        if length != SALT_BYTES && !stated {
            return Err(FileKind::Openssl.malformed(format!(
                "{CUT_SHORT}, unless it has a salt of {length} bytes; if so, give --saltlen {length}"
            )));
        }
        Err(Error::WrongKey(match self {
            Self::Key(_) => "the file does not end in padding under it".into(),
            Self::Passphrase(passphrase, kdf) => {
                advice(&passphrase.bytes, *kdf, &salt, cipher, file)?
            }
        }))
    }
}

/// What was tried, and under which of those the file ends in padding. That is a hint and no more,
/// since one wrong key in 256 passes.
fn advice(
    passphrase: &[u8],
    kdf: Kdf,
    salt: &[u8],
    cipher: &Cipher,
    file: &Extract,
) -> Result<String, Error> {
    let fits = |passphrase: &[u8], kdf: Kdf, cipher: &Cipher| {
        file.has_padding(&cipher.with_key(&kdf.derive(passphrase, salt, cipher))?)
    };
    let mut hints = Vec::new();
    for other in ["aes-128", "aes-192", "aes-256"]
        .into_iter()
        .filter(|&name| name != cipher.name())
    {
        if fits(passphrase, kdf, &other.parse()?)? {
            hints.push(format!("--cipher {other}"));
        }
    }
    for other in Kdf::usual() {
        if fits(passphrase, other, cipher)? {
            hints.push(other.options());
        }
    }
    let plain = passphrase
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(passphrase)
        .trim_ascii();
    if plain != passphrase && fits(plain, kdf, cipher)? {
        hints.push(
            "saving the passphrase file without its carriage return, byte-order mark or spaces, \
                    which OpenSSL takes as part of the passphrase"
                .into(),
        );
    }
    let outcome = match hints.is_empty() {
        true => "None fits".to_owned(),
        false => format!(
            "Some fit, perhaps by chance: try {}",
            hints.join(", or try ")
        ),
    };
    let no_salt = match salt.is_empty() {
        true => ", and a salt, since the file holds none: give --salt if it was made with -S",
        false => "",
    };
    Ok(format!(
        "the file does not end in padding under this passphrase with --cipher {cipher} {}. Also tried: \
         the other key sizes, and each --md with and without --kdf pbkdf2. {outcome}. Not tried: any \
         other --iter than {}{no_salt}",
        kdf.options(),
        Kdf::DEFAULT_ITERATIONS
    ))
}
