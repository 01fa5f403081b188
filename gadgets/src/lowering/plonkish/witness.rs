//! Fills the advice cells.

use std::collections::HashMap;

use ark_ff::Field as _;
use ark_pallas::Fq;
use halo2_proofs::pasta::Fp;
use halo2_proofs::pasta::group::ff::Field;
use keyproof_ciphers::Value;
use zeroize::{DefaultIsZeroes, Zeroizing};

use super::gates::{Setting, Slot};
use super::place::Content;
use super::{Layout, from_field, to_field};
use crate::Error;
use crate::netlist::Gate;

/// A value that can be wiped.
#[derive(Clone, Copy, Default)]
pub(super) struct Secret(pub(super) Fp);

impl DefaultIsZeroes for Secret {}

/// The value of every advice cell. It holds the secrets, and is wiped when dropped.
#[derive(Clone)]
pub struct Witness {
    pub(super) values: Zeroizing<Vec<Secret>>,
}

impl Layout {
    /// Fills the cells from one value for each of the netlist's inputs, and checks every relation.
    pub fn witness(&self, inputs: &[Value]) -> Result<Witness, Error> {
        let values = self.plan.evaluate::<Fq>(inputs)?;
        let mut halves = Zeroizing::new(vec![0; self.plan.bit_count]);
        for node in &self.plan.nodes {
            if let Gate::Xor(terms) = &node.gate {
                halves[node.bits.start] = terms
                    .iter()
                    .map(|&term| u64::from(values.bit(term)))
                    .sum::<u64>()
                    / 2;
            }
        }
        let value = |&(_, _, content): &(Slot, usize, Content)| {
            Secret(match content {
                Content::Bit(bit) => Fp::from(values.bit(bit)),
                Content::Element(element) => to_field(&Value::from_field(values.element(element))),
                Content::Square(base) => {
                    to_field(&Value::from_field(values.element(base).square()))
                }
                Content::Half(bit) => Fp::from(halves[bit.index()]),
                Content::RunningSum => Fp::ZERO,
            })
        };
        let mut witness = Witness {
            values: Zeroizing::new(self.cells.advice.iter().map(value).collect()),
        };
        match self.run_sums(&mut witness) {
            None => Ok(witness),
            Some(row) => Err(Error::Unsatisfied(format!("running sum/row {row}"))),
        }
    }

    /// Fills the running sums from the other cells. Returns a row where one should be zero and is not.
    pub(super) fn run_sums(&self, witness: &mut Witness) -> Option<usize> {
        let (cells, tracks) = (&self.cells, self.shape.tracks);
        let positions = cells
            .advice
            .iter()
            .enumerate()
            .map(|(position, &(slot, row, _))| ((slot, row), position));
        let positions: HashMap<(Slot, usize), usize> = positions.collect();
        let cell = |slot, row| witness.values[positions[&(slot, row)]].0;
        let mut sums = Zeroizing::new(vec![Secret::default(); (cells.rows + 1) * tracks]);
        let mut zero = vec![false; cells.rows + 1];
        for &(setting, row, factor) in &cells.fixed {
            let (track, step) = match setting {
                Setting::Constant => (0, factor),
                Setting::Coefficient { track, operand } => {
                    (track, factor * cell(Slot::Operand(operand), row))
                }
                Setting::Shift { track, lane } => (
                    track,
                    -factor
                        * (cell(Slot::Half(lane), row).double() + cell(Slot::Parity(lane), row)),
                ),
                other => {
                    zero[row] |= other == Setting::Zero;
                    continue;
                }
            };
            sums[(row + 1) * tracks + usize::from(track)].0 += step;
        }
        let mut failure = None;
        for index in tracks..sums.len() {
            let sum = sums[index].0 + sums[index - tracks].0;
            let restart = zero[index / tracks];
            failure = failure.or((restart && sum != Fp::ZERO).then_some(index / tracks));
            sums[index].0 = if restart { Fp::ZERO } else { sum };
        }
        for (value, &(slot, row, _)) in witness.values.iter_mut().zip(&cells.advice) {
            if let Slot::Sum(track) = slot {
                *value = sums[row * tracks + usize::from(track)];
            }
        }
        failure
    }

    /// Each bit and element of the outputs, as the witness's cells have them.
    pub fn outputs(&self, witness: &Witness) -> Vec<Value> {
        self.cells
            .outputs
            .iter()
            .map(|&position| from_field(&witness.values[position].0))
            .collect()
    }

    /// The instance column of the [`Standalone`](super::Standalone) circuit: the outputs, and then
    /// the public inputs.
    pub fn public_signals(&self, witness: &Witness) -> Vec<Fp> {
        self.public_cells()
            .map(|position| witness.values[position].0)
            .collect()
    }

    pub(super) fn public_cells(&self) -> impl Iterator<Item = usize> + '_ {
        self.cells
            .outputs
            .iter()
            .chain(&self.cells.inputs[..self.cells.public_inputs])
            .copied()
    }
}
