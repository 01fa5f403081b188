//! Paar's method: a pair of terms that several long sums hold gets a wire, commonest pairs first.
//! This thins a dense matrix far sooner than the walk would.

use crate::boolean::{Circuit, renamed};
use crate::netlist::Bit;

/// A longer tree of XORs is taken as several sums.
const MAX_TERMS: usize = 256;
/// The terms that may be looked at, which bounds the time.
const MAX_WORK: usize = 1 << 29;
/// Each pass takes the pairs that at least this many sums hold.
const PASSES: [usize; 6] = [16, 8, 5, 4, 3, 2];

struct Sums {
    /// The terms of each wire. An XOR with one reader has handed its own to that reader.
    terms: Vec<Vec<usize>>,
    /// The sums that hold each term.
    holders: Vec<Vec<usize>>,
    /// The new terms, which are numbered after the wires.
    pairs: Vec<[usize; 2]>,
    work: usize,
}

pub(super) fn with_shared_pairs(circuit: &Circuit) -> Circuit {
    let mut sums = Sums::new(circuit);
    let mut counts = Vec::new();
    for least in PASSES {
        let mut term = 0;
        while term < sums.holders.len() && sums.work < MAX_WORK {
            match sums.commonest_partner(term, least, &mut counts) {
                Some(partner) => sums.join([term, partner]),
                None => term += 1,
            }
        }
    }
    sums.into_circuit(circuit)
}

impl Sums {
    fn new(circuit: &Circuit) -> Self {
        let mut reads = vec![0; circuit.wires()];
        circuit
            .output_bits()
            .for_each(|bit| reads[bit.index()] += 2);
        for gate in &circuit.gates {
            for bit in gate.operands {
                reads[bit.index()] += 1 + usize::from(gate.is_and());
            }
        }
        let mut terms = vec![Vec::new(); circuit.wires()];
        for (wire, gate) in circuit.numbered_gates().filter(|(_, gate)| !gate.is_and()) {
            let parts = gate.operands.map(Bit::index).map(|operand| {
                match reads[operand] == 1 && (1..=MAX_TERMS / 2).contains(&terms[operand].len()) {
                    true => std::mem::take(&mut terms[operand]),
                    false => vec![operand],
                }
            });
            terms[wire] = parts.concat();
        }
        let mut holders = vec![Vec::new(); circuit.wires()];
        for (wire, sum) in terms.iter_mut().enumerate() {
            sum.sort_unstable();
            let odd = sum.chunk_by(usize::eq).filter(|run| run.len() % 2 == 1);
            *sum = odd.map(|run| run[0]).collect();
            sum.iter().for_each(|&term| holders[term].push(wire));
        }
        Self {
            terms,
            holders,
            pairs: Vec::new(),
            work: 0,
        }
    }

    /// The term that most sums hold beside this one, if `least` do. `counts` is left all zero.
    fn commonest_partner(
        &mut self,
        term: usize,
        least: usize,
        counts: &mut Vec<usize>,
    ) -> Option<usize> {
        let holders = Some(&self.holders[term]).filter(|sums| sums.len() >= least)?;
        counts.resize(self.holders.len(), 0);
        let others = holders.iter().flat_map(|&sum| &self.terms[sum]);
        let (mut best, mut most) = (None, least - 1);
        for &other in others.clone().filter(|&&other| other != term) {
            counts[other] += 1;
            if counts[other] > most {
                (best, most) = (Some(other), counts[other]);
            }
            self.work += 1;
        }
        others.for_each(|&other| counts[other] = 0);
        best
    }

    fn join(&mut self, pair: [usize; 2]) {
        let (joined, mut sums) = (self.holders.len(), self.holders[pair[0]].clone());
        sums.retain(|&sum| self.terms[sum].contains(&pair[1]));
        for &sum in &sums {
            self.terms[sum].retain(|term| !pair.contains(term));
            self.terms[sum].push(joined);
        }
        for term in pair {
            self.work += self.holders[term].len();
            self.holders[term].retain(|sum| sums.binary_search(sum).is_err());
        }
        self.holders.push(sums);
        self.pairs.push(pair);
    }

    fn into_circuit(self, source: &Circuit) -> Circuit {
        let mut circuit = Circuit::new(&source.input_widths);
        let mut wires: Vec<Bit> = (0..source.wires()).map(Bit::at).collect();
        let mut made = vec![None; self.pairs.len()];
        for (wire, gate) in source.numbered_gates() {
            wires[wire] = if gate.is_and() {
                circuit.apply(gate.operation, gate.operands.map(|b| renamed(&wires, b)))
            } else {
                let bit = |&term: &usize| self.bit(term, &wires, &mut made, &mut circuit);
                let bits: Vec<Bit> = self.terms[wire].iter().map(bit).collect();
                circuit.sum(bits)
            };
        }
        circuit.outputs = source.renamed_outputs(&wires);
        circuit
    }

    /// A term's bit. A pair is made when it is first read, and nests no deeper than a sum is long.
    fn bit(
        &self,
        term: usize,
        wires: &[Bit],
        made: &mut [Option<Bit>],
        circuit: &mut Circuit,
    ) -> Bit {
        let Some(pair) = term.checked_sub(wires.len()) else {
            return wires[term];
        };
        made[pair].unwrap_or_else(|| {
            let [a, b] = self.pairs[pair].map(|term| self.bit(term, wires, made, circuit));
            *made[pair].insert(circuit.xor(a, b))
        })
    }
}
