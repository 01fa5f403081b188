//! Runs a program over GF(2^128), with no branch or index that depends on a wire.

use keyproof_ciphers::Value;
use keyproof_gadgets::vole::{Check, Equations, Machine, Memory, Program, Relation};
use zeroize::Zeroizing;

use super::super::protocol::{Backend, Gf128, Wide};
use super::subfield;

/// What stands for the witness: each of its bits, plus `scale` times its tag. A list that is empty
/// counts as zeros.
#[derive(Clone, Copy)]
pub(super) struct Points<'a> {
    pub(super) bits: &'a [u8],
    pub(super) tags: &'a [Gf128],
    pub(super) scale: Gf128,
}

impl<'a> Points<'a> {
    pub(super) fn bits(bits: &'a [u8]) -> Self {
        Self {
            bits,
            tags: &[],
            scale: Gf128::ZERO,
        }
    }

    /// What stands for one bit.
    #[inline(always)]
    pub(super) fn get<B: Backend>(self, backend: B, position: usize) -> Gf128 {
        let mut point = Gf128::ZERO;
        if !self.bits.is_empty() {
            point = Gf128::new((self.bits[position / 8] >> (position % 8) & 1).into());
        }
        if !self.tags.is_empty() {
            point ^= backend.mul(self.tags[position], self.scale);
        }
        point
    }
}

pub(super) struct Evaluator<'a, B> {
    backend: B,
    program: &'a Program,
    memory: Memory<Gf128>,
}

impl<'a, B: Backend> Evaluator<'a, B> {
    pub(super) fn new(
        backend: B,
        program: &'a Program,
        public_inputs: &[Value],
        outputs: &[Value],
    ) -> Self {
        Self {
            backend,
            program,
            memory: program.memory::<Pass<B>>(public_inputs.iter(), outputs),
        }
    }

    /// The value of each constraint.
    pub(super) fn constraints(&mut self, points: Points) -> Zeroizing<Vec<Gf128>> {
        let backend = self.backend;
        let mut pass = Pass {
            backend,
            points,
            bytes: &subfield::BYTES,
            constraints: Zeroizing::new(vec![Gf128::ZERO; self.program.constraints()]),
        };
        let differences = self.program.walk(&mut pass, &mut self.memory);
        let (_, last) = (pass.constraints)
            .split_at_mut(self.program.constraints() - differences.len().div_ceil(128));
        backend.enter(
            #[inline(always)]
            || {
                // Every output is compared, even one that was used to solve for a witness bit.
                for (constraint, differences) in last.iter_mut().zip(differences.chunks(128)) {
                    let mut sum = Wide::ZERO;
                    for (place, &difference) in differences.iter().enumerate() {
                        sum ^= backend.mul_wide(difference, POWERS[place]);
                    }
                    *constraint = backend.reduce(sum);
                }
            },
        );
        pass.constraints
    }
}

/// x^0 to x^127.
static POWERS: [Gf128; 128] = {
    let (mut powers, mut exponent) = ([Gf128::ZERO; 128], 0);
    while exponent < 128 {
        powers[exponent] = Gf128::new(1 << exponent);
        exponent += 1;
    }
    powers
};

struct Pass<'a, B> {
    backend: B,
    points: Points<'a>,
    bytes: &'static [Gf128; 256],
    constraints: Zeroizing<Vec<Gf128>>,
}

impl<B: Backend> Machine for Pass<'_, B> {
    type Wire = Gf128;

    const CHECKS: bool = true;

    #[inline(always)]
    fn constant(bit: bool) -> Gf128 {
        Gf128::new(bit.into())
    }

    fn commit(&mut self, position: usize, committed: &[u32], wires: &mut [Gf128]) {
        let (backend, points) = (self.backend, self.points);
        backend.enter(
            #[inline(always)]
            || {
                for (position, &wire) in (position..).zip(committed) {
                    wires[wire as usize] = points.get(backend, position);
                }
            },
        );
    }

    #[inline(never)]
    fn table(&mut self, check: Check, variables: &mut [Gf128]) {
        let (backend, bytes) = (self.backend, self.bytes);
        let constraint = &mut self.constraints[check.constraint];
        backend.enter(
            #[inline(always)]
            || {
                let value = match check.relation() {
                    Relation::Equations(equations) => evaluate(backend, equations, variables),
                    Relation::Inversion(inversion) if check.by_norm => {
                        subfield::by_norm(backend, bytes, inversion, variables)
                    }
                    Relation::Inversion(inversion) => {
                        subfield::in_full(backend, bytes, inversion, variables)
                    }
                };
                *constraint ^= backend.mul(value, POWERS[usize::from(check.shift)]);
            },
        );
    }
}

/// The sum of each equation k times x^k.
#[inline(always)]
fn evaluate<B: Backend>(backend: B, equations: &Equations, variables: &[Gf128]) -> Gf128 {
    let mut total = Wide::new(Gf128::new(equations.constant.into()));
    for (factors, terms) in &equations.groups {
        let mut sum = Wide::ZERO;
        for &(last, coefficient) in terms {
            sum ^= backend.mul_wide(variables[usize::from(last)], Gf128::new(coefficient.into()));
        }
        let mut factors = *factors;
        while factors != 0 {
            let factor = variables[factors.trailing_zeros() as usize];
            sum = backend.mul_wide(backend.reduce(sum), factor);
            factors &= factors - 1;
        }
        total ^= sum;
    }
    backend.reduce(total)
}
