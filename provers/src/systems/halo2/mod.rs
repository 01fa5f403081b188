//! halo2 on the Pasta curves: proofs that need no setup.
//!
//! Both sides derive the circuit and its keys from the statement, so there are no key files.

mod params;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use halo2_proofs::pasta::group::GroupEncoding;
use halo2_proofs::pasta::group::ff::{FromUniformBytes, PrimeField};
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{self, ProvingKey, VerificationStrategy, VerifyingKey};
use halo2_proofs::poly::commitment::{Guard, MSM, Params};
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite, EncodedChallenge};
use keyproof_ciphers::Value;
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::plonkish::{Layout, to_field};
use rayon::prelude::*;

use crate::statements::windows::Instance;
use crate::systems::job::{Feed, Job, Proves, Sink, Verifies, Window};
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
    fn new(netlist: &Netlist, progress: &dyn Progress) -> Result<Self, Error> {
        progress.begin("laying out the circuit", 1, Unit::Steps);
        let layout = Layout::compile(netlist)?;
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
    let derived = Derived::new(&statement.netlist().unwrap(), &crate::Silent).unwrap();
    blake3::hash(format!("{:?}", derived.key.pinned()).as_bytes())
}

/// The bytes that a window with this circuit takes in a file.
///
/// halo2's own estimate can be short. So this counts what a verifier reads of a run of words that
/// are each both a point and a scalar.
pub(crate) fn window_bytes(netlist: &Netlist) -> Result<u64, Error> {
    let mut words = (1..).map(|number| Fp::from(number).to_repr());
    let word = words.find(|word| EqAffine::from_bytes(word).is_some().into());
    let filler = word
        .expect("half of all numbers are on the curve")
        .repeat(1 << 15);
    let derived = Derived::new(netlist, &crate::Silent)?;
    let (_, unread) = derived.sum(&[], &filler).map_err(failed)?;
    Ok((4 + filler.len() - unread) as u64)
}

/// A statement, and the shape of one of its windows.
type Named = (Statement, Vec<u8>);

/// Proves, and keeps the key of the last circuit that was asked for.
#[derive(Default)]
pub(crate) struct Keys(Mutex<Option<(Named, Arc<Key>)>>);

impl Proves for Keys {
    fn prove(&self, job: &Job, secret: &[Value], sink: &mut Sink) -> Result<(), Error> {
        for run in runs(job) {
            let key = self.get(job, run.start)?;
            job.progress.begin("proving", run.len() as u64, Unit::Steps);
            for window in run {
                sink(Window {
                    bytes: key.prove(&job.packed_instance(window), secret)?,
                    signals: Vec::new(),
                })?;
                job.progress.advance(1);
            }
        }
        Ok(())
    }

    fn window_bytes(&self, job: &Job, window: usize) -> Result<u64, Error> {
        window_bytes(&job.windows.netlist(window)?)
    }
}

/// The windows, in runs that have one circuit each.
fn runs(job: &Job) -> Vec<Range<usize>> {
    let numbers = Vec::from_iter(0..job.windows.count());
    let runs = numbers.chunk_by(|&a, &b| job.windows.shape(a) == job.windows.shape(b));
    runs.map(|run| run[0]..run[0] + run.len()).collect()
}

impl Keys {
    fn get(&self, job: &Job, window: usize) -> Result<Arc<Key>, Error> {
        let name = (job.statement.clone(), job.windows.shape(window));
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, key)) = lock().as_ref().filter(|(known, _)| *known == name) {
            return Ok(Arc::clone(key));
        }
        // Two keys at once would double the memory.
        *lock() = None;
        let Derived {
            layout,
            params,
            key,
        } = Derived::new(&job.windows.netlist(window)?, job.progress)?;
        let key = layout
            .with_circuit(None, |circuit| plonk::keygen_pk(&params, key, &circuit))
            .map_err(failed)?;
        let key = Arc::new(Key {
            layout,
            params,
            key,
        });
        *lock() = Some((name, Arc::clone(&key)));
        Ok(key)
    }
}

struct Key {
    layout: Layout,
    params: Params<EqAffine>,
    key: ProvingKey<EqAffine>,
}

impl Key {
    fn prove(&self, instance: &Instance, secret: &[Value]) -> Result<Vec<u8>, Error> {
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

/// Verifies windows in batches.
pub(crate) struct Batches;

impl Verifies for Batches {
    fn verify(&self, job: &Job, feed: &mut Feed) -> Result<bool, Error> {
        for run in runs(job) {
            let derived = Derived::new(&job.windows.netlist(run.start)?, job.progress)?;
            job.progress
                .begin("verifying", run.len() as u64, Unit::Steps);
            for first in run.clone().step_by(BATCH) {
                let next = |window| Ok((signals(&job.packed_instance(window)), feed()?.bytes));
                let batch = (first..run.end).take(BATCH).map(next);
                if !derived.holds(&batch.collect::<Result<Vec<_>, Error>>()?, job.progress) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

impl Derived {
    /// The sum that is zero if the proof holds, and how many of its bytes were not read.
    fn sum(
        &self,
        signals: &[Fp],
        mut proof: &[u8],
    ) -> Result<(MSM<'_, EqAffine>, usize), plonk::Error> {
        let mut transcript = Blake2bRead::init(&mut proof);
        let (params, deferred) = (&self.params, Deferred(&self.params));
        let sum = plonk::verify_proof(params, &self.key, deferred, &[&[signals]], &mut transcript)?;
        Ok((sum, proof.len()))
    }

    /// Whether each proof holds for its signals, and has no byte to spare.
    ///
    /// Each proof comes down to a sum of points that must be zero. They are added with weights from
    /// a hash of the whole batch, which a prover cannot foresee. So each try at a false batch passes
    /// with odds of 2^-254, and the batch costs one sum.
    fn holds(&self, batch: &[(Vec<Fp>, Vec<u8>)], progress: &dyn Progress) -> bool {
        let mut hasher = blake3::Hasher::new_derive_key("keyproof 1 halo2 batch weights");
        for (signals, proof) in batch {
            signals
                .iter()
                .for_each(|signal| _ = hasher.update(&signal.to_repr()));
            hasher.update(blake3::hash(proof).as_bytes());
        }
        let weighted_sum = |(place, (signals, proof)): (usize, &(Vec<Fp>, Vec<u8>))| {
            let (mut sum, _) = self
                .sum(signals, proof)
                .ok()
                .filter(|(_, unread)| *unread == 0)?;
            let (mut weights, mut weight) = (hasher.finalize_xof(), [0; 64]);
            weights.set_position(64 * place as u64);
            weights.fill(&mut weight);
            sum.scale(Fp::from_uniform_bytes(&weight));
            progress.advance(1);
            Some(sum)
        };
        let sums = batch.par_iter().enumerate().map(weighted_sum);
        let total = sums.try_reduce_with(|mut total, sum| {
            total.add_msm(&sum);
            Some(total)
        });
        total.flatten().is_some_and(MSM::eval)
    }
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
