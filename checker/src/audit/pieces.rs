//! Splits sums of bits into small pieces whose values can be listed.
//!
//! The monomials of one S-box fall into one piece, so a 0/1 combination of them is seen to be 0 or 1. The
//! bits that a piece rests on, its *leaves*, are then taken to be independent, and so are the pieces. If they
//! are not, that only adds values that cannot occur.

use std::collections::{BinaryHeap, HashMap};

use super::field::{Element, ZERO};
use super::form::{Form, Wire};
use super::shapes::{Bit, Shapes};

/// Some of the terms of several forms.
pub struct Piece {
    pub leaves: Vec<Wire>,
    /// For each assignment of the leaves, the sum of these terms in each form.
    pub rows: Vec<Element>,
}

/// Bits, each of which is a leaf or has all its parents in the group.
#[derive(Default)]
struct Group {
    leaves: Vec<Wire>,
    inner: Vec<Wire>,
}

/// Pieces that hold each term of `forms` once, constants apart. `None` if a wire is no bit.
pub fn split(shapes: &Shapes, forms: &[&Form]) -> Option<Vec<Piece>> {
    groups(shapes, forms)?
        .into_iter()
        .map(|group| group.list(shapes, forms))
        .collect()
}

/// All the terms as one piece, if it has few enough leaves.
pub fn whole(shapes: &Shapes, forms: &[&Form]) -> Option<Piece> {
    let mut all = Group::default();
    groups(shapes, forms)?
        .into_iter()
        .for_each(|group| all.absorb(group));
    (all.leaves.len() <= shapes.circuit.tactic.max_leaves).then(|| all.list(shapes, forms))?
}

/// The number of the assignment that `values` give to `leaves`. A leaf without a value counts as clear.
pub fn assignment(
    shapes: &Shapes,
    leaves: &[Wire],
    values: &[Element],
    assigned: &[bool],
) -> usize {
    let is_set = |leaf: Wire| {
        assigned[leaf]
            && shapes
                .bit(leaf)
                .is_some_and(|bit| values[leaf] == bit.values[1])
    };
    leaves
        .iter()
        .rev()
        .fold(0, |high, &leaf| high << 1 | usize::from(is_set(leaf)))
}

/// Each bit starts as a group of its own. From the newest down, a leaf then gives way to its parents if that
/// joins it to some other bit, and the joined group stays small.
fn groups(shapes: &Shapes, forms: &[&Form]) -> Option<Vec<Group>> {
    let mut forest = Forest::default();
    for wire in forms.iter().flat_map(|form| form.wires()) {
        forest.group_of(shapes, wire)?;
    }
    while let Some((_, wire)) = forest.pending.pop() {
        let Bit { parents, kin, .. } = shapes.bit(wire)?;
        shapes.budget.spend(8 * kin.len())?;
        let is_shared = |elder: &Wire| forest.owners.contains_key(elder) || forest.heirs[elder] > 1;
        if !kin.iter().any(is_shared) {
            continue;
        }
        let mut joined: Vec<_> = parents
            .iter()
            .chain([&wire])
            .filter_map(|bit| forest.owners.get(bit).copied())
            .collect();
        joined.sort_unstable();
        joined.dedup();
        let present: usize = joined
            .iter()
            .map(|&group| forest.groups[group].leaves.len())
            .sum();
        let absent = parents
            .iter()
            .filter(|parent| !forest.owners.contains_key(parent))
            .count();
        if present + absent - 1 <= shapes.circuit.tactic.max_leaves {
            forest.open(shapes, wire)?;
        }
    }
    forest.groups.retain(|group| !group.leaves.is_empty());
    Some(forest.groups)
}

#[derive(Default)]
struct Forest {
    groups: Vec<Group>,
    /// The one group of each bit that has been met.
    owners: HashMap<Wire, usize>,
    /// How many leaves have each wire among their kin.
    heirs: HashMap<Wire, usize>,
    /// Leaves that have parents, by rank.
    pending: BinaryHeap<(usize, Wire)>,
}

impl Forest {
    fn group_of(&mut self, shapes: &Shapes, wire: Wire) -> Option<usize> {
        let kin = &shapes.bit(wire)?.kin;
        Some(*self.owners.entry(wire).or_insert_with(|| {
            kin.iter()
                .for_each(|&elder| *self.heirs.entry(elder).or_default() += 1);
            self.pending
                .extend(kin.first().map(|_| (shapes.rank[wire], wire)));
            self.groups.push(Group {
                leaves: vec![wire],
                inner: Vec::new(),
            });
            self.groups.len() - 1
        }))
    }

    /// Makes a leaf an inner bit.
    fn open(&mut self, shapes: &Shapes, wire: Wire) -> Option<()> {
        let own = self.owners[&wire];
        for &parent in &shapes.bit(wire)?.parents {
            let other = self.group_of(shapes, parent)?;
            if other != own {
                let other = std::mem::take(&mut self.groups[other]);
                shapes.budget.spend(other.inner.len())?;
                self.owners.extend(
                    other
                        .leaves
                        .iter()
                        .chain(&other.inner)
                        .map(|&bit| (bit, own)),
                );
                self.groups[own].absorb(other);
            }
        }
        self.groups[own].leaves.retain(|&leaf| leaf != wire);
        self.groups[own].inner.push(wire);
        for elder in &shapes.bit(wire)?.kin {
            *self.heirs.get_mut(elder)? -= 1;
        }
        Some(())
    }
}

impl Group {
    fn absorb(&mut self, other: Self) {
        self.leaves.extend(other.leaves);
        self.inner.extend(other.inner);
    }

    fn list(mut self, shapes: &Shapes, forms: &[&Form]) -> Option<Piece> {
        let field = shapes.circuit.field;
        self.inner.sort_unstable_by_key(|&wire| shapes.rank[wire]);
        let members = [&self.leaves[..], &self.inner].concat();
        let count = 1 << self.leaves.len();
        shapes
            .budget
            .spend(members.len() * (forms.len() * count + members.len()))?;
        let mut rows = vec![ZERO; forms.len() * count];
        // Whether each member in turn is set, under each assignment.
        let mut is_set = Vec::with_capacity(members.len() * count);
        for (position, &wire) in members.iter().enumerate() {
            let bit = shapes.bit(wire)?;
            if position < self.leaves.len() {
                is_set.extend((0..count).map(|assignment| assignment >> position & 1 == 1));
            } else {
                let place = |parent| {
                    members[..position]
                        .iter()
                        .position(|member| member == parent)
                };
                let places: Vec<_> = bit.parents.iter().rev().map(place).collect::<Option<_>>()?;
                for assignment in 0..count {
                    let entry = places.iter().fold(0, |high, place| {
                        high << 1 | usize::from(is_set[place * count + assignment])
                    });
                    is_set.push(bit.table[entry]);
                }
            }
            for (column, form) in forms.iter().enumerate() {
                let coefficient = form.coefficient(wire);
                if coefficient != ZERO {
                    let terms = bit.values.map(|value| field.mul(coefficient, value));
                    for (row, &is_set) in rows
                        .chunks_mut(forms.len())
                        .zip(&is_set[position * count..])
                    {
                        row[column] = field.add(row[column], terms[usize::from(is_set)]);
                    }
                }
            }
        }
        Some(Piece {
            leaves: self.leaves,
            rows,
        })
    }
}
