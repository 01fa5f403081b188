//! ZKHash, which folds all constraints into one: `r0 H(s) + r1 H(t)`, where H is the polynomial whose
//! coefficients are the constraints, the first one highest.

use zeroize::Zeroize;

use super::Error;
use super::field::{Backend, Gf128, Wide};
use super::params::{MAX_CONSTRAINTS, MAX_DEGREE};

/// Constraints wait until there are this many, and then share one reduction.
const BATCH: usize = 64;

/// Takes each constraint as a polynomial in X.
pub(crate) struct ProverHash<B>(pub(super) Fold<B>);

impl<B: Backend> ProverHash<B> {
    /// Adds a constraint of degree k, given as its k coefficients from X^0 up. That of X^k is left
    /// out: the claim is that it is zero. k is at most the circuit's degree, to which this lifts it.
    #[inline(always)]
    pub(crate) fn constrain(&mut self, coefficients: &[Gf128]) {
        let lift = self.0.lift(coefficients.len());
        for (power, &coefficient) in coefficients.iter().enumerate() {
            self.0.put(lift + power, coefficient);
        }
        self.0.advance();
    }
}

/// Takes each constraint as its polynomial's value at delta.
pub(crate) struct VerifierHash<B>(pub(super) Fold<B>);

impl<B: Backend> VerifierHash<B> {
    /// Adds a constraint of the given degree, which this lifts to the circuit's.
    #[inline(always)]
    pub(crate) fn constrain(&mut self, degree: usize, value: Gf128) {
        self.0.put(self.0.lift(degree), value);
        self.0.advance();
    }
}

/// One hash for each power of X below the degree.
pub(super) struct Fold<B> {
    backend: B,
    degree: usize,
    weights: [Gf128; 2],
    /// s and t, to the powers 0 to `BATCH`.
    powers: [[Gf128; 2]; BATCH + 1],
    sums: [[Gf128; 2]; MAX_DEGREE],
    waiting: [[Gf128; BATCH]; MAX_DEGREE],
    /// A bit for each place in `waiting` that is in use. It depends on the circuit alone.
    filled: [u64; MAX_DEGREE],
    place: usize,
    pub(super) count: u64,
}

impl<B: Backend> Fold<B> {
    pub(super) fn new(backend: B, degree: usize, challenge: &[u8; 56]) -> Self {
        let (elements, t) = challenge.as_chunks();
        let [r0, r1, s] = [0, 1, 2].map(|index| Gf128::from_bytes(elements[index]));
        let t = Gf128::new(u64::from_le_bytes(t.try_into().expect("eight bytes")).into());
        let mut powers = [[Gf128::ONE; 2]; BATCH + 1];
        for power in 0..BATCH {
            let [of_s, of_t] = powers[power];
            powers[power + 1] = [backend.mul(of_s, s), backend.mul(of_t, t)];
        }
        Self {
            backend,
            degree,
            weights: [r0, r1],
            powers,
            sums: Default::default(),
            waiting: [[Gf128::ZERO; BATCH]; MAX_DEGREE],
            filled: [0; MAX_DEGREE],
            place: 0,
            count: 0,
        }
    }

    #[inline(always)]
    fn lift(&self, degree: usize) -> usize {
        assert!(
            (1..=self.degree).contains(&degree),
            "a constraint's degree is from 1 to the circuit's"
        );
        self.degree - degree
    }

    #[inline(always)]
    fn put(&mut self, power: usize, value: Gf128) {
        let place = self.place % BATCH;
        self.waiting[power][place] = value;
        self.filled[power] |= 1 << place;
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.place += 1;
        if self.place == BATCH {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        let backend = self.backend;
        backend.enter(
            #[inline(always)]
            || {
                for power in 0..self.degree {
                    let ([by_s, by_t], [s, t]) = (self.sums[power], self.powers[self.place]);
                    let mut by_s: Wide = backend.mul_wide(by_s, s);
                    let mut by_t: Wide = backend.mul_wide(by_t, t);
                    let mut filled = std::mem::take(&mut self.filled[power]);
                    while filled != 0 {
                        let place = filled.trailing_zeros() as usize;
                        filled &= filled - 1;
                        let [s, t] = self.powers[self.place - 1 - place];
                        by_s ^= backend.mul_wide(self.waiting[power][place], s);
                        by_t ^= backend.mul_wide(self.waiting[power][place], t);
                    }
                    self.sums[power] = [backend.reduce(by_s), backend.reduce(by_t)];
                }
            },
        );
        self.count += std::mem::take(&mut self.place) as u64;
    }

    /// The hash for each power of X, unmasked.
    pub(super) fn finish(&mut self) -> Result<[Gf128; MAX_DEGREE], Error> {
        self.flush();
        if self.count > MAX_CONSTRAINTS {
            return Err(Error::Limit);
        }
        let (backend, [r0, r1]) = (self.backend, self.weights);
        let weigh = |[by_s, by_t]: [Gf128; 2]| backend.mul(r0, by_s) ^ backend.mul(r1, by_t);
        Ok(self.sums.map(weigh))
    }
}

impl<B> Drop for Fold<B> {
    fn drop(&mut self) {
        self.sums.as_flattened_mut().zeroize();
        self.waiting.as_flattened_mut().zeroize();
    }
}
