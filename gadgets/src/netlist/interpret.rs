//! Runs a netlist of bits on something other than values, such as the checker's symbols.

use std::fmt::Display;
use std::ops::Not;

use super::{Bit, Gate, Netlist, Table};

/// What XORs and tables mean for some kind of bit.
pub trait Interpreter {
    /// What stands for a bit.
    type Bit: Copy + Not<Output = Self::Bit>;

    /// The XOR of any number of bits, which is the constant 0 for none.
    fn xor(&mut self, bits: &[Self::Bit]) -> Self::Bit;

    /// The bits of a table's entry, or `None` to give up. `place` names the round and the step.
    fn lookup(
        &mut self,
        table: &Table,
        bits: &[Self::Bit],
        place: &dyn Display,
    ) -> Option<Vec<Self::Bit>>;
}

impl Netlist {
    /// The bits of each output, given those of each input. A netlist that computes with field
    /// elements gives `None`.
    #[doc(hidden)]
    pub fn interpret<I: Interpreter>(
        &self,
        interpreter: &mut I,
        inputs: &[Vec<I::Bit>],
    ) -> Option<Vec<Vec<I::Bit>>> {
        if self.element_count > 0 {
            return None;
        }
        let mut values = vec![interpreter.xor(&[]); self.bit_count];
        let ports = self.inputs.iter().flat_map(|port| port.bits());
        for (bit, &value) in ports.zip(inputs.iter().flatten()) {
            values[bit.index()] = value;
        }
        let read = |values: &[I::Bit], bits: &[Bit]| -> Vec<I::Bit> {
            let value = |bit: &Bit| match values[bit.index()] {
                value if bit.is_negated() => !value,
                value => value,
            };
            bits.iter().map(value).collect()
        };
        for node in &self.nodes {
            let results = match &node.gate {
                Gate::Xor(terms) => vec![interpreter.xor(&read(&values, terms))],
                Gate::Matrix(matrix, bits) => {
                    let bits = read(&values, bits);
                    let product = |row| {
                        let terms: Vec<_> = matrix.ones(row).map(|column| bits[column]).collect();
                        interpreter.xor(&terms)
                    };
                    (0..matrix.rows()).map(product).collect()
                }
                Gate::Table(table, bits) => {
                    interpreter.lookup(table, &read(&values, bits), &node.label)?
                }
                Gate::Call(callee, words) => {
                    let words = words.iter().map(|word| read(&values, word.bits()));
                    let words: Vec<_> = words.collect();
                    callee.interpret(interpreter, &words)?.concat()
                }
                _ => return None,
            };
            values[node.bits.clone()].copy_from_slice(&results);
        }
        let outputs = self.outputs.iter();
        Some(outputs.map(|word| read(&values, word.bits())).collect())
    }
}
