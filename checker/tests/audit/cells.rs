//! The cells of the lowering, written afresh from their equations, and a small cipher made of them all.

use num_bigint::BigInt;
use rand::Rng;
use rand::seq::SliceRandom;

use crate::system::{Sum, System, pack, total, wire};

pub fn not(bit: &Sum) -> Sum {
    Sum::from(1) - bit
}

impl System {
    pub fn bits(&mut self, kind: &'static str, count: usize) -> Vec<Sum> {
        let bits: Vec<_> = (0..count).map(|_| self.fresh()).collect();
        bits.iter()
            .for_each(|bit| self.enforce(kind, bit, not(bit), 0));
        bits
    }

    pub fn unpack(&mut self, value: Sum, count: usize) -> Vec<Sum> {
        let bits = self.bits("bit of a decomposition", count);
        self.zero("sum of a decomposition", pack(&bits) - value);
        bits
    }

    pub fn product(&mut self, kind: &'static str, a: &Sum, b: &Sum) -> Sum {
        let product = self.fresh();
        self.enforce(kind, a, b, &product);
        product
    }

    pub fn xor(&mut self, terms: &[Sum]) -> Sum {
        let (s, o) = (total(terms), self.fresh());
        match terms {
            [a, b] => self.enforce("XOR of 2", a.clone() * 2, b, s - &o),
            [_, _, _] => self.enforce("XOR of 3", &s, o.clone() * 2 + 2 - &s, o.clone() * 3),
            _ if terms.len() <= 6 => {
                let u = self.product("XOR of 4 to 6", &(s.clone() - 3), &(s - 3));
                self.enforce(
                    "XOR of 4 to 6",
                    &u,
                    o.clone() * 6 + &u - 10,
                    o.clone() * 9 - 9,
                );
            }
            _ => {
                let (t, v) = (s * 2 - 7, self.fresh());
                self.enforce("XOR of 7", &t, &v, 105);
                let holder = o.clone() * 152 - 76 - t.clone() * 19 + &v;
                self.enforce("XOR of 7", t * 105 - v * 19, holder, -18900);
            }
        }
        o
    }

    /// The monomials of three bits, indexed by the set of bits in each.
    pub fn monomials(&mut self, bits: &[Sum]) -> Vec<Sum> {
        let mut monomials = vec![Sum::from(1)];
        for bit in bits {
            let products: Vec<_> = monomials[1..]
                .iter()
                .map(|lower| self.product("monomial", lower, bit))
                .collect();
            monomials.push(bit.clone());
            monomials.extend(products);
        }
        monomials
    }

    /// The plainest chain: each factor vanishes on one row of the table.
    pub fn chain(&mut self, table: &[i64], inputs: &[Sum]) -> Vec<Sum> {
        let outputs = self.bits("output bit of a chain", inputs.len());
        let pair = pack(&[inputs, &outputs].concat());
        let factor = |x: usize| pair.clone() - (x as i64 + (table[x] << inputs.len()));
        let last = table.len() - 1;
        let product = (1..last).fold(factor(0), |product, x| {
            self.product("link of a chain", &product, &factor(x))
        });
        self.enforce("end of a chain", product, factor(last), 0);
        outputs
    }
}

/// Parities that share one linear constraint.
#[derive(Default)]
pub struct Lanes {
    difference: Sum,
    pub width: usize,
}

impl Lanes {
    pub fn parity(&mut self, system: &mut System, terms: &[Sum]) -> Sum {
        let parity = system.bits("parity bit of a lane", 1);
        let carries = system.bits("carry bit of a lane", terms.len().ilog2() as usize);
        let lane = total(terms) - pack(&[&parity[..], &carries].concat());
        self.difference =
            std::mem::take(&mut self.difference) + lane * (BigInt::from(1) << self.width);
        self.width += 1 + carries.len();
        parity[0].clone()
    }

    pub fn close(&mut self, system: &mut System) {
        system.zero("sum of the lanes", std::mem::take(self).difference);
    }
}

/// A random Boolean function that is not constant, as a combination of the monomials.
pub fn function(monomials: &[Sum], rng: &mut impl Rng) -> Sum {
    combination(monomials, rng.gen_range(1..255))
}

fn combination(monomials: &[Sum], table: i64) -> Sum {
    let sign = |bits: usize| 1 - 2 * i64::from(bits.count_ones() % 2);
    let coefficient = |set: usize| {
        (0..8)
            .filter(|x| x & !set == 0)
            .map(|x| sign(set ^ x) * (table >> x & 1))
            .sum::<i64>()
    };
    (0..8).fold(Sum::default(), |sum, set| {
        sum + monomials[set].clone() * coefficient(set)
    })
}

/// A cipher of no merit, with two inputs and two outputs. Its first output packs the result of every cell.
/// Each round's lanes depend on the S-boxes of earlier lanes, and fill up to 253 bits.
pub fn toy_cipher(prime: &str, rounds: usize, rng: &mut impl Rng) -> System {
    let mut system = System::new(prime, 2, 2);
    let key = system.unpack(system.input(0), 21);
    let mut boxes: Vec<_> = key.chunks(3).map(|bits| system.monomials(bits)).collect();
    let mut results = Vec::new();
    let mut lanes = Lanes::default();
    for round in 0..rounds {
        let mut terms = |count| -> Vec<Sum> {
            let chosen: Vec<_> = boxes[..boxes.len() - 1]
                .choose_multiple(rng, count - 1)
                .chain(boxes.last())
                .collect();
            chosen
                .into_iter()
                .map(|monomials| function(monomials, rng))
                .collect()
        };
        let mut bits = vec![system.xor(&terms(2 + round % 6))];
        for _ in 0..2 {
            if lanes.width + 3 > 253 {
                lanes.close(&mut system);
            }
            bits.push(lanes.parity(&mut system, &[terms(6), vec![bits[0].clone()]].concat()));
        }
        boxes.push(system.monomials(&bits));
        results.extend(bits);
    }
    lanes.close(&mut system);
    // An OR takes every monomial, so that none is unneeded.
    results.extend(boxes.iter().map(|monomials| combination(monomials, 0xfe)));
    results.drain(..results.len().saturating_sub(200));

    let table = [0, 1, 3, 6, 7, 4, 5, 2];
    let mixed = system.chain(
        &table,
        &[not(&results[0]), results[1].clone(), results[2].clone()],
    );
    let repeated = system.chain(&table, &[mixed[0].clone(), Sum::from(1), not(&mixed[0])]);
    let and = system.product("AND", &not(&mixed[1]), &repeated[1]);
    results.extend([mixed, repeated, vec![and]].concat());
    system.zero("packed output", pack(&results) - wire(1));

    let mut state = system.input(1);
    for constant in 1..3 {
        let base = state + system.input(0) + constant;
        let square = system.product("power", &base, &base);
        let fourth = system.product("power", &square, &square);
        state = system.product("power", &fourth, &base);
    }
    let masked = system.product("mask", &key[0], &pack(&results[..8]));
    system.zero("packed output", state + masked - wire(2));
    system
}
