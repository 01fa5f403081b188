//! `disclosure`: the prover knows the key of this sealed file, and these members hold these bytes
//! of name and content.
//!
//! A member that is shown whole is proved by its key. A member with any hidden byte never has its
//! key published. Every window is bound to the whole list, which has one encoding, and to a random
//! salt, so no part can be dropped, added or moved, and no two proofs can be spliced.

use std::ops::Range;
use std::sync::Arc;

use keyproof_ciphers::{Cipher, Key};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::{ciphers, netlist::Netlist};
use rand::RngCore;
use rand::rngs::OsRng;

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, reject};
use super::parts::bundle::{self, Bundle};
use super::parts::openings::{self, Opening, Openings};
use super::parts::{derivation, keyed, passage};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Windows};
use crate::files::encoding::{AnyReader, Writer};
use crate::files::range::{MAX_EXCERPT_BYTES, check_range};
use crate::files::sealed::keys::member_key_blocks;
use crate::files::sealed::{
    self, Body, Content, Document, Documents, Fragment, Part, SealedFile, Shown, Unlocked,
};
use crate::{Error, Progress};

/// Each part takes more memory than the 13 bytes that a file needs for it.
const MAX_PARTS: usize = 1 << 18;

const PARTS: [Part; 2] = [Part::Name, Part::Content];

struct Disclosure(Cipher);

struct Listed {
    cipher: Cipher,
    identity: [u8; 32],
    salt: [u8; 16],
    /// In rising order of their numbers.
    members: Vec<(usize, Entry)>,
}

enum Entry {
    Whole(Key),
    /// Of the name and of the content. Each list is sorted, with a gap between any two.
    Fragments([Vec<Fragment>; 2]),
}

/// What one pass over the body gives: a document for each entry, and for each fragment the
/// ciphertext of the chunks that it touches.
#[derive(Default)]
struct Evidence {
    documents: Vec<Document>,
    ciphertexts: Vec<Vec<u8>>,
}

pub(super) fn relation(cipher: &Cipher) -> Result<Arc<dyn Relation>, Error> {
    sealed::check_may_seal(cipher)?;
    Ok(Arc::new(Disclosure(cipher.clone())))
}

/// Whether every byte of the name and of the content is shown. Only then may the key be.
fn is_whole(file: &SealedFile, shown: &Shown) -> bool {
    let covers = |ranges: &[Range<u64>], length| match ranges {
        [] => length == 0,
        [only] => *only == (0..length),
        [_, _, ..] => false,
    };
    let lengths = file.header.members.get(shown.member);
    lengths.is_some_and(|all| covers(&shown.name, all.name) && covers(&shown.content, all.content))
}

/// The bytes that are proved one by one, and about how many full windows the proof takes. It reads
/// nothing, so a selection that is too large can be refused at once.
pub(crate) fn extent(form: Form, file: &SealedFile, shown: &[Shown]) -> (u64, u64) {
    let (cipher, slots) = (file.cipher(), form.version.slots(file.cipher()) as u64);
    let (mut bytes, mut blocks, mut slot_windows) = (0, 0, 0);
    for member in shown {
        blocks += member_key_blocks(cipher) as u64;
        if is_whole(file, member) {
            slot_windows += 1;
            continue;
        }
        for range in member.name.iter().chain(&member.content) {
            let chunks = passage::chunks(cipher, range);
            bytes += range.end - range.start;
            blocks += chunks.end - chunks.start;
            slot_windows += (chunks.end - chunks.start).div_ceil(slots);
        }
    }
    match form.edge {
        Edge::Packed => (bytes, slot_windows),
        Edge::Bits => (bytes, blocks / form.version.bit_window_blocks() as u64),
    }
}

pub(crate) fn request<'a>(
    form: Form,
    sealed: &'a Unlocked,
    shown: &[Shown],
    progress: &dyn Progress,
) -> Result<Request<'a>, Error> {
    let redacted = shown.iter().filter(|shown| !is_whole(sealed.file, shown));
    if redacted
        .map(|shown| shown.name.len() + shown.content.len())
        .sum::<usize>()
        > MAX_PARTS
    {
        return Err(Error::Usage(format!(
            "a disclosure is limited to {MAX_PARTS} parts between gaps; make several smaller ones"
        )));
    }
    let (file, mut members, mut evidence) = (sealed.file, Vec::new(), Evidence::default());
    let mut body = Body::open(file, "checking", progress)?;
    for shown in shown {
        let member = shown.member;
        let entry = match is_whole(file, shown) {
            true => Entry::Whole(sealed.member_key(member)?),
            false => {
                let mut fragments = [Vec::new(), Vec::new()];
                for (part, ranges) in PARTS.into_iter().zip([&shown.name, &shown.content]) {
                    let stream = file.stream(member, part)?;
                    for range in ranges {
                        check_range(range, stream.length).map_err(Error::Usage)?;
                    }
                    for (range, stored) in ranges.iter().zip(body.ciphertexts(&stream, ranges)?) {
                        fragments[part as usize]
                            .push(sealed.fragment(member, part, range, &stored)?);
                        evidence.ciphertexts.push(stored);
                    }
                }
                Entry::Fragments(fragments)
            }
        };
        evidence
            .documents
            .push(entry.document(file, member, &mut body)?);
        members.push((member, entry));
    }
    body.finish()?;
    let mut listed = Listed {
        cipher: file.cipher().clone(),
        identity: file.identity(),
        salt: [0; 16],
        members,
    };
    OsRng.fill_bytes(&mut listed.salt);
    let windows = listed.windows(form, file, &evidence.ciphertexts)?;
    let secret = keyed::secret(form, file.cipher(), &sealed.key);
    Ok(Request {
        documents: Some(Documents::new(file, evidence.documents)),
        ..Request::boxed(listed, windows, secret)
    })
}

impl Relation for Disclosure {
    fn about(&self) -> About {
        About::cipher(&self.0)
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::encryption(&self.0)?)
    }

    fn netlist(&self, _: Form) -> Result<Netlist, Error> {
        Err(Error::Usage(
            "a disclosure has no one circuit: it is made of those of `member` and `excerpt`".into(),
        ))
    }

    fn claim_bytes(&self, _: Form) -> usize {
        32 + 16 + 4
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        let (identity, salt, mut members) = (reader.array()?, reader.array()?, Vec::new());
        let mut room = [MAX_PARTS, MAX_EXCERPT_BYTES];
        for _ in 0..reader.bounded::<4>("the number of members", sealed::MAX_MEMBERS)? {
            let member = derivation::read_member(reader)?;
            if members.last().is_some_and(|(last, _)| *last >= member) {
                return Err(reader.malformed("its members are out of order"));
            }
            let entry = match reader.bounded::<1>("the form of a member", 1)? {
                0 => Entry::Whole(Key::new(reader.value(self.0.key_domain())?)),
                _ => Entry::Fragments([
                    read_fragments(reader, &mut room)?,
                    read_fragments(reader, &mut room)?,
                ]),
            };
            members.push((member, entry));
        }
        let cipher = self.0.clone();
        Ok(Arc::new(Listed {
            cipher,
            identity,
            salt,
            members,
        }))
    }
}

/// `parts` and `room` are how many more parts and bytes the disclosure may hold.
fn read_fragments(
    reader: &mut AnyReader,
    [parts, room]: &mut [usize; 2],
) -> Result<Vec<Fragment>, Error> {
    let mut fragments: Vec<Fragment> = Vec::new();
    for _ in 0..reader.bounded::<4>("the number of parts", *parts as u64)? {
        *parts -= 1;
        let fragment = passage::read(reader)?;
        if fragments
            .last()
            .is_some_and(|last| last.range().end >= fragment.start)
        {
            return Err(reader.malformed("its parts touch, or are out of order"));
        }
        *room = room.checked_sub(fragment.bytes.len()).ok_or_else(|| {
            reader.malformed(format!("its parts hold over {MAX_EXCERPT_BYTES} bytes"))
        })?;
        fragments.push(fragment);
    }
    Ok(fragments)
}

impl Entry {
    /// A whole member's name comes from the body, which must not have passed it.
    fn document(
        &self,
        file: &SealedFile,
        member: usize,
        body: &mut Body,
    ) -> Result<Document, Error> {
        Ok(match self {
            Self::Whole(key) => {
                let name = body.name(member, &file.cipher().with_key(key)?)?;
                Document::whole(file, member, &name, key)
            }
            Self::Fragments([name, content]) => Document::new(
                file,
                member,
                name.clone(),
                Content::Fragments(content.clone()),
            ),
        })
    }
}

impl Listed {
    /// With each fragment's ciphertext, as far as `ciphertexts` goes.
    fn openings<'a>(&'a self, ciphertexts: &'a [Vec<u8>]) -> Vec<Opening<'a>> {
        let (mut openings, mut ciphertexts) = (Vec::new(), ciphertexts.iter());
        for (member, entry) in &self.members {
            match entry {
                Entry::Whole(key) => openings.push(Opening::Key(*member, key)),
                Entry::Fragments(lists) => {
                    for (part, list) in PARTS.into_iter().zip(lists) {
                        openings.extend(list.iter().map(|fragment| {
                            let stored = ciphertexts.next().map_or(&[][..], Vec::as_slice);
                            Opening::Bytes(*member, part, fragment, stored)
                        }));
                    }
                }
            }
        }
        openings
    }

    fn windows<'a>(
        &self,
        form: Form,
        file: &'a SealedFile,
        ciphertexts: &[Vec<u8>],
    ) -> Result<Box<dyn Windows + 'a>, Error> {
        let openings = self.openings(ciphertexts);
        Ok(match form.edge {
            Edge::Bits => Box::new(Openings::new(form, file, openings.into_iter())?),
            Edge::Packed => {
                let mut list = Writer::default();
                self.write(&mut list);
                Box::new(Bundle::new(
                    form,
                    file,
                    &openings,
                    blake3::hash(&list.0).into(),
                ))
            }
        })
    }

    /// Passes over the verifier's own file. Says too whether some member meets `wanted`.
    fn gather(
        &self,
        file: &SealedFile,
        wanted: &Wanted,
        progress: &dyn Progress,
    ) -> Result<(Evidence, bool), Error> {
        let (mut evidence, mut met) = (Evidence::default(), false);
        let mut body = Body::open(file, "checking", progress)?;
        for (member, entry) in &self.members {
            derivation::claimed_stream(file, *member, Part::Content)?;
            if let Entry::Fragments(lists) = entry {
                for (part, list) in PARTS.into_iter().zip(lists) {
                    let stream = file.stream(*member, part)?;
                    let ranges: Vec<_> = list.iter().map(Fragment::range).collect();
                    for range in &ranges {
                        check_range(range, stream.length).or_else(reject)?;
                    }
                    evidence
                        .ciphertexts
                        .extend(body.ciphertexts(&stream, &ranges)?);
                }
            }
            let document = entry.document(file, *member, &mut body)?;
            met = met || wanted.is_met_by(&document, file, &mut body)?;
            evidence.documents.push(document);
        }
        body.finish().map(|()| (evidence, met))
    }
}

/// The expectations, which one member must meet together. A range and a text are those of one
/// whole part: a piece of one could reverse its sense.
struct Wanted {
    member: Option<usize>,
    name: Option<Vec<u8>>,
    range: Option<Range<u64>>,
    text: Option<Vec<u8>>,
}

impl Wanted {
    fn options(&self) -> Vec<&'static str> {
        let given = [
            self.name.as_ref().map(|_| "--name"),
            self.member.map(|_| "--index"),
            self.range.as_ref().map(|_| "--range"),
            self.text.as_ref().map(|_| "--text"),
        ];
        given.into_iter().flatten().collect()
    }

    /// The body must not have passed the document's content, if that is whole.
    fn is_met_by(
        &self,
        document: &Document,
        file: &SealedFile,
        body: &mut Body,
    ) -> Result<bool, Error> {
        let named = |name: &Vec<u8>| {
            document
                .name()
                .is_some_and(|own| passage::same_name(name, own))
        };
        let lies_at = |range| self.range.as_ref().is_none_or(|wanted| *wanted == range);
        if self
            .member
            .is_some_and(|member| member != document.member())
            || !self.name.as_ref().is_none_or(named)
        {
            return Ok(false);
        }
        Ok(match (document.content(), &self.text) {
            (Content::Fragments(_), None) if self.range.is_none() => true,
            (Content::Fragments(fragments), text) => fragments.iter().any(|fragment| {
                lies_at(fragment.range())
                    && text.as_ref().is_none_or(|text| **text == *fragment.bytes)
            }),
            (Content::Whole(_), None) => lies_at(0..document.length()),
            (Content::Whole(key), Some(text)) => {
                let stream = file.stream(document.member(), Part::Content)?;
                lies_at(0..stream.length)
                    && text.len() as u64 == stream.length
                    && body.plaintext(&stream, &file.cipher().with_key(key)?)? == *text
            }
        })
    }
}

impl Assertion for Listed {
    fn claim(&self) -> Claim {
        Claim::Disclosure {
            identity: self.identity,
            members: self.members.iter().map(|(member, _)| *member).collect(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.identity).bytes(&self.salt);
        writer.integer::<4>(self.members.len() as u64);
        for (member, entry) in &self.members {
            writer.integer::<4>(*member as u64);
            match entry {
                Entry::Whole(key) => {
                    writer
                        .integer::<1>(0)
                        .value(self.cipher.key_domain(), key.expose());
                }
                Entry::Fragments(lists) => {
                    writer.integer::<1>(1);
                    for list in lists {
                        writer.integer::<4>(list.len() as u64);
                        list.iter()
                            .for_each(|fragment| passage::write(fragment, writer));
                    }
                }
            }
        }
    }

    fn window_count(&self, form: Form) -> usize {
        match form.edge {
            Edge::Bits => openings::count(form, &self.cipher, self.openings(&[]).into_iter()),
            Edge::Packed => bundle::count(form, &self.cipher, &self.openings(&[])),
        }
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let source = examination.file();
        let wanted = Wanted {
            member: examination.expected.member.take(),
            name: examination.expected.name.take(),
            range: examination.expected.range.take(),
            text: examination.expected.text.take(),
        };
        let examiner = examination.settle(Subject::FromFile(&self.cipher))?;
        let file = derivation::open(source, &self.cipher, &self.identity)?;
        let (evidence, met) = self.gather(&file, &wanted, examiner.progress)?;
        if !met && !wanted.options().is_empty() {
            let options = wanted.options().join(" and ");
            let rule = match wanted.range.is_some() || wanted.text.is_some() {
                true => "; a text or a range must be the whole of one part between gaps",
                false => "",
            };
            return reject(format!(
                "no member that it discloses matches {options}{rule}"
            ));
        }
        let mut findings = examiner.check(&*self.windows(form, &file, &evidence.ciphertexts)?)?;
        findings.documents = Some(Documents::new(&file, evidence.documents));
        Ok(findings)
    }
}
