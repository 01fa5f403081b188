//! What opens an age file. The `age` crate unwraps the file key. No message repeats a secret.

use std::fmt;
use std::io::Read;

use age::secrecy::{ExposeSecret, SecretString};
use age::{DecryptError, Decryptor, IdentityFile, armor, scrypt, ssh};
use zeroize::Zeroizing;

use super::header::Stanza;
use super::is_age;
use crate::Error;

/// age's own limit. A passphrase then takes 4 GiB of memory, where the usual 18 takes 256 MiB.
const MAX_WORK_FACTOR: u8 = 22;

/// Identities, or a passphrase.
pub struct Secret {
    identities: Vec<Box<dyn age::Identity + Send + Sync>>,
    is_passphrase: bool,
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

fn refuse(what: &str) -> Error {
    Error::Usage(format!("the identity file {what}"))
}

fn scrypt_identity(passphrase: &str) -> scrypt::Identity {
    let mut identity = scrypt::Identity::new(passphrase.into());
    identity.set_max_work_factor(MAX_WORK_FACTOR);
    identity
}

impl Secret {
    /// The passphrase of a file from `age -p`.
    pub fn passphrase(passphrase: &str) -> Self {
        Self {
            identities: vec![Box::new(scrypt_identity(passphrase))],
            is_passphrase: true,
        }
    }

    /// The contents of a file from `age-keygen`, or of an SSH private key. If it is itself under a
    /// passphrase, `ask` gives that.
    pub fn identities(
        file: &[u8],
        ask: impl FnOnce() -> Result<Zeroizing<String>, Error>,
    ) -> Result<Self, Error> {
        if is_age(file) {
            let inside = decrypt_identities(file, ask)?;
            return Self::native(&tidy(&inside));
        }
        let text = tidy(file);
        if !text.starts_with("-----BEGIN") {
            return Self::native(&text);
        }
        let identity = match ssh::Identity::from_buffer(text.as_bytes(), None) {
            Ok(ssh::Identity::Encrypted(key)) => {
                let key = key.decrypt(SecretString::from(ask()?.as_str()));
                key.map_err(|_| wrong_identity_passphrase())?.into()
            }
            Ok(ssh::Identity::Unsupported(_)) => {
                return Err(refuse(
                    "holds an SSH key that age cannot use; it takes Ed25519 and RSA keys",
                ));
            }
            Ok(identity) => identity,
            Err(_) => return Err(refuse("is not a whole SSH private key")),
        };
        Ok(Self {
            identities: vec![Box::new(identity)],
            is_passphrase: false,
        })
    }

    /// Adds other identities, of which any one may open the file.
    pub fn or(mut self, other: Self) -> Self {
        self.identities.extend(other.identities);
        self.is_passphrase |= other.is_passphrase;
        self
    }

    fn native(text: &str) -> Result<Self, Error> {
        let has = |start| text.lines().any(|line| line.starts_with(start));
        let file = IdentityFile::from_buffer(text.as_bytes()).ok();
        match file.and_then(|file| file.into_identities().ok()) {
            Some(identities) if !identities.is_empty() => Ok(Self {
                identities,
                is_passphrase: false,
            }),
            Some(_) => Err(refuse("holds no identity")),
            None if has("age1") || has("ssh-") => {
                Err(refuse("holds a public key; give the private one"))
            }
            None if has("AGE-PLUGIN-") => Err(refuse("needs a plugin, and keyproof runs none")),
            None => Err(refuse(
                "has a line that is no identity; one from age-keygen starts with AGE-SECRET-KEY-",
            )),
        }
    }

    pub(super) fn unwrap(&self, stanzas: &[Stanza]) -> Result<Zeroizing<[u8; 16]>, Error> {
        let theirs = stanzas.iter().map(|stanza| age_core::format::Stanza {
            tag: stanza.kind.clone(),
            args: stanza.arguments.clone(),
            body: stanza.body.clone(),
        });
        let theirs: Vec<_> = theirs.collect();
        let mut outcomes = self.identities.iter();
        let reason = match outcomes.find_map(|identity| identity.unwrap_stanzas(&theirs)) {
            Some(Ok(key)) => return Ok(Zeroizing::new(*key.expose_secret())),
            Some(Err(DecryptError::ExcessiveWork { required, .. })) => {
                return Err(Error::Usage(format!(
                    "the file's work factor is {required}, and the limit is {MAX_WORK_FACTOR}"
                )));
            }
            Some(Err(DecryptError::InvalidHeader)) => {
                return Err(crate::FileKind::Age.malformed("a stanza is malformed"));
            }
            _ => match (stanzas[0].kind == "scrypt", self.is_passphrase) {
                (true, true) => "the passphrase does not open this file",
                (true, false) => "the file is under a passphrase, and has no recipient",
                (false, true) => "the file has recipients, and no passphrase; give --identity",
                (false, false) => "no identity is a recipient of this file",
            },
        };
        Err(Error::WrongKey(reason.into()))
    }
}

fn wrong_identity_passphrase() -> Error {
    Error::WrongKey("the passphrase does not open the identity file".into())
}

fn decrypt_identities(
    file: &[u8],
    ask: impl FnOnce() -> Result<Zeroizing<String>, Error>,
) -> Result<Zeroizing<Vec<u8>>, Error> {
    let decryptor = Decryptor::new_buffered(armor::ArmoredReader::new(file)).ok();
    let decryptor = decryptor.filter(Decryptor::is_scrypt);
    let decryptor = decryptor.ok_or_else(|| refuse("is an encrypted file, and no identity"))?;
    let identity = scrypt_identity(&ask()?);
    let reader = decryptor.decrypt([&identity as &dyn age::Identity].into_iter());
    let mut inside = Zeroizing::new(Vec::with_capacity(file.len()));
    (reader.map_err(|_| wrong_identity_passphrase())?)
        .read_to_end(&mut inside)
        .map_err(|_| refuse("is damaged"))?;
    Ok(inside)
}

/// The text with no byte-order mark, carriage return, blank line or space around a line.
fn tidy(file: &[u8]) -> Zeroizing<String> {
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(file).0.into_owned());
    let mut tidy = Zeroizing::new(String::with_capacity(text.len() + 1));
    for line in text.split(['\r', '\n']).map(str::trim) {
        if !line.is_empty() {
            tidy.extend([line, "\n"]);
        }
    }
    tidy
}
