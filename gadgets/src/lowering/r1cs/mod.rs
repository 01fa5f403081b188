//! The lowering to rank-1 constraint systems, over any large prime field.
//!
//! Only products cost a constraint here, so XOR is dear and any linear combination is free.
//!
//! | Gate | Constraints | Method |
//! | --- | --- | --- |
//! | NOT | 0 | `1 - a` |
//! | XOR of 2 or 3 | 1 | A constraint that is linear in the output, with an odd coefficient |
//! | XOR of 4 to 6 | 2 | With the sum s, (s - 3)^2 folds seven sums onto four. |
//! | XOR of 7 | 2 | With t = 2s - 7, the sign (-1)^s is a rational function of t and 105 / t. |
//! | XOR of 8 to 13 | 3 or 4 | Two of the above in a row |
//! | XOR of w | the bits of w | The bits of s. About 35 sums share one linear constraint, each in its own range of bits, a *lane*. |
//! | Table of 2 or 3 inputs | 1 or 4 | With a wire for each product of inputs, every function of them is linear. |
//! | Larger table | 10 for SPEEDY's, 20 for AES's | The outputs are witnessed as bits, and a *chain* of products vanishes exactly on the table's rows. |
//!
//! A planner first decides which XORs get wires:
//!
//! 1. XORs stay lazy until a table or an output needs them, so LowMC pays for 3m bits a round and
//!    not n.
//! 2. A small S-box counts as one term, however many of its inputs and outputs an XOR reads.
//! 3. Dense XORs are rewritten over recent wires, by one pass of row echelon reduction.
//! 4. Pairs and triples that several XORs share get a wire when that saves more than it costs. This
//!    brings SPEEDY and AES-128 under 8,192 constraints, which halves Groth16's domain.
//! 5. Blocks under one key share its schedule. The key's part of a LowMC XOR is summed once when
//!    enough blocks use it.
//!
//! Each constraint has a name, such as `block/encryption 0/speedy-7-192/round 3/SubBox/table chain`,
//! which [`R1cs::check`] gives when it fails.
//!
//! "I know a key that takes this block to that one", as the files that snarkjs takes:
//!
//! ```
//! use std::sync::Arc;
//!
//! use keyproof_ciphers::{Cipher, Value};
//! use keyproof_gadgets::{ciphers, netlist::Netlist, r1cs::R1cs, signals};
//!
//! let cipher: Cipher = "lowmc-128-128-10-20".parse()?;
//! let mut net = Netlist::new("known key");
//! let plaintext = signals::input(&mut net, cipher.block_domain());
//! net.end_public_inputs();
//! let key = signals::input(&mut net, cipher.key_domain());
//! let outputs = net.call(&Arc::new(ciphers::encryption(&cipher)?), &[key, plaintext]);
//! signals::output(&mut net, &outputs[0]);
//!
//! let r1cs = R1cs::<ark_bn254::Fr>::compile(&net)?;
//! let witness = r1cs.witness(&[0xffd5.into(), 1.into()])?;
//! r1cs.check(&witness)?;
//! let ciphertext = Value::from_field(witness[1]);
//! assert_eq!(cipher.block_domain().format(&ciphertext), "0ef1b1c43138eee543ab26f9d04e0c70");
//!
//! let (mut r1cs_file, mut wtns_file) = (Vec::new(), Vec::new());
//! r1cs.write(&mut r1cs_file)?;
//! witness.write(&mut wtns_file)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod chain;
mod file;
#[cfg(test)]
mod forgeries;
mod lower;
mod parity;
mod tables;
mod witness;

use ark_ff::PrimeField;
use rayon::prelude::*;

use crate::Error;
use crate::lowering::plan::{Plan, Style};
use crate::netlist::{Label, Netlist};
pub(crate) use lower::{Piece, lower_piece};
use witness::Program;
pub use witness::Witness;

/// A linear combination, as coefficients and wires.
#[doc(hidden)]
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
    ///
    /// Refuses a field that is too small, or that is not that of a MiMC instance which it calls.
    pub fn compile(netlist: &Netlist) -> Result<Self, Error> {
        lower::lower(Plan::new(netlist, Style::FewestConstraints, 1)?)
    }

    /// A, B and C.
    #[doc(hidden)]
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
    #[doc(hidden)]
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
    #[doc(hidden)]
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
#[doc(hidden)]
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
