use ark_bls12_381::Fr;
use ark_ff::{AdditiveGroup, Field as _, PrimeField};
use keyproof_ciphers::{Cipher, Field, Value};
use keyproof_gadgets::r1cs::{R1cs, evaluate};
use keyproof_gadgets::tuning::Tuning;
use keyproof_gadgets::{Error, ciphers};

use crate::{packed_encryption, packed_vector, tuned_encryption, vectors};

fn check_vectors<F: PrimeField>(cipher: &Cipher, blocks: usize) -> R1cs<F> {
    check_tuned(cipher, blocks, &Tuning::V1)
}

fn check_tuned<F: PrimeField>(cipher: &Cipher, blocks: usize, tuning: &'static Tuning) -> R1cs<F> {
    let netlist = ciphers::encryption(cipher).unwrap();
    let r1cs = R1cs::<F>::compile(&tuned_encryption(cipher, blocks, tuning)).unwrap();
    for vector in vectors(cipher) {
        let values = netlist.evaluate::<F>(&vector[..2]).unwrap();
        assert_eq!(values.words(netlist.outputs()), vector[2..], "{cipher}");
        let (inputs, outputs) = packed_vector(cipher, &vector, blocks);
        let witness = r1cs.witness(&inputs).unwrap();
        assert_eq!(r1cs.check(&witness), Ok(()), "{cipher}");
        let found: Vec<Value> = witness[1..=outputs.len()]
            .iter()
            .copied()
            .map(Value::from_field)
            .collect();
        assert_eq!(found, outputs, "{cipher}");
    }
    r1cs
}

/// Changes each wire in turn, and looks for a constraint that notices.
fn assert_every_wire_is_bound<F: PrimeField>(cipher: &Cipher, r1cs: &R1cs<F>) {
    let (inputs, _) = packed_vector(cipher, &vectors(cipher)[7], 1);
    let wires = r1cs.witness(&inputs).unwrap();
    let mut noticed = vec![[false; 3]; r1cs.wires()];
    for constraint in 0..r1cs.constraints() {
        let rows = r1cs.matrices().each_ref().map(|matrix| &matrix[constraint]);
        let values = rows.map(|row| evaluate(row, &wires));
        for &(_, wire) in rows.iter().flat_map(|row| row.iter()) {
            let slope = |row: &[(F, usize)]| {
                row.binary_search_by_key(&wire, |t| t.1)
                    .map_or(F::ZERO, |i| row[i].0)
            };
            // Up, down, and the other value of a bit.
            let flip = if wires[wire].is_zero() {
                F::ONE
            } else {
                -wires[wire]
            };
            for (noticed, change) in noticed[wire].iter_mut().zip([F::ONE, -F::ONE, flip]) {
                let [a, b, c] = [0, 1, 2].map(|side| values[side] + change * slope(rows[side]));
                *noticed |= a * b != c;
            }
        }
    }
    assert_eq!(
        noticed[1..].iter().position(|n| *n != [true; 3]),
        None,
        "{cipher}"
    );
}

fn check<F: PrimeField>(cipher: &Cipher) {
    assert_every_wire_is_bound(cipher, &check_vectors::<F>(cipher, 1));
}

#[test]
fn listed_ciphers_match_their_vectors_and_bind_every_wire() {
    for cipher in Cipher::listed() {
        match cipher.field() {
            Some(Field::Pallas) => check::<ark_pallas::Fq>(&cipher),
            Some(Field::Bn254) => check::<ark_bn254::Fr>(&cipher),
            Some(_) => check::<Fr>(&cipher),
            None => {
                check::<Fr>(&cipher);
                check::<ark_bn254::Fr>(&cipher);
            }
        }
    }
}

#[test]
fn version_2_of_aes_matches_its_vectors_and_binds_every_wire() {
    for name in ["aes-128", "aes-256"] {
        let cipher = name.parse().unwrap();
        assert_every_wire_is_bound(&cipher, &check_tuned::<Fr>(&cipher, 1, &Tuning::V2));
        check_tuned::<Fr>(&cipher, 2, &Tuning::V2);
    }
}

#[test]
fn other_lowmc_shapes_match_their_vectors() {
    for name in [
        "128-128-1-252",
        "128-80-31-12",
        "196-128-63-14",
        "255-255-85-4",
        "256-256-10-38",
    ] {
        check_vectors::<Fr>(&format!("lowmc-{name}").parse().unwrap(), 1);
    }
}

#[test]
fn many_blocks_share_the_lowmc_key_schedule() {
    let cipher = "lowmc-128-128-10-20".parse().unwrap();
    let [one, many] = [1, 16].map(|blocks| check_vectors::<Fr>(&cipher, blocks).constraints());
    assert!(many < 16 * (one - 128) * 19 / 20, "{one} and {many}");
}

#[test]
fn a_field_cipher_is_refused_in_another_field() {
    let netlist = packed_encryption(&"mimc5-bn254".parse().unwrap(), 1);
    assert_eq!(R1cs::<Fr>::compile(&netlist).err(), Some(Error::WrongField));
}

#[test]
fn a_forgery_is_named_by_cipher_round_and_step() {
    let cipher = "speedy-5-192".parse().unwrap();
    let r1cs = R1cs::<Fr>::compile(&packed_encryption(&cipher, 1)).unwrap();
    let honest = r1cs
        .witness(&packed_vector(&cipher, &vectors(&cipher)[0], 1).0)
        .unwrap();
    let first_wire_of = |name: &str| {
        let constraint = (0..r1cs.constraints())
            .find(|&c| r1cs.name(c) == name)
            .unwrap();
        r1cs.matrices()[0][constraint][0].1
    };
    let failure = |changes: &[(usize, Fr)]| {
        let mut wires = honest.to_vec();
        changes
            .iter()
            .for_each(|&(wire, change)| wires[wire] += change);
        r1cs.check(&wires).unwrap_err()
    };
    let sbox = "test/block 0/speedy-5-192/round 3/SubBox";
    let output = first_wire_of(&format!("{sbox}/boolean"));
    let flip = Fr::ONE - honest[output].double();
    assert_eq!(
        failure(&[(output, flip)]),
        Error::Unsatisfied(format!("{sbox}/table chain"))
    );

    // Adding 2 to one bit and taking 1 from the next leaves the packed value as it was.
    let bit = first_wire_of("test/inputs/boolean");
    let carry = [(bit, Fr::from(2)), (bit + 1, -Fr::ONE)];
    assert_eq!(
        failure(&carry),
        Error::Unsatisfied("test/inputs/boolean".into())
    );
}

#[test]
fn limbs_cannot_overlap() {
    let cipher: Cipher = "lowmc-256-128-63-1".parse().unwrap();
    let r1cs = R1cs::<Fr>::compile(&packed_encryption(&cipher, 1)).unwrap();
    let mut wires = r1cs
        .witness(&[0.into(), 1.into(), 9.into()])
        .unwrap()
        .to_vec();
    (wires[3], wires[4]) = (Fr::from(2).pow([128]), Fr::ZERO);
    assert_eq!(
        r1cs.check(&wires),
        Err(Error::Unsatisfied("test/inputs/unpack".into()))
    );
}
