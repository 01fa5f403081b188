//! Damaged, hostile and unusual files.

use keyproof_checker::audit::{Error, Verdict, audit};
use num_bigint::BigInt;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use crate::system::{BN254, System, file, pack, wire};

/// Offsets in the header of a field of 8 bytes.
const WIRES: usize = 12;
const OUTPUTS: usize = 16;
const PRIVATE_INPUTS: usize = 24;
const CONSTRAINTS: usize = 36;

fn sample() -> System {
    let mut system = System::new(101, 1, 1);
    let bits = system.unpack(system.input(0), 3);
    let parity = system.xor(&bits);
    system.zero("output", parity - wire(1));
    system
}

fn refusal(bytes: &[u8]) -> String {
    audit(bytes).unwrap_err().to_string()
}

fn patched(section: usize, offset: usize, number: u32) -> Vec<u8> {
    let mut sections = sample().sections();
    sections[section].1[offset..offset + 4].copy_from_slice(&number.to_le_bytes());
    file(&sections)
}

#[test]
fn each_fault_is_named() {
    let [header, body, labels] = sample().sections();
    let with = |extra| file(&[header.clone(), body.clone(), labels.clone(), extra]);
    let whole = file(&sample().sections());
    let cases = [
        (b"pragma circom 2.0.0;".to_vec(), "not an .r1cs file"),
        (
            [b"r1cs\x02", &whole[5..]].concat(),
            "version 2 of the .r1cs format is newer",
        ),
        ([b"r1cs\0", &whole[5..]].concat(), "no version 0"),
        (
            [&whole[..8], &[1, 1, 0, 0]].concat(),
            "257 sections: the limit",
        ),
        (
            [&whole[..], b"\n"].concat(),
            "the file has 1 bytes too many",
        ),
        (
            file(&[header.clone(), body.clone()]),
            "the wire-to-label map is missing",
        ),
        (with(body.clone()), "section 2 appears twice"),
        (with((5, vec![1, 0, 0, 0])), "custom gates"),
        (patched(0, 0, 128), "the header ends early"),
        (
            patched(0, 0, u32::MAX),
            "bytes in a field element: the limit",
        ),
        (
            patched(0, WIRES, u32::MAX),
            "4294967295 wires: the limit is 4194304",
        ),
        (
            patched(0, WIRES, 1 << 22),
            "the wire-to-label map ends early",
        ),
        (patched(0, OUTPUTS, 7), "more public signals than wires"),
        (patched(0, OUTPUTS, 0), "no outputs"),
        (
            patched(0, PRIVATE_INPUTS, 1 << 22),
            "private inputs: the limit is 65543",
        ),
        (
            patched(0, CONSTRAINTS, 1 << 22),
            "the constraint section ends early",
        ),
        (patched(0, CONSTRAINTS, 1), "bytes too many"),
        (
            patched(1, 4, 7),
            "constraint 0 names wire 7, but there are 7 wires",
        ),
        (
            patched(1, 8, 101),
            "constraint 0 has a coefficient that is not below the prime",
        ),
        (patched(1, 20, 3), "constraint 0 names wire 3 twice"),
    ];
    for (bytes, cause) in cases {
        assert!(
            refusal(&bytes).contains(cause),
            "{cause}: {}",
            refusal(&bytes)
        );
    }
}

#[test]
fn the_modulus_must_be_an_odd_prime_of_at_most_256_bits() {
    let over = |modulus: &str| file(&System::new(modulus, 1, 1).sections());
    // Then a Carmichael number, and a strong pseudoprime to each of the first 13 prime bases.
    for modulus in ["1", "2", "9", "256", "561", "3317044064679887385961981"] {
        assert!(
            refusal(&over(modulus)).contains("not an odd prime"),
            "{modulus}"
        );
    }
    let mersenne = (BigInt::from(1) << 521u32) - 1u8;
    assert!(refusal(&over(&mersenne.to_string())).contains("521 bits: the limit is 256"));
}

#[test]
fn sections_may_come_in_any_order_and_unknown_ones_are_passed_over() {
    let [header, body, labels] = sample().sections();
    let bytes = file(&[body, (99, vec![7; 5]), labels, header]);
    assert_eq!(audit(&bytes).unwrap().verdict, Verdict::Proved);
}

#[test]
fn every_truncation_is_refused() {
    let whole = file(&sample().sections());
    for length in 0..whole.len() {
        assert!(matches!(
            audit(&whole[..length]),
            Err(Error::NotR1cs | Error::Malformed(_))
        ));
    }
}

#[test]
fn random_damage_never_panics() {
    let whole = file(&sample().sections());
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    let refused = (0..5_000).filter(|_| {
        let mut bytes = whole.clone();
        for _ in 0..rng.gen_range(1..3) {
            bytes[rng.gen_range(0..whole.len() / 4) * 4] = rng.r#gen::<u8>() >> rng.gen_range(0..8);
        }
        audit(&bytes).is_err()
    });
    assert!(
        (1_000..4_000).contains(&refused.count()),
        "the damage must reach both reader and prover"
    );
}

#[test]
fn a_wire_in_the_place_of_a_removed_input_is_not_taken_as_given() {
    let mut system = System::new(101, 1, 1);
    system.zero("output", system.input(0) - wire(1));
    let mut sections = system.sections();
    sections[2].1[16] = 3;
    let report = audit(&file(&sections)).unwrap();
    assert_eq!(
        (report.verdict, report.removed_inputs),
        (Verdict::Undecided, vec![0])
    );
}

#[test]
#[ignore = "second tier"]
fn a_file_built_to_be_slow_meets_the_limit_on_work() {
    let mut system = System::new(BN254, 1, 0);
    let bits = system.bits("bit", 16);
    for constant in 0..2_000 {
        system.enforce("check", pack(&bits) - constant, pack(&bits[1..]), 0);
    }
    system.zero("output", pack(&bits) - wire(1));
    let report = system.audit();
    assert!(report.work_limit_reached);
    assert_ne!(report.verdict, Verdict::Proved);
}
