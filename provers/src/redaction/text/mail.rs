//! Undoes quoted-printable, the encoded words of mail headers, and short runs of base64 or hex.

use std::ops::Range;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use memchr::memchr_iter;

use super::blocks::Text;
use super::characters::is_binary;
use super::escapes::number;

/// Noise seldom has this many printable bytes in a row.
const SHORTEST_STRING: usize = 6;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// RFC 2047's `=?charset?B?payload?=`, by offsets from its start.
pub(super) struct EncodedWord<'a> {
    pub(super) charset: &'a [u8],
    is_base64: bool,
    payload: Range<usize>,
}

impl<'a> EncodedWord<'a> {
    pub(super) fn at(bytes: &'a [u8]) -> Option<Self> {
        let mut fields = bytes.strip_prefix(b"=?")?.splitn(4, |&byte| byte == b'?');
        let (charset, method, payload) = (fields.next()?, fields.next()?, fields.next()?);
        let start = charset.len() + 5;
        let is_word = matches!(method, b"B" | b"b" | b"Q" | b"q");
        (is_word && fields.next()?.starts_with(b"=")).then(|| Self {
            charset,
            is_base64: method.eq_ignore_ascii_case(b"b"),
            payload: start..start + payload.len(),
        })
    }

    pub(super) fn is_readable(&self, bytes: &[u8]) -> bool {
        !self.is_base64 || BASE64.decode(&bytes[self.payload.clone()]).is_ok()
    }
}

/// Quoted-printable, and encoded words.
pub(super) fn unquote(text: &Text) -> Option<Text> {
    text.rewritten(memchr_iter(b'=', &text.bytes), |at, out| {
        let rest = &text.bytes[at..];
        let Some(word) = EncodedWord::at(rest) else {
            return quoted_byte(text, at, out);
        };
        let (mut next, end) = (at + word.payload.start, at + word.payload.end);
        if word.is_base64 {
            base64(text, next..end, out)?;
        }
        while !word.is_base64 && next < end {
            next += quoted_byte(text, next, out).unwrap_or_else(|| {
                out.copy(text, next..next + 1);
                1
            });
        }
        // The space between two encoded words is no part of the text.
        let after = rest[word.payload.end + 2..].trim_ascii_start();
        Some(match after.starts_with(b"=?") {
            true => rest.len() - after.len(),
            false => word.payload.end + 2,
        })
    })
}

fn quoted_byte(text: &Text, at: usize, out: &mut Text) -> Option<usize> {
    match text.bytes[at..].strip_prefix(b"=")? {
        [b'\n', ..] => Some(2),
        [b'\r', b'\n', ..] => Some(3),
        digits => {
            out.push(&[number(digits, 2, 16)? as u8], text.place(at..at + 3));
            Some(3)
        }
    }
}

/// A byte's place is the two digits that hold any of its bits.
fn base64(text: &Text, range: Range<usize>, out: &mut Text) -> Option<()> {
    let standard = |digit: &u8| match digit {
        b'-' => b'+',
        b'_' => b'/',
        _ => *digit,
    };
    let digits: Vec<u8> = text.bytes[range.clone()].iter().map(standard).collect();
    for (index, byte) in BASE64.decode(digits).ok()?.into_iter().enumerate() {
        let at = range.start + index * 4 / 3;
        out.push(&[byte], text.place(at..at + 2));
    }
    Some(())
}

pub(super) fn is_base64_digit(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_')
}

/// Whether its letters are in both cases, as no word's are after the first.
pub(super) fn is_scrambled(run: &[u8]) -> bool {
    run.iter().skip(1).any(u8::is_ascii_uppercase) && run.iter().any(u8::is_ascii_lowercase)
}

/// Runs that decode to text, such as an address in a link. One may be a part of a path, or follow
/// a prefix.
pub(super) fn decode_tokens(text: &Text) -> Option<Text> {
    let mut next = 0;
    let runs = text.bytes.split(|byte| !is_base64_digit(byte));
    let starts = runs.filter_map(|run| {
        next += run.len() + 1;
        (run.len() >= 6).then_some(next - run.len() - 1)
    });
    text.rewritten(starts, |start, out| {
        let rest = &text.bytes[start..];
        let run = rest.split(|byte| !is_base64_digit(byte)).next()?;
        let mut ranges = Vec::new();
        for marks in [&b""[..], b"/", b"/_-"] {
            let mut at = start;
            for part in run.split(|byte| marks.contains(byte)) {
                ranges.push(at..at + part.len());
                at += part.len() + 1;
            }
        }
        ranges.sort_by_key(|range| (range.start, range.end));
        ranges.dedup();
        for range in ranges {
            if let Some(decoded) = token(text, range.clone()) {
                // No match may run from one reading into the next.
                if !out.bytes.is_empty() {
                    out.push(b" 0 ", text.place(range));
                }
                out.copy(&decoded, 0..decoded.bytes.len());
            }
        }
        (!out.bytes.is_empty()).then_some(run.len())
    })
}

fn token(text: &Text, range: Range<usize>) -> Option<Text> {
    let (run, mut decoded) = (&text.bytes[range.clone()], Text::default());
    let skip = if run.starts_with(b"0x") { 2 } else { 0 };
    if run.len() >= 8 && run.len() % 2 == 0 && run[skip..].iter().all(u8::is_ascii_hexdigit) {
        for at in range.skip(skip).step_by(2) {
            let byte = number(&text.bytes[at..], 2, 16)? as u8;
            decoded.push(&[byte], text.place(at..at + 2));
        }
    } else if run.len() >= 6 && is_scrambled(run) {
        base64(text, range, &mut decoded)?;
    }
    // Without its NULs, UTF-16 in the Latin alphabet is text too.
    let nuls = memchr_iter(0, &decoded.bytes);
    let decoded = decoded.rewritten(nuls, |_, _| Some(1)).unwrap_or(decoded);
    let bytes = &decoded.bytes;
    let mostly_ascii = 4 * bytes.iter().filter(|byte| !byte.is_ascii()).count() <= bytes.len();
    let is_text = mostly_ascii || str::from_utf8(bytes).is_ok();
    if is_text && !bytes.is_empty() && !bytes.iter().copied().any(is_binary) {
        return Some(decoded);
    }
    // Binary data may hold strings.
    let (mut strings, mut at) = (Text::default(), 0);
    for run in bytes.split(|&byte| byte != b' ' && !byte.is_ascii_graphic()) {
        if run.len() >= SHORTEST_STRING {
            strings.copy(&decoded, at..at + run.len());
            strings.push(b" ", decoded.place(at..at + run.len()));
        }
        at += run.len() + 1;
    }
    (!strings.bytes.is_empty()).then_some(strings)
}
