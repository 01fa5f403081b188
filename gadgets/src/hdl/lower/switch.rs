//! The `if` and `case` statements of a process. As in a simulator, the first label that matches wins.

use std::collections::{BTreeMap, BTreeSet};

use super::Builder;
use crate::hdl::Error;
use crate::hdl::design::{Net, ONE, ZERO};
use crate::hdl::rtlil::{Bit, Case, Switch};
use crate::hdl::text::{FULL, PARALLEL};

/// Up to this width, a `case` with many constant labels is listed out as a table.
const MAX_TABLE_BITS: usize = 12;

/// The value of each net that a process has assigned.
pub type Values = BTreeMap<Net, Net>;

/// How a switch picks one of its cases.
enum Choice {
    /// The case for each value of the selector.
    Table(Vec<usize>),
    /// For each case, whether it matches.
    Chain(Vec<Net>),
}

impl Builder<'_> {
    /// What a case assigns, given what the enclosing ones have.
    pub(super) fn case(&mut self, case: &Case<'_>, outer: &[&Values]) -> Result<Values, Error> {
        let mut values = Values::new();
        for [targets, sources] in &case.assignments {
            let nets = self.read(sources);
            for ((&target, &source), net) in targets.iter().zip(sources).zip(nets) {
                let net = self.held(target, source).unwrap_or(net);
                values.extend(self.net(target).map(|target| (target, net)));
            }
        }
        for switch in &case.switches {
            let changes = self.switch(switch, &[outer, &[&values]].concat())?;
            values.extend(changes);
        }
        Ok(values)
    }

    fn switch(&mut self, switch: &Switch<'_>, outer: &[&Values]) -> Result<Values, Error> {
        self.check_room(0)?;
        self.locate(&switch.attributes);
        let selector = self.read(&switch.selector);
        let (choice, watched) = self.choice(switch, &selector)?;
        let cases = switch.cases.iter().map(|case| self.case(case, outer));
        let cases = cases.collect::<Result<Vec<_>, _>>()?;
        let targets: BTreeSet<Net> = cases.iter().flat_map(Values::keys).copied().collect();
        let unset = self.unknown("a variable is read before it is set");
        let mut values = Values::new();
        for target in targets {
            let before = outer
                .iter()
                .rev()
                .find_map(|values| values.get(&target))
                .unwrap_or(&unset);
            let arms: Vec<_> = cases
                .iter()
                .map(|case| *case.get(&target).unwrap_or(before))
                .collect();
            let value = match &choice {
                Choice::Table(table) => {
                    let entries = table.iter().map(|&case| *arms.get(case).unwrap_or(before));
                    self.look_up(&selector, entries.collect())
                }
                Choice::Chain(matches) => {
                    let pairs = matches.iter().zip(arms).rev();
                    pairs.fold(*before, |rest, (&matches, arm)| {
                        self.select(matches, arm, rest)
                    })
                }
            };
            values.insert(target, self.guard(watched, value));
        }
        Ok(values)
    }

    /// Also gives a net that is X where the selector or a label is, or a claim about them is false.
    fn choice(&mut self, switch: &Switch<'_>, selector: &[Net]) -> Result<(Choice, Net), Error> {
        let labels = || switch.cases.iter().flat_map(|case| &case.labels);
        if labels().flatten().any(|&bit| bit == Bit::Unknown) {
            return Err(self.place.refuse(
                "a label of this case has an x, a z or a ? that is no wildcard, so a simulator \
                 never matches it; casez and casex have wildcards",
            ));
        }
        let varying: Vec<_> = labels()
            .flatten()
            .copied()
            .filter(|bit| matches!(bit, Bit::Wire(..)))
            .collect();
        let decided_by = [selector, &self.read(&varying)].concat();
        let mut watched = self.watch(&decided_by);
        let is_table = varying.is_empty()
            && selector.len() <= MAX_TABLE_BITS
            && 1 << selector.len() <= 32 * labels().count();
        let [is_full, is_parallel] =
            [FULL, PARALLEL].map(|claim| switch.attributes.get(claim).is_some());
        let mut matches = Vec::new();
        if is_full || is_parallel || !is_table {
            matches = switch
                .cases
                .iter()
                .map(|case| self.matches(case, selector))
                .collect();
        }

        let (mut some, mut several) = (ZERO, ZERO);
        for (_, &matches) in switch
            .cases
            .iter()
            .zip(&matches)
            .filter(|(case, _)| !case.labels.is_empty())
        {
            let again = self.and(some, matches);
            (some, several) = (self.or(some, matches), self.or(several, again));
        }
        if is_full {
            let unknown = self.unknown("this case is declared full, and no label matches");
            watched = self.select(some, watched, unknown);
        }
        if is_parallel {
            let unknown = self.unknown("this case is declared parallel, and two labels match");
            watched = self.select(several, unknown, watched);
        }
        Ok((
            if is_table {
                table(switch)
            } else {
                Choice::Chain(matches)
            },
            watched,
        ))
    }

    fn matches(&mut self, case: &Case<'_>, selector: &[Net]) -> Net {
        let mut any = if case.labels.is_empty() { ONE } else { ZERO };
        for label in &case.labels {
            let compared = label
                .iter()
                .zip(selector)
                .filter(|(bit, _)| **bit != Bit::Any);
            let (label, selector): (Vec<Bit>, Vec<Net>) = compared.unzip();
            let label = self.read(&label);
            let is_equal = self.equal(&selector, &label);
            any = self.or(any, is_equal);
        }
        any
    }
}

fn table(switch: &Switch<'_>) -> Choice {
    let mut table = vec![usize::MAX; 1 << switch.selector.len()];
    for (number, case) in switch.cases.iter().enumerate().rev() {
        if case.labels.is_empty() {
            table.fill(number);
        }
        for label in &case.labels {
            let mask = |wanted| {
                label
                    .iter()
                    .rev()
                    .fold(0, |sum, &bit| 2 * sum + usize::from(bit == wanted))
            };
            let (set, free) = (mask(Bit::Level(true)), mask(Bit::Any));
            let subsets =
                std::iter::successors(Some(free), |&part| Some(part.checked_sub(1)? & free));
            subsets.for_each(|part| table[set | part] = number);
        }
    }
    Choice::Table(table)
}
