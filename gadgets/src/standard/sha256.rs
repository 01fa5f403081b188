//! SHA-256, in the words of FIPS 180-4.

use std::array::from_fn;
use std::sync::{Arc, LazyLock};

use super::adder::{add, choice, majority};
use super::{call, concatenate, constant, function};
use crate::ciphers::words::{self, join, rotate_right, split, xor};
use crate::netlist::{Bit, Netlist};

/// The bytes in a block.
pub const BLOCK_BYTES: usize = 64;
/// The bytes that [`schedule`] gives.
pub const SCHEDULE_BYTES: usize = 256;

/// H(0).
pub const INITIAL_STATE: [u32; 8] = fractions_of_roots(2);
const K: [u32; 64] = fractions_of_roots(3);

/// The first 32 bits of the fractional parts of the square or cube roots of the first primes.
const fn fractions_of_roots<const N: usize>(degree: u32) -> [u32; N] {
    let (mut words, mut found, mut candidate) = ([0; N], 0, 2u128);
    while found < N {
        let mut divisor = 2;
        while candidate % divisor != 0 {
            divisor += 1;
        }
        if divisor == candidate {
            let (mut root, mut bit) = (0u128, 1 << 36);
            while bit > 0 {
                if (root + bit).pow(degree) <= candidate << (32 * degree) {
                    root += bit;
                }
                bit /= 2;
            }
            words[found] = root as u32;
            found += 1;
        }
        candidate += 1;
    }
    words
}

static COMPRESSION: LazyLock<Arc<Netlist>> = LazyLock::new(|| {
    function("sha-256", [256, 512], |net, [state, block]| {
        let schedule = message_schedule(net, &block);
        rounds(net, &state, &schedule)
    })
});

static ROUNDS: LazyLock<Arc<Netlist>> = LazyLock::new(|| {
    let widths = [256, 8 * SCHEDULE_BYTES];
    function("sha-256 rounds", widths, |net, [state, schedule]| {
        rounds(net, &state, &split(&schedule, 32))
    })
});

/// H(0), as a string.
pub fn initial_state() -> Vec<Bit> {
    constant(INITIAL_STATE.map(u32::to_be_bytes).as_flattened())
}

/// The next hash value after one block. It takes 22,573 ANDs.
pub fn compress(net: &mut Netlist, state: &[Bit], block: &[Bit]) -> Vec<Bit> {
    call(net, &COMPRESSION, [state, block])
}

/// The same from a public block's [`schedule`], in 16,248 ANDs.
pub fn compress_scheduled(net: &mut Netlist, state: &[Bit], schedule: &[Bit]) -> Vec<Bit> {
    call(net, &ROUNDS, [state, schedule])
}

/// W_t + K_t for each round, in software: all that the rounds need of a public block.
pub fn schedule(block: &[u8; BLOCK_BYTES]) -> [u8; SCHEDULE_BYTES] {
    let mut w = [0u32; 64];
    for t in 0..64 {
        let sigma = |x: u32, [a, b, c]: [u32; 3]| x.rotate_right(a) ^ x.rotate_right(b) ^ x >> c;
        w[t] = match t {
            ..16 => u32::from_be_bytes(block.as_chunks().0[t]),
            _ => (sigma(w[t - 2], [17, 19, 10]).wrapping_add(w[t - 7]))
                .wrapping_add(sigma(w[t - 15], [7, 18, 3]))
                .wrapping_add(w[t - 16]),
        };
    }
    from_fn(|i| w[i / 4].wrapping_add(K[i / 4]).to_be_bytes()[i % 4])
}

/// What follows a message of this many bytes, to fill its last block.
pub fn padding(bytes: u64) -> Vec<u8> {
    let zeros = (2 * BLOCK_BYTES - 9 - bytes as usize % BLOCK_BYTES) % BLOCK_BYTES;
    [&[0x80][..], &vec![0; zeros], &(8 * bytes).to_be_bytes()].concat()
}

/// The digest of a message.
pub fn digest(net: &mut Netlist, message: &[Bit]) -> Vec<Bit> {
    finish(net, &initial_state(), 0, message)
}

/// The digest of a message whose first `blocks` blocks gave `state`, and whose end is `rest`.
pub fn finish(net: &mut Netlist, state: &[Bit], blocks: usize, rest: &[Bit]) -> Vec<Bit> {
    let padding = padding((BLOCK_BYTES * blocks + rest.len() / 8) as u64);
    let mut state = state.to_vec();
    for block in split(&concatenate(&[rest, &constant(&padding)]), 512) {
        state = match constant_bytes(&block) {
            Some(block) => compress_scheduled(net, &state, &constant(&schedule(&block))),
            None => compress(net, &state, &block),
        };
    }
    state
}

fn constant_bytes(block: &[Bit]) -> Option<[u8; BLOCK_BYTES]> {
    let byte = |bits: &[Bit]| (0..8).map(|i| u8::from(bits[i] == Bit::ONE) << i).sum();
    let is_constant = block.iter().all(|bit| bit.index() == 0);
    is_constant.then(|| from_fn(|i| byte(&block[8 * (BLOCK_BYTES - 1 - i)..])))
}

/// W_t + K_t for each round.
fn message_schedule(net: &mut Netlist, block: &[Bit]) -> Vec<Vec<Bit>> {
    net.step("message schedule");
    let (mut w, mut sums) = (split(block, 32), Vec::new());
    for t in 0..64 {
        net.begin_round(t);
        if t >= 16 {
            let sigma_1 = small_sigma(net, &w[t - 2], [17, 19, 10]);
            let sigma_0 = small_sigma(net, &w[t - 15], [7, 18, 3]);
            w.push(sum(net, &[&sigma_1, &w[t - 7], &sigma_0, &w[t - 16]]));
        }
        sums.push(add(net, &w[t], &words::constant(K[t].into(), 32)));
    }
    sums
}

fn rounds(net: &mut Netlist, state: &[Bit], schedule: &[Vec<Bit>]) -> Vec<Bit> {
    let before = split(state, 32);
    let mut variables: [Vec<Bit>; 8] = from_fn(|i| before[i].clone());
    for (t, scheduled) in schedule.iter().enumerate() {
        net.step("round").begin_round(t);
        let [a, b, c, d, e, f, g, h] = variables;
        let ch: Vec<Bit> = (0..32).map(|z| choice(net, [e[z], f[z], g[z]])).collect();
        let maj: Vec<Bit> = (0..32).map(|z| majority(net, [a[z], b[z], c[z]])).collect();
        let sigma_1 = big_sigma(net, &e, [6, 11, 25]);
        let sigma_0 = big_sigma(net, &a, [2, 13, 22]);
        let t_1 = sum(net, &[&h, &sigma_1, &ch, scheduled]);
        let t_2 = add(net, &sigma_0, &maj);
        variables = [add(net, &t_1, &t_2), a, b, c, add(net, &d, &t_1), e, f, g];
    }
    net.step("hash value");
    let after = (0..8).map(|i| add(net, &variables[i], &before[i]));
    join(&after.collect::<Vec<_>>())
}

fn sum(net: &mut Netlist, words: &[&[Bit]]) -> Vec<Bit> {
    (words[1..].iter()).fold(words[0].to_vec(), |sum, word| add(net, &sum, word))
}

fn big_sigma(net: &mut Netlist, x: &[Bit], rotations: [usize; 3]) -> Vec<Bit> {
    let [a, b, c] = rotations.map(|by| rotate_right(x, by));
    xor(net, &[&a, &b, &c])
}

fn small_sigma(net: &mut Netlist, x: &[Bit], [a, b, shift]: [usize; 3]) -> Vec<Bit> {
    let shifted = [&x[shift..], &vec![Bit::ZERO; shift]].concat();
    xor(net, &[&rotate_right(x, a), &rotate_right(x, b), &shifted])
}
