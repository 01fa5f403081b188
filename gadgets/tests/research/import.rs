use ark_bls12_381::Fr;
use keyproof_gadgets::boolean::{Circuit, Evaluator};
use keyproof_gadgets::ciphers;
use keyproof_gadgets::netlist::{Bit, Netlist};
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::tuning::Tuning;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::{assert_proves, hex, random_circuit, random_inputs, seeded, vectors};

fn large_tables(netlist: &Netlist) -> usize {
    netlist
        .lookups()
        .filter(|table| table.input_bits() > 2)
        .count()
}

#[test]
fn importing_keeps_the_function_of_random_circuits() {
    let random = &mut seeded(3);
    let mut tables = 0;
    for _ in 0..40 {
        let circuit = random_circuit(random);
        let netlist = circuit.to_netlist("random").unwrap();
        tables += large_tables(&netlist);
        let [a, b] = [0, 1].map(|i| 1u64 << circuit.input_widths()[i]);
        for inputs in (0..a * b).map(|x| [(x % a).into(), (x / a).into()]) {
            let found = netlist
                .evaluate::<Fr>(&inputs)
                .unwrap()
                .words(netlist.outputs());
            assert_eq!(found, circuit.evaluate(&inputs).unwrap());
        }
        let inputs = random_inputs(&circuit, random);
        assert_proves(
            &netlist,
            &R1cs::compile(&netlist).unwrap(),
            &inputs,
            &circuit.evaluate(&inputs).unwrap(),
        );
    }
    assert!(tables >= 10, "only {tables} tables were tried");
}

#[test]
fn a_cipher_read_back_from_gates_costs_little_more_than_its_gadget() {
    for name in [
        "aes-128",
        "speedy-5-192",
        "present-80",
        "simon-128-128",
        "lowmc-129-129-43-4",
    ] {
        let gadget = ciphers::encryption(&name.parse().unwrap()).unwrap();
        let imported = Circuit::from_netlist(&gadget)
            .unwrap()
            .to_netlist(name)
            .unwrap();
        let [own, r1cs] = [&gadget, &imported].map(|net| R1cs::<Fr>::compile(net).unwrap());
        let (own, found) = (own.constraints(), r1cs.constraints());
        assert!(4 * found <= 5 * own, "{name}: {found} for {own}");
        let [key, plaintext, ciphertext] = vectors(name, ["key", "plaintext", "ciphertext"])[9]
            .each_ref()
            .map(|v| hex(v));
        assert_proves(&imported, &r1cs, &[key, plaintext], &[ciphertext]);
    }
}

#[test]
fn a_leaf_of_one_table_is_not_hidden_inside_another() {
    let circuit = Circuit::from_bristol(include_str!("shared_leaf.txt")).unwrap();
    let netlist = circuit.to_netlist("shared leaf").unwrap();
    assert!(large_tables(&netlist) > 0);
    for input in (0..64u64).map(|x| [x.into()]) {
        let found = netlist.evaluate::<Fr>(&input).unwrap();
        assert_eq!(
            found.words(netlist.outputs()),
            circuit.evaluate(&input).unwrap()
        );
    }
}

fn byte_tables(netlist: &Netlist) -> usize {
    netlist
        .lookups()
        .filter(|table| table.input_bits() == 8)
        .count()
}

/// The file is AES's S-box and then a key's XOR, with each output written as `(key + a) + b`.
#[test]
fn version_2_finds_an_sbox_whose_outputs_are_mixed_with_a_key() {
    let circuit = Circuit::from_bristol(include_str!("mixed_outputs.txt")).unwrap();
    assert_eq!(byte_tables(&circuit.to_netlist("mixed").unwrap()), 0);
    let netlist = circuit.to_tuned_netlist("mixed", &Tuning::V2).unwrap();
    assert_eq!(byte_tables(&netlist), 1);
    let r1cs = R1cs::compile(&netlist).unwrap();
    for (x, entry) in (0u64..).zip(keyproof_ciphers::aes::SBOX) {
        let key = (101 * x + 7) % 256;
        let output = u64::from(entry) ^ key;
        assert_proves(&netlist, &r1cs, &[x.into(), key.into()], &[output.into()]);
    }
}

#[test]
fn regrouping_keeps_the_function_of_random_sums() {
    let sbox = Circuit::from_bristol(include_str!("mixed_outputs.txt")).unwrap();
    let (random, mut regrouped) = (&mut seeded(12), 0);
    for sample in 0..48 {
        // Two S-boxes feed random sums, of which some are read again and some are outputs.
        let mut gates = Gates(Circuit::new(&[8, 8]), Vec::new());
        let (x, y) = (gates.0.input(0), gates.0.input(1));
        let mut bits = Vec::new();
        for inputs in [[x.clone(), y.clone()], [y, x]] {
            bits.extend(sbox.run(&mut gates, &inputs).unwrap().concat());
        }
        let Gates(mut circuit, products) = gates;
        for _ in 0..30 {
            let pools = [
                &bits,
                if sample >= 4 && random.gen_bool(0.3) {
                    &products
                } else {
                    &bits
                },
            ];
            let [a, b] = pools.map(|pool| pool.choose(random).unwrap().flip_if(random.r#gen()));
            bits.push(circuit.xor(a, b));
        }
        circuit.output(bits.split_off(26));
        // Two S-boxes are too few for VOLE to make tables of, so only the slower importer shows a gain.
        let netlist = if sample < 8 {
            let netlist = circuit.to_tuned_netlist("sums", &Tuning::V2).unwrap();
            let released = circuit.to_netlist("sums").unwrap();
            regrouped += usize::from(byte_tables(&netlist) > byte_tables(&released));
            netlist
        } else {
            circuit.to_vole_netlist("sums", &Tuning::V2)
        };
        for _ in 0..16 {
            let inputs = random_inputs(&circuit, random);
            let found = netlist.evaluate::<Fr>(&inputs).unwrap();
            assert_eq!(
                found.words(netlist.outputs()),
                circuit.evaluate(&inputs).unwrap()
            );
        }
    }
    assert!(regrouped > 0, "no sample needed regrouping");
}

/// Copies gates into a circuit, and lists the ANDs.
struct Gates(Circuit, Vec<Bit>);

impl Evaluator for Gates {
    type Bit = Bit;

    fn constant(&mut self, value: bool) -> Bit {
        Bit::ZERO.flip_if(value)
    }

    fn xor(&mut self, left: &Bit, right: &Bit) -> Bit {
        self.0.xor(*left, *right)
    }

    fn and(&mut self, left: &Bit, right: &Bit) -> Bit {
        let product = self.0.and(*left, *right);
        self.1.push(product);
        product
    }
}

#[test]
#[ignore = "second tier"]
fn version_2_finds_every_sbox_of_the_published_aes_circuits() {
    let folder = std::env::var("BRISTOL_CIRCUITS");
    let folder =
        folder.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/bristol").into());
    for (name, is_old, found_by_version_1) in [
        ("AES-non-expanded.txt", true, 144),
        ("aes_128.txt", false, 200),
    ] {
        let text = std::fs::read_to_string(format!("{folder}/{name}"));
        let text = text.expect("set BRISTOL_CIRCUITS to the folder of published circuits");
        let mut circuit = Circuit::from_bristol(&text).unwrap();
        if is_old {
            circuit = circuit.with_reversed_bits();
        }
        assert_eq!(
            byte_tables(&circuit.to_netlist(name).unwrap()),
            found_by_version_1
        );
        let netlist = circuit.to_tuned_netlist(name, &Tuning::V2).unwrap();
        assert_eq!(
            (byte_tables(&netlist), netlist.lookups().count()),
            (200, 200)
        );
        let r1cs = R1cs::compile(&netlist).unwrap();
        for vector in vectors("aes-128", ["key", "plaintext", "ciphertext"]) {
            let [key, plaintext, ciphertext] = vector.map(|digits| hex(&digits));
            let inputs = if is_old {
                [plaintext, key]
            } else {
                [key, plaintext]
            };
            assert_proves(&netlist, &r1cs, &inputs, &[ciphertext]);
        }
    }
}
