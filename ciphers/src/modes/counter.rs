use num_bigint::BigUint;
use rayon::prelude::*;
use zeroize::Zeroizing;

use crate::slicing::BATCH;
use crate::{Domain, Error, KeyedCipher, Value};

/// The chunks in one parallel task of a bit cipher.
const TASK_CHUNKS: usize = 8 * BATCH;

/// Counter mode: chunk i is added to the encryption of nonce + i. It gives no integrity.
///
/// Under one key no sum nonce + i may be used twice, so the nonces of two messages must lie
/// further apart than the messages are long. Draw them at random: 0, 1, 2 and so on are not safe.
///
/// A bit cipher XORs, so its ciphertext is as long as its plaintext. A field cipher adds, and
/// stores a 32-byte element for each 31-byte chunk. Long inputs use all cores.
pub struct Counter<'a> {
    keyed: &'a KeyedCipher,
    domain: Domain,
    nonce: Value,
}

impl<'a> Counter<'a> {
    /// The stream that starts at `nonce`.
    pub fn new(keyed: &'a KeyedCipher, nonce: Value) -> Result<Self, Error> {
        super::chunk_bytes(keyed.cipher())?;
        let domain = keyed.cipher().block_domain();
        domain.check(&nonce)?;
        Ok(Self {
            keyed,
            domain,
            nonce,
        })
    }

    /// The cipher's input for a chunk: nonce + `index`, modulo 2^n or p.
    #[doc(hidden)]
    pub fn input(domain: Domain, nonce: &Value, index: u64) -> Value {
        domain.reduce(&Value::from(&(BigUint::from(nonce) + index)))
    }

    /// The length of the ciphertext of `length` bytes under a cipher with this block domain. It
    /// saturates at `u64::MAX`.
    pub fn ciphertext_length(domain: Domain, length: u64) -> u64 {
        match domain {
            Domain::Bits(_) => length,
            Domain::Field(_) => {
                let chunks = length.div_ceil(domain.chunk_bytes() as u64);
                chunks.saturating_mul(domain.bytes() as u64)
            }
        }
    }

    /// Encrypts `data`, which starts at chunk `first` of the stream.
    pub fn encrypt(&self, first: u64, data: &mut Vec<u8>) {
        if let Domain::Bits(_) = self.domain {
            return self.xor_keystream(first, data);
        }
        let sizes = (self.domain.chunk_bytes(), self.domain.bytes());
        *data = self.map_chunks(first, data, sizes, |chunk, keystream| {
            let chunk = self.domain.read_chunk(chunk);
            self.domain.add(&chunk, keystream)
        });
    }

    /// Decrypts `data`, which starts at chunk `first` of the stream, and keeps at most `length`
    /// bytes. Give the plaintext's length, since a field cipher pads its last chunk with zeros.
    ///
    /// It takes any input: a field cipher keeps the low 248 bits of each difference.
    pub fn decrypt(&self, first: u64, data: &mut Vec<u8>, length: usize) {
        match self.domain {
            Domain::Bits(_) => self.xor_keystream(first, data),
            Domain::Field(_) => {
                let sizes = (self.domain.bytes(), self.domain.chunk_bytes());
                *data = self.map_chunks(first, data, sizes, |element, keystream| {
                    self.domain
                        .subtract(&Value::from_be_bytes(element), keystream)
                });
            }
        }
        data.truncate(length);
    }

    fn map_chunks(
        &self,
        first: u64,
        data: &[u8],
        (input_size, output_size): (usize, usize),
        combine: impl Fn(&[u8], &Value) -> Value + Sync,
    ) -> Vec<u8> {
        let start = Self::input(self.domain, &self.nonce, first);
        let mut outputs = vec![0; data.len().div_ceil(input_size) * output_size];
        let chunks = data
            .par_chunks(input_size)
            .zip(outputs.par_chunks_mut(output_size));
        chunks
            .enumerate()
            .with_min_len(16)
            .for_each(|(index, (input, output))| {
                let counter = self.domain.add(&start, &Value::from(index as u64));
                let keystream = self.keyed.engine.encrypt(&counter);
                output.copy_from_slice(&combine(input, &keystream).to_be_bytes(output_size));
            });
        outputs
    }

    fn xor_keystream(&self, first: u64, data: &mut [u8]) {
        let (width, chunk_bytes) = (self.domain.bits(), self.domain.chunk_bytes());
        let limbs = width.div_ceil(64);
        let longest = data.len().div_ceil(chunk_bytes).min(TASK_CHUNKS);
        let start = Self::input(self.domain, &self.nonce, first);
        data.par_chunks_mut(TASK_CHUNKS * chunk_bytes)
            .enumerate()
            .for_each_init(
                || Zeroizing::new(vec![0; longest * limbs].into_boxed_slice()),
                |buffer, (task, data)| {
                    let blocks = &mut buffer[..data.len().div_ceil(chunk_bytes) * limbs];
                    let counter = Self::input(self.domain, &start, (task * TASK_CHUNKS) as u64);
                    fill_counters(&counter, width, blocks);
                    self.keyed.engine.encrypt_many(limbs, blocks);
                    xor_big_endian(data, blocks, chunk_bytes, limbs);
                },
            );
    }
}

/// Writes `start`, `start` + 1 and so on, modulo 2^`width`, one limb position at a time.
fn fill_counters(start: &Value, width: usize, blocks: &mut [u64]) {
    let limbs = width.div_ceil(64);
    // The low limb wraps at most once in a task, and the others change only then.
    let wrapped = Value::from(&(BigUint::from(start) + (BigUint::from(1u8) << 64)));
    for limb in 0..limbs {
        let mask = u64::MAX >> (64 * (limb + 1)).saturating_sub(width);
        let (low, before, after) = (start.limb(0), start.limb(limb), wrapped.limb(limb));
        for (index, block) in (0..).zip(blocks.chunks_exact_mut(limbs)) {
            block[limb] = mask
                & match low.overflowing_add(index) {
                    (sum, _) if limb == 0 => sum,
                    (_, false) => before,
                    (_, true) => after,
                };
        }
    }
}

fn xor_big_endian(data: &mut [u8], blocks: &[u64], chunk_bytes: usize, limbs: usize) {
    for (chunk, block) in data.chunks_mut(chunk_bytes).zip(blocks.chunks_exact(limbs)) {
        if chunk.len() == 8 * limbs {
            for (word, limb) in chunk.as_chunks_mut().0.iter_mut().zip(block.iter().rev()) {
                *word = (u64::from_be_bytes(*word) ^ limb).to_be_bytes();
            }
        } else {
            for (byte, position) in chunk.iter_mut().zip((0..chunk_bytes).rev()) {
                *byte ^= (block[position / 8] >> (8 * (position % 8))) as u8;
            }
        }
    }
}
