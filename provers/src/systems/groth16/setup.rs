use ark_ff::PrimeField;
use ark_groth16::Groth16;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystemRef, LinearCombination, SynthesisError, Variable,
};
use keyproof_gadgets::r1cs::{R1cs, Row};
use rand::rngs::OsRng;

use super::curve::{Engine, on_curve};
use super::keys::Circuit;
use super::prover::{Compiled, Proving};
use super::quotient::Reduction;
use super::{Curve, ProvingKey};
use crate::{Error, Progress, Statement, StatementKind, System, Unit};

/// Makes a setup on this machine alone. Whoever runs it must be trusted by every verifier.
pub fn setup(
    statement: &Statement,
    curve: Curve,
    progress: &dyn Progress,
) -> Result<ProvingKey, Error> {
    if statement.kind() == StatementKind::Permutation {
        return Err(Error::Usage(format!(
            "{} has no key and anyone can invert it, so there is nothing to prove",
            statement.subject_name()
        )));
    }
    if statement.kind() == StatementKind::Function {
        return Err(Error::Usage(format!(
            "{} alone has no proof; export it as Bristol, and set up that `circuit`",
            statement.subject_name()
        )));
    }
    System::Groth16(curve).check(statement)?;
    progress.begin("making the setup", 1, Unit::Steps);
    Ok(ProvingKey {
        circuit: Circuit::Named(statement.clone()),
        inner: on_curve!(curve, E => Box::new(generate::<E>(statement)?)),
    })
}

pub(super) fn generate<E: Engine>(statement: &Statement) -> Result<Proving<E>, Error> {
    let compiled = Compiled::<E>::new(statement, Reduction::Arkworks)?;
    let key = Groth16::<E>::generate_random_parameters_with_reduction(
        Synthesizer(&compiled.r1cs),
        &mut OsRng,
    )
    .map_err(|error| Error::Usage(format!("the setup failed: {error}")))?;
    let key = Proving::new(key, true);
    key.adopt(compiled)?;
    Ok(key)
}

/// A compiled system as an arkworks circuit, with its wires in the same order and no values.
struct Synthesizer<'a, F: PrimeField>(&'a R1cs<F>);

impl<F: PrimeField> ConstraintSynthesizer<F> for Synthesizer<'_, F> {
    fn generate_constraints(self, cs: ConstraintSystemRef<F>) -> Result<(), SynthesisError> {
        let (Self(r1cs), mut variables) = (self, vec![Variable::One]);
        let value = || Err(SynthesisError::AssignmentMissing);
        for wire in 1..r1cs.wires() {
            variables.push(match wire <= r1cs.public_signals() {
                true => cs.new_input_variable(value)?,
                false => cs.new_witness_variable(value)?,
            });
        }
        let combination = |row: &Row<F>| {
            LinearCombination(row.iter().map(|&(c, wire)| (c, variables[wire])).collect())
        };
        let [a, b, c] = r1cs.matrices();
        a.iter().zip(b).zip(c).try_for_each(|((a, b), c)| {
            cs.enforce_r1cs_constraint(|| combination(a), || combination(b), || combination(c))
        })
    }
}
