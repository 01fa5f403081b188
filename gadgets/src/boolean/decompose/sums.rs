//! Any circuit in the paper's form: products of sums, with the XORs multiplied out.

use std::collections::BTreeSet;

use crate::boolean::Circuit;
use crate::netlist::Bit;

/// Members of a basis whose member 0 is the constant 1. The inputs' bits follow, then the products.
type Sum = BTreeSet<usize>;

impl Circuit {
    /// The two factors of each AND in order, and then the outputs' bits. Each is a sum over the
    /// basis of 1, the inputs' bits and the earlier ANDs, numbered in that order from 0.
    #[doc(hidden)]
    pub fn factors_and_outputs(&self) -> (Vec<[Sum; 2]>, Vec<Sum>) {
        let mut sums = vec![Sum::new()];
        sums.extend((1..self.first_gate).map(|input| Sum::from([input])));
        let read = |sums: &[Sum], bit: Bit| {
            &sums[bit.index()] ^ &Sum::from_iter(bit.is_negated().then_some(0))
        };
        let mut factors = Vec::new();
        for gate in &self.gates {
            let [a, b] = gate.operands.map(|bit| read(&sums, bit));
            if gate.is_and() {
                sums.push(Sum::from([self.first_gate + factors.len()]));
                factors.push([a, b]);
            } else {
                sums.push(&a ^ &b);
            }
        }
        let outputs = self.output_bits().map(|bit| read(&sums, bit)).collect();
        (factors, outputs)
    }
}
