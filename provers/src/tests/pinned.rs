//! Holds every circuit to its digest in a `circuits.txt` of `tests/fixtures`. If one of these tests
//! fails, users' setups and proofs would too: restore the circuit, and add the change as a new
//! version beside it.

use std::collections::HashMap;

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Permutation};
use keyproof_gadgets::boolean::Circuit;
use rayon::prelude::*;

use crate::groth16::Curve;
use crate::systems::halo2;
use crate::{CircuitVersion, Statement, StatementKind, System};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures");

fn digest(statement: &Statement, system: System) -> blake3::Hash {
    if system == System::Halo2 {
        return halo2::circuit_digest(statement);
    }
    if system == System::Vole {
        return statement.vole_program().unwrap().digest().into();
    }
    let mut hasher = std::io::BufWriter::new(blake3::Hasher::new());
    statement.r1cs(system).unwrap().write(&mut hasher).unwrap();
    hasher.into_inner().unwrap().finalize()
}

fn assert_pinned(statements: impl IntoIterator<Item = Statement>, systems: &[System]) {
    assert_pinned_in("v1", statements, systems);
}

fn assert_pinned_in(
    folder: &str,
    statements: impl IntoIterator<Item = Statement>,
    systems: &[System],
) {
    let text = std::fs::read_to_string(format!("{FIXTURES}/{folder}/circuits.txt")).unwrap();
    let pinned: HashMap<_, _> = (text.lines().filter_map(|line| line.split_once("  ")))
        .map(|(digest, name)| (name, digest))
        .collect();
    let mut circuits = Vec::new();
    for statement in statements {
        let fitting = systems
            .iter()
            .filter(|system| system.check(&statement).is_ok());
        circuits.extend(fitting.map(|&system| (statement.clone(), system)));
    }
    assert!(!circuits.is_empty());
    let changed = circuits.par_iter().filter_map(|(statement, system)| {
        let name = format!("{statement} with {system}");
        let digest = digest(statement, *system).to_hex();
        (pinned.get(&*name) != Some(&&*digest)).then(|| format!("{digest}  {name}\n"))
    });
    let changed: String = changed.collect();
    assert!(changed.is_empty(), "these are not pinned:\n{changed}");
}

const GROTH16: [System; 2] = [
    System::Groth16(Curve::Bls12_381),
    System::Groth16(Curve::Bn254),
];
const ALL: [System; 3] = [System::Halo2, GROTH16[0], GROTH16[1]];

/// Each listed cipher's statements of these kinds, as far as it has them.
fn of_kinds(kinds: &[StatementKind]) -> impl Iterator<Item = Statement> {
    Cipher::listed().flat_map(move |cipher| {
        (kinds.iter()).filter_map(move |&kind| Statement::new(kind, &cipher).ok())
    })
}

#[test]
fn blocks_and_keys_for_groth16() {
    assert_pinned(
        of_kinds(&[StatementKind::Block, StatementKind::Key]),
        &GROTH16,
    );
}

#[test]
#[ignore = "second tier"]
fn blocks_and_keys_for_halo2() {
    let statements = of_kinds(&[StatementKind::Block, StatementKind::Key]);
    assert_pinned(statements, &[System::Halo2]);
}

#[test]
#[ignore = "second tier"]
fn members_and_windows() {
    use StatementKind::{Excerpt, Member, Openssl};
    assert_pinned(of_kinds(&[Member, Excerpt, Openssl]), &ALL);
}

/// A MAC's circuit depends on the length, so each mode has one, with a short chunk if it may.
#[test]
#[ignore = "second tier"]
fn macs_and_functions() {
    let mut statements = vec![Statement::aead(5, 21).unwrap()];
    for name in [
        "aes-128",
        "lowmc-128-128-10-20",
        "speedy-5-192",
        "mimc5-pallas",
        "mimc7-bn254",
    ] {
        let cipher: Cipher = name.parse().unwrap();
        let chunk = cipher.block_domain().chunk_bytes() as u64;
        let modes = [
            (MacMode::Prefixed, 5),
            (MacMode::CbcMac, 2 * chunk),
            (MacMode::Cmac, 5),
        ];
        statements.extend(
            modes
                .iter()
                .filter_map(|&(mode, bytes)| Statement::mac(&cipher, mode, bytes).ok()),
        );
    }
    for name in ["adder.txt", "sbox.txt", "lowmc.txt"] {
        let text = std::fs::read_to_string(format!("{FIXTURES}/v1/{name}")).unwrap();
        statements.push(Statement::circuit(&Circuit::from_bristol(&text).unwrap(), &[0]).unwrap());
    }
    assert_pinned(statements, &ALL);
}

fn further_designs() -> impl Iterator<Item = Statement> {
    let block = |cipher| Statement::new(StatementKind::Block, &cipher).unwrap();
    let keyless = Permutation::FURTHER.iter().copied();
    (Cipher::further().map(block)).chain(keyless.map(Statement::permutation))
}

#[test]
#[ignore = "second tier"]
fn further_designs_for_groth16_and_vole() {
    let second = CircuitVersion::new(2).unwrap();
    let both =
        further_designs().flat_map(|first| [first.clone().with_circuit_version(second), first]);
    assert_pinned_in("further", both, &[GROTH16[1], System::Vole]);
}

#[test]
#[ignore = "second tier"]
fn further_designs_for_halo2() {
    assert_pinned_in("further", further_designs(), &[System::Halo2]);
}
