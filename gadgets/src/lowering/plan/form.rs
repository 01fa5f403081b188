use keyproof_ciphers::{BitMatrix, bitset};

use crate::netlist::Bit;

/// An XOR of bits that have wires, as a set of their indices, and a constant.
#[derive(Clone, Debug, Default)]
pub(super) struct Form {
    /// The index of the first word kept. Forms late in a circuit leave the early ones out.
    offset: usize,
    words: Vec<u64>,
    pub(super) negated: bool,
}

impl Form {
    pub(super) fn of(bit: Bit) -> Self {
        let mut form = Self::default();
        form.add_bit(bit);
        form
    }

    #[cold]
    fn grow(&mut self, start: usize, end: usize) {
        if self.words.is_empty() {
            self.offset = start;
        } else if start < self.offset {
            self.words
                .splice(..0, std::iter::repeat_n(0, self.offset - start));
            self.offset = start;
        }
        if end > self.offset + self.words.len() {
            self.words.resize(end - self.offset, 0);
        }
    }

    #[inline]
    fn cover(&mut self, start: usize, end: usize) {
        if start < self.offset || end > self.offset + self.words.len() {
            self.grow(start, end);
        }
    }

    pub(super) fn add_bit(&mut self, bit: Bit) {
        self.negated ^= bit.is_negated();
        let index = bit.index();
        if index != 0 {
            self.cover(index / 64, index / 64 + 1);
            self.words[index / 64 - self.offset] ^= 1 << (index % 64);
        }
    }

    #[inline]
    pub(super) fn add(&mut self, other: &Self) {
        self.negated ^= other.negated;
        if !other.words.is_empty() {
            self.cover(other.offset, other.offset + other.words.len());
            let words = &mut self.words[other.offset - self.offset..];
            for (word, other) in words.iter_mut().zip(&other.words) {
                *word ^= other;
            }
        }
    }

    /// For each row of the matrix, the XOR of the inputs in which it has a one.
    ///
    /// The sums of each four inputs are made once, so a row takes one addition for four columns.
    pub(super) fn products(matrix: &BitMatrix, inputs: &[Self]) -> Vec<Self> {
        let used = inputs.iter().filter(|form| !form.words.is_empty());
        let offset = used.clone().map(|form| form.offset).min().unwrap_or(0);
        let end = used.map(|form| form.offset + form.words.len()).max();
        let width = end.unwrap_or(1) - offset;
        let blank = Self {
            offset,
            words: vec![0; width],
            negated: false,
        };
        let (mut products, mut sums) = (vec![blank.clone(); matrix.rows()], vec![blank; 16]);
        for (quarter, inputs) in inputs.chunks(4).enumerate() {
            for subset in 1..1usize << inputs.len() {
                let (known, [sum, ..]) = sums.split_at_mut(subset) else {
                    unreachable!("four inputs have sixteen subsets");
                };
                sum.words
                    .copy_from_slice(&known[subset & (subset - 1)].words);
                sum.negated = known[subset & (subset - 1)].negated;
                sum.add(&inputs[subset.trailing_zeros() as usize]);
            }
            for (row, product) in products.iter_mut().enumerate() {
                product.add(&sums[matrix.four_entries(row, quarter)]);
            }
        }
        products
    }

    /// Drops the empty words at the start, so that adding this form costs only its span.
    pub(super) fn trim(&mut self) {
        let empty = self.words.iter().take_while(|&&word| word == 0).count();
        self.words.drain(..empty);
        self.offset += empty;
    }

    pub(super) fn len(&self) -> usize {
        self.words
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// The first index at or after `start`.
    #[inline]
    pub(super) fn first_from(&self, start: usize) -> Option<usize> {
        let start = start.max(64 * self.offset);
        let mut mask = u64::MAX << (start % 64);
        for position in start / 64..self.offset + self.words.len() {
            let word = self.words[position - self.offset] & mask;
            if word != 0 {
                return Some(64 * position + word.trailing_zeros() as usize);
            }
            mask = u64::MAX;
        }
        None
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = usize> + '_ {
        let first = 64 * self.offset;
        bitset::ones(&self.words).map(move |index| first + index)
    }
}
