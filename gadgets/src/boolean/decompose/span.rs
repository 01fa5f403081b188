//! Boolean functions as truth tables, and the spaces that they span over GF(2).

use std::ops::{BitAnd, BitXor, BitXorAssign};

use crate::boolean::Circuit;
use crate::netlist::{Bit, Table};

/// A string of 64 W bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Vector<const W: usize>(pub(crate) [u64; W]);

impl<const W: usize> Vector<W> {
    pub(crate) const ZERO: Self = Self([0; W]);

    pub(crate) fn from_fn(length: usize, bit: impl Fn(usize) -> bool) -> Self {
        let mut vector = Self::ZERO;
        (0..length).for_each(|i| vector.0[i / 64] |= u64::from(bit(i)) << (i % 64));
        vector
    }

    /// The truth table of each output of a table.
    pub(crate) fn coordinates(table: &Table) -> Vec<Self> {
        let entries = table.entries();
        let coordinate = |j| Self::from_fn(entries.len(), |x| entries[x] >> j & 1 == 1);
        (0..table.output_bits()).map(coordinate).collect()
    }

    pub(crate) fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub(crate) fn first_one(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// Itself or zero, without a branch that the processor could not predict.
    pub(crate) fn times(self, bit: bool) -> Self {
        Self(self.0.map(|word| word & u64::from(bit).wrapping_neg()))
    }
}

impl<const W: usize> BitXor for Vector<W> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] ^ other.0[i]))
    }
}

impl<const W: usize> BitXorAssign for Vector<W> {
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl<const W: usize> BitAnd for Vector<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

/// A space, in echelon form. Its generators are the vectors that enlarged it, in order.
#[derive(Clone, Default)]
pub(crate) struct Space<const W: usize> {
    /// A pivot, a vector, and the set of generators that add up to it.
    rows: Vec<(usize, Vector<W>, Vector<W>)>,
}

impl<const W: usize> Space<W> {
    pub(crate) fn rank(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn pivots(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|row| row.0)
    }

    /// What is left of a vector modulo the space, and the generators taken from it.
    pub(crate) fn reduce(&self, mut vector: Vector<W>) -> (Vector<W>, Vector<W>) {
        let mut taken = Vector::ZERO;
        for (pivot, row, generators) in &self.rows {
            let present = vector.get(*pivot);
            vector ^= row.times(present);
            taken ^= generators.times(present);
        }
        (vector, taken)
    }

    /// Adds a generator, or says which earlier ones add up to it.
    pub(crate) fn insert(&mut self, vector: Vector<W>) -> Result<(), Vector<W>> {
        let (rest, mut taken) = self.reduce(vector);
        let pivot = rest.first_one().ok_or(taken)?;
        taken.0[self.rank() / 64] |= 1 << (self.rank() % 64);
        self.rows.push((pivot, rest, taken));
        Ok(())
    }
}

/// A circuit under construction, seen as the functions that XORs alone can now reach. A caller
/// says which functions to multiply, and linear algebra finds the XORs.
pub(crate) struct Basis<const W: usize> {
    /// 1, the inputs, and then each product.
    pub(super) functions: Vec<Vector<W>>,
    pub(super) space: Space<W>,
    wires: Vec<Bit>,
    circuit: Circuit,
}

impl<const W: usize> Basis<W> {
    pub(crate) fn new(inputs: usize) -> Self {
        let circuit = Circuit::new(&[inputs]);
        let function = |i| Vector::from_fn(1 << inputs, |x| (2 * x + 1) >> i & 1 == 1);
        let functions: Vec<_> = (0..=inputs).map(function).collect();
        let mut space = Space::default();
        functions.iter().for_each(|&f| _ = space.insert(f));
        let wires = [vec![Bit::ONE], circuit.input(0)].concat();
        Self {
            functions,
            space,
            wires,
            circuit,
        }
    }

    /// Adds the product of two functions in the span, unless it is there already.
    pub(crate) fn multiply(&mut self, g: Vector<W>, h: Vector<W>) {
        if self.space.reduce(g & h).0 != Vector::ZERO {
            let (left, right) = (self.wire(g), self.wire(h));
            self.wires.push(self.circuit.and(left, right));
            self.functions.push(g & h);
            _ = self.space.insert(g & h);
        }
    }

    /// Adds the products that another circuit makes from functions in the span.
    pub(crate) fn apply(&mut self, circuit: &Circuit, inputs: &[Vector<W>]) {
        let mut wires = [&[Vector::ZERO], inputs].concat();
        for gate in &circuit.gates {
            let one = self.functions[0];
            let [g, h] = gate
                .operands
                .map(|bit| wires[bit.index()] ^ one.times(bit.is_negated()));
            if gate.is_and() {
                self.multiply(g, h);
            }
            wires.push(if gate.is_and() { g & h } else { g ^ h });
        }
    }

    /// The circuit whose output is these functions, which are in the span.
    pub(crate) fn finish(mut self, outputs: &[Vector<W>]) -> Circuit {
        let bits = outputs.iter().map(|&f| self.wire(f)).collect();
        self.circuit.output(bits);
        self.circuit.simplified()
    }

    fn wire(&mut self, function: Vector<W>) -> Bit {
        let (rest, terms) = self.space.reduce(function);
        assert_eq!(rest, Vector::ZERO, "the function is outside the span");
        let chosen = (0..self.wires.len()).filter(|&i| terms.get(i));
        self.circuit.sum(chosen.map(|i| self.wires[i]))
    }
}
