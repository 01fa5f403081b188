//! The system in the shape that the rules work on.

use super::budget::Budget;
use super::field::Field;
use super::form::{Constraint, Wire};
use super::restore::restore;
use super::system::System;
use super::tactic::Tactic;

/// The file's system with extra wires, each a linear form in the file's. Both have the same solutions.
pub struct Circuit<'a> {
    pub system: &'a System,
    pub field: &'a Field,
    pub tactic: Tactic,
    pub constraints: Vec<Constraint>,
    /// The distinct wires of each constraint.
    pub members: Vec<Vec<Wire>>,
    /// The constraints of each wire.
    pub uses: Vec<Vec<usize>>,
}

impl<'a> Circuit<'a> {
    pub fn new(system: &'a System, budget: &Budget, tactic: Tactic) -> Self {
        let (wires, constraints) = restore(system, budget, tactic.names_factors);
        let members: Vec<_> = constraints.iter().map(Constraint::wires).collect();
        let mut uses = vec![Vec::new(); wires];
        for (index, members) in members.iter().enumerate() {
            for &wire in members {
                uses[wire].push(index);
            }
        }
        Self {
            system,
            field: &system.field,
            tactic,
            constraints,
            members,
            uses,
        }
    }

    pub fn wires(&self) -> usize {
        self.uses.len()
    }
}
