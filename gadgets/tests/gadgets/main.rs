//! The gadgets against outside vectors, and their lowerings against forged witnesses.

mod arkworks;
mod cells;
mod chip;
mod legendre;
mod plonkish;
mod r1cs;
mod random;

use keyproof_ciphers::{Cipher, Value};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::signals;
use keyproof_gadgets::tuning::Tuning;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn json_vectors(name: &str) -> Vec<Json> {
    let path = format!("{}/../vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let file: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    file["vectors"].as_array().unwrap().clone()
}

/// Key, plaintext and ciphertext.
fn vectors(cipher: &Cipher) -> Vec<[Value; 3]> {
    let (key, block) = (cipher.key_domain(), cipher.block_domain());
    let fields = [("key", key), ("plaintext", block), ("ciphertext", block)];
    let parse =
        |v: &Json| fields.map(|(name, domain)| domain.parse(v[name].as_str().unwrap()).unwrap());
    json_vectors(cipher.name()).iter().map(parse).collect()
}

/// Encrypts `blocks` public plaintexts under one private key, all as packed signals.
fn packed_encryption(cipher: &Cipher, blocks: usize) -> Netlist {
    tuned_encryption(cipher, blocks, &Tuning::V1)
}

fn tuned_encryption(cipher: &Cipher, blocks: usize, tuning: &'static Tuning) -> Netlist {
    let mut net = Netlist::tuned("test", tuning);
    let plaintexts: Vec<_> = (0..blocks)
        .map(|_| signals::input(&mut net, cipher.block_domain()))
        .collect();
    net.end_public_inputs();
    let key = signals::input(&mut net, cipher.key_domain());
    let encryptor = Encryptor::new(cipher).unwrap();
    for plaintext in &plaintexts {
        let ciphertext = encryptor.encrypt(net.step("block"), &key, plaintext);
        signals::output(&mut net, &ciphertext);
    }
    net
}

/// The inputs and the outputs of `packed_encryption` for a vector repeated `blocks` times.
fn packed_vector(cipher: &Cipher, vector: &[Value; 3], blocks: usize) -> (Vec<Value>, Vec<Value>) {
    let block = |value| vec![signals::split(cipher.block_domain(), value); blocks].concat();
    let inputs = [
        block(&vector[1]),
        signals::split(cipher.key_domain(), &vector[0]),
    ]
    .concat();
    (inputs, block(&vector[2]))
}
