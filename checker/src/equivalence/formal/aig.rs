//! An and-inverter graph, in which equal gates on equal inputs are one node.

use std::collections::HashMap;
use std::ops::Not;

use keyproof_ciphers::Value;

/// A node or its complement, numbered as in AIGER: twice the node, plus one for the complement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub fn constant(self) -> Option<bool> {
        (self <= Self::TRUE).then_some(self == Self::TRUE)
    }

    fn node(self) -> usize {
        self.0 as usize / 2
    }

    fn is_complemented(self) -> bool {
        self.0 % 2 == 1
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
        Self(self.0 ^ 1)
    }
}

#[derive(Default)]
pub struct Aig {
    /// Node i + 1 is an AND of two earlier nodes, or a variable. Node 0 is false.
    nodes: Vec<Option<(Literal, Literal)>>,
    known: HashMap<(Literal, Literal), Literal>,
}

/// A value for every node.
pub struct Assignment(Vec<bool>);

impl Assignment {
    pub fn get(&self, literal: Literal) -> bool {
        self.0[literal.node()] != literal.is_complemented()
    }

    pub fn number(&self, word: &[Literal]) -> Value {
        Value::from_bits(word.len(), |index| self.get(word[index]))
    }
}

impl Aig {
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    fn push(&mut self, node: Option<(Literal, Literal)>) -> Literal {
        self.nodes.push(node);
        Literal(2 * self.nodes.len() as u32)
    }

    pub fn variable(&mut self) -> Literal {
        self.push(None)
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
        } else if let Some(&known) = self.known.get(&(low, high)) {
            known
        } else {
            let node = self.push(Some((low, high)));
            self.known.insert((low, high), node);
            node
        }
    }

    pub fn or(&mut self, a: Literal, b: Literal) -> Literal {
        !self.and(!a, !b)
    }

    /// Complements move to the output, so that sums which differ by a constant share their nodes.
    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        let flipped = a.is_complemented() != b.is_complemented();
        let (a, b) = (Literal(a.0 & !1), Literal(b.0 & !1));
        let (only_a, only_b) = (self.and(a, !b), self.and(!a, b));
        let sum = self.or(only_a, only_b);
        if flipped { !sum } else { sum }
    }

    pub fn select(&mut self, condition: Literal, if_set: Literal, if_clear: Literal) -> Literal {
        if if_set == if_clear {
            return if_set;
        }
        let (set, clear) = (self.and(condition, if_set), self.and(!condition, if_clear));
        self.or(set, clear)
    }

    /// True exactly when two words differ.
    pub fn differ(&mut self, left: &[Literal], right: &[Literal]) -> Literal {
        assert_eq!(left.len(), right.len(), "widths are checked beforehand");
        left.iter()
            .zip(right)
            .fold(Literal::FALSE, |any, (&a, &b)| {
                let bit = self.xor(a, b);
                self.or(any, bit)
            })
    }

    /// Evaluates the graph on values of its variables, in the order in which they were made.
    pub fn assign(&self, variables: &[bool]) -> Option<Assignment> {
        let mut variables = variables.iter();
        let mut values = Assignment(vec![false]);
        for node in &self.nodes {
            values.0.push(match *node {
                Some((a, b)) => values.get(a) && values.get(b),
                None => *variables.next()?,
            });
        }
        Some(values)
    }

    /// Binary AIGER with one output. The format numbers variables before gates.
    pub fn to_aiger(&self, output: Literal) -> Vec<u8> {
        let variables = self.nodes.iter().filter(|node| node.is_none()).count() as u32;
        let (mut last_variable, mut last_gate) = (0, variables);
        let mut numbers = vec![0];
        for node in &self.nodes {
            let counter = if node.is_some() {
                &mut last_gate
            } else {
                &mut last_variable
            };
            *counter += 1;
            numbers.push(2 * *counter);
        }
        let number = |literal: Literal| numbers[literal.node()] + (literal.0 & 1);

        let gates = last_gate - variables;
        let header = format!(
            "aig {last_gate} {variables} 0 1 {gates}\n{}\n",
            number(output)
        );
        let mut bytes = header.into_bytes();
        for (node, own) in self.nodes.iter().zip(&numbers[1..]) {
            let Some((a, b)) = *node else { continue };
            let (low, high) = (number(a).min(number(b)), number(a).max(number(b)));
            for mut delta in [own - high, high - low] {
                while delta >= 0x80 {
                    bytes.push(delta as u8 | 0x80);
                    delta >>= 7;
                }
                bytes.push(delta as u8);
            }
        }
        bytes
    }
}
