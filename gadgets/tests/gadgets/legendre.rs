//! The Legendre PRF, on the primes of Ethereum's challenges and on one small enough to search.

#![allow(
    unexpected_cfgs,
    reason = "`MontConfig` asks for a feature of arkworks's"
)]

use ark_ff::{Fp64, Fp128, MontBackend, MontConfig, PrimeField};
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSystem, SynthesisError, SynthesisMode};
use keyproof_gadgets::arkworks::legendre_bit;
use serde_json::Value as Json;

#[derive(MontConfig)]
#[modulus = "1099511627689"]
#[generator = "13"]
struct Bits40;

#[derive(MontConfig)]
#[modulus = "18446744073709551557"]
#[generator = "2"]
struct Bits64;

#[derive(MontConfig)]
#[modulus = "18889465931478580854749"]
#[generator = "2"]
struct Bits74;

#[derive(MontConfig)]
#[modulus = "17"]
#[generator = "3"]
struct Seventeen;

fn check_challenge<F: PrimeField>(vector: &Json) {
    assert_eq!(vector["p"], F::MODULUS.to_string());
    let cs = ConstraintSystem::<F>::new_ref();
    let key = vector["key"].as_str().unwrap().parse::<F>().ok().unwrap();
    let key = FpVar::new_witness(cs.clone(), || Ok(key)).unwrap();
    let bit = |input: u64| legendre_bit(&key, &FpVar::constant(input.into())).unwrap();
    let digit = |at: u64| {
        let bits = (4 * at..4 * at + 4).map(|input| bit(input).value().unwrap());
        format!("{:x}", bits.fold(0, |digit, bit| 2 * digit + u8::from(bit)))
    };
    assert_eq!(vector["bits"], String::from_iter((0..64).map(digit)));
    assert!(cs.is_satisfied().unwrap());
    assert_eq!(cs.num_constraints(), 3 * 256);
}

#[test]
fn the_bits_are_those_of_ethereums_challenges() {
    let file = include_str!("../../../vectors/legendre-ethereum.json");
    let vectors = &serde_json::from_str::<Json>(file).unwrap()["vectors"];
    check_challenge::<Fp64<MontBackend<Bits40, 1>>>(&vectors[0]);
    check_challenge::<Fp64<MontBackend<Bits64, 1>>>(&vectors[1]);
    check_challenge::<Fp128<MontBackend<Bits74, 2>>>(&vectors[2]);
}

type Small = Fp64<MontBackend<Seventeen, 1>>;

#[test]
fn no_witness_gives_a_wrong_bit_or_any_bit_at_zero() {
    let cs = ConstraintSystem::<Small>::new_ref();
    cs.set_mode(SynthesisMode::Setup);
    let sum = FpVar::new_witness(cs.clone(), || {
        Err::<Small, _>(SynthesisError::AssignmentMissing)
    });
    let _ = legendre_bit(&sum.unwrap(), &FpVar::zero()).unwrap();
    cs.finalize();
    assert_eq!(cs.num_witness_variables(), 4);
    let matrices = cs.to_matrices().unwrap().into_values().next().unwrap();

    let mut accepted = std::collections::BTreeSet::new();
    for number in 0..17u64.pow(4) {
        let [sum, bit, root, square] = [0, 1, 2, 3].map(|place| number / 17u64.pow(place) % 17);
        let wires = [1, sum, bit, root, square].map(Small::from);
        let holds = |row: usize| {
            let terms = |side: usize| matrices[side][row].iter().map(|&(k, at)| k * wires[at]);
            let [a, b, c] = [0, 1, 2].map(|side| terms(side).sum::<Small>());
            a * b == c
        };
        if (0..cs.num_constraints()).all(holds) {
            accepted.insert((sum, bit));
        }
    }
    let is_square = |sum: u64| (1..17).any(|root| root * root % 17 == sum);
    let right = (1..17).map(|sum| (sum, u64::from(is_square(sum))));
    assert_eq!(accepted, right.collect());
}

#[test]
fn zero_is_refused_and_constants_cost_nothing() {
    let cs = ConstraintSystem::<Small>::new_ref();
    let [key, input] = [5, 12].map(|value| FpVar::constant(Small::from(value)));
    let secret = FpVar::new_witness(cs.clone(), || key.value()).unwrap();
    for key in [&key, &secret] {
        assert_eq!(
            legendre_bit(key, &input).err(),
            Some(SynthesisError::DivisionByZero)
        );
    }
    assert!(!legendre_bit(&key, &FpVar::zero()).unwrap().value().unwrap());
    assert_eq!(cs.num_constraints(), 0);
}
