//! Trades committed bits for the outputs that determine them, which cost nothing when public.
//!
//! Soundness does not rest on this. Whatever sum stands for a bit, its table is still checked, and
//! the outputs are still computed from it and compared with the public ones.

use std::sync::Arc;

use keyproof_ciphers::{BitMatrix, bitset};

use super::code::{Code, Product, Step};
use super::template::Template;
use crate::netlist::Bit;

/// The outputs that are looked at, and the bits in all their rows. These bound the time.
const MAX_ROWS: usize = 1 << 10;
const MAX_ENTRIES: usize = 1 << 27;

impl Template {
    /// Takes the outputs in order. Each replaces the body's last committed bit that it still depends
    /// on, if any. Returns those outputs, each with its bit's place among the body's.
    pub(super) fn eliminate(&mut self) -> Vec<(usize, usize)> {
        let committed = self.key.committed.iter().chain(&self.body.committed);
        let committed = committed.map(|&wire| Bit::at(wire as usize));
        let mut columns = [
            &[Bit::ONE],
            &self.inputs[..],
            &committed.collect::<Vec<_>>(),
        ]
        .concat();
        let body = columns.len() - self.body.committed.len()..columns.len();
        let count = (self.outputs.len().min(MAX_ROWS)).min(MAX_ENTRIES / columns.len());

        let mut rows: Vec<Vec<u64>> = Vec::new();
        let mut pivots: Vec<(usize, usize)> = Vec::new();
        for (output, mut row) in self.forms(&columns, count).into_iter().enumerate() {
            for (earlier, &(_, pivot)) in rows.iter().zip(&pivots) {
                clear(&mut row, pivot, earlier);
            }
            if let Some(pivot) = body.clone().rev().find(|&column| get(&row, column)) {
                // The output itself is a column, so that the row sums to zero.
                flip(&mut row, body.end + pivots.len());
                (rows.iter_mut()).for_each(|earlier| clear(earlier, pivot, &row));
                rows.push(row);
                pivots.push((output, pivot));
            }
        }

        let mut replaced = vec![false; body.len()];
        for (row, &(output, pivot)) in rows.iter_mut().zip(&pivots) {
            flip(row, pivot);
            replaced[pivot - body.start] = true;
            self.given.push((output, self.wires as u32));
            columns.push(Bit::at(self.wires));
            self.wires += 1;
        }
        let mut replaced = replaced.into_iter();
        (self.body.committed).retain(|_| replaced.next() == Some(false));
        let targets = pivots.iter().map(|&(_, pivot)| columns[pivot]).collect();
        self.solution = solution(&rows, &columns, targets);
        let place = |(output, pivot)| (output, pivot - body.start);
        pivots.into_iter().map(place).collect()
    }

    /// The first `count` outputs as sums of the columns, with room for `count` more of those.
    fn forms(&self, columns: &[Bit], count: usize) -> Vec<Vec<u64>> {
        let mut rows = vec![vec![0; (columns.len() + count).div_ceil(64)]; count];
        for (rows, outputs) in rows.chunks_mut(128).zip(self.outputs[..count].chunks(128)) {
            // For each wire, the outputs whose sums it is in. Wire 0 stands for 1.
            let mut reach = vec![0u128; self.wires];
            for (place, &output) in outputs.iter().enumerate() {
                spread(&mut reach, output, 1 << place);
            }
            run_backwards(&self.body.code, &mut reach);
            run_backwards(&self.key.code, &mut reach);
            for (column, bit) in columns.iter().enumerate() {
                let set = reach[bit.index()];
                for row in bitset::ones(&[set as u64, (set >> 64) as u64]) {
                    flip(&mut rows[row], column);
                }
            }
        }
        rows
    }
}

fn run_backwards(code: &Code, reach: &mut [u128]) {
    for step in code.steps.iter().rev() {
        match step {
            Step::Sum { target, terms } => {
                let set = reach[target.index()];
                spread(reach, Bit::ZERO.flip_if(target.is_negated()), set);
                (code.terms(terms).iter()).for_each(|term| reach[term.index()] ^= set);
            }
            Step::Product(product) => transposed_product(product, reach),
            Step::Lookup(_) => {}
        }
    }
}

/// The four Russians in reverse. A netlist's matrix has no negated target.
fn transposed_product(product: &Product, reach: &mut [u128]) {
    for (place, columns) in product.inputs.chunks(64).enumerate() {
        let mut buckets = [[0; 16]; 16];
        for (row, target) in product.targets.iter().enumerate() {
            let (word, set) = (product.matrix.row(row)[place], reach[target.index()]);
            for (i, buckets) in buckets.iter_mut().enumerate() {
                buckets[(word >> (4 * i) & 15) as usize] ^= set;
            }
        }
        for (buckets, four) in buckets.iter().zip(columns.chunks(4)) {
            for (bit, &input) in four.iter().enumerate() {
                let holding = (0..16).filter(|entries| entries >> bit & 1 == 1);
                spread(reach, input, holding.fold(0, |set, e| set ^ buckets[e]));
            }
        }
    }
}

fn spread(reach: &mut [u128], bit: Bit, set: u128) {
    if bit.is_negated() {
        reach[0] ^= set;
    }
    if bit.index() != 0 {
        reach[bit.index()] ^= set;
    }
}

/// Code that sets each target to its row's sum, and reads only the columns in use.
fn solution(rows: &[Vec<u64>], columns: &[Bit], targets: Vec<Bit>) -> Code {
    let any_row = |word: usize| rows.iter().fold(0, |any, row| any | row[word]);
    let used: Vec<u64> = (0..columns.len().div_ceil(64)).map(any_row).collect();
    let used: Vec<usize> = bitset::ones(&used).collect();
    let matrix = BitMatrix::from_fn(rows.len(), used.len(), |i, j| get(&rows[i], used[j]));
    let inputs: Vec<Bit> = used.into_iter().map(|column| columns[column]).collect();
    let mut code = Code::default();
    code.product(&Arc::new(matrix), &inputs, targets);
    code
}

fn get(row: &[u64], column: usize) -> bool {
    row[column / 64] >> (column % 64) & 1 == 1
}

fn flip(row: &mut [u64], column: usize) {
    row[column / 64] ^= 1 << (column % 64);
}

/// Adds `other`, which has the column, if `row` has it too.
fn clear(row: &mut [u64], column: usize, other: &[u64]) {
    if get(row, column) {
        row.iter_mut().zip(other).for_each(|(a, b)| *a ^= b);
    }
}
