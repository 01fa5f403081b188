//! What word-oriented ciphers do to their words. A word is least significant bit first.

use keyproof_ciphers::Value;

use crate::netlist::{Bit, Netlist, constant_bits};

pub(crate) fn rotate_left(word: &[Bit], by: usize) -> Vec<Bit> {
    rotate_right(word, word.len() - by % word.len())
}

pub(crate) fn rotate_right(word: &[Bit], by: usize) -> Vec<Bit> {
    let (low, high) = word.split_at(by % word.len());
    [high, low].concat()
}

pub(crate) fn constant(value: u64, width: usize) -> Vec<Bit> {
    constant_bits(&Value::from(value), width)
}

pub(crate) fn xor(net: &mut Netlist, words: &[&[Bit]]) -> Vec<Bit> {
    (0..words[0].len())
        .map(|z| net.xor(words.iter().map(|word| word[z])))
        .collect()
}

pub(crate) fn and(net: &mut Netlist, left: &[Bit], right: &[Bit]) -> Vec<Bit> {
    left.iter()
        .zip(right)
        .map(|(&a, &b)| net.and(a, b))
        .collect()
}

/// Each is a [`Netlist::bare_and`].
pub(crate) fn bare_and(net: &mut Netlist, left: &[Bit], right: &[Bit]) -> Vec<Bit> {
    let pairs = left.iter().zip(right);
    pairs.map(|(&a, &b)| net.bare_and(a, b)).collect()
}

/// The XORs of two lists of words.
pub(crate) fn xor_words(net: &mut Netlist, left: &[Vec<Bit>], right: &[Vec<Bit>]) -> Vec<Vec<Bit>> {
    let pairs = left.iter().zip(right);
    pairs.map(|(a, b)| net.xor_each(a, b)).collect()
}

/// Replaces bit z of each word, for every z, by the image of those bits under `sbox`.
pub(crate) fn across(words: &mut [Vec<Bit>], mut sbox: impl FnMut(&[Bit]) -> Vec<Bit>) {
    for z in 0..words[0].len() {
        let slice: Vec<Bit> = words.iter().map(|word| word[z]).collect();
        words
            .iter_mut()
            .zip(sbox(&slice))
            .for_each(|(word, bit)| word[z] = bit);
    }
}

/// The words of an integer, the most significant first.
pub(crate) fn split(integer: &[Bit], width: usize) -> Vec<Vec<Bit>> {
    integer.chunks(width).rev().map(Vec::from).collect()
}

/// Undoes [`split`].
pub(crate) fn join(words: &[Vec<Bit>]) -> Vec<Bit> {
    words.iter().rev().flatten().copied().collect()
}

/// Between the big-endian and the little-endian integer of a string of bytes.
pub(crate) fn swap_bytes(integer: &[Bit]) -> Vec<Bit> {
    split(integer, 8).concat()
}

/// Moves bit i to `position(i)`.
pub(crate) fn scatter(bits: &[Bit], position: fn(usize) -> usize) -> Vec<Bit> {
    let mut moved = bits.to_vec();
    bits.iter()
        .enumerate()
        .for_each(|(i, &bit)| moved[position(i)] = bit);
    moved
}
