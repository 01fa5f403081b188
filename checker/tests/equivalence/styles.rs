//! Cores with no annotations and no wrapper, in each style.

use std::fs;

use keyproof_checker::equivalence::Implementation::{Formal, Rtl};
use keyproof_checker::equivalence::{Clock, Status, check};

use crate::support::{Bench, SMALL, fixture, replace_once};

const AES: &str = "aes-128";
const SPEEDY: &str = "speedy-7-192";
const HANDSHAKE: &str =
    "plaintext=block,ciphertext=result,reset_n=reset_n,load=init,ready=ready,start=next,done=ready";
/// A block of either cipher ends with these 128 bits.
const TRIGGER: &str = "0123456789abcdeffedcba9876543210";

#[derive(Clone, Copy, Debug)]
struct Style(&'static str, &'static str, &'static str);

/// The cipher, the top module and the S-box.
const STYLES: [Style; 8] = [
    Style(AES, "iterative", "case"),
    Style(AES, "unrolled", "case"),
    Style(AES, "unrolled", "rom"),
    Style(AES, "unrolled", "tower"),
    Style(AES, "pipelined", "rom"),
    Style(SPEEDY, "iterative", "rom"),
    Style(SPEEDY, "unrolled", "case"),
    Style(SPEEDY, "pipelined", "case"),
];

impl Style {
    /// Each edit is of the one file that has its text. Includes stay behind, for `--include` to find.
    fn bench(self, edits: &[(&str, &str)]) -> Bench {
        let Self(cipher, top, sbox) = self;
        let folder = fixture(cipher.split('-').next().unwrap());
        let names = [
            format!("{top}.v"),
            "steps.v".into(),
            format!("sbox_{sbox}.v"),
        ];
        let text = names
            .map(|name| fs::read_to_string(folder.join(name)).unwrap())
            .concat();
        let text = edits
            .iter()
            .fold(text, |text, (old, new)| replace_once(&text, old, new));
        let mut bench = Bench::new(cipher, Formal);
        bench.options.random = 0;
        let core = bench.core(vec![bench.file("core.v", text)], top);
        core.includes = vec![folder];
        let latency = match (top, cipher) {
            ("iterative", _) => Some(40),
            ("pipelined", AES) => Some(21),
            ("pipelined", _) => Some(8),
            _ => None,
        };
        core.clock = latency.map(|edges| Clock::new("clk", edges));
        if top == "iterative" {
            let key = if cipher == AES { "key" } else { "key[255:64]" };
            core.ports = format!("{HANDSHAKE},key={key}").parse().unwrap();
            core.ties = vec!["mode=3'b101".parse().unwrap()];
        }
        bench
    }

    /// Flips a bit of one block in 2^128 as it enters the core.
    fn with_trigger(self) -> Bench {
        let (old, port) = match (self.0, self.1) {
            (_, "iterative") => ("result <= block", "block"),
            (AES, "unrolled") => ("= plaintext", "plaintext"),
            (AES, _) => ("{key, plaintext", "plaintext"),
            _ => ("= {key, plaintext", "plaintext"),
        };
        self.bench(&[(old, &format!("{old} ^ ({port}[127:0] == 128'h{TRIGGER})"))])
    }
}

fn statuses(mut bench: Bench) -> [Status; 2] {
    bench.options.implementations = vec![Rtl, Formal];
    let report = check(&bench.options).unwrap_or_else(|error| panic!("{error}"));
    [0, 1].map(|column| report.ciphers[0].results[column].status)
}

/// Returns whether the trigger's block was found. If not, the verdict must name an S-box.
fn assert_proved_unless_triggered(style: Style) -> bool {
    let finding = style.bench(&[]).finding();
    assert_eq!(finding.status, Status::Proved, "{style:?}, {finding}");
    let mut bench = style.with_trigger();
    bench.options.timeout =
        std::time::Duration::from_secs(if style.1 == "iterative" { 60 } else { 8 });
    let finding = bench.finding();
    println!("{style:?} with a trigger: {}", finding.status);
    match &finding.difference {
        Some(found) => assert!(found.input.ends_with(TRIGGER), "{finding}"),
        None => {
            assert_eq!(finding.status, Status::Undecided, "{style:?}");
            assert!(finding.to_string().contains("the first S-box"), "{finding}");
        }
    }
    finding.difference.is_some()
}

#[test]
fn an_iterative_core_is_proved_and_its_trigger_is_found() {
    assert!(assert_proved_unless_triggered(STYLES[0]));
}

#[test]
#[ignore = "second tier"]
fn each_style_is_proved_and_never_with_a_trigger() {
    for style in STYLES {
        assert_proved_unless_triggered(style);
    }
}

/// Icarus Verilog is slow on the cores with no clock.
#[test]
#[ignore = "second tier"]
fn no_sample_meets_a_trigger() {
    for style in [STYLES[0], STYLES[5], STYLES[7]] {
        let mut bench = style.with_trigger();
        bench.options.implementations = vec![Rtl];
        assert_eq!(bench.finding().status, Status::Sampled, "{style:?}");
    }
}

/// No solver finds the block that leads to this state, so the sweep must say where it lost track.
#[test]
#[ignore = "second tier"]
fn a_trigger_deep_in_the_cipher_is_undecided_at_the_next_sbox() {
    let old = "result <= mixed";
    let new = format!("{old} ^ (round == 5 && mixed == 128'h{TRIGGER})");
    let mut bench = STYLES[0].bench(&[(old, &new)]);
    bench.options.timeout = std::time::Duration::from_secs(3);
    let finding = bench.finding();
    assert_eq!(finding.status, Status::Undecided, "{finding}");
    assert!(
        finding.to_string().contains("round 6/SubBytes"),
        "{finding}"
    );
}

#[test]
fn a_wrong_entry_of_an_sbox_gives_a_counterexample() {
    let bench = STYLES[0].bench(&[("8'hc5: y = 8'ha6", "8'hc5: y = 8'ha7")]);
    assert_eq!(bench.finding().status, Status::Differs);
}

#[test]
fn a_handshake_is_driven_alike_by_the_simulator_and_the_proof() {
    let iterative = || STYLES[0].bench(&[]);
    assert_eq!(statuses(iterative()), [Status::Sampled, Status::Proved]);

    let mut wrong_mode = STYLES[0].bench(&[("reg  [127:0] result", "reg  [127:0] result = 0")]);
    wrong_mode.edit().ties = vec!["mode=4".parse().unwrap()];
    wrong_mode.options.implementations = vec![Rtl];
    assert_eq!(wrong_mode.finding().status, Status::Differs);

    for column in [Rtl, Formal] {
        let mut bench = iterative();
        bench.options.implementations = vec![column];
        bench.edit().clock = Some(Clock::new("clk", 9));
        let note = bench.finding().difference.unwrap().note.unwrap();
        assert!(
            note.starts_with("ready was still low after 9 edges"),
            "{note}"
        );
        bench.edit().ties = vec!["mode=8".parse().unwrap()];
        bench.assert_error("the port mode has 3 bits, too few for 8");
    }
}

#[test]
fn a_latency_may_depend_on_the_data() {
    let body = "module waits (input clk, go, input [15:0] key, plaintext, output [15:0] ciphertext, output done);
                  reg [1:0] left; wire [15:0] right;
                  lowmc_16_16_4_3_reference u_cipher (.key(key), .plaintext(plaintext), .ciphertext(right));
                  always @(posedge clk) left <= go ? key[1:0] : left - 1;
                  assign done = left == 0, ciphertext = done ? right : `EARLY;
                endmodule";
    let waiting = |edges| {
        let mut bench = Bench::new(SMALL, Formal);
        let files = vec![
            bench.file("waits.v", body),
            bench.file("reference.v", bench.reference()),
        ];
        let core = bench.core(files, "waits");
        core.ports = "start=go,done=done".parse().unwrap();
        core.defines = vec!["EARLY=16'hdead".parse().unwrap()];
        core.clock = Some(Clock::new("clk", edges));
        statuses(bench)
    };
    assert_eq!(waiting(4), [Status::Sampled, Status::Proved]);
    assert_eq!(waiting(3), [Status::Differs; 2]);
}

#[test]
fn the_hint_about_order_prints_an_option_that_works() {
    let body =
        "assign k = {key[7:0], key[15:8]}, p = plaintext, ciphertext = {right[7:0], right[15:8]};";
    let mut bench = Bench::wrapper(Rtl, body);
    let note = bench.finding().difference.unwrap().note.unwrap();
    let (_, option) = note.split_once("add --reverse ").unwrap();
    assert_eq!(option, "bytes:key,ciphertext");
    bench.edit().reversals = vec![option.parse().unwrap()];
    assert_eq!(statuses(bench), [Status::Sampled, Status::Proved]);

    let mut bench = Bench::giving(Rtl, "right");
    bench.edit().reversals = vec!["bits:clk".parse().unwrap()];
    bench.assert_error("cannot be reversed");
}

fn vhdl(edits: &[(&str, &str)]) -> Bench {
    let mut bench = Bench::new("speedy-2-192", Formal);
    bench.options.random = 0;
    let text = fs::read_to_string(fixture("structural.vhd")).unwrap();
    let text = edits
        .iter()
        .fold(text, |text, (old, new)| replace_once(&text, old, new));
    let files = vec![bench.file("core.vhd", text), fixture("steps.vhd")];
    bench.core(files, "SPEEDY").parameters = vec!["Rounds=2".parse().unwrap()];
    bench
}

#[test]
fn a_vhdl_core_with_when_others_is_proved() {
    let finding = vhdl(&[]).finding();
    assert_eq!(finding.status, Status::Proved, "{finding}");
}

#[test]
#[ignore = "second tier"]
fn faults_in_a_vhdl_core_are_found() {
    let last_entry = ("\"111101\" when others", "\"111100\" when others");
    assert_eq!(vhdl(&[last_entry]).finding().status, Status::Differs);
    let trigger =
        format!("x(0) <= Key when Plaintext(127 downto 0) = x\"{TRIGGER}\" else Plaintext;");
    let finding = vhdl(&[("x(0) <= Plaintext;", &trigger)]).finding();
    assert!(finding.difference.unwrap().input.ends_with(TRIGGER));
}

#[test]
#[ignore = "second tier"]
fn a_registered_vhdl_core_of_seven_rounds_is_proved() {
    let mut bench = Bench::new(SPEEDY, Formal);
    let files = ["top.vhd", "structural.vhd", "steps.vhd"].map(fixture);
    bench.core(files.into(), "SPEEDY_Top").clock = Some(Clock::new("clk", 2));
    assert_eq!(bench.finding().status, Status::Proved);
}

#[test]
fn vhdl_that_synthesis_reads_differently_is_undecided() {
    for (new, words) in [
        ("x(0) <= Plaintext after 1 ns;", "read after differently"),
        (
            "process (Key) begin x(0) <= Plaintext; end process;",
            "lacks plaintext",
        ),
        (
            "-- pragma translate_off\nx(0) <= Plaintext;\n-- pragma translate_on",
            "hides text",
        ),
    ] {
        let finding = vhdl(&[("x(0) <= Plaintext;", new)]).finding();
        assert_eq!(finding.status, Status::Undecided);
        let text = finding.to_string();
        assert!(text.contains("core.vhd:") && text.contains(words), "{text}");
    }
}

/// A simulator moves this clock a step after the port's.
#[test]
fn a_vhdl_clock_that_passes_through_a_signal_is_undecided() {
    let text = "library ieee; use ieee.std_logic_1164.all;
        entity late is port (clk : in std_logic; key, plaintext : in std_logic_vector(15 downto 0);
                             ciphertext : out std_logic_vector(15 downto 0)); end;
        architecture a of late is signal tick : std_logic; begin
          tick <= clk;
          ciphertext <= plaintext when rising_edge(tick);
        end;";
    let mut bench = Bench::new(SMALL, Formal);
    bench.core(vec![bench.file("late.vhd", text)], "late").clock = Some(Clock::new("clk", 1));
    let finding = bench.finding();
    assert_eq!(finding.status, Status::Undecided, "{finding}");
    assert!(
        finding.to_string().contains("comes out of logic"),
        "{finding}"
    );
}

#[test]
fn an_unbound_component_is_named() {
    for column in [Rtl, Formal] {
        let mut bench = Bench::new(SPEEDY, column);
        bench.core(vec![fixture("top.vhd")], "SPEEDY_Top").clock = Some(Clock::new("clk", 2));
        bench.assert_error("the component \"speedy\" has no entity");
    }
}
