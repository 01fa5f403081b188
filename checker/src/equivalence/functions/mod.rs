//! The rows of what is not a block cipher: the keyless permutations and Ascon-AEAD128.

mod case;
mod vectors;

use ark_ff::PrimeField;
use keyproof_ciphers::lightweight::ascon::AEAD_DOMAIN;
use keyproof_ciphers::{Domain, Primitive, Value};
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::plonkish::Layout;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::signals;
use num_bigint::BigUint;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Difference, Error, Finding, Implementation, Options, Row, Status};
use case::{Case, Input, Seen};
pub use vectors::FunctionVectors;

/// From a circuit's input signals to its outputs, and any constraint that fails.
type Run = Box<dyn Fn(&[Value]) -> Result<(Vec<Value>, Option<String>), Error>>;

/// The functions that were asked for, or else those that the vector files name.
pub fn chosen(options: &Options) -> Result<Vec<&Primitive>, Error> {
    let named = options
        .function_vectors
        .iter()
        .map(FunctionVectors::function);
    let by_files = options.ciphers.is_empty() && options.functions.is_empty();
    let mut functions = Vec::new();
    for function in options
        .functions
        .iter()
        .chain(named.clone().filter(|_| by_files))
    {
        if !functions.contains(&function) {
            functions.push(function);
        }
    }
    let problem = if let Some(unused) = named.into_iter().find(|named| !functions.contains(named)) {
        format!("there are vectors for {unused}, which is not being checked")
    } else if let Some(cipher) = functions.iter().find_map(|function| function.cipher()) {
        format!("{cipher} is a block cipher, and belongs with the ciphers")
    } else if options.core.is_some() && !functions.is_empty() {
        format!(
            "a core can be checked against a block cipher, which {} is not",
            functions[0]
        )
    } else {
        return Ok(functions);
    };
    Err(Error::Usage(problem))
}

pub fn row(
    primitive: &Primitive,
    options: &Options,
    columns: &[Implementation],
) -> Result<Row, Error> {
    let (built_in, mut cases) = (FunctionVectors::built_in(primitive)?, Vec::new());
    for file in options.function_vectors.iter().chain(&built_in) {
        if file.function() == primitive {
            cases.extend(file.cases.iter().cloned());
        }
    }
    let known_answers = cases.len();
    let mut generator = ChaCha8Rng::seed_from_u64(options.seed);
    for number in 1..=options.random {
        let origin = format!("random input {number} of seed {}", options.seed);
        cases.push(Case::random(primitive, origin, &mut generator)?);
    }
    let cell = |&column: &Implementation| {
        let (detail, difference) = match column {
            Implementation::Software => ("", first_difference(&cases, Case::software)?),
            Implementation::Netlist => ("", first_difference(&cases, Case::netlist)?),
            Implementation::R1cs => match lowered(&cases, r1cs::<ark_bls12_381::Fr>)? {
                None => (
                    "over bls12-381 and bn254",
                    lowered(&cases, r1cs::<ark_bn254::Fr>)?,
                ),
                found => ("over bls12-381", found),
            },
            Implementation::Plonkish => ("over pallas", lowered(&cases, plonkish)?),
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
            ..Finding::new(column, status, detail)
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
    run: impl Fn(&Case) -> Result<Seen, Error>,
) -> Result<Option<Difference>, Error> {
    for case in cases {
        let (actual, note) = run(case)?;
        if actual != case.answer || note.is_some() {
            let (key, input) = match &case.input {
                Input::State(_, state) => ("none".into(), state),
                Input::Message { key, nonce, .. } => (AEAD_DOMAIN.format(key), nonce),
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
                first: None,
                note,
            }));
        }
    }
    Ok(None)
}

/// Runs the cases through their statements' circuits, compiled once for each run of one shape.
fn lowered(
    cases: &[Case],
    compile: fn(&Netlist) -> Result<Run, Error>,
) -> Result<Option<Difference>, Error> {
    for cases in cases.chunk_by(|a, b| a.lengths() == b.lengths()) {
        let run = compile(&cases[0].statement()?.netlist()?)?;
        let observe = |case: &Case| {
            // The public inputs, a context, and then the secret.
            let split = |(bits, value): &(usize, Value)| signals::split(Domain::Bits(*bits), value);
            let ports = case.ports();
            let public = ports[1..].iter().flat_map(split);
            let inputs: Vec<Value> = public.chain([1.into()]).chain(split(&ports[0])).collect();
            let (outputs, fault) = run(&inputs)?;
            let limbs = outputs.iter().zip(signals::limbs(case.domain().bits()));
            let whole: BigUint = limbs
                .map(|(limb, bits)| BigUint::from(limb) << bits.start)
                .sum();
            Ok((Value::from(&whole), fault))
        };
        if let Some(difference) = first_difference(cases, observe)? {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

fn r1cs<F: PrimeField>(netlist: &Netlist) -> Result<Run, Error> {
    let system = R1cs::<F>::compile(netlist)?;
    Ok(Box::new(move |inputs| {
        let wires = system.witness(inputs)?;
        let outputs = wires[1..=system.outputs()]
            .iter()
            .copied()
            .map(Value::from_field);
        Ok((
            outputs.collect(),
            system.check(&wires).err().map(|cause| cause.to_string()),
        ))
    }))
}

fn plonkish(netlist: &Netlist) -> Result<Run, Error> {
    let layout = Layout::compile(netlist)?;
    Ok(Box::new(move |inputs| {
        let witness = layout.witness(inputs)?;
        Ok((
            layout.outputs(&witness),
            layout.check(&witness).err().map(|cause| cause.to_string()),
        ))
    }))
}
