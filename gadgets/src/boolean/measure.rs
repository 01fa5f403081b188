//! What a circuit costs an MPC or FHE engine.

use std::collections::BinaryHeap;

use super::{Circuit, Gate};

impl Circuit {
    /// The number of AND gates.
    pub fn ands(&self) -> usize {
        self.gates.iter().filter(|gate| gate.is_and()).count()
    }

    /// The number of XOR gates.
    pub fn xors(&self) -> usize {
        self.gates.len() - self.ands()
    }

    /// The most AND gates on a path from an input to an output.
    pub fn and_depth(&self) -> usize {
        let depths = self.depths(Gate::is_and);
        self.output_bits()
            .map(|bit| depths[bit.index()])
            .max()
            .unwrap_or(0) as usize
    }

    /// The steps of a schedule that does up to `lanes` ANDs at once, longest path first. This
    /// bounds the k-parallel multiplicative complexity.
    #[doc(hidden)]
    pub fn parallel_ands(&self, lanes: usize) -> usize {
        let readers = self.readers();
        let mut heights = vec![0; self.wires()];
        for (wire, gate) in self.numbered_gates().rev() {
            let above = readers[wire].iter().map(|&reader| heights[reader]).max();
            heights[wire] = above.unwrap_or(0) + usize::from(gate.is_and());
        }
        let mut missing = vec![2; self.wires()];
        let mut computed: Vec<usize> = (1..self.first_gate).collect();
        let (mut ready, mut steps) = (BinaryHeap::new(), 0);
        loop {
            while let Some(wire) = computed.pop() {
                for &reader in &readers[wire] {
                    missing[reader] -= 1;
                    match (missing[reader], self.is_and(reader)) {
                        (0, true) => ready.push((heights[reader], reader)),
                        (0, false) => computed.push(reader),
                        _ => {}
                    }
                }
            }
            if ready.is_empty() {
                return steps;
            }
            computed.extend((0..lanes.max(1)).map_while(|_| Some(ready.pop()?.1)));
            steps += 1;
        }
    }
}
