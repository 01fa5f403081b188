//! Circuits for the tests, each described once for prover and verifier.

use std::ops::{Add, Mul};

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::super::{Backend, Circuit, Gf128, Portable, ProverHash, VerifierHash};

/// A polynomial in X, or, where `delta` is known, its value there.
#[derive(Clone)]
pub(super) struct Wire {
    degree: usize,
    pub(super) terms: Vec<Gf128>,
    delta: Option<Gf128>,
}

impl Wire {
    pub(super) fn constant(value: Gf128) -> Self {
        Self {
            degree: 0,
            terms: vec![value],
            delta: None,
        }
    }

    pub(super) fn tagged(tag: Gf128, bit: bool) -> Self {
        Self {
            degree: 1,
            terms: vec![tag, Gf128::new(bit.into())],
            delta: None,
        }
    }

    pub(super) fn lifted(mut self, degree: usize, delta: Option<Gf128>) -> Self {
        for _ in self.degree..degree {
            match delta {
                Some(delta) => self.terms[0] = Portable.mul(self.terms[0], delta),
                None => self.terms.insert(0, Gf128::ZERO),
            }
        }
        Self {
            degree,
            delta,
            ..self
        }
    }
}

impl Add<&Wire> for Wire {
    type Output = Wire;

    #[allow(clippy::suspicious_arithmetic_impl, reason = "the field adds by XOR")]
    fn add(self, other: &Wire) -> Wire {
        let (degree, delta) = (self.degree.max(other.degree), self.delta.or(other.delta));
        let mut sum = self.lifted(degree, delta);
        for (term, other) in sum
            .terms
            .iter_mut()
            .zip(other.clone().lifted(degree, delta).terms)
        {
            *term ^= other;
        }
        sum
    }
}

impl Mul for &Wire {
    type Output = Wire;

    fn mul(self, other: &Wire) -> Wire {
        let mut terms = vec![Gf128::ZERO; self.terms.len() + other.terms.len() - 1];
        for (i, &left) in self.terms.iter().enumerate() {
            for (j, &right) in other.terms.iter().enumerate() {
                terms[i + j] ^= Portable.mul(left, right);
            }
        }
        Wire {
            degree: self.degree + other.degree,
            terms,
            delta: self.delta.or(other.delta),
        }
    }
}

type Constraints = dyn Fn(&[Wire]) -> Vec<Wire>;

pub(super) struct Described {
    pub(super) witness_bits: usize,
    pub(super) degree: usize,
    pub(super) constraints: Box<Constraints>,
}

pub(super) fn bit(bytes: &[u8], index: usize) -> bool {
    bytes[index / 8] >> (index % 8) & 1 == 1
}

impl Circuit for Described {
    fn witness_bits(&self) -> usize {
        self.witness_bits
    }

    fn degree(&self) -> usize {
        self.degree
    }

    fn prove<B: Backend>(&self, _: B, witness: &[u8], tags: &[Gf128], hash: &mut ProverHash<B>) {
        let wire = |(index, &tag)| Wire::tagged(tag, bit(witness, index));
        for wire in (self.constraints)(&tags.iter().enumerate().map(wire).collect::<Vec<_>>()) {
            hash.constrain(&wire.terms[..wire.degree]);
        }
    }

    fn verify<B: Backend>(&self, _: B, keys: &[Gf128], delta: Gf128, hash: &mut VerifierHash<B>) {
        let wire = |&key| Wire {
            degree: 1,
            terms: vec![key],
            delta: Some(delta),
        };
        for wire in (self.constraints)(&keys.iter().map(wire).collect::<Vec<_>>()) {
            hash.constrain(wire.degree, wire.terms[0]);
        }
    }
}

/// Says of each bit that it, plus the product of a few before it, is a public bit. The degrees go
/// round from 1 to the highest. One witness fits, and changing any bit breaks its own constraint.
pub(super) fn chain(public: &[bool], degree: usize) -> Described {
    let public = public.to_vec();
    Described {
        witness_bits: public.len(),
        degree,
        constraints: Box::new(move |bits| {
            let constraint = |(index, &public): (usize, &bool)| {
                let factors = bits[factors(index, degree)].iter();
                let product =
                    factors.fold(Wire::constant(Gf128::ONE), |product, bit| &product * bit);
                product + &bits[index] + &Wire::constant(Gf128::new(public.into()))
            };
            public.iter().enumerate().map(constraint).collect()
        }),
    }
}

fn factors(index: usize, degree: usize) -> std::ops::Range<usize> {
    index - index % (degree + 1)..index
}

/// A witness, and the public bits of the [`chain`] that it fits.
pub(super) fn chain_values(witness_bits: usize, degree: usize) -> (Vec<u8>, Vec<bool>) {
    let mut random = StdRng::seed_from_u64(witness_bits as u64);
    // Mostly ones, or long products would all be zero.
    let mut byte = |_| random.r#gen::<u8>() | random.r#gen::<u8>();
    let witness: Vec<_> = (0..witness_bits.div_ceil(8)).map(&mut byte).collect();
    let public =
        |index| bit(&witness, index) ^ factors(index, degree).all(|factor| bit(&witness, factor));
    let public = (0..witness_bits).map(public).collect();
    (witness, public)
}
