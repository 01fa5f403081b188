//! AES-128 and AES-256 (FIPS 197), from the `aes` crate.
//!
//! A block or a key is the big-endian integer of its bytes.

use ::aes::cipher::consts::U16;
use ::aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, BlockSizeUser, KeyInit};
use ::aes::{Aes128, Aes192, Aes256, Block};
use zeroize::{Zeroize, Zeroizing};

use crate::Value;
use crate::keyed::{Engine, Keying};

/// The product in AES's field, GF(2)\[x\] / (x^8 + x^4 + x^3 + x + 1).
pub const fn multiply(mut left: u8, mut right: u8) -> u8 {
    let mut product = 0;
    while right != 0 {
        product ^= left * (right & 1);
        left = (left << 1) ^ (0x1b * (left >> 7));
        right >>= 1;
    }
    product
}

/// The S-box: the inverse in the field, then an affine map.
pub const SBOX: [u8; 256] = {
    let mut table = [0x63; 256];
    // 3 generates the non-zero elements, and 0xf6 is its inverse.
    let (mut x, mut inverse, mut step) = (1u8, 1u8, 0);
    while step < 255 * 5 {
        table[x as usize] ^= inverse.rotate_left(step % 5);
        step += 1;
        if step % 5 == 0 {
            (x, inverse) = (multiply(x, 3), multiply(inverse, 0xf6));
        }
    }
    table
};

pub(crate) fn keying(key_bits: usize) -> Keying {
    Box::new(move |key| {
        let key = Zeroizing::new(key.to_be_bytes(key_bits / 8));
        match key_bits {
            128 => engine::<Aes128>(&key),
            192 => engine::<Aes192>(&key),
            _ => engine::<Aes256>(&key),
        }
    })
}

trait Aes: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt + BlockSizeUser<BlockSize = U16> {}
impl Aes for Aes128 {}
impl Aes for Aes192 {}
impl Aes for Aes256 {}

struct Keyed<A>(A);

fn engine<A: Aes + Send + Sync + 'static>(key: &[u8]) -> Box<dyn Engine> {
    Box::new(Keyed(
        A::new_from_slice(key).expect("the key was cut to this length"),
    ))
}

fn on_block(value: &Value, operation: impl FnOnce(&mut Block)) -> Value {
    let mut block = Block::from(to_bytes(value.limb(0), value.limb(1)));
    operation(&mut block);
    let result = Value::from_be_bytes(&block);
    block.as_mut_slice().zeroize();
    result
}

fn to_bytes(low: u64, high: u64) -> [u8; 16] {
    (u128::from(high) << 64 | u128::from(low)).to_be_bytes()
}

impl<A: Aes + Send + Sync> Engine for Keyed<A> {
    fn encrypt(&self, plaintext: &Value) -> Value {
        on_block(plaintext, |block| self.0.encrypt_block(block))
    }

    fn decrypt(&self, ciphertext: &Value) -> Value {
        on_block(ciphertext, |block| self.0.decrypt_block(block))
    }

    fn encrypt_many(&self, _limbs: usize, blocks: &mut [u64]) {
        let mut buffer = [Block::default(); 128];
        for blocks in blocks.as_chunks_mut::<2>().0.chunks_mut(buffer.len()) {
            for (bytes, &[low, high]) in buffer.iter_mut().zip(&*blocks) {
                *bytes = to_bytes(low, high).into();
            }
            self.0.encrypt_blocks(&mut buffer[..blocks.len()]);
            for (bytes, block) in buffer.iter().zip(blocks) {
                let integer = u128::from_be_bytes(bytes.0);
                *block = [integer as u64, (integer >> 64) as u64];
            }
        }
        let used = &mut buffer[..(blocks.len() / 2).min(128)];
        used.iter_mut()
            .for_each(|block| block.as_mut_slice().zeroize());
    }
}
