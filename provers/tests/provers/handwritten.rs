//! A second sealer, written from `docs/formats.md`, that will write anything.

use keyproof_ciphers::{Cipher, Domain, Key, KeyedCipher, Value};
use num_bigint::BigUint;

pub struct Sealer {
    pub cipher: Cipher,
    pub salt: [u8; 32],
    pub file_key: KeyedCipher,
    /// Added to every plaintext chunk of a field cipher, above its 31 bytes.
    pub high_bits: u8,
}

pub fn string(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_be_bytes(), bytes].concat()
}

fn derive(purpose: &str, fields: &[&[u8]], domain: Domain) -> Value {
    let mut hasher = blake3::Hasher::new_derive_key(&format!("keyproof 1 {purpose}"));
    fields
        .iter()
        .for_each(|field| _ = hasher.update(&string(field)));
    let mut bytes = vec![
        0;
        if let Domain::Bits(bits) = domain {
            bits / 8
        } else {
            64
        }
    ];
    hasher.finalize_xof().fill(&mut bytes);
    domain.reduce(&Value::from_be_bytes(&bytes))
}

impl Sealer {
    pub fn new(cipher: &Cipher, user_key: u64) -> Self {
        let (salt, domain) = ([7; 32], cipher.key_domain());
        let user_key = Value::from(user_key).to_be_bytes(domain.bytes());
        let key = derive(
            "file key from key",
            &[&user_key, &salt, cipher.name().as_bytes()],
            domain,
        );
        Self {
            file_key: cipher.with_key(&Key::new(key)).unwrap(),
            cipher: cipher.clone(),
            salt,
            high_bits: 0,
        }
    }

    pub fn member_key_input(&self, member: u32, block: u32) -> Value {
        let fields = [&self.salt[..], &member.to_be_bytes(), &block.to_be_bytes()];
        derive("member key input", &fields, self.cipher.block_domain())
    }

    pub fn member_key(&self, member: u32) -> Key {
        let (n, k) = (
            self.cipher.block_domain().bits(),
            self.cipher.key_domain().bits(),
        );
        let block = |i: usize| {
            self.file_key
                .encrypt(&self.member_key_input(member, i as u32))
                .unwrap()
        };
        let blocks: Vec<Value> = (0..k.div_ceil(n)).map(block).collect();
        Key::new(Value::from_bits(k, |i| blocks[i / n].bit(i % n)))
    }

    fn encrypt(&self, member: u32, purpose: &str, bytes: &[u8]) -> Vec<u8> {
        let (domain, key) = (
            self.cipher.block_domain(),
            self.cipher.with_key(&self.member_key(member)).unwrap(),
        );
        let nonce = BigUint::from(&derive(
            purpose,
            &[&self.salt, &member.to_be_bytes()],
            domain,
        ));
        let chunk = |(i, chunk): (usize, &[u8])| {
            let keystream = key
                .encrypt(&domain.reduce(&(&(&nonce + i)).into()))
                .unwrap();
            let plaintext: BigUint =
                BigUint::from(&domain.read_chunk(chunk)) + (BigUint::from(self.high_bits) << 248);
            let sum = domain
                .add(&(&plaintext).into(), &keystream)
                .to_be_bytes(domain.bytes());
            if self.cipher.field().is_some() {
                sum
            } else {
                sum[..chunk.len()].to_vec()
            }
        };
        bytes
            .chunks(domain.chunk_bytes())
            .enumerate()
            .flat_map(chunk)
            .collect()
    }

    pub fn seal(&self, members: &[(&[u8], &[u8])]) -> Vec<u8> {
        let mut file = [
            b"KEYPROOF-SEAL\0\0\x01",
            &string(self.cipher.name().as_bytes())[..],
            &self.salt,
            &[0],
        ]
        .concat();
        file.extend((members.len() as u32).to_be_bytes());
        let mut body = Vec::new();
        for (member, (name, content)) in (0..).zip(members) {
            file.extend((name.len() as u16).to_be_bytes());
            file.extend((content.len() as u64).to_be_bytes());
            body.extend(self.encrypt(member, "name nonce", name));
            body.extend(self.encrypt(member, "content nonce", content));
        }
        self.finish(&file, &body)
    }

    /// The file with this header, up to its digest, and this body.
    pub fn finish(&self, start: &[u8], body: &[u8]) -> Vec<u8> {
        let mut file = [start, blake3::hash(body).as_bytes()].concat();
        let (domain, header) = (self.cipher.block_domain(), file.clone());
        for block in 0..250u32.div_ceil(domain.bits() as u32) {
            let input = derive("tag input", &[&header, &block.to_be_bytes()], domain);
            file.extend(
                self.file_key
                    .encrypt(&input)
                    .unwrap()
                    .to_be_bytes(domain.bytes()),
            );
        }
        [&file, body].concat()
    }
}
