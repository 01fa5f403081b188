//! Proofs about a user's circuit, and about Ascon-AEAD128.

use keyproof_ciphers::lightweight::ascon::Aead;
use keyproof_ciphers::{Key, Value};
use keyproof_gadgets::boolean::Circuit;

use super::Prover;
use crate::binding::Evidence;
use crate::statement::signals_of;
use crate::{Claim, Error, Proof, Statement};

/// The value of one input of a circuit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// The proof discloses it.
    Public(Value),
    /// The prover keeps it.
    Secret(Key),
}

impl Prover<'_> {
    /// Proves knowledge of secret inputs on which, with the public ones, a circuit gives the
    /// claim's outputs.
    pub fn circuit(&self, circuit: &Circuit, inputs: &[Input]) -> Result<Proof, Error> {
        let is_secret = |&index: &usize| matches!(inputs[index], Input::Secret(_));
        let (secret, public): (Vec<usize>, Vec<usize>) = (0..inputs.len()).partition(is_secret);
        let value = |input: &Input| match input {
            Input::Public(value) => value.clone(),
            Input::Secret(key) => key.expose().clone(),
        };
        let values: Vec<Value> = inputs.iter().map(value).collect();
        let claim = Claim::Circuit {
            outputs: circuit.evaluate(&values)?,
            public: public.iter().map(|&index| values[index].clone()).collect(),
        };
        let signals = signals_of(
            secret
                .iter()
                .map(|&i| (circuit.input_widths()[i], &values[i])),
        );
        self.prove_with(
            Statement::circuit(circuit, &secret)?,
            claim,
            Evidence::None,
            &signals,
        )
    }

    /// Proves knowledge of a key under which Ascon-AEAD128 accepts this message. Neither the key
    /// nor the plaintext is disclosed.
    pub fn aead(
        &self,
        key: &Key,
        nonce: &Value,
        associated_data: &[u8],
        ciphertext: &[u8],
        tag: &Value,
    ) -> Result<Proof, Error> {
        let statement = Statement::aead(associated_data.len() as u64, ciphertext.len() as u64)?;
        if Aead::new(key, nonce, associated_data)?
            .decrypt(ciphertext, tag)
            .is_none()
        {
            return Err(Error::WrongKey(
                "it does not give this message this tag".into(),
            ));
        }
        let claim = Claim::Aead {
            nonce: nonce.clone(),
            tag: tag.clone(),
        };
        let evidence = Evidence::Aead(associated_data, ciphertext);
        self.prove_with(
            statement,
            claim,
            evidence,
            std::slice::from_ref(key.expose()),
        )
    }
}
