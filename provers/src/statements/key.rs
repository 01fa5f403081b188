//! `key`: the prover knows the key of this sealed file.
//!
//! The file's tag pins the key.

use std::sync::Arc;

use keyproof_ciphers::Cipher;
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject};
use super::parts::{derivation, keyed};
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Single, Windows};
use crate::files::encoding::{AnyReader, Writer};
use crate::files::sealed::{self, SealedFile, Unlocked};
use crate::{Error, Progress};

struct FileKey(Cipher);

struct Held {
    cipher: Cipher,
    identity: [u8; 32],
}

pub(super) fn relation(cipher: &Cipher) -> Result<Arc<dyn Relation>, Error> {
    sealed::check_may_seal(cipher)?;
    Ok(Arc::new(FileKey(cipher.clone())))
}

pub(crate) fn request<'a>(
    form: Form,
    sealed: &'a Unlocked,
    progress: &dyn Progress,
) -> Result<Request<'a>, Error> {
    let (file, cipher) = (sealed.file, sealed.file.cipher());
    file.check(progress)?;
    let held = Held {
        cipher: cipher.clone(),
        identity: file.identity(),
    };
    let secret = keyed::secret(form, cipher, &sealed.key);
    Ok(Request::new(held, windows(form, file), secret))
}

fn windows(form: Form, file: &SealedFile) -> impl Windows {
    let instance = derivation::tag_instance(form.edge, file).about(&file.identity(), &[]);
    Single(instance, move || {
        derivation::tag_netlist(form, file.cipher())
    })
}

impl Relation for FileKey {
    fn about(&self) -> About {
        About::cipher(&self.0)
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::encryption(&self.0)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        derivation::tag_netlist(form, &self.0)
    }

    fn claim_bytes(&self, _: Form) -> usize {
        32
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Ok(Arc::new(Held {
            cipher: self.0.clone(),
            identity: reader.array()?,
        }))
    }
}

impl Assertion for Held {
    fn claim(&self) -> Claim {
        Claim::Key {
            identity: self.identity,
        }
    }

    fn write(&self, writer: &mut Writer) {
        writer.bytes(&self.identity);
    }

    fn window_count(&self, _: Form) -> usize {
        1
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let source = examination.file();
        let examiner = examination.settle(Subject::FromFile(&self.cipher))?;
        let file = derivation::open(source, &self.cipher, &self.identity)?;
        let progress = examiner.progress;
        let findings = examiner.check(&windows(form, &file))?;
        file.check(progress).map(|()| findings)
    }
}
