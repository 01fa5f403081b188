//! Groth16's keys as a proof system.

use keyproof_ciphers::Value;

use super::{Curve, ProvingKey, VerifyingKey};
use crate::systems::job::{Feed, Job, Proves, Sink, Verifies, Window};
use crate::{Error, System, Unit};

impl Proves for ProvingKey {
    fn prove(&self, job: &Job, secret: &[Value], sink: &mut Sink) -> Result<(), Error> {
        (job.progress).begin("proving", job.windows.count() as u64, Unit::Steps);
        for window in 0..job.windows.count() {
            let instance = job.packed_instance(window);
            sink(Window {
                bytes: ProvingKey::prove(self, job.statement, &instance, secret)?,
                signals: instance.signals(),
            })?;
            job.progress.advance(1);
        }
        self.expect_proofs(1);
        Ok(())
    }

    fn window_bytes(&self, job: &Job, window: usize) -> Result<u64, Error> {
        let points = match self.curve() {
            Curve::Bls12_381 => 192,
            Curve::Bn254 => 128,
        };
        Ok(4 + 32 * job.packed_instance(window).signals().len() as u64 + 4 + points)
    }
}

/// A verifying key, and the system that the proof says it is on.
pub(crate) struct Under<'a>(pub(crate) &'a VerifyingKey, pub(crate) System);

impl Verifies for Under<'_> {
    fn verify(&self, job: &Job, feed: &mut Feed) -> Result<bool, Error> {
        let numbers = 0..job.windows.count();
        let windows: Vec<Window> = numbers.clone().map(|_| feed()).collect::<Result<_, _>>()?;
        let instances = numbers.map(|window| job.packed_instance(window));
        self.0
            .verify(self.1, job.statement, instances.zip(&windows))
    }
}
