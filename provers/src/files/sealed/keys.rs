//! From a user's secret to the file key, and from that to the tag and the members' keys.
//!
//! Every input to the cipher is a hash of public data, in a domain of its own. So no hash is ever
//! proved, and no answer to one question answers another.

use std::io::Read;

use argon2::{Algorithm, Argon2, Params, Version};
use keyproof_ciphers::{Cipher, Domain, Key, KeyedCipher, Value};
use zeroize::Zeroizing;

use super::{Header, Part};
use crate::files::encoding::{Reader, derive_value};
use crate::{Error, FileKind, Passphrase};

/// A tag of one 128-bit block would let a sealer find two keys for it in 2^64 steps.
const TAG_BITS: usize = 250;

/// What Argon2id spends on a passphrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassphraseCost {
    /// Memory, in KiB.
    pub memory_kib: u32,
    /// Passes over it.
    pub passes: u32,
    /// Lanes.
    pub lanes: u32,
}

impl PassphraseCost {
    /// RFC 9106's choice for when memory is limited.
    pub(super) const STANDARD: Self = Self {
        memory_kib: 1 << 16,
        passes: 3,
        lanes: 4,
    };

    pub(super) fn read(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
        let cost = Self {
            memory_kib: reader.bounded::<4>("Argon2's memory in KiB", 1 << 20)? as u32,
            passes: reader.bounded::<4>("Argon2's number of passes", 16)? as u32,
            lanes: reader.bounded::<4>("Argon2's number of lanes", 16)? as u32,
        };
        cost.params().map(|_| cost)
    }

    fn params(self) -> Result<Params, Error> {
        Params::new(self.memory_kib, self.passes, self.lanes, Some(32)).map_err(argon2_refused)
    }
}

fn argon2_refused(error: argon2::Error) -> Error {
    FileKind::Sealed.malformed(format!("Argon2 refuses its costs: {error}"))
}

impl Header {
    pub(super) fn file_key_from_key(&self, key: &Key) -> Key {
        let bytes = Zeroizing::new(key.expose().to_be_bytes(self.cipher.key_domain().bytes()));
        self.file_key("keyproof 1 file key from key", &bytes)
    }

    pub(super) fn file_key_from_passphrase(
        &self,
        cost: PassphraseCost,
        passphrase: &Passphrase,
    ) -> Result<Key, Error> {
        let params = cost.params()?;
        let mut memory = Zeroizing::new(Vec::new());
        if memory.try_reserve_exact(params.block_count()).is_err() {
            return Err(Error::Usage(format!(
                "the passphrase needs {} MiB of memory, and there is not that much",
                cost.memory_kib >> 10
            )));
        }
        memory.resize(params.block_count(), argon2::Block::default());
        let mut stretched = Zeroizing::new([0; 32]);
        Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
            .hash_password_into_with_memory(
                passphrase.0.as_bytes(),
                &self.salt,
                &mut *stretched,
                &mut *memory,
            )
            .map_err(argon2_refused)?;
        Ok(self.file_key("keyproof 1 file key from passphrase", &*stretched))
    }

    fn file_key(&self, purpose: &str, secret: &[u8]) -> Key {
        let fields = [secret, &self.salt, self.cipher.name().as_bytes()];
        Key::new(derive_value(purpose, &fields, self.cipher.key_domain()))
    }

    /// The blocks that the file key encrypts to give a member's key.
    pub(crate) fn member_key_inputs(&self, member: usize) -> Vec<Value> {
        let input = |block: usize| {
            let fields = [&self.salt[..], &number(member), &number(block)];
            derive_value(
                "keyproof 1 member key input",
                &fields,
                self.cipher.block_domain(),
            )
        };
        (0..member_key_blocks(&self.cipher)).map(input).collect()
    }

    /// The encrypted blocks, the first lowest, cut to the key's width.
    pub(crate) fn member_key(&self, file_key: &KeyedCipher, member: usize) -> Result<Key, Error> {
        let mut blocks = encrypt_all(file_key, &self.member_key_inputs(member))?;
        let n = self.cipher.block_domain().bits();
        Ok(Key::new(match self.cipher.key_domain() {
            Domain::Bits(width) => Value::from_bits(width, |i| blocks[i / n].bit(i % n)),
            Domain::Field(_) => blocks.remove(0),
        }))
    }

    pub(crate) fn nonce(&self, member: usize, part: Part) -> Value {
        let purpose = match part {
            Part::Name => "keyproof 1 name nonce",
            Part::Content => "keyproof 1 content nonce",
        };
        derive_value(
            purpose,
            &[&self.salt, &number(member)],
            self.cipher.block_domain(),
        )
    }
}

fn number(integer: usize) -> [u8; 4] {
    (integer as u32).to_be_bytes()
}

pub(crate) fn tag_blocks(cipher: &Cipher) -> usize {
    TAG_BITS.div_ceil(cipher.block_domain().bits())
}

pub(crate) fn member_key_blocks(cipher: &Cipher) -> usize {
    cipher
        .key_domain()
        .bits()
        .div_ceil(cipher.block_domain().bits())
}

/// The blocks whose encryption commits a key to `subject`, such as a whole header.
pub(crate) fn tag_inputs(cipher: &Cipher, subject: &[u8]) -> Vec<Value> {
    let input = |block| {
        derive_value(
            "keyproof 1 tag input",
            &[subject, &number(block)],
            cipher.block_domain(),
        )
    };
    (0..tag_blocks(cipher)).map(input).collect()
}

pub(crate) fn encrypt_all(keyed: &KeyedCipher, blocks: &[Value]) -> Result<Vec<Value>, Error> {
    blocks
        .iter()
        .map(|block| Ok(keyed.encrypt(block)?))
        .collect()
}
