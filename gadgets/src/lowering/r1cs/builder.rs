//! Collects wires and constraints.

use std::ops::{Add, Mul, Sub};

use ark_ff::PrimeField;

use super::Row;
use super::witness::Recipe;
use crate::netlist::Label;

/// A linear combination with small integer coefficients. Wire 0 is the constant 1.
#[derive(Clone, Debug, Default)]
pub(super) struct Small(pub(super) Vec<(i64, usize)>);

impl Small {
    pub(super) fn wire(wire: usize) -> Self {
        Self(vec![(1, wire)])
    }

    pub(super) fn constant(value: i64) -> Self {
        Self(vec![(value, 0)])
    }

    /// The same value, with each wire at most once.
    pub(super) fn merged(mut self) -> Self {
        merge(&mut self.0, 0);
        self
    }
}

impl Add<&Self> for Small {
    type Output = Self;

    fn add(mut self, other: &Self) -> Self {
        self.0.extend(&other.0);
        self
    }
}

impl Sub<&Self> for Small {
    type Output = Self;

    fn sub(mut self, other: &Self) -> Self {
        self.0.extend(other.0.iter().map(|&(c, wire)| (-c, wire)));
        self
    }
}

impl Add<i64> for Small {
    type Output = Self;

    fn add(mut self, constant: i64) -> Self {
        self.0.push((constant, 0));
        self
    }
}

impl Mul<i64> for &Small {
    type Output = Small;

    fn mul(self, factor: i64) -> Small {
        Small(self.0.iter().map(|&(c, wire)| (c * factor, wire)).collect())
    }
}

/// Sorts by wire, adds up repeats and drops zeros.
pub(super) fn merge<T: Copy + PartialEq + Add<Output = T>>(terms: &mut Vec<(T, usize)>, zero: T) {
    terms.sort_unstable_by_key(|&(_, wire)| wire);
    terms.dedup_by(|repeat, first| {
        let same = repeat.1 == first.1;
        if same {
            first.0 = first.0 + repeat.0;
        }
        same
    });
    terms.retain(|&(coefficient, _)| coefficient != zero);
}

pub(super) struct Builder<F> {
    pub(super) matrices: [Vec<Row<F>>; 3],
    pub(super) names: Vec<(usize, Label, &'static str)>,
    pub(super) recipes: Vec<Recipe>,
    /// The label that the next constraint gets.
    pub(super) label: Label,
    /// 0, 1, 2 and so on, since converting an integer costs a multiplication.
    integers: Vec<F>,
}

impl<F: PrimeField> Builder<F> {
    pub(super) fn new(label: Label) -> Self {
        Self {
            matrices: Default::default(),
            names: Vec::new(),
            recipes: vec![Recipe::Bit(crate::netlist::Bit::ONE)],
            label,
            integers: (0..256u64).map(F::from).collect(),
        }
    }

    pub(super) fn wire(&mut self, recipe: Recipe) -> usize {
        self.recipes.push(recipe);
        self.recipes.len() - 1
    }

    pub(super) fn integer(&self, integer: i64) -> F {
        match self.integers.get(integer.unsigned_abs() as usize) {
            Some(&magnitude) if integer < 0 => -magnitude,
            Some(&magnitude) => magnitude,
            None => F::from(integer),
        }
    }

    pub(super) fn row(&self, small: &Small) -> Row<F> {
        small
            .0
            .iter()
            .map(|&(c, wire)| (self.integer(c), wire))
            .collect()
    }

    /// `a * b = c`.
    pub(super) fn constrain(&mut self, kind: &'static str, rows: [Row<F>; 3]) {
        let same_name = |(_, label, last): &(_, Label, _)| *last == kind && *label == self.label;
        if !self.names.last().is_some_and(same_name) {
            self.names
                .push((self.matrices[0].len(), self.label.clone(), kind));
        }
        for (matrix, mut row) in self.matrices.iter_mut().zip(rows) {
            merge(&mut row, F::ZERO);
            row.shrink_to_fit();
            matrix.push(row);
        }
    }

    pub(super) fn constrain_small(&mut self, kind: &'static str, rows: [Small; 3]) {
        self.constrain(kind, rows.map(|row| self.row(&row.merged())));
    }

    /// `row = 0`, written as circom writes a linear constraint.
    pub(super) fn constrain_zero(&mut self, kind: &'static str, row: Row<F>) {
        self.constrain(kind, [Vec::new(), Vec::new(), row]);
    }

    /// `w * (w - 1) = 0`. A field has no zero divisors, so `w` is 0 or 1.
    pub(super) fn constrain_boolean(&mut self, wire: usize) {
        let rows = [
            vec![(F::ONE, wire)],
            vec![(-F::ONE, 0), (F::ONE, wire)],
            Vec::new(),
        ];
        self.constrain("boolean", rows);
    }

    pub(super) fn boolean_wire(&mut self, recipe: Recipe) -> usize {
        let wire = self.wire(recipe);
        self.constrain_boolean(wire);
        wire
    }

    /// A new wire, which `a * b = wire` fixes outright.
    pub(super) fn product(&mut self, kind: &'static str, a: Row<F>, b: Row<F>) -> usize {
        let wire = self.wire(Recipe::Product(self.matrices[0].len()));
        self.constrain(kind, [a, b, vec![(F::ONE, wire)]]);
        wire
    }
}
