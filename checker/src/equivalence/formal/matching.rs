//! Feeds a core's functions to the sweep.

use keyproof_gadgets::hdl::{Aig, Literal, Node as Gate};

use super::drive::values;
use super::model;
use super::proof::Proof;
use crate::equivalence::sweep::{Node, Sweep};

/// A tree of XORs with more gates than this, such as a row of a matrix, is summed in one step.
const LONG_SUM: u32 = 32;

/// How far the sweep got.
#[derive(Default)]
pub struct Matching {
    /// Whether the core is never late and never shows an X.
    pub never_fails: bool,
    /// How many of the first round states are proved.
    pub states: usize,
    /// Why the rest is not proved, if it is not.
    pub mismatch: Option<String>,
    /// For each node of the graph, whether it is not worth asking a solver to change it.
    pub is_fixed: Vec<bool>,
}

impl Proof<'_> {
    pub fn sweep(&self) -> Matching {
        let Some(mut sweep) = Sweep::new(&model::with_states(self.claim.netlist)) else {
            let mismatch = Some("the cipher's S-boxes are too wide to look for".into());
            return Matching {
                mismatch,
                ..Matching::default()
            };
        };
        let (key, plaintext) = (sweep.inputs()[0].clone(), sweep.inputs()[1].clone());
        let (ciphertext, states) = (sweep.outputs()[0].clone(), sweep.outputs()[1..].to_vec());
        // Encryption is a permutation, so a core that undoes it on every plaintext decrypts.
        let (input, expected) = match self.claim.core.decrypts {
            true => (ciphertext, plaintext),
            false => (plaintext, ciphertext),
        };
        let mut roots: Vec<_> = self.run.signals().map(|signal| signal.value).collect();
        roots.push(self.failure);
        let nodes = translate(&self.aig, &roots, &[key, input].concat(), &mut sweep);
        let word =
            |bits: &[Literal]| -> Vec<_> { bits.iter().map(|&bit| at(&nodes, bit)).collect() };

        let never_fails = at(&nodes, self.failure) == Node::ZERO;
        let shown = self.run.states.iter().map(|state| word(&values(state)));
        let equal_states = shown
            .zip(&states)
            .take_while(|(theirs, ours)| theirs == *ours)
            .count();
        let output = word(&values(&self.run.output));
        let equal_bits = output
            .iter()
            .zip(&expected)
            .filter(|(theirs, ours)| theirs == ours)
            .count();
        let mismatch = if output != expected {
            let sbox = sweep
                .first_unmatched()
                .filter(|_| !self.claim.core.decrypts);
            let sbox =
                sbox.map(|sbox| format!(", and the first S-box that did not match is {sbox}"));
            Some(format!(
                "{equal_bits} of {} output bits match{}",
                expected.len(),
                sbox.unwrap_or_default()
            ))
        } else if equal_states < self.run.states.len() {
            Some(format!(
                "the state after round {} did not match",
                equal_states + 1
            ))
        } else {
            (!never_fails).then(|| "the output matches, but may be X or late".into())
        };
        Matching {
            never_fails,
            states: equal_states,
            is_fixed: nodes.iter().map(|node| node.constant().is_some()).collect(),
            mismatch,
        }
    }
}

fn at(nodes: &[Node], bit: Literal) -> Node {
    nodes[bit.node()].flip_if(bit.is_negated())
}

/// The sweep's node for each root, and for what it needs on the way.
fn translate(aig: &Aig, roots: &[Literal], variables: &[Node], sweep: &mut Sweep) -> Vec<Node> {
    let cone = aig.cone(roots);
    let is_inside = inside_long_sums(aig, roots, &cone);
    let mut nodes = vec![Node::ZERO; aig.size()];
    for &index in cone.iter().filter(|&&index| !is_inside[index]) {
        let gate = aig.node(index);
        let [a, b, c] = gate.operands().map(|bit| at(&nodes, bit));
        nodes[index] = match gate {
            Gate::Variable(number) => variables[number as usize],
            Gate::And(..) => sweep.and(a, b),
            Gate::Select(..) => sweep.mux(a, b, c),
            Gate::Xor(left, right) if !is_inside[left.node()] && !is_inside[right.node()] => {
                sweep.xor(a, b)
            }
            Gate::Xor(left, right) => {
                let (mut pending, mut terms) = (vec![left, right], Vec::new());
                while let Some(bit) = pending.pop() {
                    match is_inside[bit.node()] {
                        // The operands of an XOR are never negated.
                        true => pending.extend(&aig.node(bit.node()).operands()[..2]),
                        false => terms.push(at(&nodes, bit)),
                    }
                }
                sweep.xor_all(&terms)
            }
        };
    }
    nodes
}

/// The XORs that are read only by another, in a long tree of such.
fn inside_long_sums(aig: &Aig, roots: &[Literal], cone: &[usize]) -> Vec<bool> {
    let mut readers = vec![0u32; aig.size()];
    let operands = cone.iter().flat_map(|&index| aig.node(index).operands());
    operands
        .chain(roots.iter().copied())
        .for_each(|bit| readers[bit.node()] += 1);
    let sums = cone.iter().filter_map(|&index| match aig.node(index) {
        Gate::Xor(left, right) => Some((index, [left.node(), right.node()])),
        _ => None,
    });
    let mut sizes = vec![0; aig.size()];
    for (index, terms) in sums.clone() {
        let own = terms.iter().filter(|&&term| readers[term] == 1);
        sizes[index] = 1 + own.map(|&term| sizes[term]).sum::<u32>();
    }
    let mut is_inside = vec![false; aig.size()];
    for (index, terms) in sums.rev() {
        if is_inside[index] || sizes[index] > LONG_SUM {
            terms
                .into_iter()
                .for_each(|term| is_inside[term] = readers[term] == 1 && sizes[term] > 0);
        }
    }
    is_inside
}
