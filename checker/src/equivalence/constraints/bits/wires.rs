//! What each wire is, whatever the free bits are.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::{Function, Gate};
use crate::audit::field::{Element, Field, ZERO};
use crate::audit::form::{Constraint, Form, Wire, polynomial};
use crate::equivalence::constraints::system::{Lookup, gathered};
use crate::equivalence::constraints::{Gap, System, agenda};

pub enum Kind {
    Unknown,
    /// Any element at all.
    Context,
    /// Any integer of this many bits. With one, it is a free bit.
    Ranged(u32),
    /// The bit that a gate gives. With no function, its ties to other bits are forgotten.
    Gate(Option<Function>),
    /// A form in earlier wires. The number is its place in the order of solving.
    Alias(usize, Form),
    /// The one solution of a constraint on earlier wires, which has no alias in it.
    Helper(usize, Constraint),
}

pub struct Wires<'a> {
    pub system: &'a System,
    pub field: &'a Field,
    pub kinds: Vec<Kind>,
    pub gates: Vec<Gate>,
    pub ranged: usize,
    /// How many constraints and lookups name each wire, leaving out those that give its range.
    pub uses: Vec<u32>,
    /// The wires that lanes have taken up, and that no check names.
    pub carries: Vec<Wire>,
    /// How many expanded forms have named each wire.
    reads: Vec<u32>,
}

type Solved<'a> = (Wires<'a>, Vec<&'a Constraint>, Vec<&'a Lookup>);

impl<'a> Wires<'a> {
    /// Also returns the constraints and lookups that give no wire its range or its value.
    pub fn solve(system: &'a System, context: Wire) -> Result<Solved<'a>, Gap> {
        let field = &system.field;
        let mut wires = Self {
            system,
            field,
            kinds: (0..system.wires).map(|_| Kind::Unknown).collect(),
            gates: Vec::new(),
            ranged: 0,
            uses: vec![0; system.wires],
            carries: Vec::new(),
            reads: vec![0; system.wires],
        };
        let (mut constraints, mut lookups) = (Vec::new(), Vec::new());
        for constraint in &system.constraints {
            let members = constraint.wires();
            match members[..] {
                [wire] if is_boolean(field, constraint, wire) => wires.limit(wire, 1),
                _ => {
                    members.iter().for_each(|&wire| wires.uses[wire] += 1);
                    constraints.push(constraint);
                }
            }
        }
        let widths: Vec<_> = system.tables.iter().map(|t| width_of(field, t)).collect();
        for lookup in &system.lookups {
            match (lookup.input.wires().next(), widths[lookup.table]) {
                (Some(wire), Some(width)) if lookup.input == Form::wire(field, wire) => {
                    wires.limit(wire, width);
                }
                _ => {
                    lookup.input.wires().for_each(|wire| wires.uses[wire] += 1);
                    lookups.push(lookup);
                }
            }
        }
        let Kind::Unknown = std::mem::replace(&mut wires.kinds[context], Kind::Context) else {
            return Err("the context is not free".into());
        };

        let known = wires.kinds.iter().map(|k| !matches!(k, Kind::Unknown));
        let mut place = 0;
        let rest = agenda::solve_all(&constraints, known.collect(), &mut |constraint, wire| {
            place += 1;
            let kind = wires.solution(constraint, wire, place);
            kind.map(|kind| wires.kinds[wire] = kind).is_some()
        });
        Ok((wires, rest, lookups))
    }

    fn limit(&mut self, wire: Wire, width: u32) {
        match &mut self.kinds[wire] {
            Kind::Ranged(known) => *known = width.min(*known),
            kind => (*kind, self.ranged) = (Kind::Ranged(width), self.ranged + 1),
        }
    }

    /// `None` unless the constraint always leaves the wire exactly one value.
    fn solution(&mut self, constraint: &Constraint, wire: Wire, place: usize) -> Option<Kind> {
        let field = self.field;
        if constraint.is_linear() {
            let c = constraint.0[2].coefficient(wire);
            let others = constraint.0[2].keeping(|other| other != wire);
            let value = others.times(field, field.neg(field.invert(c)));
            return Some(Kind::Alias(place, value));
        }
        let constraint = self.expand_constraint(constraint);
        let [a, b, c] = constraint.coefficients(wire);
        match self.tabulate(&constraint, wire) {
            Some(cell) => Some(match cell.gate(wire) {
                Some(gate) => self.add_gate(gate),
                None => Kind::Helper(place, constraint),
            }),
            None => ([a, b] == [ZERO; 2] && c != ZERO).then_some(Kind::Helper(place, constraint)),
        }
    }

    pub fn is_bit(&self, wire: Wire) -> bool {
        matches!(self.kinds[wire], Kind::Ranged(1) | Kind::Gate(_))
    }

    /// The same value with no alias. The latest goes first, so each is replaced only once.
    pub fn expand(&mut self, form: &Form) -> Form {
        let field = self.field;
        let (mut constant, mut terms) = (ZERO, Vec::new());
        let mut pending = BTreeMap::from([(usize::MAX, (form, field.one))]);
        while let Some((_, (form, factor))) = pending.pop_last() {
            let scaled = |x| {
                if factor == field.one {
                    x
                } else {
                    field.mul(factor, x)
                }
            };
            constant = field.add(constant, scaled(form.constant));
            for &(wire, coefficient) in &form.terms {
                if let Kind::Alias(place, value) = &self.kinds[wire] {
                    let (_, sum) = pending.entry(*place).or_insert((value, ZERO));
                    *sum = field.add(*sum, scaled(coefficient));
                } else {
                    terms.push((wire, scaled(coefficient)));
                }
            }
        }
        let form = gathered(field, constant, terms);
        form.wires().for_each(|wire| self.reads[wire] += 1);
        form
    }

    /// A factor may turn out to be a constant, and `is_linear` is only right once that is moved.
    pub fn expand_constraint(&mut self, constraint: &Constraint) -> Constraint {
        Constraint(constraint.0.each_ref().map(|form| self.expand(form))).simplified(self.field)
    }

    /// A lane may choose its carries only if no other constraint, lookup or signal reads them.
    pub fn are_carries_private(&self) -> bool {
        self.carries.iter().all(|&wire| self.reads[wire] == 1)
    }

    /// Why a constraint could not be made into checks.
    pub fn fault_of(&self, constraint: &Constraint) -> Gap {
        let is_unknown = |kind: &&Kind| matches!(kind, Kind::Unknown);
        let kinds = constraint.wires().into_iter().map(|wire| &self.kinds[wire]);
        let fault = match kinds.filter(is_unknown).count() {
            0 if constraint.is_linear() => "a sum does not split into lanes that cannot overflow",
            0 => "a product is no small table of bits",
            _ => "a wire is neither held to a range nor determined by the others",
        };
        fault.into()
    }
}

/// Whether a constraint on one wire is a multiple of `w * w - w = 0`.
fn is_boolean(field: &Field, constraint: &Constraint, wire: Wire) -> bool {
    let offsets = constraint.0.each_ref().map(|form| form.constant);
    let [square, linear, constant] = polynomial(field, constraint.coefficients(wire), offsets);
    square != ZERO && field.add(square, linear) == ZERO && constant == ZERO
}

/// The `w` for which a table, whose values are distinct, is just the integers below 2^w.
fn width_of(field: &Field, table: &[Element]) -> Option<u32> {
    let count = table.len();
    let is_below = |&value: &Element| field.integer(value) < BigUint::from(count);
    (count > 1 && count.is_power_of_two() && table.iter().all(is_below)).then(|| count.ilog2())
}
