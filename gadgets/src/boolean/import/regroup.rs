//! Gives an S-box its outputs back, where a circuit's maker has mixed them into the next sums.
//!
//! An optimiser writes `key + (a + b)` as `(key + a) + b`. Then `a` and `b` both leave the S-box,
//! which has too many outputs for a table. Such a sum is regrouped with the S-box's terms first.
//! Only the order of the terms in a sum changes, so the function cannot.

use std::collections::BTreeMap;

use super::cuts::Cutter;
use super::window::Graph;
use crate::boolean::{Circuit, renamed};
use crate::netlist::Bit;
use crate::tuning::ImportTuning;

impl Circuit {
    /// The circuit in which tables are sought.
    pub(super) fn prepared(&self, tuning: &ImportTuning) -> Self {
        let circuit = self.simplified();
        let owners = circuit.crowded_windows(tuning);
        match owners.iter().any(Option::is_some) {
            true => circuit.regrouped(&owners).simplified(),
            false => circuit,
        }
    }

    /// For each gate in a large window that has too many outputs, that window's last AND.
    fn crowded_windows(&self, tuning: &ImportTuning) -> Vec<Option<usize>> {
        let mut searches = tuning.regroup_searches;
        if searches == 0 {
            return Vec::new();
        }
        let (graph, cutter) = (Graph::new(self), Cutter::new(self, tuning.cone_gates));
        let (mut owners, mut taken) = (vec![None; self.wires()], vec![false; self.wires()]);
        let pinned = taken.clone();
        for seed in (0..self.wires()).rev().filter(|&wire| self.is_and(wire)) {
            if searches == 0 {
                break;
            } else if taken[seed] {
                continue;
            }
            searches -= 1;
            let candidate = |cut: Vec<usize>| {
                let mut gates = graph.truths(&cut, &taken)?;
                gates.retain(|wire, _| !cut.contains(wire));
                let ands = gates.keys().filter(|&&wire| self.is_and(wire)).count();
                (gates.contains_key(&seed) && ands >= tuning.regroup_ands)
                    .then_some((ands, cut, gates))
            };
            let candidates = cutter.cuts(seed).into_iter().rev().filter_map(candidate);
            if let Some((ands, cut, gates)) = candidates.max_by_key(|(ands, ..)| *ands) {
                let owner = graph
                    .window(&cut, &taken, &pinned)
                    .is_none()
                    .then_some(seed);
                for wire in gates.into_keys() {
                    (taken[wire], owners[wire]) = (true, owner);
                }
                searches += ands;
            }
        }
        owners
    }

    /// In each tree of XORs outside the windows, first adds up the terms that one window gives.
    fn regrouped(&self, owners: &[Option<usize>]) -> Self {
        let is_outer_xor = |wire: usize| {
            owners[wire].is_none() && self.gate(wire).is_some_and(|gate| !gate.is_and())
        };
        let is_branch = |(wire, readers): (usize, &Vec<usize>)| {
            is_outer_xor(wire) && matches!(readers[..], [only] if is_outer_xor(only))
        };
        let mut branches: Vec<bool> = self.readers().iter().enumerate().map(is_branch).collect();
        self.output_bits()
            .for_each(|bit| branches[bit.index()] = false);

        let mut copy = Self::new(&self.input_widths);
        let mut wires: Vec<Bit> = (0..self.first_gate).map(Bit::at).collect();
        for (wire, gate) in self.numbered_gates() {
            let mut groups: BTreeMap<Option<usize>, Vec<Bit>> = BTreeMap::new();
            if is_outer_xor(wire) && !branches[wire] {
                let mut waiting = gate.operands.to_vec();
                while let Some(term) = waiting.pop().map(Bit::index) {
                    match self.gate(term).filter(|_| branches[term]) {
                        Some(branch) => waiting.extend(branch.operands),
                        None => groups.entry(owners[term]).or_default().push(wires[term]),
                    }
                }
            }
            let is_split = groups.range(Some(0)..).any(|(_, terms)| terms.len() > 1);
            wires.push(if is_split {
                let sums: Vec<Bit> = groups.into_values().map(|terms| copy.sum(terms)).collect();
                copy.sum(sums)
            } else {
                copy.apply(
                    gate.operation,
                    gate.operands.map(|bit| renamed(&wires, bit)),
                )
            });
        }
        copy.outputs = self.renamed_outputs(&wires);
        copy
    }
}
