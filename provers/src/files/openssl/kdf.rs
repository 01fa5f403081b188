//! OpenSSL's ways from a passphrase to a key.

use std::fmt;
use std::str::FromStr;

use keyproof_ciphers::{Cipher, Key, Value};
use sha2::Digest;
use zeroize::Zeroizing;

use crate::Error;

const MAX_ITERATIONS: u32 = 100_000_000;

/// A digest that `openssl enc -md` takes. Parse it from that name, such as `sha512`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hash(usize);

/// Fills the key from the passphrase, the salt and, for PBKDF2, its iterations.
type Derive = fn(&[u8], &[u8], Option<u32>, &mut [u8]);

macro_rules! hashes {
    ($($name:literal: $hash:ty,)*) => {[$(
        ($name, |passphrase, salt, iterations, key| match iterations {
            Some(count) => pbkdf2::pbkdf2_hmac::<$hash>(passphrase, salt, count, key),
            None => bytes_to_key::<$hash>(passphrase, salt, key),
        })
    ),*]};
}

const HASHES: [(&str, Derive); 8] = hashes![
    "md5": md5::Md5,
    "sha256": sha2::Sha256,
    "sha1": sha1::Sha1,
    "sha224": sha2::Sha224,
    "sha384": sha2::Sha384,
    "sha512": sha2::Sha512,
    "sha512-224": sha2::Sha512_224,
    "sha512-256": sha2::Sha512_256,
];

impl Hash {
    const MD5: Self = Self(0);
    const SHA256: Self = Self(1);
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(HASHES[self.0].0)
    }
}

impl FromStr for Hash {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // OpenSSL also writes SHA-256, SHA2-256 and SHA-512/256.
        let bare = |name: &str| name.replace("sha2-", "sha").replace(['-', '/'], "");
        let (wanted, names) = (bare(&text.trim().to_lowercase()), HASHES.map(|hash| hash.0));
        let found = names.iter().position(|name| bare(name) == wanted);
        found.map(Self).ok_or_else(|| {
            Error::Usage(format!(
                "unknown digest {text:?}; the digests are {}",
                names.join(", ")
            ))
        })
    }
}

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
    /// `-md` with any digest, and `-pbkdf2` if there is a number of iterations.
    Over(Hash, Option<u32>),
}

impl Kdf {
    /// What `-pbkdf2` does without `-iter`.
    pub const DEFAULT_ITERATIONS: u32 = 10_000;

    fn parts(self) -> (Hash, Option<u32>) {
        match self {
            Self::Md5 => (Hash::MD5, None),
            Self::Sha256 => (Hash::SHA256, None),
            Self::Pbkdf2(count) => (Hash::SHA256, Some(count)),
            Self::Over(hash, iterations) => (hash, iterations),
        }
    }

    pub(super) fn check(self) -> Result<(), Error> {
        match self
            .parts()
            .1
            .is_none_or(|count| (1..=MAX_ITERATIONS).contains(&count))
        {
            true => Ok(()),
            false => Err(Error::Usage(format!(
                "--iter goes from 1 to {MAX_ITERATIONS}"
            ))),
        }
    }

    /// Each digest alone, and under PBKDF2 with its default iterations.
    pub(super) fn usual() -> impl Iterator<Item = Self> {
        let each =
            |iterations| (0..HASHES.len()).map(move |hash| Self::Over(Hash(hash), iterations));
        each(None).chain(each(Some(Self::DEFAULT_ITERATIONS)))
    }

    pub(super) fn derive(self, passphrase: &[u8], salt: &[u8], cipher: &Cipher) -> Key {
        let (hash, iterations) = self.parts();
        let mut key = Zeroizing::new(vec![0; cipher.key_domain().bytes()]);
        HASHES[hash.0].1(passphrase, salt, iterations, &mut key);
        Key::new(Value::from_be_bytes(&key))
    }

    /// The options that choose it on the command line.
    pub(super) fn options(self) -> String {
        match self.parts() {
            (hash @ (Hash::MD5 | Hash::SHA256), None) => format!("--kdf {hash}"),
            (hash, None) => format!("--md {hash}"),
            (Hash::SHA256, Some(count)) => format!("--kdf pbkdf2 --iter {count}"),
            (hash, Some(count)) => format!("--kdf pbkdf2 --iter {count} --md {hash}"),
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
