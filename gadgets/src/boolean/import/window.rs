//! All the gates that a cut determines, as one function of its leaves.

use std::collections::{BTreeMap, BTreeSet};

use crate::boolean::Circuit;
use crate::boolean::decompose::{Space, Vector};
use crate::netlist::{Bit, Table};

/// A function of up to 8 leaves.
type Truth = Vector<4>;

const MAX_GATES: usize = 8192;
const MAX_OUTPUTS: usize = 8;

/// A circuit, with what windows need to know of it.
pub(super) struct Graph<'a> {
    circuit: &'a Circuit,
    readers: Vec<Vec<usize>>,
    is_output: Vec<bool>,
}

pub(super) struct Window {
    /// The gates that a table would replace. They come after every leaf, so that it can stand
    /// between the leaves and all their readers.
    pub(super) gates: Vec<usize>,
    /// Those of them that are read from outside, and their functions.
    exports: Vec<(usize, Truth)>,
    /// The first exports that, with the leaves, add up to the rest. None if the leaves suffice.
    pub(super) table: Option<Table>,
    /// What the gates cost beyond the XORs that would remain, in half constraints.
    pub(super) worth: usize,
    leaves: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(circuit: &'a Circuit) -> Self {
        let mut is_output = vec![false; circuit.wires()];
        circuit
            .output_bits()
            .for_each(|bit| is_output[bit.index()] = true);
        Self {
            circuit,
            readers: circuit.readers(),
            is_output,
        }
    }

    /// The function of each leaf, and of each gate not yet `taken` that the leaves determine, if
    /// those are few enough.
    pub(super) fn truths(
        &self,
        leaves: &[usize],
        taken: &[bool],
    ) -> Option<BTreeMap<usize, Truth>> {
        let points = 1 << leaves.len();
        let one = Truth::from_fn(points, |_| true);
        let variable = |i: usize| Truth::from_fn(points, |x| x >> i & 1 == 1);
        let mut truths: BTreeMap<usize, Truth> = (0..)
            .zip(leaves)
            .map(|(i, &leaf)| (leaf, variable(i)))
            .collect();
        let mut waiting: BTreeSet<usize> = leaves
            .iter()
            .flat_map(|&leaf| &self.readers[leaf])
            .copied()
            .collect();
        while let Some(wire) = waiting.pop_first() {
            let gate = self.circuit.gate(wire)?;
            let truth = |bit: Bit| Some(*truths.get(&bit.index())? ^ one.times(bit.is_negated()));
            if let [Some(a), Some(b)] = gate.operands.map(truth)
                && !taken[wire]
                && !leaves.contains(&wire)
            {
                truths.insert(wire, if gate.is_and() { a & b } else { a ^ b });
                waiting.extend(&self.readers[wire]);
            }
            if truths.len() > MAX_GATES {
                return None;
            }
        }
        Some(truths)
    }

    /// The window of a sorted cut, among the gates not yet `taken`, if it is small enough. A
    /// `pinned` wire is a leaf of another window, whose table reads it even if no gate outside does.
    pub(super) fn window(
        &self,
        leaves: &[usize],
        taken: &[bool],
        pinned: &[bool],
    ) -> Option<Window> {
        let (points, mut truths) = (1 << leaves.len(), self.truths(leaves, taken)?);
        let mut space = Space::default();
        _ = space.insert(Truth::from_fn(points, |_| true));
        leaves
            .iter()
            .for_each(|leaf| _ = space.insert(truths[leaf]));

        let truths = truths.split_off(&(leaves.last()? + 1));
        let is_export = |wire: usize| {
            self.is_output[wire]
                || pinned[wire]
                || self.readers[wire].iter().any(|r| !truths.contains_key(r))
        };
        let exports: Vec<_> = truths
            .iter()
            .map(|(&w, &f)| (w, f))
            .filter(|&(w, _)| is_export(w))
            .collect();
        let (mut outputs, mut remaining) = (Vec::new(), 0);
        for &(wire, function) in &exports {
            match space.insert(function) {
                Ok(()) => outputs.push(function),
                Err(terms) => {
                    let xors = (1..space.rank()).filter(|&i| terms.get(i)).skip(1).count();
                    remaining += xors + usize::from(xors > 0 && self.feeds_an_and(wire));
                }
            }
        }
        if outputs.len() > MAX_OUTPUTS {
            return None;
        }
        // An AND is a constraint. So is an XOR that must have a wire, and any other adds half of one.
        let cost =
            |&wire: &usize| 1 + usize::from(self.circuit.is_and(wire) || self.feeds_an_and(wire));
        let entry = |x| outputs.iter().rfold(0, |y, f| y << 1 | u16::from(f.get(x)));
        Some(Window {
            worth: truths
                .keys()
                .map(cost)
                .sum::<usize>()
                .checked_sub(remaining)?,
            gates: truths.into_keys().collect(),
            table: Table::new((0..points).map(entry), outputs.len()).ok(),
            exports,
            leaves: leaves.to_vec(),
        })
    }

    fn feeds_an_and(&self, wire: usize) -> bool {
        self.readers[wire]
            .iter()
            .any(|&reader| self.circuit.is_and(reader))
    }
}

impl Window {
    /// Writes each export as a sum of terms: 1, then `inputs`, which are the leaves in any order
    /// and sign, then the outputs of `table` on those. None if some export is no such sum.
    pub(super) fn sums(
        &self,
        inputs: &[Bit],
        table: Option<&Table>,
    ) -> Option<Vec<(usize, Vec<usize>)>> {
        let places: Vec<usize> = inputs
            .iter()
            .map(|bit| self.leaves.binary_search(&bit.index()).ok())
            .collect::<Option<_>>()?;
        let values = |x: usize| {
            let input = |i: usize| (x >> places[i] & 1 ^ usize::from(inputs[i].is_negated())) << i;
            let index: usize = (0..inputs.len()).map(input).sum();
            let entry = table.map_or(0, |table| usize::from(table.entries()[index]));
            (entry << inputs.len() | index) << 1 | 1
        };
        let values: Vec<usize> = (0..1 << self.leaves.len()).map(values).collect();
        let terms = 1 + inputs.len() + table.map_or(0, Table::output_bits);
        let mut space = Space::default();
        for term in 0..terms {
            space
                .insert(Truth::from_fn(values.len(), |x| values[x] >> term & 1 == 1))
                .ok()?;
        }
        let sum = |&(wire, function): &(usize, Truth)| {
            let (rest, used) = space.reduce(function);
            (rest == Truth::ZERO).then(|| (wire, (0..terms).filter(|&i| used.get(i)).collect()))
        };
        self.exports.iter().map(sum).collect()
    }
}
