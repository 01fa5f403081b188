//! A random walk among circuits of one function, in which no step adds a gate.
//!
//! A step regroups three terms: `(a + b) + c` becomes `a + (b + c)`, and `a + c` becomes
//! `(a + b) + (b + c)`. Most steps change no count. One that meets a sum which the circuit already
//! has takes that, and the gates that it no longer reads fall away.

use super::graph::{Graph, Kind};

/// The steps for each gate of a small circuit.
const STEPS_PER_GATE: usize = 512;
/// The steps for a whole circuit, which bounds the time.
const MAX_STEPS: usize = 1 << 25;
/// Gates that are near in the file are walked together, while they are in the cache.
const STRETCH: usize = 1024;
const PASSES: usize = 4;
/// A gate with more readers keeps its rank, since moving it means looking at them all.
const MAX_READERS: usize = 12;

struct Walk<'a> {
    graph: &'a mut Graph,
    random: u64,
}

pub(super) fn walk(graph: &mut Graph) {
    let size = graph.nodes.len();
    let sweeps = (STEPS_PER_GATE.min(MAX_STEPS / size) / PASSES).max(1);
    let mut walk = Walk { graph, random: 0 };
    for _ in 0..PASSES {
        for start in (0..size).step_by(STRETCH) {
            for _ in 0..sweeps {
                (start..size.min(start + STRETCH)).for_each(|index| _ = walk.step(index));
            }
        }
    }
}

impl Walk<'_> {
    /// A number below `bound`, from Knuth's linear congruential generator.
    fn below(&mut self, bound: u64) -> u64 {
        self.random = self
            .random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        ((u128::from(self.random) * u128::from(bound)) >> 64) as u64
    }

    fn rank(&self, index: usize) -> u64 {
        self.graph.nodes[index].rank
    }

    /// The rank that a gate must stay below.
    fn ceiling(&self, index: usize) -> u64 {
        let node = &self.graph.nodes[index];
        if node.readers.len() > MAX_READERS {
            return node.rank + 1;
        }
        let ranks = node.readers.iter().map(|&reader| self.rank(reader));
        ranks.min().unwrap_or(u64::MAX)
    }

    /// A random rank above both operands' and below `ceiling`, if there is one.
    fn rank_between(&mut self, [a, b]: [usize; 2], ceiling: u64) -> Option<u64> {
        let floor = self.rank(a).max(self.rank(b)) + 1;
        (floor < ceiling).then(|| floor + self.below(ceiling - floor))
    }

    /// Moves a gate to such a rank, so that in time it meets every wire that it could read.
    fn move_between(&mut self, index: usize, operands: [usize; 2], ceiling: u64) -> Option<()> {
        let rank = self.rank_between(operands, ceiling)?;
        let node = &mut self.graph.nodes[index];
        if node.readers.len() <= MAX_READERS {
            node.rank = rank;
        }
        Some(())
    }

    /// Tries one regrouping of a gate. `None` says that it was not possible.
    fn step(&mut self, index: usize) -> Option<()> {
        let node = &self.graph.nodes[index];
        let (kind, label, depth, operands) = (node.kind, node.label, node.depth, node.operands);
        if matches!(kind, Kind::Input | Kind::Spare) {
            return None;
        }
        let ceiling = self.ceiling(index);
        self.move_between(index, operands, ceiling)?;
        if kind == Kind::And {
            return None;
        }
        let side = self.below(2) as usize;
        let (replaced, kept) = (operands[side], operands[1 - side]);
        let [first, second] = self.split(replaced)?;
        let nodes = &self.graph.nodes;
        if [first, second]
            .iter()
            .any(|&part| part == index || part == kept || nodes[part].depth > depth)
        {
            return None;
        }
        let rest = label ^ nodes[first].label;
        let other = match self.graph.find(rest) {
            Some(known) if known != index && nodes[known].depth <= depth => known,
            None if self.graph.is_private(replaced) => {
                let rank = self.rank_between([second, kept], ceiling - 1)?;
                (self.rank(first) < ceiling - 1).then_some(())?;
                self.graph.add(Kind::Xor, rest, [second, kept], rank)
            }
            _ => return None,
        };
        self.move_between(index, [first, other], ceiling)?;
        self.graph.rewire(index, [first, other]);
        Some(())
    }

    /// Two wires that add up to this one: its operands, or an XOR that reads it and that one's
    /// other operand.
    fn split(&mut self, index: usize) -> Option<[usize; 2]> {
        let readers = self.graph.nodes[index].readers.len() as u64;
        let choice = self.below(2 * readers + 2) as usize;
        let node = &self.graph.nodes[index];
        let gate = node.readers.get(choice / 2).copied().unwrap_or(index);
        let [a, b] = self.graph.nodes[gate].operands;
        let pair = match index {
            _ if gate == index => [a, b],
            _ if a == index => [gate, b],
            _ => [gate, a],
        };
        (self.graph.nodes[gate].kind == Kind::Xor)
            .then_some([pair[choice % 2], pair[1 - choice % 2]])
    }
}
