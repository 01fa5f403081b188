//! Says where and why a proof failed. Nothing here can make the verdict `proved`.

use super::budget::Budget;
use super::circuit::Circuit;
use super::degenerate;
use super::field::{Field, ZERO};
use super::form::Wire;
use super::prover::Prover;
use super::report::{Report, Suspect, Verdict};
use super::shapes::{Shape, Shapes};
use super::system::System;
use super::tactic::Tactic;
use super::witnesses::{self, Witness};

/// The work allowed for explaining a failure.
const SEARCH_WORK: u64 = 200_000_000;
/// And then for solving for inputs at which a division is 0/0.
const DEGENERATE_WORK: u64 = 50_000_000;
/// How many suspects of each kind are named.
const SUSPECTS: usize = 3;

/// Compilers number wires roughly as they compute them, outputs apart, so a fault lies near the first open
/// wires: the first of all, the first of which nothing is known, or the first that takes up the slack of a sum.
pub fn suspects(shapes: &Shapes, open_wires: &[Wire]) -> Vec<Suspect> {
    let system = shapes.circuit.system;
    let (outputs, inner) =
        open_wires.split_at(open_wires.partition_point(|&wire| wire <= system.outputs));
    let in_order = || inner.iter().chain(outputs).copied();
    let unknown = in_order()
        .filter(|&wire| shapes.is_unknown(wire))
        .take(SUSPECTS);
    let slack = in_order()
        .filter(|&wire| matches!(shapes.of[wire], Shape::Sum(_)))
        .take(SUSPECTS);
    let mut wires: Vec<_> = in_order()
        .take(SUSPECTS)
        .chain(unknown)
        .chain(slack)
        .collect();
    wires.sort_by_key(|&wire| (wire <= system.outputs, wire));
    wires.dedup();
    let suspect = |wire| {
        let names_it = |&index: &usize| system.constraints[index].coefficients(wire) != [ZERO; 3];
        Suspect {
            wire,
            constraints: (0..system.constraints.len()).filter(names_it).collect(),
        }
    };
    wires.into_iter().map(suspect).collect()
}

/// Looks for two witnesses and for a missing bit constraint. Taking a suspect to be a bit serves both: it
/// restores the shapes of the wires after it, without which they cannot be computed.
pub fn explain(system: &System, tactic: Tactic, report: &mut Report) {
    let field = &system.field;
    let budget = Budget::new(field, SEARCH_WORK);
    let circuit = &Circuit::new(system, &budget, tactic);
    let mut assumptions = vec![None];
    while let Some(assumed_bit) = assumptions.pop().filter(|_| !budget.is_spent()) {
        let shapes = Shapes::find(circuit, &budget, assumed_bit);
        if assumed_bit.is_none() {
            let suspects = report.suspects.iter().rev().map(|suspect| suspect.wire);
            assumptions.extend(
                suspects
                    .filter(|&wire| shapes.bit(wire).is_none())
                    .map(Some),
            );
        }
        let prover = Prover::run(&shapes);
        if prover.open_outputs().next().is_none() {
            report.missing_bit = assumed_bit;
            break;
        }
        if report.witnesses.is_none()
            && let Some(pair) = witnesses::search(prover, &report.inputs)
        {
            refute(field, pair, report);
        }
    }
    if report.witnesses.is_none() {
        let budget = Budget::new(field, DEGENERATE_WORK);
        let shapes = Shapes::find(circuit, &budget, None);
        if let Some(pair) = degenerate::search(Prover::run(&shapes), &report.inputs) {
            refute(field, pair, report);
        }
    }
}

fn refute(field: &Field, pair: [Witness; 2], report: &mut Report) {
    let decimal = |value| field.integer(value).to_string();
    report.verdict = Verdict::Refuted;
    report.witnesses = Some(pair.map(|witness| witness.into_iter().map(decimal).collect()));
}
