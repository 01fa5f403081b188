use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{One, Zero};
use ark_groth16::{Proof, VerifyingKey};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};

use super::curve::Engine;
use super::msm::small_sum;
use super::{Curve, evm, key_files, parallel, snarkjs};
use crate::Error;
use crate::files::encoding::Writer;
use crate::systems::job::Window;

/// Bounds the memory of the prepared points, which are 20 KB each.
const BATCH: usize = 256;

/// A verifying key on some curve.
pub(super) trait Verify: Send + Sync {
    fn curve(&self) -> Curve;

    fn write(&self, writer: &mut Writer);

    fn public_signals(&self) -> usize;

    fn to_snarkjs(&self) -> String;

    fn to_solidity(&self) -> Result<String, Error>;

    /// Whether every window's proof holds for that window's signals.
    fn verify(&self, windows: &[&Window]) -> Result<bool, Error>;
}

impl<E: Engine> Verify for VerifyingKey<E> {
    fn curve(&self) -> Curve {
        E::CURVE
    }

    fn write(&self, writer: &mut Writer) {
        key_files::write_verifying_points(self, writer);
    }

    fn public_signals(&self) -> usize {
        self.gamma_abc_g1.len() - 1
    }

    fn to_snarkjs(&self) -> String {
        snarkjs::write_key(self)
    }

    fn to_solidity(&self) -> Result<String, Error> {
        evm::solidity(self)
    }

    fn verify(&self, windows: &[&Window]) -> Result<bool, Error> {
        for batch in windows.chunks(BATCH) {
            let read = |window: &&Window| {
                let signals = window
                    .signals
                    .iter()
                    .map(|signal| signal.to_field())
                    .collect();
                Ok((read_proof(&window.bytes)?, signals))
            };
            let proofs: Result<Vec<_>, Error> = parallel::map(batch, read).into_iter().collect();
            if !verify_batch(self, &proofs?) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub(super) fn write_proof<E: Engine>(proof: &Proof<E>) -> Vec<u8> {
    let mut bytes = Vec::new();
    proof
        .serialize_compressed(&mut bytes)
        .expect("memory takes any write");
    bytes
}

/// The key's point for the constant wire times `constant`, plus each signal's times the signal.
pub(super) fn combine<E: Engine>(
    key: &VerifyingKey<E>,
    constant: E::ScalarField,
    signals: &[E::ScalarField],
) -> E::G1 {
    small_sum(&key.gamma_abc_g1, &[&[constant], signals].concat())
}

/// Reads three compressed points, each on its curve, in its subgroup and not zero.
pub(super) fn read_proof<E: Engine>(bytes: &[u8]) -> Result<Proof<E>, Error> {
    let proof = Proof::<E>::deserialize_compressed(bytes)
        .ok()
        .filter(|proof| {
            let encodes_back = write_proof(proof) == bytes;
            encodes_back && !proof.a.is_zero() && !proof.b.is_zero() && !proof.c.is_zero()
        });
    proof.ok_or(Error::Rejected(
        "a point is zero, off its curve or outside its subgroup".into(),
    ))
}

/// Checks a random combination of the proofs' equations, e(A, B) = e(alpha, beta) e(X, gamma)
/// e(C, delta). The weights have 128 bits and are drawn after the proofs are fixed, so a false
/// proof passes with odds of 2^-128. The points must already be in their subgroups.
pub(super) fn verify_batch<E: Engine>(
    key: &VerifyingKey<E>,
    proofs: &[(Proof<E>, Vec<E::ScalarField>)],
) -> bool {
    if proofs
        .iter()
        .any(|(_, signals)| 1 + signals.len() != key.gamma_abc_g1.len())
    {
        return false;
    }
    let weight = |index| match index {
        0 => E::ScalarField::one(),
        _ => rand::random::<u128>().into(),
    };
    let weights: Vec<E::ScalarField> = (0..proofs.len()).map(weight).collect();
    let mut combined = vec![E::ScalarField::zero(); key.gamma_abc_g1.len()];
    for ((_, signals), weight) in proofs.iter().zip(&weights) {
        combined[0] += weight;
        combined[1..]
            .iter_mut()
            .zip(signals)
            .for_each(|(sum, signal)| *sum += *weight * signal);
    }
    let c: Vec<E::G1Affine> = proofs.iter().map(|(proof, _)| proof.c).collect();
    let mut pairs = parallel::map(proofs.iter().zip(&weights), |((proof, _), weight)| {
        (proof.a * weight, proof.b)
    });
    pairs.extend([
        (-(key.alpha_g1 * combined[0]), key.beta_g2),
        (-combine(key, combined[0], &combined[1..]), key.gamma_g2),
        (-small_sum(&c, &weights), key.delta_g2),
    ]);
    pairings_cancel::<E>(&pairs)
}

/// Whether the product of the pairs' pairings is 1.
pub(super) fn pairings_cancel<E: Engine>(pairs: &[(E::G1, E::G2Affine)]) -> bool {
    let left: Vec<E::G1> = pairs.iter().map(|pair| pair.0).collect();
    let right = parallel::map(pairs, |pair| E::G2Prepared::from(pair.1));
    let product = E::multi_miller_loop(E::G1::normalize_batch(&left), right);
    E::final_exponentiation(product).is_some_and(|product| product.0.is_one())
}
