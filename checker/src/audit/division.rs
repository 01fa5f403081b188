//! A constraint that is linear in a wire, with a coefficient that may be zero.

use std::collections::{HashMap, HashSet};

use super::field::{Field, ZERO};
use super::form::{Constraint, Form, Wire};
use super::shapes::Shapes;

/// `divisor * (a form with the wire in it) = dividend`, where neither of the two names the wire.
///
/// It leaves the wire free only at 0/0: if the divisor is zero and the dividend is not, there is no solution.
pub struct Division {
    pub divisor: Form,
    pub dividend: Form,
}

impl Division {
    /// `None` unless `wire` stands in just one of the factors.
    pub fn of(field: &Field, constraint: &Constraint, wire: Wire) -> Option<Self> {
        let [a, b, c] = &constraint.0;
        let (factor, holder, slope, own) = match constraint.coefficients(wire) {
            [ZERO, ZERO, _] => return None,
            [ZERO, slope, own] => (a, b, slope, own),
            [slope, ZERO, own] => (b, a, slope, own),
            _ => return None,
        };
        // Taking this multiple of `holder` from both sides clears the wire out of `c`.
        let multiple = field.neg(field.div(own, slope));
        Some(Self {
            divisor: factor.plus(field, multiple, &Form::constant(field.one)),
            dividend: c.plus(field, multiple, holder),
        })
    }

    /// Whether other constraints settle `wire` when the divisor is zero, as the sum of a one-hot selector does.
    /// `open` counts the wires of each constraint that are not `determined`; the divisor must have none.
    ///
    /// Two solutions with the same inputs have the same divisor. If it is not zero, they agree on the wire. If
    /// it is, every multiple of the divisor plus a constant is that constant. Each step below takes a constraint
    /// on which they agree but for one wire, whose coefficient is then a constant other than zero. So they agree
    /// on that wire too.
    pub fn is_settled_at_zero(
        &self,
        shapes: &Shapes,
        wire: Wire,
        determined: &[bool],
        open: &[usize],
    ) -> Option<()> {
        let (circuit, field) = (shapes.circuit, shapes.circuit.field);
        let neighbours = &circuit.uses[self.divisor.wires().next()?];
        shapes.budget.spend(neighbours.len())?;
        let mut ready = neighbours.clone();
        ready.retain(|&index| open[index] == 1);
        let (mut settled, mut settled_in) = (HashSet::new(), HashMap::<usize, usize>::new());
        while let Some(index) = ready.pop() {
            let members = &circuit.members[index];
            shapes.budget.spend(8 + 4 * members.len())?;
            let is_last = |member: &&Wire| !determined[**member] && !settled.contains(*member);
            let Some(&last) = members.iter().find(is_last) else {
                continue;
            };
            let constraint = &circuit.constraints[index];
            let is_solved = constraint.coefficients(last)[..2] == [ZERO; 2]
                || Self::of(field, constraint, last)
                    .is_some_and(|other| self.excludes_zero_of(field, &other.divisor));
            if !is_solved {
                continue;
            }
            if last == wire {
                return Some(());
            }
            settled.insert(last);
            shapes.budget.spend(4 * circuit.uses[last].len())?;
            for &other in &circuit.uses[last] {
                let count = settled_in.entry(other).or_default();
                *count += 1;
                if open[other] - *count == 1 {
                    ready.push(other);
                }
            }
        }
        None
    }

    /// Whether `form` is a constant other than zero when the divisor is zero.
    pub fn excludes_zero_of(&self, field: &Field, form: &Form) -> bool {
        form.in_terms_of(field, &self.divisor)
            .is_some_and(|[_, offset]| offset != ZERO)
    }
}
