//! The inputs that every implementation is given, with the answer that each must return.

use keyproof_ciphers::{Cipher, Domain, Key, Primitive, Value};
use num_bigint::BigUint;
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Error, Options, vectors};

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
pub struct Cases<'a> {
    cipher: &'a Cipher,
    options: &'a Options,
    known: Vec<Case>,
}

impl<'a> Cases<'a> {
    pub fn new(row: &Primitive, cipher: &'a Cipher, options: &'a Options) -> Result<Self, Error> {
        let known = vectors::known_answers(row, &options.vectors, |origin, vector| {
            Ok(Case {
                origin,
                key: vector.value("key", cipher.key_domain())?,
                plaintext: vector.value("plaintext", cipher.block_domain())?,
                ciphertext: vector.value("ciphertext", cipher.block_domain())?,
            })
        })?;
        Ok(Self {
            cipher,
            options,
            known,
        })
    }

    pub fn known_answers(&self) -> usize {
        self.known.len()
    }

    pub fn count(&self) -> usize {
        self.known.len() + EDGES.len() + self.options.random
    }

    /// The same cases each time. Random ones are made as they are needed, since there may be many.
    pub fn iter(&self) -> impl Iterator<Item = Result<Case, Error>> {
        let (cipher, seed) = (self.cipher, self.options.seed);
        let (keys, blocks) = (cipher.key_domain(), cipher.block_domain());
        let edges = (1..).zip(EDGES).map(move |(number, (key, plaintext))| {
            let origin = format!("edge case {number}");
            Case::computed(cipher, origin, key.value(keys), plaintext.value(blocks))
        });
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        let random = (1..=self.options.random).map(move |number| {
            let origin = format!("random input {number} of seed {seed}");
            let key = keys.sample(|bytes| generator.fill_bytes(bytes));
            let plaintext = blocks.sample(|bytes| generator.fill_bytes(bytes));
            Case::computed(cipher, origin, key, plaintext)
        });
        self.known
            .iter()
            .cloned()
            .map(Ok)
            .chain(edges)
            .chain(random)
    }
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
