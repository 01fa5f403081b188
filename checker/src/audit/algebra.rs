//! Shows that a division is never 0/0, from the products that lead up to it.
//!
//! A few wires are *opened*: each is replaced by the product that its constraint equates it to. What is left of
//! the forms is written in variables, each of which stands for one form. The divisor and the dividend become
//! polynomials that have their values in every solution. Where both are zero, so is either less any multiple of
//! the other. If such a difference is `f(m)` for a monomial `m`, and `f` has no root in the field, then no
//! solution makes both zero.
//!
//! That proves addition on a twisted Edwards curve, even for points that are not on it. With `t = x1 x2 y1 y2`:
//!
//! - `1 + d t = 0` and `x1 y2 + y1 x2 = 0` give `d (x1 y2)^2 = 1`, which is false unless `d` is a square;
//! - `1 - d t = 0` and `y1 y2 - a x1 x2 = 0` give `a d (x1 x2)^2 = 1`, which is false unless `a d` is one.
//!
//! Off the curve a divisor alone can be zero. There is then no solution, so there are not two.

use std::collections::{BTreeMap, BTreeSet};

use super::division::Division;
use super::field::ZERO;
use super::form::{Constraint, Form, Wire};
use super::multivariate::{Multivariate, Ring};
use super::shapes::Shapes;

const MAX_OPENED: usize = 12;
/// How many times more wires are opened.
const DEPTH: usize = 4;
/// How many times the two polynomials take turns to reduce each other.
const TURNS: usize = 8;

/// `origins` has, for some wires, a constraint whose other wires all came earlier.
pub fn excludes_zero_by_zero(
    shapes: &Shapes,
    origins: &[Option<usize>],
    division: &Division,
) -> Option<()> {
    let circuit = shapes.circuit;
    let ring = Ring {
        field: circuit.field,
        budget: shapes.budget,
    };
    let product = |wire: Wire| {
        let constraint = &circuit.constraints[origins[wire]?];
        (constraint.coefficients(wire)[..2] == [ZERO; 2]).then_some((wire, constraint))
    };
    let mut opened = BTreeMap::new();
    let mut reached: BTreeSet<_> = division.divisor.wires().collect();
    for depth in 0..DEPTH {
        if depth > 0 {
            reached.extend(division.dividend.wires());
            reached.extend(opened.values().flat_map(|c: &&Constraint| c.wires()));
        }
        let before = opened.len();
        ring.budget.spend(4 * reached.len())?;
        opened.extend(reached.iter().filter_map(|&wire| product(wire)));
        (opened.len() <= MAX_OPENED).then_some(())?;
        if (depth == 0 || opened.len() > before)
            && let Some(pair) = Expansion::run(ring, &opened, division)
            && have_no_common_zero(ring, pair).is_some()
        {
            return Some(());
        }
    }
    None
}

fn have_no_common_zero(ring: Ring, [mut first, mut second]: [Multivariate; 2]) -> Option<()> {
    let is_never_zero = |polynomial: &Multivariate| {
        let outer = polynomial.in_one_monomial();
        outer.is_some_and(|outer| !outer.has_root(ring.field))
    };
    if is_never_zero(&first) || is_never_zero(&second) {
        return Some(());
    }
    for turn in 0..TURNS {
        let reduced = first.clone().reduced(ring, &second)?;
        if reduced == first {
            (turn == 0).then_some(())?;
        } else if is_never_zero(&reduced) {
            return Some(());
        }
        (first, second) = (second, reduced);
    }
    None
}

/// Writes forms as polynomials that have the same value in every solution.
struct Expansion<'a> {
    ring: Ring<'a>,
    opened: &'a BTreeMap<Wire, &'a Constraint>,
    expanded: BTreeMap<Wire, Multivariate>,
    /// One for each variable: a form in closed wires, and its polynomial. No later form has its first wire.
    basis: Vec<(Form, Multivariate)>,
}

impl<'a> Expansion<'a> {
    fn run(
        ring: Ring<'a>,
        opened: &'a BTreeMap<Wire, &'a Constraint>,
        division: &Division,
    ) -> Option<[Multivariate; 2]> {
        let mut expansion = Self {
            ring,
            opened,
            expanded: BTreeMap::new(),
            basis: Vec::new(),
        };
        // The shortest factors become the variables, so that their products are monomials.
        let mut factors: Vec<_> = opened.values().flat_map(|c| &c.0[..2]).collect();
        factors.sort_by_key(|factor| factor.terms.len());
        for factor in factors {
            expansion.closed_part(factor)?;
        }
        Some([
            expansion.form(&division.divisor)?,
            expansion.form(&division.dividend)?,
        ])
    }

    fn form(&mut self, form: &Form) -> Option<Multivariate> {
        let (ring, opened) = (self.ring, self.opened);
        let mut sum = self.closed_part(form)?;
        for &(wire, factor) in form.terms.iter().filter(|t| opened.contains_key(&t.0)) {
            sum = sum.plus(ring, factor, self.wire(wire)?)?;
        }
        Some(sum)
    }

    fn wire(&mut self, wire: Wire) -> Option<&Multivariate> {
        if !self.expanded.contains_key(&wire) {
            let (ring, field) = (self.ring, self.ring.field);
            let [a, b, c] = &self.opened[&wire].0;
            let product = self.form(a)?.times(ring, &self.form(b)?)?;
            let rest = self.form(&c.keeping(|other| other != wire))?;
            let multiple = product.plus(ring, field.neg(field.one), &rest)?;
            let scale = field.invert(c.coefficient(wire));
            let value = Multivariate::default().plus(ring, scale, &multiple)?;
            self.expanded.insert(wire, value);
        }
        self.expanded.get(&wire)
    }

    /// The constant and the closed wires of `form`. They become a new variable unless earlier ones make them up.
    fn closed_part(&mut self, form: &Form) -> Option<Multivariate> {
        let (ring, field) = (self.ring, self.ring.field);
        ring.budget.spend(form.terms.len())?;
        let mut rest = form.keeping(|wire| !self.opened.contains_key(&wire));
        let mut taken = Multivariate::default();
        for (row, value) in &self.basis {
            let (pivot, coefficient) = row.terms[0];
            if rest.coefficient(pivot) != ZERO {
                ring.budget.spend(row.terms.len() + rest.terms.len())?;
                let factor = field.div(rest.coefficient(pivot), coefficient);
                rest = rest.plus(field, field.neg(factor), row);
                taken = taken.plus(ring, factor, value)?;
            }
        }
        if rest.terms.is_empty() {
            return taken.plus(ring, field.one, &Multivariate::constant(rest.constant));
        }
        let variable = Multivariate::variable(ring, self.basis.len())?;
        let value = variable.clone().plus(ring, field.neg(field.one), &taken)?;
        self.basis.push((rest, value));
        Some(variable)
    }
}
