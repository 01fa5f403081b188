//! What a cipher computes, in bits, XORs, tables and field arithmetic, with no thought for cost.
//!
//! Lists of bits are least significant first. [`r1cs`](crate::r1cs) lowers a netlist to
//! constraints, and [`boolean`](crate::boolean) to gates.
//!
//! ```
//! use std::sync::Arc;
//!
//! use keyproof_gadgets::netlist::{Netlist, Table, Word};
//!
//! let sbox = Arc::new(Table::new([0u8, 1, 3, 6, 7, 4, 5, 2], 3)?);
//! let mut net = Netlist::new("toy");
//! let (key, block) = (net.input_bits(3), net.input_bits(3));
//! let mixed = net.step("add key").xor_each(&block, &key);
//! let result = net.step("substitute").lookup(&sbox, &mixed);
//! net.output(Word::Bits(result));
//!
//! let values = net.evaluate::<ark_bn254::Fr>(&[0b110.into(), 0b010.into()])?;
//! assert_eq!(values.words(net.outputs()), [7.into()]);
//! # Ok::<(), keyproof_gadgets::Error>(())
//! ```

mod evaluate;
mod gate;
mod interpret;
mod operand;
mod operations;
mod pasted;
mod table;

use ark_ff::PrimeField;
use keyproof_ciphers::{Domain, Value};

use crate::Error;
use crate::tuning::Tuning;
pub use evaluate::Evaluation;
pub(crate) use gate::{Gate, Label, Node, Summand};
#[doc(hidden)]
pub use interpret::Interpreter;
pub(crate) use operand::Renaming;
pub use operand::{Bit, Element, Word};
#[doc(hidden)]
pub use pasted::Base;
pub use table::Table;

/// A straight-line program, built by calling its methods in order.
///
/// Inputs are private unless [`end_public_inputs`](Self::end_public_inputs) follows them, and
/// outputs are public. A [`Bit`] or an [`Element`] means something only to the netlist that made it.
///
/// # Panics
///
/// Building panics when an operation gets the wrong number or kind of operands, and when one
/// netlist calls ciphers of two fields.
#[derive(Clone, Debug)]
pub struct Netlist {
    /// The gates, each after those that it reads.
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
    pub(crate) tuning: &'static Tuning,
}

impl Netlist {
    /// An empty netlist. Its constraints' names will start with `name`.
    pub fn new(name: &str) -> Self {
        Self::tuned(name, &Tuning::V1)
    }

    /// An empty netlist that will be lowered, callees and all, as one circuit version says.
    #[doc(hidden)]
    pub fn tuned(name: &str, tuning: &'static Tuning) -> Self {
        Self {
            tuning,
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

    /// The input ports.
    pub fn inputs(&self) -> &[Word] {
        &self.inputs
    }

    /// The output ports.
    pub fn outputs(&self) -> &[Word] {
        &self.outputs
    }

    /// The states that [`end_round`](Self::end_round) marked.
    #[doc(hidden)]
    pub fn round_states(&self) -> &[Word] {
        &self.round_states
    }

    /// The table of each lookup, leaving out those of callees.
    #[doc(hidden)]
    pub fn lookups(&self) -> impl Iterator<Item = &Table> {
        self.nodes.iter().filter_map(|node| match &node.gate {
            Gate::Table(table, _) => Some(&**table),
            _ => None,
        })
    }

    /// Adds an input of `width` bits. In a constraint system each is a signal of its own, held to
    /// 0 or 1; [`signals::input`](crate::signals::input) packs them instead.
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

    /// Names the step that the next gates belong to. The name appears in those of their constraints.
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
    pub(crate) fn require_modulus(&mut self, modulus: Value) {
        let known = self.modulus.get_or_insert_with(|| modulus.clone());
        assert_eq!(*known, modulus, "a netlist computes in one field");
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

    /// A netlist with the same inputs, numbered afresh, and no gates.
    pub(crate) fn with_same_inputs(&self) -> Self {
        let mut copy = Self::tuned(&self.label.part, self.tuning);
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

/// The low `width` bits of a constant, for use in any netlist.
pub fn constant_bits(value: &Value, width: usize) -> Vec<Bit> {
    (0..width)
        .map(|i| Bit::ZERO.flip_if(value.bit(i)))
        .collect()
}
