//! `-` as the name of a file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::{PathBufValueParser, TypedValueParser};
use keyproof::gadgets::host::STANDARD_INPUT;

pub fn is_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The path of an input, of which one may be standard input.
pub fn input_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    static TAKEN: AtomicBool = AtomicBool::new(false);
    match is_stream(&path) {
        false => Ok(path),
        true if TAKEN.swap(true, Ordering::Relaxed) => Err("only one input can be standard input"),
        true => Ok(STANDARD_INPUT.into()),
    }
}

pub fn input() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(input_path)
}

/// For a path that cannot be a stream, and the reason.
pub fn no_stream(reason: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match is_stream(&path) {
        true => Err(format!("{reason}; write ./- for a file named -")),
        false => Ok(path),
    })
}
