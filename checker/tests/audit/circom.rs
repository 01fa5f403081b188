//! Files that circom wrote.

use keyproof_checker::audit::{Verdict, audit};

#[test]
fn proves_packed_parities_at_both_levels_of_simplification() {
    let files: [&[u8]; 2] = [
        include_bytes!("fixtures/parities-O1.r1cs"),
        include_bytes!("fixtures/parities-O2.r1cs"),
    ];
    for bytes in files {
        let report = audit(bytes).unwrap();
        assert_eq!(report.verdict, Verdict::Proved);
        assert!(report.inputs[0].public && report.open_wires.is_empty());
    }
}

#[test]
fn notices_a_private_input_that_was_substituted_away() {
    let report = audit(include_bytes!("fixtures/removed-input-O2.r1cs")).unwrap();
    assert_eq!(report.verdict, Verdict::Undecided);
    assert_eq!(report.removed_inputs, [0]);
    assert_eq!(report.inputs.len(), 1);
}
