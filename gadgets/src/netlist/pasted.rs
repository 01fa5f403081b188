//! Tables as people paste them, from C, Python or a paper.

use super::Table;
use crate::Error;

/// How to read entries that have no `0x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// Base 10.
    Decimal = 10,
    /// Base 16.
    Hex = 16,
}

impl Table {
    /// Reads an S-box of 3 to 10 input bits. Its outputs are as wide, unless `output_bits` is given.
    ///
    /// Brackets, separators, comments, a declaration before `=` and a paper's `x` and `S(x)` labels
    /// are passed over. Without `base`, the one base that makes a valid table is taken.
    #[doc(hidden)]
    pub fn parse(
        text: &str,
        base: Option<Base>,
        output_bits: Option<usize>,
    ) -> Result<Self, Error> {
        let [labels, words] = labels_and_entries(text);
        let is_number = |word: &&String| number(word, Base::Hex).is_some();
        if let Some(word) = words.iter().find(|word| !is_number(word)) {
            return Err(not_a_number(word, "a number"));
        }
        let count = words.len();
        if !count.is_power_of_two() || !(8..=1024).contains(&count) {
            return Err(Error::Table(format!(
                "an S-box of 3 to 10 bits has 8, 16, 32, ... or 1024 entries, and this has {count}"
            )));
        }
        if !counts_up(&labels) {
            let problem = "the x row must count up from 0, with the entries in that order";
            return Err(Error::Table(problem.into()));
        }
        if labels.is_empty() && output_bits.is_none() && is_two_rows(&words) {
            return Err(Error::Table(
                "the first half looks like a row of inputs: delete it or label it x, or give \
                 --output-bits if it is part of the table"
                    .into(),
            ));
        }
        let width = output_bits.unwrap_or(count.ilog2() as usize);
        let read = |base| {
            let entry = |word: &String| {
                let entry = number(word, base).ok_or_else(|| not_a_number(word, "decimal"))?;
                u16::try_from(entry).map_err(|_| not_a_number(word, "below 2^16"))
            };
            Self::new(
                words.iter().map(entry).collect::<Result<Vec<_>, _>>()?,
                width,
            )
        };
        if let Some(base) = base {
            return read(base);
        }
        match (read(Base::Decimal), read(Base::Hex)) {
            (Ok(decimal), Ok(hex)) if decimal != hex => Err(Error::AmbiguousBase),
            (Ok(table), _) | (_, Ok(table)) => Ok(table),
            (Err(decimal), Err(hex)) if decimal == hex => Err(hex),
            (Err(decimal), Err(hex)) => Err(Error::Table(format!(
                "read as decimal, {decimal}; read as hex, {hex}"
            ))),
        }
    }
}

fn not_a_number(word: &str, wanted: &str) -> Error {
    let shown: String = word.chars().take(24).collect();
    Error::Table(format!("the entry {shown:?} is not {wanted}"))
}

fn number(word: &str, base: Base) -> Option<u64> {
    let word = word.trim_end_matches(['u', 'l']);
    let (digits, radix) = word
        .strip_prefix("0x")
        .map_or((word, base as u32), |hex| (hex, 16));
    u64::from_str_radix(digits, radix).ok()
}

const BASES: [Base; 2] = [Base::Decimal, Base::Hex];

fn counts_up(words: &[String]) -> bool {
    let in_base = |base| {
        (0..)
            .zip(words)
            .all(|(x, word)| number(word, base) == Some(x))
    };
    BASES.into_iter().any(in_base)
}

/// Whether these could be a paper's row of inputs and row of outputs, with no labels.
fn is_two_rows(words: &[String]) -> bool {
    let (inputs, outputs) = words.split_at(words.len() / 2);
    let fits = |word: &String, base| number(word, base).is_some_and(|y| y < inputs.len() as u64);
    let all_fit = |base| outputs.iter().all(|word| fits(word, base));
    counts_up(inputs) && BASES.into_iter().any(all_fit)
}

/// The words of the rows that are labelled `x`, and those of the others.
fn labels_and_entries(text: &str) -> [Vec<String>; 2] {
    let text = text.trim_start_matches('\u{feff}').to_lowercase();
    let mut pieces = text.split("/*");
    let start = pieces.next().unwrap_or_default();
    let after_comments = pieces.map(|piece| piece.split_once("*/").map_or("", |(_, rest)| rest));
    let text = [start]
        .into_iter()
        .chain(after_comments)
        .collect::<Vec<_>>()
        .join(" ");
    let code = |line| str::split(line, '#').next()?.split("//").next();
    let text = text.lines().filter_map(code).collect::<Vec<_>>().join("\n");
    let body = text.split_once('=').map_or(&text[..], |(_, body)| body);
    // A call such as `bytes([` or `np.array([` may come before the first bracket.
    let body = match (text.contains('='), body.find(['[', '{'])) {
        (true, Some(bracket)) if !body[..bracket].contains(',') => &body[bracket..],
        _ => body,
    };

    let (mut labels, mut entries) = (Vec::new(), Vec::new());
    for line in body.replace("\\hline", " ").lines() {
        let is_separator = |c: char| c.is_whitespace() || ",;:{}[]()&|\\$\"'".contains(c);
        let row: Vec<&str> = line
            .split(is_separator)
            .filter(|word| !word.is_empty())
            .collect();
        let (list, words) = match row[..] {
            ["x", ..] => (&mut labels, &row[1..]),
            [_, "x", ..] => (&mut entries, &row[2..]),
            _ => (&mut entries, &row[..]),
        };
        list.extend(words.iter().map(|&word| word.to_owned()));
    }
    [labels, entries].map(|words| match &words[..] {
        // A small S-box is often printed as one string of digits.
        [only] if [8, 16].contains(&only.len()) => only.chars().map(String::from).collect(),
        _ => words,
    })
}
