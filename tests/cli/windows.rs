//! One proof, made in parts.

use crate::sandbox::Sandbox;

const EXCERPT: &str = "prove excerpt sealed papers/long --range 5..9000 --system vole --key k";

fn sealed(cipher: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("papers/long", "Ann wrote this line. ".repeat(500));
    sandbox.write("papers/short", "Nothing is hidden here.");
    sandbox.write("papers/signed", "Yours, Ann");
    sandbox.ok(&format!("keygen --cipher {cipher} -o k"));
    sandbox.ok("seal papers --key k -o sealed");
    sandbox
}

/// Proves each window alone, and returns the parts' names, last first.
fn prove_each(sandbox: &Sandbox, plan: &str) -> String {
    let planned = sandbox.json(&format!("{plan} --plan --force -o job"));
    let prove = |window: u64| {
        let range = format!("{window}..{}", window + 1);
        sandbox.ok(&format!(
            "windows prove job --window {range} --force -o {window}"
        ));
        window.to_string()
    };
    let windows = planned["windows"].as_u64().unwrap();
    assert!(windows > 1, "{plan}");
    Vec::from_iter((0..windows).rev().map(prove)).join(" ")
}

/// What the verifier says of the assembled proof is what it says of one that was made at once.
fn check_equals_whole(sandbox: &Sandbox, command: &str) {
    let parts = prove_each(sandbox, command);
    sandbox.ok(&format!("windows assemble job {parts} --force -o proof"));
    let verify = "verify proof --file sealed --challenge now";
    let assembled = sandbox.json(verify);
    sandbox.ok(&format!("{command} --force -o proof"));
    assert_eq!(assembled, sandbox.json(verify));
}

#[test]
fn parts_make_an_ordinary_proof() {
    let sandbox = sealed("aes-256");
    check_equals_whole(&sandbox, &format!("{EXCERPT} --challenge now"));
    check_equals_whole(
        &sandbox,
        "disclose sealed papers --hide Ann --key k --challenge now",
    );
}

#[test]
#[ignore = "second tier"]
fn parts_make_an_ordinary_proof_on_halo2() {
    let sandbox = sealed("mimc5-pallas");
    for command in [
        "prove excerpt sealed papers/long --range 5..1000",
        "disclose sealed papers/short papers/signed --hide Ann",
    ] {
        check_equals_whole(&sandbox, &format!("{command} --key k --challenge now"));
    }
}

#[test]
fn a_window_may_be_proved_again_and_each_proof_of_it_is_new() {
    let sandbox = sealed("aes-256");
    prove_each(&sandbox, EXCERPT);
    sandbox.ok("windows prove job --window 1..2 -o again");
    assert_ne!(sandbox.read("1"), sandbox.read("again"));
    sandbox.ok("windows prove job --window 1..3 -o rest");
    sandbox.ok("windows assemble job rest again 0 1 -o proof");
    sandbox.ok("verify proof --file sealed");
}

#[test]
fn a_missing_damaged_or_foreign_part_leaves_no_proof() {
    let sandbox = sealed("aes-256");
    assert_eq!(prove_each(&sandbox, EXCERPT), "2 1 0");
    let refused = |parts: &str, cause: &str| {
        sandbox.fails(&format!("windows assemble job {parts} -o proof"), 2, cause);
        assert!(!sandbox.path("proof").exists());
    };
    refused("0 2", "no part has the windows 1..2");
    refused("0 1", "no part has the windows 2..3");
    refused("0 1 job", "it is a job file");
    let mut damaged = sandbox.read("1");
    damaged[1000] ^= 1;
    sandbox.write("damaged", &damaged);
    refused("0 damaged 2", "damaged: it is damaged");
    sandbox.write("cut", &damaged[..2000]);
    refused("0 cut 2", "cut: it is cut short");
    sandbox.ok(&format!("{EXCERPT} --plan --force -o job"));
    refused("0 1 2", "it belongs to another job");
}

#[test]
fn a_job_is_private_and_checked() {
    let sandbox = sealed("aes-256");
    assert!(
        sandbox
            .ok(&format!("{EXCERPT} --plan -o job"))
            .contains("holds the sealed file's key")
    );
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = sandbox.path("job").metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o600);
    }
    assert_eq!(sandbox.json("inspect job")["holds_key"], true);
    sandbox.fails("verify job --file sealed", 2, "it is a job file");
    sandbox.fails("windows prove job --window 2..4 -o part", 2, "within 0..3");

    let job = sandbox.read("job");
    // In a window, in the key, and in the checksum.
    for from_the_end in [500, 40, 1] {
        let mut changed = job.clone();
        changed[job.len() - from_the_end] ^= 1;
        sandbox.write("changed", changed);
        sandbox.fails("windows prove changed --window 0..1 -o part", 2, "damaged");
    }
}
