//! Compares the rules for divisors and ranges with a list of all solutions, on systems that are made to need them.

use std::ops::Range;

use keyproof_checker::audit::Verdict;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use crate::brute_force::{Solver, Tally, damage, varying};
use crate::system::{Sum, System, pack, total, wire};

const MAX_VISITS: usize = 2_000_000;

type Family = fn(&mut ChaCha20Rng) -> System;

fn system(rng: &mut ChaCha20Rng, primes: &[i64], inputs: usize) -> (System, i64) {
    let prime = *primes.choose(rng).unwrap();
    (System::new(prime, 1, inputs), prime)
}

/// Mostly one of the `terms` as it is, and else a combination of two and a constant.
fn form(rng: &mut ChaCha20Rng, terms: &[Sum]) -> Sum {
    let [first, second] = [(); 2].map(|_| terms.choose(rng).unwrap().clone());
    match rng.r#gen() {
        true => first,
        false => {
            first * rng.gen_range(-3..4) + second * rng.gen_range(-1..2) + rng.gen_range(-3..4)
        }
    }
}

fn edwards_sums(rng: &mut ChaCha20Rng) -> System {
    let (mut system, prime) = system(rng, &[5, 7, 11], 3);
    let inputs = [0, 1, 2].map(|i| system.input(i));
    let [p, q] = [(); 2].map(|_| [(); 2].map(|_| form(rng, &inputs)));
    let curve = [(); 2].map(|_| rng.gen_range(1..prime));
    let [dividend, divisor] = system.edwards_divisions(curve, &p, &q)[rng.gen_range(0..2)].clone();
    system.enforce("", divisor, wire(1), dividend);
    system
}

fn quotients(rng: &mut ChaCha20Rng) -> System {
    let (mut system, _) = system(rng, &[3, 5, 7, 11, 13], 2);
    let mut terms = vec![system.input(0), system.input(1)];
    for _ in 0..rng.gen_range(1..5) {
        let (result, rest) = (system.fresh(), form(rng, &terms) * rng.gen_range(0..2));
        let scaled = result.clone() * rng.gen_range(1..3);
        system.enforce("", form(rng, &terms), form(rng, &terms), scaled + rest);
        terms.push(result);
    }
    let own = wire(1) * rng.gen_range(0..2);
    let divisor = form(rng, &terms[2..]) + rng.gen_range(0..3);
    system.enforce("", divisor, wire(1), form(rng, &terms) + own);
    system
}

fn selectors(rng: &mut ChaCha20Rng) -> System {
    let (mut system, prime) = system(rng, &[3, 5, 7, 11], 2);
    let inputs = [system.input(0), system.input(1)];
    let labels: Vec<_> = (0..rng.gen_range(2..5))
        .map(|_| rng.gen_range(0..prime))
        .collect();
    let flags = system.selector(&form(rng, &inputs), &labels);
    let sum = flags.iter().fold(form(rng, &inputs), |sum, flag| {
        sum + flag.clone() * rng.gen_range(1..4)
    });
    system.zero("", sum);
    system.zero("", form(rng, &flags) - wire(1));
    system
}

/// A small sum of the top bits, a product of bits, perhaps the last input as a bit, and bits for the slack.
fn restrict(rng: &mut ChaCha20Rng, system: &mut System, bits: &[Sum]) {
    let (top, given) = (&bits[bits.len() - 3..], system.input(1));
    system.enforce("", &given, &given, &given);
    let product = system.product("", &form(rng, top), &top[2]);
    let mut sum = pack(&top[rng.gen_range(0..3)..]) + rng.gen_range(-4..2);
    sum = sum + product * rng.gen_range(0..2) + given * rng.gen_range(-2..2);
    for slack in system.bits("", rng.gen_range(0..3)) {
        sum = sum + slack * *[1, 2, 4, 8, -1, -4].choose(rng).unwrap();
    }
    system.zero("", sum);
}

fn restricted_numbers(rng: &mut ChaCha20Rng) -> System {
    let (mut system, prime) = system(rng, &[17, 19, 23, 29, 37], 2);
    let width = prime.ilog2() as usize + rng.gen_range(1..3);
    let bits = system.unpack(system.input(0) * rng.gen_range(1..4), width);
    restrict(rng, &mut system, &bits);
    system.zero("", bits[0].clone() - wire(1));
    system
}

fn restricted_roots(rng: &mut ChaCha20Rng) -> System {
    let (mut system, prime) = system(rng, &[17, 19, 23, 29, 37], 2);
    let bits = system.bits("", prime.ilog2() as usize + rng.gen_range(0..2));
    restrict(rng, &mut system, &bits);
    let number = pack(&bits) * rng.gen_range(1..4) + rng.gen_range(0..prime);
    system.zero("", number - wire(1));
    let [a, b, c] = [1..3, 1..3, 0..2]
        .map(|factors| wire(1) * rng.gen_range(factors) + rng.gen_range(0..prime));
    system.enforce("", a, b, c + system.input(0));
    system
}

fn compared_numbers(rng: &mut ChaCha20Rng) -> System {
    let (mut system, prime) = system(rng, &[59, 61], 1);
    let bits = system.unpack(system.input(0), 6);
    system.exceeds(&bits, &(prime + rng.gen_range(-3..2)).into(), 0.into());
    system.zero("", bits[0].clone() - wire(1));
    system
}

/// The comparison may reach the prime, or equal a product and not zero.
fn loosely_compared_numbers(rng: &mut ChaCha20Rng) -> System {
    let (mut system, prime) = system(rng, &[17, 19, 23], 1);
    let bits = system.unpack(system.input(0), 5);
    let slack = system.bits("", rng.gen_range(1..6));
    let top = system.product("", &bits[4], &bits[rng.gen_range(2..5)]);
    let mut sum = total(&slack) + top * rng.gen_range(1..prime / 2);
    for bit in &slack[slack.len() / 2..] {
        sum = sum + bit.clone() * rng.gen_range(0..prime / 2);
    }
    let factor = bits[0].clone() * i64::from(rng.gen_ratio(1, 4));
    system.enforce(
        "",
        factor,
        &bits[1],
        sum + bits[4].clone() * rng.gen_range(0..3),
    );
    system.zero("", bits[0].clone() - wire(1));
    system
}

/// Writes `slope * w + offset` for some inner wires `w`. Bits then have other values, and results other weights.
fn disguise(system: &mut System, rng: &mut ChaCha20Rng) {
    let prime = i64::try_from(&system.prime).unwrap();
    for inner in 1 + system.outputs + system.inputs..system.wires {
        if rng.r#gen() {
            continue;
        }
        let change = wire(inner) * rng.gen_range(0..prime - 1) + rng.gen_range(0..prime);
        for constraint in std::mem::take(&mut system.constraints) {
            let [a, b, c] = constraint.sides.map(|side| {
                let factor = side.0.get(&inner).cloned().unwrap_or_default();
                side + change.clone() * factor
            });
            system.enforce(constraint.kind, a, b, c);
        }
    }
}

fn compare(seeds: Range<u64>) {
    let families: [(&str, Family); 7] = [
        ("Edwards sums", edwards_sums),
        ("quotients", quotients),
        ("selectors", selectors),
        ("restricted numbers", restricted_numbers),
        ("restricted roots", restricted_roots),
        ("compared numbers", compared_numbers),
        ("loosely compared numbers", loosely_compared_numbers),
    ];
    for (name, family) in families {
        let mut tally = Tally::default();
        for seed in seeds.clone() {
            let mut rng = ChaCha20Rng::seed_from_u64(seed);
            let mut system = family(&mut rng);
            if seed % 2 == 1 {
                disguise(&mut system, &mut rng);
            }
            damage(&mut system, &mut rng);
            tally.check(&system, MAX_VISITS, &format!("{name}, seed {seed}"));
        }
        println!("{name}: {tally:?}");
        let few = (seeds.end - seeds.start) / 20;
        assert!(
            tally.proved > few && tally.ambiguous > few,
            "{name}: the sample must hold both kinds"
        );
    }
}

#[test]
fn claims_hold_on_random_divisions_and_ranges() {
    compare(0..80);
}

#[test]
#[ignore = "a sweep"]
fn claims_hold_on_many_more_random_divisions_and_ranges() {
    compare(80..1_000);
}

#[test]
fn each_coordinate_of_an_edwards_sum_is_proved_just_if_it_is_unique() {
    for prime in [5, 7] {
        let curves = (1..prime).flat_map(|a| (1..prime).map(move |d| [a, d]));
        for (curve, coordinate) in curves.flat_map(|curve| [(curve, 0), (curve, 1)]) {
            let mut system = System::new(prime, 1, 4);
            let [p, q] = [0, 2].map(|first| [system.input(first), system.input(first + 1)]);
            let [dividend, divisor] = system.edwards_divisions(curve, &p, &q)[coordinate].clone();
            system.enforce("", divisor, wire(1), dividend);
            let solutions = Solver::solutions(&system, MAX_VISITS).unwrap();
            assert_eq!(
                system.audit().verdict == Verdict::Proved,
                !varying(&system, &solutions)[1],
                "coordinate {coordinate} on {curve:?} over {prime}"
            );
        }
    }
}
