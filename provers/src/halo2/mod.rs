//! halo2 on the Pasta curves: proofs that need no setup.
//!
//! Both sides derive the circuit and its keys from the statement, so there are no key files.

mod params;

use std::sync::{Arc, Mutex, PoisonError};

use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{self, ProvingKey, SingleVerifier, VerifyingKey};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};
use keyproof_ciphers::Value;
use keyproof_gadgets::plonkish::{Layout, to_field};

use crate::claim::Instance;
use crate::proof::Window;
use crate::{Error, Progress, Statement, Unit};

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
pub(crate) fn verify<'a>(
    statement: &Statement,
    mut windows: impl ExactSizeIterator<Item = (Instance, &'a Window)>,
    progress: &dyn Progress,
) -> Result<bool, Error> {
    let Derived { params, key, .. } = Derived::new(statement, progress)?;
    progress.begin("verifying", windows.len() as u64, Unit::Steps);
    Ok(windows.all(|(instance, window)| {
        let (mut unread, strategy) = (&window.bytes[..], SingleVerifier::new(&params));
        let mut transcript = Blake2bRead::init(&mut unread);
        let verdict = plonk::verify_proof(
            &params,
            &key,
            strategy,
            &[&[&signals(&instance)]],
            &mut transcript,
        );
        progress.advance(1);
        verdict.is_ok() && unread.is_empty()
    }))
}
