//! The members that a proof discloses, whole or in part.

use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use keyproof_ciphers::Key;

use super::directory::converted_ending;
use super::{Body, Part, SealedFile};
use crate::{Error, Progress};

/// A run of disclosed bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fragment {
    /// The offset of the first.
    pub start: u64,
    /// The bytes.
    pub bytes: Arc<[u8]>,
}

impl Fragment {
    /// Where they lie.
    pub fn range(&self) -> Range<u64> {
        self.start..self.start + self.bytes.len() as u64
    }
}

/// How the disclosed bytes of a member's content are got.
#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// All of them, by decrypting the sealed file.
    Whole(Key),
    Fragments(Vec<Fragment>),
}

/// One disclosed member. Its name and content are the sealer's, and may be any bytes.
#[derive(Clone, Debug)]
pub struct Document {
    member: usize,
    name_length: u64,
    name: Vec<Fragment>,
    length: u64,
    content: Content,
}

impl Document {
    /// The file must have this member.
    pub(crate) fn new(
        file: &SealedFile,
        member: usize,
        name: Vec<Fragment>,
        content: Content,
    ) -> Self {
        let lengths = file.header.members[member];
        Self {
            member,
            name_length: lengths.name,
            name,
            length: lengths.content,
            content,
        }
    }

    /// One whose key is published, and whose name was decrypted with it.
    pub(crate) fn whole(file: &SealedFile, member: usize, name: &[u8], key: &Key) -> Self {
        let name = (!name.is_empty()).then(|| Fragment {
            start: 0,
            bytes: name.into(),
        });
        let content = Content::Whole(key.clone());
        Self::new(file, member, name.into_iter().collect(), content)
    }

    /// Its number in the sealed file, counted from 0.
    pub fn member(&self) -> usize {
        self.member
    }

    /// Its name, if no byte of that is hidden.
    pub fn name(&self) -> Option<&[u8]> {
        match &self.name[..] {
            [] if self.name_length == 0 => Some(&[]),
            [only] if only.range() == (0..self.name_length) => Some(&only.bytes),
            _ => None,
        }
    }

    /// What is shown of its name, in order.
    pub fn name_fragments(&self) -> &[Fragment] {
        &self.name
    }

    /// The length of its whole name.
    pub fn name_length(&self) -> u64 {
        self.name_length
    }

    /// The length of its whole content.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// Which bytes of its content are shown: sorted, apart, and none empty.
    pub fn ranges(&self) -> Vec<Range<u64>> {
        match &self.content {
            Content::Whole(_) => Vec::from_iter((self.length > 0).then_some(0..self.length)),
            Content::Fragments(fragments) => fragments.iter().map(Fragment::range).collect(),
        }
    }

    /// Whether any byte of its content is hidden.
    pub fn is_redacted(&self) -> bool {
        let shown = self.ranges().into_iter().map(|r| r.end - r.start);
        shown.sum::<u64>() < self.length
    }

    /// Whether what is shown of its name ends as a text version's does.
    #[doc(hidden)]
    pub fn is_named_as_a_text_version(&self) -> bool {
        let original = self
            .name
            .last()
            .and_then(|last| last.bytes.strip_suffix(b".txt"));
        original.and_then(converted_ending).is_some()
    }

    pub(crate) fn content(&self) -> &Content {
        &self.content
    }
}

/// The members that a proof discloses, in the order of their numbers.
#[derive(Clone, Debug)]
pub struct Documents {
    /// Nothing in it changes, and `Verified` must be unwind-safe.
    file: Arc<AssertUnwindSafe<SealedFile>>,
    list: Arc<[Document]>,
}

impl Documents {
    pub(crate) fn new(file: &SealedFile, list: Vec<Document>) -> Self {
        Self {
            file: Arc::new(AssertUnwindSafe(file.duplicate())),
            list: list.into(),
        }
    }

    /// Each document.
    pub fn list(&self) -> &[Document] {
        &self.list
    }

    /// Hands over the shown bytes of each document in turn, up to `limit` of them, in flat memory.
    /// `take` gets the document's place in the [`list`](Self::list), an offset and some bytes. A
    /// long range comes in several pieces.
    ///
    /// A member that is shown whole is read from the sealed file again. Should that have changed
    /// since it was checked, this ends in [`Error::Damaged`], so keep nothing until it returns.
    pub fn read(
        &self,
        progress: &dyn Progress,
        limit: impl Fn(&Document) -> u64,
        mut take: impl FnMut(usize, u64, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut pass = None;
        for (place, document) in self.list.iter().enumerate() {
            let mut room = limit(document).min(document.length);
            match &document.content {
                Content::Whole(key) if room > 0 => {
                    let body = match &mut pass {
                        Some(body) => body,
                        None => pass.insert(Body::open(&self.file, "reading", progress)?),
                    };
                    let mut stream = self.file.stream(document.member, Part::Content)?;
                    stream.length = room;
                    let mut offset = 0;
                    body.decrypt(&stream, &self.file.cipher().with_key(key)?, |piece| {
                        offset += piece.len() as u64;
                        take(place, offset - piece.len() as u64, piece)
                    })?;
                }
                Content::Whole(_) => {}
                Content::Fragments(fragments) => {
                    for Fragment { start, bytes } in fragments {
                        let length = room.min(bytes.len() as u64);
                        if length > 0 {
                            take(place, *start, &bytes[..length as usize])?;
                        }
                        room -= length;
                    }
                }
            }
        }
        pass.map_or(Ok(()), Body::finish)
    }
}
