//! Curve points in files, and the checks that they need.

use std::io::Read;

use ark_ec::AffineRepr;
use ark_ec::CurveConfig;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{AdditiveGroup, Field, PrimeField};
use rand::RngCore;

use super::curve::Engine;
use super::msm::sums_by_bit;
use super::parallel;
use super::simd::{Group, Words};
use crate::Error;
use crate::files::encoding::{Reader, Writer};

/// No circuit within the limits has more wires.
pub(super) const MAX_POINTS: u64 = 1 << 24;
const READ_AT_ONCE: usize = 256;
const ON_CURVE_AT_ONCE: usize = 1024;
/// Each tries eight random subsets of the points.
const PASSES: usize = 10;

/// The prime field that a group's coordinates are made of.
pub(super) type Coordinate<C> = <<C as CurveConfig>::BaseField as Field>::BasePrimeField;

pub(super) fn coordinate_bytes<C: SWCurveConfig>() -> usize {
    size_of::<<Coordinate<C> as PrimeField>::BigInt>()
}

pub(super) fn point_bytes<C: Group>() -> usize {
    2 * C::BaseField::DEGREE * coordinate_bytes::<C>()
}

/// A count, and then the points as a `.zkey` has them, which is as they are in memory.
pub(super) fn write<C: Group>(writer: &mut Writer, points: &[Affine<C>]) {
    writer.integer::<4>(points.len() as u64);
    for point in points {
        for coordinate in <[_; 2]>::from(point.xy().unwrap_or_default()) {
            for word in (0..C::BaseField::DEGREE).flat_map(|part| coordinate.words(part)) {
                writer.bytes(&word.to_le_bytes());
            }
        }
    }
}

/// Reads points and does not check them.
pub(super) fn read<C: Group>(reader: &mut Reader<impl Read>) -> Result<Vec<Affine<C>>, Error> {
    let count = reader.bounded::<4>("the number of points", MAX_POINTS)? as usize;
    let mut points = Vec::new();
    while points.len() < count {
        let bytes = reader.bytes((count - points.len()).min(READ_AT_ONCE) * point_bytes::<C>())?;
        points.extend(decode(&bytes).map_err(|reason| reader.malformed(reason))?);
    }
    Ok(points)
}

/// Each coordinate's parts are in Montgomery form and little-endian, and infinity is all zeros.
pub(super) fn decode<C: Group>(bytes: &[u8]) -> Result<Vec<Affine<C>>, &'static str> {
    let mut points = Vec::with_capacity(bytes.len() / point_bytes::<C>());
    for bytes in bytes.chunks_exact(point_bytes::<C>()) {
        let (mut source, mut any) = (bytes.as_chunks().0.iter(), 0);
        let mut coordinates = [C::BaseField::ZERO; 2];
        for coordinate in &mut coordinates {
            for part in 0..C::BaseField::DEGREE {
                let words = coordinate.words_mut(part);
                for (word, bytes) in words.iter_mut().zip(&mut source) {
                    *word = u64::from_le_bytes(*bytes);
                    any |= *word;
                }
                if (words.iter().rev()).ge(C::BaseField::characteristic().iter().rev()) {
                    return Err("a coordinate is not below the modulus");
                }
            }
        }
        points.push(match any {
            0 => Affine::identity(),
            _ => Affine::new_unchecked(coordinates[0], coordinates[1]),
        });
    }
    Ok(points)
}

/// Says what is wrong, if a point is off the curve or outside the prime-order subgroup.
pub(crate) fn check<C: SWCurveConfig>(points: &[Affine<C>]) -> Result<(), &'static str> {
    check_on_curve(points)?;
    let in_subgroup = Affine::is_in_correct_subgroup_assuming_on_curve;
    match parallel::map(points, in_subgroup).contains(&false) {
        true => Err("a point is not in the prime-order subgroup"),
        false => Ok(()),
    }
}

pub(super) fn check_on_curve<C: SWCurveConfig>(points: &[Affine<C>]) -> Result<(), &'static str> {
    let on_curve = |points: &[Affine<C>]| points.iter().all(Affine::is_on_curve);
    match parallel::map(points.chunks(ON_CURVE_AT_ONCE), on_curve).contains(&false) {
        true => Err("a point is not on the curve"),
        false => Ok(()),
    }
}

/// The same for a long list, by the sums of 80 random subsets. Wherever the other points fall, a
/// sum cannot be in the subgroup both with a bad point and without it, so that point survives with
/// odds of 2^-80.
pub(super) fn check_many<C: Group>(points: &[Affine<C>]) -> Result<(), &'static str> {
    check_on_curve(points)?;
    let passes = if C::cofactor_is_one() { 0 } else { PASSES };
    let verdicts = parallel::map(0..passes, |_| {
        let mut choices = vec![0; points.len()];
        rand::thread_rng().fill_bytes(&mut choices);
        check(&sums_by_bit(points, &choices))
    });
    verdicts.into_iter().collect()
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

#[cfg(test)]
mod tests {
    use ark_ec::CurveGroup;
    use ark_ec::short_weierstrass::Projective;
    use ark_ff::UniformRand;
    use rand::SeedableRng;

    use super::*;

    /// Strays that cancel in the sum of the whole list must be caught too.
    fn strays_are_caught<C: Group>() {
        let random = &mut rand::rngs::StdRng::seed_from_u64(20);
        let step = Projective::<C>::rand(random);
        let multiples = std::iter::successors(Some(Projective::ZERO), |last| Some(*last + step));
        let points = Projective::normalize_batch(&multiples.take(3000).collect::<Vec<_>>());
        assert_eq!(check_many(&points), Ok(()));
        let on_curve = |x: u64| Affine::<C>::get_point_from_x_unchecked(x.into(), true);
        let stray = (1..).find_map(on_curve).unwrap();
        for strays in [&[stray][..], &[stray, -stray]] {
            for length in [5, points.len()] {
                let mixed = [&points[..length], strays].concat();
                assert_eq!(
                    check_many(&mixed),
                    Err("a point is not in the prime-order subgroup")
                );
            }
        }
    }

    #[test]
    fn a_point_outside_the_subgroup_is_found_in_a_long_list() {
        strays_are_caught::<ark_bls12_381::g1::Config>();
        strays_are_caught::<ark_bls12_381::g2::Config>();
        strays_are_caught::<ark_bn254::g2::Config>();
    }
}
