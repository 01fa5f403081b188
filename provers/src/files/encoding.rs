//! What our binary files have in common. `docs/formats.md` describes them.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use keyproof_ciphers::{Cipher, Domain, Value};

use super::kind::{MAGIC_BYTES, MAGICS};
use crate::error::CUT_SHORT;
use crate::{Error, FileKind};

const VERSION: u16 = 1;

/// Appends big-endian fields.
#[derive(Default)]
pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    pub(crate) fn new(kind: FileKind) -> Self {
        let magic = MAGICS
            .iter()
            .filter(|(of, _)| *of == kind)
            .flat_map(|(_, magic)| **magic);
        Self(magic.chain(VERSION.to_be_bytes()).collect())
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// An integer that the caller knows to fit in `N` bytes.
    pub(crate) fn integer<const N: usize>(&mut self, integer: u64) -> &mut Self {
        self.bytes(&integer.to_be_bytes()[8 - N..])
    }

    /// Bytes after their 4-byte length.
    pub(crate) fn string(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.integer::<4>(bytes.as_ref().len() as u64)
            .bytes(bytes.as_ref())
    }

    pub(crate) fn value(&mut self, domain: Domain, value: &Value) -> &mut Self {
        self.bytes(&value.to_be_bytes(domain.bytes()))
    }
}

/// Reads what [`Writer`] wrote. It allocates only for bytes that are really there.
pub(crate) struct Reader<R: ?Sized> {
    kind: FileKind,
    path: PathBuf,
    source: R,
}

pub(crate) type AnyReader<'a> = Reader<dyn Read + 'a>;

impl<R: Read> Reader<R> {
    /// For bytes from the middle of a file.
    pub(crate) fn inside(source: R, kind: FileKind, path: &Path) -> Self {
        let path = path.to_owned();
        Self { source, kind, path }
    }

    /// Checks the magic and the version.
    pub(crate) fn new(source: R, kind: FileKind, path: &Path) -> Result<Self, Error> {
        let mut reader = Self::inside(source, kind, path);
        let start = reader.at_most(MAGIC_BYTES as u64)?;
        match FileKind::starting_with(&start) {
            Some(found) if found == kind => {}
            Some(found) => return Err(kind.malformed(format!("it is a {found}"))),
            None if start.is_empty() => return Err(kind.malformed("it is empty")),
            None => return Err(kind.malformed("it does not start as keyproof's files do")),
        }
        reader.version(VERSION)?;
        Ok(reader)
    }
}

impl<R: Read + ?Sized> Reader<R> {
    /// Reads a version number, from 1 to `latest`.
    pub(crate) fn version(&mut self, latest: u16) -> Result<u16, Error> {
        match self.integer::<2>()? as u16 {
            0 => Err(self.malformed("its version is unknown")),
            version if version > latest => Err(Error::Newer(self.kind)),
            version => Ok(version),
        }
    }

    pub(crate) fn malformed(&self, reason: impl Into<String>) -> Error {
        self.kind.malformed(reason)
    }

    /// Lays on the file what a caller would be refused for, such as a cipher that may not seal.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match error {
            Error::Io { .. } | Error::Malformed { .. } | Error::Newer(_) => error,
            other => self.malformed(other.to_string()),
        }
    }

    fn at_most(&mut self, length: u64) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::with_capacity(length.min(1 << 16) as usize);
        let mut limited = (&mut self.source).take(length);
        limited
            .read_to_end(&mut bytes)
            .map_err(Error::io(&self.path))?;
        Ok(bytes)
    }

    pub(crate) fn bytes(&mut self, length: usize) -> Result<Vec<u8>, Error> {
        let bytes = self.at_most(length as u64)?;
        match bytes.len() == length {
            true => Ok(bytes),
            false => Err(self.malformed(CUT_SHORT)),
        }
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        match self.source.read_exact(&mut bytes) {
            Ok(()) => Ok(bytes),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.malformed(CUT_SHORT))
            }
            Err(error) => Err(Error::io(&self.path)(error)),
        }
    }

    pub(crate) fn integer<const N: usize>(&mut self) -> Result<u64, Error> {
        Ok(self
            .array::<N>()?
            .iter()
            .fold(0, |integer, &byte| integer << 8 | u64::from(byte)))
    }

    /// An `N`-byte integer that is at most `limit`.
    pub(crate) fn bounded<const N: usize>(&mut self, what: &str, limit: u64) -> Result<u64, Error> {
        match self.integer::<N>()? {
            integer if integer <= limit => Ok(integer),
            integer => {
                Err(self.malformed(format!("{what} is {integer}, and the limit is {limit}")))
            }
        }
    }

    pub(crate) fn string(&mut self, what: &str, limit: usize) -> Result<Vec<u8>, Error> {
        let length = self.bounded::<4>(&format!("the length of {what}"), limit as u64)?;
        self.bytes(length as usize)
    }

    /// A name in the one spelling that we write, so that a file has one encoding.
    pub(crate) fn name<T>(&mut self, what: &str) -> Result<T, Error>
    where
        T: std::str::FromStr<Err: fmt::Display> + fmt::Display,
    {
        let bytes = self.string(what, 64)?;
        match String::from_utf8_lossy(&bytes).parse::<T>() {
            Ok(parsed) if parsed.to_string().as_bytes() == bytes => Ok(parsed),
            Ok(_) => Err(self.malformed(format!("{what} is not written in full, in lower case"))),
            Err(error) => Err(self.malformed(error.to_string())),
        }
    }

    pub(crate) fn cipher(&mut self) -> Result<Cipher, Error> {
        self.name("the cipher's name")
    }

    pub(crate) fn value(&mut self, domain: Domain) -> Result<Value, Error> {
        let value = Value::from_be_bytes(&self.bytes(domain.bytes())?);
        domain
            .check(&value)
            .map_err(|error| self.malformed(error.to_string()))?;
        Ok(value)
    }

    pub(crate) fn values(&mut self, domain: Domain, count: usize) -> Result<Vec<Value>, Error> {
        (0..count).map(|_| self.value(domain)).collect()
    }

    /// Refuses bytes after the end, so that none are ignored.
    pub(crate) fn finish(&mut self) -> Result<(), Error> {
        match self.at_most(1)?.is_empty() {
            true => Ok(()),
            false => Err(self.malformed("there are extra bytes after its end")),
        }
    }
}

/// A value that no one can steer, from BLAKE3 in the domain that `purpose` names.
pub(crate) fn derive_value(purpose: &str, fields: &[&[u8]], domain: Domain) -> Value {
    let mut hasher = zeroize::Zeroizing::new(blake3::Hasher::new_derive_key(purpose));
    for field in fields {
        hasher
            .update(&(field.len() as u32).to_be_bytes())
            .update(field);
    }
    domain.sample(|bytes| zeroize::Zeroizing::new(hasher.finalize_xof()).fill(bytes))
}
