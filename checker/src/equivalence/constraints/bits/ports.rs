//! The bits that the signals spell.

use std::fmt::Display;

use keyproof_gadgets::netlist::{Interpreter, Netlist, Table};
use num_bigint::BigUint;

use super::cells::MAX_FUNCTION_BITS;
use super::ranges::{Function, MAX_SUPPORT};
use super::wires::Wires;
use crate::audit::field::ZERO;
use crate::audit::form::{Form, Wire};

impl Wires<'_> {
    /// The bits of signals of these widths, least significant first. `None` unless each signal is
    /// always the integer that its bits spell.
    pub fn unpack(&mut self, signals: &[Wire], widths: &[usize]) -> Option<Vec<Function>> {
        let mut bits = Vec::new();
        for (&signal, &width) in signals.iter().zip(widths) {
            let form = self.expand(&Form::wire(self.field, signal));
            bits.extend(self.spelling(&form, width)?);
        }
        Some(bits)
    }

    /// Starts from the value with every support at zero. If the components then change different
    /// bits of it, their changes add up with no carry.
    fn spelling(&self, form: &Form, width: usize) -> Option<Vec<Function>> {
        let field = self.field;
        let wires: Vec<Wire> = form.wires().collect();
        // In a signal as wide as the modulus, two strings of bits could spell one element.
        if width as u64 >= field.prime.bits() || !wires.iter().all(|&wire| self.is_bit(wire)) {
            return None;
        }
        let (mut parts, mut start) = (Vec::new(), form.constant);
        for component in self.components(&wires) {
            let size = component.support.len();
            let mut sums = (size <= MAX_SUPPORT).then(|| vec![ZERO; 1 << size])?;
            for (bit, coefficient) in component.terms.iter().map(|&term| form.terms[term]) {
                let rows = sums.iter_mut().zip(self.column(bit, &component.support));
                for (sum, _) in rows.filter(|(_, value)| *value) {
                    *sum = field.add(*sum, coefficient);
                }
            }
            start = field.add(start, sums[0]);
            parts.push((component.support, sums));
        }
        let integer = |x| Some(field.integer(x)).filter(|x: &BigUint| x.bits() <= width as u64);
        let first = integer(start)?;
        let constant = |place| Function {
            support: Vec::new(),
            truth: vec![first.bit(place as u64)],
        };
        let mut bits: Vec<Function> = (0..width).map(constant).collect();
        for (support, sums) in parts {
            let value = |&sum| integer(field.add(start, field.sub(sum, sums[0])));
            let values = sums.iter().map(value).collect::<Option<Vec<_>>>()?;
            for (place, bit) in (0..).zip(&mut bits) {
                let truth: Vec<bool> = values.iter().map(|value| value.bit(place)).collect();
                if truth.contains(&!truth[0]) {
                    let support = bit.support.is_empty().then(|| support.clone())?;
                    *bit = Function { support, truth };
                }
            }
        }
        Some(bits)
    }
}

/// Compares a circuit so small that its outputs are tables over its input bits. Each input is one
/// wire of its own.
pub fn agree_on_every_input(
    inputs: &[Function],
    outputs: &[Function],
    reference: &Netlist,
) -> bool {
    let wires: Vec<Wire> = inputs.iter().map(|input| input.support[0]).collect();
    let mut supports = outputs.iter().flat_map(|output| &output.support);
    if wires.len() > MAX_FUNCTION_BITS || !supports.all(|wire| wires.contains(wire)) {
        return false;
    }
    let columns = |bits: &[Function]| bits.iter().map(|bit| bit.over(&wires)).collect::<Vec<_>>();
    let (inputs, outputs) = (columns(inputs), columns(outputs));
    (0..1 << wires.len()).all(|row| {
        let values = |columns: &[Vec<bool>]| columns.iter().map(|bit| bit[row]).collect::<Vec<_>>();
        let expected = reference.interpret(&mut Plain, &[values(&inputs)]);
        expected.is_some_and(|expected| expected.concat() == values(&outputs))
    })
}

struct Plain;

impl Interpreter for Plain {
    type Bit = bool;

    fn xor(&mut self, bits: &[bool]) -> bool {
        bits.iter().fold(false, |sum, bit| sum ^ bit)
    }

    fn lookup(&mut self, table: &Table, bits: &[bool], _: &dyn Display) -> Option<Vec<bool>> {
        let entry = table.entries()[bits.iter().rfold(0, |x, &bit| x << 1 | usize::from(bit))];
        let positions = 0..table.output_bits();
        Some(positions.map(|bit| entry >> bit & 1 == 1).collect())
    }
}
