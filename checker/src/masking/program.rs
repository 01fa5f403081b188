//! An S-box as a list of gadgets, which is the same for any number of shares.

use std::collections::{BTreeSet, HashMap};

use keyproof_gadgets::boolean::Circuit;

use super::gadget::{Gadget, Operation};

/// Where a sharing is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The public sharing (1, 0, ..., 0).
    One,
    In(usize),
    Work(usize),
    Out(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The XOR of any number of operands, share by share. With one operand it is a copy.
    Sum,
    Refresh,
    And,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub operands: Vec<Place>,
    pub target: Place,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub inputs: usize,
    pub outputs: usize,
    pub steps: Vec<Step>,
}

impl Program {
    /// Each AND becomes an ISW multiplication, after a refresh if its factors share a source.
    /// Only copies touch `In` and `Out`, and all of `In` is read first, so the two may overlap.
    pub fn new(circuit: &Circuit) -> Self {
        let inputs = circuit.input_widths().iter().sum();
        let (factors, outputs) = circuit.factors_and_outputs();
        let mut program = Self {
            inputs,
            outputs: outputs.len(),
            steps: Vec::new(),
        };
        // The inputs and the products keep their places, and three more are reused.
        let [left, right, fresh] = [0, 1, 2].map(|i| Place::Work(inputs + factors.len() + i));
        for input in 0..inputs {
            program.push(Action::Sum, vec![Place::In(input)], Place::Work(input));
        }
        // Each product is a source. The inputs are one together, since a caller may have computed
        // them from each other. The constant is none.
        let sources = |sum: &BTreeSet<usize>| -> BTreeSet<usize> {
            sum.range(1..).map(|&member| member.max(inputs)).collect()
        };
        for (product, [g, h]) in (inputs..).zip(&factors) {
            let (a, mut b) = (program.sum(g, left), program.sum(h, right));
            if !sources(g).is_disjoint(&sources(h)) {
                b = program.push(Action::Refresh, vec![b], fresh);
            }
            program.push(Action::And, vec![a, b], Place::Work(product));
        }
        for (output, sum) in outputs.iter().enumerate() {
            let value = program.sum(sum, left);
            program.push(Action::Sum, vec![value], Place::Out(output));
        }
        program
    }

    /// Where a sum of the basis can be read: in `spare`, unless it is a single member.
    fn sum(&mut self, members: &BTreeSet<usize>, spare: Place) -> Place {
        let place = |member: &usize| member.checked_sub(1).map_or(Place::One, Place::Work);
        let terms: Vec<Place> = members.iter().map(place).collect();
        match terms[..] {
            [only] => only,
            _ => self.push(Action::Sum, terms, spare),
        }
    }

    pub fn push(&mut self, action: Action, operands: Vec<Place>, target: Place) -> Place {
        self.steps.push(Step {
            action,
            operands,
            target,
        });
        target
    }

    pub fn count(&self, action: Action) -> usize {
        let steps = self.steps.iter();
        steps.filter(|step| step.action == action).count()
    }

    /// Every operation that the C performs, in order, as one gadget.
    pub fn unrolled(&self, shares: usize) -> Gadget {
        let mut whole = Gadget::new(self.inputs, shares);
        let mut held: HashMap<Place, Vec<usize>> = (0..self.inputs)
            .map(|input| (Place::In(input), whole.operand(input)))
            .collect();
        let one = (0..shares).map(|i| whole.push(Operation::Constant(i == 0)));
        held.insert(Place::One, one.collect());
        let (and, refresh) = (Gadget::and(shares), Gadget::refresh(shares));
        for step in &self.steps {
            let operands: Vec<&[usize]> = step.operands.iter().map(|p| &held[p][..]).collect();
            let mut copy_in = |gadget: &Gadget, words| gadget.run(words, |op| whole.push(op));
            let result = match step.action {
                Action::And => copy_in(&and, operands.concat()),
                Action::Refresh => copy_in(&refresh, operands.concat()),
                Action::Sum => {
                    let sum = Gadget::sum(operands.len());
                    let terms = |i: usize| operands.iter().map(|term| term[i]).collect();
                    (0..shares).flat_map(|i| copy_in(&sum, terms(i))).collect()
                }
            };
            held.insert(step.target, result);
        }
        whole.results = (0..self.outputs)
            .flat_map(|output| held[&Place::Out(output)].clone())
            .collect();
        whole
    }
}
