use ark_bls12_381::Fr;
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::ciphers;
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::r1cs::R1cs;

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
