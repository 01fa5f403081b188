//! Groth16's keys, in our own formats.

use std::process::Command;
use std::sync::LazyLock;

use keyproof::ciphers::Key;
use keyproof::gadgets::boolean::Circuit;
use keyproof::provers::groth16::{self, Curve, ProvingKey, VerifyingKey};
use keyproof::provers::{Error, Input, Proof, Prover, Silent, Statement, Verifier};

use crate::handwritten::string;
use crate::sample::{Cutter, Sample};
use crate::{Folder, fuzz, unless_malformed};

/// One AND, whose keys are a few points.
pub static CIRCUIT: LazyLock<Circuit> =
    LazyLock::new(|| Circuit::from_bristol("1 3\n2 1 1\n1 1\n2 1 0 1 2 AND").unwrap());

pub fn setup(curve: Curve) -> ProvingKey {
    groth16::setup(&Statement::circuit(&CIRCUIT, &[0]).unwrap(), curve, &Silent).unwrap()
}

pub fn prove_circuit(key: &ProvingKey) -> Result<Proof, Error> {
    let inputs = [Input::Secret(Key::new(1.into())), Input::Public(1.into())];
    Prover::new().groth16(key).circuit(&CIRCUIT, &inputs)
}

/// Runs a test again with a cache of its own, where each proving key that passes leaves an entry.
/// It is true in the first process, which has no more to do.
pub fn ran_with_own_cache(test: &str) -> bool {
    const MARK: &str = "KEYPROOF_FUZZ_OWN_CACHE";
    if std::env::var_os(MARK).is_some() {
        return false;
    }
    let (folder, mut command) = (
        Folder::new(),
        Command::new(std::env::current_exe().unwrap()),
    );
    command.env(MARK, "").env("KEYPROOF_CACHE", folder.path(""));
    let output = command.args([test, "--exact"]).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
    true
}

fn cut(bytes: &[u8]) -> Sample {
    let mut file = Cutter::new(bytes);
    let size = if file.statement().0 == 1 { 96 } else { 64 };
    for group in [1, 2, 1, 1, 1, 1, 2, 1, 1] {
        if file.left() > 0 {
            (0..file.integer(4)).for_each(|_| file.bytes(group * size));
        }
    }
    file.bytes(file.left());
    file.finish()
}

/// The key of the one AND, which claims to be for another statement.
fn relabelled(key: &[u8], statement: &[&[u8]]) -> Vec<u8> {
    let interface = string(b"circuit").len() + 32 + (2 + 2 * 3) + (2 + 2);
    [&key[..19], &statement.concat(), &key[19 + interface..]].concat()
}

fn with_digest(key: &[u8]) -> Vec<u8> {
    let body = &key[..key.len().saturating_sub(32)];
    [body, blake3::hash(body).as_bytes()].concat()
}

#[test]
fn a_verifying_key_has_one_encoding() {
    let [bls, bn] = [Curve::Bls12_381, Curve::Bn254].map(|c| setup(c).verifying_key().to_bytes());
    let names = ["mac", "aes-128", "cmac"].map(|name| string(name.as_bytes()));
    let mac = relabelled(&bn, &[&names.concat(), &16u64.to_be_bytes()]);
    let folder = Folder::new();
    fuzz(&[bls, bn, mac].map(|key| cut(&key)), |_, bytes| {
        let key = unless_malformed(VerifyingKey::read(folder.write("vk", bytes)));
        key.inspect(|key| assert_eq!(key.to_bytes(), bytes))
            .is_some()
    });
}

#[test]
fn a_proving_key_has_one_encoding_and_makes_no_false_proof() {
    if ran_with_own_cache("setups::a_proving_key_has_one_encoding_and_makes_no_false_proof") {
        return;
    }
    let (folder, key) = (Folder::new(), setup(Curve::Bn254).to_bytes());
    let read =
        |bytes: &[u8]| unless_malformed(ProvingKey::read(folder.write("pk", bytes), &Silent));
    fuzz(&[cut(&key)], |_, bytes| {
        let redigested = with_digest(bytes);
        assert!(bytes == redigested || read(bytes).is_none());
        read(&redigested).is_some_and(|key| {
            assert_eq!(key.to_bytes(), redigested);
            prove_circuit(&key).is_ok_and(|proof| {
                let verifying = key.verifying_key();
                let verifier = Verifier::new().groth16(&verifying).circuit(&CIRCUIT);
                verifier.verify(&proof).unwrap();
                true
            })
        })
    });
}

/// Each of these would take minutes and gigabytes to compile, or be refused as too large.
#[test]
fn a_small_proving_key_cannot_have_a_large_circuit_built() {
    if ran_with_own_cache("setups::a_small_proving_key_cannot_have_a_large_circuit_built") {
        return;
    }
    let (folder, key) = (Folder::new(), setup(Curve::Bn254).to_bytes());
    let [block, mac, mode] = ["block", "mac", "prefixed"].map(|name| string(name.as_bytes()));
    let statements: [&[&[u8]]; 4] = [
        &[&block, &string(b"lowmc-2048-2048-682-64")],
        &[
            &mac,
            &string(b"lowmc-256-128-63-14"),
            &mode,
            &8192u64.to_be_bytes(),
        ],
        &[
            &mac,
            &string(b"mimc5-bn254"),
            &mode,
            &126_976u64.to_be_bytes(),
        ],
        &[&string(b"aead"), &[0; 8], &4096u64.to_be_bytes()],
    ];
    for statement in statements {
        // Had it been compiled, the key would have been found to be of the wrong size.
        let path = folder.write("pk", with_digest(&relabelled(&key, statement)));
        let key = ProvingKey::read(path, &Silent).unwrap();
        let refusal = prove_circuit(&key).unwrap_err().to_string();
        assert!(refusal.contains("for another circuit"), "{refusal}");
    }
}
