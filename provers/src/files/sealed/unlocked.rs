use std::fmt;
use std::ops::Range;

use keyproof_ciphers::modes::Counter;
use keyproof_ciphers::{Key, KeyedCipher};
use zeroize::Zeroizing;

use super::{Body, Fragment, Part, SealedFile, Secret, keys};
use crate::{Error, KeyFile, KeyKind, Passphrase, Progress};

/// A sealed file and the file key that its tag has confirmed, from [`SealedFile::unlock`].
pub struct Unlocked<'a> {
    pub(crate) file: &'a SealedFile,
    pub(crate) key: Key,
    keyed: KeyedCipher,
}

impl fmt::Debug for Unlocked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Unlocked").field(self.file).finish()
    }
}

impl SealedFile {
    /// Finds the file key, and checks it against the tag.
    pub fn unlock(&self, secret: &Secret) -> Result<Unlocked<'_>, Error> {
        let wrong = |reason: &str| Err(Error::WrongKey(reason.into()));
        let candidates = match (secret, self.header.passphrase) {
            (Secret::Passphrase(text), Some(cost)) => {
                vec![self.header.file_key_from_passphrase(cost, text)?]
            }
            (Secret::Passphrase(_), None) => {
                return wrong("this file was sealed with a key, not a passphrase");
            }
            (Secret::Key(key), _) if key.cipher != *self.cipher() => {
                let (own, file) = (&key.cipher, self.cipher());
                return wrong(&format!(
                    "the key is for {own}, and the file was sealed with {file}"
                ));
            }
            (Secret::Key(key), passphrase) => match (key.kind, passphrase) {
                (KeyKind::User, Some(_)) => return wrong("this file was sealed with a passphrase"),
                (KeyKind::User, None) => vec![self.header.file_key_from_key(&key.key)],
                (KeyKind::File, _) => vec![key.key.clone()],
                (KeyKind::Bare, _) => {
                    vec![self.header.file_key_from_key(&key.key), key.key.clone()]
                }
            },
        };
        for key in candidates {
            let keyed = self.cipher().with_key(&key)?;
            if keys::encrypt_all(&keyed, &self.tag_inputs)? == self.tag {
                return Ok(Unlocked {
                    file: self,
                    key,
                    keyed,
                });
            }
        }
        let (subject, hint) = match secret {
            Secret::Key(key) => ("it", key.warning()),
            Secret::Passphrase(Passphrase(text)) => {
                let hint = "the passphrase starts or ends with a space, which counts";
                (
                    "the passphrase",
                    (text.trim() != **text).then(|| hint.into()),
                )
            }
        };
        let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        wrong(&format!(
            "{subject} does not open this file, or the file's header is damaged{hint}"
        ))
    }
}

impl Unlocked<'_> {
    /// The key that opens this file and no other.
    pub fn file_key(&self) -> KeyFile {
        KeyFile::of(KeyKind::File, self.file.cipher(), self.key.clone())
    }

    pub(crate) fn member_key(&self, member: usize) -> Result<Key, Error> {
        self.file.header.member_key(&self.keyed, member)
    }

    pub(crate) fn member_cipher(&self, member: usize) -> Result<KeyedCipher, Error> {
        Ok(self.file.cipher().with_key(&self.member_key(member)?)?)
    }

    /// The bytes in a range, from the ciphertext of the chunks that it touches.
    pub(crate) fn fragment(
        &self,
        member: usize,
        part: Part,
        range: &Range<u64>,
        ciphertext: &[u8],
    ) -> Result<Fragment, Error> {
        let size = self.file.cipher().block_domain().chunk_bytes() as u64;
        let (first, mut plaintext) = (range.start / size, Zeroizing::new(ciphertext.to_vec()));
        let key = self.member_cipher(member)?;
        let counter = Counter::new(&key, self.file.header.nonce(member, part))?;
        counter.decrypt(first, &mut plaintext, usize::MAX);
        let mut again = plaintext.clone();
        counter.encrypt(first, &mut again);
        if *again != ciphertext {
            return Err(Error::Usage(
                "this part of the file was not written as keyproof seals: a chunk holds more than \
                 31 bytes. It opens, and its whole member can be proved, but an excerpt cannot"
                    .into(),
            ));
        }
        let (skipped, length) = (range.start % size, range.end - range.start);
        Ok(Fragment {
            start: range.start,
            bytes: plaintext[skipped as usize..][..length as usize].into(),
        })
    }

    /// Each member's name, once the body has passed its check. A sealer can put any bytes there.
    pub fn names(&self, progress: &dyn Progress) -> Result<Vec<Vec<u8>>, Error> {
        let mut body = Body::open(self.file, "checking", progress)?;
        let name = |member| body.name(member, &self.member_cipher(member)?);
        let names = (0..self.file.header.members.len())
            .map(name)
            .collect::<Result<_, _>>()?;
        body.finish().map(|()| names)
    }
}
