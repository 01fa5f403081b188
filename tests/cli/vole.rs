//! Every statement on VOLE-in-the-head, from the files that the first release wrote.

use keyproof::ciphers::Cipher;
use serde_json::Value as Json;

use crate::fixtures;
use crate::sandbox::{Sandbox, repository};

/// The published key, plaintext and ciphertext of a cipher's last vector, with the key in `k`.
fn block(sandbox: &Sandbox, cipher: &str) -> (String, String) {
    let text = std::fs::read(repository(&format!("vectors/{cipher}.json"))).unwrap();
    let file: Json = serde_json::from_slice(&text).unwrap();
    let vector = file["vectors"].as_array().unwrap().last().unwrap();
    let [key, plaintext, ciphertext] =
        ["key", "plaintext", "ciphertext"].map(|name| vector[name].as_str().unwrap());
    sandbox.write("k", key);
    let claim = format!("--cipher {cipher} --plaintext {plaintext} --ciphertext {ciphertext}");
    (
        format!("prove block {claim} --key k --force -o proof"),
        format!("verify proof {claim}"),
    )
}

#[test]
fn every_boolean_cipher_proves_its_vector_in_a_small_file() {
    let sandbox = Sandbox::new();
    for cipher in Cipher::listed().filter(|cipher| cipher.field().is_none()) {
        let (prove, verify) = block(&sandbox, cipher.name());
        let made = sandbox.json(&format!("{prove} --system vole"));
        assert_eq!(sandbox.json(&verify)["system"], "vole");
        let counted = sandbox.json(&format!("count --cipher {cipher} --system vole"));
        let bytes = sandbox.read("proof").len();
        assert_eq!([&made["proof_bytes"], &counted["proof_bytes"]], [bytes; 2]);
        assert!(counted["witness_bits"].as_u64().unwrap() >= cipher.key_domain().bits() as u64);
        let most = match cipher.name() {
            "aes-128" => 6200,
            "lowmc-128-128-10-20" => 5200,
            "aes-256" => 9000,
            "speedy-7-192" | "lowmc-256-128-63-14" | "lowmc-196-128-63-14" => 9500,
            _ => 15000,
        };
        assert!(bytes <= most, "{cipher}: {bytes}");
    }
}

#[test]
fn a_verifier_can_insist_on_a_system() {
    let sandbox = Sandbox::new();
    let (prove, verify) = block(&sandbox, "aes-128");
    sandbox.ok(&format!("{prove} --system vole"));
    let fast = sandbox.read("proof").len();
    sandbox.ok(&format!("{verify} --system vole"));
    for other in ["vole-small", "halo2", "groth16"] {
        sandbox.fails(
            &format!("{verify} --system {other}"),
            1,
            "it is a proof on vole, not on",
        );
    }
    sandbox.ok(&format!("{prove} --system VOLE-Small"));
    assert!(sandbox.read("proof").len() < fast);
    for system in ["vole", "vole-small"] {
        assert_eq!(
            sandbox.json(&format!("{verify} --system {system}"))["system"],
            "vole"
        );
    }
    sandbox.fails(
        &format!("{prove} --system stark"),
        2,
        "halo2, vole and vole-small",
    );
    sandbox.fails(
        &format!("{prove} --circuit-version 3"),
        2,
        "no circuit version 3",
    );
}

#[test]
fn files_from_the_first_release_get_the_fast_proofs() {
    let sandbox = fixtures::copy();
    let numbers = String::from_utf8(sandbox.read("papers/notes/numbers.txt")).unwrap();
    let memo = String::from_utf8(sandbox.read("papers/memo.txt")).unwrap();
    for cipher in Cipher::listed().filter(Cipher::may_seal) {
        let common = format!("--key {cipher}.key --system vole --challenge now --force -o proof");
        if cipher.field().is_some() {
            sandbox.fails(&format!("prove key {cipher}.sealed {common}"), 2, "halo2");
            continue;
        }
        for (what, text) in [
            (format!("key {cipher}.sealed"), None),
            (
                format!("member {cipher}.sealed papers/memo.txt"),
                Some(&memo[..]),
            ),
            (
                format!("excerpt {cipher}.sealed papers/notes/numbers.txt --range 5..90"),
                Some(&numbers[5..90]),
            ),
        ] {
            sandbox.ok(&format!("prove {what} {common}"));
            let verify = format!("verify proof --file {cipher}.sealed --challenge");
            assert_eq!(
                sandbox.json(&format!("{verify} now"))["text"].as_str(),
                text
            );
            sandbox.fails(&format!("{verify} then"), 1, "challenge");
        }
    }
}

#[test]
fn a_long_excerpt_is_windows_that_are_read_as_a_stream() {
    let (sandbox, text) = (Sandbox::new(), "0123456789".repeat(3000));
    sandbox.write("long.txt", &text);
    sandbox.ok("keygen -o k");
    sandbox.ok("seal long.txt --key k -o sealed");
    sandbox.ok("prove excerpt sealed long.txt --range 7..29990 --system vole --key k -o proof");
    let verdict = sandbox.json("verify proof --file sealed");
    assert_eq!(
        (verdict["text"].as_str(), verdict["windows"].as_u64()),
        (Some(&text[7..29990]), Some(8))
    );

    // The proof is longer than what is read ahead, so these are met while it is verified.
    let proof = sandbox.read("proof");
    assert!((1 << 22..160 * 30000).contains(&proof.len()));
    let mut changed = proof.clone();
    changed[proof.len() - 100_000] ^= 1;
    for (bytes, status, cause) in [
        (&proof[..proof.len() - 1], 2, "cut short"),
        (&[&proof[..], &[0]].concat(), 2, "extra bytes"),
        (&changed, 1, "does not hold"),
    ] {
        sandbox.write("bad", bytes);
        sandbox.fails("verify bad --file sealed -o shown", status, cause);
    }
}

/// The tags are RFC 4493's second example and SP 800-232's first.
#[test]
fn tags_and_openssl_files_are_proved_and_bound_to_their_bytes() {
    let sandbox = crate::fixtures::copy();
    sandbox.write("cmac.key", "2b7e151628aed2a6abf7158809cf4f3c");
    sandbox.write("ascon.key", "000102030405060708090a0b0c0d0e0f");
    sandbox.write(
        "message",
        0x6bc1bee22e409f96e93d7e117393172a_u128.to_be_bytes(),
    );
    let cmac = "--cipher aes-128 --mode cmac --tag 070a16b46b4d4144f79bdd9dd04a287c";
    let ascon = "--nonce 101112131415161718191a1b1c1d1e1f --tag 4f9c278211bec9316bf68f46ee8b2ec6";
    let openssl = "numbers.aes128 --cipher aes-128 --range 16..64";
    for (prove, verify) in [
        (
            format!("mac --key cmac.key --message message {cmac}"),
            format!("message {cmac}"),
        ),
        (
            format!("aead empty.bin --key ascon.key {ascon}"),
            format!("empty.bin {ascon}"),
        ),
        (
            format!("openssl {openssl} --passphrase-file passphrase.txt --kdf pbkdf2"),
            openssl.into(),
        ),
    ] {
        sandbox.ok(&format!("prove {prove} --system vole -o p --force"));
        sandbox.ok(&format!("verify p --file {verify}"));
    }
    let mut proof = sandbox.read("p");
    let text = sandbox.json(&format!("verify p --file {openssl}"))["text"].clone();
    let text = text.as_str().unwrap().as_bytes();
    let at = proof
        .windows(text.len())
        .position(|run| run == text)
        .unwrap();
    proof[at] ^= 1;
    sandbox.write("p", proof);
    sandbox.fails(&format!("verify p --file {openssl}"), 1, "does not hold");
    sandbox.ok(&format!(
        "prove mac --key cmac.key --message message {cmac} --system vole -o p --force"
    ));
    sandbox.write("message", [0; 16]);
    sandbox.fails(
        &format!("verify p --file message {cmac}"),
        1,
        "does not hold",
    );
}
