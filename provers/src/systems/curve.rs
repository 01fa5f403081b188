//! Groth16's curves, which a proof file can name in any build.

use std::fmt;
use std::str::FromStr;

use keyproof_ciphers::{Cipher, Field};

use crate::Error;

/// A pairing-friendly curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Curve {
    /// BLS12-381.
    Bls12_381,
    /// BN254, which circom calls bn128.
    Bn254,
}

impl Curve {
    /// Its scalar field.
    pub fn field(self) -> Field {
        match self {
            Self::Bls12_381 => Field::Bls12_381,
            Self::Bn254 => Field::Bn254,
        }
    }

    /// The cipher's own curve if it has one, else BLS12-381.
    #[doc(hidden)]
    pub fn default_for(cipher: &Cipher) -> Self {
        match cipher.field() {
            Some(Field::Bn254) => Self::Bn254,
            _ => Self::Bls12_381,
        }
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.field().fmt(f)
    }
}

impl FromStr for Curve {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text
            .trim()
            .to_ascii_lowercase()
            .replace(['-', '_'], "")
            .as_str()
        {
            "bls12381" => Ok(Self::Bls12_381),
            "bn254" | "bn128" => Ok(Self::Bn254),
            _ => Err(Error::Usage(format!(
                "unknown curve {text:?}; the curves are bls12-381 and bn254"
            ))),
        }
    }
}
