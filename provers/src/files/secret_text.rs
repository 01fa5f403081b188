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

/// The same for a string of any number of bytes, in hex. No length would show that one was cut short,
/// so here a comment must start a word.
#[doc(hidden)]
pub fn parse_secret_bytes(text: &str) -> Result<Zeroizing<Vec<u8>>, String> {
    let is_comment = |word: &str| word.starts_with('#') || word.starts_with("//");
    let lines = text.split(['\r', '\n']).map(str::split_whitespace);
    let words = lines.flat_map(|words| words.take_while(|word| !is_comment(word)));
    let groups = words.flat_map(|word| word.split([':', ',']));
    let mut digits = Zeroizing::new(String::with_capacity(text.len()));
    for group in groups.map(bare) {
        if !group.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err("it is not hex".into());
        } else if !group.len().is_multiple_of(2) {
            return Err("each of its bytes must have two hex digits".into());
        }
        digits.push_str(group);
    }
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    hex::decode_to_slice(&*digits, &mut bytes).expect("the digits were checked");
    Ok(bytes)
}

/// A file's one line that is not blank, without its end or a byte-order mark, and otherwise byte for
/// byte. The error is the reason.
#[doc(hidden)]
pub fn secret_line(file: &[u8]) -> Result<Zeroizing<Vec<u8>>, String> {
    let has_mark = encoding_rs::Encoding::for_bom(file).is_some();
    let decoded = has_mark.then(|| Zeroizing::new(encoding_rs::UTF_8.decode(file).0.into_owned()));
    let text = decoded.as_ref().map_or(file, |text| text.as_bytes());
    let lines = text.split(|byte| b"\r\n".contains(byte));
    let mut lines = lines.filter(|line| !line.trim_ascii().is_empty());
    match (lines.next(), lines.next()) {
        (Some(line), None) => Ok(Zeroizing::new(line.to_vec())),
        (None, _) => Err("it is empty".into()),
        _ => Err("it has several lines, and must hold the secret alone".into()),
    }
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
