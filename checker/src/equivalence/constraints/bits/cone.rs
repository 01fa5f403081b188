//! The helpers behind a constraint, and their values.

use std::collections::BTreeMap;

use super::wires::{Kind, Wires};
use crate::audit::field::{Element, Field, ZERO};
use crate::audit::form::{Constraint, Form, Wire};

const MAX_HELPERS: usize = 64;

impl Wires<'_> {
    /// The helpers that some forms depend on, each after those that it reads.
    pub fn cone(&self, forms: &[Form]) -> Option<Vec<(Wire, &Constraint)>> {
        let mut found = BTreeMap::new();
        let mut pending: Vec<Wire> = forms.iter().flat_map(Form::wires).collect();
        while let Some(wire) = pending.pop() {
            if let Kind::Helper(place, constraint) = &self.kinds[wire]
                && found.insert(place, (wire, constraint)).is_none()
            {
                pending.extend(constraint.wires());
            }
            if found.len() > MAX_HELPERS {
                return None;
            }
        }
        Some(found.into_values().collect())
    }
}

/// Solves each constraint for the next wire, and appends its value. `None` unless each has exactly
/// one solution.
pub fn solve(field: &Field, steps: &[Constraint], values: &mut Vec<Element>) -> Option<()> {
    for step in steps {
        let [in_a, in_b, in_c] = step.coefficients(values.len());
        values.push(ZERO);
        let [a, b, c] = step.0.each_ref().map(|form| value(field, form, values));
        let slope = match [in_a, in_b] {
            [ZERO, ZERO] => in_c,
            [ZERO, _] => field.sub(in_c, field.mul(a, in_b)),
            [_, ZERO] => field.sub(in_c, field.mul(b, in_a)),
            _ => return None,
        };
        let residue = field.sub(field.mul(a, b), c);
        *values.last_mut()? = match slope {
            ZERO => return None,
            _ if slope == field.one => residue,
            _ => field.div(residue, slope),
        };
    }
    Some(())
}

/// A form's value, with no multiplication for a bit.
pub fn value(field: &Field, form: &Form, values: &[Element]) -> Element {
    let add = |sum, &(wire, coefficient): &(Wire, Element)| match values[wire] {
        ZERO => sum,
        value if value == field.one => field.add(sum, coefficient),
        value => field.add(sum, field.mul(coefficient, value)),
    };
    form.terms.iter().fold(form.constant, add)
}
