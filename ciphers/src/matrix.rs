use crate::{Value, bitset};

/// A matrix over GF(2), such as a netlist's linear layer.
///
/// Bit `i` of a product is the parity of row `i` AND the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitMatrix {
    rows: usize,
    columns: usize,
    words: Vec<u64>,
}

impl BitMatrix {
    /// The matrix whose entry in row `i` and column `j` is `entry(i, j)`.
    pub fn from_fn(rows: usize, columns: usize, entry: impl Fn(usize, usize) -> bool) -> Self {
        Self::from_words(rows, columns, |row, start, width| {
            (0..width).fold(0, |word, j| word | u64::from(entry(row, start + j)) << j)
        })
    }

    /// Fills row 0 first, asking `word(row, first column, width)` for up to 64 entries at a time.
    pub(crate) fn from_words(
        rows: usize,
        columns: usize,
        mut word: impl FnMut(usize, usize, usize) -> u64,
    ) -> Self {
        let mut words = Vec::with_capacity(rows * columns.div_ceil(64));
        for row in 0..rows {
            for start in (0..columns).step_by(64) {
                words.push(word(row, start, (columns - start).min(64)));
            }
        }
        Self {
            rows,
            columns,
            words,
        }
    }

    /// The number of rows, which is the width of a product.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns, which is the width of an input.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// One entry, which must lie within the matrix.
    pub fn get(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 64] >> (column % 64) & 1 == 1
    }

    /// The columns in which a row has a one, in order.
    #[doc(hidden)]
    pub fn ones(&self, row: usize) -> impl Iterator<Item = usize> + '_ {
        bitset::ones(self.row(row))
    }

    /// The entries of a row from column 4 `quarter` on, the first of them lowest.
    #[doc(hidden)]
    #[inline]
    pub fn four_entries(&self, row: usize, quarter: usize) -> usize {
        (self.row(row)[quarter / 16] >> (quarter % 16 * 4) & 15) as usize
    }

    /// A row's entries, 64 to a word, the first of them lowest.
    #[doc(hidden)]
    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        let stride = self.columns.div_ceil(64);
        &self.words[row * stride..][..stride]
    }

    /// The product with a column of bits.
    #[doc(hidden)]
    pub fn multiply(&self, input: &Value) -> Value {
        let input = input.to_limbs(self.columns.div_ceil(64));
        Value::from_bits(self.rows, |row| {
            let products = self.row(row).iter().zip(input.iter());
            products.fold(0, |sum, (a, b)| sum ^ (a & b)).count_ones() % 2 == 1
        })
    }

    pub(crate) fn has_full_rank(&self) -> bool {
        // Short rows of a known length stay in registers, which is many times quicker.
        let rank = match self.columns.div_ceil(64) {
            2 => rank_of_short_rows::<2>(&self.words),
            4 => rank_of_short_rows::<4>(&self.words),
            _ => self.clone().eliminate(self.columns, false),
        };
        rank == self.rows.min(self.columns)
    }

    /// The inverse of a square matrix of full rank.
    pub(crate) fn inverse(&self) -> Self {
        let size = self.rows;
        let mut both = Self::from_fn(size, 2 * size, |i, j| {
            j.checked_sub(size)
                .map_or_else(|| self.get(i, j), |j| i == j)
        });
        both.eliminate(size, true);
        Self::from_fn(size, size, |i, j| both.get(i, size + j))
    }

    /// Gaussian elimination on the first `columns` columns. Returns their rank.
    fn eliminate(&mut self, columns: usize, clear_above: bool) -> usize {
        let stride = self.columns.div_ceil(64);
        let mut pivot_row = vec![0; stride];
        let mut rank = 0;
        for column in 0..columns {
            let Some(pivot) = (rank..self.rows).find(|&row| self.get(row, column)) else {
                continue;
            };
            for word in 0..stride {
                self.words.swap(rank * stride + word, pivot * stride + word);
            }
            pivot_row.copy_from_slice(self.row(rank));
            let first = if clear_above { 0 } else { rank };
            for row in self.words[first * stride..].chunks_exact_mut(stride) {
                let mask = (row[column / 64] >> (column % 64) & 1).wrapping_neg();
                for (word, pivot) in row.iter_mut().zip(&pivot_row) {
                    *word ^= pivot & mask;
                }
            }
            self.words[rank * stride..][..stride].copy_from_slice(&pivot_row);
            rank += 1;
        }
        rank
    }
}

/// Each row in turn clears its lowest bit from the rows that remain.
fn rank_of_short_rows<const WORDS: usize>(words: &[u64]) -> usize {
    let mut rows = words.as_chunks::<WORDS>().0.to_vec();
    let mut rank = 0;
    while let Some(pivot) = rows.pop() {
        let Some(word) = pivot.iter().position(|&word| word != 0) else {
            continue;
        };
        let shift = pivot[word].trailing_zeros();
        for row in &mut rows {
            let mask = (row[word] >> shift & 1).wrapping_neg();
            *row = std::array::from_fn(|index| row[index] ^ pivot[index] & mask);
        }
        rank += 1;
    }
    rank
}
