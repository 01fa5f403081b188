//! Bitsliced S-boxes under Boolean masking, as C.
//!
//! `gadget` has the operations on shares, and `program` arranges them into an S-box.
//! `composition` says why that is secure and checks it, and `c` prints it. The tests probe the
//! gadgets exhaustively.

mod c;
mod composition;
mod gadget;
mod program;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::netlist::Table;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use gadget::{Gadget, Operation};
use program::{Action, Program};

const SHARES: RangeInclusive<usize> = 2..=20;
const MAX_INPUT_BITS: usize = 8;

/// Why no masked code was made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Too few or too many shares.
    #[error("masking takes {least} to {most} shares, not {0}", least = SHARES.start(), most = SHARES.end())]
    Shares(usize),
    /// Too many input bits.
    #[error("masking takes tables of up to {MAX_INPUT_BITS} input bits, and this has {0}")]
    TooWide(usize),
    /// The condition of the composition theorem fails at this step.
    #[error("the operands of the masked AND at step {0} share a source; this is a bug in keyproof")]
    SharedSource(usize),
    /// The shares do not add up to the table's entry for this input.
    #[error("the masked circuit differs from its table at {0}; this is a bug in keyproof")]
    Differs(usize),
}

/// A masked S-box that computes its table and meets the composition theorem's condition.
pub struct MaskedSbox {
    program: Program,
    shares: usize,
}

impl MaskedSbox {
    /// Refuses what is out of range, so that a caller need not search for a circuit first.
    pub fn check_limits(table: &Table, shares: usize) -> Result<(), Error> {
        if !SHARES.contains(&shares) {
            return Err(Error::Shares(shares));
        }
        match table.input_bits() {
            ..=MAX_INPUT_BITS => Ok(()),
            bits => Err(Error::TooWide(bits)),
        }
    }

    /// Masks `circuit`, which is `table`'s.
    pub fn new(table: &Table, circuit: &Circuit, shares: usize) -> Result<Self, Error> {
        Self::check_limits(table, shares)?;
        Self::checked(table, Program::new(circuit), shares)
    }

    fn checked(table: &Table, program: Program, shares: usize) -> Result<Self, Error> {
        composition::check(&program).map_err(Error::SharedSource)?;
        compare(&program.unrolled(shares), table).map_err(Error::Differs)?;
        Ok(Self { program, shares })
    }

    /// The number of shares.
    pub fn shares(&self) -> usize {
        self.shares
    }

    /// The ISW multiplications.
    pub fn ands(&self) -> usize {
        self.program.count(Action::And)
    }

    /// The refreshes.
    pub fn refreshes(&self) -> usize {
        self.program.count(Action::Refresh)
    }

    /// How often one call of the C function calls `random`.
    pub fn random_words(&self) -> usize {
        self.program.unrolled(self.shares).random_words()
    }

    /// The C99 file that defines `masked_sbox`.
    pub fn to_c(&self) -> String {
        c::file(&self.program, self.shares)
    }
}

/// Runs a whole S-box on every input, 32 at a time, and gives the first at which it is wrong.
fn compare(sbox: &Gadget, table: &Table) -> Result<(), usize> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let add_up = |shares: &[u32]| shares.iter().fold(0, |sum, share| sum ^ share);
    for (first, entries) in (0..).step_by(32).zip(table.entries().chunks(32)) {
        let mut inputs = Vec::new();
        for bit in 0..sbox.operands {
            let value: u32 = (0..32)
                .map(|lane| ((first + lane) >> bit & 1) << lane)
                .sum();
            let masks: Vec<u32> = (1..sbox.shares).map(|_| random.next_u32()).collect();
            inputs.push(value ^ add_up(&masks));
            inputs.extend(masks);
        }
        let results = sbox.run(inputs, |operation| match operation {
            Operation::Constant(bit) => u32::from(bit).wrapping_neg(),
            Operation::Random => random.next_u32(),
            Operation::Xor(a, b) => a ^ b,
            Operation::And(a, b) => a & b,
        });
        let outputs: Vec<u32> = results.chunks(sbox.shares).map(add_up).collect();
        for (lane, &entry) in entries.iter().enumerate() {
            let found = (outputs.iter().rev()).fold(0, |high, word| high << 1 | word >> lane & 1);
            if found != u32::from(entry) {
                return Err(first as usize + lane);
            }
        }
    }
    Ok(())
}
