//! The sealed file: an encrypted archive laid out so that proofs about it are cheap.
//!
//! ```
//! use keyproof_provers::sealed::{ExtractOptions, SealedFile, Secret, Sources};
//! use keyproof_provers::{Existing, KeyFile, Output, Silent};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = |name| folder.path().join(name);
//! std::fs::write(path("memo.txt"), "the minister knew")?;
//! let secret = Secret::Key(KeyFile::generate(&"aes-256".parse()?));
//! let output = Output::create(path("sealed"), Existing::Refuse)?;
//! Sources::collect(&[path("memo.txt")])?.seal(&secret, output, &Silent)?;
//!
//! let file = SealedFile::open(path("sealed"))?;
//! let unlocked = file.unlock(&secret)?;
//! assert_eq!(unlocked.names(&Silent)?, [b"memo.txt"]);
//! unlocked.extract(path("opened"), &ExtractOptions::new(), &Silent)?;
//! assert_eq!(std::fs::read(path("opened/memo.txt"))?, b"the minister knew");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod directory;
mod documents;
mod extract;
mod folder;
mod header;
pub(crate) mod keys;
mod names;
mod seal;
mod search;
mod shown;
mod sources;
mod unlocked;
#[cfg(feature = "text-versions")]
mod versions;

use std::fmt;
use std::io::BufReader;
use std::path::Path;

use keyproof_ciphers::{Cipher, Value};

use crate::error::CUT_SHORT;
use crate::files::encoding::{Reader, Writer};
use crate::{Error, FileKind, KeyFile, Passphrase, Progress, Source};
pub(crate) use body::{Body, Part, Stream};
pub(crate) use directory::Directory;
pub(crate) use documents::Content;
pub use documents::{Document, Documents, Fragment};
pub use extract::{ExtractOptions, Renamed};
#[doc(hidden)]
pub use folder::Folder;
pub(crate) use header::{Header, MAX_BODY_BYTES, MAX_MEMBERS};
pub use keys::PassphraseCost;
pub use search::{Member, Passage};
pub(crate) use shown::Shown;
pub use sources::{Skipped, Sources};
pub use unlocked::Unlocked;

/// What seals or opens a file.
#[derive(Debug)]
#[non_exhaustive]
pub enum Secret {
    /// A user's key or, to open, the file key.
    Key(KeyFile),
    /// A passphrase, which goes through Argon2id.
    Passphrase(Passphrase),
}

/// A sealed file whose header has been read. The body is checked whenever it is read.
pub struct SealedFile {
    source: Source,
    pub(crate) header: Header,
    pub(crate) tag: Vec<Value>,
    pub(crate) tag_inputs: Vec<Value>,
    identity: [u8; 32],
    body_start: u64,
    /// Where each member starts in the body, and then where the body ends.
    offsets: Vec<u64>,
}

impl fmt::Debug for SealedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SealedFile")
            .field("path", &self.source.name())
            .field("cipher", self.cipher())
            .field("identity", &hex::encode(self.identity))
            .finish_non_exhaustive()
    }
}

impl SealedFile {
    /// Reads the header and the tag, and checks that the members tile the rest of the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read(Source::path(path))
    }

    /// The same, from bytes or from any reader too.
    pub fn read(source: Source) -> Result<Self, Error> {
        let pass = source.open_at(0)?;
        let Some(length) = pass.length else {
            return Err(Error::Usage(format!(
                "{} is not a plain file, which a sealed file must be, since it is read more than once",
                source.name().display()
            )));
        };
        let mut reader = Reader::new(BufReader::new(pass), FileKind::Sealed, source.name())?;
        let header = Header::read(&mut reader)?;
        let tag = reader.values(
            header.cipher.block_domain(),
            keys::tag_blocks(&header.cipher),
        )?;
        let sealed = Self::new(source, header, tag)?;
        match length.cmp(&(sealed.body_start + sealed.body_length())) {
            std::cmp::Ordering::Less => Err(reader.malformed(CUT_SHORT)),
            std::cmp::Ordering::Greater => {
                Err(reader.malformed("there are extra bytes after its end"))
            }
            std::cmp::Ordering::Equal => Ok(sealed),
        }
    }

    fn new(source: Source, header: Header, tag: Vec<Value>) -> Result<Self, Error> {
        let encoded = header.encode();
        let tag_inputs = keys::tag_inputs(&header.cipher, &encoded);
        let front = Self::front(&header, &tag);
        Ok(Self {
            source,
            identity: blake3::derive_key("keyproof 1 file identity", &front),
            body_start: front.len() as u64,
            offsets: header.offsets()?,
            header,
            tag,
            tag_inputs,
        })
    }

    pub(crate) fn duplicate(&self) -> Self {
        Self {
            source: self.source.clone(),
            header: self.header.clone(),
            tag: self.tag.clone(),
            tag_inputs: self.tag_inputs.clone(),
            offsets: self.offsets.clone(),
            ..*self
        }
    }

    /// All that comes before the body.
    fn front(header: &Header, tag: &[Value]) -> Vec<u8> {
        let mut writer = Writer(header.encode());
        for block in tag {
            writer.value(header.cipher.block_domain(), block);
        }
        writer.0
    }

    /// The cipher.
    pub fn cipher(&self) -> &Cipher {
        &self.header.cipher
    }

    /// The hash of the header and the tag, which pins every byte of the file. Publish it.
    pub fn identity(&self) -> [u8; 32] {
        self.identity
    }

    /// The length of each member's content. Sizes are not secret.
    pub fn member_sizes(&self) -> impl ExactSizeIterator<Item = u64> + '_ {
        self.header.members.iter().map(|member| member.content)
    }

    /// Argon2id's costs, if a passphrase sealed the file.
    pub fn passphrase_cost(&self) -> Option<PassphraseCost> {
        self.header.passphrase
    }

    /// Checks the body against the header, which needs no key.
    pub fn check(&self, progress: &dyn Progress) -> Result<(), Error> {
        Body::open(self, "checking", progress)?.finish()
    }

    fn body_length(&self) -> u64 {
        self.offsets.last().copied().unwrap_or(0)
    }
}

/// Refuses a cipher that may not seal, with the reason.
pub(crate) fn check_may_seal(cipher: &Cipher) -> Result<(), Error> {
    if cipher.may_seal() {
        return Ok(());
    }
    let allowed: Vec<String> = Cipher::listed()
        .filter(Cipher::may_seal)
        .map(|c| c.to_string())
        .collect();
    Err(Error::Usage(format!(
        "{cipher} is not allowed for sealed files ({}); these are: {}",
        cipher.status(),
        allowed.join(", ")
    )))
}
