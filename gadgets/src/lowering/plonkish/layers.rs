//! Sorts a plan's XORs into layers, whose members tend to read the same bits.

use std::collections::{BTreeMap, HashMap};

use crate::netlist::{Bit, Gate, Netlist};

/// One XOR: the bit that it defines, and its terms.
pub(super) type Xor<'a> = (Bit, &'a [Bit]);

pub(super) struct Layers<'a> {
    layers: Vec<Vec<Xor<'a>>>,
    bit_count: usize,
}

/// XORs that share one stretch of the running sums.
pub(super) struct Group<'a> {
    pub(super) xors: &'a [Xor<'a>],
    /// Each bit that any of them reads.
    pub(super) terms: Vec<Bit>,
}

impl<'a> Layers<'a> {
    /// A layer is the XORs of one part that lie behind the same number of tables.
    pub(super) fn new(plan: &'a Netlist) -> Self {
        let mut depths = vec![0; plan.bit_count];
        let mut parts = HashMap::new();
        let mut layers: BTreeMap<_, Vec<Xor>> = BTreeMap::new();
        for node in &plan.nodes {
            let depth = node
                .gate
                .bit_operands()
                .map(|bit| depths[bit.index()])
                .max()
                .unwrap_or(0);
            depths[node.bits.clone()]
                .fill(depth + usize::from(matches!(node.gate, Gate::Table(..))));
            if let Gate::Xor(terms) = &node.gate {
                let next = parts.len();
                let part = *parts.entry(&node.label.part).or_insert(next);
                layers
                    .entry((part, depth))
                    .or_default()
                    .push((Bit::at(node.bits.start), terms));
            }
        }
        Self {
            layers: layers.into_values().collect(),
            bit_count: plan.bit_count,
        }
    }

    /// The XORs in the largest layer.
    pub(super) fn widest(&self) -> usize {
        self.layers.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The terms in the longest XOR.
    pub(super) fn longest(&self) -> usize {
        self.layers
            .iter()
            .flatten()
            .map(|(_, terms)| terms.len())
            .max()
            .unwrap_or(0)
    }

    /// Cuts each layer into equal groups of at most `capacity` XORs.
    pub(super) fn groups(&'a self, capacity: usize) -> impl Iterator<Item = Group<'a>> {
        let mut last_seen = vec![usize::MAX; self.bit_count];
        let cut = move |layer: &'a Vec<Xor>| {
            layer.chunks(layer.len().div_ceil(layer.len().div_ceil(capacity)))
        };
        self.layers
            .iter()
            .flat_map(cut)
            .enumerate()
            .map(move |(group, xors)| {
                let terms = xors.iter().flat_map(|(_, terms)| terms.iter().copied());
                let terms = terms
                    .filter(|bit| std::mem::replace(&mut last_seen[bit.index()], group) != group);
                Group {
                    xors,
                    terms: terms.collect(),
                }
            })
    }
}
