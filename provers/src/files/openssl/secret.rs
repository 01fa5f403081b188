//! OpenSSL's ways from a passphrase to a key.

use std::fmt;
use std::path::Path;

use keyproof_ciphers::{Cipher, Key, Value};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use super::Extract;
use crate::Error;

/// OpenSSL reads at most this much of a passphrase file.
const MAX_PASSPHRASE_BYTES: usize = 1023;
const MAX_ITERATIONS: u32 = 100_000_000;

/// A key derivation of `openssl enc`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kdf {
    /// `-md md5`, the default before OpenSSL 1.1.
    Md5,
    /// `-md sha256`, the default since.
    #[default]
    Sha256,
    /// `-pbkdf2` over SHA-256, with this many iterations.
    Pbkdf2(u32),
}

impl Kdf {
    /// What `-pbkdf2` does without `-iter`.
    pub const DEFAULT_ITERATIONS: u32 = 10_000;

    fn derive(self, passphrase: &[u8], salt: &[u8], cipher: &Cipher) -> Key {
        let mut key = Zeroizing::new(vec![0; cipher.key_domain().bytes()]);
        match self {
            Self::Md5 => bytes_to_key::<md5::Md5>(passphrase, salt, &mut key),
            Self::Sha256 => bytes_to_key::<Sha256>(passphrase, salt, &mut key),
            Self::Pbkdf2(count) => pbkdf2::pbkdf2_hmac::<Sha256>(passphrase, salt, count, &mut key),
        }
        Key::new(Value::from_be_bytes(&key))
    }

    /// The options that choose it on the command line.
    fn options(self) -> String {
        match self {
            Self::Md5 => "--kdf md5".into(),
            Self::Sha256 => "--kdf sha256".into(),
            Self::Pbkdf2(count) => format!("--kdf pbkdf2 --iter {count}"),
        }
    }
}

/// `EVP_BytesToKey` with one iteration: each digest covers the last, the passphrase and the salt.
fn bytes_to_key<D: Digest>(passphrase: &[u8], salt: &[u8], key: &mut [u8]) {
    let mut last = Zeroizing::new(Vec::new());
    for part in key.chunks_mut(<D as Digest>::output_size()) {
        let hasher = D::new()
            .chain_update(&*last)
            .chain_update(passphrase)
            .chain_update(salt);
        last = Zeroizing::new(hasher.finalize().to_vec());
        part.copy_from_slice(&last[..part.len()]);
    }
}

/// A passphrase as OpenSSL takes it: bytes, with nothing trimmed.
pub struct Passphrase(Zeroizing<Vec<u8>>);

impl fmt::Debug for Passphrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Passphrase(..)")
    }
}

impl Passphrase {
    /// These very bytes.
    pub fn new(bytes: &[u8]) -> Self {
        Self(Zeroizing::new(bytes.to_vec()))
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
        let fits = |cipher: &Cipher, key: &Key| file.has_padding(&cipher.with_key(key)?);
        let (passphrase, kdf) = match self {
            Self::Key(key) if fits(cipher, key)? => return Ok(key.clone()),
            Self::Key(_) => {
                return Err(Error::WrongKey(
                    "the file does not end in padding under it".into(),
                ));
            }
            Self::Passphrase(passphrase, kdf) => (&passphrase.0[..], *kdf),
        };
        if matches!(kdf, Kdf::Pbkdf2(count) if !(1..=MAX_ITERATIONS).contains(&count)) {
            return Err(Error::Usage(format!(
                "--iter goes from 1 to {MAX_ITERATIONS}"
            )));
        }
        let salt = file.salt.as_deref().unwrap_or_default();
        let key = kdf.derive(passphrase, salt, cipher);
        if fits(cipher, &key)? {
            return Ok(key);
        }

        let mut hints = Vec::new();
        let other: Cipher = if cipher.name() == "aes-128" {
            "aes-256"
        } else {
            "aes-128"
        }
        .parse()?;
        if fits(&other, &kdf.derive(passphrase, salt, &other))? {
            hints.push(format!("--cipher {other}"));
        }
        for kdf in [Kdf::Md5, Kdf::Sha256, Kdf::Pbkdf2(Kdf::DEFAULT_ITERATIONS)] {
            if fits(cipher, &kdf.derive(passphrase, salt, cipher))? {
                hints.push(kdf.options());
            }
        }
        let plain = passphrase
            .strip_prefix(b"\xef\xbb\xbf")
            .unwrap_or(passphrase)
            .trim_ascii();
        if plain != passphrase && fits(cipher, &kdf.derive(plain, salt, cipher))? {
            hints.push("saving the passphrase file without its carriage return, byte-order mark or spaces, \
                        which OpenSSL takes as part of the passphrase".into());
        }
        let kdf = kdf.options();
        Err(Error::WrongKey(match hints.is_empty() {
            false => format!(
                "the passphrase does not open this file with {kdf}; try {}",
                hints.join(", or ")
            ),
            true => format!(
                "the passphrase does not open this file with {kdf}, nor with the other defaults \
                 (--kdf md5, sha256 or pbkdf2); check the passphrase and --cipher, and try \
                 --kdf pbkdf2 with the --iter that made the file"
            ),
        }))
    }
}
