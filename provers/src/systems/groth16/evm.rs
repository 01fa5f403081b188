//! Verifier contracts and their calldata, as `docs/contracts.md` describes them.

use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::Field;
use ark_groth16::{Proof, VerifyingKey};
use keyproof_ciphers::Value;
use sha3::{Digest, Keccak256};

use super::Curve;
use super::curve::Engine;
use crate::Error;

const DEFAULT_NAME: &str = "Groth16Verifier";

/// What differs between the precompiles of the two curves.
struct Dialect {
    template: &'static str,
    /// The most that keep the contract within EIP-170's 24,576 bytes.
    max_signals: usize,
    point_types: &'static str,
    coordinate_bytes: usize,
    imaginary_first: bool,
}

fn dialect(curve: Curve) -> Dialect {
    match curve {
        Curve::Bn254 => Dialect {
            template: keyproof_contracts::BN254,
            max_signals: 300,
            point_types: "uint256[2],uint256[2][2],uint256[2]",
            coordinate_bytes: 32,
            imaginary_first: true,
        },
        Curve::Bls12_381 => Dialect {
            template: keyproof_contracts::BLS12_381,
            max_signals: 150,
            point_types: "uint256[4],uint256[8],uint256[4]",
            coordinate_bytes: 64,
            imaginary_first: false,
        },
    }
}

impl Dialect {
    fn encode<C: SWCurveConfig>(&self, points: &[Affine<C>]) -> Vec<u8> {
        let coordinates = points.iter().flat_map(|point| [point.x, point.y]);
        let parts = coordinates.flat_map(|coordinate| {
            let mut parts: Vec<_> = coordinate.to_base_prime_field_elements().collect();
            if self.imaginary_first {
                parts.reverse();
            }
            parts
        });
        parts
            .flat_map(|part| Value::from_field(part).to_be_bytes(self.coordinate_bytes))
            .collect()
    }
}

pub(super) fn solidity<E: Engine>(key: &VerifyingKey<E>) -> Result<String, Error> {
    let (dialect, (constant, signals)) = (dialect(E::CURVE), key.gamma_abc_g1.split_at(1));
    if !(1..=dialect.max_signals).contains(&signals.len()) {
        return Err(Error::Usage(format!(
            "a contract on {} takes 1 to {} public signals, and this key has {}",
            E::CURVE,
            dialect.max_signals,
            signals.len()
        )));
    }
    let points = [
        ("{{alpha}}", dialect.encode(&[key.alpha_g1])),
        ("{{neg_beta}}", dialect.encode(&[-key.beta_g2])),
        ("{{neg_gamma}}", dialect.encode(&[-key.gamma_g2])),
        ("{{neg_delta}}", dialect.encode(&[-key.delta_g2])),
        ("{{ic_constant}}", dialect.encode(constant)),
        ("{{ic_signals}}", dialect.encode(signals)),
    ];
    let source = (dialect.template).replace("{{signal_count}}", &signals.len().to_string());
    Ok(points.iter().fold(source, |source, (placeholder, bytes)| {
        source.replace(placeholder, &hex::encode(bytes))
    }))
}

/// Whether `name` is a type with a size in it, such as `uint8` or `fixed128x18`.
fn is_sized_type(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
    name.ends_with(|c: char| c.is_ascii_digit())
        && ["int", "uint", "bytes", "fixed", "ufixed"].contains(&stem)
}

/// Gives the contract in `source` another name. `typescript/src/node/solidity.ts` has the same rules.
pub(super) fn renamed(curve: Curve, source: &str, name: &str) -> Result<String, Error> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$';
    if !name.starts_with(|c: char| !c.is_ascii_digit()) || !name.chars().all(is_part) {
        return Err(Error::Usage(
            "the contract's name is no Solidity identifier: use letters, digits, _ and $, with no digit first"
                .to_owned(),
        ));
    }
    let is_taken = [keyproof_contracts::RESERVED_WORDS, dialect(curve).template]
        .into_iter()
        .flat_map(str::lines)
        .filter_map(|line| line.split("//").next())
        .flat_map(|code| code.split(|c: char| !is_part(c)))
        .any(|word| word == name);
    if name != DEFAULT_NAME && (is_taken || is_sized_type(name)) {
        return Err(Error::Usage(format!(
            "the name {name} already has a meaning in Solidity or in the verifier: choose another"
        )));
    }
    let [old, new] = [DEFAULT_NAME, name].map(|name| format!("contract {name} "));
    Ok(source.replacen(&old, &new, 1))
}

pub(super) fn proof_bytes<E: Engine>(proof: &Proof<E>) -> Vec<u8> {
    let dialect = dialect(E::CURVE);
    let [a, c] = [proof.a, proof.c].map(|point| dialect.encode(&[point]));
    [a, dialect.encode(&[proof.b]), c].concat()
}

pub(super) fn calldata(curve: Curve, proof_bytes: &[u8], signals: &[Value]) -> Vec<u8> {
    let types = dialect(curve).point_types;
    let signature = format!("verifyProof({types},uint256[{}])", signals.len());
    let mut calldata = [&Keccak256::digest(signature)[..4], proof_bytes].concat();
    calldata.extend(signals.iter().flat_map(|signal| signal.to_be_bytes(32)));
    calldata
}
