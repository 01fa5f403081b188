//! The text of Word's and LibreOffice's documents, which are zip files of XML.

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use quick_xml::Reader;
use quick_xml::events::Event;
use rawzip::{CompressionMethod, ZipArchive};

use super::{Converted, MAX_BYTES, TOO_LARGE, UNREADABLE};

/// What an element does to the text.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It ends a line.
    Paragraph,
    /// The characters directly in it are text.
    Characters,
    /// It stands for this.
    Stands(&'static str),
    /// Nothing in it is a part of the text as it is read.
    Unread,
    Other,
}

/// The body, and then notes, comments, headers and footers. Deleted text is left out.
pub(super) fn docx(zip: &[u8]) -> Converted {
    let parts = [
        "document",
        "footnotes",
        "endnotes",
        "comments",
        "header",
        "footer",
    ];
    let rank = |path: &str| {
        let stem = path.strip_prefix("word/")?.strip_suffix(".xml")?;
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        parts.iter().position(|&part| part == stem)
    };
    text(zip, &rank, false, |name| match name {
        "p" => Role::Paragraph,
        "t" => Role::Characters,
        "tab" | "ptab" => Role::Stands("\t"),
        "br" | "cr" => Role::Stands("\n"),
        "noBreakHyphen" => Role::Stands("-"),
        "pPr" | "del" | "moveFrom" | "Fallback" => Role::Unread,
        _ => Role::Other,
    })
}

/// The body with its notes and comments in place, and then headers and footers.
pub(super) fn odt(zip: &[u8]) -> Converted {
    let rank = |path: &str| {
        ["content.xml", "styles.xml"]
            .iter()
            .position(|&p| p == path)
    };
    text(zip, &rank, true, |name| match name {
        "p" | "h" => Role::Paragraph,
        "s" => Role::Stands(" "),
        "tab" => Role::Stands("\t"),
        "line-break" | "note" | "annotation" => Role::Stands("\n"),
        "tracked-changes" | "binary-data" | "note-citation" => Role::Unread,
        "creator" | "creator-initials" | "sender-initials" => Role::Unread,
        _ => Role::Other,
    })
}

/// Reads the parts that have a rank, in its order. With `loose`, all that a paragraph holds is text.
fn text(
    zip: &[u8],
    rank: &dyn Fn(&str) -> Option<usize>,
    loose: bool,
    role: fn(&str) -> Role,
) -> Converted {
    let archive = ZipArchive::from_slice(zip).map_err(|_| UNREADABLE)?;
    let (mut entries, mut parts) = (archive.entries(), Vec::new());
    while let Some(entry) = entries.next_entry().map_err(|_| UNREADABLE)? {
        let path = str::from_utf8(entry.file_path().as_bytes()).ok();
        if let Some(rank) = path.and_then(rank) {
            parts.push((rank, entry.wayfinder(), entry.compression_method()));
        }
    }
    parts.sort_by_key(|part| part.0);
    if parts.first().is_none_or(|part| part.0 != 0) {
        return Err(UNREADABLE);
    }
    let (mut text, mut room) = (String::new(), MAX_BYTES);
    for (_, place, method) in parts {
        let data = archive.get_entry(place).map_err(|_| UNREADABLE)?.data();
        let xml = match method {
            CompressionMethod::STORE => data.to_vec(),
            _ => decompress_to_vec_with_limit(data, room).map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => TOO_LARGE,
                _ => UNREADABLE,
            })?,
        };
        room = room.checked_sub(xml.len()).ok_or(TOO_LARGE)?;
        read_xml(&encoding_rs::UTF_8.decode(&xml).0, loose, role, &mut text).ok_or(UNREADABLE)?;
    }
    Ok(text)
}

fn read_xml(xml: &str, loose: bool, role: fn(&str) -> Role, text: &mut String) -> Option<()> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    // The role of each open element, and whether characters in it are text.
    let mut open = vec![(Role::Other, false)];
    loop {
        let (around, is_text) = *open.last()?;
        match reader.read_event().ok()? {
            Event::Start(_) if around == Role::Unread => open.push((around, false)),
            Event::Start(element) => {
                let role = role(element.local_name().as_ref());
                open.push(match role {
                    Role::Characters => (role, true),
                    Role::Paragraph => (role, loose),
                    Role::Other => (role, is_text && !matches!(around, Role::Stands(_))),
                    Role::Unread => (role, false),
                    Role::Stands(characters) => {
                        text.push_str(characters);
                        (role, false)
                    }
                });
            }
            Event::End(_) if open.pop()?.0 == Role::Paragraph => text.push('\n'),
            Event::Text(characters) if is_text => text.push_str(&characters),
            Event::CData(characters) if is_text => text.push_str(&characters),
            Event::GeneralRef(name) if is_text => {
                text.push_str(&quick_xml::escape::unescape(&format!("&{};", &*name)).ok()?)
            }
            Event::Eof => return Some(()),
            _ => {}
        }
    }
}
