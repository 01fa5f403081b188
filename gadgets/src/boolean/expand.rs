//! From a netlist of bits to gates.

use super::{Circuit, Evaluator, Operation};
use crate::Error;
use crate::netlist::{Bit, Netlist};

/// About 400 MB in memory, and 1 GB as text.
const MAX_EXPANDED_GATES: usize = 1 << 25;

impl Circuit {
    /// The gates of a netlist that has no field arithmetic. Each table becomes its
    /// [circuit](crate::netlist::Table::circuit).
    pub fn from_netlist(netlist: &Netlist) -> Result<Self, Error> {
        let ports = netlist.inputs.iter();
        let widths: Vec<usize> = ports.map(|word| word.bits().len()).collect();
        let mut recorder = Recorder(Self::new(&widths));
        let inputs: Vec<_> = (0..widths.len()).map(|i| recorder.0.input(i)).collect();
        recorder.0.outputs = netlist.run(&mut recorder, &inputs)?;
        match recorder.is_full() {
            true => Err(Error::TooLarge(format!(
                "it has over {MAX_EXPANDED_GATES} gates"
            ))),
            false => Ok(recorder.0),
        }
    }
}

/// Writes down the gates that it is asked to compute, until there are too many.
struct Recorder(Circuit);

impl Recorder {
    fn is_full(&self) -> bool {
        self.0.gates.len() > MAX_EXPANDED_GATES
    }

    fn record(&mut self, operation: Operation, operands: [Bit; 2]) -> Bit {
        match self.is_full() {
            true => Bit::ZERO,
            false => self.0.apply(operation, operands),
        }
    }
}

impl Evaluator for Recorder {
    type Bit = Bit;

    fn constant(&mut self, value: bool) -> Bit {
        Bit::ZERO.flip_if(value)
    }

    fn xor(&mut self, left: &Bit, right: &Bit) -> Bit {
        self.record(Operation::Xor, [*left, *right])
    }

    fn and(&mut self, left: &Bit, right: &Bit) -> Bit {
        self.record(Operation::And, [*left, *right])
    }
}
