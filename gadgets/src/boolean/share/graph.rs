//! A circuit whose XORs can be rewired in place.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// The XOR of a random label for each input and each AND that a wire is the sum of.
pub(super) type Label = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Input,
    And,
    Xor,
    /// An XOR that nothing reads any more. Its place is taken by the next new one.
    Spare,
}

pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) label: Label,
    /// Above that of each operand, so that there is no cycle.
    pub(super) rank: u64,
    /// At least the ANDs on any path to it.
    pub(super) depth: u32,
    pub(super) is_output: bool,
    pub(super) operands: [usize; 2],
    pub(super) readers: Vec<usize>,
    /// Where it stands among the readers of each operand.
    places: [usize; 2],
}

/// Labels are random already.
#[derive(Default)]
struct LowWord(u64);

impl Hasher for LowWord {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only labels are hashed");
    }

    fn write_u128(&mut self, label: Label) {
        self.0 = label as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    by_label: HashMap<Label, usize, BuildHasherDefault<LowWord>>,
    spare: Vec<usize>,
}

impl Graph {
    /// Adds a node. The operands of an input are ignored, and those of an XOR must differ.
    pub(super) fn add(
        &mut self,
        kind: Kind,
        label: Label,
        operands: [usize; 2],
        rank: u64,
    ) -> usize {
        let index = self.spare.pop().unwrap_or(self.nodes.len());
        if let Some(node) = self.nodes.get_mut(index) {
            (node.kind, node.label, node.rank) = (kind, label, rank);
        } else {
            self.nodes.push(Node {
                kind,
                label,
                rank,
                depth: 0,
                is_output: false,
                operands,
                readers: Vec::new(),
                places: [0; 2],
            });
        }
        if kind != Kind::Input {
            self.attach(index, operands);
        }
        self.by_label.insert(label, index);
        index
    }

    pub(super) fn find(&self, label: Label) -> Option<usize> {
        self.by_label.get(&label).copied()
    }

    /// Whether an XOR has one reader, and would go if that turned elsewhere.
    pub(super) fn is_private(&self, index: usize) -> bool {
        let node = &self.nodes[index];
        node.kind == Kind::Xor && node.readers.len() == 1 && !node.is_output
    }

    /// Gives an XOR other operands with the same sum, and drops the XORs that this leaves unread.
    pub(super) fn rewire(&mut self, index: usize, operands: [usize; 2]) {
        let old = self.detach(index);
        self.attach(index, operands);
        let mut next = self.spare.len();
        old.into_iter().for_each(|old| self.retire_if_unread(old));
        while let Some(&retired) = self.spare.get(next) {
            let operands = self.detach(retired);
            operands
                .into_iter()
                .for_each(|old| self.retire_if_unread(old));
            next += 1;
        }
    }

    fn retire_if_unread(&mut self, index: usize) {
        let node = &mut self.nodes[index];
        if node.kind == Kind::Xor && node.readers.is_empty() && !node.is_output {
            node.kind = Kind::Spare;
            self.by_label.remove(&node.label);
            self.spare.push(index);
        }
    }

    fn attach(&mut self, index: usize, operands: [usize; 2]) {
        let places = operands.map(|operand| {
            self.nodes[operand].readers.push(index);
            self.nodes[operand].readers.len() - 1
        });
        let [a, b] = operands.map(|operand| self.nodes[operand].depth);
        let node = &mut self.nodes[index];
        (node.operands, node.places) = (operands, places);
        node.depth = a.max(b) + u32::from(node.kind == Kind::And);
    }

    fn detach(&mut self, index: usize) -> [usize; 2] {
        let Node {
            operands, places, ..
        } = self.nodes[index];
        for (operand, place) in operands.into_iter().zip(places) {
            self.nodes[operand].readers.swap_remove(place);
            if let Some(&moved) = self.nodes[operand].readers.get(place) {
                let moved = &mut self.nodes[moved];
                moved.places[usize::from(moved.operands[1] == operand)] = place;
            }
        }
        operands
    }
}
