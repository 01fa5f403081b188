//! The straight-line program that fills the wires, so that proving never synthesises.

use std::ops::Deref;

use ark_ff::PrimeField;
use keyproof_ciphers::Value;
use zeroize::Zeroizing;

use super::parity::RECIPROCAL_SCALE;
use super::{R1cs, evaluate};
use crate::Error;
use crate::netlist::{Bit, Element, Netlist};

/// A value of 0 or 1 that an XOR adds up.
#[derive(Clone, Copy, Debug)]
pub(super) enum Term {
    Bit(Bit),
    /// A function of the inputs of a small table, as a truth table.
    Function {
        table: u32,
        truth: u8,
    },
    /// The parity of an earlier sum.
    Parity(u32),
}

/// Where a wire's value comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Recipe {
    Bit(Bit),
    Element(Element),
    /// One bit of a sum of terms.
    SumBit {
        sum: u32,
        bit: u32,
    },
    /// The helper of the seven-term XOR cell.
    Reciprocal {
        sum: u32,
    },
    /// The product of the two factors of this constraint.
    Product(usize),
}

pub(super) struct Program {
    pub(super) plan: Netlist,
    /// The inputs of each small table.
    pub(super) tables: Vec<Vec<Bit>>,
    pub(super) sums: Vec<Vec<Term>>,
    pub(super) recipes: Vec<Recipe>,
}

/// The value of every wire. It holds the secrets, and is wiped when dropped.
pub struct Witness<F: PrimeField>(Zeroizing<Vec<F>>);

impl<F: PrimeField> Deref for Witness<F> {
    type Target = [F];

    fn deref(&self) -> &[F] {
        &self.0
    }
}

impl<F: PrimeField> R1cs<F> {
    /// Fills the wires from one value for each of the netlist's inputs.
    pub fn witness(&self, inputs: &[Value]) -> Result<Witness<F>, Error> {
        let program = &self.program;
        let values = program.plan.evaluate::<F>(inputs)?;
        let rows = program
            .tables
            .iter()
            .map(|inputs| values.index(inputs) as u8);
        let rows = Zeroizing::new(rows.collect::<Vec<_>>());
        let mut sums = Zeroizing::new(Vec::<u32>::with_capacity(program.sums.len()));
        for terms in &program.sums {
            let value = |term: &Term| match *term {
                Term::Bit(bit) => u32::from(values.bit(bit)),
                Term::Function { table, truth } => u32::from(truth >> rows[table as usize] & 1),
                Term::Parity(sum) => sums[sum as usize] & 1,
            };
            let sum = terms.iter().map(value).sum();
            sums.push(sum);
        }
        let from_bit = |bit: bool| if bit { F::ONE } else { F::ZERO };
        let mut wires = Zeroizing::new(Vec::with_capacity(program.recipes.len()));
        for recipe in &program.recipes {
            let value = match *recipe {
                Recipe::Bit(bit) => from_bit(values.bit(bit)),
                Recipe::Element(element) => values.element(element),
                Recipe::SumBit { sum, bit } => from_bit(sums[sum as usize] >> bit & 1 == 1),
                Recipe::Reciprocal { sum } => {
                    let t = 2 * i64::from(sums[sum as usize]) - 7;
                    F::from(RECIPROCAL_SCALE / t + RECIPROCAL_SCALE)
                }
                Recipe::Product(constraint) => {
                    let [a, b, _] = &self.matrices;
                    evaluate(&a[constraint], &wires) * evaluate(&b[constraint], &wires)
                }
            };
            wires.push(value);
        }
        Ok(Witness(wires))
    }
}
