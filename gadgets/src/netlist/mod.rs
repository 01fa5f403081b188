//! What a cipher computes, in bits, XORs, tables and field arithmetic, with no thought for cost.

mod evaluate;
mod gate;
mod pasted;
mod table;

use std::sync::{Arc, LazyLock};

use ark_ff::PrimeField;
use keyproof_ciphers::{BitMatrix, Domain, Value};

use crate::Error;
pub use evaluate::Evaluation;
pub(crate) use gate::Renaming;
pub use gate::{Bit, Element, Gate, Label, Node, Summand, Word};
pub use pasted::Base;
pub use table::Table;

static AND: LazyLock<Arc<Table>> =
    LazyLock::new(|| Arc::new(Table::new([0u8, 0, 0, 1], 1).expect("AND is a table")));

/// A straight-line program, built by calling its methods in order.
///
/// Building panics when a gadget gives an operation the wrong number of operands.
#[derive(Clone, Debug)]
pub struct Netlist {
    pub(crate) nodes: Vec<Node>,
    pub(crate) inputs: Vec<Word>,
    pub(crate) outputs: Vec<Word>,
    /// How many of the first inputs are public.
    pub(crate) public_inputs: usize,
    pub(crate) bit_count: usize,
    pub(crate) element_count: usize,
    pub(crate) modulus: Option<Value>,
    /// The label that the next gate gets.
    pub(crate) label: Label,
    round_states: Vec<Word>,
}

impl Netlist {
    /// An empty netlist. Its constraints' names will start with `name`.
    pub fn new(name: &str) -> Self {
        Self {
            nodes: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
            public_inputs: 0,
            bit_count: 1,
            element_count: 0,
            modulus: None,
            label: Label {
                part: name.into(),
                round: None,
                step: "inputs",
            },
            round_states: Vec::new(),
        }
    }

    /// The gates, each after those that it reads.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The input ports.
    pub fn inputs(&self) -> &[Word] {
        &self.inputs
    }

    /// The output ports.
    pub fn outputs(&self) -> &[Word] {
        &self.outputs
    }

    /// The states that [`end_round`](Self::end_round) marked.
    pub fn round_states(&self) -> &[Word] {
        &self.round_states
    }

    /// Adds an input of `width` bits.
    pub fn input_bits(&mut self, width: usize) -> Vec<Bit> {
        let bits: Vec<Bit> = (self.bit_count..self.bit_count + width)
            .map(Bit::at)
            .collect();
        self.bit_count += width;
        self.inputs.push(Word::Bits(bits.clone()));
        bits
    }

    /// Adds an input of one field element.
    pub fn input_element(&mut self) -> Element {
        let element = Element(self.element_count);
        self.element_count += 1;
        self.inputs.push(Word::Element(element));
        element
    }

    /// Adds an input that holds a block or a key.
    pub fn input(&mut self, domain: Domain) -> Word {
        match domain {
            Domain::Bits(width) => Word::Bits(self.input_bits(width)),
            Domain::Field(_) => Word::Element(self.input_element()),
        }
    }

    /// Makes the inputs so far public. Later ones are private.
    pub fn end_public_inputs(&mut self) {
        self.public_inputs = self.inputs.len();
    }

    /// Adds an output, which is public.
    pub fn output(&mut self, word: Word) {
        self.outputs.push(word);
    }

    /// Names the step that the next gates belong to.
    pub fn step(&mut self, step: &'static str) -> &mut Self {
        self.label.step = step;
        self
    }

    /// Names the round that the next gates belong to.
    pub fn begin_round(&mut self, round: usize) {
        self.label.round = Some(round);
    }

    /// Ends a round, and marks its state so that a checker can say where two ciphers part.
    pub fn end_round(&mut self, state: Word) {
        self.label.round = None;
        self.round_states.push(state);
    }

    /// Records that the constants belong to the field with this modulus.
    pub fn require_modulus(&mut self, modulus: Value) {
        let known = self.modulus.get_or_insert_with(|| modulus.clone());
        assert_eq!(*known, modulus, "a netlist computes in one field");
    }

    /// The XOR of any number of bits.
    pub fn xor(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut bits: Vec<Bit> = bits.into_iter().collect();
        let negated = bits.iter().fold(false, |sum, bit| sum ^ bit.is_negated());
        bits.sort_unstable();
        let terms: Vec<Bit> = bits
            .chunk_by(|a, b| a.index() == b.index())
            .filter(|run| run.len() % 2 == 1 && run[0].index() != 0)
            .map(|run| Bit::at(run[0].index()))
            .collect();
        let sum = match terms[..] {
            [] => Bit::ZERO,
            [only] => only,
            _ => Bit::at(self.push(Gate::Xor(terms)).bits.start),
        };
        sum.flip_if(negated)
    }

    /// The XOR of two strings of bits.
    pub fn xor_each(&mut self, left: &[Bit], right: &[Bit]) -> Vec<Bit> {
        assert_eq!(left.len(), right.len());
        left.iter()
            .zip(right)
            .map(|(&a, &b)| self.xor([a, b]))
            .collect()
    }

    /// The AND of two bits.
    pub fn and(&mut self, left: Bit, right: Bit) -> Bit {
        self.lookup(&AND, &[left, right])[0]
    }

    /// The product of a matrix and a column of bits.
    pub fn multiply(&mut self, matrix: &Arc<BitMatrix>, bits: &[Bit]) -> Vec<Bit> {
        assert_eq!(matrix.columns(), bits.len());
        self.push_bits(Gate::Matrix(Arc::clone(matrix), bits.to_vec()))
    }

    /// A table's entry. Both its input and its output are least significant bit first.
    pub fn lookup(&mut self, table: &Arc<Table>, bits: &[Bit]) -> Vec<Bit> {
        assert_eq!(table.input_bits(), bits.len());
        self.push_bits(Gate::Table(Arc::clone(table), bits.to_vec()))
    }

    /// The `width` bits of an element. No witness exists if the element has more.
    pub fn unpack(&mut self, element: Element, width: usize) -> Vec<Bit> {
        self.push_bits(Gate::Unpack(element, width))
    }

    /// The element with these bits.
    pub fn pack(&mut self, bits: &[Bit]) -> Element {
        self.push_element(Gate::Pack(bits.to_vec()))
    }

    /// The sum of some elements and a constant.
    pub fn sum(&mut self, elements: &[Element], constant: &Value) -> Element {
        let summands = elements.iter().map(|&element| summand(element, 0, false));
        self.push_element(Gate::Sum(summands.collect(), constant.clone()))
    }

    /// The sum of elements, each times a power of two.
    pub fn shifted_sum(&mut self, terms: &[(Element, usize)]) -> Element {
        let summands = terms
            .iter()
            .map(|&(element, shift)| summand(element, shift, false));
        self.push_element(Gate::Sum(summands.collect(), Value::default()))
    }

    /// `left - right`.
    pub fn difference(&mut self, left: Element, right: Element) -> Element {
        let summands = vec![summand(left, 0, false), summand(right, 0, true)];
        self.push_element(Gate::Sum(summands, Value::default()))
    }

    /// `left * right`.
    pub fn product(&mut self, left: Element, right: Element) -> Element {
        self.push_element(Gate::Product(left, right))
    }

    /// `base` to a power above 1.
    pub fn power(&mut self, base: Element, exponent: u64) -> Element {
        assert!(exponent > 1);
        self.push_element(Gate::Power(base, exponent))
    }

    /// XOR for bits, addition for field elements.
    pub fn add(&mut self, left: &Word, right: &Word) -> Word {
        match (left, right) {
            (Word::Element(a), Word::Element(b)) => {
                Word::Element(self.sum(&[*a, *b], &Value::default()))
            }
            _ => Word::Bits(self.xor_each(left.bits(), right.bits())),
        }
    }

    /// A constant block.
    pub fn constant(&mut self, domain: Domain, value: &Value) -> Word {
        match domain {
            Domain::Bits(width) => Word::Bits(constant_bits(value, width)),
            Domain::Field(_) => Word::Element(self.sum(&[], value)),
        }
    }

    /// The outputs of `callee` on these inputs.
    ///
    /// A callee is lowered once however often it is called. Calls that have the same first input
    /// share all the work that depends on it alone, so put a key first.
    pub fn call(&mut self, callee: &Arc<Self>, inputs: &[Word]) -> Vec<Word> {
        let shape = |word: &Word| (word.element().is_some(), word.bits().len());
        assert!(inputs.iter().map(shape).eq(callee.inputs.iter().map(shape)));
        if let Some(modulus) = &callee.modulus {
            self.require_modulus(modulus.clone());
        }
        let node = self.push(Gate::Call(Arc::clone(callee), inputs.to_vec()));
        let (mut bits, mut element) = (node.bits.clone().map(Bit::at), node.elements.start);
        let result = |word: &Word| match word {
            Word::Bits(wanted) => Word::Bits(bits.by_ref().take(wanted.len()).collect()),
            Word::Element(_) => {
                element += 1;
                Word::Element(Element(element - 1))
            }
        };
        callee.outputs.iter().map(result).collect()
    }

    pub(crate) fn push(&mut self, gate: Gate) -> &Node {
        let (bits, elements) = gate.result_counts();
        self.nodes.push(Node {
            gate,
            label: self.label.clone(),
            bits: self.bit_count..self.bit_count + bits,
            elements: self.element_count..self.element_count + elements,
        });
        self.bit_count += bits;
        self.element_count += elements;
        &self.nodes[self.nodes.len() - 1]
    }

    fn push_bits(&mut self, gate: Gate) -> Vec<Bit> {
        self.push(gate).bits.clone().map(Bit::at).collect()
    }

    fn push_element(&mut self, gate: Gate) -> Element {
        Element(self.push(gate).elements.start)
    }

    /// A netlist with the same inputs, numbered afresh, and no gates.
    pub(crate) fn with_same_inputs(&self) -> Self {
        let mut copy = Self::new(&self.label.part);
        for input in &self.inputs {
            match input {
                Word::Bits(bits) => _ = copy.input_bits(bits.len()),
                Word::Element(_) => _ = copy.input_element(),
            }
        }
        copy.public_inputs = self.public_inputs;
        copy.modulus.clone_from(&self.modulus);
        copy
    }

    /// Refuses a field in which the constants are wrong, or in which bits could alias.
    pub(crate) fn check_field<F: PrimeField>(&self) -> Result<(), Error> {
        let modulus = Value::from(&F::MODULUS.into());
        if self.modulus.as_ref().is_some_and(|own| *own != modulus) {
            return Err(Error::WrongField);
        }
        let aliases = |node: &Node| match &node.gate {
            Gate::Unpack(_, width) => *width >= modulus.bit_length(),
            Gate::Pack(bits) => bits.len() >= modulus.bit_length(),
            _ => false,
        };
        match self.nodes.iter().any(aliases) {
            true => Err(Error::FieldTooSmall),
            false => Ok(()),
        }
    }
}

fn summand(element: Element, shift: usize, negative: bool) -> Summand {
    Summand {
        element,
        shift,
        negative,
    }
}

/// The low `width` bits of a constant.
pub fn constant_bits(value: &Value, width: usize) -> Vec<Bit> {
    (0..width)
        .map(|i| Bit::ZERO.flip_if(value.bit(i)))
        .collect()
}
