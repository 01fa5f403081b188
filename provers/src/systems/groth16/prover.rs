//! The Groth16 prover.
//!
//! About half of its time is the sum over the quotient. Points of equal wires are added first, in
//! affine batches; additions and FFTs run eight at a time in floating-point vectors; and
//! re-randomising the proof saves computing B in G1.

use std::array::from_fn;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, RwLock};

use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{AdditiveGroup, Field, UniformRand};
use ark_groth16::{Groth16, PreparedVerifyingKey, Proof, VerifyingKey};
use keyproof_ciphers::Value;
use keyproof_gadgets::r1cs::{R1cs, evaluate};
use rand::rngs::OsRng;
use zeroize::Zeroizing;

use super::curve::Engine;
use super::keys::Circuit;
use super::msm::{Bases, Terms, small_sum};
use super::quotient::{Domain, Reduction};
use super::verifier::{Verify, write_proof};
use super::{Curve, key_files, parallel, points};
use crate::files::encoding::Writer;
use crate::statements::windows::Instance;
use crate::{Error, FileKind, Statement};

/// The tables of multiples take about as long to build as they save in this many proofs.
const PROOFS_THAT_REPAY_TABLES: usize = 48;
const MAX_TABLE_BYTES: usize = 256 << 20;
const TASK_ROWS: usize = 128;

type Wiped<T> = Zeroizing<Box<[T]>>;

/// A proving key on some curve.
pub(super) trait Prove: Send + Sync {
    fn curve(&self) -> Curve;

    fn verifying_key(&self) -> Box<dyn Verify>;

    fn write(&self, writer: &mut Writer);

    /// Says what is wrong with its points.
    fn check(&self) -> Result<(), &'static str>;

    /// Counts proofs, made or foreseen, towards building the tables.
    fn count_proofs(&self, proofs: usize);

    fn prove(
        &self,
        circuit: &Circuit,
        statement: &Statement,
        instance: &Instance,
        secret: &[Value],
    ) -> Result<Vec<u8>, Error>;
}

pub(super) struct Proving<E: Engine> {
    pub(super) vk: VerifyingKey<E>,
    pub(super) a: Bases<E::C1>,
    pub(super) b: Bases<E::C2>,
    pub(super) h: Bases<E::C1>,
    /// One point for each wire, which is zero for the public ones.
    pub(super) l: Bases<E::C1>,
    /// Beta and delta in G1. Like `b_g1`, they are part of the file and of no proof of ours.
    pub(super) beta_delta_g1: [E::G1Affine; 2],
    pub(super) b_g1: Vec<E::G1Affine>,
    /// Whether this process made the setup, so that its proofs need no check.
    own: bool,
    prepared: OnceLock<PreparedVerifyingKey<E>>,
    /// The statement that was last proved.
    compiled: RwLock<Option<Arc<Compiled<E>>>>,
    proofs: AtomicUsize,
    has_tables: AtomicBool,
}

/// What proving needs to know about a statement.
pub(super) struct Compiled<E: Engine> {
    statement: Statement,
    pub(super) r1cs: R1cs<E::ScalarField>,
    pub(super) domain: Domain<E::ScalarField>,
}

/// After the constraints, each public wire has a row in A, which binds it to the proof.
pub(super) fn domain_size<F: ark_ff::PrimeField>(r1cs: &R1cs<F>) -> usize {
    (r1cs.constraints() + 1 + r1cs.public_signals()).next_power_of_two()
}

impl<E: Engine> Compiled<E> {
    pub(super) fn new(statement: &Statement, reduction: Reduction) -> Result<Self, Error> {
        let r1cs = R1cs::compile(&statement.netlist()?)?;
        Ok(Self {
            statement: statement.clone(),
            domain: Domain::new(domain_size(&r1cs), reduction),
            r1cs,
        })
    }

    /// The values of A, B and C in each row, each on its own wires.
    pub(super) fn rows(&self, wires: [&[E::ScalarField]; 3]) -> Wiped<[E::ScalarField; 3]> {
        let (r1cs, zero) = (&self.r1cs, E::ScalarField::ZERO);
        let row = |index: usize| match index.checked_sub(r1cs.constraints()) {
            None => from_fn(|side| evaluate(&r1cs.matrices()[side][index], wires[side])),
            Some(public) => [wires[0][public], zero, zero],
        };
        let count = r1cs.constraints() + 1 + r1cs.public_signals();
        let mut rows = Zeroizing::new(vec![[zero; 3]; count].into_boxed_slice());
        parallel::map(rows.chunks_mut(TASK_ROWS).enumerate(), |(task, rows)| {
            for (index, values) in (task * TASK_ROWS..).zip(rows) {
                *values = row(index);
            }
        });
        rows
    }

    /// The rows of a witness, if it satisfies every constraint.
    fn satisfied_rows(
        &self,
        witness: &[E::ScalarField],
    ) -> Result<Wiped<[E::ScalarField; 3]>, Error> {
        let rows = self.rows([witness; 3]);
        match rows.iter().position(|[a, b, c]| *a * b != *c) {
            Some(failed) => {
                Err(keyproof_gadgets::Error::Unsatisfied(self.r1cs.name(failed)).into())
            }
            None => Ok(rows),
        }
    }
}

impl<E: Engine> Proving<E> {
    pub(super) fn new(key: ark_groth16::ProvingKey<E>, own: bool) -> Self {
        let public = vec![E::G1Affine::zero(); key.vk.gamma_abc_g1.len()];
        Self {
            vk: key.vk,
            a: key.a_query.into(),
            b: key.b_g2_query.into(),
            h: key.h_query.into(),
            l: [public, key.l_query].concat().into(),
            beta_delta_g1: [key.beta_g1, key.delta_g1],
            b_g1: key.b_g1_query,
            own,
            prepared: OnceLock::new(),
            compiled: RwLock::default(),
            proofs: AtomicUsize::new(0),
            has_tables: AtomicBool::new(false),
        }
    }

    /// Keeps a compiled statement for the proofs to come, if the key is of its size.
    pub(super) fn adopt(&self, compiled: Compiled<E>) -> Result<Arc<Compiled<E>>, Error> {
        let r1cs = &compiled.r1cs;
        let in_g1 = [self.a.points.len(), self.b_g1.len(), self.l.points.len()];
        let h_points = match compiled.domain.reduction {
            Reduction::Arkworks => domain_size(r1cs) - 1,
            Reduction::Snarkjs => domain_size(r1cs),
        };
        if (in_g1, self.b.points.len()) != ([r1cs.wires(); 3], r1cs.wires())
            || self.vk.gamma_abc_g1.len() != 1 + r1cs.public_signals()
            || self.h.points.len() != h_points
        {
            let reason = format!("it is not of the size that {} needs", compiled.statement);
            return Err(FileKind::ProvingKey.malformed(reason));
        }
        let compiled = Arc::new(compiled);
        *self.compiled.write().expect("no holder panics") = Some(compiled.clone());
        Ok(compiled)
    }

    fn compile(&self, circuit: &Circuit, statement: &Statement) -> Result<Arc<Compiled<E>>, Error> {
        let last = self.compiled.read().expect("no holder panics").clone();
        if let Some(compiled) = last.filter(|last| last.statement == *statement) {
            return Ok(compiled);
        }
        let Circuit::Zkey(zkey) = circuit else {
            return self.adopt(Compiled::new(statement, Reduction::Arkworks)?);
        };
        self.adopt(zkey.identify(statement, self)?)
    }

    /// Builds the tables once they will pay. Wires that fall into classes have no use for them.
    fn consider_tables(&self, for_wires: bool) {
        let proofs = self.proofs.load(Ordering::Relaxed);
        if proofs >= PROOFS_THAT_REPAY_TABLES && !self.has_tables.swap(true, Ordering::Relaxed) {
            let budget = &mut { MAX_TABLE_BYTES };
            self.h.precompute(budget);
            if for_wires {
                self.b.precompute(budget);
                self.l.precompute(budget);
                self.a.precompute(budget);
            }
        }
    }

    /// Makes the proof that has r = s = 0, and re-randomises it: A / t, t (B + s delta), C + s A.
    /// The new A and B are uniform and independent, and the verifier's equation fixes C, so this
    /// is distributed as any Groth16 proof is (ePrint 2020/811). It saves computing B in G1.
    fn create(
        &self,
        witness: &[E::ScalarField],
        quotient: impl FnOnce() -> Result<Wiped<E::ScalarField>, Error> + Send,
    ) -> Result<Proof<E>, Error> {
        let wires = &Terms::sorted(witness);
        self.consider_tables(!wires.in_classes);
        let [s, t] = [(); 2].map(|()| Zeroizing::new(E::ScalarField::rand(&mut OsRng)));
        let over_t = Zeroizing::new(t.inverse().expect("a random scalar is not zero"));
        let in_g1 = || {
            let (a, l) = parallel::join(
                || self.a.multiply(wires) + self.vk.alpha_g1,
                || self.l.multiply(wires),
            );
            (a * *over_t, l + a * *s)
        };
        let in_g2 = || {
            let b = self.b.multiply(wires) + self.vk.beta_g2;
            let scalars = Zeroizing::new([*t, *s * *t]);
            small_sum(&[b.into_affine(), self.vk.delta_g2], &*scalars)
        };
        let in_h = || {
            let quotient = quotient()?;
            Ok::<_, Error>(
                self.h
                    .multiply(&Terms::of(&quotient[..self.h.points.len()])),
            )
        };
        let (h, (b, (a, c))) = parallel::join(in_h, || parallel::join(in_g2, in_g1));
        Ok(Proof {
            a: a.into_affine(),
            b: b.into_affine(),
            c: (c + h?).into_affine(),
        })
    }

    /// A proof that holds, with an A that is not zero, shows nothing of the witness whoever made
    /// the key. One that fails under a crafted key can show all of it.
    fn holds(&self, proof: &Proof<E>, signals: &[E::ScalarField]) -> bool {
        let inputs = super::verifier::combine(&self.vk, E::ScalarField::ONE, signals);
        let verdict =
            Groth16::<E>::verify_proof_with_prepared_inputs(self.prepared(), proof, &inputs);
        !proof.a.is_zero() && verdict == Ok(true)
    }

    pub(super) fn prepared(&self) -> &PreparedVerifyingKey<E> {
        self.prepared.get_or_init(|| self.vk.clone().into())
    }
}

impl<E: Engine> Prove for Proving<E> {
    fn curve(&self) -> Curve {
        E::CURVE
    }

    fn verifying_key(&self) -> Box<dyn Verify> {
        Box::new(self.vk.clone())
    }

    fn write(&self, writer: &mut Writer) {
        key_files::write_proving_points(self, writer);
    }

    fn check(&self) -> Result<(), &'static str> {
        points::check_verifying_key(&self.vk)?;
        let in_g1 = [
            &self.beta_delta_g1[..],
            &self.a.points,
            &self.b_g1,
            &self.h.points,
            &self.l.points,
        ];
        points::check_many(&in_g1.concat())?;
        points::check_many(&self.b.points)
    }

    fn count_proofs(&self, proofs: usize) {
        let capped = proofs.min(PROOFS_THAT_REPAY_TABLES);
        self.proofs.fetch_add(capped, Ordering::Relaxed);
    }

    fn prove(
        &self,
        circuit: &Circuit,
        statement: &Statement,
        instance: &Instance,
        secret: &[Value],
    ) -> Result<Vec<u8>, Error> {
        let compiled = self.compile(circuit, statement)?;
        let r1cs = &compiled.r1cs;
        let witness = r1cs.witness(&[&instance.inputs, secret].concat())?;
        instance.check_outputs(
            witness[1..=r1cs.outputs()]
                .iter()
                .copied()
                .map(Value::from_field),
        )?;
        let quotient = || {
            Ok(compiled
                .domain
                .quotient(&compiled.satisfied_rows(&witness)?))
        };
        let proof = self.create(&witness, quotient)?;
        if !self.own && !self.holds(&proof, &witness[1..=r1cs.public_signals()]) {
            return Err(FileKind::ProvingKey.malformed(format!(
                "its proof of {statement} fails under its own verifying key, so it is damaged, \
                 crafted or for another circuit. Do not tell its maker which inputs failed"
            )));
        }
        Ok(write_proof(&proof))
    }
}
