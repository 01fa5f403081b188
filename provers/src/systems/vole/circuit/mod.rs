//! Proofs that a [`Program`] has a witness. `gadgets/src/lowering/vole/mod.rs` has its constraints.
//!
//! Divided by delta, a witness bit's key is w + vt, with t = 1/delta. A constraint f of degree d has
//! the value delta^d f(w + vt), so the verifier runs the program once, on those points. The prover
//! needs the coefficients of f(w + vt) in t: it runs the same code at d values of t, and interpolates.
//!
//! # The statement
//!
//! This is part of the proof format. A window's statement is the BLAKE3 of these fields, each after
//! its length. Lengths and numbers take 8 bytes, little-endian.
//!
//! 1. `keyproof vole circuit 1`; `128f` or `128s`; the degree; the number of witness bits.
//! 2. The BLAKE3 of the circuit's ports, its gates and each choice of the lowering, as
//!    `gadgets/src/lowering/vole/digest.rs` records them.
//! 3. The public inputs, then the outputs: for each list its count, and then each value,
//!    big-endian, in whole bytes.
//! 4. The context, as `statements/mod.rs` gives it under "Windows on VOLE".
//!
//! The order of the witness and the digest follow the gadget's own order of gates, so a second
//! verifier takes its circuits from `keyproof-gadgets`, as one for halo2 must.
//!
//! # Where the time goes
//!
//! For one block, most is SHAKE over the tree's leaves, and AES. For a long statement, most is
//! running the circuit on tags, three times for AES.

mod evaluate;
mod interpolate;
mod subfield;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use keyproof_ciphers::Value;
use keyproof_gadgets::Error;
use keyproof_gadgets::vole::Program;
use zeroize::Zeroizing;

use super::protocol::{self, Backend, Circuit, Gf128, Portable, ProverHash, Size, VerifierHash};
use evaluate::{Evaluator, Points};

/// Names the rules of the lowering, and the layout of what [`Instance::statement`] hashes.
const VERSION: &str = "keyproof vole circuit 1";

const _: () = assert!(
    keyproof_gadgets::vole::MAX_WITNESS_BITS <= protocol::MAX_WITNESS_BITS
        && keyproof_gadgets::vole::MAX_DEGREE <= protocol::MAX_DEGREE
);

/// The length of every proof of this program.
pub(crate) fn proof_bytes(size: Size, program: &Program) -> usize {
    protocol::proof_bytes(size, program.witness_bits(), program.degree())
        .expect("the lowering keeps to the protocol's limits")
}

/// Proves knowledge of secret inputs on which the program gives `outputs`. Each port has one value.
pub(crate) fn prove(
    size: Size,
    program: &Program,
    context: &[u8],
    public_inputs: &[Value],
    outputs: &[Value],
    secret: &[Value],
    randomness: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    let instance = Instance::new(program, public_inputs, outputs)?;
    let witness = program.witness(&public_inputs.iter().chain(secret).collect::<Vec<_>>())?;
    if !witness.gives(outputs) {
        return Err(Error::Unsatisfied("outputs".into()));
    }
    Ok(instance.prove(size, context, &witness.bits, randomness))
}

/// Whether the proof holds. Values that do not fit their ports have no proof.
pub(crate) fn verify(
    size: Size,
    program: &Program,
    context: &[u8],
    public_inputs: &[Value],
    outputs: &[Value],
    proof: &[u8],
) -> bool {
    Instance::new(program, public_inputs, outputs).is_ok_and(|instance| {
        let statement = instance.statement(size, context);
        protocol::verify(size, &instance, &statement, proof).is_ok() && !instance.no_delta.get()
    })
}

/// Runs the program on one value for each input, with no proof, and returns its outputs if the
/// constraints hold on its witness.
pub(crate) fn run(program: &Program, inputs: &[Value]) -> Result<Vec<Value>, Error> {
    let witness = program.witness(&inputs.iter().collect::<Vec<_>>())?;
    let outputs = witness.outputs();
    let public_inputs = &inputs[..program.public_widths().len()];
    match Instance::new(program, public_inputs, &outputs)?.first_failure(&witness.bits) {
        Some(number) => Err(Error::Unsatisfied(format!("vole {number}"))),
        None => Ok(outputs),
    }
}

/// A program with its public values, which fit their ports.
struct Instance<'a> {
    program: &'a Program,
    public_inputs: &'a [Value],
    outputs: &'a [Value],
    /// Set if a proof's delta was zero. That has no inverse, and the proof is refused.
    no_delta: Cell<bool>,
}

impl<'a> Instance<'a> {
    fn new(
        program: &'a Program,
        public_inputs: &'a [Value],
        outputs: &'a [Value],
    ) -> Result<Self, Error> {
        program.check_public(public_inputs, outputs)?;
        Ok(Self {
            program,
            public_inputs,
            outputs,
            no_delta: Cell::new(false),
        })
    }

    /// The hash that every challenge depends on.
    fn statement(&self, size: Size, context: &[u8]) -> [u8; 32] {
        let program = self.program;
        let parameters = match size {
            Size::Fast => "128f",
            Size::Small => "128s",
        };
        let number = |number: usize| (number as u64).to_le_bytes();
        let mut record = Vec::new();
        let mut field = |bytes: &[u8]| {
            record.extend(number(bytes.len()));
            record.extend(bytes);
        };
        field(VERSION.as_bytes());
        field(parameters.as_bytes());
        field(&number(program.degree()));
        field(&number(program.witness_bits()));
        field(&program.digest());
        for (values, widths) in [
            (self.public_inputs, program.public_widths()),
            (self.outputs, program.output_widths()),
        ] {
            field(&number(values.len()));
            for (value, width) in values.iter().zip(widths) {
                field(&value.to_be_bytes(width.div_ceil(8)));
            }
        }
        field(context);
        blake3::hash(&record).into()
    }

    /// Does not check the witness.
    fn prove(&self, size: Size, context: &[u8], witness: &[u8], randomness: &[u8; 32]) -> Vec<u8> {
        protocol::prove(
            size,
            self,
            &self.statement(size, context),
            witness,
            randomness,
        )
        .expect("the lowering keeps to the protocol's limits")
    }

    fn first_failure(&self, witness: &[u8]) -> Option<usize> {
        let values = match protocol::carryless() {
            Some(backend) => self.evaluator(backend).constraints(Points::bits(witness)),
            None => self.evaluator(Portable).constraints(Points::bits(witness)),
        };
        values.iter().position(|&value| value != Gf128::ZERO)
    }

    fn evaluator<B: Backend>(&self, backend: B) -> Evaluator<'a, B> {
        Evaluator::new(backend, self.program, self.public_inputs, self.outputs)
    }
}

impl Circuit for Instance<'_> {
    fn witness_bits(&self) -> usize {
        self.program.witness_bits()
    }

    fn degree(&self) -> usize {
        self.program.degree()
    }

    fn prove<B: Backend>(&self, backend: B, bits: &[u8], tags: &[Gf128], hash: &mut ProverHash<B>) {
        let mut evaluator = self.evaluator(backend);
        let values: Vec<Zeroizing<Vec<Gf128>>> = interpolate::nodes(self.degree())
            .map(|scale| evaluator.constraints(Points { bits, tags, scale }))
            .collect();
        interpolate::constrain(backend, &values, hash);
    }

    fn verify<B: Backend>(
        &self,
        backend: B,
        keys: &[Gf128],
        delta: Gf128,
        hash: &mut VerifierHash<B>,
    ) {
        self.no_delta.set(delta == Gf128::ZERO);
        let values = self.evaluator(backend).constraints(Points {
            bits: &[],
            tags: keys,
            scale: interpolate::inverse(backend, delta),
        });
        let lift = (0..self.degree()).fold(Gf128::ONE, |power, _| backend.mul(power, delta));
        for &value in values.iter() {
            hash.constrain(self.degree(), backend.mul(value, lift));
        }
    }
}
