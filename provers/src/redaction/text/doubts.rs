//! Recognises the parts of a document that a search cannot see into.

use std::fmt;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use memchr::memmem::{find, find_iter};

use super::mail::{EncodedWord, is_base64_digit, is_scrambled};

/// Why a document may hold a text that was not found in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    Binary,
    Format(&'static str),
    LegacyEncoding,
    Charset,
    Encoded,
    Signature,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Binary => f.write_str("is not plain text"),
            Self::Format(format) => write!(f, "is not plain text but {format}"),
            Self::LegacyEncoding => f.write_str("is not plain text in UTF-8 or UTF-16"),
            Self::Charset => f.write_str("has an encoded part in another character set than UTF-8"),
            Self::Encoded => f.write_str("has an encoded part, such as base64"),
            Self::Signature => f.write_str(
                "has a digital signature, against which a guess at a hidden text can be checked",
            ),
        }
    }
}

/// What gives away a format that can be written in ASCII, in lower case.
const SIGNS: [(&str, Doubt); 9] = [
    ("%pdf-", Doubt::Format("PDF")),
    ("%!ps", Doubt::Format("PostScript")),
    ("{\\rtf", Doubt::Format("RTF")),
    (";base64,", Doubt::Encoded),
    (";encoding=b", Doubt::Encoded),
    ("-----begin pgp message", Doubt::Encoded),
    ("-----begin pgp signature", Doubt::Signature),
    ("=ybegin ", Doubt::Encoded),
    ("this file must be converted with binhex", Doubt::Encoded),
];
/// How the names end of the fields that hold a hash of the whole message.
const MAIL_SIGNATURES: [&str; 4] = [
    "dkim-signature",
    "domainkey-signature",
    "arc-message-signature",
    "content-md5",
];
/// How gzip, zip, PDF, JPEG and PNG files start in base64.
const FILES_IN_BASE64: [&str; 5] = ["H4sI", "UEsDB", "JVBER", "/9j/", "iVBOR"];
/// A longer run of base64 is no key, digest or token.
const LONGEST_TOKEN: usize = 200;
/// Programs wrap base64 and hex at this column or later.
const SHORTEST_WRAPPED_LINE: usize = 60;

#[derive(Default)]
pub(super) struct Doubts {
    pub(super) first: Option<Doubt>,
    other_charset: bool,
    quoted_printable: bool,
    /// Mail servers add fields full of tokens, which are base64 and hold no text.
    in_server_field: bool,
    after_base64_line: bool,
}

impl Doubts {
    pub(super) fn raise(&mut self, doubt: Doubt) {
        self.first.get_or_insert(doubt);
    }

    pub(super) fn read(&mut self, block: &[u8]) {
        let lower = block.to_ascii_lowercase();
        for (sign, doubt) in SIGNS {
            if find(&lower, sign.as_bytes()).is_some() {
                self.raise(doubt);
            }
        }
        self.read_charsets(&lower);
        for at in find_iter(block, b"=?") {
            let unreadable =
                |word: EncodedWord| is_other(word.charset) || !word.is_readable(&block[at..]);
            if EncodedWord::at(&block[at..]).is_some_and(unreadable) {
                self.raise(Doubt::Charset);
            }
        }
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', block).chain([block.len()]) {
            if start < block.len() {
                self.read_line(&block[start..end], &lower[start..end]);
            }
            start = end + 1;
        }
        if self.other_charset && self.quoted_printable {
            self.raise(Doubt::Charset);
        }
    }

    fn read_charsets(&mut self, lower: &[u8]) {
        let is_label = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
        for at in find_iter(lower, b"charset=") {
            let mut words = lower[at + 8..].split(|byte| !is_label(byte)).take(2);
            let label = words.find(|word| !word.is_empty()).unwrap_or_default();
            self.other_charset |= Encoding::for_label(label).is_some() && is_other(label);
            // These spell every script in ASCII.
            if matches!(label, b"utf-7" | b"unicode-1-1-utf-7" | b"hz-gb-2312") {
                self.raise(Doubt::Charset);
            }
        }
    }

    fn read_line(&mut self, line: &[u8], lower: &[u8]) {
        let margin = line.iter().take_while(|b| b" \t>".contains(b)).count();
        let (text, lower) = (line[margin..].trim_ascii_end(), &lower[margin..]);
        if let Some(value) = lower.strip_prefix(b"content-transfer-encoding:") {
            match value.trim_ascii() {
                b"7bit" | b"8bit" | b"binary" => {}
                b"quoted-printable" => self.quoted_printable = true,
                _ => self.raise(Doubt::Encoded),
            }
        }
        if let Some([b'0'..=b'7', b'0'..=b'7', b'0'..=b'7', b' ', ..]) =
            (lower.strip_prefix(b"begin ")).or(lower.strip_prefix(b"begin-base64 "))
            && text[0] == b'b'
        {
            self.raise(Doubt::Encoded);
        }
        let field = lower.split(|&byte| byte == b':').next().unwrap_or_default();
        if field.len() < lower.len() && !field.contains(&b' ') {
            if MAIL_SIGNATURES
                .iter()
                .any(|name| field.ends_with(name.as_bytes()))
            {
                self.raise(Doubt::Signature);
            } else if field.starts_with(b"autocrypt") {
                // It is an OpenPGP key, which holds its owner's name and address.
                self.raise(Doubt::Encoded);
            }
        }
        if margin == 0 {
            let name = lower.split(|byte| !is_base64_digit(byte)).next();
            self.in_server_field = name
                .is_some_and(|name| lower.get(name.len()) == Some(&b':') && is_server_field(name));
        }
        let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
        let digits = text.iter().take_while(|byte| is_digit(byte)).count();
        let is_base64 = digits > 0 && text[digits..].iter().all(|&byte| byte == b'=');
        let is_wrapped = self.after_base64_line && is_base64;
        if !self.in_server_field && (is_wrapped || has_encoded_file(text)) {
            self.raise(Doubt::Encoded);
        }
        self.after_base64_line =
            digits == text.len() && digits >= SHORTEST_WRAPPED_LINE && is_scrambled(text);
    }
}

fn is_server_field(name: &[u8]) -> bool {
    let starts = ["x-", "arc-", "thread-"];
    let others = [
        "list-",
        "ironport-",
        "ui-",
        "message-id",
        "references",
        "in-reply-to",
    ];
    (starts.iter().chain(&others)).any(|start| name.starts_with(start.as_bytes()))
}

fn is_other(label: &[u8]) -> bool {
    let label = label.split(|&byte| byte == b'*').next().unwrap_or_default();
    Encoding::for_label(label).is_none_or(|known| known != UTF_8 && known != WINDOWS_1252)
}

/// Whether a line has base64 that is too long for a token outside a link, or that starts as a file.
fn has_encoded_file(line: &[u8]) -> bool {
    let long_words = line.split(|&byte| byte == b' ').filter(|w| w.len() >= 24);
    long_words.into_iter().any(|word| {
        let link = find(word, b"://").is_some();
        let is_file = |run: &[u8]| {
            FILES_IN_BASE64
                .iter()
                .any(|s| run.starts_with(s.as_bytes()))
        };
        word.split(|byte| !is_base64_digit(byte)).any(|run| {
            let is_hex = || run.iter().all(u8::is_ascii_hexdigit) && run.contains(&b'0');
            let is_long = run.len() > LONGEST_TOKEN && !link;
            run.len() >= 24 && is_file(run) || is_long && (is_scrambled(run) || is_hex())
        })
    })
}
