//! Values and small files that options name.

use std::io::Read;
use std::path::Path;

use keyproof::ciphers::{Domain, Value};
use keyproof::gadgets::host;
use keyproof::provers::{Error, Source, parse_secret, parse_secret_bytes, secret_line};
use zeroize::Zeroizing;

use crate::cli::{Failure, Outcome, Ui};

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

/// Reads a secret's file. Someone may have typed the secret in place of its path, so no message has
/// either.
pub fn read_secret_file(option: &str, path: &Path) -> Outcome<Zeroizing<Vec<u8>>> {
    let file = format!("the file that {option} names");
    let bytes = Source::path(path).start().map_err(|error| match error {
        Error::Io { source, .. } => Failure::usage(format!("cannot read {file}: {source}")),
        other => other.into(),
    })?;
    let limit = Source::MAX_SECRET_BYTES;
    match bytes.len() <= limit {
        true => Ok(bytes),
        false => Err(Failure::usage(format!(
            "{file} is too long for a secret; the limit is {limit} bytes"
        ))),
    }
}

fn read_secret_text(option: &str, path: &Path) -> Outcome<Zeroizing<String>> {
    let bytes = read_secret_file(option, path)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned().into())
}

fn bad_secret(option: &str) -> impl Fn(String) -> Failure {
    move |reason| Failure::usage(format!("the file that {option} names: {reason}"))
}

/// Reads a secret of `width` bits, in hex.
pub fn read_secret_value(option: &str, path: &Path, width: usize) -> Outcome<Value> {
    parse_secret(&read_secret_text(option, path)?, Domain::Bits(width)).map_err(bad_secret(option))
}

/// Reads a secret of any length, in hex. `advice` follows the reason why it is not.
pub fn read_secret_hex(option: &str, path: &Path, advice: &str) -> Outcome<Zeroizing<Vec<u8>>> {
    parse_secret_bytes(&read_secret_text(option, path)?)
        .map_err(|reason| bad_secret(option)(reason + advice))
}

/// Reads a secret that is one line of text.
pub fn read_secret_line(option: &str, path: &Path, ui: &Ui) -> Outcome<Zeroizing<Vec<u8>>> {
    let line = secret_line(&read_secret_file(option, path)?).map_err(bad_secret(option))?;
    if line.trim_ascii().len() != line.len() {
        ui.warn(format!(
            "the file that {option} names has white space around its secret, which counts as part of it"
        ));
    }
    Ok(line)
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
