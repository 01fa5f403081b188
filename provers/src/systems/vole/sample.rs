//! A statement's gates without a proof, for the checker to compare with the software.

use keyproof_ciphers::Value;
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::vole::{Lowering, Program};

use super::circuit;
use crate::{Error, Statement};

impl Statement {
    /// The program that a VOLE proof of one full window is about.
    #[doc(hidden)]
    pub fn vole_program(&self) -> Result<Program, Error> {
        let netlist = self.relation.netlist(self.form(Edge::Bits))?;
        Ok(Lowering::default().compile(&netlist)?)
    }
}

/// Takes one value for each input, the public ones first. Gives the outputs if the witness meets
/// every constraint, as the prover and the verifier evaluate them.
#[doc(hidden)]
pub fn run_vole(program: &Program, inputs: &[Value]) -> Result<Vec<Value>, Error> {
    Ok(circuit::run(program, inputs)?)
}
