//! ACE and sLiSCP-light (Aagaard, AlTawy, Gong, Mandal, Rohit and others), whose S-box is Simeck
//! with no key. A state is its big-endian subblocks in order.

use std::array::from_fn;

/// The steps of ACE.
pub const ACE_STEPS: usize = 16;

/// One step's constants, for each Simeck box. Round j of a box takes bit j of its `rc`.
pub struct Constants<const BOXES: usize> {
    /// The round constants.
    pub rc: [u8; BOXES],
    /// The step constants.
    pub sc: [u8; BOXES],
}

/// `count` bits of the sequence of x^degree + x + 1 that starts with all ones.
fn sequence(degree: usize, start: usize, stride: usize, count: usize) -> u8 {
    let next = |&s: &u8| Some(s >> 1 | ((s ^ s >> 1) & 1) << (degree - 1));
    let states = std::iter::successors(Some(u8::MAX >> (8 - degree)), next);
    let taken = states.skip(start).step_by(stride).take(count);
    taken.enumerate().map(|(j, state)| (state & 1) << j).sum()
}

/// ACE's constants for step i.
pub fn ace_constants(i: usize) -> Constants<3> {
    Constants {
        rc: from_fn(|j| sequence(7, 24 * i + j, 3, 8)),
        sc: from_fn(|j| sequence(7, 24 * i + 21 + j, 1, 8)),
    }
}

/// The rounds of a Simeck box of 48 or 64 bits.
pub fn box_rounds(width: usize) -> usize {
    width / 8
}

/// sLiSCP-light's constants for step i, with subblocks of 48 or 64 bits.
pub fn sliscp_constants(width: usize, i: usize) -> Constants<2> {
    let (degree, u) = (if width == 48 { 6 } else { 7 }, box_rounds(width));
    Constants {
        rc: from_fn(|j| sequence(degree, 2 * u * i + j, 2, u)),
        sc: from_fn(|j| sequence(degree, 2 * u * (i + 1) - 2 + j, 2, u)),
    }
}

fn ones(width: usize) -> u64 {
    u64::MAX >> (64 - width)
}

fn simeck_box(block: u64, width: usize, rc: u8) -> u64 {
    let (half, mask) = (width / 2, ones(width / 2));
    let rotate = |x: u64, by: usize| (x << by | x >> (half - by)) & mask;
    let (mut left, mut right) = (block >> half, block & mask);
    for j in 0..box_rounds(width) {
        let key = (mask - 1) | u64::from(rc >> j & 1);
        (left, right) = (right ^ rotate(left, 5) & left ^ rotate(left, 1) ^ key, left);
    }
    left << half | right
}

fn load<const N: usize>(state: &[u8]) -> [u64; N] {
    let size = state.len() / N;
    let subblock = |i: usize| state[size * i..][..size].iter();
    from_fn(|i| subblock(i).fold(0, |x, &byte| x << 8 | u64::from(byte)))
}

fn store(subblocks: &[u64], state: &mut [u8]) {
    let size = state.len() / subblocks.len();
    for (subblock, place) in subblocks.iter().zip(state.chunks_mut(size)) {
        place.copy_from_slice(&subblock.to_be_bytes()[8 - size..]);
    }
}

pub(crate) fn ace(state: &mut [u8]) {
    let [mut a, mut b, mut c, mut d, mut e] = load(state);
    for Constants { rc, sc } in (0..ACE_STEPS).map(ace_constants) {
        [a, c, e] = [(a, rc[0]), (c, rc[1]), (e, rc[2])].map(|(x, rc)| simeck_box(x, 64, rc));
        let sc = sc.map(|sc| !0xff | u64::from(sc));
        [a, b, c, d, e] = [d ^ e ^ sc[1], c, a, e ^ a ^ sc[2], b ^ c ^ sc[0]];
    }
    store(&[a, b, c, d, e], state);
}

pub(crate) fn sliscp_light(state: &mut [u8], steps: usize) {
    let (width, mut s) = (2 * state.len(), load::<4>(state));
    for Constants { rc, sc } in (0..steps).map(|i| sliscp_constants(width, i)) {
        let [s1, s3] = [0, 1].map(|j| simeck_box(s[2 * j + 1], width, rc[j]));
        let sc = sc.map(|sc| ones(width) & !0xff | u64::from(sc));
        s = [s1, s[2] ^ s3 ^ sc[1], s3, s[0] ^ s1 ^ sc[0]];
    }
    store(&s, state);
}
