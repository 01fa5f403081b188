//! A secret value as people write it in a file. No message repeats any of it.

use keyproof_ciphers::{Domain, Value};
use zeroize::Zeroizing;

/// The lines that are not blank, without their comments.
pub(super) fn meaningful_lines(text: &str) -> impl Iterator<Item = &str> {
    let uncommented = |line| str::split(line, '#').next()?.split("//").next();
    let lines = text.split(['\r', '\n']).filter_map(uncommented);
    lines.map(str::trim).filter(|line| !line.is_empty())
}

/// Reads a file's one value, which may have comments, be wrapped over lines, or have its bytes
/// parted by colons, commas or spaces. The error is the reason.
#[doc(hidden)]
pub fn parse_secret(text: &str, domain: Domain) -> Result<Value, String> {
    let lines: Vec<&str> = meaningful_lines(text).collect();
    Ok(value(&lines, domain)?.0)
}

/// With the number of digits that were written.
pub(super) fn value(lines: &[&str], domain: Domain) -> Result<(Value, usize), String> {
    let mut text = Zeroizing::new(String::with_capacity(lines.iter().map(|l| l.len()).sum()));
    let has_marks = lines.iter().any(|line| line.contains([':', ',']));
    let is_mark = |c: char| c.is_whitespace() || c == ':' || c == ',';
    let groups = lines.iter().flat_map(|line| line.split(is_mark));
    let groups = groups.filter(|group| !group.is_empty());
    let has_prefixes = groups.clone().skip(1).any(|group| bare(group) != group);
    match domain {
        Domain::Bits(_) if has_marks || has_prefixes => {
            if groups.clone().any(|byte| bare(byte).len() != 2) {
                return Err("each of its bytes must have two hex digits".into());
            }
            text.extend(groups.map(bare));
        }
        Domain::Field(_) if lines.len() > 1 => return Err("it has several lines".into()),
        _ => text.extend(lines.iter().copied()),
    }
    let digits = bare(&text).chars().filter(char::is_ascii_hexdigit).count();
    // Several short values must not pass for one.
    if lines.len() > 1 && ![domain.bits().div_ceil(4), 2 * domain.bytes()].contains(&digits) {
        return Err(format!(
            "it has several lines, with {digits} hex digits in all, and a value that is wrapped must have all its {}",
            domain.bits().div_ceil(4)
        ));
    }
    let value = domain.parse(&text).map_err(|error| error.to_string())?;
    Ok((value, digits))
}

fn bare(hex: &str) -> &str {
    (hex.strip_prefix("0x").or(hex.strip_prefix("0X"))).unwrap_or(hex)
}
