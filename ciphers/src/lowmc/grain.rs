//! The paper's source of constants: the Grain LFSR as a self-shrinking generator.

use crate::{BitMatrix, Value};

const DEGREE: usize = 80;
const TAPS: [usize; 6] = [62, 51, 38, 23, 13, 0];
/// The initial state and the 160 bits after it are thrown away.
const DISCARDED_BITS: usize = 240;

/// For each four pairs of raw bits: the bits kept, and how many they are.
const SHRUNK: [(u8, u8); 256] = {
    let mut table = [(0, 0); 256];
    let mut index = 0;
    while index < 256 * 4 {
        let (byte, pair) = (index / 4, index % 4);
        if byte >> (2 * pair) & 1 == 1 {
            let (kept, count) = table[byte];
            table[byte] = (
                kept | ((byte >> (2 * pair + 1) & 1) as u8) << count,
                count + 1,
            );
        }
        index += 1;
    }
    table
};

pub(super) struct Grain {
    /// Words of the raw sequence. The next is at `position`, and the 79 after it are known.
    words: [u64; 2 * DEGREE],
    position: usize,
    kept: u128,
    kept_count: usize,
}

impl Grain {
    pub(super) fn new() -> Self {
        let mut raw = vec![1; DEGREE];
        for i in 0..DISCARDED_BITS + 63 * DEGREE {
            raw.push(TAPS.iter().fold(0, |sum, tap| sum ^ raw[i + tap]));
        }
        let word = |index: usize| {
            let bits = raw[DISCARDED_BITS + 64 * index..][..64].iter();
            bits.rev().fold(0, |word, bit| word << 1 | bit)
        };
        Self {
            words: std::array::from_fn(|index| word(index % DEGREE)),
            position: 0,
            kept: 0,
            kept_count: 0,
        }
    }

    /// Over GF(2), f(x)^64 = f(x^64), so whole words obey the same recurrence as single bits.
    fn raw_word(&mut self) -> u64 {
        if self.position == DEGREE {
            self.words.copy_within(DEGREE.., 0);
            self.position = 0;
        }
        let known = &mut self.words[self.position..][..=DEGREE];
        known[DEGREE] = TAPS.iter().fold(0, |sum, &tap| sum ^ known[tap]);
        self.position += 1;
        known[0]
    }

    /// The next `count` kept bits, from 1 to 64, the first of them lowest.
    fn bits(&mut self, count: usize) -> u64 {
        while self.kept_count < count {
            let (mut kept, mut kept_count) = (0, 0);
            for byte in self.raw_word().to_le_bytes() {
                let (bits, bit_count) = SHRUNK[usize::from(byte)];
                kept |= u64::from(bits) << kept_count;
                kept_count += usize::from(bit_count);
            }
            self.kept |= u128::from(kept) << self.kept_count;
            self.kept_count += kept_count;
        }
        let bits = self.kept as u64 & u64::MAX >> (64 - count);
        self.kept >>= count;
        self.kept_count -= count;
        bits
    }

    pub(super) fn constant(&mut self, width: usize) -> Value {
        Value::from_bits(width, |_| self.bits(1) == 1)
    }

    pub(super) fn full_rank_matrix(&mut self, rows: usize, columns: usize) -> BitMatrix {
        loop {
            let matrix = BitMatrix::from_words(rows, columns, |_, _, width| self.bits(width));
            if matrix.has_full_rank() {
                return matrix;
            }
        }
    }
}
