//! A cell: one constraint together with the definitions that lead to it from bits.

use std::collections::BTreeMap;

use super::field::{Element, Field, ZERO};
use super::form::{Form, Wire, polynomial};
use super::pieces;
use super::shapes::Shapes;

const MAX_STEPS: usize = 48;
/// The most combinations of values that the sums of a cell may take for its target's values to be listed.
const MAX_ROWS: usize = 64;

/// Where gathering stops.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Bits,
    Atoms,
}

/// One constraint, to be solved for its own wire, without the terms that name the cell's leaves.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Step {
    /// On each side, multiples of the wires of earlier steps.
    earlier: [Vec<(usize, Element)>; 3],
    own: [Element; 3],
}

pub struct Cell {
    pub steps: Vec<Step>,
    /// For each side of each step, its constant and its terms in the leaves, which are bits.
    pub sums: Vec<Form>,
}

#[derive(PartialEq)]
pub enum Outcome {
    /// The last step's wire has this value.
    Value(Element),
    /// A step holds whatever its wire is, so nothing more can be said.
    Free,
    /// A step cannot hold: no solution gives the sums these values.
    Impossible,
}

impl Cell {
    /// The last step is constraint `index`, solved for `target`; without one it is only checked.
    pub fn gather(
        shapes: &Shapes,
        index: usize,
        target: Option<Wire>,
        depth: Depth,
    ) -> Option<Self> {
        let is_leaf = |wire| match depth {
            Depth::Bits => shapes.bit(wire).is_some(),
            Depth::Atoms => shapes.is_atom(wire),
        };
        let mut pending = BTreeMap::new();
        let mut found = Vec::new();
        let mut next = Some((index, target));
        while let Some((index, wire)) = next {
            let constraint = &shapes.circuit.constraints[index];
            let own = wire.map_or([ZERO; 3], |wire| constraint.coefficients(wire));
            if found.len() == MAX_STEPS || (own[0] != ZERO && own[1] != ZERO) {
                return None;
            }
            let side =
                |i: usize| shapes.expand(&constraint.0[i].keeping(|other| Some(other) != wire));
            let sides = [side(0)?, side(1)?, side(2)?];
            for inner in sides
                .iter()
                .flat_map(Form::wires)
                .filter(|&inner| !is_leaf(inner))
            {
                pending.insert(shapes.rank[inner], (shapes.definition[inner]?, Some(inner)));
            }
            found.push((wire, own, sides));
            next = pending.pop_last().map(|(_, step)| step);
        }
        found.reverse();

        let mut cell = Self {
            steps: Vec::new(),
            sums: Vec::new(),
        };
        for (position, (_, own, sides)) in found.iter().enumerate() {
            let earlier = sides.each_ref().map(|side| {
                let coefficients = found[..position]
                    .iter()
                    .map(|step| step.0.map_or(ZERO, |wire| side.coefficient(wire)));
                coefficients
                    .enumerate()
                    .filter(|term| term.1 != ZERO)
                    .collect()
            });
            cell.steps.push(Step { earlier, own: *own });
            cell.sums
                .extend(sides.iter().map(|side| side.keeping(is_leaf)));
        }
        Some(cell)
    }

    /// Every value that the target can take. `None` if there are many, or the cell may leave it free.
    pub fn target_values(&self, shapes: &Shapes) -> Option<Vec<Element>> {
        let field = shapes.circuit.field;
        let width = self.sums.len();
        let mut rows: Vec<_> = self.sums.iter().map(|sum| sum.constant).collect();
        for piece in pieces::split(shapes, &self.sums.iter().collect::<Vec<_>>())? {
            let parts = distinct(&piece.rows, width);
            shapes.budget.spend(rows.len() * parts.len() / width)?;
            let mut totals = Vec::with_capacity(rows.len() * parts.len() / width);
            for row in rows.chunks(width) {
                for part in parts.chunks(width) {
                    totals.extend(row.iter().zip(part).map(|(&x, &y)| field.add(x, y)));
                }
            }
            rows = distinct(&totals, width);
            (rows.len() <= MAX_ROWS * width).then_some(())?;
        }
        shapes
            .budget
            .spend(rows.len() / width * price(&self.steps))?;
        let (mut values, mut scratch) = (Vec::new(), Vec::new());
        for row in rows.chunks(width) {
            match run(field, &self.steps, row, &mut scratch) {
                Outcome::Value(value) => values.push(value),
                Outcome::Free => return None,
                Outcome::Impossible => {}
            }
        }
        Some(distinct(&values, 1))
    }
}

/// The different rows of a table, sorted.
pub fn distinct(rows: &[Element], width: usize) -> Vec<Element> {
    let mut rows: Vec<_> = rows.chunks(width).collect();
    rows.sort_unstable();
    rows.dedup();
    rows.concat()
}

/// The work of one [`run`].
pub fn price(steps: &[Step]) -> usize {
    steps
        .iter()
        .map(|step| 4 + step.earlier.iter().map(Vec::len).sum::<usize>())
        .sum()
}

/// Solves the steps in turn, given the value of each sum.
pub fn run(field: &Field, steps: &[Step], sums: &[Element], solved: &mut Vec<Element>) -> Outcome {
    solved.clear();
    for (step, sums) in steps.iter().zip(sums.chunks(3)) {
        let offsets = [0, 1, 2].map(|side| {
            let terms = step.earlier[side].iter();
            terms.fold(sums[side], |sum, &(i, factor)| {
                field.add(sum, field.mul(factor, solved[i]))
            })
        });
        // Gathering refused any step that is quadratic in its own wire.
        match polynomial(field, step.own, offsets) {
            [_, ZERO, ZERO] => return Outcome::Free,
            [_, ZERO, _] => return Outcome::Impossible,
            [_, slope, offset] => solved.push(field.neg(field.div(offset, slope))),
        }
    }
    solved
        .last()
        .map_or(Outcome::Free, |&value| Outcome::Value(value))
}
