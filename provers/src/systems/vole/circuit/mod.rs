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
mod polynomial;
mod subfield;
#[cfg(test)]
mod tests;

use std::cell::{Cell, OnceCell};

use keyproof_ciphers::Value;
use keyproof_gadgets::Error;
use keyproof_gadgets::vole::Program;
use zeroize::Zeroizing;

use super::protocol::{self, Backend, Circuit, Gf128, Portable, ProverHash, Size, VerifierHash};
use crate::statements::polynomial::Polynomial;
use crate::statements::windows;
use crate::systems::job::false_claim;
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
pub(crate) struct Instance<'a> {
    program: &'a Program,
    public_inputs: &'a [Value],
    outputs: &'a [Value],
    /// Its constraints follow the program's.
    polynomial: Option<&'a Polynomial>,
    /// Set if its coefficients could not be read. Then no proof is made or accepted.
    unread: OnceCell<crate::Error>,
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
            polynomial: None,
            unread: OnceCell::new(),
            no_delta: Cell::new(false),
        })
    }

    pub(crate) fn of(program: &'a Program, window: &'a windows::Instance) -> Result<Self, Error> {
        let polynomial = window.polynomial.as_ref();
        assert!(polynomial.is_none() || program.degree() >= polynomial::DEGREE);
        Ok(Self {
            polynomial,
            ..Self::new(program, &window.inputs, &window.outputs)?
        })
    }

    /// Proves knowledge of secret inputs on which the program gives the outputs. Each port has one
    /// value.
    pub(crate) fn prove_from(
        self,
        size: Size,
        context: &[u8],
        secret: &[Value],
        randomness: &[u8; 32],
    ) -> Result<Vec<u8>, crate::Error> {
        let inputs: Vec<_> = self.public_inputs.iter().chain(secret).collect();
        let witness = self.program.witness(&inputs)?;
        if !witness.gives(self.outputs) {
            return Err(false_claim());
        }
        let proof = self.prove(size, context, &witness.bits, randomness);
        self.unread.into_inner().map_or(Ok(proof), Err)
    }

    /// Whether the proof holds.
    pub(crate) fn accepts(
        self,
        size: Size,
        context: &[u8],
        proof: &[u8],
    ) -> Result<bool, crate::Error> {
        let statement = self.statement(size, context);
        let holds =
            protocol::verify(size, &self, &statement, proof).is_ok() && !self.no_delta.get();
        self.unread.into_inner().map_or(Ok(holds), Err)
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
        if let Some(polynomial) = self.polynomial {
            field(&number(polynomial.first_bit));
            field(&polynomial.terms.to_le_bytes());
            field(&polynomial.digest);
        }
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
            Some(backend) => self.values(backend, &[Points::bits(witness)]),
            None => self.values(Portable, &[Points::bits(witness)]),
        };
        let mut values = values.iter().flat_map(|group| group[0].iter());
        values.position(|&value| value != Gf128::ZERO)
    }

    /// The program's constraints and then the polynomial's, each as a list for each of `points`.
    fn values<B: Backend>(&self, backend: B, points: &[Points]) -> Vec<Vec<Zeroizing<Vec<Gf128>>>> {
        let mut evaluator = self.evaluator(backend);
        let mut groups = vec![Vec::from_iter(
            points.iter().map(|&at| evaluator.constraints(at)),
        )];
        if let Some(polynomial) = self.polynomial {
            match polynomial::constraints(backend, polynomial, points) {
                Ok(group) => groups.push(group),
                Err(error) => _ = self.unread.set(error),
            }
        }
        groups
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
        let points = interpolate::nodes(self.degree()).map(|scale| Points { bits, tags, scale });
        for group in self.values(backend, &points.collect::<Vec<_>>()) {
            interpolate::constrain(backend, &group, hash);
        }
    }

    fn verify<B: Backend>(
        &self,
        backend: B,
        keys: &[Gf128],
        delta: Gf128,
        hash: &mut VerifierHash<B>,
    ) {
        self.no_delta.set(delta == Gf128::ZERO);
        let points = Points {
            bits: &[],
            tags: keys,
            scale: interpolate::inverse(backend, delta),
        };
        let groups = self.values(backend, &[points]);
        let lift = (0..self.degree()).fold(Gf128::ONE, |power, _| backend.mul(power, delta));
        for &value in groups.iter().flat_map(|group| group[0].iter()) {
            hash.constrain(self.degree(), backend.mul(value, lift));
        }
    }
}
