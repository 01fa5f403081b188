//! Many sums of points at once.

use ark_ec::short_weierstrass::Affine;
use ark_ff::AdditiveGroup;
use rayon::prelude::*;
use zeroize::Zeroizing;

use super::affine::add_pairs;
use crate::groth16::simd::Group;

/// The points of one task: enough to share inverses well, and few enough to stay in the cache.
const TASK_POINTS: usize = 8192;

/// A point's index, doubled, plus 1 if the point is to be subtracted.
pub(super) type Pick = u32;

pub(super) fn pick(index: usize, negative: bool) -> Pick {
    (index as u32) << 1 | u32::from(negative)
}

/// Lists of points to add up. They follow from a secret, and are wiped.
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
        let mut picks = Zeroizing::new(vec![0; starts[count] as usize].into_boxed_slice());
        members.for_each(|(group, pick)| {
            starts[group] -= 1;
            picks[starts[group] as usize] = pick;
        });
        Self { starts, picks }
    }

    /// The sum of each group.
    pub(super) fn sums<C: Group>(&self, points: &[Affine<C>]) -> Vec<Affine<C>> {
        let mut sums = vec![Affine::identity(); self.starts.len() - 1];
        let (mut tasks, mut starts, mut rest) = (Vec::new(), &self.starts[..], &mut sums[..]);
        while !rest.is_empty() {
            let fits = |start: &u32| (start - starts[0]) as usize <= TASK_POINTS;
            let groups = starts[1..].partition_point(fits).max(1);
            let (own, later) = rest.split_at_mut(groups);
            tasks.push((&starts[..=groups], own));
            (starts, rest) = (&starts[groups..], later);
        }
        let tasks = tasks.into_par_iter().with_max_len(1);
        tasks.for_each(|(starts, sums)| self.add_up(points, starts, sums));
        sums
    }

    /// Adds each group as a binary tree, so that one level of all the trees is one batch.
    fn add_up<C: Group>(&self, points: &[Affine<C>], starts: &[u32], sums: &mut [Affine<C>]) {
        let fetch = |pick: &Pick| points[*pick as usize >> 1];
        let picks = &self.picks[starts[0] as usize..starts[sums.len()] as usize];
        let mut work = Zeroizing::new(picks.iter().map(fetch).collect::<Box<[_]>>());
        for (point, pick) in work.iter_mut().zip(picks) {
            if pick & 1 == 1 {
                point.y.neg_in_place();
            }
        }
        let ranges = starts
            .windows(2)
            .map(|ends| (ends[0] - starts[0]) as usize..(ends[1] - starts[0]) as usize);
        let mut unfinished: Vec<_> = ranges.clone().filter(|range| range.len() > 1).collect();
        let mut gap = 1;
        while !unfinished.is_empty() {
            let lefts = unfinished
                .iter()
                .flat_map(|range| (range.start..range.end - gap).step_by(2 * gap));
            add_pairs(&mut work, lefts, gap);
            gap *= 2;
            unfinished.retain(|range| range.len() > gap);
        }
        for (sum, range) in sums.iter_mut().zip(ranges) {
            if !range.is_empty() {
                *sum = work[range.start];
            }
        }
    }
}
