use ark_ec::pairing::Pairing;
use ark_ec::short_weierstrass::{Affine, Projective};

use super::simd::{Group, Words};
use crate::systems::curve::Curve;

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
