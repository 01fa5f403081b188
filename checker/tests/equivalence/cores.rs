//! Users' own cores.

use keyproof_checker::equivalence::Implementation::Rtl;
use keyproof_checker::equivalence::{Clock, Simulator, Status};

use crate::support::{Bench, SMALL, fixture};

fn vhdl(cipher: &str, files: &[&str], top: &str) -> Bench {
    let mut bench = Bench::new(cipher, Rtl);
    bench.core(files.iter().map(|name| fixture(name)).collect(), top);
    bench
}

#[test]
fn a_vhdl_core_takes_its_generic() {
    let mut bench = vhdl("speedy-5-192", &["encrypt.vhd", "steps.vhd"], "SPEEDY");
    assert_eq!(bench.finding().status, Status::Differs);
    bench.edit().parameters = vec!["Rounds=5".parse().unwrap()];
    assert_eq!(bench.finding().status, Status::Sampled);
    bench.edit().parameters = vec!["Round=5".parse().unwrap()];
    bench.assert_error("\"round\"");
}

#[test]
fn a_clocked_vhdl_core_needs_its_whole_latency() {
    let files = ["top.vhd", "steps.vhd", "encrypt.vhd"];
    let mut bench = vhdl("speedy-7-192", &files, "SPEEDY_Top");
    bench.edit().clock = Some(Clock::new("clk", 2));
    assert_eq!(bench.finding().status, Status::Sampled);
    bench.edit().clock = Some(Clock::new("clk", 1));
    bench.assert_error("of ciphertext is U");
}

#[test]
fn a_vhdl_core_may_decrypt() {
    let mut bench = vhdl("speedy-6-192", &["decrypt.vhd", "steps.vhd"], "SPEEDY");
    bench.assert_error("of ciphertext is U");
    bench.edit().decrypts = true;
    assert_eq!(bench.finding().status, Status::Sampled);
}

#[test]
fn a_clocked_verilog_core_gets_its_reset_start_tie_and_parameter() {
    assert_eq!(Bench::handshake(Rtl, 5).finding().status, Status::Sampled);
    assert_eq!(Bench::handshake(Rtl, 4).finding().status, Status::Differs);
    let mut disabled = Bench::handshake(Rtl, 5);
    disabled.edit().ties = vec!["enable_i=0".parse().unwrap()];
    assert_eq!(disabled.finding().status, Status::Differs);
}

#[test]
#[ignore = "second tier"]
fn verilator_does_not_hide_an_x() {
    let mut bench = Bench::giving(Rtl, "{right[15:1], right[0] ? 1'b1 : 1'bx}");
    bench.options.simulator = Some(Simulator::Verilator);
    bench.assert_error("X or Z");
}

#[test]
fn a_reversed_order_is_named() {
    let note = |bench: Bench| bench.finding().difference.unwrap().note;
    let bits = |word: &str| {
        let each: Vec<_> = (0..16).map(|i| format!("{word}[{i}]")).collect();
        format!("{{{}}}", each.join(", "))
    };
    assert_eq!(
        note(Bench::giving(Rtl, &bits("right"))).unwrap(),
        "it would match with the bits of the output reversed: add --reverse bits:ciphertext"
    );
    assert_eq!(
        note(Bench::giving(Rtl, "{right[7:0], right[15:8]}")).unwrap(),
        "it would match with the bytes of the output reversed: add --reverse bytes:ciphertext"
    );
    let [k, p, c] = ["key", "plaintext", "right"].map(bits);
    assert_eq!(
        note(Bench::wrapper(
            Rtl,
            &format!("assign k = {k}, p = {p}, ciphertext = {c};")
        ))
        .unwrap(),
        "it would match with the bits of the key, the input and the output reversed: add --reverse bits"
    );
    assert_eq!(note(Bench::giving(Rtl, "~right")), None);
}

#[test]
#[ignore = "second tier"]
fn random_inputs_go_on_past_one_batch_and_follow_the_seed() {
    let mut bench = Bench::giving(Rtl, "right ^ (plaintext[11:0] == 12'h5a5)");
    assert_eq!(bench.finding().status, Status::Sampled);
    bench.options.random = 20_000;
    let found = bench.finding().difference.unwrap();
    assert!(found.input.ends_with("5a5"));
    assert_eq!(bench.finding().difference.unwrap(), found);
    bench.options.seed = 1;
    assert_ne!(bench.finding().difference.unwrap().key, found.key);
}

#[test]
fn sources_as_editors_save_them_are_read() {
    let mut bench = Bench::new(SMALL, Rtl);
    let windows = format!("\u{feff}{}", bench.reference().replace('\n', "\r\n"));
    bench.edited_reference(&windows);
    assert_eq!(bench.finding().status, Status::Sampled);

    // `byte` is a name in Verilog-2005 and a keyword in SystemVerilog.
    let old = "wire [15:0] byte = right; assign k = key, p = plaintext, ciphertext = byte;";
    assert_eq!(Bench::wrapper(Rtl, old).finding().status, Status::Sampled);

    let bench = Bench::wrapper(Rtl, "`include \"body.vh\"\n");
    bench.file(
        "body.vh",
        "assign k = key, p = plaintext; assign #3 ciphertext = right;\n",
    );
    assert_eq!(bench.finding().status, Status::Sampled);
}
