//! Functions of one S-box's inputs, as truth tables.

use super::{Facts, Node, Sweep};

pub const MAX_INPUTS: usize = 8;

/// A function of eight variables. That of a narrower S-box ignores the higher ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Truth([u64; 4]);

impl Truth {
    pub fn from_fn(value: impl Fn(usize) -> bool) -> Self {
        let word = |w| (0..64).fold(0, |word, i| word | u64::from(value(64 * w + i)) << i);
        Self(std::array::from_fn(word))
    }

    pub fn get(self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 == 1
    }

    pub fn xor(self, other: Self) -> Self {
        Self(std::array::from_fn(|w| self.0[w] ^ other.0[w]))
    }

    pub fn flip_if(self, flip: bool) -> Self {
        self.xor(Self([u64::from(flip).wrapping_neg(); 4]))
    }

    fn mux(self, one: Self, zero: Self) -> Self {
        let word = |w: usize| self.0[w] & one.0[w] | !self.0[w] & zero.0[w];
        Self(std::array::from_fn(word))
    }

    fn first_one(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }
}

/// One lookup of the reference.
pub struct Sbox {
    pub place: String,
    /// The constant 1, and those of its inputs and outputs that are no XOR of earlier ones.
    members: Vec<Node>,
    /// Their span in echelon form: a pivot row, a table, and the set of members that add up to it.
    span: Vec<(usize, Truth, u32)>,
    /// The set of members that are its atoms, and that no gate's result has yet included.
    missing: u32,
}

impl Sbox {
    pub fn new(place: String) -> Self {
        Self {
            place,
            members: vec![Node::ONE],
            span: vec![(0, Truth::default().flip_if(true), 1)],
            missing: 0,
        }
    }

    /// Adds a member, which must be outside the span.
    pub fn add(&mut self, node: Node, truth: Truth, is_atom: bool) {
        let (rest, set) = self.reduce(truth);
        let pivot = rest.first_one().expect("a member is outside the span");
        let member = 1 << self.members.len();
        self.span.push((pivot, rest, set | member));
        self.members.push(node);
        self.missing |= if is_atom { member } else { 0 };
    }

    /// The set of members whose XOR has this table.
    pub fn express(&self, truth: Truth) -> Option<u32> {
        let (rest, set) = self.reduce(truth);
        (rest == Truth::default()).then_some(set)
    }

    pub fn members(&self, set: u32) -> Vec<Node> {
        let chosen = (0..).zip(&self.members).filter(|(i, _)| set >> i & 1 == 1);
        chosen.map(|(_, &node)| node).collect()
    }

    pub fn is_matched(&self) -> bool {
        self.missing == 0
    }

    fn reduce(&self, mut truth: Truth) -> (Truth, u32) {
        let mut set = 0;
        for &(pivot, row, members) in &self.span {
            if truth.get(pivot) {
                (truth, set) = (truth.xor(row), set ^ members);
            }
        }
        (truth, set)
    }
}

impl Sweep {
    pub(super) fn table_in(&self, sbox: u32, node: Node) -> Option<Truth> {
        let tables = &self.facts[node.index()].tables;
        let plain = match node.constant() {
            Some(_) => Truth::default(),
            None => tables.iter().find(|(own, _)| *own == sbox)?.1,
        };
        Some(plain.flip_if(node.is_negated()))
    }

    pub(super) fn note_table(&mut self, node: Node, sbox: u32, truth: Truth) {
        let tables = &mut self.facts[node.index()].tables;
        let place = tables.partition_point(|(own, _)| *own > sbox);
        if node.constant().is_none() && tables.get(place).is_none_or(|(own, _)| *own != sbox) {
            tables.reserve_exact(1);
            tables.insert(place, (sbox, truth.flip_if(node.is_negated())));
        }
    }

    /// A multiplexer's table in each S-box that has one for all its operands. The select varies.
    pub(super) fn shared_tables(&self, [select, one, zero]: [Node; 3]) -> Vec<(u32, Truth)> {
        let result = |&(sbox, truth): &(u32, Truth)| {
            let (one, zero) = (self.table_in(sbox, one)?, self.table_in(sbox, zero)?);
            Some((sbox, truth.flip_if(select.is_negated()).mux(one, zero)))
        };
        let tables = self.facts[select.index()].tables.iter();
        tables.filter_map(result).collect()
    }

    /// The result of a multiplexer whose operands are all functions of one S-box's inputs.
    pub(super) fn within_sbox(&mut self, operands: [Node; 3]) -> Option<Node> {
        let tables = self.shared_tables(operands);
        if tables.is_empty() {
            return None;
        }
        let mut known = None;
        for &(sbox, truth) in &tables {
            let found = self.find(sbox, truth);
            if found.is_some_and(|node| self.has_form(node)) {
                known = found;
                break;
            }
            known = known.or(found);
        }
        let node = known.unwrap_or_else(|| self.push(Facts::default()));
        for (sbox, truth) in tables {
            self.note_table(node, sbox, truth);
            let flip = truth.get(0);
            let entry = self.by_table.entry((sbox, truth.flip_if(flip)));
            entry.or_insert(node.flip_if(flip));
        }
        Some(node)
    }

    /// The form that has this table, or else any node that has it.
    fn find(&mut self, number: u32, truth: Truth) -> Option<Node> {
        let sbox = &mut self.sboxes[number as usize];
        let Some(set) = sbox.express(truth) else {
            let flip = truth.get(0);
            let known = self.by_table.get(&(number, truth.flip_if(flip)));
            return known.map(|node| node.flip_if(flip));
        };
        sbox.missing &= !set;
        let members = sbox.members(set);
        Some(self.add_forms(&members))
    }
}
