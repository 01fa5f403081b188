//! Bits as linear combinations, and the small tables that make many of them free.
//!
//! With a wire for each product of a table's two or three inputs, every Boolean function of those
//! inputs is a linear combination that takes only the values 0 and 1. So the outputs need no
//! wires, and all that an XOR takes from one table is one term.

use std::ops::Range;

use ark_ff::PrimeField;

use super::builder::{Builder, Small};
use super::witness::Term;
use crate::netlist::{Bit, Table};

/// For each truth table over three inputs, the integer coefficient of each monomial.
const POLYNOMIALS: [[i8; 8]; 256] = {
    let mut polynomials = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 64 {
        let (truth, monomial, row) = (index / 64, index / 8 % 8, index % 8);
        // Moebius inversion: rows within the monomial count, with alternating signs.
        if row & !monomial == 0 && truth >> row & 1 == 1 {
            polynomials[truth][monomial] += 1 - 2 * ((monomial ^ row).count_ones() % 2) as i8;
        }
        index += 1;
    }
    polynomials
};

/// The linear combination of each of a plan's bits. All are known to be 0 or 1.
pub(super) struct Bits {
    values: Vec<Small>,
    /// The first small table that each bit enters or leaves, and the bit's truth table there.
    functions: Vec<Option<(u32, u8)>>,
    /// For each small table, the products of each subset of its inputs.
    monomials: Vec<Vec<Small>>,
    pub(super) table_inputs: Vec<Vec<Bit>>,
    /// Scratch space for [`terms`](Self::terms): each table's truth table so far.
    gathered: Vec<Option<u8>>,
}

impl Bits {
    pub(super) fn new(count: usize) -> Self {
        Self {
            values: vec![Small::default(); count],
            functions: vec![None; count],
            monomials: Vec::new(),
            table_inputs: Vec::new(),
            gathered: Vec::new(),
        }
    }

    pub(super) fn define(&mut self, index: usize, value: Small) {
        self.values[index] = value;
    }

    pub(super) fn get(&self, bit: Bit) -> Small {
        match &self.values[bit.index()] {
            value if bit.is_negated() => (Small::constant(1) - value).merged(),
            value => value.clone(),
        }
    }

    /// Makes the products of a small table's inputs, each fixed by one constraint, and defines
    /// its outputs from them.
    pub(super) fn small_table<F: PrimeField>(
        &mut self,
        cs: &mut Builder<F>,
        table: &Table,
        inputs: &[Bit],
        outputs: Range<usize>,
    ) {
        let mut monomials = vec![Small::constant(1)];
        for &input in inputs {
            let factor = self.get(input);
            let (known, row) = (monomials.len(), cs.row(&factor));
            monomials.push(factor);
            for subset in 1..known {
                let product = cs.product("monomial", cs.row(&monomials[subset]), row.clone());
                monomials.push(Small::wire(product));
            }
        }
        let id = self.monomials.len() as u32;
        self.monomials.push(monomials);
        self.table_inputs.push(inputs.to_vec());
        self.gathered.push(None);

        let rows = table.entries().len();
        let truth = |holds: &dyn Fn(usize) -> bool| {
            (0..8).fold(0, |truth, row| truth | u8::from(holds(row % rows)) << row)
        };
        for (position, input) in inputs
            .iter()
            .enumerate()
            .filter(|(_, bit)| bit.index() != 0)
        {
            let plain = truth(&|row| (row >> position & 1 == 1) != input.is_negated());
            self.functions[input.index()].get_or_insert((id, plain));
        }
        for (position, index) in outputs.enumerate() {
            let truth = truth(&|row| table.entries()[row] >> position & 1 == 1);
            self.functions[index] = Some((id, truth));
            self.values[index] = self.term(Term::Function { table: id, truth }).merged();
        }
    }

    /// The terms of an XOR, with those of each small table merged into one.
    pub(super) fn terms(&mut self, bits: &[Bit]) -> Vec<Term> {
        let (mut terms, mut tables) = (Vec::new(), Vec::new());
        for &bit in bits {
            let Some((table, truth)) = self.functions[bit.index()] else {
                terms.push(Term::Bit(bit));
                continue;
            };
            let gathered = self.gathered[table as usize].get_or_insert_with(|| {
                tables.push(table);
                0
            });
            *gathered ^= if bit.is_negated() { !truth } else { truth };
        }
        terms.extend(tables.into_iter().filter_map(|table| {
            let truth = self.gathered[table as usize]
                .take()
                .filter(|&truth| truth != 0)?;
            Some(Term::Function { table, truth })
        }));
        terms
    }

    pub(super) fn term(&self, term: Term) -> Small {
        let mut value = Small::default();
        self.visit_term(term, &mut |coefficient, wire| {
            value.0.push((coefficient, wire))
        });
        value
    }

    /// Calls `visit` with each coefficient and wire of a term.
    pub(super) fn visit_term(&self, term: Term, visit: &mut impl FnMut(i64, usize)) {
        let mut scaled = |value: &Small, factor: i64| {
            value
                .0
                .iter()
                .for_each(|&(coefficient, wire)| visit(coefficient * factor, wire));
        };
        match term {
            Term::Bit(bit) if bit.is_negated() => scaled(&self.get(bit), 1),
            Term::Bit(bit) => scaled(&self.values[bit.index()], 1),
            Term::Function { table, truth } => {
                let polynomial = POLYNOMIALS[usize::from(truth)];
                for (monomial, factor) in self.monomials[table as usize].iter().zip(polynomial) {
                    if factor != 0 {
                        scaled(monomial, factor.into());
                    }
                }
            }
            Term::Parity(_) => unreachable!("a cell carries its own partial parity"),
        }
    }
}
