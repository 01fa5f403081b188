//! MiMC, as one polynomial identity a round.
//!
//! Each wire is solved as a polynomial in the key and a round's input. One that is (x + k + c)^e,
//! give or take a multiple of the key, is then written with a new variable for that power, so
//! degrees stay small. A solved wire has one value for every input, which gives both halves of the
//! proof.

use std::collections::BTreeMap;

use keyproof_ciphers::mimc::Instance;
use num_bigint::BigUint;

use super::{Gap, System, agenda};
use crate::audit::field::{Element, Field, ZERO};
use crate::audit::form::{Constraint, Form, Wire};

const KEY: usize = 0;
const CONTEXT: usize = 1;
/// The plaintext. The state after round r is this plus r.
const STATE: usize = 2;

/// The non-zero coefficient of each monomial, which is a sorted list of variables.
#[derive(Clone, Default, PartialEq)]
struct Polynomial(BTreeMap<Vec<usize>, Element>);

impl Polynomial {
    fn term(coefficient: Element, monomial: &[usize]) -> Self {
        let terms = (coefficient != ZERO).then(|| (monomial.to_vec(), coefficient));
        Self(terms.into_iter().collect())
    }

    /// `self + left * right`.
    fn plus_product(mut self, field: &Field, left: &Self, right: &Self) -> Self {
        for (first, &a) in &left.0 {
            for (second, &b) in &right.0 {
                let mut monomial = [&first[..], second].concat();
                monomial.sort_unstable();
                let sum = self.0.entry(monomial).or_insert(ZERO);
                *sum = field.add(*sum, field.mul(a, b));
            }
        }
        self.0.retain(|_, coefficient| *coefficient != ZERO);
        self
    }

    fn plus(self, field: &Field, factor: Element, other: &Self) -> Self {
        self.plus_product(field, &Self::term(factor, &[]), other)
    }
}

struct Rounds<'a> {
    field: &'a Field,
    exponent: usize,
    /// What each round gives, in the variable of its input.
    powers: Vec<Polynomial>,
    matched: usize,
    wires: Vec<Option<Polynomial>>,
}

pub fn prove(system: &System, instance: &Instance) -> Result<(), Gap> {
    let field = &system.field;
    if field.prime != BigUint::from(&instance.field().modulus()) {
        return Err("the circuit is over another field".into());
    }
    let (&[ciphertext, plaintext, context], &[key]) = (&system.public[..], &system.secret[..])
    else {
        return Err("the signals are not the statement's".into());
    };
    let variable = |variable| Polynomial::term(field.one, &[variable]);
    let mut rounds = Rounds {
        field,
        exponent: instance.exponent() as usize,
        powers: Vec::new(),
        matched: 0,
        wires: vec![None; system.wires],
    };
    for (state, constant) in (STATE..).zip(instance.constants()) {
        let constant = field.decode(&BigUint::from(&constant).to_bytes_le());
        let base = Polynomial::term(constant.ok_or("a round constant is too large")?, &[])
            .plus(field, field.one, &variable(state))
            .plus(field, field.one, &variable(KEY));
        let times_base = |power, _| Polynomial::default().plus_product(field, &power, &base);
        let power = (1..rounds.exponent).fold(base.clone(), times_base);
        rounds.powers.push(power);
    }
    for (wire, name) in [(key, KEY), (context, CONTEXT), (plaintext, STATE)] {
        if rounds.wires[wire].replace(variable(name)).is_some() {
            return Err("two inputs are held equal".into());
        }
    }

    let known = rounds.wires.iter().map(Option::is_some).collect();
    let constraints: Vec<_> = system.constraints.iter().collect();
    let rest = agenda::solve_all(&constraints, known, &mut |constraint, wire| {
        rounds.solve(constraint, wire).is_some()
    });
    if rounds.matched < rounds.powers.len() {
        let round = rounds.matched + 1;
        return Err(format!("no wire was found to hold round {round}'s result"));
    }
    let expected = variable(STATE + rounds.matched).plus(field, field.one, &variable(KEY));
    if rounds.wires[ciphertext] != Some(expected) {
        return Err("the output is not the last state plus the key".into());
    }
    let always_holds = |constraint: &&Constraint| {
        let residue = rounds.residue(constraint, None);
        residue.is_some_and(|residue| residue.0.is_empty())
    };
    match rest.iter().all(always_holds) && system.lookups.is_empty() {
        true => Ok(()),
        false => Err("a constraint does not follow from the others".into()),
    }
}

impl Rounds<'_> {
    /// `a * b - c`, with the unknown taken as zero.
    fn residue(&self, constraint: &Constraint, unknown: Option<Wire>) -> Option<Polynomial> {
        let field = self.field;
        let value = |form: &Form| {
            let mut terms = form.terms.iter().filter(|term| Some(term.0) != unknown);
            let constant = Polynomial::term(form.constant, &[]);
            terms.try_fold(constant, |sum, &(wire, coefficient)| {
                Some(sum.plus(field, coefficient, self.wires[wire].as_ref()?))
            })
        };
        let [a, b, c] = &constraint.0;
        let product = Polynomial::default().plus_product(field, &value(a)?, &value(b)?);
        Some(product.plus(field, field.neg(field.one), &value(c)?))
    }

    fn solve(&mut self, constraint: &Constraint, wire: Wire) -> Option<()> {
        let field = self.field;
        let [ZERO, ZERO, coefficient] = constraint.coefficients(wire) else {
            return None;
        };
        let residue = self.residue(constraint, Some(wire))?;
        let mut value = Polynomial::default().plus(field, field.invert(coefficient), &residue);
        if let Some(power) = self.powers.get(self.matched) {
            let rest = value.clone().plus(field, field.neg(field.one), power);
            if rest.0.keys().all(|monomial| *monomial == [KEY]) {
                self.matched += 1;
                let state = Polynomial::term(field.one, &[STATE + self.matched]);
                value = rest.plus(field, field.one, &state);
            }
        }
        let degree = value.0.keys().map(Vec::len).max().unwrap_or(0);
        (degree <= self.exponent).then(|| self.wires[wire] = Some(value))
    }
}
