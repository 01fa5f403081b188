//! What cannot be checked is an error, and never a pass.

use std::time::Duration;

use keyproof_checker::equivalence::Implementation::{Rtl, Software};
use keyproof_checker::equivalence::{Clock, Ports, Setting, Simulator};

use crate::support::{Bench, SMALL, fixture};

const STRAIGHT: &str = "assign k = key, p = plaintext, ciphertext = right;";

#[test]
fn x_and_z_are_errors() {
    Bench::giving(Rtl, "{right[15:4], 1'bx, right[2:0]}").assert_error("bit 3 of ciphertext is X");
    Bench::wrapper(Rtl, "").assert_error("bit 0 of ciphertext is Z");
}

#[test]
fn a_simulation_that_stops_early_is_an_error() {
    let stopping = |how| Bench::wrapper(Rtl, &format!("{STRAIGHT} initial #6000 {how};"));
    stopping("$finish").assert_error("ended after 2 of 10 inputs");
    stopping("$fatal(1, \"gave up\")").assert_error("gave up");
}

#[test]
fn a_simulation_that_hangs_is_stopped() {
    let spin = "reg spin = 0; initial while (key !== 1) spin = !spin;";
    let mut bench = Bench::wrapper(Rtl, &format!("{STRAIGHT} {spin}"));
    bench.options.timeout = Duration::from_secs(1);
    bench.assert_error("made no progress in 1 s");
}

#[test]
fn a_core_that_does_not_compile_is_an_error() {
    Bench::wrapper(Rtl, "assign = ;").assert_error("wrapper.v:4");
    Bench::wrapper(Rtl, &format!("{STRAIGHT} mystery u_cell ();")).assert_error("mystery");
}

#[test]
fn names_that_the_core_lacks_are_errors() {
    let mut bench = Bench::wrapper(Rtl, STRAIGHT);
    bench.edit().parameters = vec!["MISSPELT=7".parse().unwrap()];
    bench.assert_error("MISSPELT");
    bench.edit().parameters.clear();
    bench.edit().ports = "key=secret".parse().unwrap();
    bench.assert_error("no port named secret");
}

#[test]
fn a_port_of_another_width_is_an_error() {
    let mut bench = Bench::wrapper(Rtl, STRAIGHT);
    bench.options.ciphers = vec!["lowmc-16-12-4-3".parse().unwrap()];
    bench.assert_error("the port key has 16 bits, and this cipher needs 12");
}

#[test]
fn names_and_values_cannot_carry_code() {
    for setting in ["N=1); $system(\"x\"", "N=\"a\" \"b\"", "A B=1", "N=", "N"] {
        assert!(setting.parse::<Setting>().is_err(), "{setting}");
    }
    for setting in ["N=-3", "N=8'h1b", "N = true", "N=\"fast\""] {
        assert!(setting.parse::<Setting>().is_ok(), "{setting}");
    }
    assert!("keys=k".parse::<Ports>().is_err());
    let mut bench = Bench::wrapper(Rtl, STRAIGHT);
    bench.edit().ports = "key=k); initial $finish; (".parse().unwrap();
    bench.assert_error("is not a name");
    bench.edit().top = "wrapper; shell".into();
    bench.assert_error("is not a name");
}

#[test]
fn options_that_contradict_each_other_are_refused() {
    let refuses = |words: &str, change: fn(&mut Bench)| {
        let mut bench = Bench::wrapper(Rtl, STRAIGHT);
        change(&mut bench);
        bench.assert_error(words);
    };
    refuses("--cipher", |b| b.options.ciphers.clear());
    refuses("which gimli is not", |b| {
        b.options.ciphers = vec!["gimli".parse().unwrap()]
    });
    refuses("neither rtl nor formal", |b| {
        b.options.implementations = vec![Software]
    });
    refuses("ghdl simulates VHDL", |b| {
        b.options.simulator = Some(Simulator::Ghdl)
    });
    refuses("add --formal", |b| {
        b.edit().sbox = Some("lowmc_sbox".into())
    });
    refuses("cannot mix", |b| b.edit().files.push(fixture("top.vhd")));
    refuses("absent.v", |b| b.edit().files.push(fixture("absent.v")));
    refuses("latency is from 1", |b| {
        b.edit().clock = Some(Clock::new("clk", 0))
    });
    refuses("need --clock", |b| {
        b.edit().ports = "start=go".parse().unwrap()
    });
    refuses("two roles", |b| {
        b.edit().ports = "key=plaintext".parse().unwrap()
    });

    let mut bench = Bench::new(SMALL, Software);
    bench.options.random = usize::MAX;
    bench.assert_error("at most 1000000");
}
