//! Batched affine additions, on points that stay in lanes from the first to the last.
//!
//! Coordinates have one unit, and are below R / 4 in size. Each product has one factor of one unit
//! and one of at most two.

use std::array::from_fn;
use std::mem::swap;

use ark_ec::short_weierstrass::Affine;
use ark_ff::Zero;
use zeroize::Zeroizing;

use super::elements::Elements;
use super::lanes::Prime;
use super::{Group, LANES, Pick, Words};

/// Eight x and eight y, or the rises and the runs of eight lines.
type Pair<F, const L: usize, const D: usize> = [Elements<F, L, D>; 2];

/// Points that advance together, and share one inverse for each step.
struct Batch<F: Words, const L: usize, const D: usize> {
    /// 1 in arkworks's form. A product with it takes an element from our form to that one.
    one: Elements<F, L, D>,
    points: Zeroizing<Box<[Pair<F, L, D>]>>,
    lines: Zeroizing<Box<[Pair<F, L, D>]>>,
}

impl<F: Words, const L: usize, const D: usize> Batch<F, L, D> {
    fn new(count: usize) -> Self {
        // This is evaluated for the lengths that the field does not use, too.
        const { assert!(F::WORDS != 24 * L / 64 || Prime::<F, L>::MOST_UNITS >= 4.0) };
        let pairs = || Zeroizing::new(vec![Pair::default(); count].into_boxed_slice());
        Self {
            one: Elements::loaded(&[F::ONE; LANES], &Elements::<F, L, D>::SAME_FORM),
            points: pairs(),
            lines: pairs(),
        }
    }

    /// Adds to each of the first `count` points the one that is `reach` runs along a line from it,
    /// and forgets the others. `line` takes an index and a point, and writes the rise and the run.
    /// None if a run is zero.
    fn advance(
        &mut self,
        count: usize,
        reach: f64,
        mut line: impl FnMut(usize, &Pair<F, L, D>, [&mut Elements<F, L, D>; 2]) -> Option<()>,
    ) -> Option<()> {
        let own_form = &Elements::<F, L, D>::OWN_FORM;
        let mut scratch = [Elements::ZERO; 4];
        let [mut running, mut spare, slope, gap] = scratch.each_mut();
        *running = Elements::loaded(&[F::ONE; LANES], own_form);
        for index in 0..count {
            let [scaled_rise, run] = &mut self.lines[index];
            line(index, &self.points[index], [slope, run])?;
            scaled_rise.multiply(slope, running);
            spare.multiply(running, run);
            swap(&mut running, &mut spare);
        }

        let mut totals = self.store(running);
        if totals.iter().any(Zero::is_zero) {
            return None;
        }
        ark_ff::serial_batch_inversion_and_mul(&mut totals, &F::ONE);
        *running = Elements::loaded(&totals, own_form);

        // The new x and y take the places of the rise and the run.
        for index in (0..count).rev() {
            let ([x, y], [first, second]) = (&self.points[index], &mut self.lines[index]);
            slope.multiply(first, running);
            spare.multiply(running, second);
            swap(&mut running, &mut spare);
            spare.square(slope, gap);
            first.reduce(spare, [-2.0, -reach], [x, second]);
            gap.add(x, -1.0, first);
            spare.multiply(slope, gap);
            second.reduce(spare, [-1.0, 0.0], [y, y]);
        }
        swap(&mut self.points, &mut self.lines);
        Some(())
    }

    /// The product is below p in size: an element is below R / 4, and 1 is below p.
    fn store(&self, elements: &Elements<F, L, D>) -> [F; LANES] {
        let mut converted = Elements::ZERO;
        converted.multiply(elements, &self.one);
        converted.store()
    }

    fn store_points<C: Group<BaseField = F>>(&self, index: usize, out: &mut [Affine<C>]) {
        let [x, y] = &self.points[index];
        for (point, (x, y)) in out.iter_mut().zip(self.store(x).iter().zip(self.store(y))) {
            *point = Affine::new_unchecked(*x, y);
        }
    }
}

/// Writes the picked points' x and y, less `origin`. None if a point may be zero, whose y is 0.
#[inline]
fn gather<C: Group, const L: usize, const D: usize>(
    [x, y]: [&mut Elements<C::BaseField, L, D>; 2],
    points: &[Affine<C>],
    pick: impl Fn(usize) -> Pick,
    origin: &Pair<C::BaseField, L, D>,
) -> Option<()> {
    let own_form = &Elements::<C::BaseField, L, D>::OWN_FORM;
    let (mut picked, mut signed, mut zeros) = ([&points[0]; LANES], *own_form, false);
    for lane in 0..LANES {
        let pick = pick(lane);
        picked[lane] = &points[pick.index()];
        signed[lane] *= f64::from(1 - 2 * i32::from(pick.is_negative()));
        zeros |= picked[lane].y.words(0)[0] == 0;
    }
    x.load(|lane| &picked[lane].x, own_form, &origin[0]);
    y.load(|lane| &picked[lane].y, &signed, &origin[1]);
    (!zeros).then_some(())
}

/// Brings points into the cache. In so short a loop, many misses are served at once.
fn fetch<'a, C: Group>(points: impl Iterator<Item = &'a Affine<C>>) {
    let mut any = 0;
    for point in points {
        for part in 0..C::BaseField::DEGREE {
            any |= point.x.words(part)[0] | point.y.words(part)[C::BaseField::WORDS - 1];
        }
    }
    std::hint::black_box(any);
}

pub(super) fn sums<C: Group, const L: usize, const D: usize>(
    points: &[Affine<C>],
    lists: &[&[Pick]],
) -> Option<Vec<Affine<C>>> {
    // Eight lists of one length share the lanes. If there are fewer, the last is repeated.
    let equally_long = lists.chunk_by(|left, right| left.len() == right.len());
    let bundles: Vec<_> = equally_long.flat_map(|lists| lists.chunks(LANES)).collect();
    let padded: Vec<[&[Pick]; LANES]> = (bundles.iter())
        .map(|lists| from_fn(|lane| lists[lane.min(lists.len() - 1)]))
        .collect();

    let mut batch = Batch::<C::BaseField, L, D>::new(bundles.len());
    let zero = &[Elements::ZERO; 2];
    for (sum, lists) in batch.points.iter_mut().zip(&padded) {
        gather(sum.each_mut(), points, |lane| lists[lane][0], zero)?;
    }
    let mut sums = vec![Affine::identity(); lists.len()];
    let (mut unfinished, mut count) = (&mut sums[..], bundles.len());
    for step in 1.. {
        while count > 0 && padded[count - 1][0].len() == step {
            count -= 1;
            let start = unfinished.len() - bundles[count].len();
            batch.store_points(count, unfinished.split_off_mut(start..)?);
        }
        if count == 0 {
            break;
        }
        fetch(
            padded[..count]
                .as_flattened()
                .iter()
                .map(|list| &points[list[step].index()]),
        );
        batch.advance(count, 1.0, |index, sum, [rise, run]| {
            gather([run, rise], points, |lane| padded[index][lane][step], sum)
        })?;
    }
    Some(sums)
}

pub(super) fn doubled<C: Group, const L: usize, const D: usize>(
    points: &[Affine<C>],
    times: usize,
) -> Option<Vec<Affine<C>>> {
    let count = points.len().div_ceil(LANES);
    let mut batch = Batch::<C::BaseField, L, D>::new(count);
    let zero = &[Elements::ZERO; 2];
    for (loaded, points) in batch.points.iter_mut().zip(points.chunks(LANES)) {
        let pick = |lane: usize| Pick::new(lane.min(points.len() - 1), false);
        gather(loaded.each_mut(), points, pick, zero)?;
    }
    for _ in 0..times {
        batch.advance(count, 0.0, |_, [x, y], [rise, run]| {
            run.square(x, rise);
            rise.reduce(run, [1.0, 1.0], [run, run]);
            run.add(y, 1.0, y);
            Some(())
        })?;
    }
    let mut doubled = points.to_vec();
    for (index, points) in doubled.chunks_mut(LANES).enumerate() {
        batch.store_points(index, points);
    }
    Some(doubled)
}
