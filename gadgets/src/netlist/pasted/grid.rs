//! Tables in papers: rows or columns of numbers, with any labels and headings.

use super::tokens::{digit_string, is_number};
use super::{Layout, Row, counts_up, distinct_below, not_a_number, two_tables};
use crate::Error;

const INPUT_LABELS: [&str; 5] = ["x", "in", "input", "i", "index"];

/// The words before a line's first number, and those from there on.
struct Line<'a> {
    labels: Vec<&'a str>,
    numbers: Row<'a>,
}

pub(super) fn layout(text: &str) -> Result<Layout<'_>, Error> {
    let is_rule = |line: &str| line.contains("--") && line.chars().all(|c| "|-:+ \t".contains(c));
    // Markdown may have prose around its table.
    let is_markdown = text.lines().any(|line| is_rule(line) && line.contains('|'));
    let wanted = |line: &&str| !is_rule(line) && (!is_markdown || line.contains('|'));
    let assigned = text.split_once('=').map_or(text, |(_, value)| value);
    let body = if is_markdown { text } else { assigned };
    let lines = body.lines().filter(wanted).map(line);
    let mut lines = lines.collect::<Result<Vec<_>, _>>()?;
    lines.retain(|line| !(line.labels.is_empty() && line.numbers.is_empty()));

    let heading = lines.iter().take_while(|line| line.numbers.is_empty());
    let (titles, heading) = (heading.clone().count(), heading.last());
    let (heading, lines) = (heading.map(|line| &line.labels[..]), &lines[titles..]);
    if lines.first().is_some_and(|line| !line.labels.is_empty()) {
        return labelled(lines);
    }
    if let Some(label) = lines.iter().find_map(|line| line.labels.first()) {
        return Err(not_a_number(label, "a number"));
    }
    let rows: Vec<Row> = lines.iter().map(|line| line.numbers.clone()).collect();
    match heading {
        Some(labels @ [first, second, ..])
            if INPUT_LABELS.contains(first) && rows.iter().all(|row| row.len() == labels.len()) =>
        {
            match labels.chunks(2).all(|pair| pair == [*first, *second]) {
                true => Ok(pairs(&rows.concat())),
                false => Err(two_tables()),
            }
        }
        _ => Ok(unlabelled(rows)),
    }
}

fn line(text: &str) -> Result<Line<'_>, Error> {
    let is_separator = |c: char| c.is_whitespace() || ",;:{}[]()&|\\$\"'*`".contains(c);
    let mut line = Line {
        labels: Vec::new(),
        numbers: Vec::new(),
    };
    let is_markup =
        |word: &&str| matches!(*word, "" | "hline" | "toprule" | "midrule" | "bottomrule");
    let is_environment = ["\\begin", "\\end"]
        .iter()
        .any(|word| text.trim_start().starts_with(word));
    let words = text
        .split(is_separator)
        .filter(|word| !is_markup(word) && !is_environment);
    let mut words = words.peekable();
    while let Some(word) = words.next() {
        // The brackets of S(x) are gone, and f is a digit.
        let is_function = word != "x"
            && !word.starts_with(|c: char| c.is_ascii_digit())
            && words.next_if_eq(&"x").is_some();
        if !is_function && (is_number(word) || digit_string(word).is_some()) {
            line.numbers.push(word);
        } else if line.numbers.is_empty() && word.starts_with(char::is_alphabetic) {
            line.labels.push(word);
        } else {
            return Err(not_a_number(word, "a number"));
        }
    }
    Ok(line)
}

/// Rows of inputs and rows of outputs, in turns if the table is long.
fn labelled<'a>(lines: &[Line<'a>]) -> Result<Layout<'a>, Error> {
    let (mut inputs, mut rows, mut output_label) = (Vec::new(), Vec::new(), None);
    for Line { labels, numbers } in lines {
        let numbers = spelt_out(numbers.clone());
        match labels.first() {
            Some(label) if INPUT_LABELS.contains(label) => inputs.extend(numbers),
            Some(_) if *output_label.get_or_insert(labels) != labels => return Err(two_tables()),
            _ => rows.push(numbers),
        }
    }
    let outputs = rows.concat();
    if inputs.is_empty() {
        Ok(unlabelled(rows))
    } else if inputs.len() < outputs.len() && counts_up(&inputs, 1) {
        // They only number the columns.
        Ok(Layout::List(without_row_numbers(&rows).unwrap_or(rows)))
    } else if inputs.len() == outputs.len() {
        let pairs = inputs.into_iter().zip(outputs).map(Into::into);
        Ok(Layout::Pairs(pairs.collect(), None))
    } else {
        let (inputs, outputs) = (inputs.len(), outputs.len());
        Err(super::refusal(format!(
            "it has {inputs} inputs and {outputs} outputs"
        )))
    }
}

/// Two columns, a square with its rows and columns numbered, or else a list.
pub(super) fn unlabelled(rows: Vec<Row>) -> Layout {
    let rows = match &rows[..] {
        [only] => vec![spelt_out(only.clone())],
        _ => rows,
    };
    let first: Row = rows.iter().filter_map(|row| row.first().copied()).collect();
    let has_two_columns = rows.len() >= 4 && rows.iter().all(|row| row.len() == 2);
    if has_two_columns && distinct_below(&first, first.len()).is_some() {
        return pairs(&rows.concat());
    }
    let below_heading = (rows.split_first())
        .filter(|(heading, _)| counts_up(heading, 1))
        .and_then(|(_, rest)| without_row_numbers(rest));
    let inner = below_heading.or_else(|| without_row_numbers(&rows));
    Layout::List(inner.unwrap_or(rows))
}

/// None unless each row is its number or its first input, and then 2^k entries.
fn without_row_numbers<'a>(rows: &[Row<'a>]) -> Option<Vec<Row<'a>>> {
    let width = rows.first()?.len().checked_sub(1)?;
    let fits = width >= 4 && width.is_power_of_two() && rows.len() > 1;
    let numbers = rows
        .iter()
        .map(|row| (row.len() == width + 1).then(|| row[0]));
    let numbers: Row = numbers.collect::<Option<_>>()?;
    let inner = || rows.iter().map(|row| row[1..].to_vec()).collect();
    (fits && (counts_up(&numbers, 1) || counts_up(&numbers, width))).then(inner)
}

fn pairs<'a>(words: &[&'a str]) -> Layout<'a> {
    Layout::Pairs(words.as_chunks().0.to_vec(), None)
}

/// A row that is one string of digits, as its entries.
pub(super) fn spelt_out(row: Row) -> Row {
    match row[..] {
        [only] => digit_string(only).unwrap_or(row),
        _ => row,
    }
}
