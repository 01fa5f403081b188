//! Runs a netlist or a circuit on bits of the caller's own type.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use keyproof_ciphers::BitMatrix;

use super::Circuit;
use crate::Error;
use crate::netlist::{Bit, Gate, Netlist, Table, Word};

/// A way to compute on bits: secret shares, ciphertexts, wires of another circuit, or many bits
/// side by side. [`Netlist::run`] and [`Circuit::run`] drive it, in an order that depends on the
/// circuit alone. `examples/evaluator.rs` has one.
pub trait Evaluator {
    /// One bit.
    type Bit: Clone;

    /// A bit that everyone knows.
    fn constant(&mut self, value: bool) -> Self::Bit;

    /// The XOR of two bits.
    fn xor(&mut self, left: &Self::Bit, right: &Self::Bit) -> Self::Bit;

    /// The AND of two bits.
    fn and(&mut self, left: &Self::Bit, right: &Self::Bit) -> Self::Bit;

    /// The negation, which by default is an XOR with 1.
    fn not(&mut self, bit: &Self::Bit) -> Self::Bit {
        let one = self.constant(true);
        self.xor(bit, &one)
    }

    /// A table's entry, least significant bit first like its input. The default, `None`, has the
    /// table's [circuit](Table::circuit) run instead.
    fn lookup(&mut self, _table: &Table, _input: &[Self::Bit]) -> Option<Vec<Self::Bit>> {
        None
    }
}

impl Netlist {
    /// Runs a netlist that has no field arithmetic. Each input and each output is a list of bits,
    /// least significant first.
    pub fn run<E: Evaluator>(
        &self,
        evaluator: &mut E,
        inputs: &[Vec<E::Bit>],
    ) -> Result<Vec<Vec<E::Bit>>, Error> {
        self.check_boolean()?;
        check_widths(inputs, self.inputs.iter().map(|port| port.bits().len()))?;
        run_netlist(self, evaluator, inputs.concat(), &mut HashMap::new())
    }

    fn check_boolean(&self) -> Result<(), Error> {
        match self.element_count {
            0 => Ok(()),
            _ => Err(Error::NotBoolean(self.label.part.to_string())),
        }
    }
}

impl Circuit {
    /// Runs the gates. Each input and each output is a list of bits, least significant first.
    pub fn run<E: Evaluator>(
        &self,
        evaluator: &mut E,
        inputs: &[Vec<E::Bit>],
    ) -> Result<Vec<Vec<E::Bit>>, Error> {
        check_widths(inputs, self.input_widths.iter().copied())?;
        let mut wires = vec![evaluator.constant(false)];
        wires.extend(inputs.concat());
        for gate in &self.gates {
            let [a, b] = gate.operands.map(|bit| read(evaluator, &wires, bit));
            wires.push(match gate.is_and() {
                true => evaluator.and(&a, &b),
                false => evaluator.xor(&a, &b),
            });
        }
        let output = |bits: &Vec<Bit>| read_all(evaluator, &wires, bits.iter().copied());
        Ok(self.outputs.iter().map(output).collect())
    }
}

fn check_widths<B>(inputs: &[Vec<B>], widths: impl Iterator<Item = usize>) -> Result<(), Error> {
    match inputs.iter().map(Vec::len).eq(widths) {
        true => Ok(()),
        false => Err(Error::Inputs("their number or their widths are wrong")),
    }
}

fn read<E: Evaluator>(evaluator: &mut E, wires: &[E::Bit], bit: Bit) -> E::Bit {
    match bit.is_negated() {
        true => evaluator.not(&wires[bit.index()]),
        false => wires[bit.index()].clone(),
    }
}

fn read_all<E: Evaluator>(
    evaluator: &mut E,
    wires: &[E::Bit],
    bits: impl Iterator<Item = Bit>,
) -> Vec<E::Bit> {
    bits.map(|bit| read(evaluator, wires, bit)).collect()
}

/// A sum in which `None` is zero, so that no XOR is spent on that.
fn add<E: Evaluator>(evaluator: &mut E, sum: Option<&E::Bit>, term: &E::Bit) -> E::Bit {
    sum.map_or_else(|| term.clone(), |sum| evaluator.xor(sum, term))
}

fn run_netlist<E: Evaluator>(
    netlist: &Netlist,
    evaluator: &mut E,
    inputs: Vec<E::Bit>,
    circuits: &mut HashMap<*const Table, Circuit>,
) -> Result<Vec<Vec<E::Bit>>, Error> {
    netlist.check_boolean()?;
    let mut wires = vec![evaluator.constant(false); netlist.bit_count];
    for (port, bit) in netlist.inputs.iter().flat_map(Word::bits).zip(inputs) {
        wires[port.index()] = bit;
    }
    for node in &netlist.nodes {
        let operands = read_all(evaluator, &wires, node.gate.bit_operands());
        let results = match &node.gate {
            Gate::Xor(_) => {
                let sum = operands.into_iter().reduce(|a, b| evaluator.xor(&a, &b));
                sum.into_iter().collect()
            }
            Gate::Matrix(matrix, _) => multiply(evaluator, matrix, &operands),
            Gate::Table(table, _) => match evaluator.lookup(table, &operands) {
                Some(entry) if entry.len() == table.output_bits() => entry,
                Some(_) => return Err(Error::Table("a lookup gave the wrong width".into())),
                None => {
                    let circuit = match circuits.entry(Arc::as_ptr(table)) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(table.circuit()?),
                    };
                    circuit.run(evaluator, &[operands])?.concat()
                }
            },
            Gate::Call(callee, _) => run_netlist(callee, evaluator, operands, circuits)?.concat(),
            _ => unreachable!("every other gate reads or makes an element"),
        };
        wires[node.bits.clone()].clone_from_slice(&results);
    }
    let output = |word: &Word| read_all(evaluator, &wires, word.bits().iter().copied());
    Ok(netlist.outputs.iter().map(output).collect())
}

/// The method of the four Russians: rows share the sums of each few columns.
fn multiply<E: Evaluator>(evaluator: &mut E, matrix: &BitMatrix, column: &[E::Bit]) -> Vec<E::Bit> {
    let group = (matrix.rows().max(16).ilog2() as usize - 2).min(8);
    let mut product: Vec<Option<E::Bit>> = vec![None; matrix.rows()];
    for (start, bits) in (0..).step_by(group).zip(column.chunks(group)) {
        let mut sums: Vec<Option<E::Bit>> = vec![None; 1 << bits.len()];
        for (row, total) in product.iter_mut().enumerate() {
            let mut subset = 0;
            for j in (0..bits.len()).filter(|j| matrix.get(row, start + j)) {
                if sums[subset | 1 << j].is_none() {
                    sums[subset | 1 << j] = Some(add(evaluator, sums[subset].as_ref(), &bits[j]));
                }
                subset |= 1 << j;
            }
            if let Some(sum) = &sums[subset] {
                *total = Some(add(evaluator, total.as_ref(), sum));
            }
        }
    }
    let or_zero = |bit: Option<E::Bit>| bit.unwrap_or_else(|| evaluator.constant(false));
    product.into_iter().map(or_zero).collect()
}
