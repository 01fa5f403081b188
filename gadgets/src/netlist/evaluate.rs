use ark_ff::PrimeField;
use keyproof_ciphers::Value;
use zeroize::Zeroizing;

use super::{Bit, Element, Gate, Netlist, Node, Word};
use crate::Error;

/// The value of every bit and element of a netlist. It is wiped when dropped.
pub struct Evaluation<F: PrimeField> {
    bits: Zeroizing<Vec<bool>>,
    elements: Zeroizing<Vec<F>>,
}

impl Netlist {
    /// Runs the netlist on one value for each input. A netlist of bits runs in any field.
    ///
    /// Refuses a value that does not fit its input, or an [`unpack`](Self::unpack).
    pub fn evaluate<F: PrimeField>(&self, inputs: &[Value]) -> Result<Evaluation<F>, Error> {
        self.check_field::<F>()?;
        if inputs.len() != self.inputs.len() {
            return Err(Error::Inputs("there are too few or too many"));
        }
        let mut state = Evaluation {
            bits: Zeroizing::new(vec![false; self.bit_count]),
            elements: Zeroizing::new(vec![F::ZERO; self.element_count]),
        };
        for (port, value) in self.inputs.iter().zip(inputs) {
            match port {
                Word::Bits(bits) => state.set_bits(bits.iter().map(|bit| bit.index()), value),
                Word::Element(element) => state.elements[element.0] = value.to_field(),
            }
            if state.word(port) != *value {
                return Err(Error::Inputs("a value is too large"));
            }
        }
        self.nodes.iter().try_for_each(|node| state.run(node))?;
        Ok(state)
    }
}

impl<F: PrimeField> Evaluation<F> {
    /// The value of a word, such as an output.
    pub fn word(&self, word: &Word) -> Value {
        match word {
            Word::Bits(bits) => self.integer(bits),
            Word::Element(element) => Value::from_field(self.element(*element)),
        }
    }

    /// The values of several words, such as all the outputs.
    pub fn words(&self, words: &[Word]) -> Vec<Value> {
        words.iter().map(|word| self.word(word)).collect()
    }

    pub(crate) fn bit(&self, bit: Bit) -> bool {
        self.bits[bit.index()] ^ bit.is_negated()
    }

    pub(crate) fn element(&self, element: Element) -> F {
        self.elements[element.0]
    }

    /// The number that a few bits spell.
    pub(crate) fn index(&self, bits: &[Bit]) -> usize {
        bits.iter()
            .rfold(0, |x, &bit| x << 1 | usize::from(self.bit(bit)))
    }

    fn integer(&self, bits: &[Bit]) -> Value {
        Value::from_bits(bits.len(), |i| self.bit(bits[i]))
    }

    fn set_bits(&mut self, indices: impl Iterator<Item = usize>, value: &Value) {
        for (position, index) in indices.enumerate() {
            self.bits[index] = value.bit(position);
        }
    }

    fn run(&mut self, node: &Node) -> Result<(), Error> {
        let (bits, element) = (node.bits.clone(), node.elements.start);
        match &node.gate {
            Gate::Xor(terms) => {
                self.bits[bits.start] = terms.iter().fold(false, |sum, &t| sum ^ self.bit(t));
            }
            Gate::Matrix(matrix, input) => {
                self.set_bits(bits, &matrix.multiply(&self.integer(input)));
            }
            Gate::Table(table, input) => {
                let entry = table.entries()[self.index(input)];
                for (position, index) in bits.enumerate() {
                    self.bits[index] = entry >> position & 1 == 1;
                }
            }
            Gate::Unpack(packed, width) => {
                let value = Value::from_field(self.element(*packed));
                if value.bit_length() > *width {
                    return Err(Error::Unsatisfied(node.label.to_string()));
                }
                self.set_bits(bits, &value);
            }
            Gate::Pack(input) => self.elements[element] = self.integer(input).to_field(),
            Gate::Sum(summands, constant) => {
                let terms = summands
                    .iter()
                    .map(|s| s.factor::<F>() * self.element(s.element));
                self.elements[element] = terms.sum::<F>() + constant.to_field::<F>();
            }
            Gate::Product(a, b) => self.elements[element] = self.element(*a) * self.element(*b),
            Gate::Power(base, e) => self.elements[element] = self.element(*base).pow([*e]),
            Gate::Call(callee, inputs) => {
                let inner = callee.evaluate::<F>(&self.words(inputs))?;
                let outputs = callee.outputs.iter();
                for (index, &bit) in bits.zip(outputs.clone().flat_map(Word::bits)) {
                    self.bits[index] = inner.bit(bit);
                }
                for (index, output) in (element..).zip(outputs.filter_map(Word::element)) {
                    self.elements[index] = inner.element(output);
                }
            }
        }
        Ok(())
    }
}
