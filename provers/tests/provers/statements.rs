use ark_bn254::Fr;
use keyproof_ciphers::modes::{Mac, MacMode};
use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::signals;
use keyproof_provers::groth16::{self, Curve};
use keyproof_provers::{Prover, Silent, Statement, StatementKind, Verifier};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{EXCERPT_SETUP, Folder, cipher, secret, text};

/// The tag's signals from the `mac` circuit, if it accepts these signals for the message.
fn circuit_tag(
    cipher: &Cipher,
    mode: MacMode,
    length: usize,
    message: Vec<Value>,
    key: &Value,
) -> Option<Vec<Value>> {
    let r1cs = R1cs::<Fr>::compile(
        &Statement::mac(cipher, mode, length as u64)
            .unwrap()
            .netlist()
            .unwrap(),
    )
    .unwrap();
    let witness = r1cs
        .witness(
            &[
                message,
                vec![0.into()],
                signals::split(cipher.key_domain(), key),
            ]
            .concat(),
        )
        .ok()?;
    r1cs.check(&witness).unwrap();
    Some(
        witness[1..=r1cs.outputs()]
            .iter()
            .copied()
            .map(Value::from_field)
            .collect(),
    )
}

#[test]
fn the_mac_circuit_has_no_free_padding_at_any_length() {
    let modes = [MacMode::Prefixed, MacMode::CbcMac, MacMode::Cmac];
    for cipher in [
        "lowmc-128-16-2-2",
        "lowmc-35-16-2-2",
        "lowmc-256-16-2-1",
        "mimc5-bn254",
    ]
    .map(cipher)
    {
        let (domain, key) = (cipher.block_domain(), Value::from(5));
        let keyed = cipher.with_key(&Key::new(key.clone())).unwrap();
        for (length, mode) in
            (0..=2 * domain.chunk_bytes()).flat_map(|length| modes.map(|mode| (length, mode)))
        {
            let Ok(tag) = Mac::tag(&keyed, mode, &text(length)) else {
                assert!(Statement::mac(&cipher, mode, length as u64).is_err());
                continue;
            };
            let mut message = Encryptor::message_signals(Edge::Packed, domain, &text(length));
            let found = circuit_tag(&cipher, mode, length, message.clone(), &key);
            assert_eq!(
                found,
                Some(signals::split(domain, &tag)),
                "{cipher} {mode} {length}"
            );
            let last = length % domain.chunk_bytes();
            if cipher.field().is_none() && last > 0 {
                *message.last_mut().unwrap() = Value::from_bits(8 * last + 1, |_| true);
                assert_eq!(circuit_tag(&cipher, mode, length, message, &key), None);
            }
        }
    }
}

#[test]
fn the_mac_circuit_matches_another_librarys_aes_tags() {
    let aes = cipher("aes-128");
    for (name, mode) in [("cmac", MacMode::Cmac), ("cbc-mac", MacMode::CbcMac)] {
        let file = std::fs::read(format!(
            "{}/../vectors/aes-128-{name}.json",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        let file: serde_json::Value = serde_json::from_slice(&file).unwrap();
        for vector in &file["vectors"].as_array().unwrap()[..4] {
            let [key, message, tag] = ["key", "message", "tag"]
                .map(|f| hex::decode(vector[f].as_str().unwrap()).unwrap());
            let signals = Encryptor::message_signals(Edge::Packed, aes.block_domain(), &message);
            let found = circuit_tag(
                &aes,
                mode,
                message.len(),
                signals,
                &Value::from_be_bytes(&key),
            );
            assert_eq!(found, Some(vec![Value::from_be_bytes(&tag)]));
        }
    }
}

#[test]
fn a_field_excerpt_cannot_hide_anything_above_its_bytes() {
    let mimc = cipher("mimc5-bn254");
    let netlist = Statement::new(StatementKind::Excerpt, &mimc)
        .unwrap()
        .netlist()
        .unwrap();
    let r1cs = R1cs::<Fr>::compile(&netlist).unwrap();
    let encrypt = |key: Value, block: u64| {
        mimc.with_key(&Key::new(key))
            .unwrap()
            .encrypt(&block.into())
            .unwrap()
    };
    let keystream = encrypt(encrypt(5.into(), 2), 3).to_field::<Fr>();
    let inputs = |plaintext: Fr, first_mask: u64| {
        let slot = |mask: u64| {
            [
                3.into(),
                Value::from_field(keystream + plaintext),
                mask.into(),
            ]
        };
        let slots = [first_mask].into_iter().chain([0; 19]).flat_map(slot);
        [1, 2]
            .map(Value::from)
            .into_iter()
            .chain(slots)
            .chain([0, 5].map(Value::from))
            .collect::<Vec<_>>()
    };
    let witness = r1cs.witness(&inputs(Fr::from(0xaabbcc), 0b010)).unwrap();
    assert_eq!(witness[2], Fr::from(0xbb00));
    assert_eq!(
        witness[3..=r1cs.outputs()],
        [Fr::from(0); 19],
        "hidden slots show nothing"
    );
    assert!(r1cs.witness(&inputs(Fr::from(-1), 1)).is_err());
    assert!(r1cs.witness(&inputs(Fr::from(1), 1 << 31)).is_err());
}

fn prove_excerpt(
    name: &str,
    setup: Option<&groth16::ProvingKey>,
    length: usize,
    range: std::ops::Range<usize>,
) {
    let (folder, secret, content) = (Folder::new(), secret(&cipher(name), 5), text(length));
    let file = folder.seal("s", &secret, &[b"before", &content, b"after"]);
    let prover = setup.into_iter().fold(Prover::new(), Prover::groth16);
    let proof = prover
        .excerpt(
            &file.unlock(&secret).unwrap(),
            1,
            range.start as u64..range.end as u64,
        )
        .unwrap();
    let key = setup.map(|setup| setup.verifying_key());
    let verified = key
        .iter()
        .fold(Verifier::new(), Verifier::groth16)
        .file(folder.path("s"))
        .verify(&proof);
    let disclosed = verified.unwrap().disclosed.unwrap();
    assert_eq!(
        (&disclosed.bytes[..], disclosed.name),
        (&content[range.clone()], None)
    );

    let bytes = proof.to_bytes();
    for hidden in content[..range.start]
        .windows(8)
        .chain(content[range.end..].windows(8))
    {
        assert_eq!(memchr::memmem::find(&bytes, hidden), None);
    }
}

#[test]
fn an_excerpt_may_end_anywhere_in_a_chunk_or_a_window() {
    for range in [0..1, 30..32, 31..62, 0..620, 1..621, 649..650] {
        prove_excerpt("mimc5-bn254", Some(&EXCERPT_SETUP), 650, range);
    }
}

#[test]
#[ignore = "second tier"]
fn bit_ciphers_prove_excerpts_on_both_systems() {
    let statement = Statement::new(StatementKind::Excerpt, &cipher("speedy")).unwrap();
    let setup = groth16::setup(&statement, Curve::Bn254, &Silent).unwrap();
    prove_excerpt("speedy", Some(&setup), 401, 29..401);
    prove_excerpt("aes-256", None, 201, 29..201);
}

proptest! {
    #![proptest_config(Config { cases: 5, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_excerpt_is_exact(start in 0usize..700, length in 1usize..700, after in 0usize..40) {
        prove_excerpt("mimc5-bn254", Some(&EXCERPT_SETUP), start + length + after, start..start + length);
    }
}
