//! An excerpt under a stream cipher, cut into windows. Each shows the keystream of its own bytes,
//! and no more of the blocks that they lie in.

use std::ops::Range;

use keyproof_ciphers::Value;
use keyproof_gadgets::netlist::{Bit, Netlist, Word};

use super::passage;
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};
use crate::files::quote::Quote;
use crate::files::sealed::{Fragment, Passage};
use crate::statements::expectations::{Expectations, Findings, reject};

/// The bytes in a block of keystream, and the blocks in a window.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub(crate) block_bytes: u64,
    pub(crate) window_blocks: u64,
}

impl Cut {
    pub(crate) fn count(self, excerpt: Option<&Fragment>) -> usize {
        excerpt.map_or(0, |text| {
            let blocks = self.blocks(&text.range());
            (blocks.end - blocks.start).div_ceil(self.window_blocks) as usize
        })
    }

    fn blocks(self, bytes: &Range<u64>) -> Range<u64> {
        bytes.start / self.block_bytes..bytes.end.div_ceil(self.block_bytes)
    }

    pub(crate) fn window(self, quote: &Quote, window: usize) -> Stretch<'_> {
        let whole = quote.text.range();
        let first = self.blocks(&whole).start + window as u64 * self.window_blocks;
        let [from, to] = [first, first + self.window_blocks].map(|block| block * self.block_bytes);
        let bytes = whole.start.max(from)..whole.end.min(to);
        let held = (bytes.start - whole.start) as usize..(bytes.end - whole.start) as usize;
        Stretch {
            blocks: self.blocks(&bytes),
            skipped: (bytes.start - from) as usize,
            plaintext: &quote.text.bytes[held.clone()],
            ciphertext: &quote.ciphertext[held],
        }
    }
}

/// One window's part of an excerpt.
pub(crate) struct Stretch<'a> {
    pub(crate) blocks: Range<u64>,
    /// The hidden bytes at the start of the first block.
    skipped: usize,
    plaintext: &'a [u8],
    ciphertext: &'a [u8],
}

impl Stretch<'_> {
    pub(crate) fn shape(&self) -> Vec<u8> {
        let numbers = [self.skipped, self.plaintext.len()];
        numbers.map(usize::to_be_bytes).concat()
    }

    /// Adds one output: the shown bytes of these blocks.
    pub(crate) fn output(&self, net: &mut Netlist, blocks: &[Vec<Bit>]) {
        let string: Vec<Bit> = blocks.iter().rev().flatten().copied().collect();
        let end = string.len() - 8 * self.skipped;
        net.output(Word::Bits(
            string[end - 8 * self.plaintext.len()..end].to_vec(),
        ));
    }

    /// The value of that output.
    pub(crate) fn keystream(&self) -> Value {
        let pairs = self.plaintext.iter().zip(self.ciphertext);
        Value::from_be_bytes(&pairs.map(|(a, b)| a ^ b).collect::<Vec<u8>>())
    }
}

pub(crate) fn write_excerpt(excerpt: Option<&Fragment>, writer: &mut Writer) {
    writer.integer::<1>(excerpt.is_some().into());
    excerpt.inspect(|text| passage::write(text, writer));
}

pub(crate) fn read_excerpt(reader: &mut AnyReader) -> Result<Option<Fragment>, Error> {
    let count = reader.bounded::<1>("the number of excerpts", 1)?;
    (count == 1).then(|| passage::read(reader)).transpose()
}

/// A claim's excerpt, if it has one, before a verifier.
pub(crate) struct Claimed<'a>(Option<(&'a Fragment, passage::Expected)>);

impl<'a> Claimed<'a> {
    /// With no excerpt it takes no expectation, so any about one fails the proof.
    pub(crate) fn take(excerpt: Option<&'a Fragment>, expected: &mut Expectations) -> Self {
        Self(excerpt.map(|text| (text, passage::Expected::take(expected))))
    }

    /// What the verifier is to read of its file, if the excerpt is the expected one.
    pub(crate) fn passage(&self) -> Result<Option<Passage<'static>>, Error> {
        let Some((text, expected)) = &self.0 else {
            return Ok(None);
        };
        expected.check_range(&text.range())?;
        expected.check_text(&text.bytes)?;
        Ok(Some(Passage::Range(text.range())))
    }

    /// Puts the claimed text beside the ciphertext that was read.
    pub(crate) fn quote(
        &self,
        read: Result<Option<Quote>, String>,
    ) -> Result<Option<Quote>, Error> {
        let pair = read.or_else(reject)?.zip(self.0.as_ref());
        Ok(pair.map(|(quote, (text, _))| Quote {
            text: (*text).clone(),
            ciphertext: quote.ciphertext,
        }))
    }

    pub(crate) fn disclose(self, mut findings: Findings) -> Result<Findings, Error> {
        if let Some((text, expected)) = self.0 {
            findings.disclosed = Some(expected.disclose(text.start, &text.bytes)?);
        }
        Ok(findings)
    }
}
