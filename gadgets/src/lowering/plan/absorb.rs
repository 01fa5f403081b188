//! Removes the wire of an XOR whose readers all have room to do without it.
//!
//! An XOR of 7 terms costs what one of 4 does. A reader can replace a wire by that wire's own
//! terms, or by an earlier reader and the rest of that one's terms. So a key schedule made of
//! running sums needs only some of its wires: the others are each the XOR of two that remain.

use std::collections::{BTreeSet, HashSet};

use super::key_only::KeyOnly;
use super::share::{terms, toggled};
use super::{SMALL_TABLE_BITS, xor_cost};
use crate::netlist::{Bit, Gate, Netlist, Word};

/// Stands among a wire's readers for all those that cannot change: an output, a table, a long XOR.
const FIXED: usize = usize::MAX;

struct Absorber<'a> {
    netlist: &'a mut Netlist,
    /// The nodes that read each wire.
    readers: Vec<BTreeSet<usize>>,
    in_key_schedule: Vec<bool>,
    /// For each wire, the first small table that it enters or leaves, named by one of its wires.
    group: Vec<Option<usize>>,
}

/// No XOR that remains costs more than before, so this gains however often the plan is run.
pub(super) fn absorb_where_there_is_room(netlist: &mut Netlist) {
    for _ in 0..netlist.tuning.absorb_passes {
        let (count, mut absorber) = (netlist.nodes.len(), Absorber::new(netlist));
        // Going backwards spends the room on more wires than going forwards does.
        let mut absorbed: Vec<bool> = (0..count).rev().map(|n| absorber.absorb(n)).collect();
        netlist.nodes.retain(|_| absorbed.pop() == Some(false));
        if netlist.nodes.len() == count {
            break;
        }
    }
}

impl<'a> Absorber<'a> {
    fn new(netlist: &'a mut Netlist) -> Self {
        let mut readers = vec![BTreeSet::new(); netlist.bit_count];
        let mut group = vec![None; netlist.bit_count];
        let most = netlist.tuning.absorb_readers;
        for (position, node) in netlist.nodes.iter().enumerate() {
            let fixed = terms(netlist, position).len() > netlist.tuning.longest_shared_xor
                || !matches!(node.gate, Gate::Xor(_));
            for bit in node.gate.bit_operands() {
                let readers = &mut readers[bit.index()];
                let fixed = fixed || readers.len() >= most;
                readers.insert(if fixed { FIXED } else { position });
            }
            if let Gate::Table(table, inputs) = &node.gate
                && table.input_bits() <= SMALL_TABLE_BITS
            {
                let wires = inputs.iter().map(|bit| bit.index());
                for wire in wires.chain(node.bits.clone()) {
                    group[wire].get_or_insert(node.bits.start);
                }
            }
        }
        for bit in netlist.outputs.iter().flat_map(Word::bits) {
            readers[bit.index()].insert(FIXED);
        }
        let mut key_only = KeyOnly::new(netlist);
        Self {
            in_key_schedule: netlist.nodes.iter().map(|n| key_only.visit(n)).collect(),
            netlist,
            readers,
            group,
        }
    }

    /// Whether the node is an XOR that nothing reads any more.
    fn absorb(&mut self, node: usize) -> bool {
        let Some(rewritten) = self.without(node) else {
            return false;
        };
        for (reader, new) in rewritten.into_iter().chain([(node, Vec::new())]) {
            for bit in terms(self.netlist, reader) {
                self.readers[bit.index()].remove(&reader);
            }
            for bit in &new {
                self.readers[bit.index()].insert(reader);
            }
            self.netlist.nodes[reader].gate = Gate::Xor(new);
        }
        true
    }

    /// The terms of each reader once it no longer reads this node, if none then costs more.
    fn without(&self, node: usize) -> Option<Vec<(usize, Vec<Bit>)>> {
        let netlist = &*self.netlist;
        terms(netlist, node).first()?;
        let readers = &self.readers[netlist.nodes[node].bits.start];
        if readers.contains(&FIXED) || readers.len() > netlist.tuning.absorb_readers {
            return None;
        }
        let rewrite = |&reader: &usize| {
            let old = terms(netlist, reader);
            // An XOR's terms and its own wire add up to zero, so adding them changes no value.
            // Each of these holds the wire that is to go, and comes before the reader.
            let sources = [&node].into_iter().chain(readers.range(..reader));
            let new = sources
                .filter(|&&source| self.in_key_schedule[source] || !self.in_key_schedule[reader])
                .map(|&source| {
                    let wire = Bit::at(netlist.nodes[source].bits.start);
                    toggled(old, terms(netlist, source).iter().copied().chain([wire]))
                })
                .min_by_key(Vec::len)?;
            let fits = (2..=netlist.tuning.longest_shared_xor).contains(&new.len())
                && xor_cost(new.len()) <= xor_cost(self.weight(old));
            fits.then_some((reader, new))
        };
        readers.iter().map(rewrite).collect()
    }

    /// The terms that an XOR pays for, which counts each small table once.
    fn weight(&self, terms: &[Bit]) -> usize {
        let group = |bit: &Bit| self.group[bit.index()].unwrap_or(bit.index());
        terms.iter().map(group).collect::<HashSet<_>>().len()
    }
}
