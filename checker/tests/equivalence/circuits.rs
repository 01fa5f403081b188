//! The proofs of the R1CS and Plonkish circuits, and the VOLE gates.

use keyproof_checker::equivalence::Implementation::{Formal, Plonkish, R1cs, Rtl, Software, Vole};
use keyproof_checker::equivalence::{Options, Row, Status, VectorFile, check};
use keyproof_ciphers::Primitive;

use crate::support::Bench;

/// What `--formal` makes of these rows, which must have no RTL to prove.
fn assert_proved(rows: impl IntoIterator<Item = Primitive>) {
    let mut options = Options::default();
    options.ciphers = rows.into_iter().collect();
    options.implementations = vec![R1cs, Plonkish, Formal];
    options.random = 0;
    let report = check(&options).unwrap();
    for row in &report.ciphers {
        let is_proved = |column: usize| row.results[column].status == Status::Proved;
        let has_no_plonkish = row.cipher.starts_with("mimc") && !row.cipher.ends_with("pallas");
        assert!(is_proved(0) && is_proved(1) != has_no_plonkish, "{report}");
    }
    assert!(report.passed, "{report}");
}

#[test]
fn mimc_is_proved_and_its_multiplier_is_said_to_be_sampled() {
    assert_proved(["mimc5-pallas", "mimc5-bls12-381"].map(|name| name.parse().unwrap()));
    let mut bench = Bench::new("mimc7-bn254", Formal);
    bench.options.implementations.extend([Software, R1cs, Rtl]);
    let table = check(&bench.options).unwrap().to_string();
    let expected = "
mimc7-bn254, r1cs: proved (sound and complete over bn254)
mimc7-bn254, still sampled: software, rtl (a SAT solver cannot compare multipliers of this size)

Passed.";
    assert!(table.contains(expected), "{table}");
}

#[test]
fn a_proved_circuit_does_not_stand_in_for_the_proof_of_a_core() {
    let mut bench = Bench::new("mimc7-bn254", Formal);
    bench.options.implementations.push(R1cs);
    bench.edited_reference(&bench.reference());
    let report = check(&bench.options).unwrap();
    let statuses = report.ciphers[0].results.iter().map(|cell| cell.status);
    assert!(statuses.eq([Status::Proved, Status::Undecided]), "{report}");
    assert!(!report.passed);
}

#[test]
fn the_vole_gates_give_every_known_answer() {
    let mut options = Options::default();
    options.ciphers = Primitive::listed()
        .filter(|row| row.cipher().is_none())
        .collect();
    options.implementations = vec![Vole];
    let report = check(&options).unwrap();
    let is_sampled = |row: &Row| row.known_answers > 0 && row.results[0].status == Status::Sampled;
    assert!(report.ciphers.iter().all(is_sampled), "{report}");
}

#[test]
fn a_wrong_answer_differs_and_is_not_proved() {
    // FIPS 197, appendix C.1, with the ciphertext's last bit changed.
    let vector = "000102030405060708090a0b0c0d0e0f 00112233445566778899aabbccddeeff \
                  69c4e0d86a7b0430d8cdb78070b4c55b";
    let mut bench = Bench::new("aes-128", Vole);
    bench.options.vectors = vec![VectorFile::read(bench.file("wrong.txt", vector)).unwrap()];
    let difference = bench.finding().difference.unwrap();
    assert_eq!(difference.actual, "69c4e0d86a7b0430d8cdb78070b4c55a");

    let mut bench = Bench::new("mimc7-bn254", R1cs);
    bench.options.implementations.push(Formal);
    bench.options.vectors = vec![VectorFile::read(bench.file("wrong.txt", "1 2 3")).unwrap()];
    assert_eq!(bench.finding().status, Status::Differs);
}
