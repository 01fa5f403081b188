//! Configures and synthesises a circuit as halo2's key generation does, and notes what it is told.

use std::collections::HashMap;

use halo2_proofs::circuit::Value;
use halo2_proofs::pasta::Fp;
use halo2_proofs::pasta::group::ff::PrimeField;
use halo2_proofs::plonk::{
    self, Advice, Any, Assigned, Assignment, Circuit, ConstraintSystem, Error, Fixed, FloorPlanner,
    Instance, Selector,
};
use keyproof_gadgets::plonkish::Standalone;
use num_bigint::BigUint;

use super::pinned::Item;
use super::{Cell, Column, Description};
use crate::audit::field::{Field, ZERO};
use crate::equivalence::constraints::Gap;

/// The field of halo2's circuits.
pub fn field() -> Field {
    let prime = BigUint::from_bytes_le(&(-Fp::from(1)).to_repr()) + 1u8;
    Field::new(prime).expect("Pallas's modulus is a prime")
}

pub fn run(circuit: &Standalone, k: u32, signals: usize) -> Result<Description, Gap> {
    let mut system = ConstraintSystem::default();
    let config = Standalone::configure(&mut system);
    let recorder = Recorder::new(&system, 1 << k);
    let mut recorder = recorder.ok_or("the circuit uses a part of halo2 that is not modelled")?;
    let refusal = |cause: Error| format!("halo2 would refuse the circuit: {cause}");
    for (column, row) in circuit.private_inputs(&config) {
        let cell = recorder.cell(column.into(), row).map_err(refusal)?;
        recorder.found.secret.push(cell);
    }
    <Standalone as Circuit<Fp>>::FloorPlanner::synthesize(&mut recorder, circuit, config, vec![])
        .map_err(refusal)?;
    let public_signals = signals.saturating_sub(recorder.found.secret.len());
    if public_signals > recorder.found.usable_rows {
        return Err(refusal(Error::InstanceTooLarge));
    }
    Ok(Description {
        public_signals,
        ..recorder.found
    })
}

struct Recorder {
    field: Field,
    found: Description,
    /// The columns that may be copied.
    permutation: Vec<Column>,
    /// halo2 keeps a column's number to itself, but prints it.
    columns: HashMap<plonk::Column<Any>, Option<Column>>,
}

impl Recorder {
    /// `None` for selectors, constant columns, lookups of tuples and a second instance column.
    fn new(system: &ConstraintSystem<Fp>, rows: usize) -> Option<Self> {
        let (field, text) = (field(), format!("{:?}", system.pinned()));
        let pinned = Item::parse(&text)?;
        let is_modelled = pinned.number("num_selectors")? == 0
            && pinned.number("num_instance_columns")? == 1
            && pinned.get("constants")?.parts.is_empty()
            && rows >= system.minimum_rows();
        if !is_modelled {
            return None;
        }
        let expressions = |list: &Item| -> Option<Vec<_>> {
            let parts = list.parts.iter();
            parts.map(|part| part.expression(&field)).collect()
        };
        let lookup = |lookup: &Item| {
            let side = |label| <[_; 1]>::try_from(expressions(lookup.get(label)?)?).ok();
            let ([input], [table]) = (side("input_expressions")?, side("table_expressions")?);
            Some([input, table])
        };
        let lookups = pinned.get("lookups")?.parts.iter().map(lookup);
        let found = Description {
            rows,
            usable_rows: rows - (system.blinding_factors() + 1),
            advice_columns: pinned.number("num_advice_columns")?,
            fixed: vec![vec![ZERO; rows]; pinned.number("num_fixed_columns")?],
            gates: expressions(pinned.get("gates")?)?,
            lookups: lookups.collect::<Option<_>>()?,
            copies: Vec::new(),
            public_signals: 0,
            secret: Vec::new(),
        };
        let permutation = pinned.get("permutation")?.get("columns")?.parts.iter();
        Some(Self {
            field,
            found,
            permutation: permutation.map(Item::column).collect::<Option<_>>()?,
            columns: HashMap::new(),
        })
    }

    fn cell(&mut self, column: plonk::Column<Any>, row: usize) -> Result<Cell, Error> {
        let read = || Item::parse(&format!("{column:?}"))?.column();
        match *self.columns.entry(column).or_insert_with(read) {
            Some(column) if row < self.found.usable_rows => Ok((column, row)),
            _ => Err(Error::BoundsFailure),
        }
    }

    fn set(
        &mut self,
        column: plonk::Column<Fixed>,
        row: usize,
        value: Value<Assigned<Fp>>,
    ) -> Result<(), Error> {
        let mut element = None;
        value.map(|value| element = self.field.decode(&value.evaluate().to_repr()));
        let (Column::Fixed(column), row) = self.cell(column.into(), row)? else {
            return Err(Error::BoundsFailure);
        };
        self.found.fixed[column][row] = element.ok_or(Error::Synthesis)?;
        Ok(())
    }
}

impl Assignment<Fp> for Recorder {
    fn assign_fixed<V, VR, A, AR>(
        &mut self,
        _: A,
        column: plonk::Column<Fixed>,
        row: usize,
        to: V,
    ) -> Result<(), Error>
    where
        V: FnOnce() -> Value<VR>,
        VR: Into<Assigned<Fp>>,
    {
        self.set(column, row, to().map(Into::into))
    }

    fn fill_from_row(
        &mut self,
        column: plonk::Column<Fixed>,
        first: usize,
        to: Value<Assigned<Fp>>,
    ) -> Result<(), Error> {
        self.cell(column.into(), first)?;
        (first..self.found.usable_rows).try_for_each(|row| self.set(column, row, to))
    }

    fn copy(
        &mut self,
        left: plonk::Column<Any>,
        left_row: usize,
        right: plonk::Column<Any>,
        right_row: usize,
    ) -> Result<(), Error> {
        let cells = [self.cell(left, left_row)?, self.cell(right, right_row)?];
        for (column, (own, _)) in [left, right].into_iter().zip(cells) {
            if !self.permutation.contains(&own) {
                return Err(Error::ColumnNotInPermutation(column));
            }
        }
        self.found.copies.push(cells);
        Ok(())
    }

    /// A dishonest prover fills the advice cells as it likes.
    fn assign_advice<V, VR, A, AR>(
        &mut self,
        _: A,
        _: plonk::Column<Advice>,
        _: usize,
        _: V,
    ) -> Result<(), Error> {
        Ok(())
    }

    fn query_instance(&self, _: plonk::Column<Instance>, _: usize) -> Result<Value<Fp>, Error> {
        Ok(Value::unknown())
    }

    fn enable_selector<A, AR>(&mut self, _: A, _: &Selector, _: usize) -> Result<(), Error> {
        Err(Error::Synthesis)
    }

    fn enter_region<NR, N>(&mut self, _: N) {}

    fn exit_region(&mut self) {}

    fn push_namespace<NR, N>(&mut self, _: N) {}

    fn pop_namespace(&mut self, _: Option<String>) {}
}
