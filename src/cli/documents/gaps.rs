//! Bytes with gaps, written so that only a real gap has the marker.

use std::borrow::Cow;

use keyproof::provers::Encoding;

use crate::cli::escape;
use crate::cli::verdict::counted;

/// Where a text is going.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Terminal,
    /// One line of a terminal, in quotes.
    Label,
    /// It keeps its line ends, and the bytes that are not UTF-8.
    File,
    Path,
}

#[derive(Default)]
pub struct Gapped {
    /// The whole length, gaps included.
    pub length: u64,
    /// Each run of shown bytes, by its offset.
    pub parts: Vec<(u64, Vec<u8>)>,
}

impl Gapped {
    pub fn push(&mut self, offset: u64, bytes: &[u8]) {
        match self.parts.last_mut() {
            Some((start, run)) if *start + run.len() as u64 == offset => run.extend(bytes),
            _ => self.parts.push((offset, bytes.to_vec())),
        }
    }

    /// The length of the gap before each part, and after the last. Those at the ends may be 0.
    fn between(&self) -> impl Iterator<Item = u64> {
        let ends = self
            .parts
            .iter()
            .map(|(start, run)| start + run.len() as u64);
        let starts = self.parts.iter().map(|part| part.0).chain([self.length]);
        starts
            .zip([0].into_iter().chain(ends))
            .map(|(start, end)| start - end)
    }

    pub fn gaps(&self) -> Vec<u64> {
        self.between().filter(|&gap| gap > 0).collect()
    }

    fn encoding(&self) -> Encoding {
        let first = self.parts.first();
        first.map_or(Encoding::Utf8, |(start, run)| {
            Encoding::of(&run[*start as usize % 2..])
        })
    }

    pub fn is_utf16(&self) -> bool {
        self.encoding() != Encoding::Utf8
    }

    pub fn text(&self, medium: Medium) -> String {
        String::from_utf8_lossy(&self.marked(medium)).into_owned()
    }

    /// In UTF-8, with a marker in each gap.
    pub fn marked(&self, medium: Medium) -> Vec<u8> {
        let utf16 = match (medium, self.encoding()) {
            (Medium::Label | Medium::Path, _) | (_, Encoding::Utf8) => None,
            (_, Encoding::Utf16Le) => Some(encoding_rs::UTF_16LE),
            (_, Encoding::Utf16Be) => Some(encoding_rs::UTF_16BE),
        };
        let mut text = Vec::new();
        for (index, gap) in self.between().enumerate() {
            match medium {
                _ if gap == 0 => {}
                Medium::Path => text.extend(b"[hidden]"),
                _ => text.extend(format!("⟦{} hidden⟧", counted(gap, "byte")).bytes()),
            }
            let Some((start, run)) = self.parts.get(index) else {
                break;
            };
            let run = match utf16 {
                None => Cow::from(run),
                Some(encoding) => {
                    let (half, units) = run.split_at(*start as usize % 2);
                    let decoded = encoding.decode_without_bom_handling(units).0;
                    format!("{}{decoded}", half.escape_ascii())
                        .into_bytes()
                        .into()
                }
            };
            let is_content = matches!(medium, Medium::Terminal | Medium::File);
            let bom = run.strip_prefix("\u{feff}".as_bytes());
            escaped(
                bom.filter(|_| *start == 0 && is_content).unwrap_or(&run),
                medium,
                &mut text,
            );
        }
        text
    }
}

/// The marker's brackets and their look-alikes, and what takes no room and so cannot be seen.
fn is_deceptive(c: char) -> bool {
    matches!(
        c,
        '⟦' | '⟧' | '〚' | '〛' | '⟬' | '⟭' | '⸨' | '⸩' | '\u{ad}' | '\u{34f}' | '\u{180e}'
    ) || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
        || matches!(c, '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e01ef}')
}

fn escaped(bytes: &[u8], medium: Medium, text: &mut Vec<u8>) {
    for chunk in bytes.utf8_chunks() {
        let (mut chars, mut last) = (chunk.valid().chars().peekable(), ' ');
        while let Some(c) = chars.next() {
            let stays = match (c, medium) {
                ('\r', Medium::Terminal) if chars.peek() == Some(&'\n') => continue,
                ('\n', Medium::Terminal) | ('\n' | '\r' | '\x0c', Medium::File) => true,
                ('"', Medium::Label) => false,
                // Persian, the scripts of India and emoji are spelled with these joiners.
                ('\u{200c}' | '\u{200d}', _) => last >= '\u{600}' && !is_deceptive(last),
                _ => !escape::is_unsafe(c) && !is_deceptive(c),
            };
            match c {
                _ if stays => text.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                '\n' | '\r' => text.extend(c.escape_default().map(|c| c as u8)),
                _ => text.extend(c.escape_unicode().map(|c| c as u8)),
            }
            last = c;
        }
        match medium {
            Medium::File => text.extend(chunk.invalid()),
            _ => text.extend(chunk.invalid().escape_ascii()),
        }
    }
}
