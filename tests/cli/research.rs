//! Transcripts of `rounds`, `sbox`, `export bristol`, and the `circuit` and `aead` statements.

use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, repository};

/// Adds two 2-bit numbers, giving 3 bits.
const ADDER: &str = "7 11\n2 2 2\n1 3\n\n2 1 0 2 8 XOR\n2 1 0 2 4 AND\n2 1 1 3 5 XOR\n2 1 4 5 9 XOR\n\
                     2 1 1 3 6 AND\n2 1 4 5 7 AND\n2 1 6 7 10 XOR\n";
const PROVE_SUM: &str = "prove circuit adder.txt --secret 0=three.hex --public 1=2 -o sum.proof";

fn adder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("adder.txt", ADDER);
    sandbox.write("other.txt", ADDER.replace("1 3 6 AND", "1 2 6 AND"));
    sandbox.write("three.hex", "\u{feff}0x3\r\n");
    sandbox
}

fn vector(file: &str, number: usize) -> impl Fn(&str) -> String {
    let text = std::fs::read(repository(&format!("vectors/{file}.json"))).unwrap();
    let file: Json = serde_json::from_slice(&text).unwrap();
    move |field| file["vectors"][number][field].as_str().unwrap().to_owned()
}

#[test]
fn rounds_prints_the_count_first_and_a_short_instance_draws_a_warning() {
    let sandbox = Sandbox::new();
    let line = "rounds --block 128 --key-bits 128 --sboxes 1 --data 128";
    assert!(sandbox.ok(line).starts_with("287\n"));
    assert_eq!(sandbox.json(line)["rounds_v2"], 252);
    sandbox.fails(
        &line.replace("--data 128", "--data 129"),
        2,
        "at most 2^128",
    );

    sandbox.write("k", "1");
    for command in [
        "encrypt --key k 0",
        "count",
        "export bristol -o c.txt",
        "keygen -o new.key",
    ] {
        let run = sandbox.run(&format!("{command} --cipher lowmc-32-32-4-2"));
        assert_eq!(
            (run.status, run.stderr.matches("too few rounds").count()),
            (0, 1),
            "{command}"
        );
    }
    assert_eq!(
        sandbox
            .run("encrypt --key k --cipher lowmc-256-128-10-39 0")
            .stderr,
        ""
    );
}

#[test]
fn sbox_compiles_a_pasted_table_to_a_circuit_that_can_be_proved() {
    let sandbox = Sandbox::new();
    sandbox.write("present.txt", "S(x) C 5 6 B 9 0 A D\r\n3 E F 8 4 7 1 2\r\n");
    let report = sandbox.json("sbox present.txt --bristol s.txt");
    assert_eq!(
        (&report["ands"], &report["constraints"]),
        (&json!(4), &json!(5))
    );
    sandbox.write("x", "3");
    let proof = sandbox.json("prove circuit s.txt --secret 0=x -o s.proof");
    assert_eq!(proof["outputs"], json!(["b"]));

    sandbox.write("both.txt", "10 1 2 3 4 5 6 7");
    sandbox.fails("sbox both.txt --output-bits 5 --bristol t.txt", 2, "--base");
    sandbox.ok("sbox both.txt --output-bits 5 --base 10");
    sandbox.fails("sbox present.txt --base 10", 2, "not decimal");
}

#[test]
fn exported_ciphers_have_the_papers_counts() {
    let sandbox = Sandbox::new();
    let count = sandbox.json("count --cipher lowmc-128-128-10-20");
    assert_eq!(
        (&count["ands"], &count["and_depth"]),
        (&json!(600), &json!(20))
    );
    assert_eq!(
        sandbox.json("export bristol --cipher keccak-p200 -o k.txt")["ands"],
        3600
    );
    let xors = ["", "--share-xors"].map(|option| {
        sandbox.ok(&format!(
            "export bristol --cipher lowmc-16-16-4-3 {option} -o l.txt --force"
        ));
        let gates = String::from_utf8(sandbox.read("l.txt")).unwrap();
        gates.matches("XOR").count()
    });
    assert!(xors[1] < xors[0], "{xors:?}");
    assert_eq!(sandbox.json("count --cipher xoodoo")["ands"], 4608);
    sandbox.fails(
        "export bristol --cipher mimc -o m.txt",
        2,
        "no Boolean circuit",
    );
    sandbox.fails(
        "setup block --cipher gimli --pk p --vk v",
        2,
        "nothing to prove",
    );
    sandbox.fails("keygen --cipher gimli -o k", 2, "no key");
}

#[test]
fn a_circuit_proof_is_bound_to_its_circuit_its_values_and_its_challenge() {
    let sandbox = adder();
    sandbox.ok("setup circuit adder.txt --secret 0 --curve bn254 --pk pk --vk vk");
    for (pk, vk) in [("", ""), ("--pk pk", "--vk vk")] {
        sandbox.ok(&format!("{PROVE_SUM} --force --challenge today {pk}"));
        let verify = format!("verify sum.proof --file adder.txt {vk}");
        let shown = sandbox.json(&format!("{verify} --public 1=2 --output 0=5"));
        assert_eq!(
            (&shown["inputs"], &shown["outputs"]),
            (&json!([null, "2"]), &json!(["5"]))
        );
        sandbox.write(
            "saved.txt",
            format!("\u{feff}{}", ADDER.replace('\n', " \r\n")),
        );
        sandbox.ok(&verify.replace("adder", "saved"));
        sandbox.fails(&verify.replace("adder", "other"), 1, "another circuit");
        for (more, cause) in [
            ("--output 0=4", "another value of output 0"),
            ("--output 1=0", "no output 1"),
            ("--public 1=3", "another value of input 1"),
            ("--public 0=3", "no public input 0"),
            ("--msb-first", "other bit order"),
            ("--cipher aes-128", "no bearing"),
            ("--challenge tomorrow", "challenge"),
        ] {
            sandbox.fails(&format!("{verify} {more}"), 1, cause);
        }
        sandbox.fails(&format!("verify sum.proof {vk}"), 2, "--file");

        // After the challenge come the public input and the output, a byte each.
        let proof = sandbox.read("sum.proof");
        let claim = proof
            .windows(7)
            .position(|bytes| bytes == b"today\x02\x05")
            .unwrap()
            + 5;
        for place in [claim - 1, claim, claim + 1] {
            let mut forged = proof.clone();
            forged[place] ^= 1;
            sandbox.write("forged.proof", forged);
            sandbox.fails(&verify.replace("sum", "forged"), 1, "does not hold");
        }
    }
    sandbox.fails(
        &format!("{} --force --pk pk", PROVE_SUM.replace("adder", "other")),
        2,
        "another circuit",
    );
}

#[test]
fn a_proof_cannot_be_relabelled_for_another_circuit() {
    let sandbox = adder();
    sandbox.ok(PROVE_SUM);
    let digest = |file: &str| {
        let count = sandbox.json(&format!("count circuit {file} --secret 0"));
        hex::decode(count["circuit"].as_str().unwrap()).unwrap()
    };
    let (mut proof, own) = (sandbox.read("sum.proof"), digest("adder.txt"));
    let place = proof.windows(32).position(|bytes| bytes == own).unwrap();
    proof[place..place + 32].copy_from_slice(&digest("other.txt"));
    sandbox.write("forged.proof", proof);
    sandbox.fails("verify forged.proof --file other.txt", 1, "does not hold");
}

#[test]
fn mistakes_about_a_circuit_are_named() {
    let sandbox = adder();
    sandbox.write("early.txt", ADDER.replace("0 2 4 AND", "0 5 4 AND"));
    sandbox.fails(
        "count circuit early.txt",
        2,
        "early.txt: line 6: wire 5 is used before",
    );
    sandbox.fails("count circuit adder.txt --secret 2", 2, "no input 2");
    sandbox.fails("count block adder.txt", 2, "circuit statement only");
    sandbox.fails(
        "export r1cs circuit adder.txt --force -o adder.txt",
        2,
        "is an input",
    );
    for (from, to, cause) in [
        ("--public 1=2", "", "input 1, of 2 bits, needs"),
        ("1=2", "0=2", "given twice"),
        ("1=2", "1=4", "wider than 2 bits"),
        ("1=2", "2", "takes a number"),
    ] {
        sandbox.fails(&PROVE_SUM.replace(from, to), 2, cause);
    }
    let typed = sandbox.run(&PROVE_SUM.replace("three.hex", "c0ffee"));
    assert!(typed.status == 2 && !typed.stderr.contains("c0ffee"));
}

#[test]
#[ignore = "second tier"]
fn an_aead_proof_is_bound_to_the_whole_message() {
    let sandbox = Sandbox::new();
    let field = vector("ascon-aead128", 7);
    for name in ["ad", "ciphertext"] {
        let mut bytes = hex::decode(field(name)).unwrap();
        sandbox.write(name, &bytes);
        bytes[0] ^= 1;
        sandbox.write(&format!("{name}-changed"), bytes);
    }
    sandbox.write("key", field("key"));
    sandbox.write("wrong", "1");
    let (nonce, tag) = (
        format!("--nonce {}", field("nonce")),
        format!("--tag {}", field("tag")),
    );
    let [data, text] = ["ad", "ciphertext"].map(|name| field(name).len() / 2);
    let prove = format!("prove aead ciphertext --ad ad {nonce} {tag} --force -o a.proof");
    sandbox.fails(&format!("{prove} --key wrong"), 1, "wrong key");
    sandbox.ok(&format!(
        "setup aead --bytes {text} --ad-bytes {data} --curve bn254 --pk pk --vk vk"
    ));
    for (pk, vk) in [("", ""), ("--pk pk", "--vk vk")] {
        sandbox.ok(&format!("{prove} --key key {pk}"));
        let verify = format!("verify a.proof --file ciphertext --ad ad {nonce} {tag} {vk}");
        sandbox.ok(&verify);
        for (from, to, cause) in [
            ("ciphertext", "ciphertext-changed", "does not hold"),
            ("--ad ad", "--ad ad-changed", "does not hold"),
            ("--ad ad", "", "associated data"),
            (&nonce, "--nonce 1", "another nonce"),
            (&tag, "--tag 1", "another tag"),
        ] {
            sandbox.fails(&verify.replace(from, to), 1, cause);
        }
        sandbox.fails(&verify.replace(&tag, ""), 2, "needs --tag");
    }
    sandbox.fails("count aead --bytes 4097", 2, "limited to 4096");
}

#[test]
fn check_has_rows_for_what_is_not_a_block_cipher() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("check --cipher ascon-p6 --cipher ascon-aead128 --random 1");
    assert_eq!(report["ciphers"].as_array().unwrap().len(), 2);
    for row in report["ciphers"].as_array().unwrap() {
        assert_eq!(
            (&row["known_answers"], &row["inputs"]),
            (&json!(12), &json!(13))
        );
        let statuses: Vec<&Json> = row["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|cell| &cell["status"])
            .collect();
        assert_eq!(
            json!(statuses),
            json!(["sampled", "sampled", "sampled", "sampled", "n/a", "sampled"])
        );
    }

    let state = vector("ascon-p6", 0)("input");
    let wrong = json!({ "cipher": "ascon-p6", "vectors": [{ "input": state, "output": state }] });
    sandbox.write("wrong.json", wrong.to_string());
    let run = sandbox.run("check --vectors wrong.json --json");
    assert_eq!(
        (run.status, run.stdout.matches("\"differs\"").count()),
        (1, 5)
    );
    sandbox.fails(
        "check --cipher gimli --vectors wrong.json",
        2,
        "not being checked",
    );
}
