//! `member`: the prover knows the key of this sealed file, and here is the key of one member,
//! which opens its name and all its content.

use std::sync::Arc;

use keyproof_ciphers::{Cipher, Key};
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::claim::Claim;
use super::expectations::{Disclosed, Examination, Findings, Subject, compare, reject};
use super::parts::{derivation, keyed, passage};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Single, Windows};
use crate::files::encoding::{AnyReader, Writer};
use crate::files::sealed::{self, Body, Document, Documents, Member, Part, SealedFile, Unlocked};
use crate::{Error, Progress};

/// How much of a member is kept in memory.
const PREVIEW_BYTES: usize = 1 << 16;

struct WholeMember(Cipher);

struct Opened {
    cipher: Cipher,
    identity: [u8; 32],
    member: usize,
    key: Key,
}

pub(super) fn relation(cipher: &Cipher) -> Result<Arc<dyn Relation>, Error> {
    sealed::check_may_seal(cipher)?;
    Ok(Arc::new(WholeMember(cipher.clone())))
}

pub(crate) fn request<'a>(
    form: Form,
    sealed: &'a Unlocked,
    member: Member,
    progress: &dyn Progress,
) -> Result<Request<'a>, Error> {
    let (file, member) = (sealed.file, sealed.find(member, progress)?);
    let opened = Opened {
        cipher: file.cipher().clone(),
        identity: file.identity(),
        member,
        key: sealed.member_key(member)?,
    };
    let windows = opened.windows(form, file);
    let secret = keyed::secret(form, file.cipher(), &sealed.key);
    Ok(Request::new(opened, windows, secret))
}

impl Relation for WholeMember {
    fn about(&self) -> About {
        About::cipher(&self.0)
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::encryption(&self.0)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        derivation::member_netlist(form, &self.0)
    }

    fn claim_bytes(&self, _: Form) -> usize {
        32 + 4 + self.0.key_domain().bytes()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Opened {
            cipher: self.0.clone(),
            identity: reader.array()?,
            member: derivation::read_member(reader)?,
            key: Key::new(reader.value(self.0.key_domain())?),
        }))
    }
}

impl Opened {
    fn windows<'a>(&self, form: Form, file: &'a SealedFile) -> impl Windows + use<'a> {
        let instance = derivation::member_instance(form.edge, file, self.member, &self.key);
        let instance = instance.about(&self.identity, &[self.member as u64]);
        Single(instance, move || {
            derivation::member_netlist(form, file.cipher())
        })
    }
}

impl Assertion for Opened {
    fn claim(&self) -> Claim {
        Claim::Member {
            identity: self.identity,
            member: self.member,
            key: self.key.clone(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer
            .bytes(&self.identity)
            .integer::<4>(self.member as u64);
        writer.value(self.cipher.key_domain(), self.key.expose());
    }

    fn window_count(&self, _: Form) -> usize {
        1
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let source = examination.file();
        let stated = &mut examination.expected;
        let (member, expected_name) = (stated.member.take(), stated.name.take());
        let mut expected = passage::Expected::take(stated);
        let examiner = examination.settle(Subject::FromFile(&self.cipher))?;
        compare("member", member, &self.member)?;
        let file = derivation::open(source, &self.cipher, &self.identity)?;
        let stream = derivation::claimed_stream(&file, self.member, Part::Content)?;
        expected.check_range(&(0..stream.length))?;
        let progress = examiner.progress;
        let mut findings = examiner.check(&self.windows(form, &file))?;

        // The proved key decrypts the member, in the pass that checks the file's digest.
        let keyed = self.cipher.with_key(&self.key)?;
        let mut body = Body::open(&file, "checking", progress)?;
        let name = body.name(self.member, &keyed)?;
        let keep = PREVIEW_BYTES.max(expected.text.as_ref().map_or(0, |text| text.len() + 1));
        let mut bytes = Vec::new();
        body.decrypt(&stream, &keyed, |piece| {
            bytes.extend_from_slice(&piece[..piece.len().min(keep - bytes.len())]);
            expected.append(piece)
        })?;
        body.finish()?;
        if expected_name.is_some_and(|expected| !passage::same_name(&expected, &name)) {
            return reject("the member has another name");
        }
        expected.check_text(&bytes)?;
        expected.commit()?;

        bytes.truncate(PREVIEW_BYTES);
        let document = Document::whole(&file, self.member, &name, &self.key);
        findings.documents = Some(Documents::new(&file, vec![document]));
        findings.disclosed = Some(Disclosed {
            name: Some(name),
            range: 0..stream.length,
            bytes,
        });
        Ok(findings)
    }
}
