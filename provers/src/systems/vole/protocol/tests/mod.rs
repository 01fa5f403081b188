mod circuits;
mod faest;
mod forgeries;
mod naive;
mod parts;
mod privacy;

use super::params::Shape;
use super::prover::Prover;
use super::*;
use circuits::{Described, chain, chain_values};

const STATEMENT: [u8; 32] = [1; 32];
const RANDOMNESS: [u8; 32] = [2; 32];

/// A true claim, and the steps of its proof.
struct Case {
    shape: Shape,
    circuit: Described,
    witness: Vec<u8>,
    public: Vec<bool>,
}

impl Case {
    fn new(size: Size, witness_bits: usize, degree: usize) -> Self {
        let (witness, public) = chain_values(witness_bits, degree);
        Self {
            shape: Shape::new(size, witness_bits, degree).unwrap(),
            circuit: chain(&public, degree),
            witness,
            public,
        }
    }

    fn prove(&self) -> Vec<u8> {
        prove(
            self.shape.size,
            &self.circuit,
            &STATEMENT,
            &self.witness,
            &RANDOMNESS,
        )
        .unwrap()
    }

    fn verify(&self, proof: &[u8]) -> Result<(), Error> {
        verify(self.shape.size, &self.circuit, &STATEMENT, proof)
    }

    fn mu(&self) -> [u8; 32] {
        transcript::mu(self.shape, &STATEMENT)
    }

    fn commit(&self) -> Prover<Portable> {
        let seeds = transcript::seeds(&self.witness, &self.mu(), &RANDOMNESS);
        Prover::commit(Portable, &mut *prg::fastest(), self.shape, &seeds)
    }

    fn agrees_with_the_naive_prover(&self) {
        let Shape {
            size,
            witness_bits,
            degree,
        } = self.shape;
        let expected = naive::prove(size, &self.circuit, &STATEMENT, &self.witness, &RANDOMNESS);
        assert!(
            self.prove() == expected,
            "{witness_bits} bits, degree {degree}"
        );
        assert_eq!(self.verify(&expected), Ok(()));
        assert_eq!(proof_bytes(size, witness_bits, degree), Ok(expected.len()));
    }
}

#[test]
fn every_degree_agrees_with_the_naive_prover() {
    for (witness_bits, degree) in [0, 1, 127, 128, 129, 250, 1000]
        .into_iter()
        .zip(2..=MAX_DEGREE)
    {
        Case::new(Size::Fast, witness_bits, degree).agrees_with_the_naive_prover();
    }
    Case::new(Size::Small, 77, 4).agrees_with_the_naive_prover();
}

#[test]
fn a_long_witness_agrees_with_the_naive_prover() {
    Case::new(Size::Fast, 70_001, 2).agrees_with_the_naive_prover();
}

#[test]
#[ignore = "second tier"]
fn whole_windows_agree_with_the_naive_prover() {
    Case::new(Size::Fast, 330_003, 3).agrees_with_the_naive_prover();
    Case::new(Size::Small, 100_005, 5).agrees_with_the_naive_prover();
}

#[test]
fn circuits_past_the_limits_are_refused() {
    for (witness_bits, degree) in [(8, 0), (8, 1), (8, 9), ((1 << 23) + 1, 3), (usize::MAX, 3)] {
        let circuit = Described {
            witness_bits,
            degree,
            constraints: Box::new(|_| unreachable!()),
        };
        assert_eq!(
            proof_bytes(Size::Fast, witness_bits, degree),
            Err(Error::Limit)
        );
        assert_eq!(
            prove(Size::Fast, &circuit, &STATEMENT, &[0], &RANDOMNESS),
            Err(Error::Limit)
        );
        assert_eq!(
            verify(Size::Fast, &circuit, &STATEMENT, &[0]),
            Err(Error::Limit)
        );
    }
    assert_eq!(proof_bytes(Size::Fast, 1 << 23, 3), Ok((2 << 23) + 3364));

    let mut fold = zk_hash::Fold::new(Portable, 2, &[0; 56]);
    fold.count = 1 << 32;
    assert!(fold.finish().is_ok());
    let mut hash = VerifierHash(fold);
    hash.constrain(2, Gf128::ONE);
    assert_eq!(hash.0.finish(), Err(Error::Limit));
}
