//! What a character counts as, whatever its case and its normal form.

use unicode_normalization::char::{canonical_combining_class, decompose_compatible};
use unicode_width::UnicodeWidthChar;

#[derive(Clone, Copy)]
pub(super) enum Class {
    /// A letter or a digit.
    Letter(char),
    /// Punctuation or a symbol.
    Sign(char),
    Dash,
    Space,
    LineBreak,
    /// It belongs to the character before it.
    Accent,
    Invisible,
    Control,
}

/// Gives the classes of the characters that `c` is made of.
pub(super) fn classify(c: char, keep_case: bool, take: &mut impl FnMut(Class)) {
    match c {
        // It would decompose to a space and an accent, and is typed as an apostrophe.
        '´' => take(Class::Sign('\'')),
        _ if keep_case => decompose_compatible(c, |c| take(class(c))),
        // By way of upper case, ß meets ss, ς meets σ, and ı meets i.
        _ => decompose_compatible(c, |c| {
            let upper = c.to_lowercase().flat_map(char::to_uppercase);
            for c in upper.flat_map(char::to_lowercase) {
                match plain_spelling(c) {
                    Some(plain) => plain.chars().for_each(|c| take(Class::Letter(c))),
                    None => decompose_compatible(c, |c| take(class(c))),
                }
            }
        }),
    }
}

/// Letters that Unicode does not decompose, as addresses and file names spell them.
fn plain_spelling(c: char) -> Option<&'static str> {
    Some(match c {
        'æ' => "ae",
        'đ' | 'ð' => "d",
        'ħ' => "h",
        'ł' => "l",
        'œ' => "oe",
        'ø' => "o",
        // Persian, as an Arabic keyboard types it.
        'ی' | 'ى' => "ي",
        'ک' => "ك",
        _ => return None,
    })
}

pub(super) fn class(c: char) -> Class {
    match c {
        '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::LineBreak,
        '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{58a}' | '\u{5be}' | '⸗' => Class::Dash,
        '`' | '‘'..='‛' | '′' | '‹' | '›' | '\u{2b9}'..='\u{2bf}' => Class::Sign('\''),
        '“'..='‟' | '«' | '»' => Class::Sign('"'),
        // Arabic's stretching stroke and Hangul's fillers are letters that spell nothing.
        '\u{640}' | '\u{115f}' | '\u{1160}' => Class::Invisible,
        _ if c.is_whitespace() => Class::Space,
        _ if c.is_control() => Class::Control,
        _ if canonical_combining_class(c) != 0 => Class::Accent,
        _ if c.is_alphanumeric() => Class::Letter(c),
        _ if c.width() == Some(0) => Class::Invisible,
        _ => Class::Sign(c),
    }
}

/// Whether its script sets no space around a name: those of East and South-East Asia.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(u32::from(c), 0xe00..=0x11ff | 0x1780..=0x17ff | 0x2e80..=0xd7ff | 0x20000..)
}

/// Whether plain text does without this byte. Old DOS files end with 0x1a.
pub(super) fn is_binary(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a)
}
