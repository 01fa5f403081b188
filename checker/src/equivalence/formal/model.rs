//! The cipher's netlist as functions in a graph, for the solver.

use std::fmt::Display;

use keyproof_gadgets::hdl::{Aig, Literal};
use keyproof_gadgets::netlist::{Interpreter, Netlist, Table};

/// The same netlist, with the state after each round as a further output.
pub fn with_states(netlist: &Netlist) -> Netlist {
    let mut copy = netlist.clone();
    netlist
        .round_states()
        .iter()
        .for_each(|state| copy.output(state.clone()));
    copy
}

/// The ciphertext, and then each round's state.
pub fn encrypt(
    aig: &mut Aig,
    netlist: &Netlist,
    inputs: [&[Literal]; 2],
) -> Option<Vec<Vec<Literal>>> {
    with_states(netlist).interpret(&mut Model(aig), &inputs.map(<[_]>::to_vec))
}

pub fn look_up(aig: &mut Aig, table: &Table, index: &[Literal]) -> Vec<Literal> {
    let output = |position: usize| {
        let entries = table
            .entries()
            .iter()
            .map(|entry| (entry >> position & 1 == 1).into());
        let mut column: Vec<Literal> = entries.collect();
        for &bit in index {
            column = column
                .chunks(2)
                .map(|pair| aig.select(bit, pair[1], pair[0]))
                .collect();
        }
        column[0]
    };
    (0..table.output_bits()).map(output).collect()
}

struct Model<'a>(&'a mut Aig);

impl Interpreter for Model<'_> {
    type Bit = Literal;

    fn xor(&mut self, bits: &[Literal]) -> Literal {
        bits.iter()
            .fold(Literal::FALSE, |sum, &bit| self.0.xor(sum, bit))
    }

    fn lookup(&mut self, table: &Table, bits: &[Literal], _: &dyn Display) -> Option<Vec<Literal>> {
        Some(look_up(self.0, table, bits))
    }
}
