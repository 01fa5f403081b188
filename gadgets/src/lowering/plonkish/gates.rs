//! The columns, the gates and the lookups.
//!
//! `x` are the operand columns. A cell there holds one of the netlist's bits or elements, and all
//! the cells of one value are tied by copy constraints. No constant is ever in an advice cell.

use std::collections::HashMap;

use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{
    Advice, Column, ConstraintSystem, Expression, Fixed, TableColumn, VirtualCells,
};
use halo2_proofs::poly::Rotation;

use super::shape::Shape;

/// A table's tag lies above the at most 20 bits of its input and output.
pub(super) const TAG_SHIFT: usize = 20;

/// An advice column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Operand(u8),
    /// An XOR's result.
    Parity(u8),
    /// Half of an XOR's sum, rounded down.
    Half(u8),
    /// A track's running sum.
    Sum(u8),
}

/// A fixed column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Setting {
    /// Turns on the running sums.
    Add,
    /// Holds the running sums to zero.
    Zero,
    /// Holds the row's operands to 0 or 1.
    Boolean,
    Multiply,
    /// Turns on the gate of this exponent.
    Power(u64),
    RoundConstant,
    /// What an operand adds to a track.
    Coefficient {
        track: u8,
        operand: u8,
    },
    /// What a lane takes from a track.
    Shift {
        track: u8,
        lane: u8,
    },
    /// What is added to track 0.
    Constant,
    /// An operand's weight in the table lookup.
    Weight(u8),
    /// The tag, and what negated and constant inputs add.
    Offset,
}

#[derive(Clone, Debug)]
pub(super) struct Config {
    pub(super) advice: HashMap<Slot, Column<Advice>>,
    pub(super) fixed: HashMap<Setting, Column<Fixed>>,
    pub(super) range: Option<TableColumn>,
    pub(super) entries: Option<TableColumn>,
}

type Cells<'a, 'b> = &'a mut VirtualCells<'b, Fp>;

fn boolean(x: Expression<Fp>) -> Expression<Fp> {
    x.clone().square() - x
}

impl Config {
    pub(super) fn new(meta: &mut ConstraintSystem<Fp>, shape: &Shape) -> Self {
        let [operands, lanes, tracks] =
            [shape.operands, shape.lanes, shape.tracks].map(|n| 0..n as u8);
        let copied = operands
            .clone()
            .map(Slot::Operand)
            .chain(lanes.clone().map(Slot::Parity));
        let slots = copied
            .clone()
            .chain(lanes.clone().map(Slot::Half))
            .chain(tracks.clone().map(Slot::Sum));
        let mut settings = vec![
            Setting::Add,
            Setting::Zero,
            Setting::Boolean,
            Setting::Multiply,
            Setting::Constant,
        ];
        for track in tracks {
            settings.extend(
                operands
                    .clone()
                    .map(|operand| Setting::Coefficient { track, operand }),
            );
            settings.extend(lanes.clone().map(|lane| Setting::Shift { track, lane }));
        }
        settings.extend(shape.exponents.iter().copied().map(Setting::Power));
        settings.extend(shape.exponents.first().map(|_| Setting::RoundConstant));
        if !shape.tables.is_empty() {
            settings.extend(operands.map(Setting::Weight).chain([Setting::Offset]));
        }
        let config = Self {
            advice: slots.map(|slot| (slot, meta.advice_column())).collect(),
            fixed: settings
                .into_iter()
                .map(|setting| (setting, meta.fixed_column()))
                .collect(),
            range: (shape.lanes > 0).then(|| meta.lookup_table_column()),
            entries: shape.tables.first().map(|_| meta.lookup_table_column()),
        };
        copied.for_each(|slot| meta.enable_equality(config.advice[&slot]));
        config.running_sums(meta, shape);
        config.lanes(meta, shape);
        config.tables(meta, shape);
        config.products(meta, shape);
        config
    }

    pub(super) fn table_columns(&self) -> impl Iterator<Item = TableColumn> {
        self.range.into_iter().chain(self.entries)
    }

    fn cell(&self, cells: Cells, slot: Slot) -> Expression<Fp> {
        cells.query_advice(self.advice[&slot], Rotation::cur())
    }

    fn setting(&self, cells: Cells, setting: Setting) -> Expression<Fp> {
        cells.query_fixed(self.fixed[&setting])
    }

    /// Each track states one linear relation over a stretch of rows, by starting and ending at zero.
    ///
    /// ```text
    /// | x0 x1 ..  | half parity | sum | add zero | coefficients | shift | constant |
    /// |-----------|-------------|-----|----------|--------------|-------|----------|
    /// | a  b  ..  | h0   o0     | 0   |  1   1   | Ca  Cb  ..   | 1     | K        |
    /// | c  d  ..  | h1   o1     | s   |  1   0   | Cc  Cd  ..   | 2^w   |          |
    /// |           |             | 0   |      1   |              |       |          |
    ///
    /// next sum = sum + K + (Ca * a + Cb * b + ..) - shift * (2 * half + parity)
    /// ```
    ///
    /// For packing and for sums of elements, the coefficients are the relation's own. For a linear
    /// layer, a bit's coefficient has a one in the w-bit lane of each XOR that reads it, so a track
    /// adds up to 253 / w XORs at once.
    fn running_sums(&self, meta: &mut ConstraintSystem<Fp>, shape: &Shape) {
        meta.create_gate("running sum", |cells| {
            let mut constraints = Vec::new();
            for track in 0..shape.tracks as u8 {
                let sum = self.cell(cells, Slot::Sum(track));
                let mut next = sum.clone();
                if track == 0 {
                    next = next + self.setting(cells, Setting::Constant);
                }
                for operand in 0..shape.operands as u8 {
                    let coefficient = self.setting(cells, Setting::Coefficient { track, operand });
                    next = next + coefficient * self.cell(cells, Slot::Operand(operand));
                }
                for lane in 0..shape.lanes as u8 {
                    let value = self.cell(cells, Slot::Half(lane)) * Fp::from(2)
                        + self.cell(cells, Slot::Parity(lane));
                    next = next - self.setting(cells, Setting::Shift { track, lane }) * value;
                }
                let stated = cells.query_advice(self.advice[&Slot::Sum(track)], Rotation::next());
                constraints.push(("step", self.setting(cells, Setting::Add) * (stated - next)));
                constraints.push(("zero", self.setting(cells, Setting::Zero) * sum));
            }
            constraints
        });
    }

    /// A lane's value is `2 * half + parity`.
    ///
    /// ```text
    /// | half | parity | add |      range: 0, 1, .., 2^(w-1) - 1
    /// |------|--------|-----|
    /// | h    | o      |  1  |      o * (o - 1) = 0,  h in range
    /// ```
    ///
    /// So it is below 2^w, as is the sum of the bits that the XOR reads, and all lanes together are
    /// below the modulus. The track's relation therefore holds lane by lane over the integers, and
    /// `o` is the parity. The lookup has no switch: an unused cell holds 0, which is in range.
    fn lanes(&self, meta: &mut ConstraintSystem<Fp>, shape: &Shape) {
        for (lane, range) in (0..shape.lanes as u8).zip(self.range.iter().cycle()) {
            meta.create_gate("parity is a bit", |cells| {
                [
                    self.setting(cells, Setting::Add)
                        * boolean(self.cell(cells, Slot::Parity(lane))),
                ]
            });
            meta.lookup(|cells| vec![(self.cell(cells, Slot::Half(lane)), *range)]);
        }
    }

    /// A row of bits, and an S-box as one lookup of them all.
    ///
    /// ```text
    /// | x0 x1 x2 x3 x4 x5 | boolean | weights          | offset     |     entries: 0, and
    /// |-------------------|---------|------------------|------------|     tag * 2^20 + 8 S(v) + v
    /// | a  b  c  p  q  r  |    1    | 1 2 4 8 16 32    | tag * 2^20 |
    /// ```
    ///
    /// A negated input has its weight negated and added to the offset. The operands are bits, so the
    /// sum is one integer with this table's tag on top. Tags start at 1, so an active row cannot
    /// match another table's entry, nor the 0 that idle rows look up.
    fn tables(&self, meta: &mut ConstraintSystem<Fp>, shape: &Shape) {
        let operands = 0..shape.operands as u8;
        meta.create_gate("operands are bits", |cells| {
            let switch = self.setting(cells, Setting::Boolean);
            let check =
                |operand| switch.clone() * boolean(self.cell(cells, Slot::Operand(operand)));
            operands.clone().map(check).collect::<Vec<_>>()
        });
        if let Some(entries) = self.entries {
            meta.lookup(|cells| {
                let packed = operands.fold(self.setting(cells, Setting::Offset), |sum, operand| {
                    sum + self.setting(cells, Setting::Weight(operand))
                        * self.cell(cells, Slot::Operand(operand))
                });
                vec![(packed, entries)]
            });
        }
    }

    /// A product, and a whole MiMC round.
    ///
    /// ```text
    /// | x0 | x1 | x2    | x3  | multiply | power | round constant |
    /// |----|----|-------|-----|----------|-------|----------------|
    /// | a  | b  | a * b |     |    1     |       |                |
    /// | x  | k  | t^e   | t^2 |          |   1   | c              |     t = x + k + c
    /// ```
    ///
    /// Each result is stated outright. The square halves the gate's degree.
    fn products(&self, meta: &mut ConstraintSystem<Fp>, shape: &Shape) {
        meta.create_gate("product", |cells| {
            let [a, b, product] = [0, 1, 2].map(|operand| self.cell(cells, Slot::Operand(operand)));
            [self.setting(cells, Setting::Multiply) * (a * b - product)]
        });
        for &exponent in &shape.exponents {
            meta.create_gate("power", |cells| {
                let [x, key, result, square] =
                    [0, 1, 2, 3].map(|operand| self.cell(cells, Slot::Operand(operand)));
                let base = x + key + self.setting(cells, Setting::RoundConstant);
                let first = if exponent % 2 == 1 {
                    base.clone()
                } else {
                    square.clone()
                };
                let power = (0..(exponent - 1) / 2).fold(first, |power, _| power * square.clone());
                let switch = self.setting(cells, Setting::Power(exponent));
                [
                    switch.clone() * (base.square() - square),
                    switch * (power - result),
                ]
            });
        }
    }
}
