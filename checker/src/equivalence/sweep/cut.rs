//! Functions of a few nodes of any kind, which is how an XOR made of other gates is seen.

use super::{Node, Sweep};

const MAX_LEAVES: usize = 6;
/// The truth table of each leaf.
const VARIABLES: [u64; MAX_LEAVES] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cut {
    /// Plain nodes in order, and then `Node::ZERO` in the places that the table ignores.
    leaves: [Node; MAX_LEAVES],
    truth: u64,
}

impl Cut {
    /// A node as a function of itself.
    fn trivial(node: Node) -> Self {
        let mut cut = Self::default();
        if node.constant().is_none() {
            (cut.leaves[0], cut.truth) = (node.plain(), VARIABLES[0]);
        }
        cut.flip_if(node.is_negated())
    }

    pub fn flip_if(mut self, flip: bool) -> Self {
        self.truth ^= u64::from(flip).wrapping_neg();
        self
    }

    pub fn first_row(&self) -> bool {
        self.truth & 1 == 1
    }

    pub fn leaves(&self) -> &[Node] {
        &self.leaves[..self.leaves.partition_point(|&leaf| leaf != Node::ZERO)]
    }

    /// Whether it is the XOR of all its leaves and its first row.
    pub fn is_affine(&self) -> bool {
        let variables = VARIABLES[..self.leaves().len()].iter();
        self.flip_if(self.first_row()).truth == variables.fold(0, |sum, variable| sum ^ variable)
    }

    /// `None` if the operands have too many leaves between them.
    fn mux(operands: [Self; 3]) -> Option<Self> {
        let (mut leaves, mut count) = ([Node::ZERO; MAX_LEAVES], 0);
        for leaf in operands.iter().flat_map(Self::leaves) {
            if !leaves.contains(leaf) {
                *leaves.get_mut(count)? = *leaf;
                count += 1;
            }
        }
        leaves[..count].sort_unstable();
        let [select, one, zero] = operands.map(|cut| cut.truth_over(&leaves[..count]));
        let mut truth = select & one | !select & zero;

        let (mut used, mut next) = ([Node::ZERO; MAX_LEAVES], 0);
        for (place, &leaf) in leaves[..count].iter().enumerate() {
            if (truth ^ truth >> (1 << place)) & !VARIABLES[place] != 0 {
                (used[next], truth) = (leaf, swap(truth, next, place));
                next += 1;
            }
        }
        Some(Self {
            leaves: used,
            truth,
        })
    }

    /// Its table over an ordered list that includes its own leaves.
    fn truth_over(&self, leaves: &[Node]) -> u64 {
        let own = self.leaves().iter().enumerate();
        own.rfold(self.truth, |truth, (place, leaf)| {
            swap(truth, place, leaves.partition_point(|other| other < leaf))
        })
    }
}

/// Exchanges two variables of a table. `low` is at most `high`.
fn swap(truth: u64, low: usize, high: usize) -> u64 {
    let distance = (1 << high) - (1 << low);
    let moved = (truth ^ truth >> distance) & VARIABLES[low] & !VARIABLES[high];
    truth ^ moved ^ moved << distance
}

impl Sweep {
    /// A multiplexer's result over its operands' leaves or, if they are too many, over the operands.
    pub(super) fn cut_of_mux(&self, operands: [Node; 3]) -> Cut {
        let deep = operands.map(|node| match self.facts[node.index()].cut {
            Some(cut) => cut.flip_if(node.is_negated()),
            None => Cut::trivial(node),
        });
        let cut = Cut::mux(deep).or_else(|| Cut::mux(operands.map(Cut::trivial)));
        cut.expect("three leaves fit")
    }

    /// Whether a cut would add to what is known of a node.
    pub(super) fn lacks_cut(&self, node: Node) -> bool {
        let facts = &self.facts[node.index()];
        facts.form.is_none() && facts.cut.is_none()
    }

    pub(super) fn note_cut(&mut self, node: Node, cut: Cut) {
        self.facts[node.index()].cut = Some(cut.flip_if(node.is_negated()));
    }
}
