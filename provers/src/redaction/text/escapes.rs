//! Undoes what programs do to text. Each function gives none if it changes nothing.

use memchr::{memchr_iter, memchr2, memchr3_iter};

use super::blocks::Text;

/// The number that exactly `digits` digits spell.
pub(super) fn number(bytes: &[u8], digits: usize, radix: u32) -> Option<u32> {
    (bytes.get(..digits)?.iter()).try_fold(0u32, |sum, &digit| {
        (sum.checked_mul(radix)?).checked_add(char::from(digit).to_digit(radix)?)
    })
}

/// A character's number in as many digits as there are, and how many that is.
fn code_point(bytes: &[u8], radix: u32) -> Option<(char, usize)> {
    let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix);
    let digits = bytes.iter().take(16).take_while(is_digit).count();
    let code = number(bytes, digits, radix).filter(|_| digits > 0)?;
    Some((char::from_u32(code)?, digits))
}

/// What an escape stands for, and its own length.
type Escape = Option<(Vec<u8>, usize)>;

fn byte(code: u32, length: usize) -> Escape {
    Some((vec![code.try_into().ok()?], length))
}

fn character(c: char, length: usize) -> Escape {
    Some((c.to_string().into_bytes(), length))
}

/// Percent-encoding, the backslashes of JSON and of programming languages, and HTML's entities.
pub(super) fn unescape(text: &Text) -> Option<Text> {
    text.rewritten(memchr3_iter(b'%', b'\\', b'&', &text.bytes), |at, out| {
        let (bytes, length) = match &text.bytes[at..] {
            [b'%' | b'\\', b'u', rest @ ..] => unicode(rest),
            [b'%', rest @ ..] => byte(number(rest, 2, 16)?, 3),
            [b'\\', rest @ ..] => backslash(rest),
            rest => entity(rest),
        }?;
        out.push(&bytes, text.place(at..at + length));
        Some(length)
    })
}

fn unicode(rest: &[u8]) -> Escape {
    if let [b'{', digits @ ..] = rest {
        let (c, length) = code_point(digits, 16)?;
        return character(c, 3 + length + usize::from(digits.get(length)? == &b'}'));
    }
    let second = rest.get(6..).filter(|_| rest[5] == b'u');
    let units = [Some(rest), second].into_iter();
    let units = units.map_while(|digits| Some(number(digits?, 4, 16)? as u16));
    let c = char::decode_utf16(units).next()?.ok()?;
    character(c, 6 * c.len_utf16())
}

fn backslash(rest: &[u8]) -> Escape {
    match rest {
        [b'n' | b'r' | b'f', ..] => character('\n', 2),
        [b't', ..] => character('\t', 2),
        [b'\\', ..] => character('\\', 2),
        [b'x', digits @ ..] => byte(number(digits, 2, 16)?, 4),
        [b'U', digits @ ..] => character(char::from_u32(number(digits, 8, 16)?)?, 10),
        _ => byte(number(rest, 3, 8)?, 4),
    }
}

fn entity(rest: &[u8]) -> Escape {
    let (skip, radix) = match rest {
        [_, b'#', b'x' | b'X', ..] => (3, 16),
        [_, b'#', ..] => (2, 10),
        _ => {
            let length = rest.iter().take(40).position(|&byte| byte == b';')? + 1;
            let name = str::from_utf8(&rest[..length]).ok()?;
            let meaning = html_escape::decode_html_entities(name);
            let is_one = !name[1..].contains('&') && meaning != name;
            return is_one.then(|| (meaning.as_bytes().to_vec(), length));
        }
    };
    let (c, digits) = code_point(&rest[skip..], radix)?;
    let length = skip + digits + usize::from(rest.get(skip + digits) == Some(&b';'));
    match u32::from(c) {
        // HTML reads these as Windows-1252, as a skeleton does a byte that is not UTF-8.
        code @ 0x80..0xa0 => byte(code, length),
        _ => character(c, length),
    }
}

/// Turns each tag of HTML or XML into a line break, which may or may not end a word.
pub(super) fn untag(text: &Text) -> Option<Text> {
    text.rewritten(memchr_iter(b'<', &text.bytes), |at, out| {
        let rest = &text.bytes[at + 1..];
        let end = memchr2(b'<', b'>', rest).filter(|&end| rest[end] == b'>')?;
        (rest[0].is_ascii_alphabetic() || b"/!?".contains(&rest[0])).then(|| {
            out.push(b"\n", text.place(at..at + end + 2));
            end + 2
        })
    })
}

/// Drops a transcript's line numbers, and the initials in a reply's `JD> `.
pub(super) fn unmargin(text: &Text) -> Option<Text> {
    let starts = memchr_iter(b'\n', &text.bytes).map(|at| at + 1);
    text.rewritten([0].into_iter().chain(starts), |at, _| {
        let line = &text.bytes[at..];
        let indent = line.iter().take_while(|b| b" \t>".contains(b)).count();
        let word = line[indent..].iter().take(8);
        let end = indent + word.take_while(|b| b.is_ascii_alphanumeric()).count();
        let is_number = line[indent..end].iter().all(u8::is_ascii_digit);
        let next = line.get(end).filter(|_| end > indent)?;
        (*next == b'>' || is_number && b" \t\r\n.:|".contains(next)).then_some(end)
    })
}
