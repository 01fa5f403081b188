//! What `ghdl --synth` takes in silence, though a simulator reads it differently.

use std::collections::HashSet;

use keyproof_gadgets::hdl::Source;

/// A word, a literal, a comment or a sign, in lower case, and its line.
type Token<'a> = (&'a str, usize);

const PRAGMAS: [&str; 3] = ["translate_off", "synthesis_off", "rtl_synthesis"];
const OF_TIME_OR_X: [&str; 17] = [
    "after",
    "transport",
    "now",
    "is_x",
    "to_01",
    "shared",
    "impure",
    "force",
    "guarded",
    "postponed",
    "delayed",
    "stable",
    "quiet",
    "transaction",
    "active",
    "last_value",
    "last_event",
];
const ATTRIBUTES_FROM: usize = 10;
const EDGES: [&str; 3] = ["rising_edge", "falling_edge", "event"];

/// The file and line of the first such thing, and what it is.
pub fn first_breach(sources: &[Source]) -> Option<String> {
    let texts: Vec<_> = sources
        .iter()
        .map(|one| one.text.to_ascii_lowercase())
        .collect();
    let files: Vec<_> = texts.iter().map(|text| tokens(text)).collect();
    sources.iter().zip(&files).find_map(|(source, all)| {
        let code: Vec<_> = all
            .iter()
            .copied()
            .filter(|(text, _)| !is_comment(text))
            .collect();
        let (line, problem) = hidden_text(all)
            .or_else(|| foreign_word(&code))
            .or_else(|| short_list(&code))?;
        Some(format!("{}:{line}: {problem}", source.name))
    })
}

fn is_comment(token: &str) -> bool {
    token.starts_with("--") || token.starts_with("/*")
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let through = |skip: usize, end: &str| {
            rest[skip..]
                .find(end)
                .map_or(rest.len(), |at| skip + at + end.len())
        };
        let length = match rest.as_bytes() {
            [b'-', b'-', ..] => through(2, "\n"),
            [b'/', b'*', ..] => through(2, "*/"),
            [b'"', ..] => through(1, "\""),
            // Not the qualified expression `bit'('1')`.
            [b'\'', b'(', b'\'', _, b'\'', ..] => 1,
            [b'\'', _, b'\'', ..] => 3,
            [b'<' | b':', b'=', ..] | [b'=', b'>', ..] => 2,
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        tokens.extend((!first.is_whitespace()).then_some((token, line)));
        line += token.matches('\n').count();
    }
    tokens
}

fn hidden_text(tokens: &[Token<'_>]) -> Option<(usize, String)> {
    let hides = |text: &str| {
        let words: Vec<_> = text
            .trim_matches(['-', '/', '*'])
            .split_whitespace()
            .take(3)
            .collect();
        is_comment(text)
            && PRAGMAS
                .iter()
                .any(|pragma| words.join("_").contains(pragma))
    };
    let &(_, line) = tokens.iter().find(|(text, _)| hides(text))?;
    Some((line, "this pragma hides text from synthesis".into()))
}

fn foreign_word(code: &[Token<'_>]) -> Option<(usize, String)> {
    code.windows(2).find_map(|pair| {
        let [(before, _), (text, line)] = [pair[0], pair[1]];
        let word = OF_TIME_OR_X.iter().position(|word| *word == text);
        let levels = text.trim_matches(['\'', '"']);
        let is_weak = levels != text
            && levels.contains(['l', 'h', 'w'])
            && levels.chars().all(|c| "01lhwuxz-".contains(c));
        let is_foreign = word.is_some_and(|index| index < ATTRIBUTES_FROM || before == "'");
        (is_foreign || is_weak).then(|| {
            (
                line,
                format!("simulation and synthesis read {text} differently"),
            )
        })
    })
}

/// Ports, signals and aliases: the names before a colon, unless a keyword makes them something else.
fn signals<'a>(code: &[Token<'a>]) -> HashSet<&'a str> {
    let word = |index: usize| code.get(index).map_or("", |token| token.0);
    let (mut signals, mut depth, mut is_in_ports) = (HashSet::new(), 0, false);
    for index in 0..code.len() {
        depth += i32::from(word(index) == "(") - i32::from(word(index) == ")");
        is_in_ports = word(index) == "port" || (is_in_ports && depth > 0);
        let starts = ["signal", "alias"].contains(&word(index))
            || (is_in_ports && depth == 1 && ["(", ";"].contains(&word(index)));
        if starts && word(index + 1) != "signal" {
            let more = (index + 2..)
                .step_by(2)
                .take_while(|&comma| word(comma) == ",");
            let names: Vec<_> = [index].into_iter().chain(more).map(|at| at + 1).collect();
            if names
                .last()
                .is_some_and(|last| [":", "is"].contains(&word(last + 1)))
            {
                signals.extend(names.into_iter().map(word));
            }
        }
    }
    signals
}

/// A process must list each signal that it reads, or if it has a clock, each up to the clock's edge.
fn short_list(code: &[Token<'_>]) -> Option<(usize, String)> {
    let signals = signals(code);
    let words: Vec<_> = code.iter().map(|token| token.0).collect();
    (0..words.len())
        .filter(|&at| words[at..].starts_with(&["process", "("]))
        .find_map(|start| {
            let (entries, body) = entries(&words[start + 2..]);
            let body = &body[..body
                .windows(2)
                .position(|pair| pair == ["end", "process"])?];
            let edge = body.iter().position(|word| EDGES.contains(word));
            let after_edge = |at: usize| {
                at + body[at..]
                    .iter()
                    .position(|word| *word == "then")
                    .unwrap_or(0)
            };
            let else_of_edge = edge.map_or(body.len(), after_edge);
            let tail = edge.map_or(body.len(), |at| end_of_if(body, at));
            let first = body.iter().position(|word| *word == "begin")?;
            let missing = (first + 1..else_of_edge)
                .chain(tail..body.len())
                .find(|&at| {
                    let is_target = [";", "begin", "then", "else", "loop", "=>"]
                        .contains(&body[at - 1])
                        && is_assignment(&body[at + 1..]);
                    let is_shape =
                        body.get(at + 1) == Some(&"'") && body.get(at + 2) != Some(&"event");
                    let is_listed = entries
                        .iter()
                        .any(|entry| *entry == ["all"] || body[at..].starts_with(entry));
                    signals.contains(body[at])
                        && body[at - 1] != "."
                        && !is_target
                        && !is_shape
                        && !is_listed
                })?;
            Some((
                code[start].1,
                format!("the sensitivity list lacks {}", body[missing]),
            ))
        })
}

/// The entries of a list whose bracket is open, and what follows it.
fn entries<'a, 'b>(words: &'a [&'b str]) -> (Vec<&'a [&'b str]>, &'a [&'b str]) {
    let (mut entries, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, &word) in words.iter().enumerate() {
        if depth == 0 && [",", ")"].contains(&word) {
            entries.push(&words[start..at]);
            start = at + 1;
            if word == ")" {
                break;
            }
        }
        depth += i32::from(word == "(") - i32::from(word == ")");
    }
    (entries, &words[start..])
}

/// Whether `<=` comes after any indices and fields.
fn is_assignment(mut words: &[&str]) -> bool {
    loop {
        words = match words {
            ["(", rest @ ..] => entries(rest).1,
            [".", _, rest @ ..] => rest,
            _ => return words.first() == Some(&"<="),
        };
    }
}

/// Where the `if` whose condition holds this word ends.
fn end_of_if(body: &[&str], inside: usize) -> usize {
    let mut depth = 1;
    let closes = |&at: &usize| {
        if body[at] == "if" {
            depth += if body[at - 1] == "end" { -1 } else { 1 };
        }
        depth == 0
    };
    (inside..body.len()).find(closes).unwrap_or(body.len())
}
