use archmage::{SimdToken, X64V3Token};
use ark_ec::short_weierstrass::{Affine, Projective};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::{Bases, Group, Pick, Terms, affine};
use crate::systems::groth16::simd::{self, Words};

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

/// Points that never meet, so that vectors do all the work.
fn unrelated_points<C: Group>(count: usize, random: &mut StdRng) -> Vec<Affine<C>> {
    let steps: Vec<Projective<C>> = (0..64).map(|_| UniformRand::rand(random)).collect();
    let next = |last: &Projective<C>| Some(last.double() + steps[random.gen_range(0..64)]);
    let walk: Vec<_> = std::iter::successors(Some(steps[0]), next)
        .take(count)
        .collect();
    Projective::normalize_batch(&walk)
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
    let spreads = |&count: &usize| [Some(1), Some(500), None].map(|spread| (count, spread));
    for (count, spread) in counts.iter().flat_map(spreads) {
        let bases = Bases::from(match spread {
            Some(spread) => points::<C>(count, spread, random),
            None => unrelated_points(count, random),
        });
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
        let computed = || {
            lists
                .each_ref()
                .map(|scalars| bases.multiply(&Terms::of(scalars)))
        };
        assert_eq!(computed(), expected, "{count} points");
        for list in (2..4).filter(|_| count > 1) {
            let classes = Terms::sorted(&lists[list]);
            assert!(classes.in_classes);
            assert_eq!(bases.multiply(&classes), expected[list]);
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

/// Words whose 24-bit limbs are each 2^23 - 1.
const LARGEST_LIMBS: [u64; 3] = [
    0xffff_7fff_ff7f_ffff,
    0xff7f_ffff_7fff_ff7f,
    0x7fff_ff7f_ffff_7fff,
];

/// An element whose words are at the edges of their range, where carries go wrong.
fn awkward_element<F: Words>(random: &mut StdRng) -> F {
    let mut element = F::rand(random);
    for part in 0..F::DEGREE {
        let words = element.words_mut(part);
        match random.gen_range(0..6) {
            0 => words.fill(0),
            1 => words[..F::WORDS - 1].fill(u64::MAX),
            2 => words.copy_from_slice(F::characteristic()),
            3 => {
                words.copy_from_slice(&LARGEST_LIMBS.repeat(2)[..F::WORDS]);
                words[F::WORDS - 1] &= u64::MAX >> 4;
            }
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
        .filter(|[p, q]| p.x != q.x && p.y.words(0)[0] != 0 && q.y.words(0)[0] != 0)
        .collect();
    let (points, sign) = (pairs.concat(), |index: usize| index % 3 == 1);
    let picks: Vec<_> = (0..points.len()).map(|i| Pick::new(i, sign(i))).collect();
    let lists: Vec<_> = picks.chunks(2).collect();
    let sums = lists
        .iter()
        .map(|list| list[0].among(&points) + list[1].among(&points));
    let sums = Projective::normalize_batch(&sums.collect::<Vec<_>>());
    let doubles: Vec<_> = points.iter().map(|point| *point + point).collect();
    let doubles = Projective::normalize_batch(&doubles);
    assert_eq!(affine::sum_portably(&points, &lists), sums);
    assert_eq!(affine::double_portably(&points, 1), doubles);

    // Wherever vectors run, they must not decline these.
    let if_supported = |points| X64V3Token::summon().map(|_| points);
    assert_eq!(simd::sums(&points, &lists), if_supported(sums));
    assert_eq!(simd::doubled(&points, 1), if_supported(doubles));
}

#[test]
fn additions_agree_with_arkworks_at_the_edges_of_the_field() {
    adds_as_arkworks_does::<ark_bn254::g1::Config>();
    adds_as_arkworks_does::<ark_bn254::g2::Config>();
    adds_as_arkworks_does::<ark_bls12_381::g1::Config>();
    adds_as_arkworks_does::<ark_bls12_381::g2::Config>();
}
