//! Proves that the inputs of an R1CS determine its outputs.
//!
//! The audit works from the bytes of an `.r1cs` file alone and shares no code with the lowering, not even its
//! field arithmetic. It runs in four stages:
//!
//! 1. `restore` gives wires back to the forms that a compiler substituted for them.
//! 2. `shapes` finds which wires are bits, or functions of bits, in every solution.
//! 3. `prover` spreads determination from the inputs, by solving, by `digits` and by `relation`.
//! 4. If an output stays open, `witnesses` looks for two solutions that differ on one.

mod budget;
mod cell;
mod circuit;
mod digits;
mod field;
mod form;
mod pieces;
mod prover;
mod reader;
mod relation;
mod report;
mod restore;
mod shapes;
mod tactic;
mod witnesses;

use budget::Budget;
use circuit::Circuit;
use form::Wire;
use prover::Prover;
use reader::System;
pub use reader::{Error, MAX_FILE_BYTES};
pub use report::{Input, Report, Suspect, Verdict};

use shapes::{Shape, Shapes};
use tactic::{TACTICS, Tactic};

/// The work allowed for a proof is this, and [`WORK_PER_BYTE`] more for each byte of the file.
const BASE_WORK: u64 = 200_000_000;
const WORK_PER_BYTE: u64 = 16;
/// The work allowed for explaining a failure.
const SEARCH_WORK: u64 = 200_000_000;
/// How many suspects of each kind are named.
const SUSPECTS: usize = 3;

/// Audits the contents of an `.r1cs` file.
pub fn audit(r1cs: &[u8]) -> Result<Report, Error> {
    let system = System::read(r1cs)?;
    let budget = Budget::new(&system.field, BASE_WORK + WORK_PER_BYTE * r1cs.len() as u64);
    let mut tactic = TACTICS[0];
    let mut report = attempt(&system, &budget, tactic);
    for &next in &TACTICS[1..] {
        if report.verdict == Verdict::Proved || budget.is_spent() {
            break;
        }
        let other = attempt(&system, &budget, next);
        if other.verdict == Verdict::Proved || other.open_wires.len() < report.open_wires.len() {
            (report, tactic) = (other, next);
        }
    }
    report.work_limit_reached = report.verdict != Verdict::Proved && budget.is_spent();
    // Two witnesses would show nothing if they could differ in an input that has no wire.
    if report.verdict != Verdict::Proved && system.removed_inputs.is_empty() {
        explain(&system, tactic, &mut report);
    }
    Ok(report)
}

fn attempt(system: &System, budget: &Budget, tactic: Tactic) -> Report {
    let circuit = Circuit::new(system, budget, tactic);
    let shapes = Shapes::find(&circuit, budget, None);
    let prover = Prover::run(&shapes);
    let open_outputs: Vec<_> = prover.open_outputs().collect();
    let open_wires: Vec<_> = (0..system.wires)
        .filter(|&wire| !prover.determined[wire])
        .collect();
    let is_proved = open_outputs.is_empty();
    let input = |(position, &wire)| Input {
        wire,
        public: position < system.public_inputs,
        bits: digits::bit_length(&shapes, wire),
    };
    Report {
        verdict: if is_proved {
            Verdict::Proved
        } else {
            Verdict::Undecided
        },
        prime: system.field.prime.to_string(),
        constraints: system.constraints.len(),
        wires: system.wires,
        outputs: system.outputs,
        inputs: system.inputs.iter().enumerate().map(input).collect(),
        removed_inputs: system.removed_inputs.clone(),
        suspects: if is_proved {
            Vec::new()
        } else {
            suspects(&shapes, &open_wires)
        },
        open_outputs,
        open_wires,
        missing_bit: None,
        witnesses: None,
        work_limit_reached: false,
    }
}

/// Compilers number wires roughly as they compute them, outputs apart, so a fault lies near the first open
/// wires: the first of all, the first of which nothing is known, or the first that takes up the slack of a sum.
fn suspects(shapes: &Shapes, open_wires: &[Wire]) -> Vec<Suspect> {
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
        let names_it =
            |&index: &usize| system.constraints[index].coefficients(wire) != [field::ZERO; 3];
        Suspect {
            wire,
            constraints: (0..system.constraints.len()).filter(names_it).collect(),
        }
    };
    wires.into_iter().map(suspect).collect()
}

/// Looks for two witnesses and for a missing bit constraint. Taking a suspect to be a bit serves both: it
/// restores the shapes of the wires after it, without which they cannot be computed.
fn explain(system: &System, tactic: Tactic, report: &mut Report) {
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
            return;
        }
        if report.witnesses.is_none()
            && let Some(pair) = witnesses::search(prover, &report.inputs)
        {
            report.verdict = Verdict::Refuted;
            report.witnesses = Some(pair.map(|witness| {
                witness
                    .iter()
                    .map(|&x| field.integer(x).to_string())
                    .collect()
            }));
        }
    }
}
