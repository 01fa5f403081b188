use ark_bls12_381::Fr;
use keyproof_ciphers::lightweight::ascon::SBOX;
use keyproof_ciphers::{Function, Permutation, Primitive, Value};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::ciphers::{self, ascon};
use keyproof_gadgets::netlist::{Netlist, Word};
use keyproof_gadgets::r1cs::R1cs;

use crate::{assert_proves, hex, vectors};

#[test]
fn permutations_match_their_vectors_as_gates_and_as_constraints() {
    for permutation in Permutation::ALL {
        let netlist = ciphers::permutation(permutation).unwrap();
        let (circuit, r1cs) = (
            Circuit::from_netlist(&netlist).unwrap(),
            R1cs::compile(&netlist).unwrap(),
        );
        assert_eq!(circuit.and_depth(), permutation.rounds(), "{permutation}");
        for [input, output] in vectors(permutation.name(), ["input", "output"]) {
            let (input, output) = ([hex(&input)], [hex(&output)]);
            assert_eq!(circuit.evaluate(&input).unwrap(), output, "{permutation}");
            assert_proves(&netlist, &r1cs, &input, &output);
        }
    }
}

#[test]
fn the_aead_gadget_gives_the_designers_tags() {
    let fields = ["key", "nonce", "ad", "ciphertext", "tag"];
    for (number, [inputs @ .., tag]) in vectors("ascon-aead128", fields).into_iter().enumerate() {
        let mut net = Netlist::new("aead");
        let [key, nonce, data, ciphertext] = inputs
            .each_ref()
            .map(|digits| net.input_bits(4 * digits.len()));
        let found = ascon::aead_tag(&mut net, &key, &nonce, &data, &ciphertext);
        net.output(Word::Bits(found));
        let (inputs, tag) = (inputs.map(|digits| hex(&digits)), [hex(&tag)]);
        assert_eq!(
            net.evaluate::<Fr>(&inputs).unwrap().words(net.outputs()),
            tag
        );
        if number == 2 {
            assert_proves(&net, &R1cs::compile(&net).unwrap(), &inputs, &tag);
        }
    }
}

/// Each design's S-boxes, products or carries, times the ANDs of one.
const ANDS: [(&str, usize); 25] = [
    ("ace", 16 * 3 * 8 * 32),
    ("sliscp-light-192", 18 * 2 * 6 * 24),
    ("sliscp-light-256", 18 * 2 * 8 * 32),
    ("sliscp-light-256-9", 9 * 2 * 8 * 32),
    ("twegift-64", 28 * 16 * 4),
    ("twegift-64-inverse", 28 * 16 * 4),
    ("knot-256", 52 * 64 * 4),
    ("knot-384", 76 * 96 * 4),
    ("knot-512", 100 * 128 * 4),
    ("photon-256", 12 * 64 * 4),
    ("saturnin", 20 * 64 * 5),
    ("skinny-128-384", 56 * 16 * 8),
    ("skinny-128-384-inverse", 56 * 16 * 8),
    ("sparkle-256", 10 * 4 * 4 * 31),
    ("sparkle-384", 11 * 6 * 4 * 31),
    ("sparkle-512", 12 * 8 * 4 * 31),
    ("spongent-160", 80 * 40 * 4),
    ("spongent-176", 90 * 44 * 4),
    ("shadow-512", 12 * 128 * 4),
    ("clyde-128", 12 * 32 * 4),
    ("clyde-128-inverse", 12 * 32 * 4),
    ("subterranean", 257),
    ("tinyjambu-p1024", 1024),
    ("tinyjambu-init", 1024 + 3 * 384 - 58),
    ("wage", 111 * (4 * 18 + 2 * 48)),
];

/// A gadget, and each of its vectors as the inputs and then the output.
fn with_answers(name: &str) -> (Netlist, Vec<Vec<Value>>) {
    fn answers<const N: usize>(file: &str, fields: [&str; N]) -> Vec<Vec<Value>> {
        let values = |vector: [String; N]| vector.map(|digits| hex(&digits)).to_vec();
        vectors(file, fields).into_iter().map(values).collect()
    }
    let (netlist, answers) = match (name.parse().unwrap(), name.strip_suffix("-inverse")) {
        (Primitive::Cipher(cipher), None) => (
            ciphers::encryption(&cipher),
            answers(name, ["key", "plaintext", "ciphertext"]),
        ),
        (Primitive::Cipher(cipher), Some(file)) => (
            ciphers::encryption(&cipher),
            answers(file, ["key", "ciphertext", "plaintext"]),
        ),
        (Primitive::Permutation(permutation), _) => (
            ciphers::permutation(permutation),
            answers(name, ["input", "output"]),
        ),
        _ => (
            ciphers::function(&Function::TinyJambuInit.shape(&[16, 12], 0).unwrap()),
            answers(name, ["key", "nonce", "output"]),
        ),
    };
    (netlist.unwrap(), answers)
}

#[test]
fn the_further_designs_match_their_vectors_as_gates_with_few_ands() {
    for (name, ands) in ANDS {
        let (netlist, answers) = with_answers(name);
        let circuit = Circuit::from_netlist(&netlist).unwrap();
        assert_eq!(circuit.ands(), ands, "{name}");
        for answer in &answers {
            let (inputs, output) = answer.split_at(answer.len() - 1);
            assert_eq!(circuit.evaluate(inputs).unwrap(), output, "{name}");
        }
    }
}

#[test]
fn no_wire_of_a_further_design_can_be_forged() {
    for (name, _) in ANDS {
        let (netlist, answers) = with_answers(name);
        let (inputs, output) = answers[11].split_at(answers[11].len() - 1);
        assert_proves(&netlist, &R1cs::compile(&netlist).unwrap(), inputs, output);
    }
}

/// The ranking's bound of 320 ANDs for a round rests on this.
#[test]
fn no_sum_of_the_outputs_of_ascons_sbox_is_affine() {
    for mask in 1..32 {
        let f = |x: usize| (SBOX[x] & mask).count_ones() % 2;
        let is_additive = |x| (0..32).all(|y| f(x ^ y) == f(x) ^ f(y) ^ f(0));
        assert!(!(0..32).all(is_additive), "{mask}");
    }
}
