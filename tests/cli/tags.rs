//! HMAC-SHA-256 and AES-GCM, on other people's vectors.

use std::process::Stdio;

use serde_json::Value as Json;

use crate::sandbox::{Sandbox, repository};

fn vectors(name: &str) -> Vec<Json> {
    let file = std::fs::read(repository(&format!("vectors/{name}.json"))).unwrap();
    let json: Json = serde_json::from_slice(&file).unwrap();
    json["vectors"].as_array().unwrap().clone()
}

fn digits<'a>(vector: &'a Json, field: &str) -> &'a str {
    vector[field].as_str().unwrap()
}

fn write_bytes(sandbox: &Sandbox, vector: &Json, fields: &[&str]) {
    for field in fields {
        sandbox.write(field, hex::decode(digits(vector, field)).unwrap());
    }
    sandbox.write("key", digits(vector, "key"));
}

fn prove_hmac_vectors(step: usize) {
    let sandbox = Sandbox::new();
    for vector in vectors("hmac-sha256").iter().step_by(step) {
        write_bytes(&sandbox, vector, &["message"]);
        sandbox.ok("prove mac --cipher hmac-sha256 --key key --message message -o p --force");
        let tag = digits(vector, "tag");
        let said = sandbox.json(&format!(
            "verify p --cipher hmac-sha256 --file message --tag {tag}"
        ));
        assert_eq!(
            [&said["statement"], &said["system"], &said["tag"]],
            ["mac", "vole", tag]
        );
    }
}

fn prove_gcm_vectors(step: usize) {
    let sandbox = Sandbox::new();
    for cipher in ["aes-128-gcm", "aes-256-gcm"] {
        for vector in vectors(cipher).iter().step_by(step) {
            write_bytes(&sandbox, vector, &["ad", "ciphertext"]);
            let [nonce, tag, plaintext] = ["nonce", "tag", "plaintext"].map(|f| digits(vector, f));
            let shown = plaintext.get(2..).filter(|rest| !rest.is_empty());
            let range = shown.map(|_| format!("--range 1..{}", plaintext.len() / 2));
            let range = range.unwrap_or_default();
            let claim = format!("--cipher {cipher} --nonce {nonce} --tag {tag} --ad ad {range}");
            sandbox.ok(&format!(
                "prove aead ciphertext --key key {claim} -o p --force"
            ));
            let said = sandbox.json(&format!("verify p --file ciphertext {claim}"));
            assert_eq!(
                [&said["statement"], &said["system"], &said["nonce"]],
                ["aead", "vole", nonce]
            );
            assert_eq!(said["hex"].as_str(), shown);
        }
    }
}

#[test]
fn some_vectors_are_proved() {
    prove_hmac_vectors(13);
    prove_gcm_vectors(5);
}

#[test]
#[ignore = "second tier"]
fn every_vector_is_proved() {
    prove_hmac_vectors(1);
    prove_gcm_vectors(1);
}

/// Case 2 of RFC 4231.
#[test]
fn an_hmac_proof_holds_for_its_own_claim_alone() {
    const TAG: &str = "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";
    let (sandbox, prove) = (Sandbox::new(), "prove mac --cipher hmac-sha256");
    sandbox.write("secret", "\u{feff}Jefe\r\n\r\n");
    sandbox.write("message", "what do ya want for nothing?");
    sandbox.write("other", "what do ya want for nothing!");
    sandbox.write("line", "what do ya want for nothing?\n");
    sandbox.write("long", [0; 32_001]);
    sandbox.ok(&format!(
        "{prove} --key-bytes secret --message message --tag sha256={TAG} -o p"
    ));
    let token = "W9zBRr9gdU5qBCQmCJV1x1oAPwidJzmDnexYuWTsOEM";
    let said = sandbox.ok(&format!(
        "verify p --cipher hmac-sha256 --file message --tag {token}"
    ));
    assert!(said.contains("pins the secret") && said.contains("can be guessed"));

    let verify = "verify p --cipher hmac-sha256 --file";
    for (line, status, cause) in [
        (format!("{verify} other --tag {TAG}"), 1, "does not hold"),
        (format!("{verify} line --tag {TAG}"), 1, "28 bytes"),
        (
            format!("{verify} message --tag 00{}", &TAG[2..]),
            1,
            "another tag",
        ),
        (
            format!("{verify} message --tag {}", &TAG[..32]),
            2,
            "128 bits is not supported",
        ),
        (
            format!("{verify} message --tag {TAG} --mode cmac"),
            1,
            "no bearing on --mode",
        ),
        (
            format!("verify p --file message --tag {TAG}"),
            2,
            "needs --cipher",
        ),
        (
            format!(
                "verify p --cipher aes-128 --file message --tag {}",
                &TAG[..32]
            ),
            1,
            "--cipher",
        ),
        (
            format!("{prove} --key-bytes secret --message line --tag {TAG} -o q"),
            1,
            "line break",
        ),
        (
            format!("{prove} --key secret --message message -o q"),
            2,
            "--key-bytes",
        ),
        (
            format!("{prove} --key-bytes secret --message long -o q"),
            2,
            "32000",
        ),
    ] {
        sandbox.fails(&line, status, cause);
    }
}

/// Case 6 of RFC 4231, whose key is hashed.
#[test]
fn an_hmac_proof_does_not_show_how_long_the_secret_is() {
    const TAG: &str = "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54";
    let (sandbox, prove) = (Sandbox::new(), "prove mac --cipher hmac-sha256 --message m");
    sandbox.write(
        "m",
        "Test Using Larger Than Block-Size Key - Hash Key First",
    );
    sandbox.write("long", "AA".repeat(131));
    sandbox.write("short", "aa");
    let mut long = sandbox.json(&format!("{prove} --key long -o p"));
    let short = sandbox.json(&format!("{prove} --key short -o p --force"));
    assert_eq!(
        std::mem::replace(&mut long["tag"], short["tag"].clone()),
        TAG
    );
    assert_eq!(long, short);
}

#[test]
fn a_gcm_proof_holds_for_its_own_claim_alone() {
    let (sandbox, vector) = (Sandbox::new(), &vectors("aes-256-gcm")[0]);
    write_bytes(&sandbox, vector, &["ad", "ciphertext"]);
    sandbox.write("wrong", "11".repeat(32));
    sandbox.write("zeros", [0; 60]);
    let [nonce, tag] = ["nonce", "tag"].map(|field| digits(vector, field));
    let tagged = [sandbox.read("ciphertext"), hex::decode(tag).unwrap()];
    sandbox.write("tagged", tagged.concat());
    let (claim, prove) = (
        format!("--nonce {nonce} --tag {tag}"),
        "prove aead --cipher aes-256-gcm",
    );

    let mut piped = sandbox.command(&format!("{prove} - --key key --ad ad {claim} -o p"));
    let mut child = piped
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    std::io::copy(
        &mut &sandbox.read("ciphertext")[..],
        &mut child.stdin.take().unwrap(),
    )
    .unwrap();
    assert!(child.wait().unwrap().success());
    let verify = "verify p --file ciphertext --ad ad";
    assert!(
        sandbox
            .ok(&format!("{verify} {claim}"))
            .contains("open under two")
    );

    let prove = format!("{prove} ciphertext --ad ad -o q");
    for (line, status, cause) in [
        (
            format!("verify p --file zeros --ad ad {claim}"),
            1,
            "another ciphertext",
        ),
        (
            format!("verify p --file ciphertext {claim}"),
            1,
            "associated data",
        ),
        (
            format!("{verify} {claim} --cipher aes-128-gcm"),
            1,
            "not about aes-128-gcm",
        ),
        (format!("{verify} {claim} --range 0..1"), 1, "no bearing"),
        (
            format!("{verify} --nonce 00000000{nonce} --tag {tag}"),
            1,
            "nonce of 128 bits",
        ),
        (
            format!("{verify} --cipher aes-256-gcm --nonce 00000000{nonce} --tag {tag}"),
            2,
            "nonce of 128 bits",
        ),
        (
            format!("prove aead --cipher aes-256-gcm tagged --ad ad --key key {claim} -o q"),
            1,
            "ends with the tag",
        ),
        (
            format!("{verify} --nonce 00{} --tag {tag}", &nonce[2..]),
            1,
            "another nonce",
        ),
        (format!("{verify} --nonce {nonce}"), 2, "needs --tag"),
        (format!("{prove} --key wrong {claim}"), 1, "wrong key"),
        (
            format!("{prove} --key key --nonce {nonce} --tag {}", &tag[..24]),
            2,
            "tag of 96 bits",
        ),
        (
            format!("{prove} --key key {claim} --range 59..61"),
            2,
            "past the end",
        ),
    ] {
        sandbox.fails(&line, status, cause);
    }
}

#[test]
fn count_takes_the_lengths_that_prove_takes() {
    let sandbox = Sandbox::new();
    let bits = |line: &str| sandbox.json(line)["witness_bits"].as_u64().unwrap();
    let hmac = "count mac --cipher hmac-sha256 --system vole";
    // The message is 79 blocks, each of 64 rounds with at least 8 words of ANDs.
    assert!(bits(&format!("{hmac} --bytes 5000")) > 79 * 64 * 8 * 31);
    assert!(bits("count aead --cipher aes-128-gcm --system vole --bytes 1000000") > 128);
    sandbox.fails(&format!("{hmac} --bytes 32001"), 2, "32000");
    sandbox.fails(&format!("{hmac} --mode cmac"), 2, "no --mode");
}

#[test]
fn a_secret_that_only_starts_as_hex_is_not_cut_short() {
    let sandbox = Sandbox::new();
    sandbox.write("message", "hello");
    let prove = "prove mac --cipher hmac-sha256 --key secret --message message -o p";
    for secret in ["cafe#babe", "ab12//Zx=="] {
        sandbox.write("secret", secret);
        sandbox.fails(prove, 2, "--key-bytes");
    }
}

#[test]
fn spaces_around_a_secret_are_kept_and_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("message", "what do ya want for nothing?");
    // Case 2 of RFC 4231.
    let prove = "prove mac --cipher hmac-sha256 --key-bytes secret --message message -o p \
                 --tag 5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843";
    sandbox.write("secret", "Jefe \n");
    sandbox.fails(prove, 1, "white space");
    sandbox.write("secret", "Jefe\n");
    sandbox.ok(prove);
}

#[test]
fn a_passphrase_typed_as_an_argument_is_not_repeated() {
    let sandbox = Sandbox::new();
    for line in [
        "prove age file -o out --passphrase hunter2",
        "prove age file -o out --passphrase=hunter2 --json",
        "seal file -o out --passphrase=hunter2",
    ] {
        let output = sandbox.command(line).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(said.contains("--passphrase-file") && !said.contains("hunter2"));
    }
}
