//! Lists the assignments of a few bits that a constraint allows, as for an S-box chain.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::cell::{self, Cell, Depth, Outcome, Step};
use super::field::{Element, ZERO};
use super::form::{Form, Wire};
use super::shapes::Shapes;

/// The most bits of a relation: an S-box of 8 bits in and 8 out.
const MAX_BITS: usize = 16;
/// A cell that rests on so few atoms is listed over them, which keeps the relations among its bits.
const FEW_ATOMS: usize = 8;

/// A cell with its wires' names removed. Cells that differ only in the order of their bits, or in which are
/// negated, have one pattern, and the allowed rows are computed from the pattern alone.
#[derive(PartialEq, Eq, Hash)]
struct Pattern {
    steps: Vec<Step>,
    /// The cell's sums when every bit is clear.
    base: Vec<Element>,
    /// What setting each bit adds to them.
    columns: Vec<Vec<Element>>,
}

struct Rows {
    allowed: Vec<u32>,
    /// For a set of known bits, those on which two allowed rows can still differ.
    loose: RefCell<HashMap<u32, u32>>,
}

#[derive(Default)]
pub struct Patterns(HashMap<Pattern, Rc<Rows>>);

pub struct Relation {
    /// Each bit's wire, and its value when the bit is clear and when it is set.
    pub bits: Vec<(Wire, [Element; 2])>,
    rows: Rc<Rows>,
}

impl Relation {
    pub fn of(shapes: &Shapes, index: usize, patterns: &mut Patterns) -> Option<Self> {
        let field = shapes.circuit.field;
        let gather = |depth, limit| {
            let cell = Cell::gather(shapes, index, None, depth)?;
            let mut leaves: Vec<_> = cell.sums.iter().flat_map(Form::wires).collect();
            leaves.sort_unstable();
            leaves.dedup();
            (leaves.len() <= limit).then_some((cell, leaves))
        };
        let shallow = gather(Depth::Bits, MAX_BITS)?;
        let has_tables = !shallow.1.iter().all(|&leaf| shapes.is_atom(leaf));
        let deep = has_tables
            .then(|| gather(Depth::Atoms, FEW_ATOMS))
            .flatten();
        let (cell, leaves) = deep.unwrap_or(shallow);

        shapes.budget.spend(4 * leaves.len() * cell.sums.len())?;
        let mut base: Vec<_> = cell.sums.iter().map(|sum| sum.constant).collect();
        let mut columns = Vec::new();
        for leaf in leaves {
            let mut values = shapes.bit(leaf)?.values;
            let coefficients: Vec<_> = cell.sums.iter().map(|sum| sum.coefficient(leaf)).collect();
            let first = *coefficients
                .iter()
                .find(|&&coefficient| coefficient != ZERO)?;
            let rise = field.mul(first, field.sub(values[1], values[0]));
            if field.neg(rise) < rise {
                values.reverse();
            }
            for (sum, &coefficient) in base.iter_mut().zip(&coefficients) {
                *sum = field.add(*sum, field.mul(coefficient, values[0]));
            }
            let step = field.sub(values[1], values[0]);
            let column: Vec<_> = coefficients.iter().map(|&x| field.mul(x, step)).collect();
            columns.push((column, (leaf, values)));
        }
        columns.sort_unstable();
        let (columns, bits) = columns.into_iter().unzip();
        let pattern = Pattern {
            steps: cell.steps,
            base,
            columns,
        };
        if let Some(rows) = patterns.0.get(&pattern) {
            return Some(Self {
                bits,
                rows: rows.clone(),
            });
        }
        let rows = Rc::new(Rows {
            allowed: pattern.enumerate(shapes)?,
            loose: RefCell::default(),
        });
        patterns.0.insert(pattern, rows.clone());
        Some(Self { bits, rows })
    }

    fn mask(&self, test: impl Fn(Wire, [Element; 2]) -> bool) -> u32 {
        self.bits.iter().rev().fold(0, |high, &(wire, values)| {
            high << 1 | u32::from(test(wire, values))
        })
    }

    /// The open bits on which all allowed rows agree when they agree on the determined ones.
    pub fn forced(&self, shapes: &Shapes, determined: &[bool]) -> Option<Vec<Wire>> {
        let known = self.mask(|wire, _| determined[wire]);
        let mut remembered = self.rows.loose.borrow_mut();
        let loose = match remembered.get(&known) {
            Some(&loose) => loose,
            None => {
                shapes.budget.spend(self.rows.allowed.len())?;
                let mut first = HashMap::new();
                let differences = self
                    .rows
                    .allowed
                    .iter()
                    .map(|&row| row ^ *first.entry(row & known).or_insert(row));
                let loose = differences.fold(0, |all, difference| all | difference);
                *remembered.entry(known).or_insert(loose)
            }
        };
        let forced = self
            .bits
            .iter()
            .enumerate()
            .filter(|(i, _)| (known | loose) >> i & 1 == 0);
        Some(forced.map(|(_, bit)| bit.0).collect())
    }

    /// The value of `wire` in an allowed row that agrees with the values assigned so far.
    pub fn value(
        &self,
        shapes: &Shapes,
        wire: Wire,
        values: &[Element],
        assigned: &[bool],
    ) -> Option<Element> {
        shapes.budget.spend(self.rows.allowed.len() / 16)?;
        let known = self.mask(|wire, _| assigned[wire]);
        let set = self.mask(|wire, own| assigned[wire] && values[wire] == own[1]);
        let row = self.rows.allowed.iter().find(|&row| row & known == set)?;
        let position = self.bits.iter().position(|bit| bit.0 == wire)?;
        Some(self.bits[position].1[(row >> position & 1) as usize])
    }
}

impl Pattern {
    /// Walks all assignments in Gray-code order. A row is dropped only when it is shown to be impossible.
    fn enumerate(&self, shapes: &Shapes) -> Option<Vec<u32>> {
        let field = shapes.circuit.field;
        let price = cell::price(&self.steps);
        let (mut allowed, mut scratch) = (Vec::new(), Vec::new());
        let mut sums = self.base.clone();
        for count in 0u32..1 << self.columns.len() {
            shapes.budget.spend(price)?;
            let row = count ^ count >> 1;
            if count > 0 {
                let flipped = count.trailing_zeros();
                let is_set = row >> flipped & 1 == 1;
                for (sum, &step) in sums.iter_mut().zip(&self.columns[flipped as usize]) {
                    *sum = if is_set {
                        field.add(*sum, step)
                    } else {
                        field.sub(*sum, step)
                    };
                }
            }
            if cell::run(field, &self.steps, &sums, &mut scratch) != Outcome::Impossible {
                allowed.push(row);
            }
        }
        Some(allowed)
    }
}
