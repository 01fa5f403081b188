//! An affine addition costs three products and an inverse, and a batch shares one inverse for
//! three more products each: 6, where a projective addition takes 10.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::Affine;
use ark_ff::{AdditiveGroup, Field, Zero};

use super::Pick;
use crate::systems::groth16::simd::{self, Group};

/// The sum of each list. None is empty, and the longest come first.
pub(super) fn sums<C: Group>(points: &[Affine<C>], lists: &[&[Pick]]) -> Vec<Affine<C>> {
    let (long, single) = lists.split_at(lists.partition_point(|list| list.len() > 1));
    let mut sums = simd::sums(points, long).unwrap_or_else(|| sum_portably(points, long));
    sums.extend(single.iter().map(|list| list[0].among(points)));
    sums
}

pub(super) fn sum_portably<C: Group>(points: &[Affine<C>], lists: &[&[Pick]]) -> Vec<Affine<C>> {
    let mut sums = vec![Affine::identity(); lists.len()];
    for step in 0..lists.first().map_or(0, |list| list.len()) {
        let picks = lists.iter().map_while(|list| list.get(step));
        add_each(&mut sums, picks.map(|pick| pick.among(points)));
    }
    sums
}

/// Each point, doubled once or more.
pub(super) fn doubled<C: Group>(points: &[Affine<C>], times: usize) -> Vec<Affine<C>> {
    simd::doubled(points, times).unwrap_or_else(|| double_portably(points, times))
}

pub(super) fn double_portably<C: Group>(points: &[Affine<C>], times: usize) -> Vec<Affine<C>> {
    let mut doubled = points.to_vec();
    for _ in 0..times {
        let copies = doubled.clone();
        add_each(&mut doubled, copies.into_iter());
    }
    doubled
}

fn add_each<C: Group>(sums: &mut [Affine<C>], others: impl Iterator<Item = Affine<C>>) {
    let (mut product, mut pending) = (C::BaseField::ONE, Vec::with_capacity(sums.len()));
    for (p, q) in sums.iter_mut().zip(others) {
        let (rise, run) = if q.is_zero() {
            continue;
        } else if p.is_zero() {
            *p = q;
            continue;
        } else if p.x != q.x {
            (q.y - p.y, q.x - p.x)
        } else if p.y == q.y && !p.y.is_zero() {
            let square = p.x.square();
            (square.double() + square, p.y.double())
        } else {
            *p = Affine::identity();
            continue;
        };
        pending.push((p, q.x, rise * product, run));
        product *= &run;
    }
    let mut inverse = product.inverse().expect("no denominator is zero");
    for (p, other_x, scaled_rise, run) in pending.into_iter().rev() {
        let slope = scaled_rise * inverse;
        inverse *= &run;
        let x = slope.square() - p.x - other_x;
        *p = Affine::new_unchecked(x, slope * (p.x - x) - p.y);
    }
}
