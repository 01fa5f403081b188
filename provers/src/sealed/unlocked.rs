use std::fmt;
use std::ops::Range;

use keyproof_ciphers::{Key, KeyedCipher};
use unicode_normalization::UnicodeNormalization;

use super::{Body, Part, SealedFile, Secret, keys};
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

    /// Each member's name, once the body has passed its check. A sealer can put any bytes there.
    pub fn names(&self, progress: &dyn Progress) -> Result<Vec<Vec<u8>>, Error> {
        let mut body = Body::open(self.file, "checking", progress)?;
        let name = |member| body.name(member, &self.member_cipher(member)?);
        let names = (0..self.file.header.members.len())
            .map(name)
            .collect::<Result<_, _>>()?;
        body.finish().map(|()| names)
    }

    /// The number of the one member with this name. Failing an exact match, it accepts one that
    /// differs only in how accents are encoded.
    pub fn find_member(&self, name: &str, progress: &dyn Progress) -> Result<usize, Error> {
        let names = self.names(progress)?;
        let matching = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len())
                .filter(|&i| str::from_utf8(&names[i]).is_ok_and(same))
                .collect()
        };
        let mut found = matching(&|other| other == name);
        if found.is_empty() {
            found = matching(&|other| other.nfc().eq(name.trim_start_matches("./").nfc()));
        }
        Err(Error::Usage(match found[..] {
            [member] => return Ok(member),
            [first, second, ..] => {
                format!("members {first} and {second} are both named {name}; choose with --index")
            }
            [] => match matching(&|other| other.ends_with(&format!("/{name}"))).first() {
                Some(&near) => {
                    let near = String::from_utf8_lossy(&names[near]);
                    format!("no member is named {name}; did you mean {near}?")
                }
                None => format!("no member is named {name}; `keyproof inspect --key` lists them"),
            },
        }))
    }

    /// The one place where `text` occurs in a member.
    pub fn find_text(
        &self,
        member: usize,
        text: &[u8],
        progress: &dyn Progress,
    ) -> Result<Range<u64>, Error> {
        if text.is_empty() {
            return Err(Error::Usage("the text is empty".into()));
        }
        let finder = memchr::memmem::Finder::new(text);
        let (mut window, mut offset, mut found) = (Vec::new(), 0, Vec::new());
        let mut body = Body::open(self.file, "searching", progress)?;
        let stream = self.file.stream(member, Part::Content)?;
        body.decrypt(&stream, &self.member_cipher(member)?, |piece| {
            window.extend_from_slice(piece);
            let mut from = 0;
            while found.len() < 2
                && let Some(at) = finder.find(&window[from..])
            {
                found.push(offset + (from + at) as u64);
                from += at + 1;
            }
            // Keep just too little to hold a match, so that none is counted twice.
            let done = window.len().saturating_sub(text.len() - 1);
            window.drain(..done);
            offset += done as u64;
            Ok(())
        })?;
        body.finish()?;
        let range = |start: u64| start..start + text.len() as u64;
        Err(Error::Usage(match found[..] {
            [start] => return Ok(range(start)),
            [] => "the text is not found in this member; it must match byte for byte, \
                   line ends included"
                .into(),
            [first, second, ..] => format!(
                "the text occurs more than once, at {:?} and {:?}; choose with --range",
                range(first),
                range(second)
            ),
        }))
    }
}
