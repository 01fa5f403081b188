//! A disclosure's documents: on a terminal, as JSON, and as files.

mod gaps;

use std::io::Write;
use std::path::Path;

use keyproof::provers::sealed::{Document, Documents, ExtractOptions, Folder};
use keyproof::provers::{Error, Silent};
use serde_json::{Value as Json, json};

use super::verdict::{add_bytes, counted};
use super::{Outcome, Ui, escape};
use gaps::{Gapped, Medium};

/// A whole member up to this long is printed. A redacted one always is, as the proof holds it.
const PRINTED_BYTES: u64 = 1 << 16;
/// How much is printed of a longer one.
const PREVIEW_BYTES: u64 = 4096;

const NOT_PROVED: [&str; 2] = [
    "Proved: the sealed file holds these bytes at these places. Not proved: what the gaps hide, which can reverse",
    "the sense of what is shown, or that a document is genuine. A true disclosure of a forgery is still a forgery.",
];

fn is_long(document: &Document) -> bool {
    document.length() > PRINTED_BYTES && !document.is_redacted() && document.name().is_some()
}

/// Prints the documents between two runs of lines, or as `members` beside the details. `paths` has
/// where each was written, if they were.
pub fn report(
    documents: &Documents,
    paths: &[String],
    [before, after]: [&[String]; 2],
    details: &Json,
    ui: &Ui,
) -> Outcome {
    let (mut out, list) = (ui.printer(), documents.list());
    if ui.wants_json() {
        // The details come last, so that a report that fails midway never says "valid".
        out.json("{\n  \"members\": [");
        each(documents, 0, |place, content| {
            let object = escape::json(&as_json(&list[place], &content, paths.get(place)));
            let comma = if place + 1 < list.len() { "," } else { "" };
            out.json(&format!("    {}{comma}", object.replace('\n', "\n    ")));
        })?;
        out.json(&format!("  ],{}", &escape::json(details)[1..]));
        return out.finish();
    }
    before.iter().for_each(|line| out.line(line));
    if !list.is_empty() {
        NOT_PROVED.iter().for_each(|line| out.line(line));
        out.line("");
    }
    each(documents, PREVIEW_BYTES, |place, content| {
        in_words(&list[place], content, &mut |line| out.line(line));
        out.line("");
    })?;
    after.iter().for_each(|line| out.line(line));
    out.finish()
}

/// Hands over each document's place in the list and its content, cut to `preview` if it is long.
fn each(
    documents: &Documents,
    preview: u64,
    mut take: impl FnMut(usize, Gapped),
) -> Result<(), Error> {
    let list = documents.list();
    let (mut next, mut content) = (0, Gapped::default());
    let mut finish_before = |place: usize, content: &mut Gapped| {
        let first = std::mem::replace(&mut next, place);
        for (done, document) in (first..).zip(&list[first..place]) {
            content.length = document.length();
            take(done, std::mem::take(content));
        }
    };
    let limit = |document: &Document| if is_long(document) { preview } else { u64::MAX };
    documents.read(&Silent, limit, |place, offset, bytes| {
        finish_before(place, &mut content);
        content.push(offset, bytes);
        Ok(())
    })?;
    finish_before(list.len(), &mut content);
    Ok(())
}

fn name_of(document: &Document) -> Gapped {
    let mut name = Gapped {
        length: document.name_length(),
        parts: Vec::new(),
    };
    for fragment in document.name_fragments() {
        name.push(fragment.start, &fragment.bytes);
    }
    name
}

fn in_words(document: &Document, mut content: Gapped, print: &mut dyn FnMut(&str)) {
    let name = match (document.name(), document.name_fragments()) {
        (None, []) => "whose name is hidden".into(),
        _ => format!("named \"{}\"", name_of(document).text(Medium::Label)),
    };
    if is_long(document) {
        content.length = PREVIEW_BYTES;
    }
    let gaps = content.gaps();
    let extent = match gaps.iter().sum() {
        0 => "all shown".into(),
        hidden => format!(
            "{hidden} of them hidden in {}",
            counted(gaps.len() as u64, "gap")
        ),
    };
    let (member, length) = (document.member(), counted(document.length(), "byte"));
    let encoding = if content.is_utf16() { " of UTF-16" } else { "" };
    print(&format!(
        "Member {member}, {name}: {length}{encoding}, {extent}."
    ));
    if document.is_named_as_a_text_version() {
        print(
            "By its name it is the sealer's text version of a file. No proof ties it to that file.",
        );
    }
    for line in content.text(Medium::Terminal).split_terminator('\n') {
        print(&format!("  | {line}"));
    }
    if is_long(document) {
        let rest = counted(document.length() - PREVIEW_BYTES, "byte");
        print(&format!(
            "  and {rest} more, all disclosed; `verify -o` writes them"
        ));
    }
}

fn as_json(document: &Document, content: &Gapped, path: Option<&String>) -> Json {
    let parts = |gapped: &Gapped| -> Json {
        let part = |(start, bytes): &(u64, Vec<u8>)| {
            let mut part = json!({ "start": start, "end": start + bytes.len() as u64 });
            add_bytes(&mut part, bytes);
            part
        };
        gapped.parts.iter().map(part).collect()
    };
    let mut object = json!({
        "member": document.member(), "name": document.name().map(String::from_utf8_lossy),
        "name_bytes": document.name_length(), "name_parts": parts(&name_of(document)),
        "bytes": document.length(), "redacted": document.is_redacted(), "parts": parts(content),
    });
    if is_long(document) {
        object["parts"] =
            json!([{ "start": 0, "end": document.length(), "text": null, "hex": null }]);
    }
    if let Some(path) = path {
        object["path"] = path.as_str().into();
    }
    object
}

fn file_name(document: &Document) -> Vec<u8> {
    let (name, has_gap) = match (document.name(), document.name_fragments()) {
        (Some(name), _) => (name.to_vec(), false),
        (None, []) => (format!("member-{}", document.member()).into(), false),
        (None, _) => (name_of(document).text(Medium::Path).into(), true),
    };
    let path = Folder::marked(&name, "").to_ascii_lowercase();
    let last = path.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    // Whole content is written as it is, and so must not pass for content with gaps.
    let mark = if document.is_redacted() {
        "redacted-"
    } else if has_gap {
        "name-redacted-"
    } else if last.starts_with(b"redacted") {
        "whole-"
    } else {
        return name;
    };
    Folder::marked(&name, mark)
}

/// Writes the documents, replacing none of `inputs`, and gives their paths inside the folder.
pub fn write(
    documents: &Documents,
    folder: &Path,
    inputs: Vec<&Path>,
    ui: &Ui,
) -> Outcome<Vec<String>> {
    let options = ExtractOptions::new().existing(ui.existing());
    let options = inputs.into_iter().fold(options, ExtractOptions::protect);
    let list = documents.list();
    let members: Vec<_> = list.iter().map(|d| (d.member(), file_name(d))).collect();
    let mut staged = Folder::stage(folder, &members, &options)?;
    let redacted: Vec<_> = list.iter().map(Document::is_redacted).collect();
    let (mut next, mut file, mut content) = (0, None::<std::fs::File>, Gapped::default());
    // Some documents have no bytes to read, and still get a file. A redacted one is gathered first.
    let mut advance = |place: usize, offset: u64, bytes: &[u8]| -> Result<(), Error> {
        while next <= place {
            if let Some(mut done) = file.take().filter(|_| redacted[next - 1]) {
                content.length = list[next - 1].length();
                let marked = std::mem::take(&mut content).marked(Medium::File);
                done.write_all(&marked).map_err(Error::io(folder))?;
            }
            let document = list.get(next);
            file = document
                .map(|d| staged.create_next(d.member()))
                .transpose()?;
            next += 1;
        }
        match &mut file {
            Some(_) if redacted[place] => content.push(offset, bytes),
            Some(file) => file.write_all(bytes).map_err(Error::io(folder))?,
            None => {}
        }
        Ok(())
    };
    documents.read(ui, |_| u64::MAX, &mut advance)?;
    advance(list.len(), 0, &[])?;
    Ok(staged.commit()?)
}
