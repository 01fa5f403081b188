//! Gives each bit its node in the sweep, from the inputs onwards.

use std::collections::VecDeque;

use super::ranges::Function;
use super::wires::{Kind, Wires};
use super::{Check, Gate, Parity};
use crate::audit::form::Wire;
use crate::equivalence::sweep::{Node, Sweep};

pub struct Nodes<'a> {
    wires: &'a Wires<'a>,
    sweep: &'a mut Sweep,
    nodes: Vec<Option<Node>>,
}

impl<'a> Nodes<'a> {
    pub fn new(wires: &'a Wires<'a>, sweep: &'a mut Sweep) -> Self {
        Self {
            wires,
            sweep,
            nodes: vec![None; wires.kinds.len()],
        }
    }

    /// Binds an input bit, which must be a free bit that no other input has, or its negation.
    pub fn start(&mut self, input: &Function, atom: Node) -> bool {
        match (&input.support[..], &input.truth[..]) {
            (&[bit], &[flip, other]) if flip != other && self.is_open(bit) => {
                self.nodes[bit] = Some(atom.flip_if(flip));
                true
            }
            _ => false,
        }
    }

    /// A bit that has no node counts as unknown.
    pub fn of(&mut self, function: &Function) -> Node {
        let node = |&bit: &Wire| self.nodes[bit].unwrap_or_else(|| self.sweep.unknown());
        let inputs: Vec<Node> = function.support.iter().map(node).collect();
        self.sweep.table(&inputs, &|row| function.truth[row])
    }

    /// Runs every gate and check that it can, and counts the checks that are not then known to hold.
    pub fn follow(&mut self, checks: &[Check]) -> usize {
        let gates = &self.wires.gates;
        // The steps are the checks, and then the gates.
        let reads = |step: usize| match checks.get(step) {
            Some(Check::Even(Parity { bits, .. }) | Check::Listed { bits, .. }) => vec![bits],
            None => {
                let operands = gates[step - checks.len()].operands.iter();
                operands.map(|operand| &operand.bits).collect()
            }
        };
        let steps = checks.len() + gates.len();
        let (mut readers, mut missing) = (vec![Vec::new(); self.nodes.len()], vec![0; steps]);
        for (step, missing) in missing.iter_mut().enumerate() {
            let bits = reads(step).into_iter().flatten();
            for &bit in bits.filter(|&&bit| self.nodes[bit].is_none()) {
                readers[bit].push(step);
                *missing += 1;
            }
        }
        let (mut queue, mut done): (VecDeque<usize>, _) =
            ((0..steps).collect(), vec![false; steps]);
        while let Some(step) = queue.pop_front() {
            let found = match checks.get(step) {
                _ if done[step] => None,
                Some(Check::Even(parity)) if missing[step] <= 1 => self.make_even(parity),
                Some(Check::Listed { bits, flips, rows }) => self.look_up(bits, *flips, rows),
                None if missing[step] == 0 => Some(self.gate(&gates[step - checks.len()])),
                _ => None,
            };
            done[step] |= found.is_some();
            for (bit, node) in found.into_iter().flatten() {
                self.nodes[bit] = Some(node);
                for &reader in &readers[bit] {
                    missing[reader] -= 1;
                    let is_listed = matches!(checks.get(reader), Some(Check::Listed { .. }));
                    queue.extend((is_listed || missing[reader] <= 1).then_some(reader));
                }
            }
        }
        done[..checks.len()].iter().filter(|&&done| !done).count()
    }

    /// Whether a check may choose this bit's value.
    fn is_open(&self, bit: Wire) -> bool {
        matches!(self.wires.kinds[bit], Kind::Ranged(1)) && self.nodes[bit].is_none()
    }

    /// The XOR of those of its bits that have nodes.
    fn known_part(&mut self, parity: &Parity) -> Node {
        let nodes = parity.bits.iter().filter_map(|&bit| self.nodes[bit]);
        let nodes: Vec<Node> = nodes.collect();
        self.sweep.xor_all(&nodes).flip_if(parity.flip)
    }

    fn gate(&mut self, gate: &Gate) -> Vec<(Wire, Node)> {
        let operands: Vec<Node> = gate.operands.iter().map(|p| self.known_part(p)).collect();
        let value = |row: usize| gate.truth >> row & 1 == 1;
        vec![(gate.output, self.sweep.table(&operands, &value))]
    }

    /// At most one of its bits has no node.
    fn make_even(&mut self, parity: &Parity) -> Option<Vec<(Wire, Node)>> {
        match parity.bits.iter().find(|&&bit| self.nodes[bit].is_none()) {
            Some(&bit) if self.is_open(bit) => Some(vec![(bit, self.known_part(parity))]),
            Some(_) => None,
            None => (self.known_part(parity) == Node::ZERO).then(Vec::new),
        }
    }

    /// Gives the other bits their nodes, if each setting of those that have one is in just one row.
    fn look_up(
        &mut self,
        bits: &[Wire],
        flips: usize,
        rows: &[usize],
    ) -> Option<Vec<(Wire, Node)>> {
        let has_node = |&place: &usize| self.nodes[bits[place]].is_some();
        let (known, open): (Vec<usize>, Vec<usize>) = (0..bits.len()).partition(has_node);
        let inputs: Vec<Node> = bits.iter().filter_map(|&bit| self.nodes[bit]).collect();
        if open.is_empty() {
            let is_listed = |row: usize| rows.binary_search(&(row ^ flips)).is_ok();
            return (self.sweep.table(&inputs, &is_listed) == Node::ONE).then(Vec::new);
        }
        if rows.len() != 1 << known.len() || !open.iter().all(|&place| self.is_open(bits[place])) {
            return None;
        }
        let mut entries = vec![None; rows.len()];
        for row in rows.iter().map(|row| row ^ flips) {
            entries[known.iter().rfold(0, |x, place| x << 1 | row >> place & 1)] = Some(row);
        }
        let entries: Vec<usize> = entries.into_iter().collect::<Option<_>>()?;
        let output = |place: usize| {
            let value = |x: usize| entries[x] >> place & 1 == 1;
            (bits[place], self.sweep.table(&inputs, &value))
        };
        Some(open.into_iter().map(output).collect())
    }
}
