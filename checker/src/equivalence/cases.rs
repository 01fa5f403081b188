//! The inputs that every implementation is given, with the answer that each must return.

use keyproof_ciphers::{Cipher, Domain, Key, Value};
use num_bigint::BigUint;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Error, Options, VectorFile};

/// One encryption. Its key is test data, so reports show it.
#[derive(Clone)]
pub struct Case {
    pub origin: String,
    pub key: Value,
    pub plaintext: Value,
    pub ciphertext: Value,
}

impl Case {
    /// A case with no outside answer, so that the software's stands.
    pub fn computed(
        cipher: &Cipher,
        origin: String,
        key: Value,
        plaintext: Value,
    ) -> Result<Self, Error> {
        let keyed = cipher.with_key(&Key::new(key.clone()))?;
        Ok(Self {
            origin,
            ciphertext: keyed.encrypt(&plaintext)?,
            key,
            plaintext,
        })
    }
}

/// Known answers come first, so that a difference is shown on one of them if it can be.
pub struct Cases {
    pub all: Vec<Case>,
    pub known_answers: usize,
}

pub fn gather(cipher: &Cipher, options: &Options) -> Result<Cases, Error> {
    let built_in = VectorFile::built_in(cipher)?;
    let mut all = Vec::new();
    for file in options.vectors.iter().chain(&built_in) {
        if file.cipher().is_none_or(|own| own == cipher) {
            all.extend(file.cases(cipher)?);
        }
    }
    let known_answers = all.len();

    let (keys, blocks) = (cipher.key_domain(), cipher.block_domain());
    for (index, (key, plaintext)) in EDGES.into_iter().enumerate() {
        let origin = format!("edge case {}", index + 1);
        let (key, plaintext) = (key.value(keys), plaintext.value(blocks));
        all.push(Case::computed(cipher, origin, key, plaintext)?);
    }

    let mut generator = ChaCha8Rng::seed_from_u64(options.seed);
    for index in 0..options.random {
        let origin = format!("random input {} of seed {}", index + 1, options.seed);
        let key = keys.sample(|bytes| generator.fill_bytes(bytes));
        let plaintext = blocks.sample(|bytes| generator.fill_bytes(bytes));
        all.push(Case::computed(cipher, origin, key, plaintext)?);
    }
    Ok(Cases { all, known_answers })
}

#[derive(Clone, Copy)]
enum Edge {
    Zero,
    One,
    TopBit,
    /// All ones, or p - 1.
    Largest,
}

/// Keys and plaintexts. Single bits show a wrong order, and p - 1 a missing reduction.
const EDGES: [(Edge, Edge); 6] = [
    (Edge::Zero, Edge::Zero),
    (Edge::Largest, Edge::Largest),
    (Edge::Zero, Edge::Largest),
    (Edge::Largest, Edge::One),
    (Edge::One, Edge::TopBit),
    (Edge::TopBit, Edge::Zero),
];

impl Edge {
    fn value(self, domain: Domain) -> Value {
        let width = domain.bits();
        match (self, domain) {
            (Self::Zero, _) => Value::from(0),
            (Self::One, _) => Value::from(1),
            (Self::TopBit, _) => Value::from_bits(width, |index| index == width - 1),
            (Self::Largest, Domain::Bits(_)) => Value::from_bits(width, |_| true),
            (Self::Largest, Domain::Field(field)) => {
                Value::from(&(BigUint::from(&field.modulus()) - 1u8))
            }
        }
    }
}
