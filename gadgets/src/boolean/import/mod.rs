//! Makes a circuit of gates cheap to prove: finds the tables in it, and flattens its XOR trees.
//!
//! 1. Repeated and dead gates are dropped. From circuit version 2, sums that hide an S-box's
//!    outputs are regrouped.
//! 2. Behind each AND, a maximum flow finds cuts of up to 8 wires. All that a cut determines becomes
//!    one table, where that is cheaper. Tables that differ only in the order and sign of their bits
//!    are shared, and at most 12 are kept.
//! 3. XOR trees are flattened.
//!
//! Every choice here affects cost alone. A table's entries are the values of the gates that it
//! replaces, on every input, and the lowerings are sound for any netlist.

mod canonical;
mod cover;
mod cuts;
mod flatten;
mod regroup;
mod vole;
mod window;

use std::collections::BTreeMap;

use super::{Circuit, renamed};
use crate::Error;
use crate::netlist::{Bit, Netlist, Word};
use crate::tuning::Tuning;
use cover::Replacement;

impl Circuit {
    /// A netlist with the same ports and function, arranged for few constraints. The result is the
    /// same on every machine.
    pub fn to_netlist(&self, name: &str) -> Result<Netlist, Error> {
        self.to_tuned_netlist(name, &Tuning::V1)
    }

    /// The same, as one circuit version arranges it.
    #[doc(hidden)]
    pub fn to_tuned_netlist(&self, name: &str, tuning: &'static Tuning) -> Result<Netlist, Error> {
        let circuit = self.prepared(&tuning.import);
        let replacements = cover::choose(&circuit, tuning);
        flatten::cheapest(&circuit.with_tables(Netlist::tuned(name, tuning), replacements)?)
    }

    /// Gate for gate, but for the replacements. What only replaced gates read is left dead.
    fn with_tables(
        &self,
        mut net: Netlist,
        replacements: Vec<Replacement>,
    ) -> Result<Netlist, Error> {
        let mut wires = vec![Bit::ZERO];
        self.input_widths
            .iter()
            .for_each(|&width| wires.extend(net.input_bits(width)));
        wires.resize(self.wires(), Bit::ZERO);

        let mut replaced = vec![false; self.wires()];
        let mut exported = replaced.clone();
        let mut reads: Vec<Bit> = self.output_bits().collect();
        let mut after_last_leaf: BTreeMap<usize, Vec<Replacement>> = BTreeMap::new();
        for replacement in replacements {
            replacement
                .gates
                .iter()
                .for_each(|&wire| replaced[wire] = true);
            replacement
                .exports
                .iter()
                .for_each(|(wire, _)| exported[*wire] = true);
            reads.extend(&replacement.leaves);
            let last = replacement.leaves.iter().map(|leaf| leaf.index()).max();
            after_last_leaf
                .entry(last.unwrap_or(0))
                .or_default()
                .push(replacement);
        }
        // A replaced gate that is read and not exported would stand for 0, and change the function.
        let kept = (0..self.wires())
            .filter(|&wire| !replaced[wire])
            .filter_map(|wire| self.gate(wire));
        reads.extend(kept.flat_map(|gate| gate.operands));
        if reads
            .iter()
            .any(|bit| replaced[bit.index()] && !exported[bit.index()])
        {
            return Err(Error::Table(
                "a table hides a wire that is still read".into(),
            ));
        }
        for wire in 0..self.wires() {
            if let Some(gate) = self.gate(wire).filter(|_| !replaced[wire]) {
                let [a, b] = gate.operands.map(|bit| renamed(&wires, bit));
                wires[wire] = match gate.is_and() {
                    true => net.step("AND").and(a, b),
                    false => net.xor([a, b]),
                };
            }
            for replacement in after_last_leaf.remove(&wire).unwrap_or_default() {
                let mut terms = vec![Bit::ONE];
                terms.extend(replacement.leaves.iter().map(|&leaf| renamed(&wires, leaf)));
                if let Some(table) = &replacement.table {
                    terms.extend(net.step("table").lookup(table, &terms[1..]));
                }
                for (export, chosen) in replacement.exports {
                    wires[export] = net.xor(chosen.into_iter().map(|term| terms[term]));
                }
            }
        }
        for bits in self.renamed_outputs(&wires) {
            net.output(Word::Bits(bits));
        }
        Ok(net)
    }
}
