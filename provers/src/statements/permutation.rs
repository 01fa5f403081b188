//! `permutation`: a keyless permutation with a secret input and a public output. It can be
//! counted, exported and audited, and has no proof, since anyone can compute the input.

use std::sync::Arc;

use keyproof_ciphers::Permutation;
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::parts::function;
use super::relation::{About, Assertion, Relation};
use super::windows::Form;
use crate::Error;
use crate::files::encoding::AnyReader;

const NO_PROOF: &str = "a permutation has no proof and no setup";

pub(super) struct Keyless(pub(super) Permutation);

pub(super) fn read(reader: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    Err(reader.malformed(NO_PROOF))
}

impl Relation for Keyless {
    fn about(&self) -> About {
        About {
            cipher: None,
            name: self.0.to_string(),
            parameters: Vec::new(),
            words: self.0.to_string(),
            bytes: self.0.to_string().into(),
        }
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::permutation(self.0)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        Ok(function::netlist(
            "permutation",
            form,
            self.function(form)?,
            &[0],
        ))
    }

    fn claim_bytes(&self, _: Form) -> usize {
        self.0.domain().bytes()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Err(reader.malformed(NO_PROOF))
    }
}
