//! Replaces calls by copies of their callees' plans, with one key schedule for each key.

use std::collections::HashMap;
use std::sync::Arc;

use super::Callees;
use crate::netlist::{Bit, Element, Gate, Label, Netlist, Node, Renaming, Word};

/// Where each bit and element of one netlist went in another.
struct Map {
    bits: Vec<Bit>,
    elements: Vec<Element>,
}

impl Renaming for Map {
    fn bit(&mut self, bit: Bit) -> Bit {
        self.bits[bit.index()].flip_if(bit.is_negated())
    }

    fn element(&mut self, element: Element) -> Element {
        self.elements[element.0]
    }
}

impl Map {
    fn new(source: &Netlist) -> Self {
        Self {
            bits: vec![Bit::ZERO; source.bit_count],
            elements: vec![Element(0); source.element_count],
        }
    }

    fn bind(&mut self, ports: &[Word], words: &[Word]) {
        for (port, word) in ports.iter().zip(words) {
            for (from, &to) in port.bits().iter().zip(word.bits()) {
                self.bits[from.index()] = to;
            }
            if let (Some(from), Some(to)) = (port.element(), word.element()) {
                self.elements[from.0] = to;
            }
        }
    }

    fn define(
        &mut self,
        node: &Node,
        bits: impl Iterator<Item = Bit>,
        elements: impl Iterator<Item = Element>,
    ) {
        node.bits
            .clone()
            .zip(bits)
            .for_each(|(from, to)| self.bits[from] = to);
        node.elements
            .clone()
            .zip(elements)
            .for_each(|(from, to)| self.elements[from] = to);
    }

    fn copy(&mut self, node: &Node, label: Label, target: &mut Netlist) {
        target.label = label;
        match node.gate.map(self) {
            Gate::Xor(terms) => self.bits[node.bits.start] = target.xor(terms),
            gate => {
                let copy = target.push(gate);
                self.define(
                    node,
                    copy.bits.clone().map(Bit::at),
                    copy.elements.clone().map(Element),
                );
            }
        }
    }
}

pub(super) fn inline(caller: &Netlist, callees: &Callees) -> Netlist {
    let mut target = caller.with_same_inputs();
    let mut outer = Map::new(caller);
    outer.bind(&caller.inputs, &target.inputs);
    let mut scheduled: HashMap<_, Map> = HashMap::new();
    let mut calls: HashMap<&str, usize> = HashMap::new();
    for node in &caller.nodes {
        let Gate::Call(callee, inputs) = &node.gate else {
            outer.copy(node, node.label.clone(), &mut target);
            continue;
        };
        let plan = &callees[&Arc::as_ptr(callee)];
        let mut first_node = plan.key_nodes;
        let inner = scheduled
            .entry((Arc::as_ptr(callee), inputs.first()))
            .or_insert_with(|| {
                first_node = 0;
                Map::new(&plan.netlist)
            });
        let inputs: Vec<Word> = inputs.iter().map(|word| word.map(&mut outer)).collect();
        inner.bind(&plan.netlist.inputs, &inputs);

        let ordinal = calls.entry(node.label.step).or_default();
        let part: Arc<str> = format!("{} {ordinal}/{}", node.label, callee.label.part).into();
        *ordinal += 1;
        for inner_node in &plan.netlist.nodes[first_node..] {
            let label = Label {
                part: Arc::clone(&part),
                ..inner_node.label
            };
            inner.copy(inner_node, label, &mut target);
        }
        let outputs: Vec<Word> = plan.netlist.outputs.iter().map(|w| w.map(inner)).collect();
        let bits = outputs.iter().flat_map(Word::bits).copied();
        outer.define(node, bits, outputs.iter().filter_map(Word::element));
    }
    target.outputs = caller.outputs.iter().map(|w| w.map(&mut outer)).collect();
    target
}
