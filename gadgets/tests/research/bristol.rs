use keyproof_ciphers::{Cipher, Permutation};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::{Error, ciphers};
use rand::Rng;

use crate::{bristol_text, hex, random_circuit, random_inputs, seeded, vectors};

const HALF_ADDER: &str = "2 4\n2 1 1\n1 2\n\n2 1 0 1 2 XOR\n2 1 0 1 3 AND\n";

#[test]
fn every_bit_cipher_survives_export_with_the_published_and_counts() {
    for cipher in Cipher::listed() {
        let exported = Circuit::from_netlist(&ciphers::encryption(&cipher).unwrap());
        if cipher.field().is_some() {
            assert_eq!(exported, Err(Error::NotBoolean(cipher.to_string())));
            continue;
        }
        let text = bristol_text(&exported.unwrap());
        let circuit = Circuit::from_bristol(&text).unwrap();
        for [key, plaintext, ciphertext] in
            vectors(cipher.name(), ["key", "plaintext", "ciphertext"])
        {
            assert_eq!(
                circuit.evaluate(&[hex(&key), hex(&plaintext)]).unwrap(),
                [hex(&ciphertext)]
            );
        }
        assert!(!text.contains("EQ"), "{cipher}");
        let (ands, depth) = (text.matches("AND").count(), circuit.and_depth());
        let numbers: Vec<usize> = cipher.name().split('-').flat_map(str::parse).collect();
        match (cipher.name().split('-').next().unwrap(), &numbers[..]) {
            ("lowmc", &[_, _, m, r]) => assert_eq!((ands, depth), (3 * m * r, r)),
            ("speedy", &[r, _]) => assert!(ands <= 21 * 64 * r, "{ands}"),
            ("aes", [128]) => assert_eq!(ands, 32 * 200),
            ("aes", _) => assert_eq!(ands, 32 * 276),
            ("gift", _) => assert_eq!(ands, 4 * 32 * 40),
            ("present", _) => assert_eq!(ands, 4 * 17 * 31),
            ("simon", _) => assert_eq!((ands, depth), (64 * 68, 68)),
            _ => panic!("{cipher} has no expected count"),
        }
    }
}

#[test]
fn any_circuit_survives_writing_and_reading() {
    let random = &mut seeded(1);
    for _ in 0..300 {
        let circuit = random_circuit(random);
        let again = Circuit::from_bristol(&bristol_text(&circuit)).unwrap();
        for _ in 0..8 {
            let inputs = random_inputs(&circuit, random);
            assert_eq!(again.evaluate(&inputs), circuit.evaluate(&inputs));
        }
    }
}

#[test]
fn sharing_keeps_the_function_of_any_circuit_and_adds_no_cost() {
    let random = &mut seeded(11);
    let (mut before, mut after) = (0, 0);
    for _ in 0..300 {
        let circuit = random_circuit(random);
        let shared = circuit.with_shared_xors().unwrap();
        let [a, b] = [0, 1].map(|i| 1u64 << circuit.input_widths()[i]);
        for inputs in (0..a * b).map(|x| [(x % a).into(), (x / a).into()]) {
            assert_eq!(shared.evaluate(&inputs), circuit.evaluate(&inputs));
        }
        for cost in [Circuit::ands, Circuit::and_depth, Circuit::xors] {
            assert!(cost(&shared) <= cost(&circuit));
        }
        (before, after) = (before + circuit.xors(), after + shared.xors());
    }
    assert!(after < before);
}

#[test]
fn sharing_beats_the_published_aes_circuit_and_thins_dense_matrices() {
    // SCALE-MAMBA's aes_128.txt has 28,176 XORs. LowMC should lose a sixth.
    for (name, most) in [("aes-128", 28_176), ("lowmc-129-129-43-4", 30_000)] {
        let gadget = ciphers::encryption(&name.parse().unwrap()).unwrap();
        let plain = Circuit::from_netlist(&gadget).unwrap();
        let text = bristol_text(&plain.with_shared_xors().unwrap());
        let xors = text.matches("XOR").count();
        assert!(xors <= most, "{name}: {xors}");
        let shared = Circuit::from_bristol(&text).unwrap();
        assert!(shared.ands() <= plain.ands() && shared.and_depth() <= plain.and_depth());
        for [key, plaintext, ciphertext] in vectors(name, ["key", "plaintext", "ciphertext"]) {
            let found = shared.evaluate(&[hex(&key), hex(&plaintext)]).unwrap();
            assert_eq!(found, [hex(&ciphertext)]);
        }
    }
}

#[test]
fn and_gates_bring_no_xors_with_them() {
    // The lightweight paper's Table 2 has 27,648 XORs for ACE, and 17,760 for Gimli.
    let gates = |design| Circuit::from_netlist(&ciphers::permutation(design).unwrap()).unwrap();
    assert_eq!(gates(Permutation::Ace).xors(), 27_648);
    assert!(gates(Permutation::Gimli).with_shared_xors().unwrap().xors() <= 17_760);
}

#[test]
fn every_gate_of_bristol_fashion_is_read() {
    let text = "5 10\n2 2 2\n2 2 4\n4 2 0 1 2 3 4 5 MAND\n1 1 1 6 EQ\n1 1 0 7 EQ\n1 1 0 8 EQW\n1 1 3 9 INV";
    let circuit = Circuit::from_bristol(text).unwrap();
    for (a, b) in (0..16u64).map(|x| (x % 4, x / 4)) {
        let expected = [a & b, 1 | (a & 1) << 2 | (!b & 2) << 2].map(Into::into);
        assert_eq!(circuit.evaluate(&[a.into(), b.into()]).unwrap(), expected);
    }
}

#[test]
fn the_old_format_and_untidy_files_give_the_same_circuit() {
    let clean = Circuit::from_bristol(HALF_ADDER).unwrap();
    let untidy = format!(
        "\u{feff}\n{}",
        HALF_ADDER.replace('\n', " \r\n\r\n").replace(' ', " \t")
    )
    .to_lowercase();
    for text in [untidy, HALF_ADDER.replace("2 1 1\n1 2\n", "1 1   2\n")] {
        assert_eq!(Circuit::from_bristol(&text).unwrap(), clean);
    }
    assert_eq!(
        clean
            .with_reversed_bits()
            .evaluate(&[1.into(), 1.into()])
            .unwrap(),
        [1.into()]
    );
}

#[test]
fn a_malformed_circuit_is_refused_with_its_line() {
    for (from, to, line, cause) in [
        (
            "0 1 2 XOR",
            "0 3 2 XOR",
            5,
            "wire 3 is used before it is set",
        ),
        ("0 1 2 XOR", "0 9 2 XOR", 5, "no wire 9"),
        ("0 1 3 AND", "0 1 2 AND", 6, "set twice"),
        ("0 1 3 AND", "0 3 AND", 6, "counts do not match"),
        ("AND", "NAND\x1b", 6, "unknown gate \"NAND\\u{1b}\""),
        ("AND", "INV", 6, "INV cannot have 2 inputs"),
        ("2 4", "1 4", 6, "only 1 gates"),
        ("2 4", "3 4", 1, "there are 2"),
        ("2 4", "2 5", 1, "no gate sets wire 4"),
        ("2 4", "9000000000 9000000002", 1, "the limits are"),
        ("2 1 1", "3 1 1", 2, "width of each"),
        ("2 1 1", "2 1 18446744073709551615", 2, "limited to"),
        (HALF_ADDER, "", 1, "starts with"),
    ] {
        let message = Circuit::from_bristol(&HALF_ADDER.replacen(from, to, 1))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with(&format!("line {line}: ")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn a_damaged_file_is_refused_or_still_runs() {
    let random = &mut seeded(2);
    let mut refused = 0;
    for _ in 0..2000 {
        let mut text = bristol_text(&random_circuit(random)).into_bytes();
        let place = random.gen_range(0..text.len().min(60));
        text[place] = b"0129 \n-X"[random.gen_range(0..8)];
        match Circuit::from_bristol(str::from_utf8(&text).unwrap()) {
            Ok(circuit) => assert!(circuit.evaluate(&random_inputs(&circuit, random)).is_ok()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 1000, "{refused}");
}
