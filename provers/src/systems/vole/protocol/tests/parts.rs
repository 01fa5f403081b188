//! Each tuned part, and its portable twin, against a plain definition.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::super::prg::{self, Stream};
use super::super::tile::{self, Tile};
use super::super::{Backend, Gf128, Portable, field, transcript};
use super::naive;

fn random_tile(seed: u64) -> Tile {
    let mut random = StdRng::seed_from_u64(seed);
    std::array::from_fn(|_| Gf128::new(random.r#gen()))
}

#[test]
fn every_back_end_multiplies_alike() {
    fn check(backend: impl Backend) {
        let edges = [0, 1, 1 << 63, 1 << 64, 1 << 127, u128::MAX].map(Gf128::new);
        let elements = [&edges[..], &random_tile(1)[..40]].concat();
        let halves = |element: Gf128| [element.number() as u64 as u128, element.number() >> 64];
        for &left in &elements {
            for &right in &elements {
                assert_eq!(
                    backend.mul(left, right).number(),
                    naive::times(left.number(), right.number())
                );
                let [lower, upper] =
                    [0, 1].map(|half| naive::times(halves(left)[half], halves(right)[half]));
                assert_eq!(backend.mul_halves(left, right).number(), lower ^ upper);
            }
        }
    }
    check(Portable);
    field::carryless().into_iter().for_each(check);
}

#[test]
fn every_prg_gives_the_sums_of_aes_streams() {
    let keys = random_tile(2);
    // The counter and the tweak both wrap, without a carry.
    for (iv, blocks) in [(u128::MAX - 2, 5), (u128::MAX - 300, 600), (7 << 40, 520)] {
        let stream = |key: Gf128| naive::prg(&key.to_bytes(), &iv.to_le_bytes(), 9, 16 * blocks);
        let streams = keys.map(stream);
        let block = |key: usize, block: usize| Gf128::from_bytes(streams[key].as_chunks().0[block]);
        let sum = |index, bit: usize| {
            let chosen = (0..128).filter(|key| (key | 128) >> bit & 1 == 1);
            chosen.fold(Gf128::ZERO, |sum, key| sum ^ block(key, index))
        };
        let expected: Vec<[_; 8]> = (0..blocks)
            .map(|index| std::array::from_fn(|bit| sum(index, bit)))
            .collect();
        let stream = Stream::new(Gf128::new(iv), 9);
        for mut aes in prg::available() {
            aes.set_keys(&keys);
            let mut inputs: Tile = std::array::from_fn(|key| stream.input(key % blocks));
            aes.encrypt(&mut inputs);
            assert_eq!(inputs, std::array::from_fn(|key| block(key, key % blocks)));
            let mut found = vec![None; blocks];
            aes.sum_streams(stream, blocks, &mut |index, sums| {
                assert!(found[index].replace(*sums).is_none())
            });
            assert!(found.into_iter().eq(expected.iter().copied().map(Some)));
        }
    }
}

#[test]
fn a_tile_is_transposed() {
    let (tile, mut transposed) = (random_tile(3), random_tile(3));
    tile::transpose(&mut transposed);
    for (row, block) in tile.iter().enumerate() {
        for (column, other) in transposed.iter().enumerate() {
            assert_eq!(block.number() >> column & 1, other.number() >> row & 1);
        }
    }
}

#[test]
fn hashes_side_by_side_are_shake_at_every_length() {
    let bytes = random_tile(4).map(Gf128::to_bytes).concat();
    for length in 0..350 {
        let messages: Vec<_> = (0..5).map(|start| &bytes[start..start + length]).collect();
        let digests: Vec<_> = messages
            .iter()
            .flat_map(|message| naive::shake(1, &[message], 32))
            .collect();
        assert_eq!(
            transcript::commitment(&messages)[..],
            naive::shake(1, &[&digests], 32),
            "{length}"
        );
    }
}
