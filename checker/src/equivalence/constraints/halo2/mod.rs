//! A Plonkish circuit as halo2 sees it when it derives a verifying key.

mod expand;
mod pinned;
mod record;

use keyproof_gadgets::plonkish::Layout;

#[cfg(test)]
pub use record::field;

use super::Gap;
use crate::audit::field::Element;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Advice(usize),
    Fixed(usize),
    Instance,
}

/// A column and a row.
pub type Cell = (Column, usize);

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Element),
    /// The cell that is this many rows further on, round the end if need be.
    Query(Column, isize),
    Sum(Box<[Self; 2]>),
    Product(Box<[Self; 2]>),
}

#[derive(Clone)]
pub struct Description {
    pub rows: usize,
    /// The rows after these hold the prover's random blinding values.
    pub usable_rows: usize,
    pub advice_columns: usize,
    pub fixed: Vec<Vec<Element>>,
    /// Each is zero in every row.
    pub gates: Vec<Expression>,
    /// In each usable row, the first takes a value that the second has in some usable row.
    pub lookups: Vec<[Expression; 2]>,
    pub copies: Vec<[Cell; 2]>,
    /// The instance column holds this many signals, and then zeros.
    pub public_signals: usize,
    /// Where the lowering says that the secret is. The proof is about whatever these cells hold.
    pub secret: Vec<Cell>,
}

impl Description {
    /// The circuit of a statement that has this many inputs and outputs in all.
    pub fn of(layout: &Layout, signals: usize) -> Result<Self, Gap> {
        layout.with_circuit(None, |circuit| record::run(&circuit, layout.k(), signals))
    }
}
