//! Finds the passages that quotations are of.

use std::ops::Range;

use memchr::memmem::Finder;

use super::blocks::{Blocks, Encoding, Text};
use super::skeleton::{Keep, Needle, Skeleton, Spacing};

const MOST_PLACES: usize = 10;

/// Where a quotation occurs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Occurrences {
    pub(crate) count: u64,
    /// The first few.
    pub(crate) places: Vec<Range<u64>>,
}

impl Occurrences {
    fn add(&mut self, place: Range<u64>) {
        self.count += 1;
        if self.places.len() < MOST_PLACES {
            self.places.push(place);
        }
    }
}

/// Searches one stream, which is pushed in pieces, for quotations byte for byte and as typed.
pub(crate) struct QuoteFinder<'a> {
    exact: Vec<(Finder<'a>, Occurrences)>,
    /// The end of the stream, which starts at `offset`.
    window: Vec<u8>,
    offset: u64,
    blocks: Option<Blocks>,
    typed: Typed,
}

/// The search that takes any quotation marks, line breaks and normal form.
struct Typed {
    needles: Vec<Needle>,
    skeleton: Skeleton,
    found: Vec<Occurrences>,
}

impl Typed {
    fn read(&mut self, block: &Text, last: bool) {
        self.skeleton.extend(block, false);
        self.skeleton.search(&self.needles, last, |index, one| {
            if one.spacing <= Spacing::Wrapped {
                self.found[index].add(one.place.start..one.place.end);
            }
        });
    }
}

impl<'a> QuoteFinder<'a> {
    /// No quotation may be empty.
    pub(crate) fn new(quotes: &[&'a str]) -> Self {
        let exact = |&quote: &&'a str| (Finder::new(quote), Occurrences::default());
        Self {
            exact: quotes.iter().map(exact).collect(),
            window: Vec::new(),
            offset: 0,
            blocks: None,
            typed: Typed {
                needles: quotes.iter().map(|q| Needle::new(q, Keep::Case)).collect(),
                skeleton: Skeleton::new(Keep::Case),
                found: vec![Occurrences::default(); quotes.len()],
            },
        }
    }

    pub(crate) fn push(&mut self, piece: &[u8]) {
        let new = || Blocks::new(Encoding::of(piece));
        (self.blocks.get_or_insert_with(new)).push(piece, |block| self.typed.read(block, false));
        let (searched, mut longest) = (self.window.len(), 0);
        self.window.extend_from_slice(piece);
        for (finder, found) in &mut self.exact {
            let length = finder.needle().len();
            let mut from = (searched + 1).saturating_sub(length);
            while let Some(at) = finder.find(&self.window[from..]) {
                let start = self.offset + (from + at) as u64;
                found.add(start..start + length as u64);
                from += at + 1;
            }
            longest = longest.max(length);
        }
        let done = self.window.len().saturating_sub(longest);
        self.window.drain(..done);
        self.offset += done as u64;
    }

    /// An exact match is taken unless the other search finds more, since it keeps the quotation's
    /// own spaces at its ends.
    pub(crate) fn finish(mut self) -> Vec<Occurrences> {
        if let Some(blocks) = &mut self.blocks {
            self.typed.read(&blocks.finish(), true);
        }
        let pairs = self.exact.into_iter().zip(self.typed.found);
        let choose = |((_, exact), typed): ((_, Occurrences), Occurrences)| match typed.count
            > exact.count
        {
            true => typed,
            false => exact,
        };
        pairs.map(choose).collect()
    }
}
