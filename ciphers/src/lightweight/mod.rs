//! Lightweight designs, for comparing costs: block ciphers, [permutations](crate::Permutation)
//! and Ascon-AEAD128.

pub mod ascon;
pub mod candidate;
pub mod gift;
pub mod gimli;
pub mod keccak;
pub mod knot;
pub mod photon;
pub mod present;
mod rows;
pub mod saturnin;
pub mod simeck;
pub mod simon;
pub mod skinny;
pub mod sparkle;
pub mod spongent;
pub mod spook;
pub mod subterranean;
pub mod tinyjambu;
pub mod twegift;
pub mod wage;
pub mod xoodoo;

use zeroize::Zeroizing;

use crate::Value;
use crate::keyed::{Engine, Keying};

/// A cipher whose block and key fit in 128 bits, as its rounds.
#[derive(Clone, Copy)]
pub(crate) struct Iterated {
    /// All that each round takes from the key.
    round_keys: fn(u128) -> Vec<u128>,
    /// From the state and a round key to the next state.
    round: fn(u128, u128) -> u128,
    inverse_round: fn(u128, u128) -> u128,
}

impl Iterated {
    pub(crate) fn keying(self) -> Keying {
        Box::new(move |key| {
            Box::new(Keyed {
                cipher: self,
                round_keys: Zeroizing::new((self.round_keys)(integer(key))),
            })
        })
    }
}

struct Keyed {
    cipher: Iterated,
    round_keys: Zeroizing<Vec<u128>>,
}

impl Engine for Keyed {
    fn encrypt(&self, plaintext: &Value) -> Value {
        let keys = self.round_keys.iter().copied();
        value(keys.fold(integer(plaintext), self.cipher.round))
    }

    fn decrypt(&self, ciphertext: &Value) -> Value {
        let keys = self.round_keys.iter().copied();
        value(keys.rfold(integer(ciphertext), self.cipher.inverse_round))
    }

    fn round_states(&self, plaintext: &Value) -> Vec<Value> {
        let mut state = integer(plaintext);
        let round = |&key: &u128| {
            state = (self.cipher.round)(state, key);
            value(state)
        };
        self.round_keys.iter().map(round).collect()
    }
}

fn integer(value: &Value) -> u128 {
    u128::from(value.limb(1)) << 64 | u128::from(value.limb(0))
}

fn value(integer: u128) -> Value {
    Value::from_limbs(vec![integer as u64, (integer >> 64) as u64])
}

/// Sends each nibble of the low `width` bits through an S-box.
fn substitute(state: u128, width: usize, sbox: &[u8; 16]) -> u128 {
    let nibble = |shift: usize| u128::from(sbox[(state >> shift) as usize % 16]) << shift;
    (0..width).step_by(4).map(nibble).sum()
}

/// The inverse of an S-box.
pub const fn inverse<const N: usize>(sbox: [u8; N]) -> [u8; N] {
    let (mut inverse, mut x) = ([0; N], 0);
    while x < N {
        inverse[sbox[x] as usize] = x as u8;
        x += 1;
    }
    inverse
}

/// Moves bit i to `position(i)`.
fn scatter(state: u128, width: usize, position: fn(usize) -> usize) -> u128 {
    (0..width).map(|i| (state >> i & 1) << position(i)).sum()
}

/// Undoes [`scatter`].
fn gather(state: u128, width: usize, position: fn(usize) -> usize) -> u128 {
    (0..width).map(|i| (state >> position(i) & 1) << i).sum()
}
