//! An exhaustive probing check, in one lane, with each word as a truth table over all shares and
//! random bits.
//!
//! The joint distribution of some bits fixes the bias of the XOR of each subset of them, and is
//! fixed by those biases. So the shares that a simulator needs are exactly those on which one of
//! the biases, taken over the random bits, depends.

use std::collections::HashMap;

use crate::masking::gadget::{Gadget, Operation};

/// What `shares - 1` probes may need of the operands.
#[derive(Clone, Copy, Debug)]
pub enum Notion {
    /// Of each operand, one share for each probe.
    Ni,
    /// Of each operand, one share for each probe that is not on a result.
    Sni,
    /// Of all operands together, the indices probed on the results, and one for each other probe.
    Pini,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Probe {
    Word(usize),
    /// The share with this index, of every result.
    Results(usize),
}

/// A smallest set of probes that breaks the notion.
pub fn attack(gadget: &Gadget, notion: Notion) -> Option<Vec<Probe>> {
    let mut tables = Tables::new(gadget);
    let words = (0..tables.words.len()).map(Probe::Word);
    let probes: Vec<Probe> = words
        .chain((0..gadget.shares).map(Probe::Results))
        .collect();
    let mut sets: Vec<Vec<usize>> = vec![Vec::new()];
    for _ in 1..gadget.shares {
        let extend = |set: &Vec<usize>| {
            let later = set.last().map_or(0, |last| last + 1)..probes.len();
            Vec::from_iter(later.map(|probe| [&set[..], &[probe]].concat()))
        };
        sets = sets.iter().flat_map(extend).collect();
        for set in &sets {
            let chosen: Vec<Probe> = set.iter().map(|&probe| probes[probe]).collect();
            if !is_simulable(gadget, notion, &chosen, &mut tables) {
                return Some(chosen);
            }
        }
    }
    None
}

fn is_simulable(gadget: &Gadget, notion: Notion, probes: &[Probe], tables: &mut Tables) -> bool {
    let (mut words, mut inside, mut on_results) = (Vec::new(), 0, 0u32);
    for &probe in probes {
        match probe {
            Probe::Word(word) => {
                words.push(word);
                inside += 1;
            }
            Probe::Results(index) => {
                words.extend(gadget.results.iter().skip(index).step_by(gadget.shares));
                on_results |= 1 << index;
            }
        }
    }
    let needed = tables.needed(&words);
    let mut indices = (0..gadget.operands)
        .map(|operand| needed >> (operand * gadget.shares) & ((1 << gadget.shares) - 1));
    match notion {
        Notion::Ni => indices.all(|set| set.count_ones() as usize <= probes.len()),
        Notion::Sni => indices.all(|set| set.count_ones() <= inside),
        Notion::Pini => {
            (indices.fold(0, |all, set| all | set) & !on_results).count_ones() <= inside
        }
    }
}

/// The random bits are the low variables, so each value of the shares has a run of whole `u64`s.
struct Tables {
    words: Vec<Vec<u64>>,
    share_variables: usize,
    run: usize,
    /// The shares on which the bias of an XOR of words depends.
    known: HashMap<Vec<usize>, u32>,
}

impl Tables {
    fn new(gadget: &Gadget) -> Self {
        let share_variables = gadget.operands * gadget.shares;
        let random_variables = gadget.random_words().max(6);
        let length = 1usize << (share_variables + random_variables - 6);
        let variable = |v: usize| -> Vec<u64> {
            match v.checked_sub(6) {
                None => vec![(0..64u64).map(|point| (point >> v & 1) << point).sum(); length],
                Some(high) => {
                    Vec::from_iter((0..length).map(|i| u64::MAX * (i >> high & 1) as u64))
                }
            }
        };
        let mut words =
            Vec::from_iter((0..share_variables).map(|i| variable(random_variables + i)));
        let mut drawn = 0;
        gadget.run(words.clone(), |operation| {
            let table: Vec<u64> = match operation {
                Operation::Constant(bit) => vec![u64::MAX * u64::from(bit); length],
                Operation::Random => {
                    drawn += 1;
                    variable(drawn - 1)
                }
                Operation::Xor(a, b) => a.iter().zip(b).map(|(a, b)| a ^ b).collect(),
                Operation::And(a, b) => a.iter().zip(b).map(|(a, b)| a & b).collect(),
            };
            words.push(table.clone());
            table
        });
        Self {
            words,
            share_variables,
            run: 1 << (random_variables - 6),
            known: HashMap::new(),
        }
    }

    /// The shares on which the joint distribution of these words depends, as a bit for each.
    fn needed(&mut self, words: &[usize]) -> u32 {
        let mut needed = 0;
        for choice in 1..1u32 << words.len() {
            let chosen = (0..words.len()).filter(|i| choice >> i & 1 == 1);
            let subset: Vec<usize> = chosen.map(|i| words[i]).collect();
            if !self.known.contains_key(&subset) {
                self.known
                    .insert(subset.clone(), self.bias_depends_on(&subset));
            }
            needed |= self.known[&subset];
        }
        needed
    }

    fn bias_depends_on(&self, subset: &[usize]) -> u32 {
        let mut sum = self.words[subset[0]].clone();
        for &word in &subset[1..] {
            sum.iter_mut()
                .zip(&self.words[word])
                .for_each(|(a, b)| *a ^= b);
        }
        let weight = |run: &[u64]| run.iter().map(|bits| bits.count_ones()).sum();
        let weights: Vec<u32> = sum.chunks(self.run).map(weight).collect();
        let matters = |&bit: &usize| {
            let mut halves = weights.chunks(2 * bit).map(|both| both.split_at(bit));
            halves.any(|(clear, set)| clear != set)
        };
        let bits = (0..self.share_variables).map(|variable| 1 << variable);
        bits.filter(matters).sum::<usize>() as u32
    }
}
