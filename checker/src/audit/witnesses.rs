//! Looks for two witnesses with the same inputs and different outputs.
//!
//! Where the proof stops, a wire is chosen and the proof goes on, until its reasons compute every wire. They
//! are then replayed with different choices. Each witness is checked against the file's own constraints, so
//! nothing here needs to be trusted.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

use super::field::{Element, ZERO};
use super::form::{Wire, polynomial};
use super::prover::{Prover, Reason};
use super::report::Input;
use super::shapes::Shapes;

const INPUT_DRAWS: usize = 5;
const REPLAYS: usize = 8;

pub type Witness = Vec<Element>;

pub fn search(mut prover: Prover, inputs: &[Input]) -> Option<[Witness; 2]> {
    let shapes = prover.shapes;
    let field = shapes.circuit.field;
    for wire in order_of_choice(shapes) {
        if !prover.determined[wire] {
            prover.choose(wire);
        }
    }
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    (0..INPUT_DRAWS).find_map(|draw| {
        let value = |input: &Input| match draw {
            0 => ZERO,
            1 => field.one,
            2 => field.random(&mut rng, 1),
            _ => field.random(&mut rng, input.bits.unwrap_or(field.prime.bits())),
        };
        let given: Vec<_> = inputs.iter().map(value).collect();
        differing(&prover, &given, REPLAYS, &mut rng)
    })
}

/// Bits first, since the rules compute most from them, and outputs last.
pub fn order_of_choice(shapes: &Shapes) -> Vec<Wire> {
    let mut order: Vec<_> = (1..shapes.circuit.wires()).collect();
    order.sort_by_key(|&wire| (!shapes.is_atom(wire), wire <= shapes.circuit.system.outputs));
    order
}

/// Two witnesses with the `given` inputs and different outputs, if so many `replays` find them.
pub fn differing(
    prover: &Prover,
    given: &[Element],
    replays: usize,
    rng: &mut ChaCha20Rng,
) -> Option<[Witness; 2]> {
    let outputs = 1..=prover.shapes.circuit.system.outputs;
    let mut first: Option<Witness> = None;
    for round in 0..replays {
        let Some(witness) = Replay::start(prover.shapes, given)?.finish(prover, given, round, rng)
        else {
            continue;
        };
        match first {
            Some(first) if first[outputs.clone()] != witness[outputs.clone()] => {
                return Some([first, witness]);
            }
            _ => first = Some(witness),
        }
    }
    None
}

/// A value for every wire, computed as for a witness, though some constraints may fail.
pub fn sketch(prover: &Prover, given: &[Element], rng: &mut ChaCha20Rng) -> Option<Vec<Element>> {
    let mut replay = Replay::start(prover.shapes, given)?;
    for reason in &prover.reasons {
        replay.follow(reason, 0, rng);
    }
    Some(replay.values)
}

struct Replay<'a> {
    shapes: &'a Shapes<'a>,
    /// Zero until assigned.
    values: Vec<Element>,
    assigned: Vec<bool>,
}

impl<'a> Replay<'a> {
    /// Pays for a whole replay, and sets the inputs.
    fn start(shapes: &'a Shapes<'a>, given: &[Element]) -> Option<Self> {
        let (system, wires) = (shapes.circuit.system, shapes.circuit.wires());
        (!shapes.budget.is_spent()).then_some(())?;
        let members = shapes.circuit.members.iter();
        let size: usize = members.map(|members| 8 + 2 * members.len()).sum();
        shapes.budget.spend(size + wires)?;
        let mut replay = Self {
            shapes,
            values: vec![ZERO; wires],
            assigned: vec![false; wires],
        };
        replay.set(0, system.field.one);
        for (&wire, &value) in system.inputs.iter().zip(given) {
            replay.set(wire, value);
        }
        Some(replay)
    }

    /// A witness with the `given` inputs, unless these choices lead to none.
    fn finish(
        mut self,
        prover: &Prover,
        given: &[Element],
        round: usize,
        rng: &mut ChaCha20Rng,
    ) -> Option<Witness> {
        let system = self.shapes.circuit.system;
        for reason in &prover.reasons {
            self.follow(reason, round, rng)?;
        }
        let mut witness = self.values;
        witness.truncate(system.wires);
        let has_inputs = system.inputs.iter().map(|&wire| &witness[wire]).eq(given);
        (has_inputs
            && system
                .constraints
                .iter()
                .all(|c| c.holds(&system.field, &witness)))
        .then_some(witness)
    }

    fn set(&mut self, wire: Wire, value: Element) {
        self.values[wire] = value;
        self.assigned[wire] = true;
    }

    fn follow(&mut self, reason: &Reason, round: usize, rng: &mut ChaCha20Rng) -> Option<()> {
        match reason {
            Reason::Solved(wire, constraints) => {
                let roots = constraints
                    .iter()
                    .find_map(|&index| self.roots(index, *wire))?;
                self.set(*wire, roots[0]);
            }
            Reason::Digits(leaves, digits) => {
                digits.assign(self.shapes, leaves, &mut self.values, &mut self.assigned)?
            }
            Reason::Listed(wires, relation) => {
                for &wire in wires {
                    self.set(
                        wire,
                        relation.value(self.shapes, wire, &self.values, &self.assigned)?,
                    );
                }
            }
            Reason::Decomposed(sum) => {
                for (bit, value) in sum.solve(self.shapes, &self.values)? {
                    self.set(bit, value);
                }
            }
            Reason::Divided(wire, index) => {
                let field = self.shapes.circuit.field;
                let quotient = self.roots(*index, *wire).map(|roots| roots[0]);
                let free = || field.random(rng, field.prime.bits());
                self.set(*wire, quotient.unwrap_or_else(free));
            }
            Reason::Argued(wire) | Reason::Chosen(wire) => {
                let circuit = self.shapes.circuit;
                self.shapes.budget.spend(
                    circuit.uses[*wire]
                        .iter()
                        .map(|&index| circuit.members[index].len() / 16)
                        .sum(),
                )?;
                // The first two rounds take opposite choices throughout.
                let choice = if round < 2 {
                    round
                } else {
                    rng.gen_range(0..2)
                };
                self.set(*wire, self.options(*wire)[choice]);
            }
        }
        Some(())
    }

    /// Two values to try: those that a constraint on assigned wires leaves, or else 0 and 1.
    fn options(&self, wire: Wire) -> [Element; 2] {
        let circuit = self.shapes.circuit;
        let is_ready = |&&index: &&usize| {
            circuit.members[index]
                .iter()
                .all(|&other| other == wire || self.assigned[other])
        };
        let roots = circuit.uses[wire]
            .iter()
            .filter(is_ready)
            .filter_map(|&index| self.roots(index, wire));
        roots
            .min_by_key(|[x, y]| x != y)
            .unwrap_or([ZERO, circuit.field.one])
    }

    /// The values of the unassigned `wire` that satisfy a constraint, unless all or none do.
    fn roots(&self, index: usize, wire: Wire) -> Option<[Element; 2]> {
        let (field, constraint) = (
            self.shapes.circuit.field,
            &self.shapes.circuit.constraints[index],
        );
        let offsets = constraint
            .0
            .each_ref()
            .map(|side| side.value(field, &self.values));
        match polynomial(field, constraint.coefficients(wire), offsets) {
            [ZERO, ZERO, _] => None,
            [ZERO, slope, offset] => Some([field.neg(field.div(offset, slope)); 2]),
            quadratic => {
                self.shapes.budget.spend(16)?;
                field.roots(quadratic)
            }
        }
    }
}
