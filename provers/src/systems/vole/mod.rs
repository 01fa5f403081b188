//! Proofs by VOLE-in-the-head: no setup, and only AES and SHAKE.
//!
//! Each window is a proof of its own, with fresh randomness. Its context is the hash of the proof's
//! head, which holds the claim and a salt, and the window's number. So a window holds in one place
//! of one proof, and the claim fixes how many there are.

mod circuit;
mod programs;
mod protocol;
mod sample;

use std::ops::Range;

use keyproof_ciphers::Value;
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::vole::{Lowering, Program};
use rand::RngCore;
use rand::rngs::OsRng;
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::systems::job::{Feed, Job, Proves, Sink, Verifies, Window};
use crate::{Error, System, Unit};
use circuit::Instance;
use protocol::Size;
pub use sample::run_vole;

/// The windows in memory for each thread. With fewer, threads would often wait for each other.
const WINDOWS_PER_THREAD: usize = 4;

/// Proves and verifies at one size.
pub(crate) struct Vole {
    size: Size,
}

impl Vole {
    pub(crate) fn of(system: System) -> &'static Self {
        match system == System::VoleSmall {
            true => &Self { size: Size::Small },
            false => &Self { size: Size::Fast },
        }
    }

    /// The bytes that a window with this circuit takes in a file, and its witness bits.
    pub(crate) fn measure(&self, netlist: &Netlist) -> Result<(u64, usize), Error> {
        let program = Lowering::default().compile(netlist)?;
        Ok((self.file_bytes(&program), program.witness_bits()))
    }

    fn file_bytes(&self, program: &Program) -> u64 {
        4 + circuit::proof_bytes(self.size, program) as u64
    }
}

impl Proves for Vole {
    fn prove(&self, job: &Job, secret: &[Value], sink: &mut Sink) -> Result<(), Error> {
        let lowering = Lowering::default();
        let prove = |window: usize| {
            let program = programs::get(&lowering, job, window)?;
            let instance = job.windows.instance(window);
            let mut randomness = Zeroizing::new([0; 32]);
            OsRng.fill_bytes(&mut *randomness);
            let secret = &secret[..secret.len().min(program.secret_inputs())];
            let proved = Instance::of(&program, &instance)?.prove_from(
                self.size,
                &context(job, window),
                secret,
                &randomness,
            );
            job.progress.advance(1);
            proved
        };
        for batch in batches(job, "proving") {
            for bytes in on_all_cores(batch, &prove)? {
                let signals = Vec::new();
                sink(Window { signals, bytes })?;
            }
        }
        Ok(())
    }

    fn window_bytes(&self, job: &Job, window: usize) -> Result<u64, Error> {
        Ok(self.file_bytes(&*programs::get(&Lowering::default(), job, window)?))
    }
}

impl Verifies for &Vole {
    fn verify(&self, job: &Job, feed: &mut Feed) -> Result<bool, Error> {
        let lowering = Lowering::default();
        for batch in batches(job, "verifying") {
            let programs = on_all_cores(batch.clone(), &|at| programs::get(&lowering, job, at))?;
            let mut proofs = Vec::new();
            for program in &programs {
                let proof = feed()?.bytes;
                if proof.len() != circuit::proof_bytes(self.size, program) {
                    return Ok(false);
                }
                proofs.push(proof);
            }
            let verify = |window: usize| {
                let instance = job.windows.instance(window);
                let (at, context) = (window - batch.start, context(job, window));
                // Values that do not fit their ports have no proof.
                let holds = Instance::of(&programs[at], &instance).map_or(Ok(false), |own| {
                    own.accepts(self.size, &context, &proofs[at])
                });
                job.progress.advance(1);
                holds
            };
            if on_all_cores(batch.clone(), &verify)?.contains(&false) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// What a window is tied to, beside its circuit and its public values.
fn context(job: &Job, window: usize) -> Vec<u8> {
    let number = (job.first_window + window) as u64;
    [&job.head_digest[..], &number.to_be_bytes()].concat()
}

/// Begins a stage, and deals out its windows.
fn batches(job: &Job, stage: &'static str) -> impl Iterator<Item = Range<usize>> + use<> {
    let count = job.windows.count();
    job.progress.begin(stage, count as u64, Unit::Steps);
    let size = match count {
        1 => 1,
        _ => WINDOWS_PER_THREAD * rayon::current_num_threads(),
    };
    (0..count)
        .step_by(size)
        .map(move |first| first..count.min(first + size))
}

/// A lone window starts no threads.
fn on_all_cores<T: Send>(
    windows: Range<usize>,
    work: &(dyn Fn(usize) -> Result<T, Error> + Sync),
) -> Result<Vec<T>, Error> {
    match windows.len() {
        1 => windows.map(work).collect(),
        _ => windows.into_par_iter().with_max_len(1).map(work).collect(),
    }
}
