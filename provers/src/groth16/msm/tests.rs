use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::{Bases, Classes, Group, affine};
use crate::groth16::simd::Words;

/// Multiples of one point from -`spread` to `spread`. A small spread makes equal, opposite and
/// infinite points meet at every level of a sum.
fn points<C: Group>(count: usize, spread: usize, random: &mut StdRng) -> Vec<Affine<C>> {
    let step = Projective::<C>::rand(random);
    let multiples = std::iter::successors(Some(Projective::ZERO), |last| Some(*last + step));
    let multiples = Projective::normalize_batch(&multiples.take(spread + 1).collect::<Vec<_>>());
    let draw = |_| match multiples[random.gen_range(0..=spread)] {
        point if random.gen_bool(0.5) => point,
        point => -point,
    };
    (0..count).map(draw).collect()
}

fn awkward_scalar<F: PrimeField>(random: &mut StdRng) -> F {
    let power = F::from(2u64).pow([random.gen_range(0..255)]);
    let magnitude = match random.gen_range(0..7) {
        0 => F::ZERO,
        1 => F::ONE,
        2 => F::from(random.gen_range(0..200u64)),
        3 => power,
        4 => power - F::ONE,
        5 => F::from(F::MODULUS_MINUS_ONE_DIV_TWO),
        _ => F::rand(random),
    };
    [magnitude, -magnitude][random.gen_range(0..2)]
}

fn agrees_with_arkworks<C: Group>(counts: &[usize]) {
    let random = &mut StdRng::seed_from_u64(16);
    for (&count, spread) in counts.iter().flat_map(|count| [(count, 1), (count, 500)]) {
        let bases = Bases::from(points::<C>(count, spread, random));
        let few: Vec<C::ScalarField> = (0..=count / 8).map(|_| awkward_scalar(random)).collect();
        let lists: [Vec<C::ScalarField>; 4] = [
            (0..count).map(|_| UniformRand::rand(random)).collect(),
            (0..count).map(|_| awkward_scalar(random)).collect(),
            (0..count).map(|index| few[index % few.len()]).collect(),
            vec![-C::ScalarField::ONE; count],
        ];
        let expected = lists
            .each_ref()
            .map(|scalars| Projective::msm(&bases.points, scalars).unwrap());
        let computed = || lists.each_ref().map(|scalars| bases.multiply(scalars));
        assert_eq!(computed(), expected, "{count} points");
        for list in (2..4).filter(|_| count > 1) {
            let classes = Classes::of(&lists[list]).unwrap();
            let computed = bases.multiply_either(&lists[list], Some(&classes));
            assert_eq!(computed, expected[list]);
        }
        bases.precompute(&mut (1 << 30));
        assert!(bases.table.get().is_some());
        assert_eq!(computed(), expected, "{count} points, with a table");
    }
}

#[test]
fn every_group_agrees_with_arkworks() {
    agrees_with_arkworks::<ark_bn254::g1::Config>(&[0, 1, 2, 3, 17, 300, 9000]);
    agrees_with_arkworks::<ark_bn254::g2::Config>(&[2, 40]);
    agrees_with_arkworks::<ark_bls12_381::g1::Config>(&[1, 5, 130]);
    agrees_with_arkworks::<ark_bls12_381::g2::Config>(&[3, 40]);
}

#[test]
fn a_table_stays_within_its_budget() {
    let random = &mut StdRng::seed_from_u64(17);
    let points = points::<ark_bn254::g1::Config>(20, 100, random);
    let (bases, mut budget) = (Bases::from(points.clone()), 1 << 20);
    bases.precompute(&mut budget);
    let size = size_of_val(&bases.table.get().unwrap().multiples[..]);
    assert_eq!(budget, (1 << 20) - size);

    let bases = Bases::from(points);
    bases.precompute(&mut (size - 1));
    assert!(bases.table.get().is_none());
}

/// An element whose words are at the edges of their range, where carries go wrong.
fn awkward_element<F: Words>(random: &mut StdRng) -> F {
    let mut element = F::rand(random);
    for part in 0..F::DEGREE {
        let words = element.words_mut(part);
        match random.gen_range(0..5) {
            0 => words.fill(0),
            1 => words[..F::WORDS - 1].fill(u64::MAX),
            2 => words.copy_from_slice(F::characteristic()),
            _ => continue,
        }
        words[F::WORDS - 1] = words[F::WORDS - 1].min(F::characteristic()[F::WORDS - 1]);
        match words.iter().rev().lt(F::characteristic().iter().rev()) {
            true => words[0] ^= random.gen_range(0..4),
            false => words[0] = F::characteristic()[0] - random.gen_range(1..4),
        }
    }
    element
}

/// The formulas hold for any coordinates, so these need not be on the curve.
fn adds_as_arkworks_does<C: Group>() {
    let random = &mut StdRng::seed_from_u64(18);
    let mut point =
        |_| Affine::<C>::new_unchecked(awkward_element(random), awkward_element(random));
    let pairs: Vec<[Affine<C>; 2]> = (0..500)
        .map(|_| [0, 1].map(&mut point))
        .filter(|[p, q]| p.x != q.x && ![p.y, q.y].contains(&C::BaseField::ZERO))
        .collect();
    let lefts = (0..2 * pairs.len()).step_by(2);
    let indices: Vec<u32> = lefts.clone().map(|left| left as u32).collect();
    for gap in [0, 1] {
        let sums = pairs.iter().map(|pair| pair[0] + pair[gap]);
        let expected = Projective::normalize_batch(&sums.collect::<Vec<_>>());
        let (mut quickest, mut portable) = (pairs.concat(), pairs.concat());
        affine::add_pairs(&mut quickest, lefts.clone(), gap);
        affine::add_portably(&mut portable, &indices, gap);
        for points in [quickest, portable] {
            assert!(points.iter().step_by(2).eq(&expected));
        }
    }
}

#[test]
fn additions_agree_with_arkworks_at_the_edges_of_the_field() {
    adds_as_arkworks_does::<ark_bn254::g1::Config>();
    adds_as_arkworks_does::<ark_bn254::g2::Config>();
    adds_as_arkworks_does::<ark_bls12_381::g1::Config>();
    adds_as_arkworks_does::<ark_bls12_381::g2::Config>();
}
