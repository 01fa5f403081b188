//! What each statement's file provides. No method has a default, so a new one cannot forget any.

use std::any::Any;
use std::sync::Arc;

use keyproof_ciphers::{Cipher, Value};
use keyproof_gadgets::netlist::Netlist;

use super::claim::Claim;
use super::expectations::{Examination, Findings};
use super::windows::{Form, Windows};
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};
use crate::files::sealed::Documents;

/// A kind of statement with its cipher and lengths: all that fixes a circuit.
pub(crate) trait Relation: Any + Send + Sync {
    fn about(&self) -> About;

    /// The gadget inside the circuit, before any packing.
    fn function(&self, form: Form) -> Result<Netlist, Error>;

    /// The circuit of one full window.
    fn netlist(&self, form: Form) -> Result<Netlist, Error>;

    /// The length in a proof file of a claim that fills one window.
    fn claim_bytes(&self, form: Form) -> usize;

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error>;
}

/// A relation's names and its bytes.
pub(crate) struct About {
    pub(super) cipher: Option<Cipher>,
    /// Of the cipher or the permutation, or the circuit's digest.
    pub(super) name: String,
    /// What the context binds beside that name.
    pub(super) parameters: Vec<String>,
    /// What follows the kind in a sentence.
    pub(super) words: String,
    /// What follows the kind in a file.
    pub(super) bytes: Vec<u8>,
}

impl About {
    /// For a relation that a cipher alone fixes.
    pub(super) fn cipher(cipher: &Cipher) -> Self {
        let mut writer = Writer::default();
        writer.string(cipher.name());
        Self {
            cipher: Some(cipher.clone()),
            name: cipher.to_string(),
            parameters: Vec::new(),
            words: format!("under {cipher}"),
            bytes: writer.0,
        }
    }
}

/// One claim of a relation.
pub(crate) trait Assertion: Send + Sync {
    /// As users see it.
    fn claim(&self) -> Claim;

    fn write(&self, writer: &mut Writer);

    /// At least one, or the claim would pass with no proof at all.
    fn window_count(&self, form: Form) -> usize;

    /// Takes the expectations that it uses, and has its windows checked against the verifier's own
    /// file.
    fn verify(&self, form: Form, examination: Examination) -> Result<Findings, Error>;
}

/// A true claim, and all that a proof system needs to prove it.
pub(crate) struct Request<'a> {
    pub(crate) assertion: Arc<dyn Assertion>,
    pub(crate) windows: Box<dyn Windows + 'a>,
    /// The private inputs, which are the same in each window. On VOLE a circuit may take just the
    /// first of them.
    pub(crate) secret: Vec<Value>,
    /// What a verifier will be shown of a sealed file, where that is more than the claim says.
    pub(crate) documents: Option<Documents>,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        assertion: impl Assertion + 'static,
        windows: impl Windows + 'a,
        secret: Vec<Value>,
    ) -> Self {
        Self::boxed(assertion, Box::new(windows), secret)
    }

    pub(super) fn boxed(
        assertion: impl Assertion + 'static,
        windows: Box<dyn Windows + 'a>,
        secret: Vec<Value>,
    ) -> Self {
        Self {
            assertion: Arc::new(assertion),
            windows,
            secret,
            documents: None,
        }
    }
}
