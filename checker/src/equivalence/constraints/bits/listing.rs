//! Lists the settings of a few bits that meet a constraint or a lookup.

use std::collections::HashMap;
use std::rc::Rc;

use super::wires::Wires;
use super::{Check, cone};
use crate::audit::field::{Element, Field, ZERO};
use crate::audit::form::{Constraint, Form, Wire};
use crate::equivalence::constraints::system::gathered;

/// The inputs and outputs of the widest S-box that a sweep takes.
const MAX_BITS: usize = 16;

/// A test on wires that are numbered afresh: the bits, and then the helpers.
#[derive(PartialEq, Eq, Hash)]
struct Question {
    bits: usize,
    /// Three for each helper, and then a constraint's three or a lookup's one.
    forms: Vec<Form>,
    table: Option<usize>,
}

/// The answers so far. A cipher asks about its S-box hundreds of times.
#[derive(Default)]
pub struct Listings(HashMap<Question, Option<Rc<[usize]>>>);

impl Listings {
    pub fn of_constraint(&mut self, wires: &Wires, constraint: &Constraint) -> Option<Check> {
        self.list(wires, &constraint.0, None)
    }

    pub fn of_lookup(&mut self, wires: &Wires, input: &Form, table: usize) -> Option<Check> {
        self.list(wires, std::slice::from_ref(input), Some(table))
    }

    fn list(&mut self, wires: &Wires, last: &[Form], table: Option<usize>) -> Option<Check> {
        let (field, cone) = (wires.field, wires.cone(last)?);
        let forms: Vec<&Form> = cone.iter().flat_map(|step| &step.1.0).chain(last).collect();
        let mut bits: Vec<Wire> = forms.iter().flat_map(|form| form.wires()).collect();
        bits.retain(|&wire| wires.is_bit(wire));
        bits.sort_unstable();
        bits.dedup();
        if bits.len() > MAX_BITS {
            return None;
        }

        // Each bit is negated and placed by its coefficients alone, so that all the uses of one
        // S-box ask one question.
        let profile = |&bit: &Wire| {
            let plain: Vec<Element> = forms.iter().map(|form| form.coefficient(bit)).collect();
            let negated = plain.iter().map(|&x| field.neg(x)).collect();
            (plain, false, bit).min((negated, true, bit))
        };
        let mut profiles: Vec<_> = bits.iter().map(profile).collect();
        profiles.sort_unstable();
        let bits: Vec<Wire> = profiles.iter().map(|&(_, _, bit)| bit).collect();
        let flips = profiles
            .iter()
            .rfold(0, |set, p| set << 1 | usize::from(p.1));

        let renumber = |form: &&Form| {
            let (mut constant, mut terms) = (form.constant, Vec::new());
            for &(wire, mut coefficient) in &form.terms {
                let mut all = bits.iter().chain(cone.iter().map(|step| &step.0));
                let place = all.position(|&other| other == wire)?;
                if place < bits.len() && flips >> place & 1 == 1 {
                    constant = field.add(constant, coefficient);
                    coefficient = field.neg(coefficient);
                }
                terms.push((place, coefficient));
            }
            Some(gathered(field, constant, terms))
        };
        let question = Question {
            bits: bits.len(),
            forms: forms.iter().map(renumber).collect::<Option<_>>()?,
            table,
        };
        let answer = |question: &Question| question.rows(field, &wires.system.tables);
        let rows = self.0.entry(question).or_insert_with_key(answer).clone()?;
        Some(Check::Listed { bits, flips, rows })
    }
}

impl Question {
    fn rows(&self, field: &Field, tables: &[Vec<Element>]) -> Option<Rc<[usize]>> {
        let last = if self.table.is_some() { 1 } else { 3 };
        let (steps, last) = self.forms.split_at(self.forms.len() - last);
        let steps = steps.as_chunks().0.iter().cloned();
        let steps: Vec<Constraint> = steps.map(Constraint).collect();
        let (mut rows, mut values) = (Vec::new(), Vec::new());
        for row in 0..1usize << self.bits {
            values.clear();
            values.extend((0..self.bits).map(|bit| [ZERO, field.one][row >> bit & 1]));
            cone::solve(field, &steps, &mut values)?;
            let value = |form: usize| cone::value(field, &last[form], &values);
            let holds = match self.table {
                Some(table) => tables[table].binary_search(&value(0)).is_ok(),
                None => field.mul(value(0), value(1)) == value(2),
            };
            rows.extend(holds.then_some(row));
        }
        Some(rows.into())
    }
}
