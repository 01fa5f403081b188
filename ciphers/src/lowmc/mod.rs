//! LowMC (Albrecht, Rechberger, Schneider, Tiessen and Zohner), for any (n, k, m, r).
//!
//! Bit i of the paper's state is the bit of weight 2^i.
//!
//! The key matrices take k bits a row from the generator, where the paper's appendix steps by n.

mod grain;
mod rounds;
mod sliced;

use std::sync::{Arc, OnceLock};

use crate::keyed::{BitCipher, Schedule};
use crate::{BitMatrix, Domain, Error, Value};
use grain::Grain;
pub use rounds::Rounds;

/// The S-box on bits (3j + 2, 3j + 1, 3j), read as a number.
pub const SBOX: [u8; 8] = [0, 1, 3, 6, 7, 4, 5, 2];
const INVERSE_SBOX: [u8; 8] = [0, 1, 7, 2, 5, 6, 3, 4];

const MAX_WIDTH: usize = 2048;
const MAX_ROUNDS: usize = 2048;
/// The largest instance in the paper has about 2^28.7 matrix entries.
const MAX_MATRIX_BITS: usize = 1 << 29;

/// One LowMC instance. Its matrices are drawn when they are first needed.
#[derive(Debug)]
pub struct LowMc {
    block_bits: usize,
    key_bits: usize,
    sboxes: usize,
    rounds: usize,
    constants: OnceLock<Constants>,
    inverse_layers: OnceLock<Vec<BitMatrix>>,
    sliced_layers: OnceLock<Vec<sliced::Layer>>,
}

#[derive(Debug)]
struct Constants {
    linear_layers: Vec<Arc<BitMatrix>>,
    round_constants: Vec<Value>,
    key_matrices: Vec<Arc<BitMatrix>>,
}

impl LowMc {
    /// The instance with an n-bit block, a k-bit key, m S-boxes a round and r rounds.
    pub fn new(n: usize, k: usize, m: usize, r: usize) -> Result<Self, Error> {
        let refuse = |reason: &str| Err(Error::Parameters(format!("LowMC {reason}")));
        if [n, k, m, r].contains(&0) {
            return refuse("needs a block size, key size, S-box count and round count above 0");
        }
        if m > n / 3 {
            return refuse(&format!("has room for {} S-boxes in {n} bits", n / 3));
        }
        if n.max(k) > MAX_WIDTH || r > MAX_ROUNDS || r * n * (n + k) > MAX_MATRIX_BITS {
            return refuse(&format!(
                "is limited to {MAX_WIDTH}-bit blocks and keys, {MAX_ROUNDS} rounds, \
                 and r * n * (n + k) <= 2^{}",
                MAX_MATRIX_BITS.ilog2()
            ));
        }
        Ok(Self {
            block_bits: n,
            key_bits: k,
            sboxes: m,
            rounds: r,
            constants: OnceLock::new(),
            inverse_layers: OnceLock::new(),
            sliced_layers: OnceLock::new(),
        })
    }

    /// n.
    pub fn block_bits(&self) -> usize {
        self.block_bits
    }

    /// k.
    pub fn key_bits(&self) -> usize {
        self.key_bits
    }

    /// m.
    pub fn sboxes(&self) -> usize {
        self.sboxes
    }

    /// r.
    pub fn rounds(&self) -> usize {
        self.rounds
    }

    /// L_t, for t from 1 to r.
    pub fn linear_layer(&self, round: usize) -> &Arc<BitMatrix> {
        &self.constants().linear_layers[round - 1]
    }

    /// C_t, for t from 1 to r.
    pub fn round_constant(&self, round: usize) -> &Value {
        &self.constants().round_constants[round - 1]
    }

    /// K_t, for t from 0 to r.
    pub fn key_matrix(&self, round: usize) -> &Arc<BitMatrix> {
        &self.constants().key_matrices[round]
    }

    fn constants(&self) -> &Constants {
        self.constants.get_or_init(|| {
            let (n, k, r) = (self.block_bits, self.key_bits, self.rounds);
            let mut grain = Grain::new();
            let matrices = |grain: &mut Grain, count, columns| {
                let draw = |_| Arc::new(grain.full_rank_matrix(n, columns));
                (0..count).map(draw).collect()
            };
            Constants {
                linear_layers: matrices(&mut grain, r, n),
                round_constants: (0..r).map(|_| grain.constant(n)).collect(),
                key_matrices: matrices(&mut grain, r + 1, k),
            }
        })
    }

    fn add(&self, left: &Value, right: &Value) -> Value {
        Domain::Bits(self.block_bits).add(left, right)
    }

    fn sbox_layer(&self, table: &[u8; 8], state: &Value) -> Value {
        Value::from_bits(self.block_bits, |i| {
            if i >= 3 * self.sboxes {
                return state.bit(i);
            }
            let input = (0..3).fold(0, |x, j| x | usize::from(state.bit(i - i % 3 + j)) << j);
            table[input] >> (i % 3) & 1 == 1
        })
    }
}

impl BitCipher for LowMc {
    /// K_0 * key, then K_t * key + C_t for each round.
    fn schedule(&self, key: &Value) -> Schedule {
        let round_key = |t: usize| match self.key_matrix(t).multiply(key) {
            whitening if t == 0 => whitening,
            product => self.add(&product, self.round_constant(t)),
        };
        (0..=self.rounds).map(round_key).collect()
    }

    fn round_states(&self, schedule: &Schedule, plaintext: &Value) -> Vec<Value> {
        let mut state = self.add(plaintext, &schedule[0]);
        let round = |t: usize| {
            let mixed = self
                .linear_layer(t)
                .multiply(&self.sbox_layer(&SBOX, &state));
            state = self.add(&mixed, &schedule[t]);
            state.clone()
        };
        (1..=self.rounds).map(round).collect()
    }

    fn decrypt(&self, schedule: &Schedule, ciphertext: &Value) -> Value {
        let inverses = self.inverse_layers.get_or_init(|| {
            let layers = self.constants().linear_layers.iter();
            layers.map(|layer| layer.inverse()).collect()
        });
        let mut state = ciphertext.clone();
        for t in (1..=self.rounds).rev() {
            let unmixed = inverses[t - 1].multiply(&self.add(&state, &schedule[t]));
            state = self.sbox_layer(&INVERSE_SBOX, &unmixed);
        }
        self.add(&state, &schedule[0])
    }

    fn encrypt_batch(&self, schedule: &Schedule, blocks: &mut [u64]) {
        sliced::encrypt(self, schedule, blocks);
    }
}
