//! The rows of what is not a block cipher: the keyless permutations and Ascon-AEAD128.

mod case;

use keyproof_ciphers::lightweight::ascon::AEAD_DOMAIN;
use keyproof_ciphers::{Domain, Field, Primitive, Value};
use keyproof_gadgets::signals;
use keyproof_provers::Statement;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::circuits::{self, Circuit};
use super::compare::Observation;
use super::{Difference, Error, Finding, Implementation, Options, Row, Status, vectors};
use case::{Case, Input};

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
    let cell = |&column: &Implementation| {
        let (detail, difference) = match column {
            Implementation::Software => (String::new(), first_difference(&cases, Case::software)?),
            Implementation::Netlist => (String::new(), first_difference(&cases, Case::netlist)?),
            Implementation::R1cs => lowered(&cases, circuits::r1cs)?,
            Implementation::Plonkish => lowered(&cases, circuits::plonkish)?,
            _ => {
                let lack = if column == Implementation::Circom {
                    "circom template"
                } else {
                    "RTL reference"
                };
                let reason = format!("{primitive} has no {lack}");
                return Ok(Finding::new(column, Status::NotApplicable, &reason));
            }
        };
        let status = difference
            .as_ref()
            .map_or(Status::Sampled, |_| Status::Differs);
        Ok(Finding {
            difference,
            ..Finding::new(column, status, &detail)
        })
    };
    Ok(Row {
        cipher: primitive.to_string(),
        inputs: cases.len(),
        known_answers,
        results: columns.iter().map(cell).collect::<Result<_, Error>>()?,
    })
}

fn first_difference(
    cases: &[Case],
    run: impl Fn(&Case) -> Result<Observation, Error>,
) -> Result<Option<Difference>, Error> {
    for case in cases {
        let Observation {
            output: actual,
            fault: note,
            ..
        } = run(case)?;
        if actual != case.answer || note.is_some() {
            let (key, input) = match &case.input {
                Input::State(_, state) => (None, state),
                Input::Message { key, nonce, .. } => (Some(AEAD_DOMAIN.format(key)), nonce),
            };
            let [input, expected, actual] =
                [input, &case.answer, &actual].map(|v| case.domain().format(v));
            let origin = case.origin.clone();
            return Ok(Some(Difference {
                origin,
                key,
                input,
                expected,
                actual,
                first_wrong_state: None,
                note,
            }));
        }
    }
    Ok(None)
}

/// Runs the cases through their statements' circuits, compiled once for each run of one shape.
/// Names the field in which one differs, or else all of them.
fn lowered(cases: &[Case], lower: Lowering) -> Result<(String, Option<Difference>), Error> {
    let mut fields = String::new();
    for cases in cases.chunk_by(|a, b| a.lengths() == b.lengths()) {
        let circuits = lower(&cases[0].statement()?, None)?;
        for circuit in &circuits {
            let observe = |case: &Case| {
                let split =
                    |(bits, value): &(usize, Value)| signals::split(Domain::Bits(*bits), value);
                let ports = case.ports();
                let public = ports[1..].iter().flat_map(split).collect();
                circuit.observe(public, split(&ports[0]), case.domain())
            };
            if let Some(difference) = first_difference(cases, observe)? {
                return Ok((format!("over {}", circuit.field), Some(difference)));
            }
        }
        fields = circuits::over(&circuits);
    }
    Ok((fields, None))
}
