//! The rows of what is not a block cipher: the keyless permutations, Ascon-AEAD128, and the
//! other named functions.

mod case;

use keyproof_ciphers::{Domain, Field, Primitive, Value};
use keyproof_gadgets::signals;
use keyproof_provers::{CircuitVersion, Statement};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::circuits::{self, Circuit};
use super::compare::Observation;
use super::{Difference, Error, Finding, Implementation, Options, Row, Status, vectors, vole};
use case::Case;

type Lowering = fn(&Statement, Option<Field>) -> Result<Vec<Circuit>, Error>;

pub fn row(
    primitive: &Primitive,
    options: &Options,
    columns: &[Implementation],
) -> Result<Row, Error> {
    let parse = |origin, vector: &_| Case::parse(primitive, origin, vector);
    let mut cases = vectors::known_answers(primitive, &options.vectors, parse)?;
    let known_answers = cases.len();
    let mut generator = ChaCha8Rng::seed_from_u64(options.seed);
    for number in 1..=options.random {
        let origin = format!("random input {number} of seed {}", options.seed);
        cases.push(Case::random(primitive, origin, &mut generator)?);
    }
    // A circuit is compiled for each run of one shape, and a hash's takes long.
    if let Primitive::Function(_) = primitive {
        cases.sort_by_cached_key(Case::lengths);
    }
    let version = options.circuit_version;
    let is_formal = columns.contains(&Implementation::Formal);
    let cell = |&column: &Implementation| {
        let absent = |lack: &str| {
            let reason = format!("{primitive} has no {lack}");
            Ok(Finding::new(column, Status::NotApplicable, &reason))
        };
        match column {
            Implementation::Software => sample(column, "", &cases, Case::software),
            Implementation::Netlist => sample(column, "", &cases, Case::netlist),
            Implementation::R1cs => lowered(column, &cases, circuits::r1cs, version, is_formal),
            Implementation::Plonkish => {
                lowered(column, &cases, circuits::plonkish, version, is_formal)
            }
            Implementation::Vole => vole_gates(column, &cases, version),
            Implementation::Circom => absent("circom template"),
            _ => absent("RTL reference"),
        }
    };
    Ok(Row {
        cipher: primitive.to_string(),
        inputs: cases.len(),
        known_answers,
        results: columns.iter().map(cell).collect::<Result<_, Error>>()?,
    })
}

fn sample(
    column: Implementation,
    detail: &str,
    cases: &[Case],
    run: impl Fn(&Case) -> Result<Observation, Error>,
) -> Result<Finding, Error> {
    for case in cases {
        let Observation {
            output: actual,
            fault: note,
            ..
        } = run(case)?;
        if actual != case.answer || note.is_some() {
            let (key, input) = case.shown();
            let [expected, actual] = [&case.answer, &actual].map(|v| case.domain().format(v));
            let origin = case.origin.clone();
            let difference = Some(Difference {
                origin,
                key,
                input,
                expected,
                actual,
                first_wrong_state: None,
                note,
            });
            return Ok(Finding {
                difference,
                ..Finding::new(column, Status::Differs, detail)
            });
        }
    }
    Ok(Finding::new(column, Status::Sampled, detail))
}

/// Runs the cases through their statements' circuits, compiled once for each run of one shape, and
/// then proves those if asked. Names the field in which one fails, or else all of them.
fn lowered(
    column: Implementation,
    cases: &[Case],
    lower: Lowering,
    version: CircuitVersion,
    is_formal: bool,
) -> Result<Finding, Error> {
    let mut finding = Finding::new(column, Status::Sampled, "");
    for cases in cases.chunk_by(|a, b| a.lengths() == b.lengths()) {
        let statement = cases[0].statement()?.with_circuit_version(version);
        let circuits = lower(&statement, None)?;
        for circuit in &circuits {
            let observe = |case: &Case| {
                let split =
                    |(bits, value): &(usize, Value)| signals::split(Domain::Bits(*bits), value);
                let ports = case.ports();
                let public = ports[1..].iter().flat_map(split).collect();
                circuit.observe(public, split(&ports[0]), case.domain())
            };
            let sampled = sample(column, &format!("over {}", circuit.field), cases, observe)?;
            if sampled.status == Status::Differs {
                return Ok(sampled);
            }
        }
        if !is_formal {
            finding = Finding::new(column, Status::Sampled, &circuits::over(&circuits));
        } else if finding.status != Status::Undecided {
            finding = circuits::prove(column, &statement, &circuits)?;
            // Each pair of lengths has a circuit of its own.
            if let (Some(detail), false) = (&mut finding.detail, cases[0].lengths().is_empty()) {
                detail.push_str(", for the lengths tried");
            }
        }
    }
    Ok(finding)
}

/// Runs the cases through their statements' VOLE programs, of which there is one for each shape.
fn vole_gates(
    column: Implementation,
    cases: &[Case],
    version: CircuitVersion,
) -> Result<Finding, Error> {
    for cases in cases.chunk_by(|a, b| a.lengths() == b.lengths()) {
        let program = cases[0]
            .statement()?
            .with_circuit_version(version)
            .vole_program()?;
        let finding = sample(column, "", cases, |case| {
            let values: Vec<Value> = case.ports().into_iter().map(|(_, value)| value).collect();
            vole::observe(&program, &values[1..], &values[0])
        })?;
        if finding.status == Status::Differs {
            return Ok(finding);
        }
    }
    Ok(Finding::new(column, Status::Sampled, ""))
}
