//! What a party computes: a circuit, its place among the parties, and its secret bits.

use std::io::{self, Read};

use polytune::garble_lang::register_circuit::{And, Circuit, Input, Inst, Not, Op, Reg, Xor};

use crate::pipe::read_word;

pub struct Task {
    pub me: usize,
    /// The party that evaluates the garbled circuit, and alone learns the output.
    pub receiver: usize,
    pub circuit: Circuit,
    pub bits: Vec<bool>,
}

impl Task {
    /// Reads two words, `me` and `receiver`, and then four lists: each party's number of inputs,
    /// the gates as (kind, a, b), the output wires, and this party's bits. Wires are numbered in
    /// order, inputs first.
    pub fn read(input: &mut impl Read) -> io::Result<Self> {
        let me = read_word(input)? as usize;
        let receiver = read_word(input)? as usize;
        let widths = read_list(input)?;
        let gates = read_list(input)?;
        let outputs = read_list(input)?;
        let bits = read_list(input)?.iter().map(|&bit| bit == 1).collect();

        let mut ops = Vec::new();
        for (party, &width) in (0..).zip(&widths) {
            ops.extend((0..width).map(|input| Op::Input(Input { party, input })));
        }
        for gate in gates.chunks(3) {
            ops.push(match *gate {
                [0, a, b] => Op::Xor(Xor(Reg(a), Reg(b))),
                [1, a, b] => Op::And(And(Reg(a), Reg(b))),
                [2, a, _] => Op::Not(Not(Reg(a))),
                _ => return Err(io::Error::other("the task has an unknown gate")),
            });
        }
        let circuit = Circuit {
            input_regs: widths.iter().map(|&width| width as usize).collect(),
            max_reg_count: ops.len(),
            and_ops: ops.iter().filter(|op| matches!(op, Op::And(_))).count(),
            output_regs: outputs.into_iter().map(Reg).collect(),
            insts: (0..)
                .map(Reg)
                .zip(ops)
                .map(|(out, op)| Inst { out, op })
                .collect(),
        };
        Ok(Self {
            me,
            receiver,
            circuit,
            bits,
        })
    }
}

fn read_list(input: &mut impl Read) -> io::Result<Vec<u32>> {
    (0..read_word(input)?).map(|_| read_word(input)).collect()
}
