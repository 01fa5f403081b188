//! A `.zkey` names no circuit, and is taken only for one that it is shown to be made from.

use super::Zkey;
use crate::systems::groth16::curve::{Engine, on_curve};
use crate::systems::groth16::prover::{Compiled, Proving};
use crate::systems::groth16::quotient::Reduction;
use crate::systems::groth16::{points, trial};
use crate::{Error, Statement};

impl Zkey {
    /// For a verifier, who has no other use for the prover's points.
    pub(in crate::systems::groth16) fn check_is_for(
        &self,
        statement: &Statement,
    ) -> Result<(), Error> {
        fn check<E: Engine>(zkey: &Zkey, statement: &Statement) -> Result<(), Error> {
            let key = Proving::<E>::new(zkey.proving_key()?, false);
            let mut in_g1 = [&key.a, &key.h, &key.l].into_iter();
            in_g1
                .try_for_each(|bases| points::check_on_curve(&bases.points))
                .and_then(|()| points::check_on_curve(&key.b.points))
                .map_err(|reason| zkey.kind.malformed(reason))?;
            zkey.identify(statement, &key).map(drop)
        }
        if self.identified.lock().expect("no holder panics").as_ref() == Some(statement) {
            return Ok(());
        }
        on_curve!(self.curve, E => check::<E>(self, statement)).map_err(|error| match error {
            Error::Usage(reason) => Error::Rejected(reason),
            other => other,
        })
    }

    /// Compiles the statement, if `key`, which holds this file's points, is for it.
    pub(in crate::systems::groth16) fn identify<E: Engine>(
        &self,
        statement: &Statement,
        key: &Proving<E>,
    ) -> Result<Compiled<E>, Error> {
        let compiled = Compiled::new(statement, Reduction::Snarkjs)?;
        let exported = format!("those that `keyproof export r1cs` writes for {statement}");
        let reason = if !self.has_a_and_b_of(&compiled.r1cs) {
            format!("is for another circuit: its constraints are not {exported}")
        } else {
            match trial::passes(key, &compiled) {
                Some(true) => {
                    *self.identified.lock().expect("no holder panics") = Some(statement.clone());
                    return Ok(compiled);
                }
                Some(false) => format!(
                    "is for another circuit, or is damaged: a trial proof fails under its own \
                     verifying key, so its points were not made from {exported}"
                ),
                None => format!(
                    "cannot be shown to be for this circuit: a .zkey holds only part of its \
                     constraints, and no trial tells whether the rest are {exported}"
                ),
            }
        };
        Err(Error::Usage(format!("the {} {reason}", self.kind)))
    }
}
