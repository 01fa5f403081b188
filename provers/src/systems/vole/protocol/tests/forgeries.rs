//! Dishonest provers, and proofs changed afterwards. The prover has no check of its own to turn off.

use std::collections::BTreeSet;

use super::super::params::{Part, Shape};
use super::super::prover::Prover;
use super::super::*;
use super::circuits::{Described, chain};
use super::{Case, RANDOMNESS, STATEMENT};

fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

fn fits(size: Size, delta: Gf128) -> bool {
    tree::revealed_nodes(size, delta).is_some()
}

/// Goes on honestly from what `prover` has committed to, but takes the first delta that is `wanted`,
/// and reveals as much of its opening as there is room for.
fn finish(case: &Case, mut prover: Prover<Portable>, wanted: impl Fn(Gf128) -> bool) -> Vec<u8> {
    let key = prover.vole_hash_key(&case.mu());
    let key = prover.mask_witness(&key, &case.witness);
    let coefficients = prover
        .fold_constraints(&key, &case.circuit, &case.witness)
        .unwrap();
    let (counter, delta) = transcript::grind(&key, &coefficients, wanted);
    prover.open(
        counter,
        delta,
        &tree::siblings_of_hidden(case.shape.size, delta),
    )
}

#[test]
fn a_false_witness_or_public_bit_fails_at_every_degree() {
    for degree in 2..=MAX_DEGREE {
        // A constraint of each degree up to this one.
        let honest = || Case::new(Size::Fast, degree + 1, degree);
        assert_eq!(honest().verify(&honest().prove()), Ok(()));
        for bit in 0..=degree {
            let mut case = honest();
            case.witness = flipped(&case.witness, bit);
            assert_eq!(case.verify(&case.prove()), Err(Error::Invalid));

            let mut case = honest();
            case.public[bit] ^= true;
            case.circuit = chain(&case.public, degree);
            assert_eq!(case.verify(&case.prove()), Err(Error::Invalid));
        }
    }
}

#[test]
fn false_constraints_do_not_cancel_within_or_across_batches() {
    for wrong in [
        &[0, 1][..],
        &[0, 64],
        &[63, 64],
        &[1, 129],
        &[63],
        &[64],
        &[130],
    ] {
        let mut case = Case::new(Size::Fast, 131, 3);
        wrong.iter().for_each(|&bit| case.public[bit] ^= true);
        case.circuit = chain(&case.public, 3);
        assert_eq!(case.verify(&case.prove()), Err(Error::Invalid), "{wrong:?}");
    }
}

#[test]
fn a_proof_holds_for_its_own_statement_and_shape_alone() {
    let unconstrained = |witness_bits| Described {
        witness_bits,
        degree: 2,
        constraints: Box::new(|_| vec![]),
    };
    let proof = prove(Size::Fast, &unconstrained(8), &STATEMENT, &[0], &RANDOMNESS).unwrap();
    assert_eq!(
        verify(Size::Fast, &unconstrained(8), &STATEMENT, &proof),
        Ok(())
    );
    assert_eq!(
        verify(Size::Fast, &unconstrained(7), &STATEMENT, &proof),
        Err(Error::Invalid)
    );
    assert_eq!(
        verify(Size::Fast, &unconstrained(8), &[0; 32], &proof),
        Err(Error::Invalid)
    );

    let shapes = [
        (Size::Fast, 8, 2),
        (Size::Small, 8, 2),
        (Size::Fast, 7, 2),
        (Size::Fast, 8, 3),
    ];
    let mu =
        |(size, bits, degree)| transcript::mu(Shape::new(size, bits, degree).unwrap(), &STATEMENT);
    assert_eq!(BTreeSet::from(shapes.map(mu)).len(), 4);
}

#[test]
fn each_message_changes_the_next_challenge() {
    let challenges = |changed: usize| {
        let byte = |message: usize| u8::from(message == changed);
        let iv = Gf128::new(byte(3).into());
        let first = transcript::vole_hash_key(&[byte(0); 32], &[byte(1); 32], &[byte(2)], iv);
        let second = transcript::zk_hash_key(&first, &[byte(4)], &[byte(5)], &[byte(6)]);
        let third = transcript::delta(&second, &[byte(7)], &[byte(8)]);
        [first.to_vec(), second.to_vec(), third.to_bytes().to_vec()]
    };
    for (message, next) in [0, 0, 0, 0, 1, 1, 1, 2, 2].into_iter().enumerate() {
        for challenge in next..3 {
            assert_ne!(challenges(message)[challenge], challenges(9)[challenge]);
        }
    }
}

/// The ends of each part, and of the first correction, where a tail might go unhashed.
fn changing_the_ends_fails(witness_bits: usize) {
    use Part::*;
    let case = Case::new(Size::Fast, witness_bits, 2);
    let proof = case.prove();
    assert_eq!(case.verify(&proof), Ok(()));
    let parts = [
        Corrections,
        HashedSum,
        MaskedWitness,
        Coefficients,
        Opening,
        Delta,
        Salt,
        Counter,
    ];
    for bytes in parts
        .map(|part| case.shape.range(part))
        .into_iter()
        .chain(std::iter::once(0..case.shape.column_bytes()))
    {
        for bit in [8 * bytes.start, 8 * bytes.end - 1] {
            assert_eq!(
                case.verify(&flipped(&proof, bit)),
                Err(Error::Invalid),
                "{witness_bits}: {bit}"
            );
        }
    }
}

#[test]
fn no_part_of_a_proof_can_be_changed() {
    [1, 113, 128].into_iter().for_each(changing_the_ends_fails);
}

#[test]
#[ignore = "second tier"]
fn no_bit_of_a_proof_can_be_changed() {
    (1..=128).for_each(changing_the_ends_fails);
    let case = Case::new(Size::Fast, 3, 2);
    let proof = case.prove();
    assert_eq!(case.verify(&proof), Ok(()));
    for bit in 0..8 * proof.len() {
        assert_eq!(
            case.verify(&flipped(&proof, bit)),
            Err(Error::Invalid),
            "{bit}"
        );
    }
}

#[test]
fn vole_hash_takes_in_every_bit_of_a_column_and_no_more() {
    let key = super::naive::shake(0, &[], 88).try_into().unwrap();
    for witness_bits in 1..=128 {
        let shape = Shape::new(Size::Fast, witness_bits, 2).unwrap();
        let blocks = shape.column_bytes().div_ceil(16);
        for block in 0..blocks {
            // Column j has bit j of this block set.
            let mut tiles = vec![tile::EMPTY; blocks];
            tiles[block] = std::array::from_fn(|bit| Gf128::new(1 << bit));
            for (bit, hash) in vole_hash::hash(Portable, shape, &key, &tiles)
                .iter()
                .enumerate()
            {
                assert_eq!(
                    *hash != [0; 18],
                    16 * block + bit / 8 < shape.column_bytes()
                );
            }
        }
    }
}

#[test]
fn a_proof_has_one_length() {
    let case = Case::new(Size::Fast, 20, 3);
    let proof = case.prove();
    for other in [
        &[],
        &proof[..proof.len() - 1],
        &proof[1..],
        &[&proof[..], &[0]].concat(),
    ] {
        assert_eq!(case.verify(other), Err(Error::Invalid));
    }
}

#[test]
fn an_opening_has_one_form_and_must_be_ground_for() {
    for size in [Size::Fast, Size::Small] {
        let case = Case::new(size, 20, 3);
        let ground = |delta: Gf128| delta.number() >> size.delta_bits() == 0;
        let nodes = |delta| tree::siblings_of_hidden(size, delta).len();
        let proof = |wanted: &dyn Fn(Gf128) -> bool| finish(&case, case.commit(), wanted);

        let full = proof(&|delta| ground(delta) && nodes(delta) == size.node_slots());
        assert_eq!(case.verify(&full), Ok(()));
        let overfull = proof(&|delta| ground(delta) && nodes(delta) == size.node_slots() + 1);
        assert_eq!(case.verify(&overfull), Err(Error::Invalid));

        let spare = proof(&|delta| ground(delta) && nodes(delta) == size.node_slots() - 1);
        assert_eq!(case.verify(&spare), Ok(()));
        let end = 8 * case.shape.range(Part::Opening).end;
        for bit in [end - 128, end - 1] {
            assert_eq!(case.verify(&flipped(&spare, bit)), Err(Error::Invalid));
        }
    }
}

/// The columns above delta's bits are zero, so a prover can allow for any that it expects to be set.
/// Only the check of delta stands in its way.
#[test]
fn a_delta_that_was_not_ground_is_refused() {
    for size in [Size::Fast, Size::Small] {
        for bit in size.delta_bits()..128 {
            assert!(fits(size, Gf128::ZERO) && !fits(size, Gf128::new(1 << bit)));
        }
        let case = Case::new(size, 20, 3);
        let bit = size.delta_bits();
        let mut prover = case.commit();
        for (tile, &block) in prover.columns.tiles.iter_mut().zip(prover.sum.iter()) {
            tile[bit] = block;
        }
        let wanted =
            |delta: Gf128| delta.number() >> bit == 1 && fits(size, delta ^ Gf128::new(1 << bit));
        assert_eq!(
            case.verify(&finish(&case, prover, wanted)),
            Err(Error::Invalid)
        );
    }
}

/// A cheat in one repetition passes only with a guess of its bits of delta, which gains nothing.
#[test]
fn repetitions_must_have_the_same_sum() {
    let case = Case::new(Size::Fast, 20, 3);
    let last = 8 * case.shape.column_bytes() - 1;
    // A witness row, a spare row, a coefficient's mask, and the hash's mask, which only it reads.
    for (repetition, row) in [(1, 0), (7, 23), (8, 100), (15, last)] {
        let forged = |guessed: bool| {
            let mut prover = case.commit();
            let start = (repetition - 1) * case.shape.column_bytes();
            prover.part(Part::Corrections)[start + row / 8] ^= 1 << (row % 8);
            let wanted = |delta| {
                (Size::Fast.hidden(delta, repetition) == 0) == guessed && fits(Size::Fast, delta)
            };
            case.verify(&finish(&case, prover, wanted))
        };
        assert_eq!(forged(false), Err(Error::Invalid));
        assert_eq!(forged(true), Ok(()));
    }
}
