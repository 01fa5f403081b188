//! A message under AES-GCM, read in flat memory, in the words of NIST SP 800-38D.

use std::io::{self, Read};

use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use aes::{Aes128, Aes256};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use zeroize::Zeroizing;

use super::quote::PIECE_BYTES;
use crate::{Error, Source};

pub(crate) type Block = [u8; 16];
pub(crate) type Nonce = [u8; 12];

/// GCM's own limit, past which its counter would wrap.
pub(crate) const MAX_CIPHERTEXT_BYTES: u64 = (1 << 36) - 32;

/// What the tag is taken of.
pub(crate) struct Message {
    pub(crate) data: Vec<u8>,
    ciphertext: Source,
    pub(crate) ciphertext_bytes: u64,
}

/// Some of the blocks that GHASH takes.
pub(crate) struct Piece<'a> {
    pub(crate) blocks: &'a [Block],
    /// If they are ciphertext, its offset and its bytes without the padding.
    pub(crate) ciphertext: Option<(u64, &'a [u8])>,
}

impl Message {
    /// A proof reads the ciphertext twice, so a pipe is copied to a temporary file, up to one byte
    /// past `limit`.
    pub(crate) fn new(data: Vec<u8>, source: &Source, limit: u64) -> Result<Self, Error> {
        let pass = source.open_at(0)?;
        let (ciphertext, ciphertext_bytes) = match pass.length {
            Some(length) => (source.clone(), length),
            None => {
                let mut copy = tempfile::spooled_tempfile(1 << 20);
                let length = io::copy(&mut pass.take(limit + 1), &mut copy);
                (Source::reader(copy), length.map_err(source.failed())?)
            }
        };
        Ok(Self {
            data,
            ciphertext,
            ciphertext_bytes,
        })
    }

    /// Many libraries write the tag after the ciphertext.
    pub(crate) fn ends_with(&self, tag: &Block) -> Result<bool, Error> {
        let Some(start) = self.ciphertext_bytes.checked_sub(16) else {
            return Ok(false);
        };
        let mut last = [0; 16];
        (self.ciphertext.open_at(start)?.read_exact(&mut last))
            .map_err(self.ciphertext.failed())?;
        Ok(last == *tag)
    }

    /// Hands over all that GHASH takes, in order, and returns a hash of it.
    pub(crate) fn read(&self, mut visit: impl FnMut(Piece)) -> Result<[u8; 32], Error> {
        let mut hasher = blake3::Hasher::new_derive_key("keyproof 1 gcm message");
        let mut take = |padded: &[u8], ciphertext: Option<(u64, usize)>| {
            hasher.update(padded);
            visit(Piece {
                blocks: padded.as_chunks().0,
                ciphertext: ciphertext.map(|(start, length)| (start, &padded[..length])),
            });
        };
        let mut piece = Vec::with_capacity(PIECE_BYTES);
        for data in self.data.chunks(PIECE_BYTES) {
            data.clone_into(&mut piece);
            piece.resize(data.len().next_multiple_of(16), 0);
            take(&piece, None);
        }
        let mut pass = self.ciphertext.open_at(0)?;
        for start in (0..self.ciphertext_bytes).step_by(PIECE_BYTES) {
            let length = (self.ciphertext_bytes - start).min(PIECE_BYTES as u64) as usize;
            piece.resize(length, 0);
            (pass.read_exact(&mut piece)).map_err(self.ciphertext.failed())?;
            piece.resize(length.next_multiple_of(16), 0);
            take(&piece, Some((start, length)));
        }
        let lengths = [self.data.len() as u64, self.ciphertext_bytes];
        take(lengths.map(|n| (8 * n).to_be_bytes()).as_flattened(), None);
        Ok(hasher.finalize().into())
    }
}

/// The input that gives block `number` of the keystream, counting from 0.
pub(crate) fn counter_block(nonce: &Nonce, number: u64) -> Block {
    with_counter(nonce, number as u32 + 2)
}

fn with_counter(nonce: &Nonce, counter: u32) -> Block {
    let mut block = [0; 16];
    block[..12].copy_from_slice(nonce);
    block[12..].copy_from_slice(&counter.to_be_bytes());
    block
}

/// The product of two blocks in GHASH's field.
pub(crate) fn product(left: &Block, right: &Block) -> Block {
    let mut hash = GHash::new(left.into());
    hash.update_padded(right);
    hash.finalize().into()
}

pub(crate) enum Aes {
    Short(Box<Aes128>),
    Long(Box<Aes256>),
}

impl Aes {
    pub(crate) fn new(key: &[u8]) -> Option<Self> {
        let short = Aes128::new_from_slice(key).map(|aes| Self::Short(aes.into()));
        let long = |_| Aes256::new_from_slice(key).map(|aes| Self::Long(aes.into()));
        short.or_else(long).ok()
    }

    pub(crate) fn encrypt(&self, blocks: &mut [Block]) {
        let blocks = Array::cast_slice_from_core_mut(blocks);
        match self {
            Self::Short(aes) => aes.encrypt_blocks(blocks),
            Self::Long(aes) => aes.encrypt_blocks(blocks),
        }
    }

    /// H, and the encryption of J_0, which is added to GHASH to give the tag.
    pub(crate) fn subkey_and_mask(&self, nonce: &Nonce) -> Zeroizing<[Block; 2]> {
        let mut blocks = Zeroizing::new([[0; 16], with_counter(nonce, 1)]);
        self.encrypt(&mut *blocks);
        blocks
    }

    /// Decrypts the ciphertext from byte `start`, which starts a block, into `buffer`.
    pub(crate) fn decrypt<'a>(
        &self,
        nonce: &Nonce,
        (start, ciphertext): (u64, &[u8]),
        buffer: &'a mut [Block],
    ) -> &'a [u8] {
        let blocks = &mut buffer[..ciphertext.len().div_ceil(16)];
        for (block, number) in blocks.iter_mut().zip(start / 16..) {
            *block = counter_block(nonce, number);
        }
        self.encrypt(blocks);
        let text = &mut blocks.as_flattened_mut()[..ciphertext.len()];
        (text.iter_mut().zip(ciphertext)).for_each(|(byte, other)| *byte ^= other);
        text
    }
}
