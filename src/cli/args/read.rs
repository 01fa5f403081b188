//! Values and small files that options name.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use keyproof::ciphers::{Domain, Value};
use keyproof::provers::Error;
use zeroize::Zeroizing;

use crate::cli::{Failure, Outcome};

const MAX_SECRET_BYTES: usize = 1 << 16;

/// Reads a whole file, and refuses one over `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Outcome<Vec<u8>> {
    let (file, mut bytes) = (File::open(path).map_err(Error::io(path))?, Vec::new());
    let fits = file.metadata().is_ok_and(|about| about.len() <= limit)
        && file
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(Error::io(path))? as u64
            <= limit;
    match fits {
        true => Ok(bytes),
        false => Err(Failure::usage(format!(
            "{} is over the limit of {limit} bytes",
            path.display()
        ))),
    }
}

pub fn read_text(path: &Path, limit: u64) -> Outcome<String> {
    Ok(encoding_rs::UTF_8
        .decode(&read_bytes(path, limit)?)
        .0
        .into_owned())
}

/// Reads a secret in hex. Someone may have typed it in place of its path, so no message has either.
pub fn read_secret_value(option: &str, path: &Path, width: usize) -> Outcome<Value> {
    let mut bytes = Zeroizing::new(Vec::with_capacity(2 * MAX_SECRET_BYTES));
    let read = File::open(path).and_then(|file| {
        file.take(MAX_SECRET_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
    });
    match read {
        Ok(..=MAX_SECRET_BYTES) => {
            let text = Zeroizing::new(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
            parse_bits(&format!("the file that {option} names"), width, &text)
        }
        Ok(_) => Err(Failure::usage(format!(
            "the file that {option} names is too long for a secret"
        ))),
        Err(error) => Err(Failure::usage(format!(
            "cannot read the file that {option} names: {error}"
        ))),
    }
}

/// Reads hex, and names the option if it is refused.
pub fn parse_bits(option: &str, width: usize, text: &str) -> Outcome<Value> {
    Domain::Bits(width)
        .parse(text)
        .map_err(|error| Failure::usage(format!("{option}: {error}")))
}

/// Splits `INDEX=REST`. The text is not repeated, since it may be a secret.
pub fn indexed<'a>(option: &str, text: &'a str) -> Outcome<(usize, &'a str)> {
    let pair = text
        .split_once('=')
        .and_then(|(index, rest)| Some((index.trim().parse().ok()?, rest)));
    pair.ok_or_else(|| {
        Failure::usage(format!(
            "{option} takes a number, counted from 0, then = and its value"
        ))
    })
}
