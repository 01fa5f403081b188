//! Verilog text as tokens.

use std::rc::Rc;

use crate::hdl::{Error, Place};

/// The longest first.
const OPERATORS: [&str; 39] = [
    "<<<=", ">>>=", "===", "!==", "==?", "!=?", "<<<", ">>>", "<<=", ">>=", "==", "!=", "<=", ">=",
    "&&", "||", "<<", ">>", "**", "~&", "~|", "~^", "^~", "+:", "-:", "::", "++", "--", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "->", "``", ".*",
];
const PRAGMA_OWNERS: [&str; 5] = ["synopsys", "synthesis", "pragma", "cadence", "ambit"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// `$name`.
    System,
    /// A directive or a macro.
    Directive,
    Number,
    Text,
    Symbol,
    /// An attribute, or a comment that is meant for a synthesiser.
    Note,
}

/// What the notes before a token say. The rest of them is dropped, and so never reaches Yosys.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    pub full_case: bool,
    pub parallel_case: bool,
    pub round_boundary: bool,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub place: Place,
    pub follows_space: bool,
    /// A line that continues the one before does not count.
    pub starts_line: bool,
    pub marks: Marks,
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    /// The text of a name, which is the same whether or not it is escaped.
    pub fn name(&self) -> Rc<str> {
        self.text
            .strip_prefix('\\')
            .map_or_else(|| self.text.clone(), Rc::from)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.text.split(|c| !is_in_word(c)).any(|one| one == word)
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

/// The length of the first `skipped` bytes and of the run after them.
fn run(text: &str, skipped: usize, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text[skipped..].trim_start_matches(belongs).len()
}

pub fn tokens(file: &str, text: &str) -> Result<Vec<Token>, Error> {
    let mut place = Place {
        file: file.into(),
        line: 1,
    };
    let mut rest = text.trim_start_matches('\u{feff}');
    let (mut tokens, mut follows_space, mut starts_line) = (Vec::new(), true, true);
    while !rest.is_empty() {
        let (kind, length) = next(rest).map_err(|problem| place.refuse(problem))?;
        let text;
        (text, rest) = rest.split_at(length);
        if let Some(kind) = kind {
            tokens.push(Token {
                kind,
                text: text.into(),
                place: place.clone(),
                follows_space,
                starts_line,
                marks: Marks::default(),
            });
        }
        follows_space = matches!(kind, None | Some(Kind::Note));
        starts_line = text == "\n" || (starts_line && kind.is_none());
        place.line += text.matches('\n').count() as u32;
    }
    Ok(tokens)
}

/// The kind and the length of what comes first. Space and plain comments have no kind.
fn next(text: &str) -> Result<(Option<Kind>, usize), &'static str> {
    let through = |end: &str| Some(text[2..].find(end)? + 2 + end.len());
    let comment = |length: usize| {
        let owner = text[2..length].split_whitespace().next();
        let is_pragma = owner.is_some_and(|word| PRAGMA_OWNERS.contains(&word));
        Ok((is_pragma.then_some(Kind::Note), length))
    };
    let (kind, length) = match text.as_bytes() {
        [b' ' | b'\t' | b'\r' | b'\n' | b'\x0c', ..] => return Ok((None, 1)),
        [b'\\', b'\n', ..] => return Ok((None, 2)),
        [b'\\', b'\r', b'\n', ..] => return Ok((None, 3)),
        [b'/', b'/', ..] => {
            let length = run(text, 2, |c| c != '\n');
            if text[..length].trim_end().contains('\r') {
                return Err("tools disagree on whether a carriage return ends this comment");
            }
            return comment(length);
        }
        [b'/', b'*', ..] => return comment(through("*/").ok_or("this comment never ends")?),
        [b'(', b'*', ..] if !text[2..].trim_start().starts_with(')') => (
            Kind::Note,
            attribute(text).ok_or("this attribute never ends")?,
        ),
        [b'"', ..] => (Kind::Text, string(text).ok_or("this string never ends")?),
        [b'\\', ..] => (Kind::Word, run(text, 1, |c| !c.is_ascii_whitespace())),
        [b'$', ..] => (Kind::System, run(text, 1, is_in_word)),
        [b'`', b'"', ..] => (Kind::Symbol, 2),
        [b'`', b'\\', b'`', b'"', ..] => (Kind::Symbol, 4),
        [b'`', next, ..] if *next != b'`' => (Kind::Directive, run(text, 1, is_in_word)),
        [b'0'..=b'9', ..] => (Kind::Number, run(text, 1, |c| is_in_word(c) || c == '.')),
        [b'\'', b's' | b'S', base, ..] if is_base(*base) => (Kind::Number, digits(text, 3)),
        [b'\'', base, ..] if is_base(*base) => (Kind::Number, digits(text, 2)),
        [b'\'', b'0' | b'1' | b'x' | b'X' | b'z' | b'Z', ..] => (Kind::Number, 2),
        [first, ..] if is_in_word(char::from(*first)) => (Kind::Word, run(text, 1, is_in_word)),
        _ => {
            let operator = OPERATORS.iter().find(|one| text.starts_with(**one));
            let one_character = text.chars().next().map_or(0, char::len_utf8);
            (
                Kind::Symbol,
                operator.map_or(one_character, |one| one.len()),
            )
        }
    };
    Ok((Some(kind), length))
}

fn is_base(letter: u8) -> bool {
    b"bodh".contains(&letter.to_ascii_lowercase())
}

fn digits(text: &str, prefix: usize) -> usize {
    let start = run(text, prefix, |c| c == ' ' || c == '\t');
    run(text, start, |c| {
        c.is_ascii_hexdigit() || "xXzZ?_".contains(c)
    })
}

/// A `*)` in a string or a comment does not end an attribute.
fn attribute(text: &str) -> Option<usize> {
    let mut length = 2;
    loop {
        let rest = &text[length..];
        length += match rest.as_bytes() {
            [b'*', b')', ..] => return Some(length + 2),
            [b'"', ..] => string(rest)?,
            [b'/', b'/', ..] => rest.find('\n')?,
            [b'/', b'*', ..] => rest[2..].find("*/")? + 4,
            _ => rest.chars().next()?.len_utf8(),
        };
    }
}

fn string(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (index, '"') => return Some(index + 1),
            (_, '\n') => return None,
            (_, '\\') => drop(characters.next()),
            _ => {}
        }
    }
}
