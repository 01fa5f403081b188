use keyproof_ciphers::modes::{Counter, Mac, MacMode};
use keyproof_ciphers::{Domain, KeyedCipher, Value};
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::keyed;

const CIPHERS: [&str; 6] = [
    "aes-256",
    "lowmc-256-128-63-2",
    "lowmc-129-129-43-4",
    "lowmc-20-20-6-2",
    "speedy-2-192",
    "mimc5-bn254",
];

fn order(domain: Domain) -> BigUint {
    match domain {
        Domain::Bits(width) => BigUint::from(1u8) << width,
        Domain::Field(field) => (&field.modulus()).into(),
    }
}

/// Counter mode from its definition, a block at a time.
fn reference(keyed: &KeyedCipher, nonce: &BigUint, message: &[u8]) -> Vec<u8> {
    let domain = keyed.cipher().block_domain();
    let mut output = Vec::new();
    for (i, chunk) in message.chunks(domain.chunk_bytes()).enumerate() {
        let keystream = keyed
            .encrypt(&(&((nonce + i) % order(domain))).into())
            .unwrap();
        let sum = domain.add(&domain.read_chunk(chunk), &keystream);
        match domain {
            Domain::Bits(_) => output.extend(&sum.to_be_bytes(domain.chunk_bytes())[..chunk.len()]),
            Domain::Field(_) => output.extend(sum.to_be_bytes(32)),
        }
    }
    output
}

#[test]
fn counter_mode_carries_and_wraps_across_tasks() {
    for name in CIPHERS {
        let keyed = keyed(name, b"key");
        let domain = keyed.cipher().block_domain();
        let message: Vec<u8> = (0..4200 * domain.chunk_bytes() + 1)
            .map(|i| i as u8)
            .collect();
        for nonce in [
            order(domain) - 700u32,
            BigUint::from(u64::MAX - 4100) % order(domain),
        ] {
            let mut data = message.clone();
            Counter::new(&keyed, (&nonce).into())
                .unwrap()
                .encrypt(0, &mut data);
            assert!(data == reference(&keyed, &nonce, &message), "{name}");
        }
    }
}

#[test]
fn plain_cbc_mac_extends_and_the_prefixed_mode_does_not() {
    let keyed = keyed("speedy-7-192", b"key");
    let message = [7; 24];
    for (mode, extends) in [(MacMode::CbcMac, true), (MacMode::Prefixed, false)] {
        let tag = Mac::tag(&keyed, mode, &message).unwrap();
        let glue = Domain::Bits(192).add(&tag, &Value::from_be_bytes(&message));
        let longer = [&message[..], &glue.to_be_bytes(24)].concat();
        assert_eq!(Mac::tag(&keyed, mode, &longer).unwrap() == tag, extends);
    }
    let tag = |message: &[u8]| Mac::tag(&keyed, MacMode::Prefixed, message);
    assert_ne!(tag(b"a"), tag(b"a\0"));
    assert!(Mac::tag(&keyed, MacMode::CbcMac, &[0; 25]).is_err());
    assert!(Mac::tag(&keyed, MacMode::CbcMac, &[]).is_err());
    assert!(
        Mac::new(&keyed, MacMode::Prefixed, 1)
            .unwrap()
            .finish()
            .is_err()
    );
}

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn counter_mode_round_trips_from_any_chunk(
        name in prop::sample::select(&CIPHERS[..]), key: [u8; 16], first in 0u64..1000,
        message in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let keyed = keyed(name, &key);
        let counter = Counter::new(&keyed, 5.into())?;
        let mut data = message.clone();
        counter.encrypt(first, &mut data);
        prop_assert_eq!(&data, &reference(&keyed, &(first + 5).into(), &message));
        counter.decrypt(first, &mut data, message.len());
        prop_assert_eq!(data, message);
    }

    #[test]
    fn the_prefixed_mac_follows_its_definition_in_any_pieces(
        name in prop::sample::select(&CIPHERS[..]), piece in 1usize..70,
        message in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        let keyed = keyed(name, b"key");
        let domain = keyed.cipher().block_domain();
        let mut expected = keyed.encrypt(&(message.len() as u64).into())?;
        for chunk in message.chunks(domain.chunk_bytes()) {
            expected = keyed.encrypt(&domain.add(&expected, &domain.read_chunk(chunk)))?;
        }
        let mut mac = Mac::new(&keyed, MacMode::Prefixed, message.len() as u64)?;
        message.chunks(piece).for_each(|piece| mac.update(piece));
        prop_assert_eq!(mac.finish()?, expected);
    }
}
