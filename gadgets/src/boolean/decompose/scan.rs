//! The rank drop: tries many values of the last g, in a system that few of them solve.

use super::span::{Space, Vector};

/// Looks for a g in the span of `factors` for which `space` + g * `factors` holds a sum of
/// `targets`. It returns that g, if any, and the trials made.
///
/// All is done modulo `space`, in Q words. The products are linear in g, so walking g through a
/// Gray code from `start` updates each with one addition.
pub(super) fn scan<const W: usize, const Q: usize>(
    space: &Space<W>,
    points: usize,
    factors: &[Vector<W>],
    targets: &[Vector<W>],
    start: Vector<W>,
    trials: usize,
) -> (Option<Vector<W>>, usize) {
    let mut is_pivot = vec![false; points];
    space.pivots().for_each(|pivot| is_pivot[pivot] = true);
    let free: Vec<usize> = (0..points).filter(|&x| !is_pivot[x]).take(64 * Q).collect();
    let residue = |function: Vector<W>| {
        let rest = space.reduce(function).0;
        Vector::<Q>::from_fn(free.len(), |i| rest.get(free[i]))
    };
    // The first factor is the constant, which changes nothing.
    let factors = &factors[1..];
    let products = |g: Vector<W>| factors.iter().map(|&h| residue(g & h)).collect::<Vec<_>>();
    let directions = factors
        .len()
        .min(trials.next_power_of_two().ilog2() as usize);
    let steps: Vec<_> = factors
        .iter()
        .rev()
        .take(directions)
        .map(|&f| (f, products(f)))
        .collect();

    let (mut g, mut rows) = (start, products(start));
    rows.extend(targets.iter().map(|&f| residue(f)));
    let mut scratch = rows.clone();
    for trial in 1..1usize << directions {
        let (step, changes) = &steps[trial.trailing_zeros() as usize];
        g ^= *step;
        rows.iter_mut()
            .zip(changes)
            .for_each(|(row, change)| *row ^= *change);
        scratch.copy_from_slice(&rows);
        if depends_from(&mut scratch, factors.len()) {
            return (Some(g), trial);
        }
    }
    (None, 1 << directions)
}

/// Whether some row from `first` onwards is a sum of earlier ones.
fn depends_from<const Q: usize>(rows: &mut [Vector<Q>], first: usize) -> bool {
    for index in 0..rows.len() {
        let pivot_row = rows[index];
        match pivot_row.first_one() {
            Some(pivot) => {
                for row in &mut rows[index + 1..] {
                    *row ^= pivot_row.times(row.get(pivot));
                }
            }
            None if index >= first => return true,
            None => {}
        }
    }
    false
}
