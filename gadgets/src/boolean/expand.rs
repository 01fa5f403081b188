//! From a netlist of bits to gates.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use keyproof_ciphers::BitMatrix;

use super::{Circuit, renamed};
use crate::Error;
use crate::netlist::{Bit, Gate, Netlist, Table, Word};

/// About 400 MB in memory, and 1 GB as text.
const MAX_EXPANDED_GATES: usize = 1 << 25;

impl Circuit {
    /// The gates of a netlist that has no field arithmetic. Each table becomes its
    /// [circuit](Table::circuit).
    pub fn from_netlist(netlist: &Netlist) -> Result<Self, Error> {
        let widths: Vec<usize> = netlist
            .inputs
            .iter()
            .map(|word| word.bits().len())
            .collect();
        let mut expansion = Expansion {
            circuit: Self::new(&widths),
            tables: HashMap::new(),
        };
        let inputs: Vec<Bit> = (1..expansion.circuit.first_gate).map(Bit::at).collect();
        expansion.circuit.outputs = expansion.netlist(netlist, &inputs)?;
        Ok(expansion.circuit)
    }
}

struct Expansion {
    circuit: Circuit,
    tables: HashMap<*const Table, Circuit>,
}

impl Expansion {
    fn netlist(&mut self, netlist: &Netlist, inputs: &[Bit]) -> Result<Vec<Vec<Bit>>, Error> {
        if netlist.element_count > 0 {
            return Err(Error::NotBoolean(netlist.label.part.to_string()));
        }
        let mut wires = vec![Bit::ZERO; netlist.bit_count];
        for (port, &bit) in netlist.inputs.iter().flat_map(Word::bits).zip(inputs) {
            wires[port.index()] = bit;
        }
        for node in &netlist.nodes {
            let operands: Vec<Bit> = node
                .gate
                .bit_operands()
                .map(|b| renamed(&wires, b))
                .collect();
            let results = match &node.gate {
                Gate::Xor(_) => vec![self.circuit.sum(operands)],
                Gate::Matrix(matrix, _) => self.multiply(matrix, &operands),
                Gate::Table(table, _) => {
                    let gates = match self.tables.entry(Arc::as_ptr(table)) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(table.circuit()?),
                    };
                    self.circuit.embed(gates, &operands).concat()
                }
                Gate::Call(callee, _) => self.netlist(callee, &operands)?.concat(),
                _ => unreachable!("every other gate reads or makes an element"),
            };
            wires[node.bits.clone()].copy_from_slice(&results);
            if self.circuit.gates.len() > MAX_EXPANDED_GATES {
                return Err(Error::TooLarge(format!(
                    "it has over {MAX_EXPANDED_GATES} gates"
                )));
            }
        }
        let word = |word: &Word| {
            word.bits()
                .iter()
                .map(|&bit| renamed(&wires, bit))
                .collect()
        };
        Ok(netlist.outputs.iter().map(word).collect())
    }

    /// The method of the four Russians: rows share the sums of each few columns.
    fn multiply(&mut self, matrix: &BitMatrix, column: &[Bit]) -> Vec<Bit> {
        let group = (matrix.rows().max(16).ilog2() as usize - 2).min(8);
        let mut product = vec![Bit::ZERO; matrix.rows()];
        for (start, bits) in (0..).step_by(group).zip(column.chunks(group)) {
            let mut sums = vec![None; 1 << bits.len()];
            for (row, total) in product.iter_mut().enumerate() {
                let (mut subset, mut sum) = (0, Bit::ZERO);
                for j in (0..bits.len()).filter(|j| matrix.get(row, start + j)) {
                    subset |= 1 << j;
                    sum = *sums[subset].get_or_insert_with(|| self.circuit.xor(sum, bits[j]));
                }
                *total = self.circuit.xor(*total, sum);
            }
        }
        product
    }
}
