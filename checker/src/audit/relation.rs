//! Lists the assignments of a few bits that a constraint allows, as for an S-box chain.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::cell::{self, Cell, Depth, Outcome, Step};
use super::field::{Element, Field};
use super::form::{Form, Wire};
use super::pieces::{self, Piece};
use super::shapes::Shapes;

/// The most bits of a relation: an S-box of 8 bits in and 8 out.
const MAX_BITS: u32 = 16;
/// The most bits that one piece may take up.
const MAX_PIECE_BITS: u32 = 6;
/// A cell that rests on so few atoms is listed over them, so that each can be forced on its own.
const FEW_ATOMS: usize = 8;

/// The distinct amounts that a piece adds to a cell's sums.
type Options = Vec<Vec<Element>>;

/// A cell with its wires' names removed. Cells that differ only in the order of their bits, or in which are
/// negated, have one pattern, and the allowed rows are computed from the pattern alone.
#[derive(PartialEq, Eq, Hash)]
struct Pattern {
    steps: Vec<Step>,
    /// The cell's sums when every piece takes its first option, which adds nothing.
    base: Vec<Element>,
    pieces: Vec<Options>,
}

/// A row holds the number of each piece's option, in a bit field of its own.
struct Rows {
    allowed: Vec<u32>,
    /// For a set of known bits, those on which two allowed rows can still differ.
    loose: RefCell<HashMap<u32, u32>>,
}

#[derive(Default)]
pub struct Patterns(HashMap<Pattern, Rc<Rows>>);

/// A piece as part of a row. Most are one bit with two options.
struct Column {
    leaves: Vec<Wire>,
    mask: u32,
    /// For each assignment of the leaves, the number of its option, in place.
    options: Vec<u32>,
}

pub struct Relation {
    columns: Vec<Column>,
    rows: Rc<Rows>,
}

fn bits_for(options: &Options) -> u32 {
    options.len().next_power_of_two().ilog2()
}

fn gather(shapes: &Shapes, index: usize) -> Option<Cell> {
    let leaves = |cell: &Cell| {
        let mut leaves: Vec<_> = cell.sums.iter().flat_map(Form::wires).collect();
        leaves.sort_unstable();
        leaves.dedup();
        leaves
    };
    let shallow = Cell::gather(shapes, index, None, Depth::Bits)?;
    let bits = leaves(&shallow);
    let atoms = bits.iter().filter(|&&bit| shapes.is_atom(bit)).count();
    // Several atoms can share a piece, but not this many: spare the packed sums a second reading.
    (atoms <= 4 * MAX_BITS as usize).then_some(())?;
    let deep = (atoms < bits.len()).then(|| Cell::gather(shapes, index, None, Depth::Atoms));
    Some(
        deep.flatten()
            .filter(|deep| leaves(deep).len() <= FEW_ATOMS)
            .unwrap_or(shallow),
    )
}

/// A piece's options, measured from whichever makes them least so that negation does not show, and the number
/// of each assignment's option. The first option moves into `base`.
fn options(field: &Field, piece: &Piece, base: &mut [Element]) -> Option<(Options, Vec<u32>)> {
    let width = base.len();
    let rows = cell::distinct(&piece.rows, width);
    (rows.len() <= width << MAX_PIECE_BITS).then_some(())?;
    let minus = |row: &[Element], origin: &[Element]| -> Vec<_> {
        row.iter()
            .zip(origin)
            .map(|(&x, &y)| field.sub(x, y))
            .collect()
    };
    let measured = rows.chunks(width).map(|origin| {
        let mut options: Options = rows.chunks(width).map(|row| minus(row, origin)).collect();
        options.sort_unstable();
        (options, origin)
    });
    let (options, origin) = measured.min()?;
    base.iter_mut()
        .zip(origin)
        .for_each(|(sum, &first)| *sum = field.add(*sum, first));
    let number = |row| Some(options.binary_search(&minus(row, origin)).ok()? as u32);
    let numbers = piece
        .rows
        .chunks(width)
        .map(number)
        .collect::<Option<_>>()?;
    Some((options, numbers))
}

impl Relation {
    pub fn of(shapes: &Shapes, index: usize, patterns: &mut Patterns) -> Option<Self> {
        let Cell { steps, sums } = gather(shapes, index)?;
        let mut base: Vec<_> = sums.iter().map(|sum| sum.constant).collect();
        let mut parts = Vec::new();
        let mut bits = 0;
        for piece in pieces::split(shapes, &sums.iter().collect::<Vec<_>>())? {
            shapes
                .budget
                .spend(piece.rows.len() << piece.leaves.len().min(MAX_PIECE_BITS as usize))?;
            let (options, numbers) = options(shapes.circuit.field, &piece, &mut base)?;
            bits += bits_for(&options);
            (bits <= MAX_BITS).then_some(())?;
            parts.push((options, numbers, piece.leaves));
        }
        parts.sort_unstable();
        let mut pattern = Pattern {
            steps,
            base,
            pieces: Vec::new(),
        };
        let (mut columns, mut shift) = (Vec::new(), 0);
        for (options, numbers, leaves) in parts {
            let mask = ((1 << bits_for(&options)) - 1) << shift;
            columns.push(Column {
                leaves,
                mask,
                options: numbers.iter().map(|number| number << shift).collect(),
            });
            shift += bits_for(&options);
            pattern.pieces.push(options);
        }
        if let Some(rows) = patterns.0.get(&pattern) {
            return Some(Self {
                columns,
                rows: rows.clone(),
            });
        }
        let rows = Rc::new(Rows {
            allowed: pattern.enumerate(shapes)?,
            loose: RefCell::default(),
        });
        patterns.0.insert(pattern, rows.clone());
        Some(Self { columns, rows })
    }

    pub fn leaves(&self) -> impl Iterator<Item = Wire> + '_ {
        self.columns
            .iter()
            .flat_map(|column| column.leaves.iter().copied())
    }

    fn settled<'a>(&'a self, is_known: &'a [bool]) -> impl Iterator<Item = &'a Column> {
        self.columns
            .iter()
            .filter(|column| column.leaves.iter().all(|&leaf| is_known[leaf]))
    }

    /// The open bits on which all allowed rows agree when they agree on the determined ones.
    pub fn forced(&self, shapes: &Shapes, determined: &[bool]) -> Option<Vec<Wire>> {
        let known = self.settled(determined).map(|column| column.mask).sum();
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
        // An option tells a leaf's value only if the piece has that one leaf, and the leaf makes a difference.
        let is_forced =
            |column: &&Column| column.leaves.len() == 1 && column.mask & !(known | loose) != 0;
        Some(
            self.columns
                .iter()
                .filter(is_forced)
                .map(|column| column.leaves[0])
                .collect(),
        )
    }

    /// The value of a forced `wire` in an allowed row that agrees with the values assigned so far.
    pub fn value(
        &self,
        shapes: &Shapes,
        wire: Wire,
        values: &[Element],
        assigned: &[bool],
    ) -> Option<Element> {
        shapes.budget.spend(self.rows.allowed.len() / 16)?;
        let (mut known, mut taken) = (0, 0);
        for column in self.settled(assigned) {
            known |= column.mask;
            taken |= column.options[pieces::assignment(shapes, &column.leaves, values, assigned)];
        }
        let row = self.rows.allowed.iter().find(|&row| row & known == taken)?;
        let column = self.columns.iter().find(|column| column.leaves == [wire])?;
        Some(shapes.bit(wire)?.values[usize::from(row & column.mask == column.options[1])])
    }
}

impl Pattern {
    /// Counts through all options. A row is dropped only when it is shown to be impossible.
    fn enumerate(&self, shapes: &Shapes) -> Option<Vec<u32>> {
        let field = shapes.circuit.field;
        let price = cell::price(&self.steps);
        let (mut allowed, mut scratch) = (Vec::new(), Vec::new());
        let mut sums = self.base.clone();
        let mut numbers = vec![0; self.pieces.len()];
        loop {
            shapes.budget.spend(price)?;
            if cell::run(field, &self.steps, &sums, &mut scratch) != Outcome::Impossible {
                let fields = self.pieces.iter().zip(&numbers).rev();
                allowed.push(fields.fold(0, |high, (options, &number)| {
                    high << bits_for(options) | number as u32
                }));
            }
            let advance = |(options, number): (&Options, &mut usize)| {
                let old = &options[*number];
                *number = (*number + 1) % options.len();
                for ((sum, &old), &new) in sums.iter_mut().zip(old).zip(&options[*number]) {
                    *sum = field.add(*sum, field.sub(new, old));
                }
                *number != 0
            };
            if !self.pieces.iter().zip(&mut numbers).any(advance) {
                return Some(allowed);
            }
        }
    }
}
