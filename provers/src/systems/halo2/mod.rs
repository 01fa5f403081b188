//! halo2 on the Pasta curves: proofs that need no setup.
//!
//! Both sides derive the circuit and its keys from the statement, so there are no key files.

mod params;

use std::sync::{Arc, Mutex, PoisonError};

use halo2_proofs::arithmetic::Field;
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{self, ProvingKey, VerificationStrategy, VerifyingKey};
use halo2_proofs::poly::commitment::{Guard, MSM, Params};
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite, EncodedChallenge};
use keyproof_ciphers::Value;
use keyproof_gadgets::plonkish::{Layout, to_field};
use rayon::prelude::*;

use crate::binding::Instance;
use crate::proof::Window;
use crate::{Error, Progress, Statement, Unit};

/// The windows that share one sum. Each adds about a hundred points to it.
const BATCH: usize = 64;

fn failed(error: plonk::Error) -> Error {
    Error::Usage(format!("halo2 failed: {error}"))
}

/// A statement's circuit, and what a verifier needs for it.
struct Derived {
    layout: Layout,
    params: Params<EqAffine>,
    key: VerifyingKey<EqAffine>,
}

impl Derived {
    fn new(statement: &Statement, progress: &dyn Progress) -> Result<Self, Error> {
        progress.begin("laying out the circuit", 1, Unit::Steps);
        let layout = Layout::compile(&statement.netlist()?)?;
        let params = params::get(layout.k(), progress)?;
        progress.begin("deriving the circuit's key", 1, Unit::Steps);
        let key = layout
            .with_circuit(None, |circuit| plonk::keygen_vk(&params, &circuit))
            .map_err(failed)?;
        Ok(Self {
            layout,
            params,
            key,
        })
    }
}

/// The hash of what a verifier derives: gates, fixed columns and copies.
#[cfg(test)]
pub(crate) fn circuit_digest(statement: &Statement) -> blake3::Hash {
    let derived = Derived::new(statement, &crate::Silent).unwrap();
    blake3::hash(format!("{:?}", derived.key.pinned()).as_bytes())
}

/// The proving key of the last statement that was asked for.
#[derive(Default)]
pub(crate) struct Keys(Mutex<Option<(Statement, Arc<Key>)>>);

impl Keys {
    pub(crate) fn get(
        &self,
        statement: &Statement,
        progress: &dyn Progress,
    ) -> Result<Arc<Key>, Error> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, key)) = lock().as_ref().filter(|(known, _)| known == statement) {
            return Ok(Arc::clone(key));
        }
        let Derived {
            layout,
            params,
            key,
        } = Derived::new(statement, progress)?;
        let key = layout
            .with_circuit(None, |circuit| plonk::keygen_pk(&params, key, &circuit))
            .map_err(failed)?;
        let key = Arc::new(Key {
            layout,
            params,
            key,
        });
        *lock() = Some((statement.clone(), Arc::clone(&key)));
        Ok(key)
    }
}

pub(crate) struct Key {
    layout: Layout,
    params: Params<EqAffine>,
    key: ProvingKey<EqAffine>,
}

impl Key {
    pub(crate) fn prove(&self, instance: &Instance, secret: &[Value]) -> Result<Vec<u8>, Error> {
        let witness = self.layout.witness(&[&instance.inputs, secret].concat())?;
        instance.check_outputs(self.layout.outputs(&witness).into_iter())?;
        let (signals, mut transcript) = (signals(instance), Blake2bWrite::init(Vec::new()));
        let proved = self.layout.with_circuit(Some(&witness), |circuit| {
            plonk::create_proof(
                &self.params,
                &self.key,
                &[circuit],
                &[&[&signals]],
                rand_halo2::rng(),
                &mut transcript,
            )
        });
        proved.map(|()| transcript.finalize()).map_err(failed)
    }
}

fn signals(instance: &Instance) -> Vec<Fp> {
    instance.signals().iter().map(to_field).collect()
}

/// Whether every window's proof holds, and has no byte to spare.
///
/// Each proof comes down to a sum of points that must be zero. Those of a batch are added with
/// fresh random weights, so a false one passes with odds of 2^-254, and the batch costs one sum.
pub(crate) fn verify<'a>(
    statement: &Statement,
    mut windows: impl ExactSizeIterator<Item = (Instance, &'a Window)>,
    progress: &dyn Progress,
) -> Result<bool, Error> {
    let Derived { params, key, .. } = Derived::new(statement, progress)?;
    progress.begin("verifying", windows.len() as u64, Unit::Steps);
    let weighted_sum = |(instance, window): (Instance, &Window)| {
        let (mut unread, signals) = (&window.bytes[..], signals(&instance));
        let mut transcript = Blake2bRead::init(&mut unread);
        let sum = plonk::verify_proof(
            &params,
            &key,
            Deferred(&params),
            &[&[&signals]],
            &mut transcript,
        );
        let mut sum = sum.ok().filter(|_| unread.is_empty())?;
        sum.scale(Fp::random(&mut rand_halo2::rng()));
        progress.advance(1);
        Some(sum)
    };
    while windows.len() > 0 {
        let batch: Vec<_> = windows.by_ref().take(BATCH).collect();
        let sums = batch.into_par_iter().map(weighted_sum);
        let total = sums.try_reduce_with(|mut total, sum| {
            total.add_msm(&sum);
            Some(total)
        });
        if !total.flatten().is_some_and(MSM::eval) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Stops short of a proof's last check, and gives the sum that must be zero.
struct Deferred<'a>(&'a Params<EqAffine>);

impl<'a> VerificationStrategy<'a, EqAffine> for Deferred<'a> {
    type Output = MSM<'a, EqAffine>;

    fn process<E: EncodedChallenge<EqAffine>>(
        self,
        check: impl FnOnce(Self::Output) -> Result<Guard<'a, EqAffine, E>, plonk::Error>,
    ) -> Result<Self::Output, plonk::Error> {
        Ok(check(self.0.empty_msm())?.use_challenges())
    }
}
