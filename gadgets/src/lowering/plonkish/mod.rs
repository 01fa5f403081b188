//! The lowering to halo2's Plonkish circuits, over `pasta::Fp`.
//!
//! An S-box is one lookup, with a tag so that it cannot match an idle row. A linear layer, however
//! dense, is a few running sums of bits times packed constants, and one range lookup gives each
//! XOR's parity. A MiMC round is one row. `gates.rs` draws each layout.
//!
//! Cost follows columns times 2^k, so each number of columns is tried against a cost model. The
//! verifier derives the key each time, and pays for fixed and copied columns.
//!
//! [`Layout`] lowers any netlist. It can stand alone as a whole circuit, or be the
//! [chip](crate::halo2) in someone else's.

mod assign;
pub(crate) mod chip;
#[cfg(test)]
mod forgeries;
mod gates;
mod layers;
mod place;
mod shape;
mod standalone;
mod witness;

use ark_pallas::Fq;
use halo2_proofs::pasta::Fp;
use halo2_proofs::pasta::group::ff::{FromUniformBytes, PrimeField};
use keyproof_ciphers::Value;
use zeroize::Zeroizing;

use crate::Error;
use crate::lowering::plan::{Plan, Style};
use crate::netlist::Netlist;
use place::Cells;
use shape::Shape;
pub use standalone::Standalone;
pub use witness::Witness;

/// A netlist laid out in rows and columns. The result is the same on every machine.
pub struct Layout {
    plan: Netlist,
    shape: Shape,
    cells: Cells,
}

/// The size of a Plonkish circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// The rows in use, by gates or by tables.
    pub rows: usize,
    /// The circuit has 2^k rows.
    pub k: u32,
    /// Advice columns.
    pub advice_columns: usize,
    /// Fixed columns, switches and tables included.
    pub fixed_columns: usize,
    /// Instance columns.
    pub instance_columns: usize,
    /// The columns that take part in copy constraints.
    pub permutation_columns: usize,
    /// Lookup arguments.
    pub lookups: usize,
    /// The degree of the constraint system.
    pub degree: usize,
    /// The advice cells that are assigned.
    pub advice_cells: usize,
}

impl Layout {
    /// Lowers a netlist, choosing the number of columns that should prove it soonest.
    pub fn compile(netlist: &Netlist) -> Result<Self, Error> {
        let plan = Plan::new(netlist, Style::WholeLayers, 1)?.netlist;
        plan.check_field::<Fq>()?;
        let layers = layers::Layers::new(&plan);
        let shape = Shape::choose(&plan, &layers)?;
        let cells = place::place(&plan, &layers, &shape);
        Ok(Self { plan, shape, cells })
    }

    /// The least k for which the circuit fits in 2^k rows.
    pub fn k(&self) -> u32 {
        shape::k_for(self.rows())
    }

    fn rows(&self) -> usize {
        let signals = self.cells.outputs.len() + self.cells.public_inputs;
        self.cells.rows.max(self.shape.table_rows()).max(signals)
    }

    /// Its size as a circuit of its own.
    pub fn size(&self) -> Size {
        let (shape, mut system) = (&self.shape, Default::default());
        let config = gates::Config::new(&mut system, shape);
        Size {
            rows: self.rows(),
            k: self.k(),
            advice_columns: config.advice.len(),
            fixed_columns: config.fixed.len() + config.table_columns().count(),
            instance_columns: 1,
            permutation_columns: shape.operands + shape.lanes + 1,
            lookups: shape.lanes + usize::from(!shape.tables.is_empty()),
            degree: system.degree(),
            advice_cells: self.cells.advice.len(),
        }
    }
}

/// An integer below 2^512, reduced into halo2's field.
pub fn to_field(value: &Value) -> Fp {
    let mut bytes = Zeroizing::new([0; 64]);
    let big_endian = Zeroizing::new(value.to_be_bytes(64));
    bytes
        .iter_mut()
        .zip(big_endian.iter().rev())
        .for_each(|(to, from)| *to = *from);
    Fp::from_uniform_bytes(&bytes)
}

/// The integer that stands for an element of halo2's field.
pub fn from_field(element: &Fp) -> Value {
    let mut bytes = Zeroizing::new(element.to_repr());
    bytes.reverse();
    Value::from_be_bytes(&*bytes)
}
