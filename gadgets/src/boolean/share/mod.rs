//! Shares sub-sums among a circuit's XORs, for engines in which an XOR is not free.
//!
//! Every wire is a sum of inputs and ANDs. Each of those gets a random label of 128 bits, so that
//! two wires are the same sum if they have the same label. The labels come from the circuit's own
//! hash, so a circuit cannot be written to make two of them collide.

mod absorb;
mod graph;
mod pairs;
mod walk;

use std::collections::HashMap;

use super::{Circuit, MAX_GATES, renamed};
use crate::Error;
use crate::netlist::Bit;
use graph::{Graph, Kind, Label};

/// The room for other ranks between those of two gates.
const RANK_GAP: u64 = 1 << 40;

impl Circuit {
    /// The same function with fewer XORs, as far as a bounded search finds. The ANDs and their
    /// depth never grow. The result is the same on every machine, but may change between releases.
    #[doc(hidden)]
    pub fn with_shared_xors(&self) -> Result<Self, Error> {
        if self.gates.len() > MAX_GATES {
            let reason = format!("XORs are shared in at most {MAX_GATES} gates");
            return Err(Error::TooLarge(reason));
        }
        let absorbed = absorb::with_absorbed_factors(&self.simplified());
        let paired = pairs::with_shared_pairs(&absorbed.simplified());
        let mut shared = Shared::new(&paired.simplified());
        walk::walk(&mut shared.graph);
        Ok(shared.into_circuit(&self.input_widths).simplified())
    }
}

/// A circuit as a graph. A [`Bit`] here names a node, and the first nodes are the circuit's
/// constant and inputs.
struct Shared {
    graph: Graph,
    /// The operands of each AND, with their signs.
    factors: HashMap<usize, [Bit; 2]>,
    outputs: Vec<Vec<Bit>>,
}

impl Shared {
    fn new(circuit: &Circuit) -> Self {
        let mut hasher = blake3::Hasher::new();
        circuit
            .write_bristol(&mut hasher)
            .expect("hashing cannot fail");
        let mut stream = hasher.finalize_xof();
        let mut fresh_label = || {
            let mut bytes = [0; 16];
            stream.fill(&mut bytes);
            Label::from_le_bytes(bytes)
        };
        let (mut graph, mut factors) = (Graph::default(), HashMap::new());
        let mut wires = Vec::with_capacity(circuit.wires());
        for wire in 0..circuit.first_gate {
            let label = if wire == 0 { 0 } else { fresh_label() };
            wires.push(Bit::at(graph.add(Kind::Input, label, [0; 2], 0)));
        }
        for (wire, gate) in circuit.numbered_gates() {
            let bits = gate.operands.map(|bit| renamed(&wires, bit));
            let (operands, rank) = (bits.map(Bit::index), wire as u64 * RANK_GAP);
            let node = if gate.is_and() {
                let node = graph.add(Kind::And, fresh_label(), operands, rank);
                factors.insert(node, bits);
                node
            } else {
                let [a, b] = operands.map(|operand| &graph.nodes[operand]);
                let (label, depth) = (a.label ^ b.label, a.depth.max(b.depth));
                let known = graph.find(label).filter(|&n| graph.nodes[n].depth <= depth);
                known.unwrap_or_else(|| graph.add(Kind::Xor, label, operands, rank))
            };
            wires.push(Bit::at(node));
        }
        for bit in circuit.output_bits() {
            graph.nodes[wires[bit.index()].index()].is_output = true;
        }
        Self {
            graph,
            factors,
            outputs: circuit.renamed_outputs(&wires),
        }
    }

    fn into_circuit(self, input_widths: &[usize]) -> Circuit {
        let (nodes, mut circuit) = (&self.graph.nodes, Circuit::new(input_widths));
        let mut order: Vec<usize> = (circuit.first_gate..nodes.len()).collect();
        order.sort_by_key(|&index| nodes[index].rank);
        let mut wires: Vec<Bit> = (0..nodes.len()).map(Bit::at).collect();
        for index in order {
            wires[index] = match nodes[index].kind {
                Kind::And => {
                    let [a, b] = self.factors[&index].map(|bit| renamed(&wires, bit));
                    circuit.and(a, b)
                }
                Kind::Xor => circuit.sum(nodes[index].operands.map(|operand| wires[operand])),
                Kind::Input | Kind::Spare => continue,
            };
        }
        for bits in &self.outputs {
            circuit.output(bits.iter().map(|&bit| renamed(&wires, bit)).collect());
        }
        circuit
    }
}
