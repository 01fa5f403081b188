//! Transcripts of `check` and `export verilog`.

use serde_json::{Value as Json, json};

use crate::sandbox::{Sandbox, repository};

const SMALL: &str = "--cipher lowmc-16-16-4-3";

#[test]
fn the_table_has_a_row_for_each_cipher_and_a_label_in_each_cell() {
    let table = Sandbox::new().ok(&format!(
        "check {SMALL} --cipher mimc7-bn254 --random 1 --formal"
    ));
    let expected = "\
cipher           inputs  software   netlist    r1cs       plonkish   rtl        formal     vole
lowmc-16-16-4-3       7  sampled    sampled    proved     proved     sampled    proved     sampled
mimc7-bn254          19  sampled    sampled    proved     n/a        sampled    n/a        n/a

lowmc-16-16-4-3, r1cs: proved (sound and complete over bls12-381 and bn254)
lowmc-16-16-4-3, plonkish: proved (sound and complete over pallas)
lowmc-16-16-4-3, formal: proved (Yosys, by induction on the rounds)
  S-box                proved
  round 1 to round 3   proved
  whole cipher         proved
lowmc-16-16-4-3, still sampled: software, netlist, vole

mimc7-bn254, r1cs: proved (sound and complete over bn254)
mimc7-bn254, still sampled: software, netlist, rtl (a SAT solver cannot compare multipliers of this size)

lowmc-16-16-4-3 has no known answers, so the software's were taken as right.
";
    assert!(table.starts_with(expected), "{table}");
}

#[test]
fn an_exported_netlist_passes_and_is_not_replaced() {
    let sandbox = Sandbox::new();
    let export = format!("export verilog {SMALL} -o netlist.v");
    assert_eq!(sandbox.json(&export)["top"], "lowmc_16_16_4_3");
    sandbox.fails(&export, 2, "--force");
    let report = sandbox.json(&format!(
        "check {SMALL} --only rtl --rtl netlist.v --top lowmc_16_16_4_3"
    ));
    let rtl = json!({
        "implementation": "rtl",
        "status": "sampled",
        "detail": "lowmc_16_16_4_3 under Icarus Verilog",
        "difference": null,
        "obligations": [],
    });
    let row =
        json!({ "cipher": "lowmc-16-16-4-3", "inputs": 10, "known_answers": 0, "results": [rtl] });
    assert_eq!(
        report,
        json!({ "passed": true, "seed": 0, "ciphers": [row] })
    );
}

#[test]
fn a_fault_in_an_exported_reference_is_shown_with_its_round_and_bit() {
    let sandbox = Sandbox::new();
    sandbox.ok("export verilog --cipher speedy-5-192 --reference -o core.v");
    let text = String::from_utf8(sandbox.read("core.v")).unwrap();
    sandbox.write(
        "core.v",
        text.replace("c0ac29b7c97c50dd", "c0ac29b7c97c50df"),
    );
    let command = text
        .lines()
        .nth(1)
        .unwrap()
        .split_once("keyproof ")
        .unwrap()
        .1;
    let command = format!(
        "{} --only rtl --random 0",
        command.replace("FILE", "core.v")
    );

    let run = sandbox.run(&command);
    assert_eq!(run.status, 1, "{}", run.stderr);
    assert!(
        run.stdout
            .contains("on vector 1 of vectors/speedy-5-192.json"),
        "{}",
        run.stdout
    );
    assert!(
        run.stdout
            .contains("first differ after round 3, at bit 129"),
        "{}",
        run.stdout
    );

    let run = sandbox.run(&format!("{command} --json"));
    let report: Json = serde_json::from_str(&run.stdout).unwrap();
    let first = &report["ciphers"][0]["results"][0]["difference"]["first_wrong_state"];
    assert_eq!((run.status, &report["passed"]), (1, &json!(false)));
    assert_eq!((&first["round"], &first["bit"]), (&json!(3), &json!(129)));
}

#[test]
fn vhdl_cores_are_driven_as_the_designers_describe_theirs() {
    let sandbox = Sandbox::new();
    for name in ["steps.vhd", "encrypt.vhd", "decrypt.vhd", "top.vhd"] {
        let path = repository("checker/tests/equivalence/cores").join(name);
        sandbox.write(name, std::fs::read(path).unwrap());
    }
    let check = "check --only rtl --cipher speedy-7-192 --rtl steps.vhd";
    sandbox.ok(&format!(
        "{check} top.vhd encrypt.vhd --top SPEEDY_Top --clock clk --latency 2"
    ));
    sandbox.ok(&format!(
        "{check} decrypt.vhd --top SPEEDY --generic Rounds=7 --decrypt"
    ));
}

#[test]
fn a_core_finds_its_files_and_is_read_once_start_has_fallen() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("export verilog {SMALL} -o netlist.v"));
    sandbox.write("masks.hex", "0000\n0000\n");
    std::fs::create_dir(sandbox.path("src")).unwrap();
    let core = r#"
        module core (input clk, go, input [15:0] key, plaintext, output [15:0] ciphertext);
          reg [15:0] held, masks [0:1];
          wire [15:0] result;
          initial $readmemh("masks.hex", masks);
          lowmc_16_16_4_3 u_cipher (.key(key), .plaintext(plaintext), .ciphertext(result));
          always @(posedge clk) held <= result ^ masks[key[0]];
          assign ciphertext = go ? 0 : held;
        endmodule
    "#;
    sandbox.write("src/core.v", core);
    sandbox.ok(&format!(
        "check {SMALL} --only rtl,formal --rtl src/core.v netlist.v --top core --port start=go --clock clk --latency 1"
    ));
}

#[test]
fn a_missing_tool_says_how_to_install_it() {
    let sandbox = Sandbox::new();
    let cases = [
        ("--only rtl", "apt-get install iverilog"),
        ("--only rtl --simulator verilator", "brew install verilator"),
        ("--only formal", "apt-get install yosys"),
        ("--only circom --cipher mimc7-bn254", "npm install circom2"),
    ];
    for (options, advice) in cases {
        let mut command = sandbox.command(&format!("check {SMALL} {options}"));
        let output = command.env("PATH", sandbox.path("")).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.contains(advice), "{message}");
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    }
}

#[test]
fn mistakes_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.json", "");
    sandbox.write("broken.v", "module core(; endmodule\n");
    sandbox.fails("check --vectors empty.json", 2, "no vectors");
    sandbox.fails("check --vectors absent.json", 2, "absent.json");
    sandbox.fails(
        "check --rtl broken.v --top core",
        2,
        "name it with --cipher",
    );
    sandbox.fails(&format!("check {SMALL} --rtl broken.v"), 2, "--top");
    let core = format!("check {SMALL} --only rtl --rtl broken.v --top core");
    sandbox.fails(&core, 2, "broken.v:1");
    sandbox.fails(&format!("{core} --clock clk"), 2, "--latency");
    sandbox.fails(&format!("{core} --port in=x"), 2, "the roles are");
    sandbox.fails("check --only formal --cipher mimc", 1, "undecided");
    sandbox.fails(
        "export verilog --cipher speedy-10-192 --reference -o x.v",
        2,
        "at most 9 rounds",
    );
}
