//! SPEEDY-r-192 (Leander, Moos, Moradi and Rasoolzadeh).
//!
//! The paper's bit t, in row t / 6 and column t % 6, is the bit of weight 2^(191 - t).

mod pi;
mod sliced;

use crate::keyed::{BitCipher, Schedule};
use crate::{Domain, Error, Value};

/// The width of a block and of a key.
pub const BITS: usize = 192;

/// The S-box on one row, with column 0 as the most significant bit.
#[rustfmt::skip]
pub const SBOX: [u8; 64] = [
    0x08, 0x00, 0x09, 0x03, 0x38, 0x10, 0x29, 0x13, 0x0c, 0x0d, 0x04, 0x07, 0x30, 0x01, 0x20, 0x23,
    0x1a, 0x12, 0x18, 0x32, 0x3e, 0x16, 0x2c, 0x36, 0x1c, 0x1d, 0x14, 0x37, 0x34, 0x05, 0x24, 0x27,
    0x02, 0x06, 0x0b, 0x0f, 0x33, 0x17, 0x21, 0x15, 0x0a, 0x1b, 0x0e, 0x1f, 0x31, 0x11, 0x25, 0x35,
    0x22, 0x26, 0x2a, 0x2e, 0x3a, 0x1e, 0x28, 0x3c, 0x2b, 0x3b, 0x2f, 0x3f, 0x39, 0x19, 0x2d, 0x3d,
];

/// The rows that MixColumns adds, as offsets from the output's row.
pub const MIX_OFFSETS: [usize; 7] = [0, 1, 5, 9, 15, 21, 26];
const INVERSE_MIX_OFFSETS: [usize; 19] = [
    0, 4, 5, 6, 7, 10, 12, 14, 15, 16, 18, 19, 20, 21, 22, 23, 24, 25, 28,
];

const MAX_ROUNDS: usize = 32;

/// SPEEDY with a chosen number of rounds.
#[derive(Debug)]
pub struct Speedy {
    round_constants: Vec<Value>,
}

impl Speedy {
    /// SPEEDY-`rounds`-192.
    pub fn new(rounds: usize) -> Result<Self, Error> {
        if !(1..=MAX_ROUNDS).contains(&rounds) {
            let reason = format!("SPEEDY takes from 1 to {MAX_ROUNDS} rounds");
            return Err(Error::Parameters(reason));
        }
        let count = rounds - 1;
        let fraction = pi::fraction(BITS * count);
        let constant = |index| fraction.slice(BITS * index, BITS);
        Ok(Self {
            round_constants: (0..count).rev().map(constant).collect(),
        })
    }

    /// r.
    pub fn rounds(&self) -> usize {
        self.round_constants.len() + 1
    }

    /// c_t, for t from 0 to r - 2.
    pub fn round_constant(&self, round: usize) -> &Value {
        &self.round_constants[round]
    }
}

fn bit(state: &Value, t: usize) -> bool {
    state.bit(BITS - 1 - t % BITS)
}

fn state_from(bit: impl Fn(usize) -> bool) -> Value {
    Value::from_bits(BITS, |index| bit(BITS - 1 - index))
}

fn add(left: &Value, right: &Value) -> Value {
    Domain::Bits(BITS).add(left, right)
}

fn sub_box(table: &[u8; 64], x: &Value) -> Value {
    let row = |i: usize| (0..6).fold(0, |row, j| row << 1 | usize::from(bit(x, 6 * i + j)));
    let mut rows = zeroize::Zeroizing::new([0; BITS / 6]);
    for (i, output) in rows.iter_mut().enumerate() {
        *output = table[row(i)];
    }
    state_from(|t| rows[t / 6] >> (5 - t % 6) & 1 == 1)
}

fn shift_columns(x: &Value) -> Value {
    state_from(|t| bit(x, t + 6 * (t % 6)))
}

fn unshift_columns(x: &Value) -> Value {
    state_from(|t| bit(x, t + BITS - 6 * (t % 6)))
}

fn mix_columns(offsets: &[usize], x: &Value) -> Value {
    state_from(|t| offsets.iter().fold(false, |sum, a| sum ^ bit(x, t + 6 * a)))
}

impl BitCipher for Speedy {
    /// The paper prints this permutation the other way round. The designers' code, hardware and
    /// test vectors all have it this way.
    fn schedule(&self, key: &Value) -> Schedule {
        let next = |k: &Value| Some(state_from(|t| bit(k, 7 * t + 1)));
        let round_keys = std::iter::successors(Some(key.clone()), next);
        round_keys.take(self.rounds() + 1).collect()
    }

    fn round_states(&self, schedule: &Schedule, plaintext: &Value) -> Vec<Value> {
        let mut state = plaintext.clone();
        let round = |t: usize| {
            let x = sub_box(&SBOX, &add(&state, &schedule[t]));
            let x = sub_box(&SBOX, &shift_columns(&x));
            state = match self.round_constants.get(t) {
                Some(c) => add(&mix_columns(&MIX_OFFSETS, &shift_columns(&x)), c),
                None => add(&x, &schedule[t + 1]),
            };
            state.clone()
        };
        (0..self.rounds()).map(round).collect()
    }

    fn decrypt(&self, schedule: &Schedule, ciphertext: &Value) -> Value {
        let mut inverse = [0; 64];
        for (input, &output) in (0..).zip(&SBOX) {
            inverse[usize::from(output)] = input;
        }
        (0..self.rounds()).rfold(ciphertext.clone(), |state, t| {
            let x = match self.round_constants.get(t) {
                Some(c) => unshift_columns(&mix_columns(&INVERSE_MIX_OFFSETS, &add(&state, c))),
                None => add(&state, &schedule[t + 1]),
            };
            let x = sub_box(&inverse, &unshift_columns(&sub_box(&inverse, &x)));
            add(&x, &schedule[t])
        })
    }

    fn encrypt_batch(&self, schedule: &Schedule, blocks: &mut [u64]) {
        sliced::encrypt(self, schedule, blocks);
    }
}
