use std::str::FromStr;

use ark_ff::PrimeField;
use keyproof_ciphers::mimc::{Feistel, Instance};
use keyproof_ciphers::modes::{Mac, MacMode};
use keyproof_ciphers::{Cipher, Key};
use serde_json::Value as Json;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../vectors");

pub fn vectors(name: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(format!("{FOLDER}/{name}.json")).unwrap();
    let vectors = Json::from_str(&text).unwrap()["vectors"].clone();
    assert_eq!(vectors.as_array().unwrap().len(), 12);
    vectors.as_array().unwrap().clone()
}

fn element<F: PrimeField>(json: &Json) -> F {
    F::from_str(json.as_str().unwrap()).ok().unwrap()
}

fn elements<F: PrimeField>(json: &Json) -> Vec<F> {
    json.as_array().unwrap().iter().map(element).collect()
}

#[test]
fn every_cipher_file_encrypts_and_decrypts() {
    let mut files = 0;
    for entry in std::fs::read_dir(FOLDER).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let Ok(cipher) = name.parse::<Cipher>() else {
            continue;
        };
        files += 1;
        for vector in vectors(name) {
            let text = |field: &str| vector[field].as_str().unwrap();
            let block = cipher.block_domain();
            let key = Key::new(cipher.key_domain().parse(text("key")).unwrap());
            let keyed = cipher.with_key(&key).unwrap();
            let ciphertext = keyed
                .encrypt(&block.parse(text("plaintext")).unwrap())
                .unwrap();
            assert_eq!(block.format(&ciphertext), text("ciphertext"), "{name}");
            let plaintext = keyed.decrypt(&ciphertext).unwrap();
            assert_eq!(block.format(&plaintext), text("plaintext"), "{name}");
        }
    }
    assert!(
        files >= 16 + 3 + 4 + 2 + 3,
        "only {files} files were understood"
    );
}

fn check_hash<F: PrimeField>(instance: Instance, name: &str) {
    let mimc = instance.over::<F>().unwrap();
    for v in vectors(name) {
        let digest = mimc.hash(element(&v["key"]), &elements(&v["inputs"]));
        assert_eq!(digest, element(&v["output"]), "{name}");
    }
}

#[test]
fn mimc_hashes_match_gnark_and_circomlib() {
    check_hash::<ark_bn254::Fr>(Instance::MIMC7_BN254, "mimc7-bn254-hash");
    check_hash::<ark_bn254::Fr>(Instance::MIMC5_BN254, "mimc5-bn254-hash");
    check_hash::<ark_bls12_381::Fr>(Instance::MIMC5_BLS12_381, "mimc5-bls12-381-hash");
}

#[test]
fn feistel_and_sponge_match_circomlib() {
    let feistel = Feistel::circomlib();
    for v in vectors("mimcsponge-bn254-feistel") {
        let pair = |field: &str| <[_; 2]>::try_from(elements(&v[field])).unwrap();
        let key = element(&v["key"]);
        assert_eq!(feistel.permute(key, pair("input")), pair("output"));
        assert_eq!(feistel.invert(key, pair("output")), pair("input"));
    }
    for v in vectors("mimcsponge-bn254-hash") {
        let expected = elements(&v["outputs"]);
        let outputs = feistel.sponge(element(&v["key"]), &elements(&v["inputs"]), expected.len());
        assert_eq!(outputs, expected);
    }
}

#[test]
fn aes_macs_match_another_library() {
    for (name, mode) in [
        ("aes-128-cmac", MacMode::Cmac),
        ("aes-128-cbc-mac", MacMode::CbcMac),
    ] {
        for v in vectors(name) {
            let bytes = |field: &str| hex::decode(v[field].as_str().unwrap()).unwrap();
            let tag = Mac::tag(
                &crate::keyed("aes-128", &bytes("key")),
                mode,
                &bytes("message"),
            );
            assert_eq!(tag.unwrap().to_be_bytes(16), bytes("tag"), "{name}");
        }
    }
}
