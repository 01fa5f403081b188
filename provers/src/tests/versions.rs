//! Circuit versions side by side, with the version 2 that only tests have.

use keyproof_ciphers::{Cipher, Key};

use super::Archive;
use crate::groth16::{self, Curve, VerifyingKey};
use crate::systems::halo2;
use crate::{CircuitVersion, Proof, Prover, Silent, Statement, StatementKind, System, Verifier};

fn versions() -> [CircuitVersion; 2] {
    [1, 2].map(|number| CircuitVersion::new(number).unwrap())
}

/// The same file, saying that it is of the other version.
fn relabelled(proof: &Proof) -> Option<Proof> {
    let mut bytes = proof.to_bytes();
    bytes[18] ^= 3;
    Proof::from_bytes(&bytes).ok()
}

#[test]
fn a_version_shapes_the_planner_and_the_layout() {
    let statement = Statement::new(StatementKind::Block, &"lowmc-16-16-4-3".parse().unwrap());
    let [first, second] =
        versions().map(|v| statement.as_ref().unwrap().clone().with_circuit_version(v));
    let r1cs = |statement: &Statement| statement.r1cs(System::Halo2).unwrap().size();
    assert_ne!(r1cs(&first), r1cs(&second));
    assert_ne!(
        halo2::circuit_digest(&first),
        halo2::circuit_digest(&second)
    );
    assert!(CircuitVersion::new(3).is_err() && CircuitVersion::new(0).is_err());
}

#[test]
fn proofs_of_both_versions_verify_and_neither_passes_for_the_other() {
    // Ten bytes are one window in either version, so only the version's own binding can fail them.
    for (cipher, system, end, windows) in [
        ("mimc", System::Halo2, 10, [1, 1]),
        ("aes-128", System::Vole, 10, [1, 1]),
        ("aes-128", System::Vole, 100, [1, 2]),
    ] {
        let archive = Archive::new(cipher, &[100]);
        let unlocked = archive.file.unlock(&archive.secret).unwrap();
        let verifier = || Verifier::new().source(archive.source.clone());
        for (at, version) in versions().into_iter().enumerate() {
            let prover = Prover::new().system(system).circuit_version(version);
            let proof = prover.excerpt(&unlocked, 0, 0..end).unwrap();
            let proof = Proof::from_bytes(&proof.to_bytes()).unwrap();
            assert_eq!(proof.statement().circuit_version(), version.number());
            assert_eq!(proof.window_count(), windows[at]);
            verifier().verify(&proof).unwrap();
            assert!(
                verifier()
                    .circuit_version(versions()[1 - at])
                    .verify(&proof)
                    .is_err()
            );
            assert!(relabelled(&proof).is_none_or(|other| verifier().verify(&other).is_err()));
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
    let setups = versions().map(|version| {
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
            .circuit_version(versions()[1 - at])
            .groth16(setup);
        let proof = prover.block(&cipher, &key, &7.into()).unwrap();
        assert_eq!(proof.statement().circuit_version(), versions()[at].number());
        verdict(&setup.verifying_key(), &proof).unwrap();
        let other = setups[1 - at].verifying_key();
        assert!(verdict(&other, &proof).is_err());
        assert!(verdict(&other, &relabelled(&proof).unwrap()).is_err());

        // A key that names no circuit is of version 1 unless the verifier says otherwise.
        let json = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&json, setup.verifying_key().to_snarkjs()).unwrap();
        assert_eq!(
            verdict(&VerifyingKey::read(&json).unwrap(), &proof).is_ok(),
            at == 0
        );
    }
}
