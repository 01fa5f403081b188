use std::io::Read;
use std::sync::OnceLock;

use ark_ff::UniformRand;
use ark_groth16::Groth16;
use ark_serialize::CanonicalSerialize;
use keyproof_ciphers::Value;
use keyproof_gadgets::r1cs::R1cs;
use rand::rngs::OsRng;

use super::curve::Engine;
use super::keys::{check_verifying_key, read_verifying_key, write_verifying_key};
use super::verifier::Verify;
use super::{Curve, points};
use crate::claim::Instance;
use crate::encoding::{Reader, Writer};
use crate::{Error, FileKind, Statement};

/// A proving key on some curve.
pub(super) trait Prove: Send + Sync {
    fn curve(&self) -> Curve;

    fn verifying_key(&self) -> Box<dyn Verify>;

    fn write(&self, writer: &mut Writer);

    /// Says what is wrong with its points.
    fn check(&self) -> Result<(), &'static str>;

    fn prove(
        &self,
        statement: &Statement,
        instance: &Instance,
        secret: &[Value],
        planned: usize,
    ) -> Result<Vec<u8>, Error>;
}

pub(super) struct Proving<E: Engine> {
    key: ark_groth16::ProvingKey<E>,
    /// Compiled for the first proof, and kept.
    r1cs: OnceLock<R1cs<E::ScalarField>>,
}

impl<E: Engine> Proving<E> {
    pub(super) fn new(key: ark_groth16::ProvingKey<E>, r1cs: Option<R1cs<E::ScalarField>>) -> Self {
        Self {
            key,
            r1cs: r1cs.map_or_else(OnceLock::new, OnceLock::from),
        }
    }

    pub(super) fn read(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
        let vk = read_verifying_key(reader)?;
        let [beta_g1, delta_g1] = points::read(reader)?[..] else {
            return Err(reader.malformed("it has the wrong number of points"));
        };
        let key = ark_groth16::ProvingKey {
            vk,
            beta_g1,
            delta_g1,
            a_query: points::read(reader)?,
            b_g1_query: points::read(reader)?,
            b_g2_query: points::read(reader)?,
            h_query: points::read(reader)?,
            l_query: points::read(reader)?,
        };
        Ok(Self::new(key, None))
    }

    fn r1cs(&self, statement: &Statement) -> Result<&R1cs<E::ScalarField>, Error> {
        if let Some(r1cs) = self.r1cs.get() {
            return Ok(r1cs);
        }
        let (r1cs, key) = (R1cs::compile(&statement.netlist()?)?, &self.key);
        let (wires, public) = (r1cs.wires(), 1 + r1cs.public_signals());
        let domain = (r1cs.constraints() + public).next_power_of_two();
        if [
            key.a_query.len(),
            key.b_g1_query.len(),
            key.b_g2_query.len(),
        ] != [wires; 3]
            || [key.vk.gamma_abc_g1.len(), key.l_query.len()] != [public, wires - public]
            || key.h_query.len() != domain - 1
        {
            return Err(FileKind::ProvingKey
                .malformed(format!("it is not of the size that {statement} needs")));
        }
        Ok(self.r1cs.get_or_init(|| r1cs))
    }
}

impl<E: Engine> Prove for Proving<E> {
    fn curve(&self) -> Curve {
        E::CURVE
    }

    fn verifying_key(&self) -> Box<dyn Verify> {
        Box::new(self.key.vk.clone())
    }

    fn write(&self, writer: &mut Writer) {
        let key = &self.key;
        write_verifying_key(&key.vk, writer);
        points::write(writer, &[key.beta_g1, key.delta_g1]);
        points::write(writer, &key.a_query);
        points::write(writer, &key.b_g1_query);
        points::write(writer, &key.b_g2_query);
        points::write(writer, &key.h_query);
        points::write(writer, &key.l_query);
    }

    fn check(&self) -> Result<(), &'static str> {
        let key = &self.key;
        check_verifying_key(&key.vk)?;
        let in_g1 = [
            &[key.beta_g1, key.delta_g1][..],
            &key.a_query,
            &key.b_g1_query,
            &key.h_query,
            &key.l_query,
        ];
        points::check(&in_g1.concat())?;
        points::check(&key.b_g2_query)
    }

    fn prove(
        &self,
        statement: &Statement,
        instance: &Instance,
        secret: &[Value],
        _planned: usize,
    ) -> Result<Vec<u8>, Error> {
        let r1cs = self.r1cs(statement)?;
        let witness = r1cs.witness(&[&instance.inputs, secret].concat())?;
        instance.check_outputs(
            witness[1..=r1cs.outputs()]
                .iter()
                .copied()
                .map(Value::from_field),
        )?;
        r1cs.check(&witness)?;
        let [r, s] = [(); 2].map(|()| E::ScalarField::rand(&mut OsRng));
        let public = 1 + r1cs.public_signals();
        let proof = Groth16::<E>::create_proof_with_reduction_and_matrices(
            &self.key,
            r,
            s,
            r1cs.matrices(),
            public,
            r1cs.constraints(),
            &witness,
        )
        .map_err(|error| Error::Usage(format!("proving failed: {error}")))?;
        let mut bytes = Vec::new();
        proof
            .serialize_compressed(&mut bytes)
            .expect("memory takes any write");
        Ok(bytes)
    }
}
