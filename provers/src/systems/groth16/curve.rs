use std::fmt;
use std::str::FromStr;

use ark_ec::pairing::Pairing;
use ark_ec::short_weierstrass::{Affine, Projective};
use keyproof_ciphers::{Cipher, Field};

use super::simd::{Group, Words};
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

/// A pairing whose groups are short Weierstrass curves.
pub(crate) trait Engine:
    Pairing<
        ScalarField: Words,
        G1 = Projective<Self::C1>,
        G1Affine = Affine<Self::C1>,
        G2 = Projective<Self::C2>,
        G2Affine = Affine<Self::C2>,
    >
{
    type C1: Group<ScalarField = Self::ScalarField>;
    type C2: Group<ScalarField = Self::ScalarField>;
    const CURVE: Curve;
}

impl Engine for ark_bls12_381::Bls12_381 {
    type C1 = ark_bls12_381::g1::Config;
    type C2 = ark_bls12_381::g2::Config;
    const CURVE: Curve = Curve::Bls12_381;
}

impl Engine for ark_bn254::Bn254 {
    type C1 = ark_bn254::g1::Config;
    type C2 = ark_bn254::g2::Config;
    const CURVE: Curve = Curve::Bn254;
}

/// Evaluates `$body` with `$E` standing for the pairing of `$curve`.
macro_rules! on_curve {
    ($curve:expr, $E:ident => $body:expr) => {
        match $curve {
            $crate::systems::groth16::Curve::Bls12_381 => {
                type $E = ark_bls12_381::Bls12_381;
                $body
            }
            $crate::systems::groth16::Curve::Bn254 => {
                type $E = ark_bn254::Bn254;
                $body
            }
        }
    };
}
pub(crate) use on_curve;
