//! Files of test vectors: those built in, and the user's.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use keyproof_ciphers::{Cipher, Domain, Value};
use serde_json::Value as Json;

use super::Error;
use super::cases::Case;
use super::tool::printable;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/vectors.rs"));
const MAX_FILE_BYTES: u64 = 64 << 20;
const FIELDS: [&str; 3] = ["key", "plaintext", "ciphertext"];

/// Known answers: JSON as in `vectors/`, or lines of key, plaintext and ciphertext.
#[derive(Clone, Debug)]
pub struct VectorFile {
    path: PathBuf,
    cipher: Option<Cipher>,
    /// Where each vector stands in the file, and the text of its three values.
    vectors: Vec<(String, [String; 3])>,
}

impl VectorFile {
    /// Reads a file. One that holds no vector is an error.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(Error::at(path))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            let reason = format!("a vector file is at most {} MB", MAX_FILE_BYTES >> 20);
            return Err(refusal(path, reason));
        }
        Self::parse(path, &encoding_rs::UTF_8.decode(&bytes).0)
    }

    /// The cipher that the file names, if it names one.
    pub fn cipher(&self) -> Option<&Cipher> {
        self.cipher.as_ref()
    }

    pub(super) fn built_in(cipher: &Cipher) -> Result<Option<Self>, Error> {
        let path = format!("vectors/{cipher}.json");
        let file = BUILT_IN.iter().find(|(name, _)| *name == path);
        file.map(|(name, text)| Self::parse(Path::new(name), text))
            .transpose()
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let mut file = Self {
            path: path.to_owned(),
            cipher: None,
            vectors: Vec::new(),
        };
        let parsed = if text.trim_start().starts_with(['{', '[']) {
            file.parse_json(text)
        } else {
            file.parse_lines(text)
        };
        parsed.map_err(|reason| refusal(path, reason))?;
        if file.vectors.is_empty() {
            return Err(refusal(path, "the file holds no vectors".into()));
        }
        Ok(file)
    }

    fn parse_json(&mut self, text: &str) -> Result<(), String> {
        let json: Json =
            serde_json::from_str(text).map_err(|cause| format!("bad JSON: {cause}"))?;
        let list = json.get("vectors").unwrap_or(&json).as_array();
        for (index, vector) in list
            .ok_or("it has no list of \"vectors\"")?
            .iter()
            .enumerate()
        {
            let place = format!("vector {}", index + 1);
            let [key, plaintext, ciphertext] = FIELDS.map(|field| match &vector[field] {
                Json::String(text) => Ok(text.clone()),
                Json::Null => Err(format!(
                    "{place} has no \"{field}\"; only vectors for one block can be checked"
                )),
                _ => Err(format!(
                    "{place}: write the {field} as a string, since JSON numbers get rounded"
                )),
            });
            self.vectors.push((place, [key?, plaintext?, ciphertext?]));
        }
        if let Some(name) = json.get("cipher") {
            let name = name.as_str().ok_or("\"cipher\" is not a string")?;
            self.cipher = Some(name.parse::<Cipher>().map_err(|cause| cause.to_string())?);
        }
        Ok(())
    }

    fn parse_lines(&mut self, text: &str) -> Result<(), String> {
        for (index, line) in text.lines().enumerate() {
            let content = line.split('#').next().unwrap_or_default();
            let words = content.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            if words.is_empty() || words.iter().map(|word| word.to_lowercase()).eq(FIELDS) {
                continue;
            }
            let place = format!("line {}", index + 1);
            let values = <[&str; 3]>::try_from(words)
                .map_err(|_| format!("{place}: expected a key, a plaintext and a ciphertext"))?;
            self.vectors.push((place, values.map(str::to_owned)));
        }
        Ok(())
    }

    pub(super) fn cases(&self, cipher: &Cipher) -> Result<Vec<Case>, Error> {
        let name = printable(&self.path.to_string_lossy());
        let case = |(place, texts): &(String, [String; 3])| {
            let value = |index: usize, domain: Domain| -> Result<Value, Error> {
                let reason = |cause| format!("{place}, {}: {cause}", FIELDS[index]);
                let value = domain.parse(&texts[index]);
                value.map_err(|cause| refusal(&self.path, reason(cause)))
            };
            Ok(Case {
                origin: format!("{place} of {name}"),
                key: value(0, cipher.key_domain())?,
                plaintext: value(1, cipher.block_domain())?,
                ciphertext: value(2, cipher.block_domain())?,
            })
        };
        self.vectors.iter().map(case).collect()
    }

    /// Refuses a file that would go unused, or be read as another cipher's.
    pub(super) fn check_is_for_one_of(&self, ciphers: &[Cipher]) -> Result<(), Error> {
        let reason = match &self.cipher {
            Some(own) if !ciphers.contains(own) => {
                format!("these vectors are for {own}, which is not being checked")
            }
            None if ciphers.len() != 1 => "the file names no cipher; give one with --cipher".into(),
            _ => return Ok(()),
        };
        Err(refusal(&self.path, reason))
    }
}

fn refusal(path: &Path, reason: String) -> Error {
    Error::Vectors {
        path: path.to_owned(),
        reason,
    }
}
