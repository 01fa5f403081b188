//! Curve points in files, and the checks that they need.

use std::io::Read;

use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use rand::Rng;
use rayon::prelude::*;

use crate::Error;
use crate::encoding::{Reader, Writer};

/// No circuit within the limits has more wires.
const MAX_POINTS: u64 = 1 << 24;
const PASSES: usize = 10;
const BUCKETS: usize = 256;

/// A count, and then the points as arkworks writes them uncompressed.
pub(super) fn write<C: SWCurveConfig>(writer: &mut Writer, points: &[Affine<C>]) {
    writer.integer::<4>(points.len() as u64);
    for point in points {
        point
            .serialize_uncompressed(&mut writer.0)
            .expect("memory takes any write");
    }
}

/// Reads points and does not check them.
pub(super) fn read<C: SWCurveConfig>(
    reader: &mut Reader<impl Read>,
) -> Result<Vec<Affine<C>>, Error> {
    let size = Affine::<C>::zero().uncompressed_size();
    let count = reader.bounded::<4>("the number of points", MAX_POINTS)? as usize;
    let bytes = reader.bytes(count * size)?;
    let points = bytes
        .par_chunks(size)
        .with_min_len(256)
        .map(Affine::deserialize_uncompressed_unchecked);
    let points: Result<_, _> = points.collect();
    points.map_err(|_| reader.malformed("a point is not on the curve"))
}

/// Says what is wrong, if a point is off the curve or outside the prime-order subgroup.
///
/// A long list is not checked point by point. Each pass deals the points into random buckets and
/// checks each bucket's sum. Wherever the other points fall, at most one bucket hides a bad one,
/// so it survives a pass with odds of 1 in 256, and all the passes with odds of 2^-80.
pub(crate) fn check<C: SWCurveConfig>(points: &[Affine<C>]) -> Result<(), &'static str> {
    if !points.par_iter().all(Affine::is_on_curve) {
        return Err("a point is not on the curve");
    }
    let in_subgroup = |points: &[Affine<C>]| {
        points
            .par_iter()
            .all(Affine::is_in_correct_subgroup_assuming_on_curve)
    };
    let pass = |_| {
        let mut sums = vec![Projective::<C>::default(); BUCKETS];
        let mut random = rand::thread_rng();
        points
            .iter()
            .for_each(|point| sums[random.gen_range(0..BUCKETS)] += point);
        in_subgroup(&Projective::normalize_batch(&sums))
    };
    let sound = match points.len() > PASSES * BUCKETS {
        _ if C::cofactor_is_one() => true,
        true => (0..PASSES).into_par_iter().all(pass),
        false => in_subgroup(points),
    };
    sound
        .then_some(())
        .ok_or("a point is not in the prime-order subgroup")
}
