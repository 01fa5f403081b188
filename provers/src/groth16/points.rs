//! Curve points in files, and the checks that they need.

use std::io::Read;

use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{AffineRepr, CurveConfig, CurveGroup};
use ark_ff::{Field, PrimeField};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};
use rand::Rng;
use rayon::prelude::*;

use super::curve::Engine;
use crate::Error;
use crate::encoding::{Reader, Writer};

/// No circuit within the limits has more wires.
pub(super) const MAX_POINTS: u64 = 1 << 24;
const PASSES: usize = 10;
const BUCKETS: usize = 256;

/// The prime field that a group's coordinates are made of.
pub(super) type Coordinate<C> = <<C as CurveConfig>::BaseField as Field>::BasePrimeField;

pub(super) fn coordinate_bytes<C: SWCurveConfig>() -> usize {
    size_of::<<Coordinate<C> as PrimeField>::BigInt>()
}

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
    // arkworks passes over a sign flag, and the coordinates of a point at infinity.
    let point = |again: &mut Vec<u8>, bytes: &[u8]| {
        let point = Affine::deserialize_uncompressed_unchecked(bytes).ok()?;
        again.clear();
        point.serialize_uncompressed(&mut *again).ok()?;
        (again == bytes).then_some(point)
    };
    let chunks = bytes.par_chunks(size).with_min_len(256);
    let points: Option<_> = chunks.map_init(Vec::new, point).collect();
    points.ok_or_else(|| {
        reader.malformed("a point is not on the curve, or is not written as we write it")
    })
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

/// Says what is wrong with a key that has a bad point, or under which anyone could forge.
pub(crate) fn check_verifying_key<E: Engine>(
    key: &ark_groth16::VerifyingKey<E>,
) -> Result<(), &'static str> {
    let in_g1 = [&[key.alpha_g1][..], &key.gamma_abc_g1].concat();
    let in_g2 = [key.beta_g2, key.gamma_g2, key.delta_g2];
    check(&in_g1)?;
    check(&in_g2)?;
    if key.gamma_abc_g1.is_empty()
        || in_g1.iter().any(AffineRepr::is_zero)
        || in_g2.iter().any(AffineRepr::is_zero)
    {
        return Err("a point is zero, so the setup is degenerate");
    }
    if key.delta_g2.x == key.gamma_g2.x || key.delta_g2.x == E::G2Affine::generator().x {
        return Err(
            "delta is gamma or the generator, as in a setup with no phase-2 contribution, so anyone can forge proofs",
        );
    }
    if [key.gamma_g2.x, key.delta_g2.x].contains(&key.beta_g2.x) {
        return Err("beta is gamma or delta, so anyone can forge proofs");
    }
    Ok(())
}
