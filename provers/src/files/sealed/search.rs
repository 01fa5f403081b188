//! Finds a member, and a passage in it, in the one pass that checks the body.
//!
//! What is chosen comes from the very bytes that were hashed, so a file that changes meanwhile
//! cannot steer a prover to another member.

use std::ops::Range;

use keyproof_ciphers::modes::Counter;
use unicode_normalization::UnicodeNormalization;

use super::{Body, Part, Unlocked, body};
use crate::files::range::check_range;
use crate::{Error, Progress};

/// A member of a sealed file. A `usize` or a `&str` converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Member<'a> {
    /// The one with this number, counted from 0.
    Number(usize),
    /// The only one with this name or, failing that, with a name that differs only in how its
    /// accents are encoded, or in a leading `./`.
    Name(&'a str),
}

impl From<usize> for Member<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl<'a> From<&'a str> for Member<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

/// A part of a member. A `Range<u64>`, a `&str` or a `&[u8]` converts to one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passage<'a> {
    /// The bytes at these offsets.
    Range(Range<u64>),
    /// The only place where these bytes occur.
    Text(&'a [u8]),
}

impl From<Range<u64>> for Passage<'_> {
    fn from(range: Range<u64>) -> Self {
        Self::Range(range)
    }
}

impl<'a> From<&'a [u8]> for Passage<'a> {
    fn from(text: &'a [u8]) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a str> for Passage<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }
}

/// Where a passage is.
pub(crate) struct Located {
    pub(crate) member: usize,
    pub(crate) range: Range<u64>,
    /// Of the chunks that the range touches.
    pub(crate) ciphertext: Vec<u8>,
}

/// A result that waits until the body has passed its check, since damage would explain a failure.
type Finding<T> = Result<T, String>;

impl Unlocked<'_> {
    /// Checks the body, and gives the member's number.
    pub(crate) fn find(&self, member: Member, progress: &dyn Progress) -> Result<usize, Error> {
        self.visit(member, progress, |_, number| Ok(Ok(number)))
    }

    /// Checks the body, and finds the passage.
    pub(crate) fn locate(
        &self,
        member: Member,
        passage: &Passage,
        progress: &dyn Progress,
    ) -> Result<Located, Error> {
        let early = match (member, passage) {
            (_, Passage::Text([])) => Err("the text is empty".into()),
            (_, Passage::Text(text)) => check_range(&(0..text.len() as u64), u64::MAX),
            (Member::Number(number), Passage::Range(range)) => {
                check_range(range, self.file.stream(number, Part::Content)?.length)
            }
            (_, Passage::Range(range)) => check_range(range, u64::MAX),
        };
        early.map_err(Error::Usage)?;
        self.visit(member, progress, |body, member| match passage {
            Passage::Text(text) => self.search(body, member, text),
            Passage::Range(range) => {
                let stream = self.file.stream(member, Part::Content)?;
                if let Err(reason) = check_range(range, stream.length) {
                    return Ok(Err(reason));
                }
                Ok(Ok(Located {
                    member,
                    range: range.clone(),
                    ciphertext: body.ciphertext(&stream, range)?,
                }))
            }
        })
    }

    /// Passes over the body, and lets `read` look at the member's content on the way.
    fn visit<T>(
        &self,
        member: Member,
        progress: &dyn Progress,
        mut read: impl FnMut(&mut Body, usize) -> Result<Finding<T>, Error>,
    ) -> Result<T, Error> {
        let mut body = Body::open(self.file, "checking", progress)?;
        let finding = match member {
            Member::Number(number) => {
                self.file.stream(number, Part::Content)?;
                read(&mut body, number)?
            }
            Member::Name(name) => self.visit_named(name, &mut body, read)?,
        };
        body.finish()?;
        finding.map_err(Error::Usage)
    }

    fn visit_named<T>(
        &self,
        wanted: &str,
        body: &mut Body,
        mut read: impl FnMut(&mut Body, usize) -> Result<Finding<T>, Error>,
    ) -> Result<Finding<T>, Error> {
        let composed: String = wanted.trim_start_matches("./").nfc().collect();
        let (ending, mut near) = (format!("/{wanted}"), None);
        // The first member whose name is exact, and the first whose name is equivalent.
        let mut matches: [Option<(usize, Finding<T>)>; 2] = [None, None];
        for member in 0..self.file.header.members.len() {
            let name = body.name(member, &self.member_cipher(member)?)?;
            let found = match String::from_utf8(name) {
                Ok(name) if name == wanted => &mut matches[0],
                Ok(name) if name.nfc().eq(composed.chars()) => &mut matches[1],
                Ok(name) if near.is_none() && name.ends_with(&ending) => {
                    near = Some(name);
                    continue;
                }
                _ => continue,
            };
            match found {
                None => *found = Some((member, read(body, member)?)),
                Some((first, finding)) => {
                    *finding = Err(format!(
                        "members {first} and {member} are both named {wanted}; choose with --index"
                    ))
                }
            }
        }
        Ok(match (matches.into_iter().flatten().next(), near) {
            (Some((_, finding)), _) => finding,
            (None, Some(near)) => Err(format!("no member is named {wanted}; did you mean {near}?")),
            (None, None) => Err(format!(
                "no member is named {wanted}; `keyproof inspect --key` lists them"
            )),
        })
    }

    fn search(
        &self,
        body: &mut Body,
        member: usize,
        text: &[u8],
    ) -> Result<Finding<Located>, Error> {
        let (stream, key) = (
            self.file.stream(member, Part::Content)?,
            self.member_cipher(member)?,
        );
        let (cipher, counter) = (key.cipher(), Counter::new(&key, stream.nonce.clone())?);
        let (domain, size) = (cipher.block_domain(), body::piece_bytes(cipher));
        let chunk = domain.chunk_bytes();
        let stored = |length: usize| Counter::ciphertext_length(domain, length as u64) as usize;
        let finder = memchr::memmem::Finder::new(text);
        // Both windows start at `offset`, a chunk's start. No match starts before `next` in them.
        let (mut plaintext, mut ciphertext, mut offset, mut next) = (Vec::new(), Vec::new(), 0, 0);
        let mut first: Option<Located> = None;
        for start in (0..stream.length).step_by(size as usize) {
            let end = stream.length.min(start + size);
            let mut piece = body.ciphertext(&stream, &(start..end))?;
            ciphertext.extend_from_slice(&piece);
            counter.decrypt(start / chunk as u64, &mut piece, (end - start) as usize);
            plaintext.extend_from_slice(&piece);
            while let Some(at) = finder.find(&plaintext[next..]).map(|at| next + at) {
                let range = offset + at as u64..offset + (at + text.len()) as u64;
                if let Some(first) = first {
                    return Ok(Err(format!(
                        "the text occurs more than once, at {:?} and {range:?}; choose with --range",
                        first.range
                    )));
                }
                let end = (at + text.len()).next_multiple_of(chunk);
                let touched = stored(at / chunk * chunk)..stored(end.min(plaintext.len()));
                first = Some(Located {
                    member,
                    range,
                    ciphertext: ciphertext[touched].to_vec(),
                });
                next = at + 1;
            }
            next = next.max(plaintext.len().saturating_sub(text.len() - 1));
            let done = next / chunk * chunk;
            plaintext.drain(..done);
            ciphertext.drain(..stored(done));
            (offset, next) = (offset + done as u64, next - done);
        }
        let missing =
            "the text is not found in this member; it must match byte for byte, line ends included";
        Ok(first.ok_or_else(|| missing.into()))
    }
}
