//! What a script can state about the released proofs.

use crate::fixtures;

const MEMBER: &str = "verify member-halo2.proof --file mimc5-pallas.sealed";
const EXCERPT: &str = "verify excerpt-bn254.proof --vk excerpt-bn254.vk --file mimc7-bn254.sealed";

#[test]
fn a_script_can_state_the_member_the_bytes_and_the_system() {
    let sandbox = fixtures::copy();
    let length = sandbox.read("papers/memo.txt").len();
    sandbox.ok(&format!(
        "{MEMBER} --name papers/memo.txt --index 0 --range 0..{length} --system halo2"
    ));
    sandbox.ok(&format!(
        "{EXCERPT} --index 1 --range 5..690 --system groth16 --circuit-version 1"
    ));
    for (line, cause) in [
        (format!("{MEMBER} --name memo.txt -o shown"), "another name"),
        (format!("{MEMBER} --index 1"), "another member"),
        (format!("{MEMBER} --range 0..5"), "not 0..5"),
        (format!("{MEMBER} --system vole"), "on halo2, not on vole"),
        (format!("{EXCERPT} --index 0"), "another member"),
        (
            format!("{EXCERPT} --range 5..689"),
            "bytes 5..690, not 5..689",
        ),
        (format!("{EXCERPT} --system halo2"), "not on halo2"),
        // It is the member's true name, but an excerpt does not prove that.
        (
            format!("{EXCERPT} --name papers/notes/numbers.txt"),
            "no bearing on --name",
        ),
    ] {
        sandbox.fails(&line, 1, cause);
    }
}

#[test]
fn an_expectation_that_a_statement_does_not_use_is_refused() {
    let sandbox = fixtures::copy();
    let commands = String::from_utf8(sandbox.read("commands.txt")).unwrap();
    let mut refused = 0;
    for line in commands
        .lines()
        .filter(|line| line.starts_with("verify ") && line.contains("-halo2.proof"))
    {
        let kind = line["verify ".len()..].split('-').next().unwrap();
        for (option, value, users) in [
            ("--name", "x", &["member"][..]),
            ("--index", "0", &["member", "excerpt"]),
            ("--range", "0..1", &["member", "excerpt", "openssl"]),
            ("--nonce", "0", &["aead"]),
            ("--mode", "cmac", &["mac"]),
            ("--output", "0=0", &["circuit"]),
        ] {
            if !users.contains(&kind) {
                sandbox.fails(
                    &format!("{line} {option} {value}"),
                    1,
                    &format!("no bearing on {option}"),
                );
                refused += 1;
            }
        }
    }
    assert!(refused > 40);
}

#[test]
fn only_the_verifiers_own_challenge_makes_a_proof_fresh() {
    let sandbox = fixtures::copy();
    sandbox
        .ok("prove key aes-128.sealed --key aes-128.key --system vole --challenge today -o proof");
    let verify = "verify proof --file aes-128.sealed";
    assert_eq!(sandbox.json(verify)["fresh"], false);
    assert!(
        sandbox
            .ok(verify)
            .contains("does not show when it was made")
    );
    assert_eq!(
        sandbox.json(&format!("{verify} --challenge today"))["fresh"],
        true
    );
}
