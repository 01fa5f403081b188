//! `excerpt`: the prover knows the key of this sealed file, and one member holds these bytes at
//! this place. The member's key and its name stay hidden.

use std::iter;
use std::ops::Range;
use std::sync::Arc;

use keyproof_ciphers::Cipher;
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, compare, reject};
use super::parts::keyed::{self, Keyed};
use super::parts::openings::{self, Opening, Openings};
use super::parts::slots::{self, Quotation};
use super::parts::{derivation, passage};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Windows};
use crate::files::encoding::{AnyReader, Writer};
use crate::files::range::check_range;
use crate::files::sealed::{
    self, Body, Content, Document, Documents, Fragment, Member, Part, Passage, SealedFile, Unlocked,
};
use crate::{Error, Progress};

struct Excerpt(Cipher);

struct Quoted {
    cipher: Cipher,
    identity: [u8; 32],
    member: usize,
    fragment: Fragment,
}

pub(super) fn relation(cipher: &Cipher) -> Result<Arc<dyn Relation>, Error> {
    sealed::check_may_seal(cipher)?;
    Ok(Arc::new(Excerpt(cipher.clone())))
}

pub(crate) fn request<'a>(
    form: Form,
    sealed: &'a Unlocked,
    member: Member,
    passage: &Passage,
    progress: &dyn Progress,
) -> Result<Request<'a>, Error> {
    let (file, found) = (sealed.file, sealed.locate(member, passage, progress)?);
    let quoted = Quoted {
        cipher: file.cipher().clone(),
        identity: file.identity(),
        member: found.member,
        fragment: sealed.fragment(found.member, Part::Content, &found.range, &found.ciphertext)?,
    };
    let windows = quoted.windows(form, file, found.ciphertext)?;
    let secret = keyed::secret(form, file.cipher(), &sealed.key);
    Ok(Request::boxed(quoted, windows, secret))
}

impl Relation for Excerpt {
    fn about(&self) -> About {
        About::cipher(&self.0)
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::encryption(&self.0)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        match form.edge {
            Edge::Packed => slots::netlist(form, &self.0),
            Edge::Bits => {
                let all = u32::MAX >> (32 - self.0.block_domain().chunk_bytes());
                let masks = vec![all; form.version.bit_window_blocks()];
                Ok(openings::netlist(
                    Keyed::new("excerpt", form, &self.0)?,
                    &[masks],
                ))
            }
        }
    }

    fn claim_bytes(&self, form: Form) -> usize {
        let chunks = match form.edge {
            Edge::Packed => form.version.slots(&self.0),
            Edge::Bits => form.version.bit_window_blocks(),
        };
        32 + 4 + passage::OVERHEAD + chunks * self.0.block_domain().chunk_bytes()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Quoted {
            cipher: self.0.clone(),
            identity: reader.array()?,
            member: derivation::read_member(reader)?,
            fragment: passage::read(reader)?,
        }))
    }
}

impl Quoted {
    fn opening<'a>(&'a self, ciphertext: &'a [u8]) -> impl Iterator<Item = Opening<'a>> {
        iter::once(Opening::Bytes(
            self.member,
            Part::Content,
            &self.fragment,
            ciphertext,
        ))
    }

    fn slot_windows(&self, form: Form) -> Vec<Range<u64>> {
        let slots = form.version.slots(&self.cipher);
        passage::windows(&self.cipher, &self.fragment.range(), slots)
    }

    /// `ciphertext` is that of the chunks that the bytes touch.
    fn windows<'a>(
        &self,
        form: Form,
        file: &'a SealedFile,
        ciphertext: Vec<u8>,
    ) -> Result<Box<dyn Windows + 'a>, Error> {
        Ok(match form.edge {
            Edge::Bits => Box::new(Openings::new(form, file, self.opening(&ciphertext))?),
            Edge::Packed => Box::new(Slotted {
                form,
                file,
                windows: self.slot_windows(form),
                quotation: Quotation {
                    member: self.member,
                    part: Part::Content,
                    fragment: self.fragment.clone(),
                    ciphertext,
                },
            }),
        })
    }
}

struct Slotted<'a> {
    form: Form,
    file: &'a SealedFile,
    quotation: Quotation,
    windows: Vec<Range<u64>>,
}

impl Windows for Slotted<'_> {
    fn count(&self) -> usize {
        self.windows.len()
    }

    fn shape(&self, _: usize) -> Vec<u8> {
        Vec::new()
    }

    fn netlist(&self, _: usize) -> Result<Netlist, Error> {
        slots::netlist(self.form, self.file.cipher())
    }

    fn instance(&self, window: usize) -> Instance {
        let (quotation, range) = (&self.quotation, self.quotation.fragment.range());
        let numbers = [
            quotation.member as u64,
            range.start,
            range.end,
            window as u64,
        ];
        let instance = quotation.instance(self.form, self.file, &self.windows[window]);
        instance.about(&self.file.identity(), &numbers)
    }
}

impl Assertion for Quoted {
    fn claim(&self) -> Claim {
        Claim::Excerpt {
            identity: self.identity,
            member: self.member,
            start: self.fragment.start,
            bytes: self.fragment.bytes.to_vec(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer
            .bytes(&self.identity)
            .integer::<4>(self.member as u64);
        passage::write(&self.fragment, writer);
    }

    fn window_count(&self, form: Form) -> usize {
        match form.edge {
            Edge::Packed => self.slot_windows(form).len(),
            Edge::Bits => openings::count(form, &self.cipher, self.opening(&[])),
        }
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let (source, member) = (examination.file(), examination.expected.member.take());
        let expected = passage::Expected::take(&mut examination.expected);
        let examiner = examination.settle(Subject::FromFile(&self.cipher))?;
        compare("member", member, &self.member)?;
        let file = derivation::open(source, &self.cipher, &self.identity)?;
        let stream = derivation::claimed_stream(&file, self.member, Part::Content)?;
        let (range, bytes) = (self.fragment.range(), &self.fragment.bytes);
        check_range(&range, stream.length).or_else(reject)?;
        expected.check_range(&range)?;
        expected.check_text(bytes)?;

        let mut body = Body::open(&file, "checking", examiner.progress)?;
        let ciphertext = body.ciphertext(&stream, &range)?;
        body.finish()?;
        let mut findings = examiner.check(&*self.windows(form, &file, ciphertext)?)?;
        let content = Content::Fragments(vec![self.fragment.clone()]);
        let document = Document::new(&file, self.member, Vec::new(), content);
        findings.documents = Some(Documents::new(&file, vec![document]));
        findings.disclosed = Some(expected.disclose(range.start, bytes)?);
        Ok(findings)
    }
}
