//! Polynomial equations over GF(2) that hold exactly on a table's pairs of input and output.
//!
//! The variables are the inputs and then the outputs, and a monomial is the mask of its variables.
//! Up to 64 equations stand side by side: bit k of a coefficient belongs to equation k.

use std::collections::BTreeMap;

use keyproof_ciphers::bitset;

use super::digest::Record;

/// Quadratic equations are sought among this many variables at most.
const MAX_IMPLICIT_VARIABLES: usize = 16;

/// A polynomial whose coefficients are words.
pub struct Equations {
    /// How many equations there are.
    pub(super) count: usize,
    pub(super) degree: usize,
    /// The constant term.
    pub constant: u64,
    /// The other terms, gathered by the mask of all their variables but the last. Each has that
    /// last variable and its coefficient.
    pub groups: Vec<(u32, Vec<(u8, u64)>)>,
}

/// Each monomial that appears, with its coefficient.
type Terms = BTreeMap<usize, u64>;

/// A table whose outputs may be none.
#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    pub(super) entries: &'a [u16],
    pub(super) outputs: usize,
}

impl Equations {
    /// Each output's normal form if that is quadratic. Else all the quadratic equations, if they
    /// admit no false pair. Else the normal form after all.
    pub(super) fn of(graph: Graph) -> Self {
        let mut terms = graph.normal_form();
        if degree(&terms) > 2 && graph.variables() <= MAX_IMPLICIT_VARIABLES {
            let implicit = graph.quadratic_equations();
            if graph.is_defined_by(&implicit) {
                terms = implicit;
            }
        }
        let mut groups: BTreeMap<u32, Vec<_>> = BTreeMap::new();
        for (&monomial, &coefficient) in terms.range(1..) {
            let last = monomial.ilog2();
            let group = groups.entry(monomial as u32 ^ 1 << last).or_default();
            group.push((last as u8, coefficient));
        }
        let used = terms.values().fold(0, |all, word| all | word);
        Self {
            count: 64 - used.leading_zeros() as usize,
            degree: degree(&terms),
            constant: terms.get(&0).copied().unwrap_or(0),
            groups: groups.into_iter().collect(),
        }
    }

    pub(super) fn record(&self, record: &mut Record) {
        record.bytes(&self.constant.to_le_bytes());
        for (factors, terms) in &self.groups {
            for (last, coefficient) in terms {
                record.number(*factors as usize | 1 << last);
                record.bytes(&coefficient.to_le_bytes());
            }
        }
    }
}

impl Graph<'_> {
    pub(super) fn inputs(self) -> usize {
        self.entries.len().ilog2() as usize
    }

    pub(super) fn variables(self) -> usize {
        self.inputs() + self.outputs
    }

    /// The values of all the variables at input `x`.
    fn pair(self, x: usize) -> usize {
        usize::from(self.entries[x]) << self.inputs() | x
    }

    /// Equation k says that output k is its polynomial in the inputs, which only it satisfies.
    fn normal_form(self) -> Terms {
        let coefficients = moebius(self.entries.iter().map(|&entry| entry.into()).collect());
        let outputs = (0..self.outputs).map(|k| (1 << (self.inputs() + k), 1 << k));
        let terms = coefficients.into_iter().enumerate().chain(outputs);
        terms.filter(|&(_, word)| word != 0).collect()
    }

    /// One equation for each of the first 64 monomials that is a sum of earlier ones.
    fn quadratic_equations(self) -> Terms {
        let monomials = (0..1 << self.variables()).filter(|mask: &usize| mask.count_ones() <= 2);
        let monomials: Vec<usize> = monomials.collect();
        let mut terms = Terms::new();
        for (k, sum) in self.dependencies(&monomials).iter().take(64).enumerate() {
            for &place in sum {
                *terms.entry(monomials[place]).or_default() |= 1 << k;
            }
        }
        terms
    }

    /// Tries every pair of input and output.
    fn is_defined_by(self, terms: &Terms) -> bool {
        let mut coefficients = vec![0; 1 << self.variables()];
        for (&monomial, &word) in terms {
            coefficients[monomial] = word;
        }
        let mut values = moebius(coefficients).into_iter().enumerate();
        values.all(|(pair, value)| (value == 0) == (pair == self.pair(pair % self.entries.len())))
    }

    /// For each monomial that equals, on the table's pairs, a sum of earlier ones that are no such
    /// sums themselves: their places in the list, and last its own.
    pub(super) fn dependencies(self, monomials: &[usize]) -> Vec<Vec<usize>> {
        let words = self.entries.len().div_ceil(64);
        let mut basis: Vec<(usize, Vec<u64>)> = Vec::new();
        let mut sums = Vec::new();
        for (place, &monomial) in monomials.iter().enumerate() {
            // Its values, and then the monomials that have been added in.
            let mut row = vec![0; words + monomials.len().div_ceil(64)];
            for x in 0..self.entries.len() {
                row[x / 64] |= u64::from(self.pair(x) & monomial == monomial) << (x % 64);
            }
            row[words + place / 64] = 1 << (place % 64);
            for (pivot, earlier) in &basis {
                if row[pivot / 64] >> (pivot % 64) & 1 == 1 {
                    row.iter_mut().zip(earlier).for_each(|(a, b)| *a ^= b);
                }
            }
            let pivot = bitset::ones(&row[..words]).next();
            match pivot {
                Some(pivot) => basis.push((pivot, row)),
                None => sums.push(bitset::ones(&row[words..]).collect()),
            }
        }
        sums
    }
}

fn degree(terms: &Terms) -> usize {
    let degrees = terms.keys().map(|monomial| monomial.count_ones());
    degrees.max().unwrap_or(0) as usize
}

/// From a polynomial's coefficients to its values, or back.
fn moebius(mut words: Vec<u64>) -> Vec<u64> {
    for half in (0..words.len().ilog2()).map(|variable| 1 << variable) {
        for block in words.chunks_exact_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            high.iter_mut().zip(low).for_each(|(a, b)| *a ^= *b);
        }
    }
    words
}
