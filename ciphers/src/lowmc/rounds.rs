//! How many rounds LowMC needs, by its designers' formulas: v2 is section 5.7 of the paper, and v3
//! is their revision of November 2017. Neither knows of later attacks.

use num_bigint::BigUint;

use super::{LowMc, MAX_WIDTH};
use crate::Error;

/// A characteristic counts as absent once its chance of existing is below 2^-100.
const NEGLIGIBLE_BITS: f64 = 100.0;
/// Solving for t unknowns takes t^2.3 steps.
const ELIMINATION_EXPONENT: f64 = 2.3;

/// The rounds that each attack reaches. Version 3 of the formula takes the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rounds {
    /// Differential and linear characteristics, extended by guessing the state.
    pub statistical_state_guessing: usize,
    /// Boomerangs.
    pub boomerang: usize,
    /// Higher-order derivatives, extended by guessing bits.
    pub derivative_bit_guessing: usize,
    /// Higher-order derivatives, extended by interpolation.
    pub derivative_interpolation: usize,
    /// Impossible polytopic transitions, or difference enumeration.
    pub impossible_polytopic: usize,
    /// The paper's formula. It has no answer for a key over 2.3 times as wide as the block.
    pub v2: Option<usize>,
}

impl Rounds {
    /// The figures for an n-bit block, a k-bit key, m S-boxes a round and 2^d blocks of data.
    pub fn new(n: usize, k: usize, m: usize, d: usize) -> Result<Self, Error> {
        let problem = if [n, k, m, d].contains(&0) {
            "needs a block size, key size, S-box count and data limit above 0".to_owned()
        } else if n.max(k) > MAX_WIDTH {
            format!("is limited to {MAX_WIDTH}-bit blocks and keys")
        } else if m > n / 3 {
            format!("has room for {} S-boxes in {n} bits", n / 3)
        } else if d > n.min(k) {
            let most = n.min(k);
            format!("allows at most 2^{most} blocks of data at these sizes; give the exponent")
        } else {
            return Ok(Shape { n, k, m, d }.rounds());
        };
        Err(Error::Parameters(format!("LowMC {problem}")))
    }

    /// The round count of version 3.
    pub fn v3(&self) -> usize {
        self.statistical_state_guessing
            .max(self.boomerang)
            .max(self.derivative_bit_guessing)
            .max(self.derivative_interpolation)
            .max(self.impossible_polytopic)
    }
}

impl LowMc {
    /// Says how the instance falls short of the v3 formula, if it does. A name gives no data
    /// limit, so this takes the paper's: all that the sizes allow, or 2^64 for a key under 128 bits.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let (n, k, m) = (self.block_bits, self.key_bits, self.sboxes);
        let needed = |d| Shape { n, k, m, d }.rounds().v3();
        let data = n.min(if k < 128 { k.min(64) } else { k });
        let full = needed(data);
        (self.rounds < full).then(|| {
            let covered = match least(|d| d >= data || needed(d) > self.rounds) - 1 {
                0 => format!("and for {} even with two blocks", needed(1)),
                d => format!("and allows {} only up to 2^{d} blocks", self.rounds),
            };
            format!("the v3 formula asks for {full} with 2^{data} blocks of data, {covered}")
        })
    }
}

struct Shape {
    n: usize,
    k: usize,
    m: usize,
    d: usize,
}

impl Shape {
    fn rounds(&self) -> Rounds {
        let &Self { n, k, m, d } = self;
        let statistical = least(|r| self.excluded_weights(r, d / 2) > d / 2);
        // However a boomerang shares its active S-boxes between its halves, one must be excluded.
        let boomerang = least(|r| {
            let half = |rounds| self.excluded_weights(rounds, d / 4);
            r >= 2 && half(r / 2) + half(r.div_ceil(2)) > d / 4
        });
        let derivative = self.degree_rounds() + (8 * n).div_ceil(21 * m);
        let guessed = k / (3 * m);
        let solvable = k as f64 / ELIMINATION_EXPONENT;
        let v2 = (solvable <= n as f64).then(|| {
            let interpolation = self.interpolation_rounds(|terms| log2(terms) >= solvable);
            statistical.max(boomerang).max(derivative) + interpolation
        });
        let interpolation =
            self.interpolation_rounds(|terms| log2(terms) >= solvable || terms.bits() > d as u64);
        Rounds {
            statistical_state_guessing: statistical + guessed,
            boomerang,
            derivative_bit_guessing: derivative + self.free_rounds(1) + guessed,
            derivative_interpolation: derivative + interpolation,
            impossible_polytopic: self.polytopic_rounds(),
            v2,
        }
    }

    /// For how many a in 0..=`most` no characteristic of r rounds has a or fewer active S-boxes.
    /// This is the paper's equation 4, in closed form.
    fn excluded_weights(&self, r: usize, most: usize) -> usize {
        let (rounds, identity_bits) = (r as f64, (self.n - 3 * self.m) as f64);
        let differences = log2(&((BigUint::from(1u8) << self.n) - 1u8));
        let room = (rounds - 1.0) * differences - rounds * identity_bits - NEGLIGIBLE_BITS;
        let (mut term, mut trails) = (BigUint::from(1u8), BigUint::ZERO);
        let excluded = |&active: &usize| {
            trails += &term;
            term = &term * (28 * (self.m * r).saturating_sub(active)) / (active + 1);
            log2(&trails) < room
        };
        (0..=most).take_while(excluded).count()
    }

    /// The rounds after which the algebraic degree may reach d - 1.
    fn degree_rounds(&self) -> usize {
        let next = |g: usize| (2 * g).min(g + self.m).min((self.n + g) / 2);
        let (mut degree, mut rounds) = (next(1), 1);
        while degree + 1 < self.d {
            (degree, rounds) = (next(degree), rounds + 1);
        }
        rounds
    }

    /// The first round at which an interpolation has `enough` unknown terms.
    fn interpolation_rounds(&self, enough: impl Fn(&BigUint) -> bool) -> usize {
        let (monomials, mut key_terms) = (binomials(self.n), binomials(self.k));
        for degree in 1..key_terms.len() {
            key_terms[degree] = &key_terms[degree] + &key_terms[degree - 1];
        }
        let mut terms = [1, self.n, 3 * self.m].map(BigUint::from).to_vec();
        let (mut rounds, mut top_degree) = (1, 2usize);
        loop {
            let unknowns = |(j, count): (usize, &BigUint)| {
                count.min(&key_terms[(top_degree - j).min(self.k)]).clone()
            };
            if enough(&terms.iter().enumerate().map(unknowns).sum()) {
                return rounds;
            }
            (rounds, top_degree) = (rounds + 1, top_degree.saturating_mul(2));
            let products = |j: usize| {
                let pairs = (0..=j / 2).filter_map(|i| Some(terms.get(j - i)? * &terms[i]));
                pairs.sum::<BigUint>().min(monomials[j].clone())
            };
            terms = (0..=top_degree.min(self.n)).map(products).collect();
        }
    }

    /// The rounds through which this many dimensions can pass no S-box.
    fn free_rounds(&self, dimensions: usize) -> usize {
        match self.n - 3 * self.m {
            0 => 0,
            _ => self.n.saturating_sub(dimensions) / (3 * self.m) + 1,
        }
    }

    fn polytopic_rounds(&self) -> usize {
        let &Self { n, k, m, d } = self;
        let dimensions = |q: usize| (q + 1).next_power_of_two().ilog2() as usize;
        let reach = |q: usize| {
            // 1 + 28q + 8(8^q - 1 - 7q) q-differences leave an S-box, over the 8^q that enter.
            let leaving = (BigUint::from(8u8) << (3 * q)) - (7 + 28 * q);
            let growth = m as f64 * (log2(&leaving) - (3 * q) as f64);
            let listed = (k.min(q * n) as f64 / growth).ceil() as usize;
            self.free_rounds(dimensions(q)) + 2 * listed + self.free_rounds(n - d / q)
        };
        let sizes = (1..=(2 * k).div_ceil(n)).filter(|&q| dimensions(q) <= d);
        sizes.map(reach).max().unwrap_or(0)
    }
}

/// The least positive number with a property that, once it holds, goes on holding.
fn least(holds: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, 1);
    while !holds(high) {
        (low, high) = (high, 2 * high);
    }
    while high - low > 1 {
        match low.midpoint(high) {
            middle if holds(middle) => high = middle,
            middle => low = middle,
        }
    }
    high
}

fn binomials(n: usize) -> Vec<BigUint> {
    let mut row = vec![BigUint::from(1u8)];
    for i in 0..n {
        row.push(&row[i] * (n - i) / (i + 1));
    }
    row
}

fn log2(integer: &BigUint) -> f64 {
    let dropped = integer.bits().saturating_sub(64);
    let top = (integer >> dropped).iter_u64_digits().next().unwrap_or(0);
    (top as f64).log2() + dropped as f64
}
