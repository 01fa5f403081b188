//! Shares out a table's rows among as few factors as it can.
//!
//! Which rows can share a factor hardly depends on the field, so the search runs in a small, quick
//! one. A batch grows greedily: a row joins if some form still vanishes on the whole batch and on
//! no wrong pair.

use ark_ff::{Fp64, MontBackend, MontConfig, Zero};

use super::forms::{Factors, Randomness, Space, dot};
use crate::netlist::Table;

#[derive(MontConfig)]
#[modulus = "2305843009213693951"]
#[generator = "37"]
struct Mersenne61;
type F = Fp64<MontBackend<Mersenne61, 1>>;

/// Attempts at one batch times the number of pairs, which bounds the time.
const EFFORT: usize = 1 << 20;

pub(super) fn batches(table: &Table) -> Vec<Vec<usize>> {
    let pair_bits = table.input_bits() + table.output_bits();
    let attempts = (EFFORT >> pair_bits).clamp(1, 256);
    // A form with w coefficients can be made to vanish on w - 1 rows.
    let capacity = |count: usize| {
        (0..count)
            .map(|f| pair_bits + f.saturating_sub(1))
            .sum::<usize>()
    };
    let mut random = Randomness::new("search");
    let mut best = partition(table, attempts, &mut random);
    // The last batches take what the first ones leave, so a fresh start can save a factor.
    for _ in 1..attempts {
        if capacity(best.len() - 1) < table.entries().len() {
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

fn partition(table: &Table, attempts: usize, random: &mut Randomness) -> Vec<Vec<usize>> {
    let mut search = Search {
        table,
        factors: Factors::new(table),
        products: Vec::new(),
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
    random: &'a mut Randomness,
}

impl Search<'_> {
    /// One batch, from the rows that are left in a fresh order, and its form.
    fn grow(&mut self, left: &mut [usize]) -> (Vec<usize>, Vec<F>) {
        for end in (1..left.len()).rev() {
            left.swap(end, (self.random.next() % (end as u64 + 1)) as usize);
        }
        let mut space = Space::whole(self.factors.width());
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
        self.factors.push(form);
        self.products.clear();
        let mut products = Vec::new();
        for x in 0..self.table.entries().len() {
            for y in 0..1 << self.table.output_bits() {
                self.factors.run(x, y, &mut products);
                self.products.extend(&products);
            }
        }
    }
}
