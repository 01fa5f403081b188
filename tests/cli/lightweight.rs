//! Transcripts of the further lightweight ciphers, and of the functions that are no ciphers.

use keyproof::ciphers::Domain;
use keyproof::gadgets::boolean::Circuit;
use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, repository};

fn first_vector(name: &str) -> impl Fn(&str) -> String + use<> {
    let text = std::fs::read(repository(&format!("vectors/{name}.json"))).unwrap();
    let file: Json = serde_json::from_slice(&text).unwrap();
    move |field| file["vectors"][0][field].as_str().unwrap().to_owned()
}

#[test]
fn a_further_cipher_is_proved_with_vole_and_is_not_its_own_inverse() {
    let (sandbox, field) = (Sandbox::new(), first_vector("twegift-64"));
    sandbox.write("k", field("key"));
    let (plaintext, ciphertext) = (field("plaintext"), field("ciphertext"));
    let directions = [
        ("twegift-64", "twegift-64-inverse", &plaintext, &ciphertext),
        ("twegift-64-inverse", "twegift-64", &ciphertext, &plaintext),
    ];
    for (cipher, other, from, to) in directions {
        let pair = format!("--plaintext {from} --ciphertext {to}");
        let prove = format!("prove block --cipher {cipher} --key k {pair} -o p --force");
        assert_eq!(sandbox.json(&prove)["system"], "vole");
        sandbox.ok(&format!("verify p --cipher {cipher} {pair}"));
        assert_eq!(
            sandbox
                .run(&format!("verify p --cipher {other} {pair}"))
                .status,
            1
        );
    }
}

#[test]
fn an_exported_function_takes_its_inputs_in_order() {
    let sandbox = Sandbox::new();
    let cases: [(&str, &str, &[&str], &[&str]); 2] = [
        (
            "hkdf-sha256",
            "--bytes 42 --secret-bytes 22 --salt-bytes 13 --ad-bytes 10",
            &["key", "salt", "info"],
            &["output"],
        ),
        (
            "aes-128-gcm",
            "--bytes 60 --ad-bytes 20",
            &["key", "nonce", "ad", "plaintext"],
            &["ciphertext", "tag"],
        ),
    ];
    for (name, lengths, inputs, outputs) in cases {
        let text = sandbox.ok(&format!("export bristol --cipher {name} {lengths} -o -"));
        let field = first_vector(name);
        let value = |digits: String| Domain::Bits(1024).parse(&digits).unwrap();
        let inputs: Vec<_> = inputs.iter().map(|name| value(field(name))).collect();
        let output = value(outputs.iter().map(|name| field(name)).collect());
        assert_eq!(
            Circuit::from_bristol(&text)
                .unwrap()
                .evaluate(&inputs)
                .unwrap(),
            [output]
        );
    }
}

#[test]
fn only_a_cipher_shows_the_cost_of_a_further_block() {
    let sandbox = Sandbox::new();
    sandbox.write("and.txt", "1 3\n2 1 1\n1 1\n\n2 1 0 1 2 AND\n");
    for (subject, is_shown) in [
        ("circuit and.txt --secret 0", false),
        ("--cipher subterranean", false),
        ("--cipher tinyjambu-p1024", true),
    ] {
        let line = format!("count {subject}");
        assert_eq!(sandbox.ok(&line).contains("further block"), is_shown);
        assert!(sandbox.json(&line)["per_further_block"].is_u64());
    }
}

#[test]
fn a_function_is_counted_and_its_misuse_is_named() {
    let sandbox = Sandbox::new();
    let count = sandbox.json("count --cipher ChaCha20 --system vole");
    // 80 quarter-rounds of four additions, and 16 more. Constant words save a few carries.
    assert!((10_300..=31 * 336).contains(&count["ands"].as_u64().unwrap()));
    assert_eq!(
        [&count["statement"], &count["cipher"]],
        [&json!("function"), &json!("chacha20")]
    );
    for (line, cause) in [
        ("count --cipher chacha20 --bytes 5", "takes no --bytes"),
        ("count --cipher ghash --bytes 5", "whole blocks"),
        (
            "count --cipher sha256 --bytes 18446744073709551615",
            "4096 bytes",
        ),
        ("count --cipher hkdf --bytes 0", "1 to 4096"),
        ("count key --cipher sha256", "no key statement"),
        ("count --cipher aes-128 --salt-bytes 1", "hkdf-sha256 only"),
        ("count --csv rows.csv", "--ranking"),
        (
            "export bristol --cipher ace --bytes 1 -o ace.txt",
            "lengths are for",
        ),
        ("setup block --cipher sha256 --pk pk --vk vk", "no proof"),
        ("keygen --cipher sha256 -o k", "not a block cipher"),
        ("keygen --cipher saturnin-inverse -o k", "unknown cipher"),
    ] {
        sandbox.fails(line, 2, cause);
    }
}
