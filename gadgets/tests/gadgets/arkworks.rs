use std::str::FromStr;

use ark_bn254::Fr;
use ark_ff::Field;
use ark_r1cs_std::fields::fp::FpVar;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{ConstraintSystem, ConstraintSystemRef, SynthesisMode};
use keyproof_ciphers::mimc::{Feistel, Instance};
use keyproof_ciphers::{Cipher, Value};
use keyproof_gadgets::arkworks::{BitCipherGadget, FeistelGadget, MimcGadget};
use serde_json::Value as Json;

use crate::{json_vectors, vectors};

type Cs = ConstraintSystemRef<Fr>;

fn bits(cs: &Cs, mode: AllocationMode, width: usize, value: &Value) -> Vec<Boolean<Fr>> {
    (0..width)
        .map(|i| Boolean::new_variable(cs.clone(), || Ok(value.bit(i)), mode).unwrap())
        .collect()
}

/// A system whose rows are evaluated from the wires alone, so that forgeries reach every row.
fn forgeable() -> Cs {
    let cs = ConstraintSystem::new_ref();
    cs.set_mode(SynthesisMode::Prove {
        construct_matrices: true,
        generate_lc_assignments: false,
    });
    cs
}

fn assert_holds_and_forgeries_fail(cs: &Cs, stride: usize) {
    cs.finalize();
    let matrices = cs.to_matrices().unwrap().into_values().next().unwrap();
    let holds = |wires: &[Fr]| {
        (0..cs.num_constraints()).all(|row| {
            let [a, b, c] =
                [0, 1, 2].map(|m| keyproof_gadgets::r1cs::evaluate(&matrices[m][row], wires));
            a * b == c
        })
    };
    let mut wires = [
        cs.instance_assignment().unwrap(),
        cs.witness_assignment().unwrap(),
    ]
    .concat();
    assert!(holds(&wires));
    for wire in (1..wires.len()).rev().step_by(stride) {
        wires[wire] = Fr::ONE - wires[wire];
        assert!(!holds(&wires), "wire {wire} is free");
        wires[wire] = Fr::ONE - wires[wire];
    }
}

#[test]
fn bit_ciphers_match_their_vectors_with_any_mix_of_constants() {
    use AllocationMode::{Constant, Input, Witness};
    for name in ["lowmc-129-129-43-4", "speedy-5-192"] {
        let cipher: Cipher = name.parse().unwrap();
        let (gadget, width) = (
            BitCipherGadget::new(&cipher, 4).unwrap(),
            cipher.block_domain().bits(),
        );
        let modes = [
            (Witness, Input),
            (Witness, Constant),
            (Constant, Witness),
            (Constant, Constant),
        ];
        for ([key, plaintext, ciphertext], (key_mode, mode)) in
            vectors(&cipher).into_iter().zip(modes)
        {
            let cs = forgeable();
            let schedule = gadget.schedule(&bits(&cs, key_mode, width, &key)).unwrap();
            for _ in 0..2 {
                let output = schedule
                    .encrypt(&bits(&cs, mode, width, &plaintext))
                    .unwrap();
                assert_eq!(
                    Value::from_bits(width, |i| output[i].value().unwrap()),
                    ciphertext
                );
                output
                    .enforce_equal(&bits(&cs, Constant, width, &ciphertext))
                    .unwrap();
            }
            assert!(schedule.encrypt(&[]).is_err() && gadget.schedule(&[]).is_err());
            assert_holds_and_forgeries_fail(&cs, 211);
        }
    }
}

#[test]
fn a_setup_has_the_same_shape_as_a_proof() {
    let gadget = BitCipherGadget::new(&"lowmc-32-32-4-6".parse().unwrap(), 2).unwrap();
    let [setup, proof] = [ConstraintSystem::new_ref(), forgeable()];
    setup.set_mode(SynthesisMode::Setup);
    let [setup, proof] = [setup, proof].map(|cs| {
        let [key, block] = [5, 6].map(|v| bits(&cs, AllocationMode::Witness, 32, &v.into()));
        let schedule = gadget.schedule(&key).unwrap();
        schedule
            .encrypt(&schedule.encrypt(&block).unwrap())
            .unwrap();
        cs.finalize();
        cs.to_matrices().unwrap()
    });
    assert!(setup == proof);
}

fn elements(cs: &Cs, json: &Json) -> Vec<FpVar<Fr>> {
    match json {
        Json::Array(items) => items.iter().flat_map(|item| elements(cs, item)).collect(),
        text => vec![
            FpVar::new_witness(cs.clone(), || {
                Ok(Fr::from_str(text.as_str().unwrap()).unwrap())
            })
            .unwrap(),
        ],
    }
}

fn check_file(
    name: &str,
    fields: [&str; 2],
    gadget: impl Fn(&FpVar<Fr>, &[FpVar<Fr>], usize) -> Vec<FpVar<Fr>>,
) {
    for vector in json_vectors(name) {
        let cs = forgeable();
        let [key, inputs, outputs] =
            ["key", fields[0], fields[1]].map(|f| elements(&cs, &vector[f]));
        gadget(&key[0], &inputs, outputs.len())
            .enforce_equal(&outputs)
            .unwrap();
        assert_holds_and_forgeries_fail(&cs, 97);
    }
}

#[test]
fn mimc_its_hashes_and_its_sponge_match_their_vectors() {
    for (instance, name) in [
        (Instance::MIMC5_BN254, "mimc5-bn254"),
        (Instance::MIMC7_BN254, "mimc7-bn254"),
    ] {
        let mimc = MimcGadget::new(&instance.over().unwrap()).unwrap();
        check_file(name, ["plaintext", "ciphertext"], |k, x, _| {
            vec![mimc.encrypt(k, &x[0]).unwrap()]
        });
        check_file(&format!("{name}-hash"), ["inputs", "output"], |h, x, _| {
            vec![mimc.hash(h, x).unwrap()]
        });
    }
    let feistel = FeistelGadget::new(&Feistel::circomlib()).unwrap();
    check_file(
        "mimcsponge-bn254-feistel",
        ["input", "output"],
        |key, x, _| {
            feistel
                .permute(key, &[x[0].clone(), x[1].clone()])
                .unwrap()
                .to_vec()
        },
    );
    check_file(
        "mimcsponge-bn254-hash",
        ["inputs", "outputs"],
        |key, x, n| feistel.sponge(key, x, n).unwrap(),
    );
}
