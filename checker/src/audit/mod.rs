//! Proves that the inputs of an R1CS determine its outputs, or finds two witnesses that show they do not.
//!
//! The audit works from an `.r1cs` file alone, so it takes circom's as well as keyproof's. It shares no code
//! with the lowering, not even its field arithmetic. This file says x * x = y, with x as the output:
//!
//! ```
//! use keyproof_checker::audit::{Verdict, audit};
//!
//! # let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
//! # let parts: [Vec<u8>; 4] = [
//! #     b"r1cs\x01\0\0\0\x03\0\0\0".to_vec(),
//! #     words(&[1, 40, 0, 8, 101, 0, 3, 1, 1, 0, 3, 0, 1]),
//! #     words(&[2, 48, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 2, 1, 0]),
//! #     words(&[3, 24, 0, 0, 0, 1, 0, 2, 0]),
//! # ];
//! # let square_root = parts.concat();
//! let report = audit(&square_root)?;
//! assert_eq!(report.verdict, Verdict::Refuted);
//! let [first, second] = report.witnesses.unwrap();
//! assert!(first[1] != second[1] && first[2] == second[2]);
//! # Ok::<(), keyproof_checker::audit::Error>(())
//! ```
//!
//! # How it reasons
//!
//! A wire is *determined* when any two solutions with the same inputs agree on it. The audit first finds which
//! wires are two-valued in every solution, and which are small functions of those. It then spreads determination
//! from the inputs, by four rules.
//!
//! - **Solve.** A constraint is linear in its one open wire, and the coefficient is zero in no solution. That is
//!   shown by algebra, or by listing the values of the bits around it.
//! - **Zero test.** A second constraint settles the wire just when that coefficient is zero, as in circomlib's
//!   `IsZero`.
//! - **Digits.** A sum of bits cannot wrap round the prime, and one open bit has a lower power of two than all the
//!   others. This repeats from the low end.
//! - **Listing.** Among all assignments of up to 16 bits that a constraint and the products behind it allow, the
//!   determined bits fix the rest. This proves S-boxes.
//!
//! Where those stop, it tries four more.
//!
//! - **Algebra.** A division leaves its result free only at 0/0. Written as polynomials in a few earlier wires,
//!   the divisor and the dividend have no common zero, as in addition on a complete Edwards curve.
//! - **Cases.** When the divisor is zero, other constraints settle the result, as in a one-hot selector.
//! - **Comparison.** A binary number could wrap round the prime, but another sum of its bits keeps it in a range
//!   that is narrower than the prime.
//! - **Sign.** Such a range holds only one root of a quadratic, as when a point is decompressed.
//!
//! If an output stays open, it looks for two witnesses: at simple and at random inputs, and then at inputs that
//! it solves for, one or two at a time, so that a division is 0/0.
//!
//! circom's `--O2` can turn a bit into a long sum. The audit gives such sums their wires back, by a heuristic that
//! can fail but cannot make a verdict wrong. It can also remove a private input, while the header still counts it
//! and another signal takes its wire. The audit sees that in the wire-to-label map, and does not take the wire as
//! given.

// There are four stages:
// 1. `restore` gives wires back to the forms that a compiler substituted for them.
// 2. `shapes` finds which wires are bits, or functions of bits, in every solution.
// 3. `prover` spreads determination from the inputs, by solving, by `digits` and by `relation`, and at
//    last by `division`, `algebra` and `number`.
// 4. If an output stays open, `explain` looks for two solutions that differ on one.

mod algebra;
mod budget;
mod cell;
mod circuit;
mod comparison;
mod degenerate;
mod digits;
mod division;
mod error;
mod explain;
pub(crate) mod field;
pub(crate) mod form;
mod multivariate;
mod number;
mod pieces;
mod prover;
mod relation;
mod report;
mod restore;
mod sections;
mod shapes;
pub(crate) mod system;
mod tactic;
mod univariate;
mod witnesses;

use std::io::{BufReader, Cursor, Read, Seek};
use std::path::Path;

use budget::Budget;
use circuit::Circuit;
pub use error::Error;
use explain::{explain, suspects};
use prover::Prover;
pub use report::{Input, Report, Suspect, Verdict};
use sections::Sections;
use shapes::Shapes;
use system::System;
use tactic::{TACTICS, Tactic};

/// The work allowed for a proof is this, and [`WORK_PER_BYTE`] more for each byte of the file.
const BASE_WORK: u64 = 200_000_000;
const WORK_PER_BYTE: u64 = 16;

/// Audits the contents of an `.r1cs` file.
///
/// An unsound system is no error: read the report's [`Verdict`].
pub fn audit(r1cs: &[u8]) -> Result<Report, Error> {
    audit_source(Cursor::new(r1cs))
}

/// As [`audit`], for a file. One that is past a limit is refused without being read whole.
pub fn audit_file(path: impl AsRef<Path>) -> Result<Report, Error> {
    let file = keyproof_gadgets::host::open(path.as_ref())?;
    match file.metadata()?.is_file() {
        true => audit_source(BufReader::new(file)),
        false => audit(&sections::buffer(file)?),
    }
}

/// The constraints of an `.r1cs` file.
pub(crate) fn read(source: impl Read + Seek) -> Result<System, Error> {
    System::read(&mut Sections::find(source)?)
}

fn audit_source(source: impl Read + Seek) -> Result<Report, Error> {
    let mut file = Sections::find(source)?;
    let system = System::read(&mut file)?;
    let budget = Budget::new(&system.field, BASE_WORK + WORK_PER_BYTE * file.file_bytes);
    let mut tactic = TACTICS[0];
    let mut report = attempt(&system, &budget, tactic);
    for next in TACTICS[1..].iter().copied().map(Some).chain([None]) {
        if report.verdict == Verdict::Proved || budget.is_spent() {
            break;
        }
        let next = next.unwrap_or(Tactic {
            goes_deep: true,
            ..tactic
        });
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
