//! A graph of Boolean functions, in which equal gates on equal inputs are one node.

use std::collections::HashMap;
use std::ops::Not;

/// A node or its complement: twice the node, plus one for the complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn of_node(node: usize) -> Self {
        Self(2 * node as u32)
    }

    pub fn constant(self) -> Option<bool> {
        (self <= Self::TRUE).then_some(self == Self::TRUE)
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    pub fn flip_if(self, flip: bool) -> Self {
        Self(self.0 ^ u32::from(flip))
    }

    /// Its 64 values, from those that [`Aig::simulate`] gave.
    pub fn lanes(self, values: &[u64]) -> u64 {
        values[self.node()] ^ if self.is_negated() { !0 } else { 0 }
    }
}

impl From<bool> for Literal {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        self.flip_if(true)
    }
}

/// Node 0 is false, and each of the others reads earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// They count from 0, in the order in which they were made.
    Variable(u32),
    And(Literal, Literal),
    Xor(Literal, Literal),
    /// The second if the first is set, and else the third.
    Select(Literal, Literal, Literal),
}

impl Node {
    /// Padded with false.
    pub fn operands(self) -> [Literal; 3] {
        match self {
            Self::Variable(_) => [Literal::FALSE; 3],
            Self::And(a, b) | Self::Xor(a, b) => [a, b, Literal::FALSE],
            Self::Select(a, b, c) => [a, b, c],
        }
    }
}

#[derive(Default)]
pub struct Aig {
    nodes: Vec<Node>,
    known: HashMap<Node, Literal>,
    variables: u32,
}

impl Aig {
    /// The number of nodes, with node 0.
    pub fn size(&self) -> usize {
        self.nodes.len() + 1
    }

    pub fn variable_count(&self) -> usize {
        self.variables as usize
    }

    pub fn node(&self, index: usize) -> Node {
        self.nodes[index - 1]
    }

    fn intern(&mut self, node: Node) -> Literal {
        *self.known.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            Literal::of_node(self.nodes.len())
        })
    }

    pub fn variable(&mut self) -> Literal {
        self.variables += 1;
        self.intern(Node::Variable(self.variables - 1))
    }

    pub fn variables(&mut self, count: usize) -> Vec<Literal> {
        (0..count).map(|_| self.variable()).collect()
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        let (low, high) = (a.min(b), a.max(b));
        if low == Literal::FALSE || low == !high {
            Literal::FALSE
        } else if low == Literal::TRUE || low == high {
            high
        } else {
            self.intern(Node::And(low, high))
        }
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Literal>) -> Literal {
        bits.into_iter()
            .fold(Literal::FALSE, |any, bit| self.or(any, bit))
    }

    /// Complements move to the output, so that sums which differ by a constant share their nodes.
    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        let sum = match [a.node().min(b.node()), a.node().max(b.node())].map(Literal::of_node) {
            [low, high] if low == high => Literal::FALSE,
            [Literal::FALSE, only] => only,
            [low, high] => self.intern(Node::Xor(low, high)),
        };
        sum.flip_if(a.is_negated() != b.is_negated())
    }

    pub fn select(&mut self, condition: Literal, if_set: Literal, if_clear: Literal) -> Literal {
        match (condition.constant(), if_set.constant(), if_clear.constant()) {
            _ if if_set == if_clear => if_set,
            (Some(true), ..) => if_set,
            _ if condition.is_negated() => self.select(!condition, if_clear, if_set),
            (Some(false), ..) => if_clear,
            _ if if_set == !if_clear => self.xor(condition, if_clear),
            (_, Some(level), _) => self.and(!condition, if_clear.flip_if(level)).flip_if(level),
            (_, _, Some(level)) => self.and(condition, if_set.flip_if(level)).flip_if(level),
            _ => {
                let flip = if_set.is_negated();
                let node = Node::Select(condition, if_set.flip_if(flip), if_clear.flip_if(flip));
                self.intern(node).flip_if(flip)
            }
        }
    }

    /// The nodes that these depend on, and their own, in order and without node 0.
    pub fn cone(&self, roots: &[Literal]) -> Vec<usize> {
        let mut is_live = vec![false; self.size()];
        roots.iter().for_each(|root| is_live[root.node()] = true);
        for index in (1..self.size()).rev() {
            if is_live[index] {
                self.node(index)
                    .operands()
                    .iter()
                    .for_each(|one| is_live[one.node()] = true);
            }
        }
        (1..self.size()).filter(|&index| is_live[index]).collect()
    }

    /// The values of every node in 64 runs side by side, from those of each variable.
    pub fn simulate(&self, mut variable: impl FnMut(usize) -> u64) -> Vec<u64> {
        let mut values = vec![0];
        for node in &self.nodes {
            let [a, b, c] = node.operands().map(|one| one.lanes(&values));
            values.push(match *node {
                Node::Variable(number) => variable(number as usize),
                Node::And(..) => a & b,
                Node::Xor(..) => a ^ b,
                Node::Select(..) => a & b | !a & c,
            });
        }
        values
    }
}
