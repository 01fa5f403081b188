//! Bitsliced LowMC. The matrix product is the method of four Russians: tabulate every XOR of a
//! few input slices, then read one entry a table for each output. The reads follow the public
//! matrix, never the data.

use archmage::autoversion;

use super::LowMc;
use crate::BitMatrix;
use crate::keyed::Schedule;
use crate::slicing::{self, BATCH, Slice};

/// Four tables of 64 slices are 16 KB, half of a typical first-level cache.
const TABLES: usize = 4;
const TABLE_BITS: usize = 6;
const ENTRIES: usize = 1 << TABLE_BITS;
const PASS_BITS: usize = TABLES * TABLE_BITS;

/// For each pass over the input and each output, the entry to read from each table.
#[derive(Debug)]
pub(super) struct Layer(Vec<[u8; TABLES]>);

impl Layer {
    fn new(matrix: &BitMatrix) -> Self {
        let rows = matrix.rows();
        let mut entries = vec![[0; TABLES]; matrix.columns().div_ceil(PASS_BITS) * rows];
        for row in 0..rows {
            for column in matrix.ones(row) {
                let table = column % PASS_BITS / TABLE_BITS;
                entries[column / PASS_BITS * rows + row][table] |= 1 << (column % TABLE_BITS);
            }
        }
        Self(entries)
    }

    /// Adds the product with `input` to `output`.
    #[inline(always)]
    fn accumulate(&self, input: &[Slice], output: &mut [Slice], tables: &mut [[Slice; ENTRIES]]) {
        let tables = &mut tables[..TABLES];
        for (input, entries) in input.chunks(PASS_BITS).zip(self.0.chunks(output.len())) {
            for (table, input) in tables.iter_mut().zip(input.chunks(TABLE_BITS)) {
                for (bit, &slice) in input.iter().enumerate() {
                    let (without, with) = table.split_at_mut(1 << bit);
                    for (with, &without) in with.iter_mut().zip(&*without) {
                        *with = without ^ slice;
                    }
                }
            }
            for (output, entries) in output.iter_mut().zip(entries) {
                let mut sum = *output;
                for table in 0..TABLES {
                    sum ^= tables[table][usize::from(entries[table]) % ENTRIES];
                }
                *output = sum;
            }
        }
    }
}

// With AVX-512 the compiler turns these loops into gathers, which are two or three times slower.
#[autoversion(v3)]
pub(super) fn encrypt(lowmc: &LowMc, schedule: &Schedule, blocks: &mut [u64]) {
    encrypt_portable(lowmc, schedule, blocks);
}

#[inline(always)]
fn encrypt_portable(lowmc: &LowMc, schedule: &Schedule, blocks: &mut [u64]) {
    let layers = lowmc.sliced_layers.get_or_init(|| {
        let layers = (1..=lowmc.rounds).map(|t| Layer::new(lowmc.linear_layer(t)));
        layers.collect()
    });
    let (n, limbs) = (lowmc.block_bits, lowmc.block_bits.div_ceil(64));
    let mut scratch = slicing::scratch(TABLES * ENTRIES + 128 * limbs);
    let (tables, states) = scratch.split_at_mut(TABLES * ENTRIES);
    let (mut state, mut next) = states.split_at_mut(64 * limbs);
    for batch in blocks.chunks_mut(BATCH * limbs) {
        slicing::load(batch, state);
        slicing::add_value(state, &schedule[0]);
        for (layer, round_key) in layers.iter().zip(&schedule[1..]) {
            for sbox in &mut state.as_chunks_mut().0[..lowmc.sboxes] {
                let [c, b, a] = *sbox;
                *sbox = [a ^ b ^ c ^ (a & b), a ^ b ^ (a & c), a ^ (b & c)];
            }
            next.fill(Slice::default());
            slicing::add_value(next, round_key);
            layer.accumulate(&state[..n], &mut next[..n], tables.as_chunks_mut().0);
            std::mem::swap(&mut state, &mut next);
        }
        slicing::store(state, batch);
    }
}

#[test]
fn vector_and_portable_code_match_the_reference() {
    for (n, m) in [(256, 63), (129, 43), (25, 1)] {
        let lowmc = LowMc::new(n, 80, m, 3).unwrap();
        slicing::assert_matches_reference(&lowmc, n, |k, blocks| encrypt(&lowmc, k, blocks));
        slicing::assert_matches_reference(&lowmc, n, |k, b| encrypt_portable(&lowmc, k, b));
    }
}
