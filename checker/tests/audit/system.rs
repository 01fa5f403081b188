//! Constraint systems over big integers, with an `.r1cs` writer and a witness check.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use keyproof_checker::audit::{Report, Verdict, audit};
use num_bigint::BigInt;
use rand::Rng;

pub const BN254: &str =
    "21888242871839275222246405745257275088548364400416034343698204186575808495617";
pub const BLS12_381: &str =
    "52435875175126190479447740508185965837690552500527637822603658699938581184513";

/// A coefficient for each wire. Wire 0 is the constant 1.
#[derive(Clone, Debug, Default)]
pub struct Sum(pub BTreeMap<usize, BigInt>);

pub fn wire(wire: usize) -> Sum {
    Sum([(wire, 1.into())].into())
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        wire(0) * constant
    }
}

impl From<&Sum> for Sum {
    fn from(sum: &Sum) -> Self {
        sum.clone()
    }
}

impl<T: Into<Sum>> Add<T> for Sum {
    type Output = Sum;
    fn add(mut self, other: T) -> Sum {
        for (wire, coefficient) in other.into().0 {
            *self.0.entry(wire).or_default() += coefficient;
        }
        self
    }
}

impl<T: Into<Sum>> Sub<T> for Sum {
    type Output = Sum;
    fn sub(self, other: T) -> Sum {
        self + other.into() * -1
    }
}

impl<T: Into<BigInt>> Mul<T> for Sum {
    type Output = Sum;
    fn mul(mut self, factor: T) -> Sum {
        let factor = factor.into();
        self.0
            .values_mut()
            .for_each(|coefficient| *coefficient *= &factor);
        self
    }
}

pub fn total(terms: &[Sum]) -> Sum {
    terms.iter().fold(Sum::default(), |sum, term| sum + term)
}

/// The integer with these bits, least significant first.
pub fn pack(bits: &[Sum]) -> Sum {
    bits.iter()
        .rev()
        .fold(Sum::default(), |high, bit| high * 2 + bit)
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub kind: &'static str,
    pub sides: [Sum; 3],
}

impl Constraint {
    pub fn wires(&self) -> impl Iterator<Item = usize> + '_ {
        self.sides
            .iter()
            .flat_map(|side| side.0.keys().copied())
            .filter(|&wire| wire != 0)
    }
}

/// Wire 0, the outputs, the inputs (all private), then the rest.
#[derive(Clone, Debug)]
pub struct System {
    pub prime: BigInt,
    pub outputs: usize,
    pub inputs: usize,
    pub wires: usize,
    pub constraints: Vec<Constraint>,
}

impl System {
    pub fn new(prime: impl ToString, outputs: usize, inputs: usize) -> Self {
        let prime = prime.to_string().parse().unwrap();
        Self {
            prime,
            outputs,
            inputs,
            wires: 1 + outputs + inputs,
            constraints: Vec::new(),
        }
    }

    pub fn input(&self, position: usize) -> Sum {
        wire(1 + self.outputs + position)
    }

    pub fn fresh(&mut self) -> Sum {
        self.wires += 1;
        wire(self.wires - 1)
    }

    pub fn enforce(
        &mut self,
        kind: &'static str,
        a: impl Into<Sum>,
        b: impl Into<Sum>,
        c: impl Into<Sum>,
    ) {
        let sides = [a.into(), b.into(), c.into()].map(|side| self.reduce(side));
        self.constraints.push(Constraint { kind, sides });
    }

    pub fn zero(&mut self, kind: &'static str, sum: Sum) {
        self.enforce(kind, 0, 0, sum);
    }

    pub fn residue(&self, x: &BigInt) -> BigInt {
        (x % &self.prime + &self.prime) % &self.prime
    }

    fn reduce(&self, sum: Sum) -> Sum {
        let terms = sum
            .0
            .iter()
            .map(|(&wire, coefficient)| (wire, self.residue(coefficient)));
        Sum(terms.filter(|term| term.1 != BigInt::ZERO).collect())
    }

    /// Does as circom's `--O2` does, with random pivots: solves each linear constraint for an inner wire and
    /// substitutes it everywhere. The wire keeps its number, in no constraint.
    pub fn eliminate(&mut self, rng: &mut impl Rng) {
        for index in (0..self.constraints.len()).rev() {
            let [a, _, c] = self.constraints[index].sides.clone();
            let inner: Vec<_> =
                c.0.iter()
                    .filter(|&(&wire, _)| wire > self.outputs + self.inputs)
                    .collect();
            if !a.0.is_empty() || inner.is_empty() {
                continue;
            }
            let (pivot, coefficient) = inner[rng.gen_range(0..inner.len())];
            let equation = self.reduce(c.clone() * coefficient.modinv(&self.prime).unwrap());
            let mut constraints = std::mem::take(&mut self.constraints);
            constraints.remove(index);
            for side in constraints
                .iter_mut()
                .flat_map(|constraint| &mut constraint.sides)
            {
                if let Some(factor) = side.0.get(pivot).cloned() {
                    *side = self.reduce(side.clone() - equation.clone() * factor);
                }
            }
            self.constraints = constraints;
        }
    }

    /// The contents of the header, the constraint section and the wire-to-label map.
    pub fn sections(&self) -> [(u32, Vec<u8>); 3] {
        let width = self.prime.bits().div_ceil(64) as usize * 8;
        let number = |n: usize| (n as u32).to_le_bytes().to_vec();
        let element = |x: &BigInt| {
            let mut bytes = x.to_bytes_le().1;
            bytes.resize(width, 0);
            bytes
        };
        let counts = [
            self.wires,
            self.outputs,
            0,
            self.inputs,
            self.wires,
            0,
            self.constraints.len(),
        ];
        let header = [
            number(width),
            element(&self.prime),
            counts.map(number).concat(),
        ]
        .concat();
        let mut body = Vec::new();
        for side in self
            .constraints
            .iter()
            .flat_map(|constraint| &constraint.sides)
        {
            body.extend(number(side.0.len()));
            for (&wire, coefficient) in &side.0 {
                body.extend(number(wire));
                body.extend(element(coefficient));
            }
        }
        [
            (1, header),
            (2, body),
            (
                3,
                (0..self.wires as u64).flat_map(u64::to_le_bytes).collect(),
            ),
        ]
    }

    /// Audits the system, and checks here any witnesses that the report gives.
    pub fn audit(&self) -> Report {
        let report = audit(&file(&self.sections())).unwrap();
        assert_eq!(
            report.verdict == Verdict::Refuted,
            report.witnesses.is_some()
        );
        assert_eq!(
            report.verdict == Verdict::Proved,
            report.open_outputs.is_empty()
        );
        if let Some([first, second]) = &report.witnesses {
            let inputs = 1 + self.outputs..1 + self.outputs + self.inputs;
            assert_eq!(first[inputs.clone()], second[inputs]);
            assert_ne!(first[1..=self.outputs], second[1..=self.outputs]);
            assert!(self.accepts(first) && self.accepts(second), "{self:?}");
        }
        report
    }

    fn accepts(&self, witness: &[String]) -> bool {
        let values: Vec<BigInt> = witness.iter().map(|value| value.parse().unwrap()).collect();
        let value = |side: &Sum| {
            side.0
                .iter()
                .map(|(&wire, factor)| factor * &values[wire])
                .sum::<BigInt>()
        };
        let holds = |constraint: &Constraint| {
            let [a, b, c] = constraint.sides.each_ref().map(value);
            (a * b - c) % &self.prime == BigInt::ZERO
        };
        witness[0] == "1" && self.constraints.iter().all(holds)
    }
}

pub fn file(sections: &[(u32, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = [
        *b"r1cs",
        1u32.to_le_bytes(),
        (sections.len() as u32).to_le_bytes(),
    ]
    .concat();
    for (kind, content) in sections {
        bytes.extend(kind.to_le_bytes());
        bytes.extend((content.len() as u64).to_le_bytes());
        bytes.extend(content);
    }
    bytes
}
