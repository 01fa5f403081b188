//! The lowering to rank-1 constraint systems, over any large prime field.
//!
//! Only products cost a constraint here, so XOR is dear and any linear combination is free.
//! `docs/lowering.md` gives the methods.

mod builder;
mod chain;
mod file;
mod lower;
mod parity;
mod tables;
mod witness;

use ark_ff::PrimeField;
use rayon::prelude::*;

use crate::Error;
use crate::netlist::{Label, Netlist};
use crate::plan::{Plan, Style};
pub(crate) use lower::{Piece, lower_piece};
use witness::Program;
pub use witness::Witness;

/// A linear combination, as coefficients and wires.
pub type Row<F> = Vec<(F, usize)>;

/// Constraints `(A z) * (B z) = (C z)`, and a program that finds `z`.
///
/// Wires are in circom's order: the constant 1, outputs, public inputs, private inputs, the rest.
pub struct R1cs<F: PrimeField> {
    matrices: [Vec<Row<F>>; 3],
    /// The first constraint of each run that has one name.
    names: Vec<(usize, Label, &'static str)>,
    outputs: usize,
    public_inputs: usize,
    private_inputs: usize,
    program: Program,
}

impl<F: PrimeField> R1cs<F> {
    /// Lowers a netlist. The result is the same on every machine.
    pub fn compile(netlist: &Netlist) -> Result<Self, Error> {
        lower::lower(Plan::new(netlist, Style::FewestConstraints, 1)?)
    }

    /// A, B and C.
    pub fn matrices(&self) -> &[Vec<Row<F>>; 3] {
        &self.matrices
    }

    /// The number of constraints.
    pub fn constraints(&self) -> usize {
        self.matrices[0].len()
    }

    /// The number of wires, the constant included.
    pub fn wires(&self) -> usize {
        self.program.recipes.len()
    }

    /// The number of non-zero entries in the three matrices.
    pub fn nonzeros(&self) -> usize {
        self.matrices.iter().flatten().map(Vec::len).sum()
    }

    /// The number of output wires, which start at wire 1.
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The number of outputs and public inputs.
    pub fn public_signals(&self) -> usize {
        self.outputs + self.public_inputs
    }

    /// A constraint's name: cipher, round, step and kind.
    pub fn name(&self, constraint: usize) -> String {
        let run = self
            .names
            .partition_point(|(first, ..)| *first <= constraint);
        let (_, label, kind) = &self.names[run - 1];
        format!("{label}/{kind}")
    }

    /// Checks an assignment to all the wires, and names the first constraint that fails.
    pub fn check(&self, wires: &[F]) -> Result<(), Error> {
        if wires.len() != self.wires() || !wires[0].is_one() {
            return Err(Error::Inputs("the witness is for another circuit"));
        }
        let fails = |&constraint: &usize| {
            let [a, b, c] = self
                .matrices
                .each_ref()
                .map(|m| evaluate(&m[constraint], wires));
            a * b != c
        };
        match (0..self.constraints()).into_par_iter().find_first(fails) {
            Some(constraint) => Err(Error::Unsatisfied(self.name(constraint))),
            None => Ok(()),
        }
    }
}

/// The value of a linear combination. It is quickest on wires that hold 0 or 1.
pub fn evaluate<F: PrimeField>(row: &[(F, usize)], wires: &[F]) -> F {
    let mut sum = F::ZERO;
    for (coefficient, wire) in row {
        match &wires[*wire] {
            value if *value == F::ZERO => {}
            value if *value == F::ONE => sum += coefficient,
            value => sum += *value * coefficient,
        }
    }
    sum
}
