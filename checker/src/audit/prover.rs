//! Spreads determination from the inputs.
//!
//! A wire is *determined* when any two solutions with the same inputs give it the same value.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::algebra;
use super::digits::Digits;
use super::division::Division;
use super::field::ZERO;
use super::form::{Form, Wire};
use super::number::{self, Decomposition};
use super::relation::{Patterns, Relation};
use super::shapes::Shapes;

/// Why wires are determined, which is also how to compute them.
pub enum Reason {
    /// The first constraint settles the wire, or else the second does.
    Solved(Wire, [usize; 2]),
    Digits(Vec<Wire>, Rc<Digits>),
    Listed(Vec<Wire>, Rc<Relation>),
    Decomposed(Box<Decomposition>),
    /// An argument by cases or by range, which does not tell the value.
    Argued(Wire),
    /// No reason: the search for two witnesses solves this constraint, though it may be 0/0.
    Divided(Wire, usize),
    /// No reason: the search for two witnesses chooses this wire.
    Chosen(Wire),
}

/// What is worked out once for a constraint that defines no wire.
#[derive(Clone, Default)]
struct Check {
    digits: Option<Rc<Digits>>,
    relation: Option<Rc<Relation>>,
}

pub struct Prover<'a> {
    pub shapes: &'a Shapes<'a>,
    pub determined: Vec<bool>,
    pub reasons: Vec<Reason>,
    /// How many wires of each constraint are open.
    open: Vec<usize>,
    /// Constraints with one open wire.
    solvable: Vec<usize>,
    /// Constraints that have changed since the costlier rules last saw them.
    stale: BTreeSet<usize>,
    /// Constraints that the deep rules have yet to see, if those are in use.
    deferred: Option<BTreeSet<usize>>,
    /// Constraints that had one open wire and did not settle it, oldest first.
    unsolved: VecDeque<usize>,
    /// For each wire that was solved, the constraint.
    origins: Vec<Option<usize>>,
    checks: Vec<Option<Check>>,
    /// For each wire, the checks that rest on it without naming it.
    watchers: Vec<Vec<usize>>,
    patterns: Patterns,
}

impl<'a> Prover<'a> {
    pub fn run(shapes: &'a Shapes<'a>) -> Self {
        let circuit = shapes.circuit;
        let open: Vec<_> = circuit.members.iter().map(Vec::len).collect();
        let mut prover = Self {
            shapes,
            determined: vec![false; circuit.wires()],
            reasons: Vec::new(),
            solvable: (0..open.len()).filter(|&index| open[index] == 1).collect(),
            stale: (0..open.len()).filter(|&index| open[index] > 1).collect(),
            deferred: circuit.tactic.goes_deep.then(BTreeSet::new),
            unsolved: VecDeque::new(),
            origins: vec![None; circuit.wires()],
            checks: vec![None; open.len()],
            watchers: vec![Vec::new(); circuit.wires()],
            patterns: Patterns::default(),
            open,
        };
        prover.determined[0] = true;
        for &input in &circuit.system.inputs {
            prover.determine(input);
        }
        prover.saturate();
        prover
    }

    pub fn open_outputs(&self) -> impl Iterator<Item = Wire> + '_ {
        (1..=self.shapes.circuit.system.outputs).filter(|&wire| !self.determined[wire])
    }

    /// Goes on as if `wire` were an input. What follows is then no proof.
    pub fn choose(&mut self, wire: Wire) {
        // The deep rules would read a long sum again for each bit that is chosen.
        self.deferred = None;
        self.conclude(Reason::Chosen(wire));
        self.saturate();
    }

    /// Goes on as if no division were 0/0. What follows is then no proof.
    pub fn divide(&mut self) {
        let circuit = self.shapes.circuit;
        while let Some(index) = self.unsolved.pop_front() {
            if let Some(wire) = self.first_open(index)
                && circuit.constraints[index].coefficients(wire)[..2].contains(&ZERO)
            {
                self.conclude(Reason::Divided(wire, index));
                self.saturate();
            }
        }
    }

    fn first_open(&self, index: usize) -> Option<Wire> {
        let mut members = self.shapes.circuit.members[index].iter().copied();
        members.find(|&wire| !self.determined[wire])
    }

    fn conclude(&mut self, reason: Reason) {
        match &reason {
            Reason::Solved(wire, _)
            | Reason::Argued(wire)
            | Reason::Divided(wire, _)
            | Reason::Chosen(wire) => self.determine(*wire),
            Reason::Decomposed(sum) if sum.bits().all(|bit| self.determined[bit]) => return,
            Reason::Decomposed(sum) => sum.bits().for_each(|bit| self.determine(bit)),
            Reason::Digits(wires, _) | Reason::Listed(wires, _) if wires.is_empty() => return,
            Reason::Digits(wires, _) | Reason::Listed(wires, _) => {
                wires.iter().for_each(|&wire| self.determine(wire))
            }
        }
        self.reasons.push(reason);
    }

    fn determine(&mut self, wire: Wire) {
        if std::mem::replace(&mut self.determined[wire], true) {
            return;
        }
        for &index in &self.shapes.circuit.uses[wire] {
            self.open[index] -= 1;
            if self.open[index] == 1 {
                self.solvable.push(index);
            }
            if self.open[index] > 0 {
                self.stale.insert(index);
            }
        }
        self.stale.extend(std::mem::take(&mut self.watchers[wire]));
    }

    fn saturate(&mut self) {
        loop {
            if let Some(index) = self.solvable.pop() {
                if self.open[index] == 1 && self.solve(index).is_none() {
                    self.unsolved.push_back(index);
                    self.defer(index);
                }
            } else if let Some(index) = self.stale.pop_first() {
                self.examine(index);
                self.defer(index);
            } else if let Some(index) = self.deferred.as_mut().and_then(BTreeSet::pop_first) {
                self.go_deep(index);
            } else {
                return;
            }
        }
    }

    fn defer(&mut self, index: usize) {
        if let Some(deferred) = &mut self.deferred {
            deferred.insert(index);
        }
    }

    /// A constraint that is linear in its one open wire determines it, unless the coefficient can be zero.
    fn solve(&mut self, index: usize) -> Option<()> {
        let (shapes, circuit) = (self.shapes, self.shapes.circuit);
        let field = circuit.field;
        let wire = self.first_open(index)?;
        let constraint = &circuit.constraints[index];
        match constraint.coefficients(wire) {
            _ if shapes.definition[wire] == Some(index) => return self.solved(wire, [index; 2]),
            [ZERO, ZERO, _] => return self.solved(wire, [index; 2]),
            [ZERO, _, _] | [_, ZERO, _] => {}
            _ => return None,
        }
        shapes.budget.spend(4 * circuit.members[index].len())?;
        let division = Division::of(field, constraint, wire)?;
        // 0/0 may be plainly impossible, as for an inverse.
        if division.excludes_zero_of(field, &division.dividend)
            || shapes.values(index, wire).is_some()
        {
            return self.solved(wire, [index; 2]);
        }
        let other = *circuit.uses[wire]
            .iter()
            .find(|&&other| self.settles_at_zero(other, wire, &division.divisor))?;
        self.solved(wire, [index, other])
    }

    /// Tries the rules that wait until all others have stopped.
    fn go_deep(&mut self, index: usize) -> Option<()> {
        let (shapes, circuit) = (self.shapes, self.shapes.circuit);
        shapes.budget.spend(4 * circuit.members[index].len())?;
        let wire = self.first_open(index)?;
        if let Some(sum) = Decomposition::of(shapes, index, &self.determined) {
            self.conclude(Reason::Decomposed(Box::new(sum)));
            return Some(());
        }
        (self.open[index] == 1).then_some(())?;
        match Division::of(circuit.field, &circuit.constraints[index], wire) {
            Some(division) => {
                if algebra::excludes_zero_by_zero(shapes, &self.origins, &division).is_some() {
                    return self.solved(wire, [index; 2]);
                }
                division.is_settled_at_zero(shapes, wire, &self.determined, &self.open)?
            }
            None => number::picks_root(shapes, index, wire, &self.determined)?,
        }
        self.conclude(Reason::Argued(wire));
        Some(())
    }

    fn solved(&mut self, wire: Wire, constraints: [usize; 2]) -> Option<()> {
        self.origins[wire] = Some(constraints[0]);
        self.conclude(Reason::Solved(wire, constraints));
        Some(())
    }

    /// Whether constraint `index` determines `wire` when the determined form `gap` is zero, as in a zero test.
    fn settles_at_zero(&self, index: usize, wire: Wire, gap: &Form) -> bool {
        let circuit = self.shapes.circuit;
        let [a, b, c] = &circuit.constraints[index].0;
        let vanishes =
            |factor: &Form| matches!(factor.in_terms_of(circuit.field, gap), Some([_, ZERO]));
        self.shapes
            .budget
            .spend(circuit.members[index].len())
            .is_some()
            && c.wires()
                .filter(|&other| !self.determined[other])
                .eq([wire])
            && (vanishes(a) || vanishes(b))
    }

    /// Tries the rules for several bits at once.
    fn examine(&mut self, index: usize) -> Option<()> {
        let shapes = self.shapes;
        let members = &shapes.circuit.members[index];
        let check = match shapes.defines[index] {
            Some(wire) if !self.determined[wire] => return None,
            None if self.open[index] > 0 || self.checks[index].is_some() => self.check(index),
            _ => Check::default(),
        };
        shapes.budget.spend(1 + members.len() / 8)?;
        let digits = check.digits.or_else(|| {
            let mut open = members
                .iter()
                .filter(|&&wire| !self.determined[wire])
                .peekable();
            (open.peek().is_some() && open.all(|&wire| !shapes.is_unknown(wire))).then_some(())?;
            Digits::of(shapes, index, |wire| self.determined[wire]).map(Rc::new)
        });
        if let Some(digits) = digits {
            shapes.budget.spend(digits.leaves().len() / 8)?;
            self.conclude(Reason::Digits(digits.forced(&self.determined), digits));
        }
        let relation = check.relation?;
        self.conclude(Reason::Listed(
            relation.forced(shapes, &self.determined)?,
            relation,
        ));
        Some(())
    }

    fn check(&mut self, index: usize) -> Check {
        if let Some(check) = &self.checks[index] {
            return check.clone();
        }
        let shapes = self.shapes;
        let mut check = Check::default();
        if !shapes.circuit.members[index]
            .iter()
            .any(|&wire| shapes.is_unknown(wire))
        {
            check.digits = Digits::of(shapes, index, |_| false).map(Rc::new);
            check.relation = Relation::of(shapes, index, &mut self.patterns).map(Rc::new);
        }
        let leaves = check.digits.iter().flat_map(|digits| digits.leaves());
        let bits = check.relation.iter().flat_map(|relation| relation.leaves());
        for wire in leaves.chain(bits).filter(|&wire| !self.determined[wire]) {
            self.watchers[wire].push(index);
        }
        self.checks[index].insert(check).clone()
    }
}
