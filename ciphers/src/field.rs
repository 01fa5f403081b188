use std::fmt;

use ark_ff::PrimeField;

use crate::Value;

/// A prime field that one of the proof systems computes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Field {
    /// The scalar field of BLS12-381.
    Bls12_381,
    /// The scalar field of BN254, which circom calls bn128.
    Bn254,
    /// The base field of Pallas, which is halo2's `pasta::Fp`.
    Pallas,
}

/// Evaluates `$body` with `$F` standing for the arkworks type of `$field`.
macro_rules! in_field {
    ($field:expr, $F:ident => $body:expr) => {
        match $field {
            $crate::Field::Bls12_381 => {
                type $F = ark_bls12_381::Fr;
                $body
            }
            $crate::Field::Bn254 => {
                type $F = ark_bn254::Fr;
                $body
            }
            $crate::Field::Pallas => {
                type $F = ark_pallas::Fq;
                $body
            }
        }
    };
}
pub(crate) use in_field;

impl Field {
    /// The prime p.
    pub fn modulus(self) -> Value {
        in_field!(self, F => Value::from_limbs(F::MODULUS.0.to_vec()))
    }

    /// Whether `F` is this field.
    #[doc(hidden)]
    pub fn is<F: PrimeField>(self) -> bool {
        self.modulus() == Value::from_limbs(F::MODULUS.as_ref().to_vec())
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bls12_381 => "bls12-381",
            Self::Bn254 => "bn254",
            Self::Pallas => "pallas",
        })
    }
}
