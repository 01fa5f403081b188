//! The implementations that ship, against the vectors that ship.

use keyproof_checker::equivalence::{Implementation, Options, Simulator, Status, check};
use keyproof_ciphers::{Cipher, Field, Primitive};
use keyproof_gadgets::verilog;

use crate::support::{Bench, SMALL};

#[test]
fn every_listed_cipher_agrees_in_every_implementation() {
    let mut options = Options::default();
    options.random = 1;
    options.ciphers = Cipher::listed().map(Primitive::Cipher).collect();
    let report = check(&options).unwrap();
    assert!(report.passed, "{report}");
    assert_eq!(report.ciphers.len(), Cipher::listed().count());
    for (row, cipher) in report.ciphers.iter().zip(Cipher::listed()) {
        assert_eq!((row.known_answers, row.inputs), (12, 19), "{cipher}");
        for cell in &row.results {
            let in_another_field = cipher.field().is_some_and(|own| own != Field::Pallas);
            let has_rtl = ["aes", "lowmc", "mimc", "speedy"]
                .iter()
                .any(|family| cipher.name().starts_with(family));
            let expected = match cell.implementation {
                Implementation::Rtl if !has_rtl => Status::NotApplicable,
                Implementation::Plonkish if in_another_field => Status::NotApplicable,
                Implementation::Vole if cipher.field().is_some() => Status::NotApplicable,
                _ => Status::Sampled,
            };
            assert_eq!(cell.status, expected, "{cipher}, {cell}");
        }
    }
}

#[test]
fn by_default_everything_listed_is_checked_against_known_answers() {
    let mut options = Options::default();
    options.implementations = vec![Implementation::Software];
    let report = check(&options).unwrap();
    assert!(report.passed, "{report}");
    assert_eq!(report.ciphers.len(), Primitive::listed().count());
    assert!(report.ciphers.iter().all(|row| row.known_answers > 0));
}

#[test]
#[ignore = "second tier"]
fn the_lowmc_reference_takes_other_shapes() {
    for name in [
        "lowmc-128-80-31-12",
        "lowmc-196-128-63-14",
        "lowmc-255-255-85-4",
    ] {
        let finding = Bench::new(name, Implementation::Rtl).finding();
        assert_eq!(finding.status, Status::Sampled, "{name}, {finding}");
    }
}

#[test]
fn the_exported_netlist_simulates() {
    for name in [SMALL, "speedy-2-192", "mimc7-bn254"] {
        let mut bench = Bench::new(name, Implementation::Rtl);
        let file = bench.file("netlist.v", verilog::export(bench.cipher()).unwrap());
        let top = verilog::module_name(bench.cipher());
        bench.core(vec![file], &top).ports = "states=states".parse().unwrap();
        assert_eq!(bench.finding().status, Status::Sampled, "{name}");
    }
}

#[test]
#[ignore = "second tier"]
fn verilator_runs_the_clocked_reference() {
    let mut bench = Bench::new("mimc5-pallas", Implementation::Rtl);
    bench.options.simulator = Some(Simulator::Verilator);
    bench.options.random = 50;
    let finding = bench.finding();
    assert_eq!(finding.status, Status::Sampled);
    assert!(finding.detail.unwrap().ends_with("under Verilator"));
}

#[test]
fn a_cipher_with_no_reference_is_not_applicable_and_no_failure() {
    let mut bench = Bench::new("speedy-10-192", Implementation::Rtl);
    bench.assert_error("nothing was checked");
    bench.options.implementations.push(Implementation::Netlist);
    let report = check(&bench.options).unwrap();
    let labels: Vec<_> = report.ciphers[0]
        .results
        .iter()
        .map(|cell| cell.status)
        .collect();
    assert_eq!(labels, [Status::Sampled, Status::NotApplicable]);
    assert!(report.passed);
}

#[test]
fn a_cipher_with_no_template_is_not_applicable() {
    Bench::new("mimc5-pallas", Implementation::Circom).assert_error("nothing was checked");
}
