//! The order in which constraints are solved.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::audit::form::{Constraint, Wire};

/// Offers `solve` each constraint that has just one wire left which is not `known`. If it accepts,
/// the wire becomes known. Returns the constraints that solved nothing.
///
/// Products come first and long sums last, since a long sum is more often a check on its wires
/// than the definition of one.
pub fn solve_all<'a>(
    constraints: &[&'a Constraint],
    mut known: Vec<bool>,
    solve: &mut dyn FnMut(&'a Constraint, Wire) -> bool,
) -> Vec<&'a Constraint> {
    let rank = |index: usize| {
        let constraint = constraints[index];
        let length = constraint
            .is_linear()
            .then_some(constraint.0[2].terms.len());
        Reverse((length, index))
    };
    let mut readers = vec![Vec::new(); known.len()];
    let mut missing = vec![0; constraints.len()];
    for (index, constraint) in constraints.iter().enumerate() {
        for wire in constraint.wires().into_iter().filter(|&wire| !known[wire]) {
            readers[wire].push(index);
            missing[index] += 1;
        }
    }
    let ready = (0..constraints.len()).filter(|&index| missing[index] == 1);
    let mut ready: BinaryHeap<_> = ready.map(rank).collect();
    let mut used = vec![false; constraints.len()];
    while let Some(Reverse((_, index))) = ready.pop() {
        let mut wires = constraints[index].0.iter().flat_map(|form| form.wires());
        let unknown = wires.find(|&wire| !known[wire]);
        let Some(wire) = unknown.filter(|&wire| solve(constraints[index], wire)) else {
            continue;
        };
        (known[wire], used[index]) = (true, true);
        for &reader in &readers[wire] {
            missing[reader] -= 1;
            ready.extend((missing[reader] == 1).then(|| rank(reader)));
        }
    }
    let rest = constraints.iter().zip(used).filter(|(_, used)| !used);
    rest.map(|(&constraint, _)| constraint).collect()
}
