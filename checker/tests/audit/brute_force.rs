//! Compares every claim of the audit with a list of all solutions, on random systems over small primes.

use std::collections::HashMap;
use std::ops::Range;

use keyproof_checker::audit::Verdict;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use crate::cells::{Lanes, function, not};
use crate::system::{Sum, System, pack, wire};

const MAX_VISITS: usize = 200_000;

type Terms = Vec<(usize, u64)>;

pub struct Solver {
    prime: u64,
    /// For each wire, the constraints of which it is the last.
    due: Vec<Vec<[Terms; 3]>>,
    is_unused: Vec<bool>,
    solutions: Vec<Vec<u64>>,
    visits_left: usize,
}

impl Solver {
    /// Every solution, if there are not too many to try. An inner wire in no constraint takes 0 only.
    pub fn solutions(system: &System, max_visits: usize) -> Option<Vec<Vec<u64>>> {
        let mut due = vec![Vec::new(); system.wires];
        let mut is_unused: Vec<_> = (0..system.wires)
            .map(|wire| wire > system.outputs + system.inputs)
            .collect();
        for constraint in &system.constraints {
            let terms = |side: &Sum| {
                side.0
                    .iter()
                    .map(|(&wire, x)| (wire, system.residue(x).try_into().unwrap()))
                    .collect()
            };
            let last = constraint.wires().max_by_key(|&wire| (wire == 1, wire));
            due[last.unwrap_or(1)].push(constraint.sides.each_ref().map(terms));
            constraint.wires().for_each(|wire| is_unused[wire] = false);
        }
        let prime = (&system.prime).try_into().unwrap();
        let mut solver = Self {
            prime,
            due,
            is_unused,
            solutions: Vec::new(),
            visits_left: max_visits,
        };
        let order: Vec<_> = (2..system.wires).chain([1]).collect();
        solver.extend(&order, &mut vec![1; system.wires])?;
        Some(solver.solutions)
    }

    fn extend(&mut self, order: &[usize], values: &mut Vec<u64>) -> Option<()> {
        let Some((&wire, rest)) = order.split_first() else {
            self.solutions.push(values.clone());
            return Some(());
        };
        for value in 0..if self.is_unused[wire] { 1 } else { self.prime } {
            self.visits_left = self.visits_left.checked_sub(1)?;
            values[wire] = value;
            let sum = |side: &Terms| side.iter().map(|&(wire, x)| x * values[wire]).sum::<u64>();
            if self.due[wire]
                .iter()
                .all(|[a, b, c]| sum(a) * sum(b) % self.prime == sum(c) % self.prime)
            {
                self.extend(rest, values)?;
            }
        }
        Some(())
    }
}

struct Generator {
    system: System,
    /// Sums that are meant to be 0 or 1.
    bits: Vec<Sum>,
    rng: ChaCha20Rng,
}

impl Generator {
    fn form(&mut self) -> Sum {
        let constant = Sum::from(self.rng.gen_range(-2..3));
        (0..self.rng.gen_range(0..4)).fold(constant, |sum, _| {
            sum + wire(self.rng.gen_range(2..self.system.wires)) * self.rng.gen_range(-3..4)
        })
    }

    fn terms(&mut self, count: Range<usize>) -> Vec<Sum> {
        let term = |_| {
            let bit = self.bits.choose(&mut self.rng).unwrap();
            if self.rng.gen_ratio(1, 4) {
                not(bit)
            } else {
                bit.clone()
            }
        };
        let count = count.start + self.system.constraints.len() % count.len();
        (0..count).map(term).collect()
    }

    fn add_cell(&mut self) {
        let (terms, x, y) = (self.terms(3..8), self.form(), self.form());
        let width = self.rng.gen_range(1..5);
        let (system, rng) = (&mut self.system, &mut self.rng);
        let results = match rng.gen_range(0..11) {
            0 => vec![system.xor(&terms[..2])],
            1 => vec![system.xor(&terms)],
            2 => vec![function(&system.monomials(&terms[..3]), rng)],
            3 => system.chain(&[0; 4].map(|_| rng.gen_range(0..4)), &terms[..2]),
            4 => system.unpack(x, width),
            5 => {
                let mut lanes = Lanes::default();
                let first = lanes.parity(system, &terms[..3]);
                let product = system.product("", &first, &terms[0]);
                lanes.width -= usize::from(width == 1);
                let second = lanes.parity(
                    system,
                    &[product, terms[1].clone(), not(&first)][..2 + width % 2],
                );
                lanes.close(system);
                vec![first, second]
            }
            6 => {
                let bits = system.bits("", width);
                let weighted = bits.iter().fold(Sum::default(), |sum, bit| {
                    sum + bit.clone() * rng.gen_range(-9..10)
                });
                system.enforce("", x, y, weighted);
                bits
            }
            7 => {
                let (flag, inverse) = (system.fresh(), system.fresh());
                system.enforce("", &x, &flag, 0);
                system.enforce("", x, inverse, not(&flag));
                vec![flag]
            }
            8 => {
                let copy = system.fresh();
                system.zero("", if width > 2 { x } else { not(&terms[0]) } - &copy);
                vec![copy]
            }
            9 => {
                let sum = system.fresh() + x;
                system.enforce(
                    "",
                    &sum,
                    sum.clone() + rng.gen_range(-2..3),
                    rng.gen_range(0..2),
                );
                vec![sum]
            }
            _ => {
                let new = system.fresh();
                let mut side = |form: Sum| form + new.clone() * rng.gen_range(-1..2);
                system.enforce(
                    "",
                    side(x),
                    side(y),
                    side(terms[0].clone() * (width as i64 - 1)),
                );
                vec![new]
            }
        };
        self.bits.extend(results);
    }

    /// Cells, sound and unsound, which may then be damaged, substituted and shuffled.
    fn system(seed: u64) -> System {
        let mut rng = ChaCha20Rng::seed_from_u64(seed);
        let prime = *[3, 5, 7, 11, 13, 17, 19, 31, 37, 67]
            .choose(&mut rng)
            .unwrap();
        let mut system = System::new(prime, 1, if prime < 10 { 3 } else { 2 });
        let mut bits = system.unpack(system.input(0), rng.gen_range(1..4));
        for input in (1..system.inputs)
            .map(|i| wire(2 + i))
            .filter(|_| rng.gen_ratio(3, 4))
        {
            system.enforce("", &input, &input, &input);
            bits.push(input);
        }
        let mut generator = Self { system, bits, rng };
        for _ in 0..generator.rng.gen_range(1..5) {
            generator.add_cell();
        }
        let Self {
            mut system,
            bits,
            mut rng,
        } = generator;
        system.zero(
            "",
            pack(&bits[bits.len() - rng.gen_range(1..3)..]) - wire(1),
        );
        damage(&mut system, &mut rng);
        system
    }
}

/// May drop or change a constraint, and substitute wires away.
pub fn damage(system: &mut System, rng: &mut ChaCha20Rng) {
    let index = rng.gen_range(0..system.constraints.len());
    match rng.gen_range(0..4) {
        0 => drop(system.constraints.remove(index)),
        1 => {
            let mut sides = system.constraints.remove(index).sides;
            let side = &mut sides[rng.gen_range(0..3)];
            *side = side.clone() + wire(rng.gen_range(0..system.wires));
            let [a, b, c] = sides;
            system.enforce("", a, b, c);
        }
        _ => {}
    }
    if rng.gen_ratio(1, 3) {
        system.eliminate(rng);
    }
    system.constraints.shuffle(rng);
}

/// For each wire, whether two solutions with the same inputs differ on it.
pub fn varying(system: &System, solutions: &[Vec<u64>]) -> Vec<bool> {
    let mut first = HashMap::new();
    let mut varies = vec![false; system.wires];
    for solution in solutions {
        let other = *first
            .entry(&solution[2..2 + system.inputs])
            .or_insert(solution);
        (0..system.wires).for_each(|wire| varies[wire] |= solution[wire] != other[wire]);
    }
    varies
}

#[derive(Debug, Default)]
pub struct Tally {
    pub unique: u64,
    pub proved: u64,
    pub ambiguous: u64,
    pub refuted: u64,
}

impl Tally {
    /// Checks every claim of the audit, and counts the system, unless it has too many solutions to list.
    pub fn check(&mut self, system: &System, max_visits: usize, name: &str) {
        let Some(mut solutions) = Solver::solutions(system, max_visits) else {
            return;
        };
        let report = system.audit();
        let varies = varying(system, &solutions);
        for wire in (0..system.wires).filter(|&wire| varies[wire]) {
            assert!(
                report.open_wires.contains(&wire),
                "{name}: wire {wire} has two values"
            );
        }
        for input in &report.inputs {
            let fits = |bits| {
                solutions
                    .iter()
                    .all(|solution| solution[input.wire] >> bits == 0)
            };
            assert!(
                input.bits.is_none_or(fits),
                "{name}: wire {} is too wide",
                input.wire
            );
        }
        if varies[1] {
            assert_ne!(report.verdict, Verdict::Proved, "{name}");
            self.ambiguous += 1;
            self.refuted += u64::from(report.verdict == Verdict::Refuted);
        } else if !solutions.is_empty() {
            self.unique += 1;
            self.proved += u64::from(report.verdict == Verdict::Proved);
        }
        if let Some(wire) = report.missing_bit {
            solutions.retain(|solution| solution[wire] <= 1);
            assert!(
                !varying(system, &solutions)[1],
                "{name}: a bit at wire {wire} is no cure"
            );
        }
    }
}

fn compare(seeds: Range<u64>) {
    let mut tally = Tally::default();
    for seed in seeds.clone() {
        tally.check(
            &Generator::system(seed),
            MAX_VISITS,
            &format!("seed {seed}"),
        );
    }
    let Tally {
        unique,
        proved,
        ambiguous,
        refuted,
    } = tally;
    println!(
        "{unique} unique, of which {proved} proved; {ambiguous} ambiguous, of which {refuted} refuted"
    );
    let quarter = (seeds.end - seeds.start) / 4;
    assert!(
        unique > quarter && ambiguous > quarter,
        "the sample must hold both kinds"
    );
    assert!(
        2 * proved > unique && 2 * refuted > ambiguous,
        "the audit must decide most of each"
    );
}

#[test]
fn claims_hold_on_random_systems() {
    compare(0..5_000);
}

#[test]
#[ignore = "a sweep"]
fn claims_hold_on_many_more_random_systems() {
    compare(5_000..50_000);
}
