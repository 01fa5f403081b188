//! Finds the key schedule: whatever depends on a netlist's first input alone.

use crate::netlist::{Netlist, Node, Word};

pub(super) struct KeyOnly {
    bits: Vec<bool>,
    elements: Vec<bool>,
}

impl KeyOnly {
    pub(super) fn new(netlist: &Netlist) -> Self {
        let mut bits = vec![false; netlist.bit_count];
        let mut elements = vec![false; netlist.element_count];
        bits[0] = true;
        match netlist.inputs.first() {
            Some(Word::Bits(key)) => key.iter().for_each(|bit| bits[bit.index()] = true),
            Some(Word::Element(key)) => elements[key.0] = true,
            None => {}
        }
        Self { bits, elements }
    }

    pub(super) fn has_bit(&self, index: usize) -> bool {
        self.bits[index]
    }

    /// Takes in the next node, and says whether it belongs to the key schedule.
    pub(super) fn visit(&mut self, node: &Node) -> bool {
        let key_only = node.gate.bit_operands().all(|bit| self.bits[bit.index()])
            && node
                .gate
                .element_operands()
                .iter()
                .all(|e| self.elements[e.0]);
        for (flags, defined) in [
            (&mut self.bits, node.bits.clone()),
            (&mut self.elements, node.elements.clone()),
        ] {
            flags.resize(flags.len().max(defined.end), false);
            flags[defined].fill(key_only);
        }
        key_only
    }
}

/// Puts the key schedule's nodes first, and returns how many they are.
pub(super) fn move_to_front(netlist: &mut Netlist) -> usize {
    let mut key_only = KeyOnly::new(netlist);
    let nodes = std::mem::take(&mut netlist.nodes).into_iter();
    let (schedule, rest): (Vec<_>, Vec<_>) = nodes.partition(|node| key_only.visit(node));
    let count = schedule.len();
    netlist.nodes = schedule;
    netlist.nodes.extend(rest);
    count
}
