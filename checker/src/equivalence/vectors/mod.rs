//! Files of test vectors: those built in, and the user's.

mod records;
mod syntax;

use std::io::Read;
use std::path::{Path, PathBuf};

use keyproof_ciphers::{Cipher, Primitive};

use super::Error;
use super::tool::printable;
use syntax::Contents;
pub use syntax::Vector;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/vectors.rs"));
const MAX_FILE_BYTES: u64 = 32 << 20;

/// Known answers: JSON as in `vectors/`, lines of key, plaintext and ciphertext, a NIST `.rsp` file
/// for ECB, or the lightweight competition's KAT file.
#[derive(Clone, Debug)]
pub struct VectorFile {
    path: PathBuf,
    contents: Contents,
}

impl VectorFile {
    /// Reads a file of up to 32 MiB and 250,000 vectors. One that holds none is an error.
    ///
    /// A value's notation depends on the cipher, so it is [`check`](super::check) that refuses a
    /// value that is missing or does not fit.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        keyproof_gadgets::host::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(Error::at(path))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let reason = format!("a vector file is at most {} MiB", MAX_FILE_BYTES >> 20);
            return Err(refusal(path, &reason));
        }
        Self::parse(path, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// The cipher or permutation that the file names, if it names one.
    pub fn cipher(&self) -> Option<&Primitive> {
        self.contents.cipher.as_ref()
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        Ok(Self {
            path: path.to_owned(),
            contents: Contents::parse(text).map_err(|reason| refusal(path, &reason))?,
        })
    }

    /// Refuses a file that would go unused, or be read as another cipher's.
    pub(super) fn check_is_for_one_of(&self, ciphers: &[Primitive]) -> Result<(), Error> {
        let reads = |own: &Primitive, row| own == row || *own == forwards(row);
        let reason = match self.cipher() {
            Some(own) if !ciphers.iter().any(|row| reads(own, row)) => {
                format!("these vectors are for {own}, which is not being checked")
            }
            None if ciphers.len() != 1 => "the file names no cipher; give one with --cipher".into(),
            _ => return Ok(()),
        };
        Err(refusal(&self.path, &reason))
    }
}

/// The cipher whose vectors an inverse reads backwards. Anything else is its own.
fn forwards(primitive: &Primitive) -> Primitive {
    let inverted = primitive.cipher().and_then(Cipher::inverse_of);
    inverted.map_or_else(|| primitive.clone(), Primitive::Cipher)
}

/// A cipher's vectors from the user's files, then those built in. `case` is given each with its
/// origin.
pub fn known_answers<T>(
    cipher: &Primitive,
    files: &[VectorFile],
    case: impl Fn(String, &Vector) -> Result<T, String>,
) -> Result<Vec<T>, Error> {
    let forwards = forwards(cipher);
    let path = format!("vectors/{forwards}.json");
    let built_in = BUILT_IN.iter().find(|(name, _)| *name == path);
    let built_in = built_in.map(|(name, text)| VectorFile::parse(Path::new(name), text));
    let mut cases = Vec::new();
    for file in files.iter().chain(&built_in.transpose()?) {
        let is_backwards = match file.cipher().filter(|&own| own != cipher) {
            None => false,
            Some(other) if *other == forwards => true,
            Some(_) => continue,
        };
        let name = printable(&file.path.to_string_lossy());
        for (number, vector) in &file.contents.vectors {
            let place = format!("{} {number}", file.contents.unit);
            let refuse = |reason| refusal(&file.path, &format!("{place}, {reason}"));
            let backwards = is_backwards.then(|| vector.backwards());
            let vector = backwards.as_ref().unwrap_or(vector);
            cases.push(case(format!("{place} of {name}"), vector).map_err(refuse)?);
        }
    }
    Ok(cases)
}

/// The reason may quote the file.
fn refusal(path: &Path, reason: &str) -> Error {
    Error::Vectors {
        path: path.to_owned(),
        reason: printable(reason),
    }
}
