//! Straight-line steps over numbered wires, and what runs them.

use std::ops::{BitXor, Range};
use std::sync::Arc;

use keyproof_ciphers::BitMatrix;
use zeroize::DefaultIsZeroes;

use super::inversion::NORM_BITS;
use super::rule::{Relation, Rule};
use crate::netlist::Bit;

/// The most inputs, outputs and norm bits of one table.
const MAX_VARIABLES: usize = 20;

/// Gives the wires their meaning: bits when a witness is made, and field elements when it is
/// checked.
pub trait Machine {
    /// A wire's value. The default is zero, and `^` adds.
    type Wire: DefaultIsZeroes + BitXor<Output = Self::Wire>;

    /// Whether it is given a witness, or makes one.
    const CHECKS: bool;

    /// Zero or one, in constant time.
    fn constant(bit: bool) -> Self::Wire;

    /// These wires are the witness bits from `position` on. A machine that checks sets them, before
    /// they are read. One that does not gets them after they are computed.
    fn commit(&mut self, position: usize, committed: &[u32], wires: &mut [Self::Wire]);

    /// One table. Its variables are its inputs, its outputs and any norm. A machine that checks is
    /// given those that are committed, and any other only the inputs. It sets the rest.
    fn table(&mut self, check: Check, variables: &mut [Self::Wire]);
}

/// A table in its place.
#[derive(Clone, Copy)]
pub struct Check<'a> {
    pub(super) rule: &'a Rule,
    /// Whether the norm is committed in place of the outputs.
    pub by_norm: bool,
    /// The constraint that its equations are added to.
    pub constraint: usize,
    /// Equation k is multiplied by x^(`shift` + k).
    pub shift: u8,
}

impl<'a> Check<'a> {
    /// What is to be checked.
    #[inline]
    pub fn relation(self) -> &'a Relation {
        &self.rule.relation
    }
}

pub(super) enum Step {
    /// A negated target gets the negated sum. No term is negated or constant.
    Sum {
        target: Bit,
        terms: Range<u32>,
    },
    Product(Box<Product>),
    Lookup(Lookup),
}

/// A dense matrix.
pub(super) struct Product {
    pub(super) matrix: Arc<BitMatrix>,
    pub(super) inputs: Vec<Bit>,
    pub(super) targets: Vec<Bit>,
}

pub(super) struct Lookup {
    pub(super) rule: Arc<Rule>,
    /// Where its inputs start among the operands.
    pub(super) inputs: u32,
    /// The first wire of its outputs, and of its norm.
    pub(super) outputs: u32,
    pub(super) norm: Option<u32>,
    pub(super) constraint: u32,
    pub(super) shift: u8,
}

#[derive(Default)]
pub(super) struct Code {
    pub(super) steps: Vec<Step>,
    pub(super) operands: Vec<Bit>,
}

/// The room that steps work in. It holds secrets, so its owner wipes it.
#[derive(Clone, Copy, Default)]
pub(super) struct Scratch<W> {
    variables: [W; MAX_VARIABLES],
    /// All the sums of each four of 64 columns.
    sums: [[W; 16]; 16],
}

impl<W: DefaultIsZeroes> DefaultIsZeroes for Scratch<W> {}

impl Code {
    pub(super) fn sum(&mut self, mut target: Bit, terms: impl IntoIterator<Item = Bit>) {
        let start = self.operands.len() as u32;
        for term in terms {
            target = target.flip_if(term.is_negated());
            if term.index() != 0 {
                self.operands.push(Bit::at(term.index()));
            }
        }
        let terms = start..self.operands.len() as u32;
        self.steps.push(Step::Sum { target, terms });
    }

    /// Row by row if the matrix is sparse. The choice affects speed alone.
    pub(super) fn product(&mut self, matrix: &Arc<BitMatrix>, inputs: &[Bit], targets: Vec<Bit>) {
        let words = (0..matrix.rows()).flat_map(|row| matrix.row(row));
        let ones: u64 = words.map(|word| u64::from(word.count_ones())).sum();
        let dense_cost = (16 + matrix.rows() as u64) * 8 * matrix.columns().div_ceil(64) as u64;
        if ones > dense_cost {
            return self.steps.push(Step::Product(Box::new(Product {
                matrix: Arc::clone(matrix),
                inputs: inputs.to_vec(),
                targets,
            })));
        }
        for (row, target) in targets.into_iter().enumerate() {
            self.sum(target, matrix.ones(row).map(|column| inputs[column]));
        }
    }

    #[inline]
    pub(super) fn terms(&self, terms: &Range<u32>) -> &[Bit] {
        &self.operands[terms.start as usize..terms.end as usize]
    }

    /// Runs some of the steps. Their constraints are numbered from `first_constraint`.
    pub(super) fn run<M: Machine>(
        &self,
        steps: Range<usize>,
        first_constraint: usize,
        machine: &mut M,
        wires: &mut [M::Wire],
        scratch: &mut Scratch<M::Wire>,
    ) {
        for step in &self.steps[steps] {
            match step {
                Step::Sum { target, terms } => {
                    let terms = self.terms(terms).iter();
                    let flip = M::constant(target.is_negated());
                    wires[target.index()] = terms.fold(flip, |sum, term| sum ^ wires[term.index()]);
                }
                Step::Product(product) => product.run::<M>(wires, &mut scratch.sums),
                Step::Lookup(lookup) => {
                    let check = Check {
                        rule: &lookup.rule,
                        by_norm: lookup.norm.is_some(),
                        constraint: first_constraint + lookup.constraint as usize,
                        shift: lookup.shift,
                    };
                    let inputs = &self.operands[lookup.inputs as usize..][..check.rule.inputs];
                    let outputs = (lookup.outputs as usize..).take(check.rule.outputs);
                    let norm = lookup.norm.map_or(0, |first| first as usize);
                    let results =
                        outputs.chain(norm..norm + NORM_BITS * usize::from(check.by_norm));
                    let variables = &mut scratch.variables;
                    for (variable, &input) in variables.iter_mut().zip(inputs) {
                        *variable = read::<M>(wires, input);
                    }
                    for (wire, variable) in results.clone().zip(&mut variables[inputs.len()..]) {
                        *variable = wires[wire];
                    }
                    machine.table(check, variables);
                    for (wire, variable) in results.zip(&variables[inputs.len()..]) {
                        wires[wire] = *variable;
                    }
                }
            }
        }
    }
}

impl Product {
    /// The method of the four Russians. The matrix, which is public, indexes the sums.
    fn run<M: Machine>(&self, wires: &mut [M::Wire], sums: &mut [[M::Wire; 16]; 16]) {
        for target in &self.targets {
            wires[target.index()] = M::constant(target.is_negated());
        }
        for (place, columns) in self.inputs.chunks(64).enumerate() {
            for (sums, four) in sums.iter_mut().zip(columns.chunks(4)) {
                for (bit, &input) in four.iter().enumerate() {
                    let value = read::<M>(wires, input);
                    let (without, with) = sums.split_at_mut(1 << bit);
                    for (with, &without) in with.iter_mut().zip(&*without) {
                        *with = without ^ value;
                    }
                }
            }
            for (row, target) in self.targets.iter().enumerate() {
                let word = self.matrix.row(row)[place];
                let wire = &mut wires[target.index()];
                *wire = (0..16).fold(*wire, |sum, i| {
                    sum ^ sums[i][(word >> (4 * i) & 15) as usize]
                });
            }
        }
    }
}

#[inline]
pub(super) fn read<M: Machine>(wires: &[M::Wire], bit: Bit) -> M::Wire {
    wires[bit.index()] ^ M::constant(bit.is_negated())
}
