//! Writes out gates, lookups and copies row by row, with the fixed cells as constants.

use super::{Cell, Column, Description, Expression, record};
use crate::audit::field::{Element, Field, ZERO};
use crate::audit::form::{Constraint, Form, Wire};
use crate::equivalence::constraints::system::Lookup;
use crate::equivalence::constraints::{Gap, System};

/// A form, plus perhaps the product of two.
struct Quadratic(Form, Option<[Form; 2]>);

impl Quadratic {
    fn constant(&self) -> Option<Element> {
        (self.0.terms.is_empty() && self.1.is_none()).then_some(self.0.constant)
    }
}

/// The wires are the signals, the advice cells row by row, and then one for each inner product.
struct Expansion<'a> {
    circuit: &'a Description,
    field: &'a Field,
    wires: usize,
    constraints: Vec<Constraint>,
}

impl Description {
    /// A system that has the same solutions.
    pub fn system(&self) -> Result<System, Gap> {
        let field = record::field();
        let mut expansion = Expansion {
            circuit: self,
            field: &field,
            wires: self.advice_wire(0, self.rows),
            constraints: Vec::new(),
        };
        for row in 0..self.rows {
            for gate in &self.gates {
                let value = expansion.evaluate(gate, row);
                expansion.hold_to_zero(value);
            }
        }
        for &[left, right] in &self.copies {
            let (left, right) = (expansion.cell(left), expansion.cell(right));
            let difference = left.plus(&field, field.neg(field.one), &right);
            expansion.hold_to_zero(Quadratic(difference, None));
        }
        let (mut lookups, mut tables) = (Vec::new(), Vec::new());
        for [input, table] in &self.lookups {
            let values = (0..self.usable_rows).map(|row| expansion.evaluate(table, row).constant());
            let values = values.collect::<Option<Vec<_>>>();
            let mut values = values.ok_or("a lookup's table is not fixed")?;
            values.sort_unstable();
            values.dedup();
            for row in 0..self.usable_rows {
                let input = expansion.evaluate(input, row);
                let is_listed = |value| values.binary_search(&value).is_ok();
                if !input.constant().is_some_and(is_listed) {
                    let (input, table) = (expansion.linear(input), tables.len());
                    lookups.push(Lookup { input, table });
                }
            }
            tables.push(values);
        }

        // The honest prover cannot choose what these cells hold.
        let blinded = self.advice_wire(0, self.usable_rows)..self.advice_wire(0, self.rows);
        let forms = expansion.constraints.iter().flat_map(|c| &c.0);
        let forms = forms.chain(lookups.iter().map(|lookup| &lookup.input));
        if forms.flat_map(Form::wires).any(|w| blinded.contains(&w)) {
            return Err("a gate or a lookup reads a row of blinding values".into());
        }
        let secret = self.secret.iter().map(|&cell| expansion.cell(cell));
        let secret = secret.filter_map(|form| form.wires().next()).collect();
        let (wires, constraints) = (expansion.wires, expansion.constraints);
        Ok(System {
            field,
            wires,
            constraints,
            lookups,
            tables,
            public: (1..=self.public_signals).collect(),
            secret,
        })
    }

    fn advice_wire(&self, column: usize, row: usize) -> Wire {
        1 + self.public_signals + row * self.advice_columns + column
    }
}

impl Expansion<'_> {
    fn cell(&self, (column, row): Cell) -> Form {
        let circuit = self.circuit;
        match column {
            Column::Advice(column) => Form::wire(self.field, circuit.advice_wire(column, row)),
            Column::Fixed(column) => Form::constant(circuit.fixed[column][row]),
            Column::Instance if row < circuit.public_signals => Form::wire(self.field, 1 + row),
            Column::Instance => Form::constant(ZERO),
        }
    }

    fn evaluate(&mut self, expression: &Expression, row: usize) -> Quadratic {
        let field = self.field;
        match expression {
            Expression::Constant(value) => Quadratic(Form::constant(*value), None),
            Expression::Query(column, rotation) => {
                let row = (row as isize + rotation).rem_euclid(self.circuit.rows as isize);
                Quadratic(self.cell((*column, row as usize)), None)
            }
            Expression::Sum(terms) => {
                let [left, mut right] = terms.each_ref().map(|term| self.evaluate(term, row));
                if right.constant() == Some(ZERO) {
                    return left;
                }
                if left.1.is_some() {
                    right = Quadratic(self.linear(right), None);
                }
                Quadratic(left.0.plus(field, field.one, &right.0), left.1.or(right.1))
            }
            Expression::Product(factors) => {
                let left = self.evaluate(&factors[0], row);
                if left.constant() == Some(ZERO) {
                    return left;
                }
                let right = self.evaluate(&factors[1], row);
                match (left.constant(), right.constant()) {
                    (Some(factor), _) => self.scaled(right, factor),
                    (_, Some(factor)) => self.scaled(left, factor),
                    _ => {
                        let factors = [self.linear(left), self.linear(right)];
                        Quadratic(Form::constant(ZERO), Some(factors))
                    }
                }
            }
        }
    }

    fn scaled(&self, value: Quadratic, factor: Element) -> Quadratic {
        if factor == self.field.one {
            return value;
        }
        let product = value.1.filter(|_| factor != ZERO);
        let product = product.map(|[a, b]| [a.times(self.field, factor), b]);
        Quadratic(value.0.times(self.field, factor), product)
    }

    /// Gives the product, if there is one, a new wire.
    fn linear(&mut self, Quadratic(form, product): Quadratic) -> Form {
        let Some([a, b]) = product else {
            return form;
        };
        let wire = Form::wire(self.field, self.wires);
        self.wires += 1;
        let sum = form.plus(self.field, self.field.one, &wire);
        self.constraints.push(Constraint([a, b, wire]));
        sum
    }

    fn hold_to_zero(&mut self, value: Quadratic) {
        let field = self.field;
        match value {
            _ if value.constant() == Some(ZERO) => {}
            Quadratic(form, None) => self.constraints.push(Constraint::linear(form)),
            Quadratic(form, Some([a, b])) => {
                let negated = form.times(field, field.neg(field.one));
                self.constraints.push(Constraint([a, b, negated]));
            }
        }
    }
}
