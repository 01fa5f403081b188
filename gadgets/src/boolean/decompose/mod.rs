//! A circuit with few ANDs for any table, by Goudarzi and Rivain's decomposition (CHES 2016).
//!
//! Over a basis of functions that are already computed, an output is written
//! `f = g_1 h_1 + ... + g_t h_t + h_0`: the `g` are random, and a linear system gives the `h`. The
//! products then join the basis (basis update), and a system of less than full rank is tried with
//! many `g` until one solves it (rank drop).
//!
//! Two things differ from the paper. Any sum of the outputs still missing will do for `f`, which
//! is worth one rank for each. And the first basis is random products and not monomials, whose
//! products overlap so much that the first output takes up to three more ANDs.

mod scan;
mod span;
mod sums;

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Circuit;
use crate::netlist::Table;
pub(crate) use span::{Basis, Space, Vector};

/// The widest input that the search takes.
pub(crate) const MAX_INPUT_BITS: usize = 10;

/// The same table always gives the same circuit: the search is seeded, and counts work, not time.
pub(crate) fn decompose(table: &Table) -> Circuit {
    match table.input_bits() {
        ..=4 => Search::<1, 1>::new(table, 10, 1 << 23).run(),
        5 => Search::<1, 1>::new(table, 14, 1 << 26).run(),
        6 => Search::<1, 1>::new(table, 17, 1 << 27).run(),
        7 | 8 => Search::<4, 2>::new(table, 19, 1 << 32).run(),
        _ => Search::<16, 3>::new(table, 14, 1 << 31).run(),
    }
}

/// Truth tables have W words, and Q words hold what the last g has left to do.
struct Search<const W: usize, const Q: usize> {
    inputs: usize,
    outputs: Vec<Vector<W>>,
    /// The largest rank drop that is worth trying.
    max_drop: usize,
    /// The row operations that are left.
    budget: u64,
    random: ChaCha8Rng,
}

impl<const W: usize, const Q: usize> Search<W, Q> {
    fn new(table: &Table, max_drop: usize, budget: u64) -> Self {
        Self {
            inputs: table.input_bits(),
            outputs: Vector::coordinates(table),
            max_drop,
            budget,
            random: ChaCha8Rng::seed_from_u64(1),
        }
    }

    fn run(mut self) -> Circuit {
        let cost = |circuit: &Circuit| (circuit.ands(), circuit.and_depth(), circuit.xors());
        // Each output that is not affine in the others takes an AND.
        let fewest = self.missing(&Basis::new(self.inputs)).len();
        let mut best = self.attempt(0, true);
        let starts = self.promising_starts(fewest);
        for &products in starts.iter().cycle() {
            if let Some(found) = best.as_ref()
                && (self.budget == 0 || (found.ands() == fewest && found.and_depth() <= 1))
            {
                break;
            }
            best = best
                .into_iter()
                .chain(self.attempt(products, false))
                .min_by_key(cost);
        }
        best.expect("the loop ends only with a circuit")
    }

    /// Sizes for the first basis, as numbers of products, best first.
    fn promising_starts(&self, outputs: usize) -> Vec<usize> {
        let points = 1 << self.inputs;
        if self.inputs <= 5 {
            return (0..self.inputs).collect();
        }
        // t products reach s + (s - 2) + (s - 3) + ... dimensions from a basis of s functions.
        let predicted = |products: usize| {
            (1..=outputs).try_rfold(self.inputs + 1 + products, |size, missing| {
                let reach = |t: usize| size + t * (size - 2) - t * (t - 1) / 2 + missing;
                let t = (1..size / 2).find(|&t| reach(t) + self.max_drop > points)?;
                Some(size + t)
            })
        };
        let mut starts: Vec<usize> = (0..points / 4).collect();
        starts.sort_by_cached_key(|&products| predicted(products).unwrap_or(usize::MAX));
        starts.truncate(4);
        starts
    }

    /// One pass from a first basis of so many products. With `flat`, all factors are affine,
    /// which gives depth 1 and succeeds exactly for a quadratic table.
    fn attempt(&mut self, products: usize, flat: bool) -> Option<Circuit> {
        let mut basis = Basis::new(self.inputs);
        let layer = if self.inputs < 6 { 2 } else { 4 };
        for done in (0..products).step_by(layer) {
            self.enlarge(&mut basis, layer.min(products - done));
        }
        loop {
            let targets = self.missing(&basis);
            if targets.is_empty() {
                return Some(basis.finish(&self.outputs));
            }
            let usable = if flat {
                self.inputs + 1
            } else {
                basis.functions.len()
            };
            match self.solve(&basis.space, &basis.functions[..usable], &targets) {
                Some(pairs) => pairs.into_iter().for_each(|(g, h)| basis.multiply(g, h)),
                None if flat => return None,
                None => self.enlarge(&mut basis, 1),
            }
        }
    }

    /// Adds random products that do not depend on each other.
    fn enlarge(&mut self, basis: &mut Basis<W>, count: usize) {
        let factors = basis.functions.clone();
        for _ in 0..count {
            basis.multiply(self.sample(&factors), self.sample(&factors));
        }
    }

    /// Outputs that are independent modulo the basis, and that give the rest.
    fn missing(&self, basis: &Basis<W>) -> Vec<Vector<W>> {
        let mut space = basis.space.clone();
        self.outputs
            .iter()
            .copied()
            .filter(|&f| space.insert(f).is_ok())
            .collect()
    }

    fn sample(&mut self, functions: &[Vector<W>]) -> Vector<W> {
        let terms = functions
            .iter()
            .map(|f| f.times(self.random.next_u32() & 1 == 1));
        terms.fold(Vector::ZERO, |sum, term| sum ^ term)
    }

    /// As few pairs (g, h) as it can find whose products add up to a sum of targets.
    fn solve(
        &mut self,
        known: &Space<W>,
        factors: &[Vector<W>],
        targets: &[Vector<W>],
    ) -> Option<Vec<(Vector<W>, Vector<W>)>> {
        let points = 1 << self.inputs;
        let mut system = System {
            space: known.clone(),
            known: known.rank(),
            gs: Vec::new(),
            terms: Vec::new(),
        };
        for _ in 0..2 * factors.len() {
            let g = self.sample(factors);
            let wider = system.with(g, factors);
            self.spend(16 * W * factors.len() * wider.space.rank());
            if let Some(pairs) = wider.solution(targets) {
                return Some(pairs);
            }
            // A table with structure may be solved however large the drop, so small bases are
            // always searched in full.
            let drop = points - wider.space.rank() - targets.len();
            if drop <= self.max_drop || factors.len() <= self.inputs + 3 {
                let trials = 1 << (drop + 3).min(self.max_drop + 1);
                let (found, made) =
                    scan::scan::<W, Q>(&system.space, points, factors, targets, g, trials);
                self.spend(made * factors.len().pow(2) / 2);
                if let Some(pairs) = found.and_then(|g| system.with(g, factors).solution(targets)) {
                    return Some(pairs);
                }
            }
            if wider.space.rank() > system.space.rank() {
                system = wider;
            }
        }
        None
    }

    fn spend(&mut self, work: usize) {
        self.budget = self.budget.saturating_sub(work as u64);
    }
}

/// The functions that the basis and some g reach.
#[derive(Clone)]
struct System<const W: usize> {
    space: Space<W>,
    /// How many of the generators are the basis's.
    known: usize,
    gs: Vec<Vector<W>>,
    /// Each later generator, as the number of its g and its other factor.
    terms: Vec<(usize, Vector<W>)>,
}

impl<const W: usize> System<W> {
    fn with(&self, g: Vector<W>, factors: &[Vector<W>]) -> Self {
        let mut wider = self.clone();
        wider.gs.push(g);
        for &factor in factors {
            if wider.space.insert(g & factor).is_ok() {
                wider.terms.push((self.gs.len(), factor));
            }
        }
        wider
    }

    fn solution(&self, targets: &[Vector<W>]) -> Option<Vec<(Vector<W>, Vector<W>)>> {
        let mut space = self.space.clone();
        let used = targets.iter().find_map(|&f| space.insert(f).err())?;
        let mut pairs: Vec<_> = self.gs.iter().map(|&g| (g, Vector::ZERO)).collect();
        for (generator, &(g, factor)) in (self.known..).zip(&self.terms) {
            pairs[g].1 ^= factor.times(used.get(generator));
        }
        Some(pairs)
    }
}
