//! All that the verifier can reach: its inputs, and three ways to speak.

use std::io::{self, Read, Seek, SeekFrom};

use keyproof_provers::{Progress, Unit};

// Sizes and offsets cross as `f64`, which is exact up to 2^53. The host writes only in `read`, and
// only to the `length` bytes at `into`; this file passes no pointer but a live slice's.
#[allow(unsafe_code, reason = "an import cannot be declared without it")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn size(input: Input) -> f64;
    safe fn read(input: Input, offset: f64, into: *mut u8, length: usize) -> i32;
    safe fn begin(stage: *const u8, length: usize, total: f64, in_bytes: bool);
    safe fn advance(amount: f64);
    safe fn piece(member: usize, start: f64, bytes: *const u8, length: usize);
    safe fn answer(json: *const u8, length: usize);
}

// Verifying needs no randomness, so asking for some is an error.
getrandom::register_custom_getrandom!(no_randomness);

fn no_randomness(_: &mut [u8]) -> Result<(), getrandom::Error> {
    Err(getrandom::Error::UNSUPPORTED)
}

/// What the reader may have given.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(crate) enum Input {
    Proof,
    File,
    Challenge,
    Identity,
}

impl Input {
    pub(crate) fn open(self) -> Option<Stream> {
        let length = size(self);
        (length >= 0.0).then_some(Stream {
            input: self,
            length: length as u64,
            position: 0,
        })
    }

    /// Its first bytes, up to `limit`.
    pub(crate) fn start(self, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let read = |stream: Stream| {
            let mut bytes = Vec::new();
            stream.take(limit).read_to_end(&mut bytes).map(|_| bytes)
        };
        self.open().map(read).transpose()
    }
}

/// An input, which the host reads a slice at a time.
pub(crate) struct Stream {
    input: Input,
    length: u64,
    position: u64,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (offset, length) = (self.position as f64, buffer.len());
        let count = usize::try_from(read(self.input, offset, buffer.as_mut_ptr(), length))
            .map_err(|_| io::Error::other("it cannot be read"))?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

pub(crate) struct Reporter;

impl Progress for Reporter {
    fn begin(&self, stage: &'static str, total: u64, unit: Unit) {
        let in_bytes = unit == Unit::Bytes;
        begin(stage.as_ptr(), stage.len(), total as f64, in_bytes);
    }

    fn advance(&self, amount: u64) {
        advance(amount as f64);
    }
}

pub(crate) fn hand_over(member: usize, start: u64, bytes: &[u8]) {
    piece(member, start as f64, bytes.as_ptr(), bytes.len());
}

pub(crate) fn reply(json: &serde_json::Value) {
    let text = json.to_string();
    answer(text.as_ptr(), text.len());
}
