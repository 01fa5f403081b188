//! Picks a passage out of a stream cipher's text, in the one pass that reads the file.

use std::ops::Range;

use memchr::memmem::Finder;
use zeroize::Zeroizing;

use super::range::check_range;
use super::sealed::{Fragment, Passage};

/// The longest piece that a [`Quoter`] takes.
pub(crate) const PIECE_BYTES: usize = 1 << 16;

/// Some plaintext, and its ciphertext.
#[derive(Clone)]
pub(crate) struct Quote {
    pub(crate) text: Fragment,
    pub(crate) ciphertext: Vec<u8>,
}

/// It is given the pieces of a file in order. An error is the reason why there is no such passage.
///
/// A verifier has no key, so it gives the ciphertext for the plaintext too.
pub(crate) struct Quoter<'a> {
    passage: Option<&'a Passage<'a>>,
    /// The range so far or, in a search, the last bytes, in which the text may yet start.
    plaintext: Zeroizing<Vec<u8>>,
    ciphertext: Vec<u8>,
    /// Where the text was found first, and where it starts next.
    found: Option<Quote>,
    repeat: Option<u64>,
}

impl<'a> Quoter<'a> {
    pub(crate) fn new(passage: Option<&'a Passage<'a>>) -> Result<Self, String> {
        let room = match passage {
            None => 0,
            Some(Passage::Text([])) => return Err("the text is empty".into()),
            Some(Passage::Text(text)) => {
                check_range(&(0..text.len() as u64), u64::MAX)?;
                text.len() + PIECE_BYTES
            }
            Some(Passage::Range(range)) => check_range(range, u64::MAX).map(|()| 0)?,
        };
        Ok(Self {
            passage,
            // A search holds hidden text, so its buffer never moves and one wipe is enough.
            plaintext: Zeroizing::new(Vec::with_capacity(room)),
            ciphertext: Vec::new(),
            found: None,
            repeat: None,
        })
    }

    /// Whether it needs the piece of `length` bytes at `start`.
    pub(crate) fn wants(&self, start: u64, length: usize) -> bool {
        match self.passage {
            None => false,
            Some(Passage::Text(_)) => self.repeat.is_none(),
            Some(Passage::Range(range)) => !overlap(range, start, length).is_empty(),
        }
    }

    pub(crate) fn take(&mut self, start: u64, plaintext: &[u8], ciphertext: &[u8]) {
        match self.passage {
            None => {}
            Some(Passage::Text(text)) => {
                let start = start - self.plaintext.len() as u64;
                self.append(plaintext, ciphertext);
                self.search(start, text);
            }
            Some(Passage::Range(range)) => {
                let part = overlap(range, start, plaintext.len());
                self.append(&plaintext[part.clone()], &ciphertext[part]);
            }
        }
    }

    fn append(&mut self, plaintext: &[u8], ciphertext: &[u8]) {
        self.plaintext.extend_from_slice(plaintext);
        self.ciphertext.extend_from_slice(ciphertext);
    }

    fn search(&mut self, start: u64, text: &[u8]) {
        let (finder, mut from) = (Finder::new(text), 0);
        while let Some(at) = finder.find(&self.plaintext[from..]).map(|at| from + at) {
            if self.found.is_some() {
                self.repeat.get_or_insert(start + at as u64);
                break;
            }
            self.found = Some(self.quote(start + at as u64, at..at + text.len()));
            from = at + 1;
        }
        let done = self.plaintext.len().saturating_sub(text.len() - 1);
        self.plaintext.drain(..done);
        self.ciphertext.drain(..done);
    }

    fn quote(&self, start: u64, held: Range<usize>) -> Quote {
        let bytes = self.plaintext[held.clone()].into();
        Quote {
            text: Fragment { start, bytes },
            ciphertext: self.ciphertext[held].to_vec(),
        }
    }

    /// `length` is that of the whole plaintext.
    pub(crate) fn finish(mut self, length: u64) -> Result<Option<Quote>, String> {
        match (self.passage, self.found.take(), self.repeat) {
            (None, ..) => Ok(None),
            (Some(Passage::Range(range)), ..) => {
                check_range(range, length)?;
                Ok(Some(self.quote(range.start, 0..self.plaintext.len())))
            }
            (Some(Passage::Text(_)), None, _) => Err(
                "the text is not found in the file; it must match byte for byte, line ends included"
                    .into(),
            ),
            (Some(Passage::Text(text)), Some(first), Some(next)) => Err(format!(
                "the text occurs more than once, at {:?} and {:?}; choose with --range",
                first.text.range(),
                next..next + text.len() as u64
            )),
            (Some(Passage::Text(_)), only, None) => Ok(only),
        }
    }
}

/// The part of a piece that lies in `range`.
fn overlap(range: &Range<u64>, start: u64, length: usize) -> Range<usize> {
    let within = |at: u64| at.saturating_sub(start).min(length as u64) as usize;
    within(range.start)..within(range.end)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_search_agrees_with_a_plain_one_however_the_file_is_cut(
            plaintext in proptest::collection::vec(0..3u8, 0..40),
            text in proptest::collection::vec(0..3u8, 1..6),
            piece in 1..9usize,
        ) {
            let ciphertext: Vec<u8> = (0..plaintext.len() as u8).collect();
            let passage = Passage::Text(&text);
            let mut quoter = Quoter::new(Some(&passage)).unwrap();
            for (plain, cipher) in plaintext.chunks(piece).zip(ciphertext.chunks(piece)) {
                if quoter.wants(cipher[0].into(), cipher.len()) {
                    quoter.take(cipher[0].into(), plain, cipher);
                }
            }
            let places = (0..plaintext.len()).filter(|&at| plaintext[at..].starts_with(&text));
            let found = quoter.finish(plaintext.len() as u64);
            match places.collect::<Vec<_>>()[..] {
                [only] => {
                    let quote = found.unwrap().unwrap();
                    prop_assert_eq!(quote.text.start, only as u64);
                    prop_assert_eq!(&quote.ciphertext[..], &ciphertext[only..][..text.len()]);
                }
                _ => prop_assert!(found.is_err()),
            }
        }
    }
}
