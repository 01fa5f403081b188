//! Integers are decimal strings, and points are projective with z = 1.

use std::io::Read;

use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{Field, PrimeField};
use ark_groth16::{Proof, VerifyingKey};
use keyproof_ciphers::Value;
use num_bigint::BigUint;
use serde_json::{Value as Json, json};

use crate::systems::groth16::Curve;
use crate::systems::groth16::curve::Engine;
use crate::systems::groth16::points::{self, Coordinate};
use crate::{Error, FileKind};

const MAX_MIB: u64 = 16;
/// A parsed value takes far more memory than its text. A key takes four for each public signal.
const MAX_VALUES: usize = 1 << 18;
const MAX_DIGITS: usize = 200;
/// JavaScript rounds any number above this.
const MAX_SAFE_NUMBER: u64 = (1 << 53) - 1;

/// Why a value was refused.
enum Fault {
    /// It is not written as it should be.
    Form(String),
    /// It is well written, and no valid proof has it.
    Value(String),
}

impl Fault {
    fn in_key(self) -> Error {
        let (Self::Form(reason) | Self::Value(reason)) = self;
        FileKind::VerifyingKey.malformed(reason)
    }

    fn in_proof(self) -> Error {
        match self {
            Self::Form(reason) => FileKind::Proof.malformed(reason),
            Self::Value(reason) => Error::Rejected(reason),
        }
    }
}

pub(in crate::systems::groth16) fn starts_as_json(start: &[u8]) -> bool {
    let (text, ..) = encoding_rs::UTF_8.decode(start);
    text.trim_start().starts_with(['{', '['])
}

pub(in crate::systems::groth16) fn read_json(source: impl Read) -> Result<Json, String> {
    let (mut bytes, limit) = (Vec::new(), MAX_MIB << 20);
    let read = source.take(limit + 1).read_to_end(&mut bytes);
    if read.map_err(|error| error.to_string())? as u64 > limit {
        return Err(format!("a JSON file is limited to {MAX_MIB} MiB"));
    }
    if let Some(kind) = FileKind::starting_with(&bytes) {
        return Err(format!("it is a {kind} of keyproof's, not snarkjs's JSON"));
    }
    if memchr::memchr3_iter(b',', b'[', b'{', &bytes).count() > MAX_VALUES {
        return Err(format!("a JSON file is limited to {MAX_VALUES} values"));
    }
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|error| format!("it is not JSON: {error}"))
}

fn integer(json: &Json, name: &str) -> Result<BigUint, Fault> {
    let parsed = match json {
        Json::Number(number) => match number.as_u64() {
            Some(safe @ ..=MAX_SAFE_NUMBER) => Some(safe.into()),
            _ => {
                return Err(Fault::Form(format!(
                    "{name} is an unsafe JSON number, not a whole one from 0 to 2^53 - 1, so it \
                     may have been rounded; write it as a string"
                )));
            }
        },
        Json::String(text) if text.len() <= MAX_DIGITS => {
            let text = text.trim().to_ascii_lowercase();
            let (digits, radix) = text
                .strip_prefix("0x")
                .map_or((&*text, 10), |hex| (hex, 16));
            BigUint::parse_bytes(digits.as_bytes(), radix)
                .filter(|_| digits.chars().all(|digit| digit.is_digit(radix)))
        }
        _ => None,
    };
    parsed.ok_or_else(|| {
        Fault::Form(format!(
            "{name} is not a non-negative integer of at most {MAX_DIGITS} digits"
        ))
    })
}

fn element<F: PrimeField>(json: &Json, name: &str) -> Result<F, Fault> {
    match integer(json, name)? {
        integer if integer < F::MODULUS.into() => Ok(integer.into()),
        _ => Err(Fault::Value(format!(
            "{name} has a value at or above the field's modulus"
        ))),
    }
}

/// A point of the prime-order subgroup that is not zero.
fn point<C: SWCurveConfig>(json: &Json, name: &str) -> Result<Affine<C>, Fault> {
    let misshapen = || {
        Fault::Form(format!(
            "{name} is missing, or is not a point of this group"
        ))
    };
    let coordinate = |json: &Json| {
        let parts = json
            .as_array()
            .map_or(std::slice::from_ref(json), |parts| parts);
        let parts = parts
            .iter()
            .map(|part| element::<Coordinate<C>>(part, name));
        C::BaseField::from_base_prime_field_elems(parts.collect::<Result<Vec<_>, _>>()?)
            .ok_or_else(misshapen)
    };
    let Some([x, y, z]) = json.as_array().map(Vec::as_slice) else {
        return Err(misshapen());
    };
    let point = Affine::new_unchecked(coordinate(x)?, coordinate(y)?);
    if coordinate(z)? != C::BaseField::ONE || point == Affine::identity() {
        let reason = format!("{name} is zero, or is not in affine form");
        return Err(Fault::Value(reason));
    }
    points::check(&[point]).map_err(|reason| Fault::Value(format!("{name}: {reason}")))?;
    Ok(point)
}

/// The curve, which some provers leave out of a proof.
fn curve(json: &Json) -> Result<Option<Curve>, Fault> {
    if json["protocol"] != "groth16" {
        return Err(Fault::Form("its protocol is not \"groth16\"".into()));
    }
    let named = |name: &Json| name.as_str().and_then(|name| name.parse().ok());
    let unknown = || Fault::Form("its curve is neither bls12381 nor bn128".into());
    json.get("curve")
        .map(|name| named(name).ok_or_else(unknown))
        .transpose()
}

pub(in crate::systems::groth16) fn key_curve(json: &Json) -> Result<Curve, Error> {
    let curve = curve(json).map_err(Fault::in_key)?;
    curve.ok_or_else(|| FileKind::VerifyingKey.malformed("it names no curve"))
}

pub(in crate::systems::groth16) fn read_key<E: Engine>(
    json: &Json,
) -> Result<VerifyingKey<E>, Error> {
    let read = || {
        let in_g2 = |name| point(&json[name], name);
        let alpha_g1 = point(&json["vk_alpha_1"], "vk_alpha_1")?;
        let count = integer(&json["nPublic"], "nPublic")? + 1u8;
        let inputs = json["IC"].as_array();
        let inputs = inputs
            .filter(|inputs| count == inputs.len().into())
            .ok_or_else(|| Fault::Form("IC must have nPublic + 1 points".into()))?;
        let input = |(index, input)| point(input, &format!("IC[{index}]"));
        Ok(VerifyingKey {
            alpha_g1,
            beta_g2: in_g2("vk_beta_2")?,
            gamma_g2: in_g2("vk_gamma_2")?,
            delta_g2: in_g2("vk_delta_2")?,
            gamma_abc_g1: (inputs.iter().enumerate().map(input)).collect::<Result<_, _>>()?,
        })
    };
    read().map_err(Fault::in_key)
}

pub(in crate::systems::groth16) fn read_proof<E: Engine>(json: &Json) -> Result<Proof<E>, Error> {
    let read = || match curve(json)? {
        Some(other) if other != E::CURVE => Err(Fault::Value(format!(
            "it is on {other}, and the key on {}",
            E::CURVE
        ))),
        _ => Ok(Proof {
            a: point(&json["pi_a"], "pi_a")?,
            b: point(&json["pi_b"], "pi_b")?,
            c: point(&json["pi_c"], "pi_c")?,
        }),
    };
    read().map_err(Fault::in_proof)
}

pub(in crate::systems::groth16) fn read_signals<E: Engine>(
    json: &Json,
) -> Result<Vec<Value>, Error> {
    let not_a_list = || Error::Usage("the public signals are not a JSON list".into());
    let read = |(index, signal)| match element(signal, &format!("public signal {index}")) {
        Ok(signal) => Ok(Value::from_field::<E::ScalarField>(signal)),
        Err(Fault::Form(reason)) => Err(Error::Usage(reason)),
        Err(Fault::Value(reason)) => Err(Error::Rejected(reason)),
    };
    let signals = json.as_array().ok_or_else(not_a_list)?;
    signals.iter().enumerate().map(read).collect()
}

fn decimal<F: Field>(element: F) -> Vec<String> {
    let parts = element.to_base_prime_field_elements();
    parts
        .map(|part| Value::from_field(part).to_string())
        .collect()
}

fn point_json<C: SWCurveConfig>(point: &Affine<C>) -> Json {
    let coordinate = |element| match &decimal(element)[..] {
        [only] => json!(only),
        parts => json!(parts),
    };
    json!([point.x, point.y, C::BaseField::ONE].map(coordinate))
}

fn curve_name(curve: Curve) -> &'static str {
    match curve {
        Curve::Bls12_381 => "bls12381",
        Curve::Bn254 => "bn128",
    }
}

pub(in crate::systems::groth16) fn write_key<E: Engine>(key: &VerifyingKey<E>) -> String {
    let pairing = decimal(E::pairing(key.alpha_g1, key.beta_g2).0);
    let pairs: Vec<_> = pairing.chunks(2).collect();
    let json = json!({
        "protocol": "groth16",
        "curve": curve_name(E::CURVE),
        "nPublic": key.gamma_abc_g1.len() - 1,
        "vk_alpha_1": point_json(&key.alpha_g1),
        "vk_beta_2": point_json(&key.beta_g2),
        "vk_gamma_2": point_json(&key.gamma_g2),
        "vk_delta_2": point_json(&key.delta_g2),
        "vk_alphabeta_12": pairs.chunks(3).collect::<Vec<_>>(),
        "IC": key.gamma_abc_g1.iter().map(point_json).collect::<Vec<_>>(),
    });
    format!("{json:#}\n")
}

pub(in crate::systems::groth16) fn write_proof<E: Engine>(proof: &Proof<E>) -> String {
    let json = json!({
        "pi_a": point_json(&proof.a),
        "pi_b": point_json(&proof.b),
        "pi_c": point_json(&proof.c),
        "protocol": "groth16",
        "curve": curve_name(E::CURVE),
    });
    format!("{json:#}\n")
}

pub(in crate::systems::groth16) fn write_signals(signals: &[Value]) -> String {
    let json: Json = signals.iter().map(Value::to_string).collect();
    format!("{json:#}\n")
}
