//! Tables in programs: one array, or the arms of a dictionary, a `match` or a `case`.

use super::tokens::{digit_string, is_number};
use super::{Layout, Row, grid, two_tables};
use crate::Error;

/// Fewer numbers than this in a row are a size, an index or an argument.
const FEWEST: usize = 4;

/// None if the text is no program.
pub(super) fn layout<'a>(tokens: &[&'a str]) -> Result<Option<Layout<'a>>, Error> {
    let (mut pairs, mut default) = (Vec::new(), None);
    for at in 0..tokens.len() {
        match arm(&tokens[at..]) {
            Some(["_" | "default" | "others", output]) => default = Some(output),
            Some(pair) if is_number(pair[0]) => pairs.push(pair),
            _ => {}
        }
    }
    let (mut arrays, loose) = arrays(tokens);
    let is_program = tokens.contains(&"=");
    match (pairs.len() >= FEWEST, arrays.len()) {
        (true, 0) => Ok(Some(Layout::Pairs(pairs, default))),
        (false, 1) if !loose => Ok(Some(grid::unlabelled(arrays.remove(0)))),
        (false, 0) => Ok(None),
        (false, _) if !is_program => Ok(None),
        _ => Err(two_tables()),
    }
}

/// An input and its output, if the tokens start with an arm whose result is one number.
fn arm<'a>(tokens: &[&'a str]) -> Option<[&'a str; 2]> {
    let (input, mut rest) = match tokens {
        [input, ":" | "=>" | "->" | "→" | "↦", rest @ ..] => (input, rest),
        ["[", input, "]", "=", output, "," | ";" | "}" | "\n", ..] => {
            return is_number(output).then_some([input, output]);
        }
        _ => return None,
    };
    loop {
        rest = match rest {
            ["\n" | "{" | "begin" | "return", rest @ ..] | [_, "=" | "<=", rest @ ..] => rest,
            [output] | [output, "," | ";" | "}" | "\n", ..] => {
                return is_number(output).then_some([input, output]);
            }
            _ => return None,
        };
    }
}

/// The rows of each outermost pair of brackets that holds only numbers, and whether some numbers
/// in a row stand outside them all.
fn arrays<'a>(tokens: &[&'a str]) -> (Vec<Vec<Row<'a>>>, bool) {
    // An opening bracket is forgotten once anything but numbers follows it.
    let (mut open, mut spans) = (Vec::new(), Vec::<std::ops::Range<usize>>::new());
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "[" | "{" | "(" => open.push(at),
            "]" | "}" | ")" => {
                let Some(start) = open.pop() else { continue };
                while spans.pop_if(|inner| inner.start > start).is_some() {}
                spans.push(start..at + 1);
            }
            "," | "\n" | "\\" => {}
            word if is_number(word) || digit_string(word).is_some() => {}
            _ => open.clear(),
        }
    }
    let (mut arrays, mut outside, mut from) = (Vec::new(), Vec::new(), 0);
    for span in spans {
        let rows = rows(&tokens[span.clone()]);
        if rows.iter().map(Vec::len).sum::<usize>() >= FEWEST {
            arrays.push(rows);
            outside.extend(&tokens[from..span.start]);
            from = span.end;
        }
    }
    outside.extend(&tokens[from..]);
    outside.retain(|token| !matches!(*token, "," | "\n"));
    let is_run = |run: &[&str]| run.iter().all(|word| is_number(word));
    (arrays, outside.windows(FEWEST).any(is_run))
}

/// An array's inner arrays, or the whole of it. Its lines mean nothing.
fn rows<'a>(tokens: &[&'a str]) -> Vec<Row<'a>> {
    let is_word = |token: &&str| token.starts_with(char::is_alphanumeric);
    let parts = tokens.split(|token| matches!(*token, "]" | "}" | ")"));
    let rows = parts.map(|part| part.iter().copied().filter(is_word).collect::<Row>());
    rows.filter(|row| !row.is_empty())
        .map(grid::spelt_out)
        .collect()
}
