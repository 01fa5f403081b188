//! The commitment to every repetition's seeds, which opens to all but one of each: one tree of PRG
//! outputs, in heap order, so that node a has the children 2a + 1 and 2a + 2.

use zeroize::Zeroizing;

use super::field::{Backend, Gf128};
use super::params::{LEAF_COMMITMENT_BYTES, Size};
use super::prg::{Aes, Stream};
use super::tile::{EMPTY, SIDE, Tile};
use super::transcript::{self, Digest};

type LeafCommitment = [u8; LEAF_COMMITMENT_BYTES];

pub(super) struct Tree {
    size: Size,
    nodes: Zeroizing<Vec<Gf128>>,
    /// For each repetition, those of its leaves.
    commitments: Vec<Vec<LeafCommitment>>,
    /// For each repetition, those of its leaves.
    pub(super) seeds: Vec<Zeroizing<Vec<Gf128>>>,
}

/// The repetitions take turns, and those with more than 128 leaves go on when others have run out.
fn leaf_node(size: Size, repetition: usize, leaf: usize) -> usize {
    let place = match size {
        Size::Fast if leaf >= 128 => 16 * 128 + 8 * (leaf - 128),
        _ => size.repetitions() * leaf,
    };
    size.leaves() - 1 + place + repetition
}

/// The nodes that open the tree at delta, or nothing if a proof may not have this delta.
pub(super) fn revealed_nodes(size: Size, delta: Gf128) -> Option<Vec<usize>> {
    let is_ground = delta.number() >> size.delta_bits() == 0;
    let nodes = is_ground.then(|| siblings_of_hidden(size, delta));
    nodes.filter(|nodes| nodes.len() <= size.node_slots())
}

/// The nodes from which all leaves follow but those that delta hides, from the last to the first.
pub(super) fn siblings_of_hidden(size: Size, delta: Gf128) -> Vec<usize> {
    let mut hidden = Vec::new();
    for repetition in 0..size.repetitions() {
        let mut node = leaf_node(size, repetition, size.hidden(delta, repetition));
        while node > 0 {
            hidden.push(node);
            node = (node - 1) / 2;
        }
    }
    hidden.sort_unstable();
    hidden.dedup();
    let siblings = hidden.iter().rev().map(|node| ((node + 1) ^ 1) - 1);
    siblings
        .filter(|node| hidden.binary_search(node).is_err())
        .collect()
}

impl Tree {
    pub(super) fn grow<B: Backend>(
        backend: B,
        aes: &mut dyn Aes,
        size: Size,
        iv: Gf128,
        root: Gf128,
    ) -> Self {
        Self::from_nodes(backend, aes, size, iv, &*Zeroizing::new([(0, root)]))
    }

    /// The tree that an opening shows. The hidden leaves' seeds mean nothing.
    pub(super) fn reopen<B: Backend>(
        backend: B,
        aes: &mut dyn Aes,
        size: Size,
        iv: Gf128,
        delta: Gf128,
        opening: &[u8],
    ) -> Option<Self> {
        let (commitments, slots) = opening.split_at(LEAF_COMMITMENT_BYTES * size.repetitions());
        let revealed = revealed_nodes(size, delta)?;
        // Nothing hashes the spare slots, so anyone could otherwise change them.
        if slots[16 * revealed.len()..].iter().any(|&byte| byte != 0) {
            return None;
        }
        let values = slots
            .as_chunks()
            .0
            .iter()
            .map(|&slot| Gf128::from_bytes(slot));
        let known: Vec<_> = revealed.into_iter().zip(values).collect();
        let mut tree = Self::from_nodes(backend, aes, size, iv, &known);
        for (repetition, commitment) in commitments.as_chunks().0.iter().enumerate() {
            tree.commitments[repetition][size.hidden(delta, repetition)] = *commitment;
        }
        Some(tree)
    }

    /// Writes the opening over zeros.
    pub(super) fn open(&self, delta: Gf128, revealed: &[usize], opening: &mut [u8]) {
        let (commitments, slots) =
            opening.split_at_mut(LEAF_COMMITMENT_BYTES * self.size.repetitions());
        for (repetition, commitment) in commitments.as_chunks_mut().0.iter_mut().enumerate() {
            *commitment = self.commitments[repetition][self.size.hidden(delta, repetition)];
        }
        for (slot, &node) in slots.as_chunks_mut().0.iter_mut().zip(revealed) {
            *slot = self.nodes[node].to_bytes();
        }
    }

    pub(super) fn commitment(&self) -> Digest {
        let repetitions: Vec<_> = self
            .commitments
            .iter()
            .map(|leaves| leaves.as_flattened())
            .collect();
        transcript::commitment(&repetitions)
    }

    fn from_nodes<B: Backend>(
        backend: B,
        aes: &mut dyn Aes,
        size: Size,
        iv: Gf128,
        known: &[(usize, Gf128)],
    ) -> Self {
        let mut tree = Self {
            size,
            nodes: descendants(aes, size, iv, known),
            commitments: Vec::new(),
            seeds: Vec::new(),
        };
        let mut next_key = transcript::leaf_keys(iv);
        for repetition in 0..size.repetitions() {
            tree.commit_to_leaves(backend, aes, iv, repetition, next_key());
        }
        tree
    }

    fn commit_to_leaves<B: Backend>(
        &mut self,
        backend: B,
        aes: &mut dyn Aes,
        iv: Gf128,
        repetition: usize,
        key: [Gf128; 3],
    ) {
        let leaves = 1 << self.size.depth(repetition);
        let stream = Stream::new(iv, self.size.leaves() - 1 + repetition);
        let mut seeds = Zeroizing::new(Vec::with_capacity(leaves));
        let mut commitments = vec![[0; LEAF_COMMITMENT_BYTES]; leaves];
        let mut blocks = Zeroizing::new([EMPTY; 4]);
        for (batch, commitments) in commitments.chunks_mut(SIDE).enumerate() {
            for (index, node) in blocks[0].iter_mut().enumerate() {
                *node = self.nodes[leaf_node(self.size, repetition, SIDE * batch + index)];
            }
            aes.set_keys(&blocks[0]);
            for (index, block) in blocks.iter_mut().enumerate() {
                block.fill(stream.input(index));
                aes.encrypt(block);
            }
            seeds.extend_from_slice(&blocks[0]);
            backend.enter(
                #[inline(always)]
                || commit_to_seeds(backend, key, &blocks, commitments),
            );
        }
        self.seeds.push(seeds);
        self.commitments.push(commitments);
    }
}

/// All nodes, where `known` has some from the last to the first. Any not below those mean nothing.
fn descendants(
    aes: &mut dyn Aes,
    size: Size,
    iv: Gf128,
    known: &[(usize, Gf128)],
) -> Zeroizing<Vec<Gf128>> {
    let parents = size.leaves() - 1;
    let mut nodes = Zeroizing::new(vec![Gf128::ZERO; 2 * parents + 1]);
    let mut children = Zeroizing::new([EMPTY; 2]);
    let mut known = known.iter().rev().peekable();
    let mut first = 0;
    loop {
        while let Some(&(node, value)) = known.next_if(|(node, _)| *node <= 2 * first) {
            nodes[node] = value;
        }
        // Nodes up to 2 `first` are ready.
        let count = (first + 1).min(SIDE).min(parents - first);
        if count == 0 {
            return nodes;
        }
        aes.set_keys(nodes[first..].first_chunk().expect("the leaves follow"));
        for (side, blocks) in children.iter_mut().enumerate() {
            for (index, block) in blocks.iter_mut().enumerate() {
                *block = Stream::new(iv, first + index).input(side);
            }
            aes.encrypt(blocks);
        }
        let pairs = nodes[2 * first + 1..][..2 * count].as_chunks_mut().0;
        for (index, pair) in pairs.iter_mut().enumerate() {
            *pair = [children[0][index], children[1][index]];
        }
        first += count;
    }
}

/// `key` times a leaf's first block, its seed, plus its other three, modulo
/// x^384 + x^12 + x^3 + x^2 + 1.
#[inline(always)]
fn commit_to_seeds<B: Backend>(
    backend: B,
    key: [Gf128; 3],
    blocks: &[Tile; 4],
    commitments: &mut [LeafCommitment],
) {
    for (leaf, commitment) in commitments.iter_mut().enumerate().take(SIDE) {
        let mut sum = [
            blocks[1][leaf],
            blocks[2][leaf],
            blocks[3][leaf],
            Gf128::ZERO,
        ];
        for (part, &key) in key.iter().enumerate() {
            let product = backend.mul_wide(key, blocks[0][leaf]);
            let [lower, upper] = product.middle.across();
            sum[part] ^= product.low ^ lower;
            sum[part + 1] ^= product.high ^ upper;
        }
        let (top, mut spilt) = (sum[3], Gf128::ZERO);
        for power in [2, 3, 12] {
            sum[0] ^= top.halves_up(power);
            spilt ^= top.halves_down(64 - power);
        }
        let [lower, upper] = spilt.across();
        let parts = [sum[0] ^ top ^ lower, sum[1] ^ upper, sum[2]];
        for (bytes, part) in commitment.as_chunks_mut().0.iter_mut().zip(parts) {
            *bytes = part.to_bytes();
        }
    }
}
