//! A circuit as a netlist for VOLE-in-the-head, where XOR is free and an AND costs one witness bit.
//!
//! Looking behind an AND for a table takes a thousand times as long as proving it. So the search
//! goes on only while it finds large S-boxes.

use std::sync::Arc;

use super::cover::Replacement;
use super::cuts::Cutter;
use super::window::{Graph, Window};
use crate::boolean::Circuit;
use crate::netlist::{Bit, Netlist};
use crate::tuning::{ImportTuning, Tuning};

impl Circuit {
    /// A netlist with the same ports and function, in time linear in the gates. The result is the
    /// same on every machine.
    #[doc(hidden)]
    pub fn to_vole_netlist(&self, name: &str, tuning: &'static Tuning) -> Netlist {
        let circuit = self.prepared(&tuning.import);
        let with = |tables| circuit.with_tables(Netlist::tuned(name, tuning), tables);
        with(circuit.large_tables(&tuning.import))
            .or_else(|_| with(Vec::new()))
            .expect("only a table can hide a wire")
    }

    /// From the last AND backwards, takes the window behind each that saves most.
    fn large_tables(&self, tuning: &ImportTuning) -> Vec<Replacement> {
        if self.ands() < tuning.least_saving {
            return Vec::new();
        }
        let (graph, cutter) = (Graph::new(self), Cutter::new(self, tuning.cone_gates));
        let mut taken = vec![false; self.wires()];
        let mut pinned = taken.clone();
        let (mut chosen, mut searches, mut saved) = (Vec::new(), 0, 0);
        for seed in (0..self.wires()).rev().filter(|&wire| self.is_and(wire)) {
            if searches >= tuning.free_searches + saved / tuning.bits_per_search {
                break;
            } else if taken[seed] {
                continue;
            }
            searches += 1;
            let candidate = |cut: Vec<usize>| {
                let window = graph.window(&cut, &taken, &pinned)?;
                window.gates.binary_search(&seed).ok()?;
                let ands = window.gates.iter().filter(|&&wire| self.is_and(wire));
                let outputs = window.table.as_ref().map_or(0, |table| table.output_bits());
                let saving = ands.count().saturating_sub(outputs);
                (saving >= tuning.bits_per_search).then_some((saving, cut, window))
            };
            let candidates = cutter.cuts(seed).into_iter().rev().filter_map(candidate);
            if let Some((saving, cut, window)) = candidates.max_by_key(|(saving, ..)| *saving)
                && let Some(table) = replacement(&cut, window)
            {
                table.gates.iter().for_each(|&wire| taken[wire] = true);
                cut.iter().for_each(|&leaf| pinned[leaf] = true);
                saved += saving;
                chosen.push(table);
            }
        }
        if saved < tuning.least_saving {
            chosen.clear();
        }
        chosen
    }
}

fn replacement(cut: &[usize], window: Window) -> Option<Replacement> {
    let leaves: Vec<Bit> = cut.iter().copied().map(Bit::at).collect();
    Some(Replacement {
        exports: window.sums(&leaves, window.table.as_ref())?,
        leaves,
        table: window.table.map(Arc::new),
        gates: window.gates,
    })
}
