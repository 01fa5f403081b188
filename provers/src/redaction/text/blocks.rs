//! Reads a stream in one encoding, as blocks that can each be decoded alone.

use std::ops::Range;

use memchr::{memrchr, memrchr2, memrchr3};

const BLOCK_BYTES: usize = 1 << 14;
/// A block ends here even if no place is safe.
const MAX_BLOCK_BYTES: usize = 1 << 16;

/// The bytes of the stream that something was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) start: u64,
    pub(super) end: u64,
}

/// Bytes that are mostly UTF-8, and the place of each.
#[derive(Default)]
pub(super) struct Text {
    pub(super) bytes: Vec<u8>,
    pub(super) places: Vec<Place>,
}

impl Text {
    pub(super) fn place(&self, range: Range<usize>) -> Place {
        Place {
            start: self.places[range.start].start,
            end: self.places[range.end - 1].end,
        }
    }

    pub(super) fn push(&mut self, bytes: &[u8], place: Place) {
        self.bytes.extend_from_slice(bytes);
        self.places.resize(self.bytes.len(), place);
    }

    pub(super) fn copy(&mut self, from: &Self, range: Range<usize>) {
        self.bytes.extend_from_slice(&from.bytes[range.clone()]);
        self.places.extend_from_slice(&from.places[range]);
    }

    /// A copy in which `rewrite` has replaced some parts, or none if it replaced nothing. It is
    /// called at each of the `triggers`, and gives the number of bytes that it has replaced there.
    pub(super) fn rewritten(
        &self,
        triggers: impl Iterator<Item = usize>,
        rewrite: impl Fn(usize, &mut Self) -> Option<usize>,
    ) -> Option<Self> {
        let (mut result, mut part, mut done) = (Self::default(), Self::default(), 0);
        for at in triggers {
            part.bytes.clear();
            part.places.clear();
            if at >= done
                && let Some(length) = rewrite(at, &mut part)
            {
                result.copy(self, done..at);
                result.copy(&part, 0..part.bytes.len());
                done = at + length;
            }
        }
        (done > 0).then(|| {
            result.copy(self, done..self.bytes.len());
            result
        })
    }
}

/// How a document's characters are written as bytes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// UTF-16 has a byte-order mark or, in an alphabet, a very small number in every second byte.
    pub fn of(start: &[u8]) -> Self {
        let units = start[..start.len().min(4096)].as_chunks::<2>().0;
        let is_high = |side: usize| {
            let small = units.iter().filter(|u| u[side] < 9 && u[1 - side] != 0);
            units.len() >= 2 && 4 * small.count() >= 3 * units.len()
        };
        match start {
            [0xff, 0xfe, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] => Self::Utf16Be,
            _ if is_high(1) => Self::Utf16Le,
            _ if is_high(0) => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    /// Whether these bytes, at this offset, are the rest of a character that began before them.
    pub(crate) fn continues(self, offset: u64, bytes: &[u8]) -> bool {
        match (self, bytes) {
            (Self::Utf8, _) => matches!(bytes, [0x80..=0xbf, ..]),
            (Self::Utf16Le, [_, 0xdc..=0xdf, ..]) | (Self::Utf16Be, [0xdc..=0xdf, ..]) => true,
            _ => offset % 2 == 1,
        }
    }
}

pub(super) struct Blocks {
    encoding: Encoding,
    /// UTF-16 from here up is read as NUL, which makes short work of bytes that are not UTF-16.
    ceiling: u32,
    /// Where `undecoded` starts.
    offset: u64,
    undecoded: Vec<u8>,
    text: Text,
    /// Whether a block had to end in what may be an escape.
    pub(super) split_an_escape: bool,
}

impl Blocks {
    pub(super) fn new(encoding: Encoding) -> Self {
        Self {
            encoding,
            ceiling: u32::MAX,
            offset: 0,
            undecoded: Vec::new(),
            text: Text::default(),
            split_an_escape: false,
        }
    }

    /// Reads the UTF-16 that may be inside something else, at even or at odd offsets.
    pub(super) fn embedded(encoding: Encoding, odd: bool, ceiling: u32) -> Self {
        Self {
            ceiling,
            // A byte before the stream's first shifts the pairs.
            offset: 0u64.wrapping_sub(odd.into()),
            undecoded: vec![0; odd.into()],
            ..Self::new(encoding)
        }
    }

    pub(super) fn push(&mut self, piece: &[u8], mut take: impl FnMut(&Text)) {
        for bytes in piece.chunks(BLOCK_BYTES) {
            self.decode(bytes);
            if self.text.bytes.len() >= BLOCK_BYTES
                && let Some(end) = self.end_of_block()
            {
                let mut rest = Text::default();
                rest.copy(&self.text, end..self.text.bytes.len());
                self.text.bytes.truncate(end);
                self.text.places.truncate(end);
                take(&self.text);
                self.text.bytes.clear();
                self.text.places.clear();
                self.text.copy(&rest, 0..rest.bytes.len());
            }
        }
    }

    /// The last block.
    pub(super) fn finish(&mut self) -> Text {
        if !self.undecoded.is_empty() {
            self.emit(None, self.undecoded.len());
        }
        std::mem::take(&mut self.text)
    }

    fn decode(&mut self, bytes: &[u8]) {
        let unit = match self.encoding {
            Encoding::Utf16Le => u16::from_le_bytes,
            Encoding::Utf16Be => u16::from_be_bytes,
            Encoding::Utf8 => {
                let offsets = self.offset..self.offset + bytes.len() as u64;
                self.offset = offsets.end;
                self.text.bytes.extend_from_slice(bytes);
                return (self.text.places).extend(offsets.map(|start| Place {
                    start,
                    end: start + 1,
                }));
            }
        };
        let mut all = std::mem::take(&mut self.undecoded);
        all.extend_from_slice(bytes);
        let mut pairs = all.as_chunks::<2>().0;
        if let [before @ .., last] = pairs
            && (0xd800..0xdc00).contains(&unit(*last))
        {
            pairs = before;
        }
        for c in char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok) {
            self.emit(c, 2 * c.map_or(1, char::len_utf16));
        }
        self.undecoded = all.split_off(2 * pairs.len());
    }

    /// What is no character becomes NUL, which no plain text has.
    fn emit(&mut self, c: Option<char>, length: usize) {
        let (start, end) = (self.offset, self.offset.wrapping_add(length as u64));
        self.offset = end;
        let c = c.filter(|&c| u32::from(c) < self.ceiling && start < end);
        if c.is_some() || self.text.bytes.last() != Some(&0) {
            let place = Place {
                start: start.min(end),
                end,
            };
            let mut bytes = [0; 4];
            let c = c.unwrap_or('\0').encode_utf8(&mut bytes);
            self.text.push(c.as_bytes(), place);
        }
    }

    /// A place that is inside no character, escape or tag, and if it can be had inside no line.
    fn end_of_block(&mut self) -> Option<usize> {
        let bytes = &self.text.bytes;
        let is_soft = |at: &usize| bytes[..*at].ends_with(b"=") || bytes[..*at].ends_with(b"=\r");
        let line = memchr::memrchr_iter(b'\n', bytes).find(|at| !is_soft(at));
        let last = line.or_else(|| memrchr3(b' ', b',', b'"', bytes));
        if let Some(last) = last.or_else(|| memrchr(0, bytes)) {
            let open = memrchr2(b'<', b'>', &bytes[..last]).filter(|&at| bytes[at] == b'<');
            return Some(open.filter(|&at| at > 0).unwrap_or(last + 1));
        }
        (bytes.len() >= MAX_BLOCK_BYTES).then(|| {
            let near = &bytes[bytes.len() - 64..];
            self.split_an_escape |= near.iter().any(|byte| b"%=&\\".contains(byte));
            let starts = |&at: &usize| !Encoding::Utf8.continues(0, &bytes[at..]);
            let last = (bytes.len() - 4..bytes.len()).rfind(starts);
            last.unwrap_or(bytes.len())
        })
    }
}
