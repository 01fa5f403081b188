//! An affine addition costs three products and an inverse, and a batch shares one inverse for
//! three more products each: 6, where a projective addition takes 10.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::Affine;
use ark_ff::{AdditiveGroup, Field, Zero};

use crate::groth16::simd::{self, Group, Words};

/// Adds to each of the `lefts` the point that is `gap` places after it. A `gap` of 0 doubles.
pub(super) fn add_pairs<C: Group>(
    points: &mut [Affine<C>],
    lefts: impl Iterator<Item = usize>,
    gap: usize,
) {
    let (mut chords, mut tangents) = (Vec::with_capacity(points.len() / 2), Vec::new());
    lefts.for_each(|left| {
        let (p, q) = (&points[left], &points[left + gap]);
        // One word of each x settles nearly every case: zero's x is 0.
        let [left_word, right_word] = [p, q].map(|point| point.x.words(0)[0]);
        if left_word != right_word && left_word != 0 && right_word != 0 {
            chords.push(left as u32);
        } else if q.is_zero() {
        } else if p.is_zero() {
            points[left] = *q;
        } else if p.x != q.x {
            chords.push(left as u32);
        } else if p.y == q.y && !p.y.is_zero() {
            tangents.push(left as u32);
        } else {
            points[left] = Affine::identity();
        }
    });
    for (lefts, gap) in [(chords, gap), (tangents, 0)] {
        if !lefts.is_empty() && !simd::add_pairs(points, &lefts, gap) {
            add_portably(points, &lefts, gap);
        }
    }
}

/// Does what [`simd::add_pairs`] does, on any processor.
pub(super) fn add_portably<C: Group>(points: &mut [Affine<C>], lefts: &[u32], gap: usize) {
    let mut product = C::BaseField::ONE;
    let begin = |&left: &u32| {
        let (p, q) = (&points[left as usize], &points[left as usize + gap]);
        let (rise, run) = match gap {
            0 => {
                let square = p.x.square();
                (square.double() + square, p.y.double())
            }
            _ => (q.y - p.y, q.x - p.x),
        };
        let scaled_rise = rise * product;
        product *= &run;
        (left as usize, scaled_rise, run)
    };
    let pending: Vec<_> = lefts.iter().map(begin).collect();
    let mut inverse = product.inverse().expect("no denominator is zero");
    for (left, scaled_rise, run) in pending.into_iter().rev() {
        let slope = scaled_rise * inverse;
        inverse *= &run;
        let (p, q) = (&points[left], &points[left + gap]);
        let x = slope.square() - p.x - q.x;
        points[left] = Affine::new_unchecked(x, slope * (p.x - x) - p.y);
    }
}
