//! The software ciphers against outside vectors, and their modes against their definitions.

mod lightweight;
mod modes;
mod parameters;
mod rounds;
mod vectors;

use keyproof_ciphers::{Cipher, Key, KeyedCipher, Value};
use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn keyed(name: &str, key: &[u8]) -> KeyedCipher {
    let cipher: Cipher = name.parse().unwrap();
    let key = cipher.key_domain().reduce(&Value::from_be_bytes(key));
    cipher.with_key(&Key::new(key)).unwrap()
}
