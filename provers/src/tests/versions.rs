//! Circuit versions side by side, among them the version 3 that only tests have.

use keyproof_ciphers::modes::MacMode;
use keyproof_ciphers::{Cipher, Key, Primitive};
use keyproof_gadgets::boolean::Circuit;
use rayon::prelude::*;

use super::Archive;
use crate::groth16::{self, Curve, VerifyingKey};
use crate::systems::halo2;
use crate::{CircuitVersion, Proof, Prover, Silent, Statement, StatementKind, System, Verifier};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/v2");

fn first_and(other: u16) -> [CircuitVersion; 2] {
    [1, other].map(|number| CircuitVersion::new(number).unwrap())
}

/// The same file, saying that it is of another version.
fn relabelled(proof: &Proof, version: CircuitVersion) -> Option<Proof> {
    let mut bytes = proof.to_bytes();
    bytes[18] = version.number() as u8;
    Proof::from_bytes(&bytes).ok()
}

#[test]
fn a_version_shapes_the_planner_and_the_layout() {
    let statement = Statement::new(StatementKind::Block, &"lowmc-16-16-4-3".parse().unwrap());
    let [first, second] =
        first_and(3).map(|v| statement.as_ref().unwrap().clone().with_circuit_version(v));
    let r1cs = |statement: &Statement| statement.r1cs(System::Halo2).unwrap().size();
    assert_ne!(r1cs(&first), r1cs(&second));
    assert_ne!(
        halo2::circuit_digest(&first),
        halo2::circuit_digest(&second)
    );
    assert!(CircuitVersion::new(4).is_err() && CircuitVersion::new(0).is_err());
}

#[test]
fn proofs_of_both_versions_verify_and_neither_passes_for_the_other() {
    // Ten bytes are one window in either version, so only the version's own binding can fail them.
    for (cipher, system, end, other, windows) in [
        ("mimc", System::Halo2, 10, 2, [1, 1]),
        ("aes-128", System::Vole, 10, 2, [1, 1]),
        ("aes-128", System::Vole, 100, 3, [1, 2]),
    ] {
        let versions = first_and(other);
        let archive = Archive::new(cipher, &[100]);
        let unlocked = archive.file.unlock(&archive.secret).unwrap();
        let verifier = || Verifier::new().source(archive.source.clone());
        for (at, version) in versions.into_iter().enumerate() {
            let prover = Prover::new().system(system).circuit_version(version);
            let proof = prover.excerpt(&unlocked, 0, 0..end).unwrap();
            let proof = Proof::from_bytes(&proof.to_bytes()).unwrap();
            assert_eq!(proof.statement().circuit_version(), version.number());
            assert_eq!(proof.window_count(), windows[at]);
            verifier().verify(&proof).unwrap();
            assert!(
                verifier()
                    .circuit_version(versions[1 - at])
                    .verify(&proof)
                    .is_err()
            );
            assert!(
                relabelled(&proof, versions[1 - at])
                    .is_none_or(|other| verifier().verify(&other).is_err())
            );
        }
    }
}

#[test]
fn a_groth16_key_has_its_own_version() {
    let (cipher, key): (Cipher, _) = ("lowmc-16-16-4-3".parse().unwrap(), Key::new(5.into()));
    let ciphertext = cipher.with_key(&key).unwrap().encrypt(&7.into()).unwrap();
    let verdict = |key: &VerifyingKey, proof: &Proof| {
        let verifier = Verifier::new().groth16(key).cipher(&cipher);
        verifier
            .plaintext(7.into())
            .ciphertext(ciphertext.clone())
            .verify(proof)
    };
    let versions = first_and(2);
    let setups = versions.map(|version| {
        let statement = Statement::new(StatementKind::Block, &cipher).unwrap();
        groth16::setup(
            &statement.with_circuit_version(version),
            Curve::Bn254,
            &Silent,
        )
        .unwrap()
    });
    for (at, setup) in setups.iter().enumerate() {
        let prover = Prover::new()
            .circuit_version(versions[1 - at])
            .groth16(setup);
        let proof = prover.block(&cipher, &key, &7.into()).unwrap();
        assert_eq!(proof.statement().circuit_version(), versions[at].number());
        verdict(&setup.verifying_key(), &proof).unwrap();
        let other = setups[1 - at].verifying_key();
        assert!(verdict(&other, &proof).is_err());
        assert!(verdict(&other, &relabelled(&proof, versions[1 - at]).unwrap()).is_err());

        // A key that names no circuit is of version 1 unless the verifier says otherwise.
        let json = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&json, setup.verifying_key().to_snarkjs()).unwrap();
        assert_eq!(
            verdict(&VerifyingKey::read(&json).unwrap(), &proof).is_ok(),
            at == 0
        );
    }
}

/// Version 2's R1CS has no more constraints than version 1's, and is the same unless
/// `v2/circuits.txt` pins another. If this fails, users' setups would too.
fn assert_no_worse_and_pinned(statements: Vec<Statement>) {
    let pinned = std::fs::read_to_string(format!("{FIXTURES}/circuits.txt")).unwrap();
    let changed = statements.par_iter().filter_map(|statement| {
        let systems = [Curve::Bn254, Curve::Bls12_381].map(System::Groth16);
        let system = systems
            .into_iter()
            .find(|system| system.check(statement).is_ok());
        let system = system.unwrap_or(System::Halo2);
        let both = first_and(2).map(|version| statement.clone().with_circuit_version(version));
        let [(before, old), (after, new)] = both.each_ref().map(|statement| {
            let (r1cs, mut bytes) = (statement.r1cs(system).unwrap(), Vec::new());
            r1cs.write(&mut bytes).unwrap();
            (r1cs.size().constraints, blake3::hash(&bytes))
        });
        assert!(after <= before, "{statement}: {after} for {before}");
        let name = format!("  {} with {system}", both[1]);
        let line = pinned.lines().find_map(|line| line.strip_suffix(&name));
        (line.unwrap_or(&old.to_hex()) != &*new.to_hex()).then(|| format!("{new}{name}\n"))
    });
    let changed: String = changed.collect();
    assert!(changed.is_empty(), "these are not pinned:\n{changed}");
}

#[test]
fn version_2_of_aes_and_of_the_importer_is_pinned() {
    let text = std::fs::read_to_string(format!("{FIXTURES}/mixed.txt")).unwrap();
    assert_no_worse_and_pinned(vec![
        Statement::new(StatementKind::Block, &"aes-128".parse().unwrap()).unwrap(),
        Statement::circuit(&Circuit::from_bristol(&text).unwrap(), &[0]).unwrap(),
    ]);
}

#[test]
fn version_2_keeps_the_halo2_circuit_of_aes() {
    let statement = Statement::new(StatementKind::Block, &"aes-128".parse().unwrap());
    let both = first_and(2).map(|v| statement.as_ref().unwrap().clone().with_circuit_version(v));
    let [first, second] = both.each_ref().map(halo2::circuit_digest);
    assert_eq!(first, second);
}

#[test]
#[ignore = "second tier"]
fn version_2_of_all_that_is_listed_is_no_worse_and_pinned() {
    use StatementKind::{Block, Excerpt, Key, Member, Openssl};
    let aes: Cipher = "aes-128".parse().unwrap();
    let mut statements = vec![
        Statement::aead(5, 21).unwrap(),
        Statement::mac(&aes, MacMode::Cmac, 5).unwrap(),
    ];
    statements.extend([Member, Excerpt, Openssl].map(|kind| Statement::new(kind, &aes).unwrap()));
    for row in Primitive::listed() {
        if let Some(cipher) = row.cipher() {
            statements.extend(
                [Block, Key]
                    .iter()
                    .flat_map(|&kind| Statement::new(kind, cipher)),
            );
        } else if let Primitive::Permutation(permutation) = row {
            statements.push(Statement::permutation(permutation));
        }
    }
    assert_no_worse_and_pinned(statements);
}
