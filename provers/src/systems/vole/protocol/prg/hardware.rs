//! The PRG on a processor's AES instructions. Eight vectors are in flight, to hide their latency.

use archmage::SimdToken;
use zeroize::{Zeroize, Zeroizing};

use super::super::field::Gf128;
use super::super::tile::{SIDE, Tile};
use super::{Aes, ROUND_CONSTANTS, ROUNDS, Stream, Sums, sum_eight};

const HALF: usize = SIDE / 2;

pub(super) trait Instructions: SimdToken {
    /// One block, or two: then vector i serves keys i and 64 + i.
    type Vector: Copy + Zeroize;
    const BLOCKS: usize;

    /// Runs `work`, which should be `#[inline(always)]`, with these instructions allowed.
    fn allow(self, work: impl FnOnce());

    fn pack(self, block: impl Fn(usize) -> Gf128) -> Self::Vector;

    fn unpack(self, vector: Self::Vector, index: usize) -> Gf128;

    fn xor(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;

    fn next_key(self, key: Self::Vector, constant: u8) -> Self::Vector;

    /// The step of the cipher that takes round key `round`, from 0 to 10.
    fn step(self, round: usize, state: Self::Vector, key: Self::Vector) -> Self::Vector;
}

/// The round keys of eight vectors.
type Group<I> = [[<I as Instructions>::Vector; 8]; ROUNDS + 1];

struct Hardware<I: Instructions> {
    cpu: I,
    groups: Vec<Group<I>>,
}

pub(super) fn detect<I: Instructions>() -> Option<Box<dyn Aes>> {
    let cpu = I::summon()?;
    let empty = [[cpu.pack(|_| Gf128::ZERO); 8]; ROUNDS + 1];
    let groups = vec![empty; SIDE / 8 / I::BLOCKS];
    Some(Box::new(Hardware { cpu, groups }))
}

#[inline(always)]
fn load<I: Instructions>(cpu: I, blocks: &Tile, group: usize) -> [I::Vector; 8] {
    let mut vectors = [cpu.pack(|_| Gf128::ZERO); 8];
    for (index, vector) in vectors.iter_mut().enumerate() {
        *vector = cpu.pack(|half| blocks[8 * group + index + HALF * half]);
    }
    vectors
}

#[inline(always)]
fn encrypt<I: Instructions>(cpu: I, keys: &Group<I>, mut states: [I::Vector; 8]) -> [I::Vector; 8] {
    macro_rules! rounds {
        ($($round:literal)*) => {
            $(for (state, key) in states.iter_mut().zip(&keys[$round]) {
                *state = cpu.step($round, *state, *key);
            })*
        };
    }
    rounds!(0 1 2 3 4 5 6 7 8 9 10);
    states
}

/// The sums of the 128 blocks that `eight` gives, a group at a time.
#[inline(always)]
fn sum<I: Instructions>(cpu: I, mut eight: impl FnMut(usize) -> [I::Vector; 8]) -> Sums {
    let mut halves = [[Gf128::ZERO; 7]; 2];
    for (pass, halves) in halves.chunks_exact_mut(I::BLOCKS).enumerate() {
        let sums = sum_sixty_four(
            cpu.pack(|_| Gf128::ZERO),
            #[inline(always)]
            |group| eight(8 * pass + group),
            #[inline(always)]
            |left, right| cpu.xor(left, right),
        );
        for (index, half) in halves.iter_mut().enumerate() {
            for (block, sum) in half.iter_mut().zip(sums) {
                *block = cpu.unpack(sum, index);
            }
        }
    }
    join(halves[0], halves[1])
}

impl<I: Instructions> Aes for Hardware<I> {
    fn set_keys(&mut self, keys: &Tile) {
        let cpu = self.cpu;
        cpu.allow(
            #[inline(always)]
            || {
                for (index, group) in self.groups.iter_mut().enumerate() {
                    let mut keys = load(cpu, keys, index);
                    group[0] = keys;
                    for (stored, constant) in group[1..].iter_mut().zip(ROUND_CONSTANTS) {
                        for (key, stored) in keys.iter_mut().zip(stored) {
                            *key = cpu.next_key(*key, constant);
                            *stored = *key;
                        }
                    }
                }
            },
        );
    }

    fn encrypt(&mut self, blocks: &mut Tile) {
        let cpu = self.cpu;
        cpu.allow(
            #[inline(always)]
            || {
                for (group, keys) in self.groups.iter().enumerate() {
                    let states = encrypt(cpu, keys, load(cpu, blocks, group));
                    for (index, state) in states.into_iter().enumerate() {
                        for half in 0..I::BLOCKS {
                            blocks[8 * group + index + HALF * half] = cpu.unpack(state, half);
                        }
                    }
                }
            },
        );
    }

    fn sum_streams(&mut self, stream: Stream, blocks: usize, take: &mut dyn FnMut(usize, &Sums)) {
        let cpu = self.cpu;
        let mut sums = Zeroizing::new(Sums::default());
        cpu.allow(
            #[inline(always)]
            || {
                for block in 0..blocks {
                    let input = cpu.pack(|_| stream.input(block));
                    *sums = sum(
                        cpu,
                        #[inline(always)]
                        |group| encrypt(cpu, &self.groups[group], [input; 8]),
                    );
                    take(block, &sums);
                }
            },
        );
    }
}

impl<I: Instructions> Drop for Hardware<I> {
    fn drop(&mut self) {
        self.groups.iter_mut().zeroize();
    }
}

/// [`Sums`] for 64 values, which `eight` gives a group at a time.
#[inline(always)]
fn sum_sixty_four<T: Copy>(
    zero: T,
    mut eight: impl FnMut(usize) -> [T; 8],
    xor: impl Fn(T, T) -> T + Copy,
) -> [T; 7] {
    let (mut lower, mut totals) = ([zero; 3], [zero; 8]);
    for (group, total) in totals.iter_mut().enumerate() {
        let sums = sum_eight(eight(group), xor);
        for bit in 0..3 {
            lower[bit] = xor(lower[bit], sums[bit]);
        }
        *total = sums[3];
    }
    let ([bit0, bit1, bit2], [bit3, bit4, bit5, all]) = (lower, sum_eight(totals, xor));
    [bit0, bit1, bit2, bit3, bit4, bit5, all]
}

/// [`Sums`] from those of the first 64 keys and those of the rest.
#[inline(always)]
fn join(first: [Gf128; 7], rest: [Gf128; 7]) -> Sums {
    let mut sums = [rest[6]; 8];
    for bit in 0..6 {
        sums[bit] = first[bit] ^ rest[bit];
    }
    sums[7] ^= first[6];
    sums
}
