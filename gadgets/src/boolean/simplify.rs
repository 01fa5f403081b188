//! Drops repeated and dead gates.

use std::collections::HashMap;

use super::{Circuit, renamed};
use crate::netlist::Bit;

impl Circuit {
    /// The same function, with no gate repeated and none that the outputs do not need.
    pub(super) fn simplified(&self) -> Self {
        let merged = self.without_repeats();
        // Folding a repeat can leave its operands unused.
        merged.without_repeats()
    }

    fn without_repeats(&self) -> Self {
        let mut needed = vec![false; self.wires()];
        self.output_bits()
            .for_each(|bit| needed[bit.index()] = true);
        for (wire, gate) in self.numbered_gates().rev() {
            for operand in gate.operands {
                needed[operand.index()] |= needed[wire];
            }
        }
        let (mut copy, mut seen) = (Self::new(&self.input_widths), HashMap::new());
        let mut wires: Vec<Bit> = (0..self.wires()).map(Bit::at).collect();
        for (wire, gate) in self.numbered_gates().filter(|&(wire, _)| needed[wire]) {
            let fresh = copy.wires();
            wires[wire] = copy.apply(gate.operation, gate.operands.map(|b| renamed(&wires, b)));
            if let Some(made) = copy.gate(fresh) {
                let first = *seen.entry(made).or_insert(fresh);
                if first != fresh {
                    copy.gates.pop();
                    wires[wire] = Bit::at(first).flip_if(wires[wire].is_negated());
                }
            }
        }
        copy.outputs = self.renamed_outputs(&wires);
        copy
    }
}
