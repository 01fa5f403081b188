//! Circuits of XOR and AND gates: the form that MPC and FHE engines take, and in which other
//! people's circuits arrive.
//!
//! ```
//! use keyproof_gadgets::{boolean::Circuit, ciphers, r1cs::R1cs};
//!
//! let half_adder = Circuit::from_bristol("2 4\n2 1 1\n1 2\n2 1 0 1 2 XOR\n2 1 0 1 3 AND")?;
//! assert_eq!(half_adder.evaluate(&[1.into(), 1.into()])?, [2.into()]);
//! assert_eq!((half_adder.ands(), half_adder.and_depth()), (1, 1));
//! let r1cs = R1cs::<ark_bn254::Fr>::compile(&half_adder.to_netlist("half adder")?)?;
//! r1cs.check(&r1cs.witness(&[1.into(), 1.into()])?)?;
//!
//! let simon = Circuit::from_netlist(&ciphers::encryption(&"simon-128-128".parse()?)?)?;
//! assert_eq!(simon.ands(), 68 * 64);
//! let mut file = Vec::new();
//! simon.write_bristol(&mut file)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bristol;
pub(crate) mod decompose;
mod evaluator;
mod expand;
mod import;
mod measure;
mod share;
mod simplify;
mod yosys;

use keyproof_ciphers::Value;

use crate::Error;
use crate::netlist::Bit;
pub use evaluator::Evaluator;

/// The gates of a circuit that is read in.
const MAX_GATES: usize = 1 << 22;
/// The bits of all its inputs, and of all its outputs.
const MAX_PORT_BITS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Operation {
    Xor,
    And,
}

/// No operand is a constant, and none of an XOR is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Gate {
    operation: Operation,
    operands: [Bit; 2],
}

/// A straight-line program of two-input XOR and AND gates, with free negation.
///
/// Every value is least significant bit first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
    input_widths: Vec<usize>,
    /// Wire 0 is the constant and the inputs' bits come next. From here on, each gate has a wire.
    first_gate: usize,
    gates: Vec<Gate>,
    outputs: Vec<Vec<Bit>>,
}

impl Circuit {
    /// A circuit with inputs of these widths, and no gates yet.
    #[doc(hidden)]
    pub fn new(input_widths: &[usize]) -> Self {
        Self {
            input_widths: input_widths.to_vec(),
            first_gate: 1 + input_widths.iter().sum::<usize>(),
            gates: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// The bits of one input.
    #[doc(hidden)]
    pub fn input(&self, index: usize) -> Vec<Bit> {
        let start = 1 + self.input_widths[..index].iter().sum::<usize>();
        (start..start + self.input_widths[index])
            .map(Bit::at)
            .collect()
    }

    /// The XOR of two bits.
    #[doc(hidden)]
    pub fn xor(&mut self, a: Bit, b: Bit) -> Bit {
        let sum = match [a.index().min(b.index()), a.index().max(b.index())] {
            [low, high] if low == high => Bit::ZERO,
            [0, only] => Bit::at(only),
            both => self.push(Operation::Xor, both.map(Bit::at)),
        };
        sum.flip_if(a.is_negated() != b.is_negated())
    }

    /// The AND of two bits.
    #[doc(hidden)]
    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match [a.min(b), a.max(b)] {
            [low, high] if low == Bit::ZERO || low == !high => Bit::ZERO,
            [low, high] if low == Bit::ONE || low == high => high,
            both => self.push(Operation::And, both),
        }
    }

    /// Adds an output.
    #[doc(hidden)]
    pub fn output(&mut self, bits: Vec<Bit>) {
        self.outputs.push(bits);
    }

    /// The width of each input.
    pub fn input_widths(&self) -> &[usize] {
        &self.input_widths
    }

    /// The width of each output.
    pub fn output_widths(&self) -> Vec<usize> {
        self.outputs.iter().map(Vec::len).collect()
    }

    /// The outputs, for one value of each input.
    pub fn evaluate(&self, inputs: &[Value]) -> Result<Vec<Value>, Error> {
        if inputs.len() != self.input_widths.len() {
            return Err(Error::Inputs("there are too few or too many"));
        }
        let mut wires = zeroize::Zeroizing::new(Vec::with_capacity(self.wires()));
        wires.push(false);
        for (value, &width) in inputs.iter().zip(&self.input_widths) {
            if value.bit_length() > width {
                return Err(Error::Inputs("a value is too large"));
            }
            wires.extend((0..width).map(|i| value.bit(i)));
        }
        let read = |wires: &[bool], bit: Bit| wires[bit.index()] ^ bit.is_negated();
        for gate in &self.gates {
            let [a, b] = gate.operands.map(|bit| read(&wires, bit));
            wires.push(if gate.is_and() { a & b } else { a ^ b });
        }
        let value = |bits: &Vec<Bit>| Value::from_bits(bits.len(), |i| read(&wires, bits[i]));
        Ok(self.outputs.iter().map(value).collect())
    }

    /// The circuit for a file whose values have their most significant bit first.
    pub fn with_reversed_bits(&self) -> Self {
        let mut copy = Self::new(&self.input_widths);
        let inputs = (0..self.input_widths.len()).flat_map(|i| self.input(i).into_iter().rev());
        copy.outputs = copy.embed(self, &inputs.collect::<Vec<_>>());
        copy.outputs.iter_mut().for_each(|bits| bits.reverse());
        copy
    }

    /// Copies in the gates of `other`, on these input bits, and returns its outputs.
    fn embed(&mut self, other: &Self, inputs: &[Bit]) -> Vec<Vec<Bit>> {
        let mut wires = [&[Bit::ZERO], inputs].concat();
        for gate in &other.gates {
            wires.push(self.apply(
                gate.operation,
                gate.operands.map(|bit| renamed(&wires, bit)),
            ));
        }
        other.renamed_outputs(&wires)
    }

    fn renamed_outputs(&self, wires: &[Bit]) -> Vec<Vec<Bit>> {
        let rename = |bits: &Vec<Bit>| bits.iter().map(|&bit| renamed(wires, bit)).collect();
        self.outputs.iter().map(rename).collect()
    }

    fn apply(&mut self, operation: Operation, [a, b]: [Bit; 2]) -> Bit {
        match operation {
            Operation::Xor => self.xor(a, b),
            Operation::And => self.and(a, b),
        }
    }

    fn sum(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        bits.into_iter()
            .fold(Bit::ZERO, |sum, bit| self.xor(sum, bit))
    }

    fn push(&mut self, operation: Operation, operands: [Bit; 2]) -> Bit {
        self.gates.push(Gate {
            operation,
            operands,
        });
        Bit::at(self.wires() - 1)
    }

    fn wires(&self) -> usize {
        self.first_gate + self.gates.len()
    }

    fn gate(&self, wire: usize) -> Option<Gate> {
        self.gates.get(wire.checked_sub(self.first_gate)?).copied()
    }

    fn is_and(&self, wire: usize) -> bool {
        self.gate(wire).is_some_and(|gate| gate.is_and())
    }

    fn numbered_gates(&self) -> impl DoubleEndedIterator<Item = (usize, &Gate)> {
        (self.first_gate..self.wires()).zip(&self.gates)
    }

    fn output_bits(&self) -> impl Iterator<Item = Bit> {
        self.outputs.iter().flatten().copied()
    }

    /// The gates that read each wire.
    fn readers(&self) -> Vec<Vec<usize>> {
        let mut readers = vec![Vec::new(); self.wires()];
        for (wire, gate) in self.numbered_gates() {
            gate.operands
                .iter()
                .for_each(|bit| readers[bit.index()].push(wire));
        }
        readers
    }

    /// For each wire, the most gates that count on a path to it.
    fn depths(&self, counts: impl Fn(&Gate) -> bool) -> Vec<u32> {
        let mut depths = vec![0; self.first_gate];
        for gate in &self.gates {
            let [a, b] = gate.operands.map(|bit| depths[bit.index()]);
            depths.push(u32::max(a, b) + u32::from(counts(gate)));
        }
        depths
    }
}

impl Gate {
    fn is_and(&self) -> bool {
        self.operation == Operation::And
    }
}

/// Where a bit went, given where each wire did.
fn renamed(wires: &[Bit], bit: Bit) -> Bit {
    wires[bit.index()].flip_if(bit.is_negated())
}
