//! What each wire is in every solution, whatever the inputs: a bit, a sum of bits, or a function of them.
//!
//! These facts say nothing of uniqueness, so they hold for wires that are not yet determined. That is what
//! bounds the later lanes of a packed parity before its earlier lanes are solved.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::budget::Budget;
use super::cell::{Cell, Depth};
use super::circuit::Circuit;
use super::field::{Element, ZERO};
use super::form::{Form, Wire};
use super::pieces;

/// A wire with two possible values. It is an *atom* if it has no parents.
pub struct Bit {
    pub values: [Element; 2],
    /// Bits of lower rank that select the value.
    pub parents: Vec<Wire>,
    /// The parents and theirs, which is how far apart two monomials of three bits can be.
    pub kin: Vec<Wire>,
    /// Which value each assignment of the parents selects.
    pub table: Vec<bool>,
}

pub enum Shape {
    Unknown,
    Bit(Bit),
    /// Equal to a form in wires that were shaped earlier.
    Sum(Form),
    /// Some other function of wires that were shaped earlier, by its defining constraint.
    Function,
}

pub struct Shapes<'a> {
    pub circuit: &'a Circuit<'a>,
    pub budget: &'a Budget<'a>,
    pub of: Vec<Shape>,
    /// For each wire, a constraint in which its coefficient is zero in no solution.
    pub definition: Vec<Option<usize>>,
    /// For each constraint, the wire that it defines.
    pub defines: Vec<Option<Wire>>,
    /// When each wire was shaped. A definition names only wires of lower rank.
    pub rank: Vec<usize>,
    /// Whether the wire's values were few enough to list.
    narrow: Vec<bool>,
}

fn atom(mut values: [Element; 2]) -> Shape {
    values.sort_unstable();
    Shape::Bit(Bit {
        values,
        parents: Vec::new(),
        kin: Vec::new(),
        table: Vec::new(),
    })
}

impl<'a> Shapes<'a> {
    /// `assumed_bit` is taken to be 0 or 1 without proof; it serves to explain failures only.
    pub fn find(
        circuit: &'a Circuit<'a>,
        budget: &'a Budget<'a>,
        assumed_bit: Option<Wire>,
    ) -> Self {
        let wires = circuit.wires();
        let mut shapes = Self {
            circuit,
            budget,
            of: (0..wires).map(|_| Shape::Unknown).collect(),
            definition: vec![None; wires],
            defines: vec![None; circuit.constraints.len()],
            rank: vec![0; wires],
            narrow: vec![false; wires],
        };
        if let Some(wire) = assumed_bit {
            shapes.of[wire] = atom([ZERO, circuit.field.one]);
        }
        for index in 0..circuit.constraints.len() {
            shapes.declare_bit(index);
        }
        shapes.propagate();
        shapes
    }

    pub fn bit(&self, wire: Wire) -> Option<&Bit> {
        match &self.of[wire] {
            Shape::Bit(bit) => Some(bit),
            _ => None,
        }
    }

    pub fn is_atom(&self, wire: Wire) -> bool {
        self.bit(wire).is_some_and(|bit| bit.parents.is_empty())
    }

    pub fn is_unknown(&self, wire: Wire) -> bool {
        matches!(self.of[wire], Shape::Unknown)
    }

    pub fn is_narrow(&self, wire: Wire) -> bool {
        self.narrow[wire] || self.bit(wire).is_some()
    }

    fn declare_bit(&mut self, index: usize) -> Option<()> {
        let &[wire] = &self.circuit.members[index][..] else {
            return None;
        };
        let (field, constraint) = (self.circuit.field, &self.circuit.constraints[index]);
        self.budget.spend(16)?;
        let values = constraint.two_values(field, &Form::wire(field, wire))?;
        self.of[wire] = atom(values);
        Some(())
    }

    /// Products go first, and long sums last, so that a packed check does not pass for a definition.
    fn propagate(&mut self) {
        let circuit = self.circuit;
        let entry = |index: usize| {
            let is_linear = circuit.constraints[index].is_linear();
            Reverse((
                if is_linear {
                    circuit.members[index].len()
                } else {
                    0
                },
                index,
            ))
        };
        let count = |members: &Vec<Wire>| {
            members
                .iter()
                .filter(|&&wire| self.is_unknown(wire))
                .count()
        };
        let mut unknowns: Vec<_> = circuit.members.iter().map(count).collect();
        let mut ready: BinaryHeap<_> = (0..unknowns.len())
            .filter(|&i| unknowns[i] == 1)
            .map(entry)
            .collect();
        let mut rank = 0;
        while let Some(Reverse((_, index))) = ready.pop() {
            let Some(&wire) = circuit.members[index]
                .iter()
                .find(|&&wire| self.is_unknown(wire))
            else {
                continue;
            };
            let values = self.values(index, wire);
            let Some(shape) = self.shape(index, wire, values.as_deref()) else {
                continue;
            };
            rank += 1;
            self.of[wire] = shape;
            self.rank[wire] = rank;
            self.narrow[wire] = values.is_some();
            self.definition[wire] = Some(index);
            self.defines[index] = Some(wire);
            for &other in &circuit.uses[wire] {
                unknowns[other] -= 1;
                if unknowns[other] == 1 {
                    ready.push(entry(other));
                }
            }
        }
    }

    /// Every value that `wire` can take, if they are few and the constraint always settles which.
    pub fn values(&self, index: usize, wire: Wire) -> Option<Vec<Element>> {
        let mut others = self.circuit.members[index]
            .iter()
            .filter(|&&other| other != wire);
        others.all(|&other| self.is_narrow(other)).then_some(())?;
        Cell::gather(self, index, Some(wire), Depth::Bits)?.target_values(self)
    }

    fn shape(&self, index: usize, wire: Wire, values: Option<&[Element]>) -> Option<Shape> {
        let (field, constraint) = (self.circuit.field, &self.circuit.constraints[index]);
        if let Some(&[low, high]) = values {
            let table = self.tabulate(index, wire, [low, high]);
            return Some(table.map_or(atom([low, high]), Shape::Bit));
        }
        if let Some(&[only]) = values {
            return Some(Shape::Sum(Form::constant(only)));
        }
        let [a, b, c] = constraint.coefficients(wire);
        if constraint.is_linear() {
            self.budget.spend(constraint.0[2].terms.len())?;
            let rest = constraint.0[2].keeping(|other| other != wire);
            return Some(Shape::Sum(rest.times(field, field.neg(field.invert(c)))));
        }
        (values.is_some() || [a, b] == [ZERO; 2]).then_some(Shape::Function)
    }

    /// A two-valued wire as a table over a few bits, which keeps its relation to its neighbours.
    fn tabulate(&self, index: usize, wire: Wire, values: [Element; 2]) -> Option<Bit> {
        let (field, constraint) = (self.circuit.field, &self.circuit.constraints[index]);
        let [a, b, own] = constraint.coefficients(wire);
        let is_xor = !constraint.is_linear() && constraint.0[2].terms.len() > 1;
        if [a, b] != [ZERO; 2] || (is_xor && !self.circuit.tactic.follows_xors) {
            return None;
        }
        let side = |i: usize| self.expand(&constraint.0[i].keeping(|other| other != wire));
        let sides = [side(0)?, side(1)?, side(2)?];
        let piece = pieces::whole(self, &sides.each_ref())?;
        let high = field.mul(own, values[1]);
        let is_high = |row: &[Element]| {
            let [a, b, c] = [0, 1, 2].map(|i| field.add(row[i], sides[i].constant));
            field.sub(field.mul(a, b), c) == high
        };
        let grandparents = piece
            .leaves
            .iter()
            .filter_map(|&leaf| self.bit(leaf))
            .flat_map(|bit| &bit.parents);
        let mut kin: Vec<_> = grandparents.chain(&piece.leaves).copied().collect();
        kin.sort_unstable();
        kin.dedup();
        Some(Bit {
            values,
            kin,
            table: piece.rows.chunks(3).map(is_high).collect(),
            parents: piece.leaves,
        })
    }

    /// An equal form that names no [`Shape::Sum`].
    pub fn expand(&self, form: &Form) -> Option<Form> {
        let field = self.circuit.field;
        self.budget.spend(form.terms.len())?;
        if !form
            .wires()
            .any(|wire| matches!(self.of[wire], Shape::Sum(_)))
        {
            return Some(form.clone());
        }
        let key = |wire: Wire| (self.rank[wire], wire);
        let mut pending: BTreeMap<_, _> = form
            .terms
            .iter()
            .map(|&(wire, factor)| (key(wire), factor))
            .collect();
        let mut expanded = Form::constant(form.constant);
        while let Some(((_, wire), factor)) = pending.pop_last() {
            match &self.of[wire] {
                _ if factor == ZERO => {}
                Shape::Sum(sum) => {
                    self.budget.spend(4 * sum.terms.len())?;
                    expanded.constant =
                        field.add(expanded.constant, field.mul(factor, sum.constant));
                    for &(earlier, coefficient) in &sum.terms {
                        let total = pending.entry(key(earlier)).or_insert(ZERO);
                        *total = field.add(*total, field.mul(factor, coefficient));
                    }
                }
                _ => expanded.terms.push((wire, factor)),
            }
        }
        expanded.terms.sort_unstable_by_key(|term| term.0);
        Some(expanded)
    }
}
