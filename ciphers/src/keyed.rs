use std::sync::Arc;

use crate::{Cipher, Error, Value};

/// What each cipher provides once it has its key. Inputs are already in range.
pub(crate) trait Engine: Send + Sync {
    fn encrypt(&self, plaintext: &Value) -> Value;

    fn decrypt(&self, ciphertext: &Value) -> Value;

    fn round_states(&self, _plaintext: &Value) -> Vec<Value> {
        Vec::new()
    }

    /// Encrypts blocks of `limbs` limbs each, least significant first, in place.
    fn encrypt_many(&self, limbs: usize, blocks: &mut [u64]) {
        encrypt_one_by_one(self, limbs, blocks);
    }
}

fn encrypt_one_by_one(engine: &(impl Engine + ?Sized), limbs: usize, blocks: &mut [u64]) {
    for block in blocks.chunks_exact_mut(limbs) {
        let ciphertext = engine.encrypt(&Value::from_limbs(block.to_vec()));
        block.copy_from_slice(&ciphertext.to_limbs(limbs));
    }
}

/// Gives a cipher its key.
pub(crate) type Keying = Box<dyn Fn(&Value) -> Box<dyn Engine> + Send + Sync>;

/// Round keys.
pub(crate) type Schedule = Vec<Value>;

/// A cipher with a readable reference for single blocks and a bitsliced path for many.
pub(crate) trait BitCipher: Send + Sync + 'static {
    fn schedule(&self, key: &Value) -> Schedule;

    /// The state after each round. The last is the ciphertext.
    fn round_states(&self, schedule: &Schedule, plaintext: &Value) -> Vec<Value>;

    fn decrypt(&self, schedule: &Schedule, ciphertext: &Value) -> Value;

    fn encrypt_batch(&self, schedule: &Schedule, blocks: &mut [u64]);
}

pub(crate) fn scheduled(cipher: &Arc<impl BitCipher>) -> Keying {
    let cipher = Arc::clone(cipher);
    Box::new(move |key| {
        Box::new(Scheduled {
            schedule: cipher.schedule(key),
            cipher: Arc::clone(&cipher),
        })
    })
}

struct Scheduled<C> {
    cipher: Arc<C>,
    schedule: Schedule,
}

impl<C: BitCipher> Engine for Scheduled<C> {
    fn encrypt(&self, plaintext: &Value) -> Value {
        self.round_states(plaintext).pop().unwrap_or_default()
    }

    fn decrypt(&self, ciphertext: &Value) -> Value {
        self.cipher.decrypt(&self.schedule, ciphertext)
    }

    fn round_states(&self, plaintext: &Value) -> Vec<Value> {
        self.cipher.round_states(&self.schedule, plaintext)
    }

    fn encrypt_many(&self, limbs: usize, blocks: &mut [u64]) {
        // A bitsliced pass costs the same however few blocks it holds.
        if blocks.len() <= 2 * limbs {
            encrypt_one_by_one(self, limbs, blocks);
        } else {
            self.cipher.encrypt_batch(&self.schedule, blocks);
        }
    }
}

/// A cipher with its round keys, from [`Cipher::with_key`]. They are wiped when it is dropped.
pub struct KeyedCipher {
    pub(crate) cipher: Cipher,
    pub(crate) engine: Box<dyn Engine>,
}

impl KeyedCipher {
    /// The cipher that this is a key for.
    pub fn cipher(&self) -> &Cipher {
        &self.cipher
    }

    /// Encrypts one block. Refuses a value outside the [`block_domain`](Cipher::block_domain).
    pub fn encrypt(&self, plaintext: &Value) -> Result<Value, Error> {
        self.cipher.block_domain().check(plaintext)?;
        Ok(self.engine.encrypt(plaintext))
    }

    /// Decrypts one block. Refuses a value outside the [`block_domain`](Cipher::block_domain).
    pub fn decrypt(&self, ciphertext: &Value) -> Result<Value, Error> {
        self.cipher.block_domain().check(ciphertext)?;
        Ok(self.engine.decrypt(ciphertext))
    }

    /// The state after each round of an encryption, for comparing implementations. It is empty
    /// for a cipher whose code does not expose its state.
    #[doc(hidden)]
    pub fn round_states(&self, plaintext: &Value) -> Result<Vec<Value>, Error> {
        self.cipher.block_domain().check(plaintext)?;
        Ok(self.engine.round_states(plaintext))
    }
}
