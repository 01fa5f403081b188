//! Transcripts of `audit`.

use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, repository};

fn with_fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let path = repository("checker/tests/audit/fixtures").join(name);
    sandbox.write("circuit.r1cs", std::fs::read(path).unwrap());
    sandbox
}

#[test]
fn a_statement_and_its_exported_file_get_one_report() {
    let sandbox = Sandbox::new();
    let statement = "block --cipher lowmc-128-128-10-20 --curve bn254";
    sandbox.ok(&format!("export r1cs {statement} -o block.r1cs"));
    let report = sandbox.json("audit block.r1cs");
    assert_eq!(report["verdict"], "proved");
    assert_eq!(report, sandbox.json(&format!("audit {statement}")));
    let text = sandbox.ok("audit block.r1cs");
    assert!(text.starts_with("Proved: "), "{text}");
    assert!(text.contains("below 2^128      wires 2, 4\n"), "{text}");
}

#[test]
fn an_unsound_circuit_is_refuted_with_its_likely_cause() {
    let sandbox = with_fixture("loose-carry-O1.r1cs");
    sandbox.fails("audit circuit.r1cs", 1, "do not determine the outputs");
    let text = sandbox.run("audit circuit.r1cs").stdout;
    for line in [
        "Refuted: ",
        "forced boolean   wires 2-3\n",
        "if wire 4 is constrained to be 0 or 1",
        "output wire 1 is 0 or 1",
    ] {
        assert!(text.contains(line), "{text}");
    }
    let report: Json =
        serde_json::from_str(&sandbox.run("audit circuit.r1cs --json").stdout).unwrap();
    assert_eq!(report["boolean_inputs"], json!([2, 3]));
    assert_eq!(report["open_wires"], json!([1, 4]));
    assert_ne!(report["witnesses"][0][1], report["witnesses"][1][1]);
}

#[test]
fn a_substituted_input_is_named() {
    let sandbox = with_fixture("removed-input-O2.r1cs");
    sandbox.fails("audit circuit.r1cs", 1, "substituted away");
    assert!(
        sandbox
            .run("audit circuit.r1cs")
            .stdout
            .contains("private input 0, counting from 0")
    );
}

#[test]
fn unusable_input_is_a_usage_error() {
    let sandbox = with_fixture("parities-O1.r1cs");
    sandbox.write("source.circom", "pragma circom 2.0.0;");
    sandbox.write("short.r1cs", &sandbox.read("circuit.r1cs")[..100]);
    let huge = std::fs::File::create(sandbox.path("huge.r1cs")).unwrap();
    huge.set_len(1 << 30).unwrap();
    sandbox.write("newer.r1cs", b"r1cs\x02\0\0\0");
    sandbox.fails("audit newer.r1cs", 2, "upgrade keyproof");
    sandbox.fails("audit source.circom", 2, "source.circom: not an .r1cs file");
    sandbox.fails("audit short.r1cs", 2, "ends early");
    sandbox.fails("audit huge.r1cs", 2, "over 512 MiB");
    sandbox.fails("audit absent.r1cs", 2, "absent.r1cs: ");
    sandbox.fails("audit block", 2, "--cipher");
    sandbox.fails("audit circuit.r1cs --cipher speedy", 2, "takes no --cipher");
    sandbox.fails("audit circuit.r1cs --curve bn254", 2, "--cipher");
}
