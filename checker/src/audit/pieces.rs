//! Splits sums of bits into small pieces whose values can be listed.
//!
//! The monomials of one S-box fall into one piece, so a 0/1 combination of them is seen to be 0 or 1. Pieces
//! are then taken to be independent. If they are not, that only adds values that cannot occur.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::field::{Element, ZERO};
use super::form::{Form, Wire};
use super::shapes::Shapes;

pub const MAX_ATOMS: usize = 9;

/// Some of the terms of several forms.
pub struct Piece {
    pub atoms: Vec<Wire>,
    /// For each assignment of the atoms, the sum of these terms in each form.
    pub rows: Vec<Element>,
}

fn union<'a>(lists: impl Iterator<Item = &'a Vec<Wire>>) -> Vec<Wire> {
    let mut all: Vec<_> = lists.flatten().copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// The terms of `wires` as one piece. `None` if one is no bit, or they rest on more than `limit` atoms.
pub fn whole(shapes: &Shapes, wires: &[Wire], forms: &[&Form], limit: usize) -> Option<Piece> {
    let field = shapes.circuit.field;
    let bits: Vec<_> = wires
        .iter()
        .map(|&wire| shapes.bit(wire))
        .collect::<Option<_>>()?;
    let atoms = union(bits.iter().map(|bit| &bit.atoms));
    (atoms.len() <= limit).then_some(())?;
    shapes
        .budget
        .spend((wires.len() * forms.len()) << atoms.len())?;
    let mut rows = vec![ZERO; forms.len() << atoms.len()];
    for (&wire, bit) in wires.iter().zip(bits) {
        let places: Vec<_> = bit
            .atoms
            .iter()
            .map(|atom| atoms.partition_point(|other| other < atom))
            .collect();
        for (column, form) in forms.iter().enumerate() {
            let coefficient = form.coefficient(wire);
            if coefficient == ZERO {
                continue;
            }
            let terms = bit.values.map(|value| field.mul(coefficient, value));
            for (assignment, row) in rows.chunks_mut(forms.len()).enumerate() {
                let entry = places
                    .iter()
                    .rev()
                    .fold(0, |high, place| high << 1 | assignment >> place & 1);
                row[column] = field.add(row[column], terms[usize::from(bit.table[entry])]);
            }
        }
    }
    Some(Piece { atoms, rows })
}

/// Pieces that hold each term of `forms` once, constants apart. `None` if a wire is no bit.
pub fn split(shapes: &Shapes, forms: &[&Form]) -> Option<Vec<Piece>> {
    let mut wires = Vec::new();
    for wire in forms.iter().flat_map(|form| form.wires()) {
        wires.push((wire, &shapes.bit(wire)?.atoms));
    }
    wires.sort_unstable_by_key(|&(wire, atoms)| (Reverse(atoms.len()), wire));
    wires.dedup_by_key(|entry| entry.0);

    let mut groups: Vec<Group> = Vec::new();
    let mut owners = HashMap::new();
    for (wire, atoms) in wires {
        let mut touched: Vec<usize> = atoms
            .iter()
            .filter_map(|atom| owners.get(atom).copied())
            .collect();
        touched.sort_unstable();
        touched.dedup();
        let mut merged = union(
            touched
                .iter()
                .map(|&group| &groups[group].atoms)
                .chain([atoms]),
        );
        if merged.len() > MAX_ATOMS {
            touched.clear();
            merged.clone_from(atoms);
        }
        let target = touched.first().copied().unwrap_or_else(|| {
            groups.push(Group::default());
            groups.len() - 1
        });
        for &other in touched.iter().skip(1) {
            let absorbed = std::mem::take(&mut groups[other]);
            groups[target].wires.extend(absorbed.wires);
        }
        owners.extend(merged.iter().map(|&atom| (atom, target)));
        groups[target].atoms = merged;
        groups[target].wires.push(wire);
    }
    let filled = groups.iter().filter(|group| !group.wires.is_empty());
    filled
        .map(|group| whole(shapes, &group.wires, forms, MAX_ATOMS))
        .collect()
}

#[derive(Default)]
struct Group {
    atoms: Vec<Wire>,
    wires: Vec<Wire>,
}
