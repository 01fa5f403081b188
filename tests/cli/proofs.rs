//! The three statements about a sealed file.

use crate::sandbox::Sandbox;

const MEMO: &str =
    "On Monday the minister knew. On Friday the minister lied.\n\u{1b}[2J\u{9b}\u{202e}é";

fn sealed(cipher: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("docs/empty", "");
    sandbox.write("docs/mémo", MEMO);
    sandbox.ok(&format!("keygen --cipher {cipher} -o k"));
    sandbox.ok("seal docs --key k -o s");
    sandbox
}

#[test]
fn all_three_work_on_both_systems() {
    for cipher in ["mimc5-pallas", "mimc5-bls12-381"] {
        let sandbox = sealed(cipher);
        let prove_and_verify = |statement: &str, what: &str, expect: &str| {
            let (mut pk, mut vk) = ("", "");
            if cipher != "mimc5-pallas" {
                sandbox.ok(&format!(
                    "setup {statement} --cipher {cipher} --pk pk --vk vk --force"
                ));
                (pk, vk) = ("--pk pk", "--vk vk");
            }
            let said = sandbox.ok(&format!(
                "prove {statement} s {what} --key k {pk} --challenge hi -o p --force"
            ));
            sandbox.fails(
                &format!("verify p --file s {vk} --challenge ho"),
                1,
                "challenge",
            );
            sandbox.fails(
                &format!("verify p --file s {vk} --text no -o leak"),
                1,
                "not valid",
            );
            let shown = sandbox.ok(&format!(
                "verify p --file s {vk} --challenge-hex 0x6869 {expect} --force"
            ));
            assert!(!(said + &shown).contains(['\u{1b}', '\u{9b}', '\u{202e}']));
            assert_eq!(shown.contains("can forge"), !vk.is_empty());
            shown
        };
        assert!(prove_and_verify("key", "", "--statement key").contains("after you chose"));
        assert!(prove_and_verify("member", "docs/mémo", "-o out").contains("\"docs/mémo\""));
        assert_eq!(sandbox.read("out"), MEMO.as_bytes());
        prove_and_verify("member", "--index 0", "-o out");
        assert_eq!(sandbox.read("out"), b"");
        let shown = prove_and_verify(
            "excerpt",
            "docs/mémo --text 'minister knew'",
            "--text 'minister knew' -o out",
        );
        assert!(shown.contains("14..27 of member number 1") && !shown.contains("mémo"));
        assert_eq!(sandbox.read("out"), b"minister knew");
    }
}

#[test]
fn a_bit_ciphers_member_is_proved_with_its_file_key() {
    let sandbox = sealed("aes-256");
    sandbox.ok("file-key s --key k -o fk");
    sandbox.ok("prove member s docs/mémo --key fk -o p");
    let output = sandbox.ok("verify p --file s --json");
    let verdict: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert!(verdict["valid"] == true && verdict["text"] == MEMO && !output.contains('\u{9b}'));
}

#[test]
fn mistakes_name_their_cause() {
    let sandbox = sealed("mimc5-bn254");
    sandbox.ok("setup key --cipher mimc5-bn254 --pk key.pk --vk key.vk");
    sandbox.ok("setup excerpt --cipher mimc5-bn254 --pk pk --vk vk");
    for (what, cause) in [
        ("docs/mémo --range 60..999", "past the end"),
        ("docs/mémo --range 9..9", "is empty"),
        ("docs/mémo --range 9-12", "START..END"),
        ("docs/mémo --text absent", "not found"),
        ("docs/mémo --text minister", "14..22 and 43..51"),
        ("mémo --range 0..1", "did you mean docs/mémo"),
        ("--index 2 --range 0..1", "no member 2"),
    ] {
        sandbox.fails(
            &format!("prove excerpt s {what} --key k --pk pk -o p"),
            2,
            cause,
        );
    }
    sandbox.fails("prove key s --key k --pk pk -o p", 2, "another circuit");
    sandbox.fails(
        "prove key s --key k --pk key.vk -o p",
        2,
        "it is a verifying key",
    );
    let mut key = sandbox.read("key.pk");
    key[9000] ^= 1;
    sandbox.write("bad.pk", key);
    sandbox.fails(
        "prove key s --key k --pk bad.pk -o p",
        2,
        "not a valid proving key",
    );

    sandbox.ok("prove key s --key k --pk key.pk -o p");
    sandbox.ok("seal docs --key k -o other");
    sandbox.fails(
        "verify p --file other --vk key.vk",
        1,
        "another sealed file",
    );
    sandbox.fails("verify p --file s --vk vk", 1, "another circuit");
    sandbox.fails("verify p --file s", 2, "needs --vk");
    sandbox.fails("verify p --vk key.vk", 2, "needs --file");
    assert!(
        sandbox
            .run("verify p --file other --vk key.vk --json")
            .stdout
            .contains("\"valid\": false")
    );
    let mut file = sandbox.read("s");
    *file.last_mut().unwrap() ^= 1;
    sandbox.write("s", file);
    sandbox.fails("verify p --file s --vk key.vk", 1, "damaged");
    assert_eq!(
        sandbox.json("inspect key.pk")["setup"],
        sandbox.json("inspect key.vk")["setup"]
    );
}

#[test]
fn the_cache_is_shared_safely_and_never_trusted() {
    let sandbox = sealed("mimc");
    let start = |line: &str, cache: &str| {
        let mut command = sandbox.command(line);
        command
            .env("KEYPROOF_CACHE", sandbox.path(cache))
            .stdout(std::process::Stdio::null());
        command.spawn().unwrap()
    };
    let racers = ["a", "b"].map(|name| start(&format!("prove key s --key k -o {name}"), "cache"));
    assert!(
        racers
            .into_iter()
            .all(|mut racer| racer.wait().unwrap().success())
    );
    assert_eq!(sandbox.path("cache").read_dir().unwrap().count(), 1);

    // Swapping two points leaves a file that parses, and that only its digest gives away.
    let name = "cache/halo2-vesta-7.params";
    let sound = sandbox.read(name);
    sandbox.write(
        name,
        [&sound[..4], &sound[36..68], &sound[4..36], &sound[68..]].concat(),
    );
    assert!(
        start("verify a --file s", "cache")
            .wait()
            .unwrap()
            .success()
    );
    assert!(sandbox.read(name) == sound);
    // No folder can be made under a plain file, whoever runs the test.
    assert!(
        start("verify b --file s", "k/cache")
            .wait()
            .unwrap()
            .success()
    );
}

/// A halo2 proof ends in a scalar that only the last sum of points reads, always as the factor of
/// one point. Raising it in one window and lowering it in another would cancel in a plain sum.
#[test]
fn halo2_windows_cannot_make_up_for_each_other() {
    let sandbox = crate::fixtures::copy();
    let proof = sandbox.read("excerpt-halo2.proof");
    let length_at = |at: usize| u32::from_be_bytes(proof[at..at + 4].try_into().unwrap()) as usize;
    let last_window = (0..proof.len() - 4).find(|&at| at + 4 + length_at(at) == proof.len());
    let scalars = [last_window.unwrap() - 32, proof.len() - 32];
    for changes in [[1, 0], [0, 1], [1, -1]] {
        let mut forged = proof.clone();
        for (at, change) in scalars.into_iter().zip(changes) {
            forged[at] = forged[at].checked_add_signed(change).unwrap();
        }
        sandbox.write("forged", forged);
        sandbox.fails(
            "verify forged --file mimc5-pallas.sealed",
            1,
            "does not hold",
        );
    }
}

#[test]
fn the_cache_knows_a_key_by_the_digest_that_ends_it() {
    let sandbox = crate::fixtures::copy();
    let entry = |name: &str| {
        let digest = *sandbox.read(name).last_chunk::<32>().unwrap();
        sandbox.path(&format!("cache/checked-keys/{}", hex::encode(digest)))
    };
    for (line, key) in [
        (
            "setup block --cipher lowmc-9-9-1-2 --pk own.pk --vk own.vk",
            "own.pk",
        ),
        ("inspect toy-bn254.pk", "toy-bn254.pk"),
    ] {
        assert!(!entry("toy-bn254.pk").exists());
        let run = sandbox
            .command(line)
            .env("KEYPROOF_CACHE", "cache")
            .output();
        assert!(
            run.unwrap().status.success() && entry(key).exists(),
            "{line}"
        );
    }
}
