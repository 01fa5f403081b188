//! Tables as people paste them, from a program or a paper. They are read by their structure, and
//! any doubt about that is an error.

mod code;
mod grid;
mod tokens;

use super::Table;
use crate::Error;
use tokens::number;

/// How to read entries that have no `0x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// Base 10.
    Decimal = 10,
    /// Base 16.
    Hex = 16,
}

/// Words that are numbers in some base.
type Row<'a> = Vec<&'a str>;

/// What a text's structure says.
enum Layout<'a> {
    /// The outputs for inputs 0, 1, 2 and so on, in the rows that they were written in.
    List(Vec<Row<'a>>),
    /// Inputs with their outputs, in any order, and the output for one that is left out.
    Pairs(Vec<[&'a str; 2]>, Option<&'a str>),
}

impl Table {
    /// Reads an S-box of 3 to 10 input bits. Its outputs are as wide, unless `output_bits` is given.
    /// Without `base`, the one base that makes a valid table is taken.
    #[doc(hidden)]
    pub fn parse(
        text: &str,
        base: Option<Base>,
        output_bits: Option<usize>,
    ) -> Result<Self, Error> {
        let text = tokens::without_comments(text);
        let layout = match code::layout(&tokens::split(&text))? {
            Some(layout) => layout,
            None => grid::layout(&text)?,
        };
        let (words, row_count) = match layout {
            Layout::List(rows) => (rows.concat(), rows.len()),
            Layout::Pairs(pairs, default) => (in_order(&pairs, default)?, 1),
        };
        let count = words.len();
        if !count.is_power_of_two() || !(8..=1024).contains(&count) {
            return Err(refusal(format!(
                "an S-box of 3 to 10 bits has 8, 16, 32, ... or 1024 entries, and this has {count}"
            )));
        }
        let table = read(&words, base, output_bits.unwrap_or(count.ilog2() as usize));
        if output_bits.is_none() {
            check_is_one_table(&words, row_count)?;
        }
        table
    }
}

fn read(words: &[&str], base: Option<Base>, width: usize) -> Result<Table, Error> {
    let read = |radix| {
        let entry = |word: &&str| {
            let entry = number(word, radix).ok_or_else(|| not_a_number(word, "decimal"))?;
            u16::try_from(entry).map_err(|_| not_a_number(word, "below 2^16"))
        };
        Table::new(
            words.iter().map(entry).collect::<Result<Vec<_>, _>>()?,
            width,
        )
    };
    if let Some(base) = base {
        return read(base as u32);
    }
    if width >= 3 && words.iter().all(|word| word.len() == width) && read(2).is_ok() {
        return read(2);
    }
    match (read(10), read(16)) {
        (Ok(decimal), Ok(hex)) if decimal != hex => Err(Error::AmbiguousBase),
        (Ok(table), _) | (_, Ok(table)) => Ok(table),
        (Err(decimal), Err(hex)) if decimal == hex => Err(hex),
        (Err(decimal), Err(hex)) => Err(refusal(format!(
            "read as decimal, {decimal}; read as hex, {hex}"
        ))),
    }
}

/// The words' values, in the first base in which they are all different and below `limit`.
fn distinct_below(words: &[&str], limit: usize) -> Option<Vec<usize>> {
    [10, 16, 2].into_iter().find_map(|radix| {
        let mut seen = vec![false; limit];
        let fresh = |word: &&str| {
            let value = usize::try_from(number(word, radix)?).ok()?;
            (!std::mem::replace(seen.get_mut(value)?, true)).then_some(value)
        };
        words.iter().map(fresh).collect()
    })
}

/// Whether the words are 0, `step`, twice that and so on, in some base.
fn counts_up(words: &[&str], step: usize) -> bool {
    let in_base = |radix| {
        let mut pairs = (0..).step_by(step).zip(words);
        pairs.all(|(x, word)| number(word, radix) == Some(x))
    };
    [10, 16, 2].into_iter().any(in_base)
}

fn in_order<'a>(pairs: &[[&'a str; 2]], default: Option<&'a str>) -> Result<Row<'a>, Error> {
    let default = default.filter(|_| (pairs.len() + 1).is_power_of_two());
    let count = pairs.len() + usize::from(default.is_some());
    let inputs: Row = pairs.iter().map(|pair| pair[0]).collect();
    let places = distinct_below(&inputs, count).ok_or_else(|| {
        refusal(format!(
            "its {count} inputs are not 0 to {} once each: one is missing, or there are two tables",
            count.saturating_sub(1)
        ))
    })?;
    let mut outputs = vec![default.unwrap_or_default(); count];
    for (place, pair) in places.into_iter().zip(pairs) {
        outputs[place] = pair[1];
    }
    Ok(outputs)
}

/// Two tables, or one with its inputs, would pass for a table of one more bit whose top bit is
/// never set.
fn check_is_one_table(words: &[&str], row_count: usize) -> Result<(), Error> {
    let (count, half) = (words.len(), words.len() / 2);
    let fits = |radix| {
        let small = |word: &&str| number(word, radix).is_some_and(|value| value < half as u64);
        words.iter().all(small)
    };
    let even: Row = words.iter().step_by(2).copied().collect();
    let doubt = if ![10, 16].into_iter().any(fits) {
        return Ok(());
    } else if counts_up(&words[..half], 1) {
        "the first half looks like a row of inputs: delete it or label it x"
    } else if counts_up(&even, 1) {
        "every second number looks like an input: write one pair on each line"
    } else if count >= 16 && (row_count > 1 || distinct_below(&words[..half], half).is_some()) {
        "its entries are too small for their number, as if it held two tables or more: keep one"
    } else {
        return Ok(());
    };
    Err(refusal(format!(
        "{doubt}, or give --output-bits if it is all one table of {count} entries"
    )))
}

fn refusal(reason: impl Into<String>) -> Error {
    Error::Table(reason.into())
}

fn two_tables() -> Error {
    refusal("the file holds two tables or more; keep one")
}

fn not_a_number(word: &str, wanted: &str) -> Error {
    refusal(format!(
        "the entry {:?} is not {wanted}",
        format!("{word:.24}")
    ))
}
