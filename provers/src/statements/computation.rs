//! `function`: a named function, such as a hash, with its first input secret and all else public.
//! It can be counted, exported and audited. It has no proof of its own: the statements about tags
//! and files say what pins their keys, and `circuit` proves any export.

use std::sync::Arc;

use keyproof_ciphers::Shape;
use keyproof_gadgets::{ciphers, netlist::Netlist};

use super::parts::function;
use super::relation::{About, Assertion, Relation};
use super::windows::Form;
use crate::Error;
use crate::files::encoding::AnyReader;

const NO_PROOF: &str = "a bare function has no proof and no setup";

pub(super) struct Computation(pub(super) Shape);

pub(super) fn read(reader: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    Err(reader.malformed(NO_PROOF))
}

impl Relation for Computation {
    fn about(&self) -> About {
        About {
            cipher: None,
            name: self.0.function().to_string(),
            parameters: Vec::new(),
            words: self.0.to_string(),
            bytes: self.0.to_string().into(),
        }
    }

    fn function(&self, _: Form) -> Result<Netlist, Error> {
        Ok(ciphers::function(&self.0)?)
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        let gadget = self.function(form)?;
        Ok(function::netlist("function", form, gadget, &[0]))
    }

    fn claim_bytes(&self, _: Form) -> usize {
        self.0.inputs()[1..].iter().sum::<usize>() + self.0.output()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        Err(reader.malformed(NO_PROOF))
    }
}
