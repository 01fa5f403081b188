use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::{AdditiveGroup, Field, PrimeField, UniformRand};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::{Bases, Classes};

/// Multiples of one point from -`spread` to `spread`. A small spread makes equal, opposite and
/// infinite points meet at every level of a sum.
fn points<C: SWCurveConfig>(count: usize, spread: usize, random: &mut StdRng) -> Vec<Affine<C>> {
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

fn agrees_with_arkworks<C: SWCurveConfig>(counts: &[usize]) {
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
    agrees_with_arkworks::<ark_bn254::g1::Config>(&[0, 1, 2, 3, 17, 300, 4500]);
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
