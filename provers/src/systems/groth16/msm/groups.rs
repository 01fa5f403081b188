//! Many sums of points at once.

use std::cmp::Reverse;

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::Affine;
use zeroize::{DefaultIsZeroes, Zeroizing};

use super::affine;
use crate::systems::groth16::parallel;
use crate::systems::groth16::simd::Group;

/// The sums of one task: enough to share inverses well, and few enough to stay in the cache.
const TASK_SUMS: usize = 1024;
/// Each point of a task's longest sum costs an inverse, so longer groups are cut into pieces.
const PIECE_POINTS: [usize; 2] = [4, 64];

/// Which point to add or subtract.
#[derive(Clone, Copy, Default)]
pub(in crate::systems::groth16) struct Pick(u32);

impl DefaultIsZeroes for Pick {}

impl Pick {
    pub(in crate::systems::groth16) fn new(index: usize, negative: bool) -> Self {
        Self((index as u32) << 1 | u32::from(negative))
    }

    pub(in crate::systems::groth16) fn index(self) -> usize {
        self.0 as usize >> 1
    }

    pub(in crate::systems::groth16) fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    pub(super) fn among<C: Group>(self, points: &[Affine<C>]) -> Affine<C> {
        match self.is_negative() {
            true => -points[self.index()],
            false => points[self.index()],
        }
    }
}

/// Lists of points to add up, which is quickest if none is zero. They follow from a secret, and
/// are wiped.
pub(super) struct Groups {
    /// Where each group starts in `picks`, and where the last one ends.
    starts: Zeroizing<Box<[u32]>>,
    picks: Zeroizing<Box<[Pick]>>,
}

impl Groups {
    /// Sorts pairs of a group's number and a pick, going through them twice.
    pub(super) fn new(count: usize, members: impl Iterator<Item = (usize, Pick)> + Clone) -> Self {
        let mut starts = Zeroizing::new(vec![0u32; count + 1].into_boxed_slice());
        members.clone().for_each(|(group, _)| starts[group] += 1);
        for group in 0..count {
            starts[group + 1] += starts[group];
        }
        let picks = vec![Pick::default(); starts[count] as usize];
        let mut picks = Zeroizing::new(picks.into_boxed_slice());
        members.for_each(|(group, pick)| {
            starts[group] -= 1;
            picks[starts[group] as usize] = pick;
        });
        Self { starts, picks }
    }

    /// The most points in a piece, and the groups and the picks of the pieces, longest first.
    fn pieces(&self) -> (usize, Vec<usize>, Vec<&[Pick]>) {
        let [least, most] = PIECE_POINTS;
        let longest = (self.picks.len() / (2 * TASK_SUMS)).clamp(least, most);
        let mut pieces = Vec::new();
        for (group, ends) in self.starts.windows(2).enumerate() {
            let picks = &self.picks[ends[0] as usize..ends[1] as usize];
            pieces.extend(picks.chunks(longest).map(|piece| (group, piece)));
        }
        pieces.sort_unstable_by_key(|(_, piece)| Reverse(piece.len()));
        let (groups, lists) = pieces.into_iter().unzip();
        (longest, groups, lists)
    }

    /// The sum of each group.
    pub(super) fn sums<C: Group>(&self, points: &[Affine<C>]) -> Vec<Affine<C>> {
        let (longest, groups, lists) = self.pieces();
        let parts = parallel::map(lists.chunks(TASK_SUMS), |lists| affine::sums(points, lists));

        let mut sums = vec![Affine::identity(); self.starts.len() - 1];
        let (mut cut, mut partial) = (Vec::new(), Vec::new());
        for (&group, &sum) in groups.iter().zip(parts.iter().flatten()) {
            if (self.starts[group + 1] - self.starts[group]) as usize <= longest {
                sums[group] = sum;
            } else if !sum.is_zero() {
                cut.push((group, Pick::new(partial.len(), false)));
                partial.push(sum);
            }
        }
        if !cut.is_empty() {
            let runs = runs_by_group(&mut cut);
            for (run, sum) in runs.iter().zip(Self::of_runs(&runs).sums(&partial)) {
                sums[run[0].0] = sum;
            }
        }
        sums
    }

    /// One group for each run.
    pub(super) fn of_runs<T>(runs: &[&[(T, Pick)]]) -> Self {
        let numbered = runs.iter().enumerate();
        let members = numbered.flat_map(|(group, run)| run.iter().map(move |pair| (group, pair.1)));
        Self::new(runs.len(), members)
    }
}

fn runs_by_group(members: &mut [(usize, Pick)]) -> Vec<&[(usize, Pick)]> {
    members.sort_unstable_by_key(|(group, _)| *group);
    members.chunk_by(|left, right| left.0 == right.0).collect()
}
