use std::sync::Arc;

use ark_ff::PrimeField;
use zeroize::Zeroizing;

use super::{Mimc, keccak_chain};
use crate::field::in_field;
use crate::keyed::Engine;
use crate::{Error, Field, Value};

/// A MiMC instance that has a name, and so a fixed field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance {
    pub(crate) name: &'static str,
    field: Field,
    exponent: u64,
    rounds: usize,
    seed: &'static str,
    first_constant_is_zero: bool,
}

impl Instance {
    /// gnark's instance on BLS12-381, which has one round more than it needs.
    pub const MIMC5_BLS12_381: Self = Self::gnark("mimc5-bls12-381", Field::Bls12_381, 111);
    /// gnark's instance on BN254.
    pub const MIMC5_BN254: Self = Self::gnark("mimc5-bn254", Field::Bn254, 110);
    /// gnark's construction in halo2's field.
    pub const MIMC5_PALLAS: Self = Self::gnark("mimc5-pallas", Field::Pallas, 110);
    /// circomlib's MiMC7.
    pub const MIMC7_BN254: Self = Self {
        name: "mimc7-bn254",
        field: Field::Bn254,
        exponent: 7,
        rounds: 91,
        seed: "mimc",
        first_constant_is_zero: true,
    };

    pub(crate) const ALL: [Self; 4] = [
        Self::MIMC5_BLS12_381,
        Self::MIMC5_BN254,
        Self::MIMC5_PALLAS,
        Self::MIMC7_BN254,
    ];

    const fn gnark(name: &'static str, field: Field, rounds: usize) -> Self {
        Self {
            name,
            field,
            exponent: 5,
            rounds,
            seed: "seed",
            first_constant_is_zero: false,
        }
    }

    /// The field that it belongs to.
    pub fn field(&self) -> Field {
        self.field
    }

    /// e.
    #[doc(hidden)]
    pub fn exponent(&self) -> u64 {
        self.exponent
    }

    /// c_0 and onwards, one for each round.
    #[doc(hidden)]
    pub fn constants(&self) -> Vec<Value> {
        in_field!(self.field, F => self.constants_in::<F>().map(Value::from_field).collect())
    }

    /// The cipher over `F`, which must be its field.
    pub fn over<F: PrimeField>(&self) -> Result<Mimc<F>, Error> {
        if !self.field.is::<F>() {
            return Err(Error::WrongField {
                cipher: self.name.to_owned(),
                field: self.field,
            });
        }
        Mimc::new(self.exponent, self.constants_in().collect())
    }

    fn constants_in<F: PrimeField>(&self) -> impl Iterator<Item = F> {
        let zero = self.first_constant_is_zero.then_some(F::ZERO);
        zero.into_iter()
            .chain(keccak_chain(self.seed))
            .take(self.rounds)
    }

    /// Does the work that no key enters into, and returns a function that does the rest.
    pub(crate) fn prepare(&self) -> Result<crate::keyed::Keying, Error> {
        in_field!(self.field, F => {
            let mimc = Arc::new(self.over::<F>()?);
            Ok(Box::new(move |key| {
                Box::new(Keyed { mimc: Arc::clone(&mimc), key: Zeroizing::new(key.to_field()) })
            }))
        })
    }
}

struct Keyed<F: PrimeField> {
    mimc: Arc<Mimc<F>>,
    key: Zeroizing<F>,
}

impl<F: PrimeField> Engine for Keyed<F> {
    fn encrypt(&self, plaintext: &Value) -> Value {
        Value::from_field(self.mimc.encrypt(*self.key, plaintext.to_field()))
    }

    fn decrypt(&self, ciphertext: &Value) -> Value {
        Value::from_field(self.mimc.decrypt(*self.key, ciphertext.to_field()))
    }

    fn round_states(&self, plaintext: &Value) -> Vec<Value> {
        let states = self.mimc.round_states(*self.key, plaintext.to_field());
        states.map(Value::from_field).collect()
    }
}
