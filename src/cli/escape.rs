//! Keeps other people's text from steering a terminal.

use std::fmt::Write;

/// Controls, and the invisible characters that reorder or break a line.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() && c != '\t'
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line, with unsafe characters written as escapes.
pub fn line(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match is_unsafe(c) {
            true => escaped.extend(c.escape_default()),
            false => escaped.push(c),
        }
    }
    escaped
}

/// Bytes as text, with any that are not UTF-8 written as escapes.
pub fn bytes(bytes: &[u8]) -> String {
    let chunks = bytes.utf8_chunks();
    chunks
        .map(|chunk| line(chunk.valid()) + &chunk.invalid().escape_ascii().to_string())
        .collect()
}

/// JSON with the same meaning, in which the unsafe characters that JSON allows are escaped too.
pub fn json(json: &impl serde::Serialize) -> String {
    let mut escaped = String::new();
    let text = serde_json::to_string_pretty(json).expect("every report is JSON");
    for c in text.chars() {
        match c != '\n' && is_unsafe(c) {
            true => _ = write!(escaped, "\\u{:04x}", u32::from(c)),
            false => escaped.push(c),
        }
    }
    escaped
}

/// A stranger's name for something, in quotes that it cannot close and too short to fill a screen.
pub fn label(name: &[u8]) -> String {
    const SHOWN_BYTES: usize = 200;
    let shown = bytes(&name[..name.len().min(SHOWN_BYTES)]).replace('"', "\\u{22}");
    let rest = if name.len() > SHOWN_BYTES { "..." } else { "" };
    format!("\"{shown}\"{rest}")
}
