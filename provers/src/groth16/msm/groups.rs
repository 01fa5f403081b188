//! Many sums of points at once. An affine addition costs three products and an inverse, and a
//! batch shares one inverse for three more products each: 6, where a projective addition takes 10.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{AdditiveGroup, Field};
use rayon::prelude::*;
use zeroize::Zeroizing;

/// The points of one task: enough to share inverses well, and few enough to stay in the cache.
const TASK_POINTS: usize = 4096;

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
    pub(super) fn sums<C: SWCurveConfig>(&self, points: &[Affine<C>]) -> Vec<Affine<C>> {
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
    fn add_up<C: SWCurveConfig>(
        &self,
        points: &[Affine<C>],
        starts: &[u32],
        sums: &mut [Affine<C>],
    ) {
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
        let (mut gap, mut batch) = (1, Vec::with_capacity(work.len() / 2));
        while !unfinished.is_empty() {
            let lefts = unfinished
                .iter()
                .flat_map(|range| (range.start..range.end - gap).step_by(2 * gap));
            add_pairs(&mut work, lefts, gap, &mut batch);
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

/// An addition that waits for its batch's inverse.
struct Pending<F> {
    left: usize,
    /// The slope's denominator.
    run: F,
    /// The slope's numerator, times all the denominators before this one.
    scaled_rise: F,
}

/// Adds to each of the `lefts` the point that is `gap` places after it.
fn add_pairs<C: SWCurveConfig>(
    points: &mut [Affine<C>],
    lefts: impl Iterator<Item = usize>,
    gap: usize,
    batch: &mut Vec<Pending<C::BaseField>>,
) {
    batch.clear();
    let mut product = C::BaseField::ONE;
    for left in lefts {
        let (p, q) = (&points[left], &points[left + gap]);
        let (rise, run) = if q.is_zero() {
            continue;
        } else if p.is_zero() {
            points[left] = *q;
            continue;
        } else if p.x != q.x {
            (q.y - p.y, q.x - p.x)
        } else if p.y == -q.y {
            points[left] = Affine::identity();
            continue;
        } else {
            let square = p.x.square();
            (square.double() + square + C::COEFF_A, q.y + p.y)
        };
        batch.push(Pending {
            left,
            run,
            scaled_rise: rise * product,
        });
        product *= &run;
    }
    let mut inverse = product.inverse().expect("no denominator is zero");
    for pending in batch.iter().rev() {
        let slope = pending.scaled_rise * inverse;
        inverse *= &pending.run;
        let (p, q) = (&points[pending.left], &points[pending.left + gap]);
        let x = slope.square() - p.x - q.x;
        points[pending.left] = Affine::new_unchecked(x, slope * (p.x - x) - p.y);
    }
}
