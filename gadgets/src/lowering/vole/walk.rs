//! Runs a program on a machine.

use std::iter;

use keyproof_ciphers::Value;
use zeroize::{DefaultIsZeroes, Zeroizing};

use super::code::{Machine, Scratch, read};
use super::program::{Call, Program};
use super::template::{Section, Template};
use crate::Error;
use crate::netlist::Bit;

/// The wires of one program, for any number of walks. It is wiped when dropped.
pub struct Memory<W: DefaultIsZeroes> {
    wires: Zeroizing<Vec<W>>,
    /// One for each template, which keeps the work on its last key.
    frames: Vec<Zeroizing<Vec<W>>>,
    differences: Zeroizing<Vec<W>>,
    scratch: Zeroizing<Scratch<W>>,
}

impl Program {
    /// Refuses values that do not fit the public inputs and the outputs.
    pub fn check_public(&self, public_inputs: &[Value], outputs: &[Value]) -> Result<(), Error> {
        check_ports(self.public_widths(), public_inputs.iter())?;
        check_ports(self.output_widths(), outputs.iter())
    }

    /// Memory with the first inputs set, and the first outputs claimed. A machine that checks needs
    /// values that passed [`check_public`](Self::check_public).
    pub fn memory<'a, M: Machine>(
        &self,
        inputs: impl Iterator<Item = &'a Value>,
        outputs: &[Value],
    ) -> Memory<M::Wire> {
        let zeros = |count: usize| Zeroizing::new(vec![M::Wire::default(); count]);
        let mut wires = zeros(self.claims.len() + self.outputs.len());
        fill::<M>(&mut wires[1..], &self.input_widths, inputs);
        fill::<M>(
            &mut wires[self.claims.len()..],
            &self.output_widths,
            outputs,
        );
        Memory {
            wires,
            frames: self.templates.iter().map(|t| zeros(t.wires)).collect(),
            differences: zeros(self.outputs.len()),
            scratch: Zeroizing::default(),
        }
    }

    /// Runs every gate. Returns each output bit plus what is claimed for it.
    pub fn walk<'a, M: Machine>(
        &self,
        machine: &mut M,
        memory: &'a mut Memory<M::Wire>,
    ) -> &'a [M::Wire] {
        machine.commit(0, &self.secrets, &mut memory.wires);
        let mut walk = Walk {
            program: self,
            machine,
            scratch: &mut memory.scratch,
            constraints: 0,
            hidden: Vec::new(),
        };
        let (wires, mut done) = (&mut memory.wires[..], 0);
        for call in &self.calls {
            (self.linear).run(done..call.after, 0, walk.machine, wires, walk.scratch);
            done = call.after;
            walk.call(call, wires, &mut memory.frames[call.template]);
        }
        let rest = done..self.linear.steps.len();
        self.linear.run(rest, 0, walk.machine, wires, walk.scratch);
        let (wires, claims) = wires.split_at(self.claims.len());
        let pairs = iter::zip(&self.outputs, claims);
        for (difference, (&output, &claim)) in memory.differences.iter_mut().zip(pairs) {
            *difference = read::<M>(wires, output) ^ claim;
        }
        &memory.differences
    }
}

struct Walk<'a, M: Machine> {
    program: &'a Program,
    machine: &'a mut M,
    scratch: &'a mut Scratch<M::Wire>,
    /// The constraints so far.
    constraints: usize,
    /// The wires that this call's body commits.
    hidden: Vec<u32>,
}

impl<M: Machine> Walk<'_, M> {
    fn call(&mut self, call: &Call, wires: &mut [M::Wire], frame: &mut [M::Wire]) {
        let template: &Template = &self.program.templates[call.template];
        let pass = |frame: &mut [M::Wire], own: &[Bit], operands: &[Bit]| {
            for (own, &operand) in own.iter().zip(operands) {
                frame[own.index()] = read::<M>(wires, operand);
            }
        };
        if let Some((key, first)) = &call.key {
            pass(frame, &template.inputs, key);
            let position = self.program.calls[*first].positions[0];
            if M::CHECKS {
                (self.machine).commit(position, &template.key.committed, frame);
            }
            self.run(&template.key, frame);
            if !M::CHECKS {
                (self.machine).commit(position, &template.key.committed, frame);
            }
        }

        pass(frame, &template.inputs[template.key_bits..], &call.inputs);
        self.hidden.clone_from(&template.body.committed);
        for &(output, wire) in &template.given {
            match self.program.claims[call.results + output] {
                Bit::ZERO => self.hidden.push(wire),
                claim => frame[wire as usize] = read::<M>(wires, claim),
            }
        }
        if M::CHECKS {
            self.machine.commit(call.positions[1], &self.hidden, frame);
            let steps = 0..template.solution.steps.len();
            (template.solution).run(steps, 0, self.machine, frame, self.scratch);
        }
        self.run(&template.body, frame);
        let results = &mut wires[call.results..];
        for (result, &output) in results.iter_mut().zip(&template.outputs) {
            *result = read::<M>(frame, output);
        }
        if !M::CHECKS {
            for &(output, wire) in &template.given {
                frame[wire as usize] = results[output];
            }
            self.machine.commit(call.positions[1], &self.hidden, frame);
        }
    }

    fn run(&mut self, section: &Section, frame: &mut [M::Wire]) {
        let steps = 0..section.code.steps.len();
        (section.code).run(steps, self.constraints, self.machine, frame, self.scratch);
        self.constraints += section.constraints;
    }
}

pub(super) fn check_ports<'a>(
    widths: &[usize],
    values: impl ExactSizeIterator<Item = &'a Value>,
) -> Result<(), Error> {
    if values.len() != widths.len() {
        return Err(Error::Inputs("there are too few or too many"));
    }
    match iter::zip(values, widths).all(|(value, &width)| value.bit_length() <= width) {
        true => Ok(()),
        false => Err(Error::Inputs("a value is too large")),
    }
}

fn fill<'a, M: Machine>(
    wires: &mut [M::Wire],
    widths: &[usize],
    values: impl IntoIterator<Item = &'a Value>,
) {
    let mut wires = wires.iter_mut();
    for (value, &width) in values.into_iter().zip(widths) {
        for (place, wire) in (0..width).zip(&mut wires) {
            *wire = M::constant(value.bit(place));
        }
    }
}
