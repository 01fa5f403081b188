//! Faults that would give the witness away while every proof still verified.

use std::collections::{BTreeMap, BTreeSet};

use super::super::params::{Part, Shape};
use super::super::prg::{Aes, Stream, Sums};
use super::super::prover::Prover;
use super::super::tile::{EMPTY, Tile};
use super::super::*;
use super::{Case, RANDOMNESS, STATEMENT, naive};

/// The rank over GF(2) of some strings of one length.
fn rank(mut rows: Vec<Vec<u8>>) -> usize {
    let mut rank = 0;
    while let Some(row) = rows.pop() {
        let Some(place) = row.iter().position(|&byte| byte != 0) else {
            continue;
        };
        let lowest = row[place] & row[place].wrapping_neg();
        for other in rows.iter_mut().filter(|other| other[place] & lowest != 0) {
            other
                .iter_mut()
                .zip(&row)
                .for_each(|(other, byte)| *other ^= byte);
        }
        rank += 1;
    }
    rank
}

/// With the challenges and the verifier's keys fixed, the bits of u map one to one onto all that is
/// sent after the corrections. So that is uniform, whatever the witness.
#[test]
fn each_bit_sent_has_a_mask_of_its_own() {
    let (first, second) = (naive::shake(0, &[], 88), naive::shake(1, &[], 56));
    let (first, second) = (first.try_into().unwrap(), second.try_into().unwrap());
    let delta = 0x00c3_5a17_9e42_d86b_f013_7c2e_a594_6db1_u128;
    for degree in [2, 4] {
        let case = Case::new(Size::Fast, 13, degree);
        let mut prover = case.commit();
        let (tiles, sum) = (prover.columns.tiles.clone(), prover.sum.clone());
        let sent =
            case.shape.range(Part::HashedSum).start..case.shape.range(Part::Coefficients).end;
        let mut messages = |row: Option<usize>| {
            prover.columns.tiles.clone_from(&tiles);
            prover.sum.clone_from(&sum);
            if let Some(row) = row {
                let change = Gf128::new(1 << (row % 128));
                prover.sum[row / 128] ^= change;
                for column in (0..128).filter(|column| delta >> column & 1 == 1) {
                    prover.columns.tiles[row / 128][column] ^= change;
                }
            }
            prover.mask_witness(&first, &case.witness);
            prover
                .fold_constraints(&second, &case.circuit, &case.witness)
                .unwrap();
            prover.proof[sent.clone()].to_vec()
        };
        let unchanged = messages(None);
        let rows = 8 * case.shape.column_bytes();
        let change = |row| {
            messages(Some(row))
                .iter()
                .zip(&unchanged)
                .map(|(new, old)| new ^ old)
                .collect()
        };
        assert_eq!(rank((0..rows).map(change).collect()), 8 * sent.len());
    }
}

#[test]
fn the_masks_follow_the_witness_without_overlap() {
    for (witness_bits, degree) in (0..130).zip((2..=MAX_DEGREE).cycle()) {
        let shape = Shape::new(Size::Fast, witness_bits, degree).unwrap();
        let masks = (0..degree - 1).flat_map(|index| shape.coefficient_mask(index));
        let bytes = (0..witness_bits.div_ceil(8))
            .chain(masks)
            .chain(shape.hash_mask());
        assert!(bytes.eq(0..witness_bits.div_ceil(8) + 16 * degree + 2));
    }
}

/// Notes each input under each key.
struct Logged {
    aes: Box<dyn Aes>,
    keys: Tile,
    inputs: BTreeMap<u128, BTreeSet<u128>>,
}

impl Logged {
    fn note(&mut self, inputs: &Tile) {
        for (key, input) in self.keys.iter().zip(inputs) {
            self.inputs
                .entry(key.number())
                .or_default()
                .insert(input.number());
        }
    }
}

impl Aes for Logged {
    fn set_keys(&mut self, keys: &Tile) {
        self.keys = *keys;
        self.aes.set_keys(keys);
    }

    fn encrypt(&mut self, blocks: &mut Tile) {
        self.note(blocks);
        self.aes.encrypt(blocks);
    }

    fn sum_streams(&mut self, stream: Stream, blocks: usize, take: &mut dyn FnMut(usize, &Sums)) {
        (0..blocks).for_each(|block| self.note(&[stream.input(block); 128]));
        self.aes.sum_streams(stream, blocks, take);
    }
}

/// Otherwise one guess at a key could be tried against several of them.
#[test]
fn no_two_hidden_keys_encrypt_the_same_block() {
    let logged = || Logged {
        aes: prg::fastest(),
        keys: EMPTY,
        inputs: BTreeMap::new(),
    };
    let case = Case::new(Size::Fast, 20, 3);
    let mut seen = BTreeSet::new();
    for randomness in [[3], [4]] {
        let (mut by_prover, mut by_verifier, mu) = (logged(), logged(), case.mu());
        let seeds = transcript::seeds(&case.witness, &mu, &randomness);
        let proof = prover::prove(
            Portable,
            &mut by_prover,
            case.shape,
            &case.circuit,
            &mu,
            &case.witness,
            &seeds,
        );
        verifier::verify(
            Portable,
            &mut by_verifier,
            case.shape,
            &case.circuit,
            &mu,
            &proof.unwrap(),
        )
        .unwrap();
        by_prover
            .inputs
            .retain(|key, _| !by_verifier.inputs.contains_key(key));
        // The root, and each repetition's leaf and seed, at least.
        assert!(
            by_prover.inputs.len() > 32
                && by_prover
                    .inputs
                    .contains_key(&u128::from_le_bytes(seeds[0]))
        );
        for input in by_prover.inputs.into_values().flatten() {
            assert!(seen.insert(input));
        }
    }
}

#[test]
fn stuck_randomness_never_opens_a_tree_twice() {
    let unconstrained = super::Described {
        witness_bits: 8,
        degree: 2,
        constraints: Box::new(|_| vec![]),
    };
    let shape = Shape::new(Size::Fast, 8, 2).unwrap();
    let inputs = [
        (STATEMENT, 0, RANDOMNESS),
        ([0; 32], 0, RANDOMNESS),
        (STATEMENT, 1, RANDOMNESS),
        (STATEMENT, 0, [0; 32]),
    ];
    let roots = inputs.map(|(statement, witness, randomness)| {
        let seeds = transcript::seeds(&[witness], &transcript::mu(shape, &statement), &randomness);
        let mut committed = Prover::commit(Portable, &mut *prg::fastest(), shape, &seeds);
        let proof = prove(
            Size::Fast,
            &unconstrained,
            &statement,
            &[witness],
            &randomness,
        )
        .unwrap();
        assert_eq!(
            &proof[shape.range(Part::Corrections)],
            committed.part(Part::Corrections)
        );
        *seeds
    });
    assert_eq!(BTreeSet::from_iter(roots.as_flattened()).len(), 8);
}
