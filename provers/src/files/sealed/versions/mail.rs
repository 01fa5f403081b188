//! The text of an e-mail, as its reader sees it.

use mailparse::{DispositionType, MailHeaderMap, ParsedMail, parse_mail};

use super::{Converted, UNREADABLE};

const FIELDS: [&str; 6] = ["From", "To", "Cc", "Bcc", "Date", "Subject"];
/// How many forwarded messages deep it reads.
const MAX_DEPTH: usize = 8;
/// The HTML elements that end a line.
const BLOCKS: [&str; 12] = [
    "br",
    "/p",
    "/div",
    "/li",
    "/tr",
    "/blockquote",
    "/h1",
    "/h2",
    "/h3",
    "/h4",
    "/pre",
    "hr",
];

pub(super) fn text(bytes: &[u8]) -> Converted {
    let mut text = String::new();
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    message(bytes, 0, &mut text).ok_or(UNREADABLE)?;
    Ok(text)
}

fn message(bytes: &[u8], depth: usize, text: &mut String) -> Option<()> {
    let mail = parse_mail(bytes).ok()?;
    for field in FIELDS {
        for value in mail.headers.get_all_values(field) {
            text.push_str(&format!("{field}: {value}\n"));
        }
    }
    part(&mail, depth, text)
}

/// Attachments are given by their names alone.
fn part(mail: &ParsedMail, depth: usize, text: &mut String) -> Option<()> {
    let (kind, placing) = (&*mail.ctype.mimetype, mail.get_content_disposition());
    let is_inline = placing.disposition != DispositionType::Attachment;
    if !mail.subparts.is_empty() {
        let is_plain = |part: &&ParsedMail| part.ctype.mimetype == "text/plain";
        let best = mail.subparts.iter().find(is_plain).or(mail.subparts.last());
        return match kind {
            "multipart/alternative" => part(best?, depth, text),
            _ => (mail.subparts.iter()).try_for_each(|each| part(each, depth, text)),
        };
    }
    text.push('\n');
    match kind {
        "message/rfc822" if depth < MAX_DEPTH => {
            message(&mail.get_body_raw().ok()?, depth + 1, text)?
        }
        "text/plain" if is_inline => text.push_str(&body(mail)?),
        "text/html" if is_inline => text.push_str(&without_tags(&body(mail)?)),
        _ => {
            let name = (placing.params.get("filename")).or(mail.ctype.params.get("name"));
            text.push_str(&format!("Attachment: {}\n", name.map_or(kind, |name| name)));
        }
    }
    Some(())
}

/// Mail that names no character set, or the wrong one, is mostly UTF-8.
fn body(mail: &ParsedMail) -> Option<String> {
    match String::from_utf8(mail.get_body_raw().ok()?) {
        Ok(text) if !text.is_ascii() => Some(text),
        _ => mail.get_body().ok(),
    }
}

fn without_tags(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag.trim_end_matches('/').split_whitespace().next();
        match &*name.unwrap_or_default().to_ascii_lowercase() {
            "style" | "script" => continue,
            "/td" | "/th" => text.push('\t'),
            name if BLOCKS.contains(&name) => text.push('\n'),
            _ => {}
        }
        text.push_str(after);
    }
    html_escape::decode_html_entities(&text).into_owned()
}
