//! The Ascon permutation and Ascon-AEAD128, as in NIST SP 800-232.
//!
//! A key, a nonce or a tag is the big-endian integer of its 16 bytes.

use zeroize::Zeroizing;

use crate::{Domain, Error, Key, Value};

/// The name of the authenticated cipher.
pub const AEAD_NAME: &str = "ascon-aead128";

/// Where its keys, nonces and tags come from.
pub const AEAD_DOMAIN: Domain = Domain::Bits(128);

/// The bytes absorbed between permutations.
pub const RATE: usize = 16;

/// The first word of Ascon-AEAD128's first state.
pub const IV: u64 = 0x0000_1000_808c_0001;

/// The S-box on one bit of each word, with that of S0 the most significant.
pub const SBOX: [u8; 32] = [
    4, 11, 31, 20, 26, 21, 9, 2, 27, 5, 8, 18, 29, 3, 6, 28, 30, 19, 7, 14, 0, 13, 17, 24, 16, 12,
    1, 25, 22, 10, 15, 23,
];

/// The two right rotations of each word in the linear layer.
pub const ROTATIONS: [[u32; 2]; 5] = [[19, 28], [61, 39], [1, 6], [10, 17], [7, 41]];

/// A permutation of r rounds uses the last r.
pub const ROUND_CONSTANTS: [u8; 12] = [
    0xf0, 0xe1, 0xd2, 0xc3, 0xb4, 0xa5, 0x96, 0x87, 0x78, 0x69, 0x5a, 0x4b,
];

pub(crate) fn permute(s: &mut [u64; 5], rounds: usize) {
    for &constant in &ROUND_CONSTANTS[12 - rounds..] {
        s[2] ^= u64::from(constant);
        let x = [s[0] ^ s[4], s[1], s[2] ^ s[1], s[3], s[4] ^ s[3]];
        let x: [u64; 5] = std::array::from_fn(|i| x[i] ^ !x[(i + 1) % 5] & x[(i + 2) % 5]);
        *s = [x[0] ^ x[4], x[1] ^ x[0], !x[2], x[3] ^ x[2], x[4]];
        for (word, [a, b]) in s.iter_mut().zip(ROTATIONS) {
            *word ^= word.rotate_right(a) ^ word.rotate_right(b);
        }
    }
}

/// Ascon-AEAD128 for one message, with its associated data absorbed.
pub struct Aead {
    key: Zeroizing<[u64; 2]>,
    state: Zeroizing<[u64; 5]>,
}

impl Aead {
    /// Starts a message. A nonce must not be used for two under one key.
    pub fn new(key: &Key, nonce: &Value, associated_data: &[u8]) -> Result<Self, Error> {
        let words = |value: &Value| {
            AEAD_DOMAIN.check(value)?;
            Ok([value.limb(1).swap_bytes(), value.limb(0).swap_bytes()])
        };
        let (key, [n0, n1]) = (Zeroizing::new(words(key.expose())?), words(nonce)?);
        let state = Zeroizing::new([IV, key[0], key[1], n0, n1]);
        let mut aead = Self { key, state };
        permute(&mut aead.state, 12);
        aead.add_key(3);
        if !associated_data.is_empty() {
            aead.absorb(&mut associated_data.to_vec(), |data, _| data);
            permute(&mut aead.state, 8);
        }
        aead.state[4] ^= 1 << 63;
        Ok(aead)
    }

    /// The ciphertext and the tag.
    pub fn encrypt(mut self, plaintext: &[u8]) -> (Vec<u8>, Value) {
        let mut data = plaintext.to_vec();
        self.absorb(&mut data, |plaintext, _| plaintext);
        (data, self.tag())
    }

    /// The plaintext, if the tag is right.
    pub fn decrypt(mut self, ciphertext: &[u8], tag: &Value) -> Option<Zeroizing<Vec<u8>>> {
        let mut data = Zeroizing::new(ciphertext.to_vec());
        self.absorb(&mut data, |_, plaintext| plaintext);
        let found = self.tag();
        let difference = (found.limb(0) ^ tag.limb(0)) | (found.limb(1) ^ tag.limb(1));
        (difference == 0 && tag.bit_length() <= 128).then_some(data)
    }

    /// Adds the rate to `data`, and the padded plaintext to the rate. `plaintext` picks it from
    /// a byte as it was and as it becomes.
    fn absorb(&mut self, data: &mut [u8], plaintext: fn(u8, u8) -> u8) {
        let end = data.len() % RATE;
        for (i, byte) in data.iter_mut().enumerate() {
            let (word, shift) = (&mut self.state[i % RATE / 8], 8 * (i % 8));
            let before = std::mem::replace(byte, *byte ^ (*word >> shift) as u8);
            *word ^= u64::from(plaintext(before, *byte)) << shift;
            if i % RATE == RATE - 1 {
                permute(&mut self.state, 8);
            }
        }
        self.state[end / 8] ^= 1 << (8 * (end % 8));
    }

    fn add_key(&mut self, word: usize) {
        self.state[word] ^= self.key[0];
        self.state[word + 1] ^= self.key[1];
    }

    fn tag(mut self) -> Value {
        self.add_key(2);
        permute(&mut self.state, 12);
        self.add_key(3);
        Value::from_limbs(vec![self.state[4].swap_bytes(), self.state[3].swap_bytes()])
    }
}
