//! Words, marks and numbers.

/// In lower case, with `\n` ending each line.
pub(super) fn without_comments(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').to_lowercase();
    let (mut rest, mut kept) = (
        &text.replace("\r\n", "\n").replace('\r', "\n")[..],
        String::new(),
    );
    let comments = [
        ("/*", "*/"),
        ("\"\"\"", "\"\"\""),
        ("//", "\n"),
        ("#", "\n"),
    ];
    while let Some(next) = rest.chars().next() {
        match comments.iter().find(|(start, _)| rest.starts_with(start)) {
            Some((start, end)) => {
                rest = rest[start.len()..]
                    .split_once(end)
                    .map_or("", |split| split.1);
                kept.push(if *end == "\n" { '\n' } else { ' ' });
            }
            None => {
                kept.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    kept
}

/// Words, arrows, line ends, and each other mark but a quotation mark. Verilog's `4'hc` is a word.
pub(super) fn split(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let word_end = |from: usize| {
            from + text[from..]
                .find(|c| !in_word(c))
                .unwrap_or(text.len() - from)
        };
        let mut length = word_end(0);
        if first.is_ascii_digit()
            && ["'h", "'d", "'b"]
                .iter()
                .any(|base| text[length..].starts_with(base))
        {
            length = word_end(length + 1);
        } else if length == 0 {
            let arrow = ["=>", "->", "<="]
                .iter()
                .any(|arrow| text.starts_with(arrow));
            length = first.len_utf8() + usize::from(arrow);
        }
        if first == '\n' || !(first.is_whitespace() || "\"'".contains(first)) {
            tokens.push(&text[..length]);
        }
        text = &text[length..];
    }
    tokens
}

/// The value of a word whose digits are in `radix`, unless it names its own base.
pub(super) fn number(word: &str, radix: u32) -> Option<u64> {
    let typed = ["u8", "u16", "u32", "u64", "usize"]
        .iter()
        .find_map(|suffix| word.strip_suffix(suffix));
    let word = typed.unwrap_or(word).trim_end_matches(['u', 'l']);
    let (digits, radix) = match (word.split_once('\''), word.split_at_checked(2)) {
        (Some((_, based)), _) => match based.split_at_checked(1)? {
            ("h", digits) => (digits, 16),
            ("d", digits) => (digits, 10),
            (_, digits) => (digits, 2),
        },
        (_, Some(("0x", digits))) => (digits, 16),
        // In hex, 0b0 and 0b1 are entries of a 9-bit table.
        (_, Some(("0b", digits))) if digits.len() > 1 => (digits, 2),
        _ => (word, radix),
    };
    let starts_well = digits.starts_with(|c: char| c.is_ascii_hexdigit());
    u64::from_str_radix(&digits.replace('_', ""), radix)
        .ok()
        .filter(|_| starts_well)
}

pub(super) fn is_number(word: &str) -> bool {
    number(word, 16).is_some()
}

/// A small S-box is often printed as one string of digits, and a large one as a string of bytes.
pub(super) fn digit_string(word: &str) -> Option<Vec<&str>> {
    let digits = match word.len() {
        8 | 16 => 1,
        64 | 128 | 256 | 512 => 2,
        _ => return None,
    };
    let entries = (0..word.len())
        .step_by(digits)
        .map(|at| &word[at..at + digits]);
    word.bytes()
        .all(|byte| byte.is_ascii_hexdigit())
        .then(|| entries.collect())
}
