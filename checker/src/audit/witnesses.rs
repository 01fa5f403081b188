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
    let (system, field) = (shapes.circuit.system, shapes.circuit.field);
    let mut order: Vec<_> = (1..shapes.circuit.wires()).collect();
    order.sort_by_key(|&wire| (!shapes.is_atom(wire), wire <= system.outputs));
    for wire in order {
        if !prover.determined[wire] {
            prover.choose(wire);
        }
    }
    let size: usize = shapes
        .circuit
        .members
        .iter()
        .map(|members| 8 + 2 * members.len())
        .sum();
    let mut rng = ChaCha20Rng::seed_from_u64(0);
    for draw in 0..INPUT_DRAWS {
        let value = |input: &Input| match draw {
            0 => ZERO,
            1 => field.one,
            2 => field.random(&mut rng, 1),
            _ => field.random(&mut rng, input.bits.unwrap_or(field.prime.bits())),
        };
        let given: Vec<_> = inputs.iter().map(value).collect();
        let mut first: Option<Witness> = None;
        for round in 0..REPLAYS {
            shapes.budget.spend(size)?;
            let Some(witness) = Replay::run(&prover, &given, round, &mut rng) else {
                continue;
            };
            match first {
                Some(first) if first[1..=system.outputs] != witness[1..=system.outputs] => {
                    return Some([first, witness]);
                }
                _ => first = Some(witness),
            }
        }
    }
    None
}

struct Replay<'a> {
    shapes: &'a Shapes<'a>,
    /// Zero until assigned.
    values: Vec<Element>,
    assigned: Vec<bool>,
}

impl<'a> Replay<'a> {
    /// A witness with the `given` inputs, unless these choices lead to none.
    fn run(
        prover: &Prover<'a>,
        given: &[Element],
        round: usize,
        rng: &mut ChaCha20Rng,
    ) -> Option<Witness> {
        let shapes = prover.shapes;
        let (system, wires) = (shapes.circuit.system, shapes.circuit.wires());
        let mut replay = Self {
            shapes,
            values: vec![ZERO; wires],
            assigned: vec![false; wires],
        };
        replay.set(0, system.field.one);
        for (&wire, &value) in system.inputs.iter().zip(given) {
            replay.set(wire, value);
        }
        for reason in &prover.reasons {
            replay.follow(reason, round, rng)?;
        }
        let mut witness = replay.values;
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
            Reason::Chosen(wire) => {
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
