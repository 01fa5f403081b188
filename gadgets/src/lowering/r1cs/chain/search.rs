//! Shares out a table's rows among as few factors as it can.
//!
//! Which rows can share a factor hardly depends on the field, so the search runs in a small, quick
//! one. A batch grows greedily: a row joins if some form still vanishes on the whole batch and on
//! no wrong pair.

use ark_ff::{Field, Fp64, MontBackend, MontConfig, Zero};

use super::forms::{Factors, Randomness, Space, dot};
use crate::netlist::Table;

#[derive(MontConfig)]
#[modulus = "2305843009213693951"]
#[generator = "37"]
struct Mersenne61;
type F = Fp64<MontBackend<Mersenne61, 1>>;

/// The joint width of an 8-bit S-box.
const LARGE_PAIR_BITS: usize = 16;

pub(super) fn batches(table: &Table, effort: usize) -> Vec<Vec<usize>> {
    let pair_bits = table.input_bits() + table.output_bits();
    let attempts = (effort >> pair_bits).clamp(1, 256);
    let mut random = Randomness::new("search");
    let mut best = partition(table, attempts, &mut random);
    // The last batches take what the first ones leave, so a fresh start can save a factor.
    for _ in 1..attempts {
        if best.len() <= fewest_factors(table) {
            break;
        }
        best = std::cmp::min_by_key(
            best,
            partition(table, attempts.min(4), &mut random),
            Vec::len,
        );
    }
    best
}

/// What a table with no structure needs: a form with w coefficients vanishes on w - 1 rows.
pub(super) fn fewest_factors(table: &Table) -> usize {
    let pair_bits = table.input_bits() + table.output_bits();
    let (mut factors, mut rows) = (0usize, 0);
    while rows < table.entries().len() {
        rows += pair_bits + factors.saturating_sub(1);
        factors += 1;
    }
    factors
}

fn partition(table: &Table, attempts: usize, random: &mut Randomness) -> Vec<Vec<usize>> {
    let mut search = Search {
        table,
        factors: Factors::new(table),
        products: Vec::new(),
        chain: Vec::new(),
        random,
    };
    let mut left: Vec<usize> = (0..table.entries().len()).collect();
    let mut batches = Vec::new();
    while !left.is_empty() {
        let most = left.len().min(search.factors.width() - 1);
        let mut best = search.grow(&mut left);
        for _ in 1..attempts {
            if best.0.len() >= most {
                break;
            }
            best = std::cmp::max_by_key(search.grow(&mut left), best, |(rows, _)| rows.len());
        }
        let (mut rows, form) = best;
        rows.sort_unstable();
        left.retain(|row| !rows.contains(row));
        batches.push(rows);
        search.push(form);
    }
    batches
}

struct Search<'a> {
    table: &'a Table,
    factors: Factors<'a, F>,
    /// The chain's products so far, for each pair in turn.
    products: Vec<F>,
    /// The product of all the factors so far, for each pair.
    chain: Vec<F>,
    random: &'a mut Randomness,
}

impl Search<'_> {
    /// One batch, from the rows that are left in a fresh order, and its form.
    fn grow(&mut self, left: &mut [usize]) -> (Vec<usize>, Vec<F>) {
        for end in (1..left.len()).rev() {
            left.swap(end, (self.random.next() % (end as u64 + 1)) as usize);
        }
        let mut space = Space::whole(self.factors.width());
        // A test of every pair is dear here, so try a whole batch before one row at a time.
        if self.table.input_bits() + self.table.output_bits() > LARGE_PAIR_BITS {
            let rows = &left[..left.len().min(self.factors.width() - 1)];
            if let Some(form) = self.factors.vanishing_on(rows, self.random)
                && self.spares_wrong_pairs(&form)
            {
                return (rows.to_vec(), form);
            }
        }
        let (mut rows, mut chosen) = (Vec::new(), Vec::new());
        for &row in &*left {
            let narrower = space.vanishing_at(&self.factors.variables(row));
            if let Some(form) = narrower.sample(self.random)
                && self.spares_wrong_pairs(&form)
            {
                (space, chosen) = (narrower, form);
                rows.push(row);
            }
        }
        (rows, chosen)
    }

    fn spares_wrong_pairs(&self, form: &[F]) -> bool {
        let [inputs, outputs] = self.factors.halves_of(form);
        let weights = &form[self.factors.pair_width()..];
        self.table.entries().iter().enumerate().all(|(x, &entry)| {
            outputs.iter().enumerate().all(|(y, output)| {
                let products = &self.products[(x * outputs.len() + y) * weights.len()..];
                y == usize::from(entry) || !(inputs[x] + output + dot(weights, products)).is_zero()
            })
        })
    }

    fn push(&mut self, form: Vec<F>) {
        let [inputs, outputs] = self.factors.halves_of(&form);
        let weights = &form[self.factors.pair_width()..];
        let pairs = inputs.len() * outputs.len();
        self.chain.resize(pairs, F::ONE);
        let mut longer = Vec::with_capacity(pairs * self.factors.forms.len());
        for (pair, chain) in self.chain.iter_mut().enumerate() {
            let earlier = &self.products[pair * weights.len()..][..weights.len()];
            *chain *= inputs[pair / outputs.len()]
                + outputs[pair % outputs.len()]
                + dot(weights, earlier);
            if !self.factors.forms.is_empty() {
                longer.extend(earlier);
                longer.push(*chain);
            }
        }
        self.products = longer;
        self.factors.push(form);
    }
}
