//! Linear forms and rank-1 constraints.

use super::field::{Element, Field, ZERO};

pub type Wire = usize;

/// A constant plus multiples of wires. The terms are sorted, distinct and non-zero, and never name wire 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub constant: Element,
    pub terms: Vec<(Wire, Element)>,
}

impl Form {
    pub const fn constant(constant: Element) -> Self {
        Self {
            constant,
            terms: Vec::new(),
        }
    }

    pub fn wire(field: &Field, wire: Wire) -> Self {
        Self {
            constant: ZERO,
            terms: vec![(wire, field.one)],
        }
    }

    pub fn wires(&self) -> impl Iterator<Item = Wire> + '_ {
        self.terms.iter().map(|&(wire, _)| wire)
    }

    pub fn coefficient(&self, wire: Wire) -> Element {
        let position = self.terms.binary_search_by_key(&wire, |term| term.0);
        position.map_or(ZERO, |i| self.terms[i].1)
    }

    /// The constant, and the terms whose wires pass the test.
    pub fn keeping(&self, keep: impl Fn(Wire) -> bool) -> Self {
        let terms = self.terms.iter().copied().filter(|term| keep(term.0));
        Self {
            constant: self.constant,
            terms: terms.collect(),
        }
    }

    /// `self + factor * other`.
    pub fn plus(&self, field: &Field, factor: Element, other: &Self) -> Self {
        let mut terms = Vec::with_capacity(self.terms.len().max(other.terms.len()));
        let mut own = self.terms.iter().copied().peekable();
        for &(wire, coefficient) in &other.terms {
            terms.extend(std::iter::from_fn(|| own.next_if(|term| term.0 < wire)));
            let present = own
                .next_if(|term| term.0 == wire)
                .map_or(ZERO, |term| term.1);
            let sum = field.add(present, field.mul(factor, coefficient));
            if sum != ZERO {
                terms.push((wire, sum));
            }
        }
        terms.extend(own);
        let constant = field.add(self.constant, field.mul(factor, other.constant));
        Self { constant, terms }
    }

    pub fn times(&self, field: &Field, factor: Element) -> Self {
        Self::constant(ZERO).plus(field, factor, self)
    }

    /// `[slope, offset]` such that `self = slope * base + offset`, if there are any.
    pub fn in_terms_of(&self, field: &Field, base: &Self) -> Option<[Element; 2]> {
        let Some(&(_, own)) = self.terms.first() else {
            return Some([ZERO, self.constant]);
        };
        if !self.wires().eq(base.wires()) {
            return None;
        }
        let theirs = base.terms[0].1;
        let mut pairs = self.terms.iter().zip(&base.terms).skip(1);
        pairs
            .all(|(x, y)| field.mul(x.1, theirs) == field.mul(y.1, own))
            .then(|| {
                let slope = field.div(own, theirs);
                [
                    slope,
                    field.sub(self.constant, field.mul(slope, base.constant)),
                ]
            })
    }

    pub fn value(&self, field: &Field, values: &[Element]) -> Element {
        self.terms
            .iter()
            .fold(self.constant, |sum, &(wire, coefficient)| {
                field.add(sum, field.mul(coefficient, values[wire]))
            })
    }
}

/// `a * b = c`, as `[a, b, c]`.
#[derive(Clone, Debug)]
pub struct Constraint(pub [Form; 3]);

impl Constraint {
    /// `form = 0`.
    pub fn linear(form: Form) -> Self {
        Self([Form::constant(ZERO), Form::constant(ZERO), form])
    }

    /// The same constraint, with a product by a constant moved into `c`.
    pub fn simplified(&self, field: &Field) -> Self {
        let [a, b, c] = &self.0;
        match [(a, b), (b, a)]
            .into_iter()
            .find(|(factor, _)| factor.terms.is_empty())
        {
            Some((factor, other)) => Self::linear(c.plus(field, field.neg(factor.constant), other)),
            None => self.clone(),
        }
    }

    /// Whether a simplified constraint says `c = 0`.
    pub fn is_linear(&self) -> bool {
        self.0[0].terms.is_empty()
    }

    pub fn wires(&self) -> Vec<Wire> {
        let mut wires: Vec<_> = self.0.iter().flat_map(Form::wires).collect();
        wires.sort_unstable();
        wires.dedup();
        wires
    }

    pub fn coefficients(&self, wire: Wire) -> [Element; 3] {
        self.0.each_ref().map(|form| form.coefficient(wire))
    }

    pub fn holds(&self, field: &Field, values: &[Element]) -> bool {
        let [a, b, c] = self.0.each_ref().map(|form| form.value(field, values));
        field.mul(a, b) == c
    }

    /// The two distinct values that the constraint allows `base`, if it speaks of nothing else.
    pub fn two_values(&self, field: &Field, base: &Form) -> Option<[Element; 2]> {
        let part = |i: usize| self.0[i].in_terms_of(field, base);
        let parts = [part(0)?, part(1)?, part(2)?];
        let quadratic = polynomial(field, parts.map(|part| part[0]), parts.map(|part| part[1]));
        (quadratic[0] != ZERO)
            .then(|| field.roots(quadratic))?
            .filter(|[x, y]| x != y)
    }
}

/// The coefficients of t^2, t and 1 in `a * b - c`, where each side is `slope * t + offset`.
pub fn polynomial(field: &Field, slopes: [Element; 3], offsets: [Element; 3]) -> [Element; 3] {
    let constant = field.sub(field.mul(offsets[0], offsets[1]), offsets[2]);
    if slopes[..2] == [ZERO; 2] {
        return [ZERO, field.neg(slopes[2]), constant];
    }
    let cross = field.add(
        field.mul(slopes[0], offsets[1]),
        field.mul(slopes[1], offsets[0]),
    );
    [
        field.mul(slopes[0], slopes[1]),
        field.sub(cross, slopes[2]),
        constant,
    ]
}
