//! age's armour, which is strict PEM. Lines may end in CRLF, and spaces may surround the whole.

use std::io::{self, BufRead, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::invalid;

pub(super) const BEGIN: &[u8] = b"-----BEGIN AGE ENCRYPTED FILE-----";
const END: &[u8] = b"-----END AGE ENCRYPTED FILE-----";
const COLUMNS: usize = 64;
const LINE_BYTES: usize = 48;

/// The bytes inside the armour.
pub(super) struct Unarmoured<R> {
    text: R,
    line: Vec<u8>,
    decoded: [u8; LINE_BYTES],
    /// The part of `decoded` that is yet to be read.
    unread: std::ops::Range<usize>,
    /// A line that is short or padded was read, so only the END line may follow.
    is_closing: bool,
    has_ended: bool,
}

impl<R: BufRead> Unarmoured<R> {
    /// `text` starts with the BEGIN line.
    pub(super) fn new(text: R) -> io::Result<Self> {
        let mut reader = Self {
            text,
            line: Vec::new(),
            decoded: [0; LINE_BYTES],
            unread: 0..0,
            is_closing: false,
            has_ended: false,
        };
        reader.read_line()?;
        match reader.line == BEGIN {
            true => Ok(reader),
            false => Err(invalid("its armour has more on the BEGIN line")),
        }
    }

    fn read_line(&mut self) -> io::Result<()> {
        self.line.clear();
        let mut longest = (&mut self.text).take(COLUMNS as u64 + 2);
        if longest.read_until(b'\n', &mut self.line)? == 0 {
            return Err(invalid(crate::error::CUT_SHORT));
        }
        if self.line.pop_if(|end| *end == b'\n').is_some() {
            self.line.pop_if(|end| *end == b'\r');
        }
        Ok(())
    }

    fn decode_line(&mut self) -> io::Result<()> {
        self.read_line()?;
        if let Some(rest) = self.line.strip_prefix(END) {
            self.has_ended = true;
            for byte in rest.chain(&mut self.text).bytes() {
                if !byte?.is_ascii_whitespace() {
                    return Err(invalid("something follows its armour's END line"));
                }
            }
            return Ok(());
        }
        if self.text.fill_buf()?.is_empty() {
            return Err(invalid(crate::error::CUT_SHORT));
        }
        if self.is_closing || !(1..=COLUMNS).contains(&self.line.len()) {
            return Err(invalid(
                "its armour's lines do not have 64 characters each, as if they were wrapped again",
            ));
        }
        let length = STANDARD.decode_slice(&self.line, &mut self.decoded);
        self.unread = 0..length.map_err(|_| invalid("its armour's base64 is damaged"))?;
        self.is_closing = self.unread.end < LINE_BYTES;
        Ok(())
    }
}

impl<R: BufRead> Read for Unarmoured<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() && !self.has_ended {
            if self.unread.is_empty() {
                self.decode_line()?;
            }
            let count = (&self.decoded[self.unread.clone()]).read(&mut buffer[filled..])?;
            self.unread.start += count;
            filled += count;
        }
        Ok(filled)
    }
}
