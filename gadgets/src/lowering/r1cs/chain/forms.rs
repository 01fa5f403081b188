//! The linear algebra of a chain's factors.

use ark_ff::{BigInteger, PrimeField};
use rayon::prelude::*;

use crate::netlist::Table;

/// A fixed stream, so that a circuit is the same on every machine and in every release.
pub(super) struct Randomness(blake3::OutputReader);

impl Randomness {
    pub(super) fn new(purpose: &str) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key("keyproof 1 table chain");
        Self(hasher.update(purpose.as_bytes()).finalize_xof())
    }

    pub(super) fn next(&mut self) -> u64 {
        let mut bytes = [0; 8];
        self.0.fill(&mut bytes);
        u64::from_le_bytes(bytes)
    }
}

/// The factors of a chain so far. A form's coefficients are for 1, the input bits, the output
/// bits, and then each earlier product.
pub(super) struct Factors<'a, F> {
    table: &'a Table,
    pub(super) forms: Vec<Vec<F>>,
    /// Each form's value on the constant and each input, and on each output.
    halves: Vec<[Vec<F>; 2]>,
}

impl<'a, F: PrimeField> Factors<'a, F> {
    pub(super) fn new(table: &'a Table) -> Self {
        Self {
            table,
            forms: Vec::new(),
            halves: Vec::new(),
        }
    }

    /// One factor for each batch of rows, if each has a form that vanishes on it.
    pub(super) fn solve(table: &'a Table, batches: &[Vec<usize>]) -> Option<Self> {
        let (mut factors, mut random) = (Self::new(table), Randomness::new("coefficients"));
        for batch in batches {
            factors.push(factors.vanishing_on(batch, &mut random)?);
        }
        Some(factors)
    }

    /// Covers all that [`accept_exactly_the_table`](Self::accept_exactly_the_table) reads: the
    /// field, the table and the forms. The sizes come first, and fix the length of each part.
    pub(super) fn digest(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let (table, modulus) = (self.table, F::MODULUS.to_bytes_le());
        for size in [modulus.len(), table.input_bits(), table.output_bits()] {
            hasher.update(&(size as u64).to_le_bytes());
        }
        hasher.update(&modulus);
        for entry in table.entries() {
            hasher.update(&entry.to_le_bytes());
        }
        for coefficient in self.forms.iter().flatten() {
            hasher.update(&coefficient.into_bigint().to_bytes_le());
        }
        hasher.finalize()
    }

    /// The coefficients before those of the products.
    pub(super) fn pair_width(&self) -> usize {
        1 + self.table.input_bits() + self.table.output_bits()
    }

    /// The coefficients of the next form.
    pub(super) fn width(&self) -> usize {
        self.pair_width() + self.forms.len().saturating_sub(1)
    }

    pub(super) fn halves_of(&self, form: &[F]) -> [Vec<F>; 2] {
        let subset_sums = |start: F, coefficients: &[F]| {
            let mut sums = vec![start];
            for coefficient in coefficients {
                sums.extend_from_within(..);
                let half = sums.len() / 2;
                sums[half..].iter_mut().for_each(|sum| *sum += coefficient);
            }
            sums
        };
        let (inputs, outputs) = form[1..self.pair_width()].split_at(self.table.input_bits());
        [subset_sums(form[0], inputs), subset_sums(F::ZERO, outputs)]
    }

    pub(super) fn push(&mut self, form: Vec<F>) {
        self.halves.push(self.halves_of(&form));
        self.forms.push(form);
    }

    /// Fills `products` with q1, q2 and so on for a pair, and returns the whole chain's value.
    pub(super) fn run(&self, x: usize, y: usize, products: &mut Vec<F>) -> F {
        products.clear();
        let mut product = F::ONE;
        for (index, (form, [inputs, outputs])) in self.forms.iter().zip(&self.halves).enumerate() {
            product *= inputs[x] + outputs[y] + dot(&form[self.pair_width()..], products);
            if index > 0 {
                products.push(product);
            }
        }
        product
    }

    /// A seeded choice among the forms that vanish on these rows, if there are any.
    pub(super) fn vanishing_on(&self, rows: &[usize], random: &mut Randomness) -> Option<Vec<F>> {
        let mut space = Space::whole(self.width());
        for &x in rows {
            space = space.vanishing_at(&self.variables(x));
        }
        space.sample(random)
    }

    /// What the next form's coefficients multiply, on row `x` of the table.
    pub(super) fn variables(&self, x: usize) -> Vec<F> {
        let y = usize::from(self.table.entries()[x]);
        let pair = 1 | x << 1 | y << (1 + self.table.input_bits());
        let mut products = Vec::new();
        self.run(x, y, &mut products);
        let bits = (0..self.pair_width()).map(|bit| [F::ZERO, F::ONE][pair >> bit & 1]);
        bits.chain(products).collect()
    }

    /// Tries every pair of input and output.
    pub(super) fn accept_exactly_the_table(&self) -> bool {
        self.table
            .entries()
            .par_iter()
            .enumerate()
            .all(|(x, &entry)| {
                let mut products = Vec::new();
                (0..1 << self.table.output_bits())
                    .all(|y| self.run(x, y, &mut products).is_zero() == (y == usize::from(entry)))
            })
    }
}

pub(super) fn dot<F: PrimeField>(left: &[F], right: &[F]) -> F {
    left.iter().zip(right).map(|(a, b)| *a * b).sum()
}

/// Most entries of a basis are 0, and most coordinates of a point are 0 or 1.
fn times<F: PrimeField>(left: F, right: &F) -> F {
    match left.is_zero() || right.is_zero() {
        true => F::ZERO,
        false if right.is_one() => left,
        false => left * right,
    }
}

fn sparse_dot<F: PrimeField>(form: &[F], point: &[F]) -> F {
    form.iter().zip(point).map(|(a, b)| times(*a, b)).sum()
}

/// A space of linear forms, as a basis.
pub(super) struct Space<F>(Vec<Vec<F>>);

impl<F: PrimeField> Space<F> {
    pub(super) fn whole(width: usize) -> Self {
        Self(
            (0..width)
                .map(|i| {
                    (0..width)
                        .map(|j| if i == j { F::ONE } else { F::ZERO })
                        .collect()
                })
                .collect(),
        )
    }

    /// The forms in it that vanish at a point.
    pub(super) fn vanishing_at(&self, point: &[F]) -> Self {
        let mut forms = self.0.clone();
        if let Some(position) = forms
            .iter()
            .position(|form| !sparse_dot(form, point).is_zero())
        {
            let pivot = forms.remove(position);
            let pivot_value = sparse_dot(&pivot, point);
            for form in &mut forms {
                let value = sparse_dot(form, point);
                for (entry, pivot_entry) in form.iter_mut().zip(&pivot) {
                    *entry = times(*entry, &pivot_value) - times(value, pivot_entry);
                }
            }
        }
        Self(forms)
    }

    pub(super) fn sample(&self, random: &mut Randomness) -> Option<Vec<F>> {
        let mut sum = vec![F::ZERO; self.0.first()?.len()];
        for form in &self.0 {
            let weight = F::from(random.next());
            sum.iter_mut()
                .zip(form)
                .for_each(|(sum, entry)| *sum += weight * entry);
        }
        Some(sum)
    }
}
