//! The nonces and tags of HMAC and GCM, whose lengths matter: no zero is added or dropped.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use keyproof::ciphers::Value;
use keyproof::provers::parse_secret_bytes;

use crate::cli::{Failure, Outcome};

fn exactly(option: &str, what: &str, bits: usize, text: &str) -> Outcome<Vec<u8>> {
    let bytes = parse_secret_bytes(text);
    let bytes = bytes.map_err(|reason| Failure::usage(format!("{option}: {reason}")))?;
    match 8 * bytes.len() {
        given if given == bits => Ok(bytes.to_vec()),
        given => Err(Failure::usage(format!(
            "{option}: {what} of {given} bits is not supported; it must have {bits}"
        ))),
    }
}

pub fn parse_gcm_nonce(text: &str) -> Outcome<Vec<u8>> {
    exactly("--nonce", "a GCM nonce", 96, text)
}

pub fn is_ascon_nonce(text: &str) -> bool {
    parse_secret_bytes(text).is_ok_and(|bytes| bytes.len() == 16)
}

pub fn parse_gcm_tag(text: &str) -> Outcome<Vec<u8>> {
    exactly("--tag", "a GCM tag", 128, text)
}

/// Hex, which may follow `sha256=` as in a webhook's header, or either base64, as in a token.
pub fn parse_hmac_tag(text: &str) -> Outcome<Value> {
    let text = text.trim();
    let text = match text.split_at_checked("sha256=".len()) {
        Some((label, rest)) if label.eq_ignore_ascii_case("sha256=") => rest,
        _ => text,
    };
    let digits = (text.trim_end_matches('=').replace('-', "+")).replace('_', "/");
    let is_hex = text.bytes().all(|digit| digit.is_ascii_hexdigit());
    let bytes = match STANDARD_NO_PAD.decode(digits) {
        Ok(bytes) if bytes.len() == 32 && !is_hex => bytes,
        _ => exactly("--tag", "an HMAC-SHA-256 tag", 256, text)?,
    };
    Ok(Value::from_be_bytes(&bytes))
}
