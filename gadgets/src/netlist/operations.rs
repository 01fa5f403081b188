//! The methods that add gates.

use std::sync::{Arc, LazyLock};

use keyproof_ciphers::{BitMatrix, Domain, Value};

use super::{Bit, Element, Gate, Netlist, Summand, Table, Word, constant_bits};
use crate::boolean::Circuit;

static AND: LazyLock<Arc<Table>> =
    LazyLock::new(|| Arc::new(Table::new([0u8, 0, 0, 1], 1).expect("AND is a table")));

static BARE_AND: LazyLock<Arc<Table>> = LazyLock::new(|| {
    Arc::new(Table::clone(&AND).with_circuit(|_| {
        let mut gates = Circuit::new(&[2]);
        let factors = gates.input(0);
        let product = gates.and(factors[0], factors[1]);
        gates.output(vec![product]);
        gates
    }))
});

impl Netlist {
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

    /// The XOR of two strings of bits of one length.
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

    /// The same, exported as one gate. [`and`](Self::and) is exported with an XOR beside its AND,
    /// and released exports keep their bytes.
    pub(crate) fn bare_and(&mut self, left: Bit, right: Bit) -> Bit {
        self.lookup(&BARE_AND, &[left, right])[0]
    }

    /// The product over GF(2) of a matrix and a column of bits.
    pub fn multiply_matrix(&mut self, matrix: &Arc<BitMatrix>, bits: &[Bit]) -> Vec<Bit> {
        assert_eq!(matrix.columns(), bits.len());
        self.push_bits(Gate::Matrix(Arc::clone(matrix), bits.to_vec()))
    }

    /// A table's entry. Both its input and its output are least significant bit first.
    pub fn lookup(&mut self, table: &Arc<Table>, bits: &[Bit]) -> Vec<Bit> {
        assert_eq!(table.input_bits(), bits.len());
        self.push_bits(Gate::Table(Arc::clone(table), bits.to_vec()))
    }

    /// The `width` bits of an element. No witness exists if the element has more, so this is also
    /// a range check. The width must be below that of the modulus.
    pub fn unpack(&mut self, element: Element, width: usize) -> Vec<Bit> {
        self.push_bits(Gate::Unpack(element, width))
    }

    /// The element with these bits, which must be fewer than those of the modulus.
    pub fn pack(&mut self, bits: &[Bit]) -> Element {
        self.push_element(Gate::Pack(bits.to_vec()))
    }

    /// The sum of some elements and a constant, which is reduced into the field.
    pub fn sum(&mut self, elements: &[Element], constant: &Value) -> Element {
        let summands = elements.iter().map(|&element| summand(element, 0, false));
        self.push_element(Gate::Sum(summands.collect(), constant.clone()))
    }

    /// The sum of elements, each times a power of two.
    #[doc(hidden)]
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

    /// A constant block or key.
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

    fn push_bits(&mut self, gate: Gate) -> Vec<Bit> {
        self.push(gate).bits.clone().map(Bit::at).collect()
    }

    fn push_element(&mut self, gate: Gate) -> Element {
        Element(self.push(gate).elements.start)
    }
}

fn summand(element: Element, shift: usize, negative: bool) -> Summand {
    Summand {
        element,
        shift,
        negative,
    }
}
