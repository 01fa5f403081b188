//! Makes the witness, with no branch or index that depends on it.

use std::hint::black_box;

use keyproof_ciphers::Value;
use zeroize::Zeroizing;

use super::code::{Check, Machine};
use super::program::Program;
use super::walk::check_ports;
use crate::Error;

/// A program's witness, and the outputs that go with it. It is wiped when dropped.
pub struct Witness {
    /// Bit i is `bits[i / 8] >> (i % 8) & 1`.
    pub bits: Zeroizing<Vec<u8>>,
    /// A byte for each bit.
    outputs: Zeroizing<Vec<u8>>,
    output_widths: Vec<usize>,
}

impl Program {
    /// Runs the program on one value for each input, the public ones first.
    pub fn witness(&self, inputs: &[&Value]) -> Result<Witness, Error> {
        check_ports(&self.input_widths, inputs.iter().copied())?;
        let mut generator = Generator {
            bits: Zeroizing::new(vec![0; self.witness_bits().div_ceil(8)]),
            candidates: Zeroizing::default(),
        };
        let mut memory = self.memory::<Generator>(inputs.iter().copied(), &[]);
        let outputs = Zeroizing::new(self.walk(&mut generator, &mut memory).to_vec());
        Ok(Witness {
            bits: generator.bits,
            outputs,
            output_widths: self.output_widths.clone(),
        })
    }
}

impl Witness {
    /// One value for each output.
    pub fn outputs(&self) -> Vec<Value> {
        let mut bits = self.outputs.iter();
        let value = |&width: &usize| Value::from_bits(width, |_| bits.next() == Some(&1));
        self.output_widths.iter().map(value).collect()
    }

    /// Whether the outputs' bits are these values' bits. The time does not show where they differ.
    pub fn gives(&self, outputs: &[Value]) -> bool {
        let ports = outputs.iter().zip(&self.output_widths);
        let claimed = ports.flat_map(|(value, &width)| (0..width).map(|place| value.bit(place)));
        let pairs = claimed.zip(self.outputs.iter());
        let difference = pairs.fold(0, |any, (claimed, own)| any | u8::from(claimed) ^ own);
        outputs.len() == self.output_widths.len() && black_box(difference) == 0
    }
}

/// A wire is a byte that holds 0 or 1.
struct Generator {
    bits: Zeroizing<Vec<u8>>,
    /// The entries of a table that its inputs have not yet ruled out.
    candidates: Zeroizing<Vec<u64>>,
}

impl Machine for Generator {
    type Wire = u8;

    const CHECKS: bool = false;

    fn constant(bit: bool) -> u8 {
        bit.into()
    }

    fn commit(&mut self, position: usize, committed: &[u32], wires: &mut [u8]) {
        for (position, &wire) in (position..).zip(committed) {
            self.bits[position / 8] |= wires[wire as usize] << (position % 8);
        }
    }

    /// Each input bit picks half of the entries that are left, by a mask.
    fn table(&mut self, check: Check, variables: &mut [u8]) {
        let entries = &check.rule.entries;
        if self.candidates.len() < entries.len() {
            self.candidates = Zeroizing::new(vec![0; entries.len()]);
        }
        let (inputs, results) = variables.split_at_mut(check.rule.inputs);
        let (within_word, between_words) = inputs.split_at(inputs.len().min(2));
        // Hidden from the compiler, which might otherwise branch on the bit.
        let mask = |bit: &u8| black_box(u64::from(*bit).wrapping_neg());
        let mut words = &mut self.candidates[..entries.len()];
        words.copy_from_slice(entries);
        for mask in between_words.iter().rev().map(mask) {
            let (low, high) = words.split_at_mut(words.len() / 2);
            (low.iter_mut().zip(high)).for_each(|(low, high)| *low ^= (*low ^ *high) & mask);
            words = low;
        }
        let mut word = words[0];
        for (mask, shift) in within_word.iter().map(mask).zip([16, 32]) {
            word ^= (word ^ word >> shift) & mask;
        }
        for (place, result) in results.iter_mut().take(16).enumerate() {
            *result = (word >> place & 1) as u8;
        }
    }
}
