//! Checks proofs about a user's circuit, and about Ascon-AEAD128.

use keyproof_ciphers::Value;

use super::{Verifier, reject};
use crate::binding::Evidence;
use crate::{Claim, Error, Proof, Statement};

impl Verifier<'_> {
    /// Expects this input of a circuit to be public, and to have this value.
    pub fn public_input(mut self, index: usize, value: Value) -> Self {
        self.public_inputs.push((index, value));
        self
    }

    /// Expects this output of a circuit to have this value.
    pub fn circuit_output(mut self, index: usize, value: Value) -> Self {
        self.circuit_outputs.push((index, value));
        self
    }

    /// The gates, the widths and the digest all come from the verifier's own circuit. The proof
    /// says only which inputs are secret.
    pub(super) fn verify_circuit(&self, proof: &Proof) -> Result<(), Error> {
        let (Some(circuit), Some(interface), Claim::Circuit { public, outputs }) =
            (self.circuit, proof.statement.interface(), &proof.claim)
        else {
            return Err(Error::Usage(
                "a `circuit` proof needs the verifier's own circuit".into(),
            ));
        };
        let secret = interface.secret_inputs();
        let matching = |circuit| {
            Statement::circuit(circuit, &secret)
                .ok()
                .filter(|own| *own == proof.statement)
        };
        let Some(own) = matching(circuit) else {
            return match matching(&circuit.with_reversed_bits()) {
                Some(_) => {
                    reject("it is about this circuit in the other bit order; see --msb-first")
                }
                None => reject("it is about another circuit"),
            };
        };
        // A key that names no circuit does not say which inputs are public, so the verifier must.
        let is_stated = |index| {
            self.public_inputs
                .iter()
                .any(|(stated, _)| *stated == index)
        };
        if self.groth16.is_some_and(|key| !key.knows_its_circuit())
            && let Some((index, _)) = interface
                .public_inputs()
                .find(|&(index, _)| !is_stated(index))
        {
            return Err(Error::Usage(format!(
                "this verifying key names no circuit, so input {index} needs --public, as does every input that its setup made public"
            )));
        }
        for (index, expected) in &self.public_inputs {
            match interface
                .public_inputs()
                .zip(public)
                .find(|((own, _), _)| own == index)
            {
                Some((_, value)) if value == expected => {}
                Some(_) => return reject(format!("it is about another value of input {index}")),
                None => return reject(format!("it has no public input {index}")),
            }
        }
        for (index, expected) in &self.circuit_outputs {
            match outputs.get(*index) {
                Some(value) if value == expected => {}
                Some(_) => return reject(format!("it is about another value of output {index}")),
                None => return reject(format!("it has no output {index}")),
            }
        }
        self.check_windows(
            &Proof {
                statement: own,
                ..proof.clone()
            },
            Evidence::None,
        )
    }

    pub(super) fn verify_aead(&self, proof: &Proof) -> Result<(), Error> {
        let (data_bytes, ciphertext_bytes) = proof.statement.aead_lengths().unwrap_or_default();
        let data = self.associated_data.as_deref().unwrap_or_default();
        if data.len() as u64 != data_bytes {
            return reject(format!(
                "it is about {data_bytes} bytes of associated data, not {}",
                data.len()
            ));
        }
        self.check_windows(
            proof,
            Evidence::Aead(data, &self.read_message(ciphertext_bytes)?),
        )
    }
}
