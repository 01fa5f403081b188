//! Finds a cipher's S-boxes in another circuit by what they compute, and so proves the two equal.
//!
//! The *atoms* are the reference's input bits and the output bits of its S-boxes. Every other bit
//! of the reference is a *form*: an XOR of atoms. Feed a [`Sweep`] the other circuit's gates, from
//! [`inputs`](Sweep::inputs) onwards. It keeps what it can of each result:
//!
//! | A node may have | Which is | And gives a form when |
//! | --- | --- | --- |
//! | tables | its truth table over the inputs of an S-box | it is an XOR of that S-box's inputs and outputs |
//! | a cut | its truth table over a few other nodes | that table is affine |
//! | parts | a form, and nodes with none, whose XOR it is | those nodes cancel, or add up to a form |
//!
//! Each step is an identity, so equal nodes are equal on every input. Unequal nodes may be equal
//! too: a missed match shows nothing.

mod algebra;
mod cut;
mod form;
mod reference;
mod sbox;
#[cfg(test)]
mod tests;

use std::ops::Not;

use cut::Cut;
use form::{Form, Forms};
use sbox::{Sbox, Truth};

type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

/// A Boolean function of the inputs, or its negation: `!node` is free.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

impl Node {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);

    /// Its value, if that is known to be the same on every input.
    pub fn constant(self) -> Option<bool> {
        (self.index() == 0).then_some(self.is_negated())
    }

    pub fn flip_if(self, flip: bool) -> Self {
        Self(self.0 ^ u32::from(flip))
    }

    fn index(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    fn plain(self) -> Self {
        Self(self.0 & !1)
    }
}

impl Not for Node {
    type Output = Self;

    fn not(self) -> Self {
        self.flip_if(true)
    }
}

/// What is known of a plain node. One that has a form has no cut and no parts.
#[derive(Default)]
struct Facts {
    form: Option<Form>,
    /// By the number of the S-box, the latest first.
    tables: Vec<(u32, Truth)>,
    cut: Option<Cut>,
    /// Plain nodes: one with a form, and then some with none, in order.
    parts: Box<[Node]>,
}

/// A reference, and the nodes of a circuit that is being compared with it.
pub struct Sweep {
    facts: Vec<Facts>,
    forms: Forms,
    sboxes: Vec<Sbox>,
    /// The keys of these two are 0 in their first row.
    by_table: Map<(u32, Truth), Node>,
    by_cut: Map<Cut, Node>,
    by_parts: Map<Box<[Node]>, Node>,
    inputs: Vec<Vec<Node>>,
    outputs: Vec<Vec<Node>>,
}

impl Sweep {
    /// The bits of each of the reference's inputs, least significant first.
    pub fn inputs(&self) -> &[Vec<Node>] {
        &self.inputs
    }

    /// The same for its outputs. A circuit that arrives at these very nodes is proved.
    pub fn outputs(&self) -> &[Vec<Node>] {
        &self.outputs
    }

    /// A bit of which nothing is known, such as a register's first value.
    pub fn unknown(&mut self) -> Node {
        self.push(Facts::default())
    }

    /// The first S-box of the reference with an output that no gate has computed, as in
    /// "S-box 3 of aes-128/round 2/SubBytes".
    pub fn first_unmatched(&self) -> Option<String> {
        let first = self.sboxes.iter().position(|sbox| !sbox.is_matched())?;
        let place = &self.sboxes[first].place;
        let earlier = self.sboxes[..first].iter();
        let number = 1 + earlier.filter(|sbox| sbox.place == *place).count();
        Some(format!("S-box {number} of {place}"))
    }

    /// Nothing if these are the bits of all the reference's outputs, or else how far they match.
    pub fn mismatch(&self, outputs: &[Node]) -> Option<String> {
        let expected = self.outputs.concat();
        if outputs == expected {
            return None;
        }
        let pairs = outputs.iter().zip(&expected);
        let equal = pairs.filter(|(ours, theirs)| ours == theirs).count();
        let cause = match self.first_unmatched() {
            Some(sbox) => format!("the first S-box that was not found is {sbox}"),
            None => "every S-box was found".to_owned(),
        };
        let all = expected.len();
        Some(format!("{equal} of {all} output bits match, and {cause}"))
    }

    fn next_node(&self) -> Node {
        Node(u32::try_from(2 * self.facts.len()).expect("fewer than 2^31 nodes"))
    }

    fn push(&mut self, facts: Facts) -> Node {
        let node = self.next_node();
        self.facts.push(facts);
        node
    }

    fn has_form(&self, node: Node) -> bool {
        self.facts[node.index()].form.is_some()
    }
}
