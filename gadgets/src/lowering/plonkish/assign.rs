//! Hands a layout's cells to halo2.

use halo2_proofs::circuit::{AssignedCell, Layouter, Value};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::Error;

use super::gates::{Config, TAG_SHIFT};
use super::{Layout, Witness};

pub(super) type Cell = AssignedCell<Fp, Fp>;

impl Layout {
    pub(super) fn load_tables(
        &self,
        config: &Config,
        layouter: &mut impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let tagged = (1u64..).zip(&self.shape.tables).flat_map(|(tag, table)| {
            let row = move |(x, &y)| tag << TAG_SHIFT | u64::from(y) << table.input_bits() | x;
            (0u64..).zip(table.entries()).map(row)
        });
        let tables: [(_, Vec<u64>); 2] = [
            (config.range, (0..self.shape.half_range()).collect()),
            (config.entries, [0].into_iter().chain(tagged).collect()),
        ];
        for (column, entries) in tables
            .iter()
            .filter_map(|(column, entries)| Some(((*column)?, entries)))
        {
            layouter.assign_table(
                || "keyproof table",
                |mut table| {
                    entries.iter().enumerate().try_for_each(|(row, &entry)| {
                        table.assign_cell(|| "entry", column, row, || Value::known(Fp::from(entry)))
                    })
                },
            )?;
        }
        Ok(())
    }

    /// Assigns one region, ties its first inputs to `inputs`, and returns all its advice cells.
    pub(super) fn assign(
        &self,
        config: &Config,
        layouter: &mut impl Layouter<Fp>,
        witness: Value<&Witness>,
        inputs: &[&Cell],
    ) -> Result<Vec<Cell>, Error> {
        layouter.assign_region(
            || &*self.plan.label.part,
            |mut region| {
                for &(setting, row, value) in &self.cells.fixed {
                    region.assign_fixed(
                        || "setting",
                        config.fixed[&setting],
                        row,
                        || Value::known(value),
                    )?;
                }
                let mut cells = Vec::with_capacity(self.cells.advice.len());
                for (position, &(slot, row, _)) in self.cells.advice.iter().enumerate() {
                    let value = || witness.map(|witness| witness.values[position].0);
                    cells.push(region.assign_advice(
                        || "cell",
                        config.advice[&slot],
                        row,
                        value,
                    )?);
                }
                let ties = self
                    .cells
                    .inputs
                    .iter()
                    .zip(inputs)
                    .map(|(&own, given)| (given.cell(), cells[own].cell()));
                let copies = self
                    .cells
                    .copies
                    .iter()
                    .map(|&(home, copy)| (cells[home].cell(), cells[copy].cell()));
                ties.chain(copies)
                    .try_for_each(|(left, right)| region.constrain_equal(left, right))?;
                Ok(cells)
            },
        )
    }
}
