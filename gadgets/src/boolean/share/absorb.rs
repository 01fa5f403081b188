//! Saves the XOR of a product with one of its own factors: xy + y is (x + 1)y.

use super::{Circuit, renamed};
use crate::netlist::Bit;

/// A product that anything else reads is left alone, so the ANDs that are needed do not grow.
pub(super) fn with_absorbed_factors(circuit: &Circuit) -> Circuit {
    let mut readers = vec![0u32; circuit.wires()];
    let operands = circuit.gates.iter().flat_map(|gate| gate.operands);
    for bit in operands.chain(circuit.output_bits()) {
        readers[bit.index()] += 1;
    }
    // The factors of `product`, with `term`'s wire second.
    let factors = |product: Bit, term: Bit| {
        let gate = circuit.gate(product.index())?;
        let [a, b] = (gate.is_and() && readers[product.index()] == 1).then_some(gate.operands)?;
        let mut orders = [[a, b], [b, a]].into_iter();
        orders.find(|[_, y]| y.index() == term.index())
    };
    let mut copy = Circuit::new(&circuit.input_widths);
    let mut wires: Vec<Bit> = (0..circuit.wires()).map(Bit::at).collect();
    for (wire, gate) in circuit.numbered_gates() {
        let [a, b] = gate.operands;
        wires[wire] = match factors(a, b).or(factors(b, a)).filter(|_| !gate.is_and()) {
            // No operand of an XOR is negated, so the term is y, or y + 1 if y is negated.
            Some([x, y]) => {
                (copy.and(!renamed(&wires, x), renamed(&wires, y))).flip_if(y.is_negated())
            }
            None => copy.apply(gate.operation, [a, b].map(|bit| renamed(&wires, bit))),
        };
    }
    copy.outputs = circuit.renamed_outputs(&wires);
    copy
}
