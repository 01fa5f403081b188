//! Values and small files that options name.

use std::io::Read;
use std::path::Path;

use keyproof::ciphers::{Domain, Value};
use keyproof::gadgets::host;
use keyproof::provers::{Error, Source, parse_secret};
use zeroize::Zeroizing;

use crate::cli::{Failure, Outcome};

const MAX_SECRET_BYTES: usize = 1 << 16;

/// Reads a whole file, and refuses one over `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Outcome<Vec<u8>> {
    let (file, mut bytes) = (host::open(path).map_err(Error::io(path))?, Vec::new());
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
    let file = format!("the file that {option} names");
    let bytes = Source::path(path).start().map_err(|error| match error {
        Error::Io { source, .. } => Failure::usage(format!("cannot read {file}: {source}")),
        other => other.into(),
    })?;
    if bytes.len() > MAX_SECRET_BYTES {
        return Err(Failure::usage(format!("{file} is too long for a secret")));
    }
    let text = Zeroizing::new(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
    parse_secret(&text, Domain::Bits(width))
        .map_err(|reason| Failure::usage(format!("{file}: {reason}")))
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
