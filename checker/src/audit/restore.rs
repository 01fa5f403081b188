//! Undoes the substitutions of circom's `--O2`.
//!
//! That pass solves each linear constraint for one wire and writes the solution wherever the wire stood. Here
//! a form that must be such a solution, because it is two-valued or very long, gets a wire again, with an
//! equation that defines it. Multiples of the equations are then subtracted wherever that shortens a form.
//! An equation is zero in every solution, so no choice made here can change what the system means.

use std::collections::HashMap;

use super::budget::Budget;
use super::field::{Element, Field, ZERO};
use super::form::{Constraint, Form, Wire};
use super::system::System;

/// More terms than any side of a cell has.
const LONG: usize = 64;

struct Equations<'a> {
    field: &'a Field,
    budget: &'a Budget<'a>,
    /// Forms that equal zero.
    forms: Vec<Form>,
    /// For each wire, the equations that held it when last indexed.
    holders: Vec<Vec<usize>>,
}

/// The number of wires, and the constraints: the file's in their order, then the new equations.
pub fn restore(system: &System, budget: &Budget, names_factors: bool) -> (usize, Vec<Constraint>) {
    let field = &system.field;
    let mut constraints: Vec<_> = system
        .constraints
        .iter()
        .map(|c| c.simplified(field))
        .collect();
    let mut equations = Equations {
        field,
        budget,
        forms: Vec::new(),
        holders: vec![Vec::new(); system.wires],
    };
    for constraint in &mut constraints {
        equations.name_if_two_valued(constraint);
    }
    loop {
        while equations.shorten_each_other() {}
        equations.shorten_all(&mut constraints);
        let is_named = equations.name_long_results(&mut constraints)
            || equations.name_long_sides(&mut constraints);
        if !is_named || budget.spend(constraints.len()).is_none() {
            break;
        }
    }
    if names_factors {
        equations.name_factors(&mut constraints);
        equations.shorten_all(&mut constraints);
    }
    for constraint in constraints
        .iter_mut()
        .filter(|c| c.0[..2].iter().any(|side| side.terms.is_empty()))
    {
        *constraint = constraint.simplified(field);
    }
    constraints.extend(equations.forms.into_iter().map(Constraint::linear));
    (equations.holders.len(), constraints)
}

fn is_long(form: &Form) -> bool {
    form.terms.len() > LONG
}

impl Equations<'_> {
    /// A new wire that equals `form`.
    fn name(&mut self, form: &Form) -> Form {
        let wire = Form::wire(self.field, self.holders.len());
        self.holders.push(Vec::new());
        self.forms
            .push(form.plus(self.field, self.field.neg(self.field.one), &wire));
        self.index(self.forms.len() - 1);
        wire
    }

    fn index(&mut self, equation: usize) {
        for wire in self.forms[equation].wires() {
            self.holders[wire].push(equation);
        }
    }

    fn name_if_two_valued(&mut self, constraint: &mut Constraint) -> Option<()> {
        let [a, b, c] = &constraint.0;
        // The factors of an XOR cell are parallel too, but its other side names the output.
        let is_candidate = a.terms.len() > 1 && (c.terms.is_empty() || c.wires().eq(a.wires()));
        (is_candidate && a.wires().eq(b.wires())).then_some(())?;
        self.budget.spend(4 * a.terms.len())?;
        let parts = [
            [self.field.one, ZERO],
            b.in_terms_of(self.field, a)?,
            c.in_terms_of(self.field, a)?,
        ];
        let wire = self.name(a);
        constraint.0 =
            parts.map(|[slope, offset]| Form::constant(offset).plus(self.field, slope, &wire));
        Some(())
    }

    /// A long result of short factors is the very wire that was substituted away, so these are named first.
    fn name_long_results(&mut self, constraints: &mut [Constraint]) -> bool {
        let before = self.forms.len();
        for constraint in constraints
            .iter_mut()
            .filter(|constraint| !constraint.is_linear())
        {
            if constraint.0.each_ref().map(is_long) == [false, false, true] {
                constraint.0[2] = self.name(&constraint.0[2]);
            }
        }
        self.forms.len() > before
    }

    /// Other long sides may hold more than the lost wire. The shortest hold least, so they go first.
    fn name_long_sides(&mut self, constraints: &mut [Constraint]) -> bool {
        let products = constraints
            .iter_mut()
            .filter(|constraint| !constraint.is_linear());
        let mut sides: Vec<_> = products
            .flat_map(|constraint| &mut constraint.0)
            .filter(|side| is_long(side))
            .collect();
        sides.sort_by_key(|side| side.terms.len());
        for side in &mut sides {
            self.shorten(side, None);
            if is_long(side) {
                **side = self.name(side);
            }
        }
        !sides.is_empty()
    }

    fn name_factors(&mut self, constraints: &mut [Constraint]) {
        for Constraint([a, b, c]) in constraints {
            if c.terms.len() != 1 || a.wires().eq(b.wires()) {
                continue;
            }
            for factor in [a, b] {
                while self.shorten(factor, None).is_some() {}
                if factor.terms.len() > 1 {
                    *factor = self.name(factor);
                }
            }
        }
    }

    fn shorten_all(&self, constraints: &mut [Constraint]) {
        for side in constraints
            .iter_mut()
            .flat_map(|constraint| &mut constraint.0)
        {
            while self.shorten(side, None).is_some() {}
        }
    }

    /// Separates equations that elimination has mixed. Each step is an invertible row operation.
    fn shorten_each_other(&mut self) -> bool {
        let mut order: Vec<_> = (0..self.forms.len()).collect();
        order.sort_by_key(|&equation| self.forms[equation].terms.len());
        let mut changed = false;
        for equation in order {
            let mut form = self.forms[equation].clone();
            changed |= self.shorten(&mut form, Some(equation)).is_some();
            self.forms[equation] = form;
        }
        self.holders.iter_mut().for_each(Vec::clear);
        (0..self.forms.len()).for_each(|equation| self.index(equation));
        changed && self.budget.spend(self.holders.len() / 16).is_some()
    }

    /// `None` if `form` stays as it was.
    fn shorten(&self, form: &mut Form, except: Option<usize>) -> Option<()> {
        let mut shared = HashMap::<usize, usize>::new();
        for wire in form.wires() {
            self.budget.spend(1 + self.holders[wire].len())?;
            let short_enough =
                |&&other: &&usize| self.forms[other].terms.len() < 2 * form.terms.len();
            for &equation in self.holders[wire].iter().filter(short_enough) {
                *shared.entry(equation).or_default() += 1;
            }
        }
        // To gain, a step must cancel more terms than it brings in, so it must share over half of them.
        let mut candidates: Vec<_> = shared
            .into_iter()
            .map(|(equation, shared)| (self.forms[equation].terms.len(), equation, shared))
            .filter(|&(length, equation, shared)| Some(equation) != except && 2 * shared > length)
            .collect();
        candidates.sort_unstable();
        let length = form.terms.len();
        for (_, equation, _) in candidates {
            if let Some(factor) = self.best_multiple(form, &self.forms[equation]) {
                *form = form.plus(self.field, self.field.neg(factor), &self.forms[equation]);
            }
        }
        (form.terms.len() < length).then_some(())
    }

    /// The multiple of `equation` whose subtraction shortens `form` most, if any does.
    fn best_multiple(&self, form: &Form, equation: &Form) -> Option<Element> {
        self.budget
            .spend(8 * equation.terms.len() + form.terms.len() / 4)?;
        let pair = |&(wire, theirs): &(Wire, Element)| (form.coefficient(wire), theirs);
        let (own, mut theirs): (Vec<_>, Vec<_>) = equation
            .terms
            .iter()
            .map(pair)
            .filter(|pair| pair.0 != ZERO)
            .unzip();
        let brought_in = equation.terms.len() - own.len();
        (own.len() > brought_in).then_some(())?;
        self.field.invert_all(&mut theirs);
        let mut ratios: Vec<_> = own
            .iter()
            .zip(theirs)
            .map(|(&x, y)| self.field.mul(x, y))
            .collect();
        ratios.sort_unstable();
        let cancelled = ratios.chunk_by(|x, y| x == y).max_by_key(|run| run.len())?;
        (cancelled.len() > brought_in).then_some(cancelled[0])
    }
}
