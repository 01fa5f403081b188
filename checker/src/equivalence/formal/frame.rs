//! The values of a design's nets at one instant, as literals of a graph.

use keyproof_ciphers::Value;

use super::aig::{Aig, Literal};
use super::design::{Design, Gate, Net};
use crate::equivalence::Error;

#[derive(Clone, Copy)]
enum Slot {
    Unvisited,
    Waiting,
    Known(Literal),
}

/// Nets are evaluated when they are asked for. One that nothing drives or binds is a new variable.
pub struct Frame<'a> {
    design: &'a Design,
    slots: Vec<Slot>,
}

impl<'a> Frame<'a> {
    pub fn new(design: &'a Design) -> Self {
        let slots = vec![Slot::Unvisited; design.gates.len()];
        Self { design, slots }
    }

    /// Gives nets values, whatever drives them.
    pub fn bind(&mut self, nets: &[Net], values: &[Literal]) {
        for (&net, &value) in nets.iter().zip(values) {
            self.slots[net as usize] = Slot::Known(value);
        }
    }

    /// As [`bind`](Self::bind), but through inverters and copies, so that it reaches all that reads
    /// the same gates.
    pub fn bind_sources(&mut self, nets: &[Net], values: &[Literal]) {
        for (&(mut net), &(mut value)) in nets.iter().zip(values) {
            loop {
                (net, value) = match self.design.gates[net as usize] {
                    Gate::Copy(from) => (from, value),
                    Gate::Not(from) => (from, !value),
                    _ => break,
                };
            }
            self.bind(&[net], &[value]);
        }
    }

    /// Gives an input port its value.
    pub fn set(&mut self, port: &str, values: &[Literal]) -> Result<(), Error> {
        let nets = self.design.port_of_width(port, values.len())?;
        if nets
            .iter()
            .any(|&net| self.design.gates[net as usize] != Gate::Input)
        {
            return Err(Error::Core(format!("the port {port} is not an input")));
        }
        self.bind(nets, values);
        Ok(())
    }

    pub fn get(&mut self, aig: &mut Aig, nets: &[Net]) -> Result<Vec<Literal>, Error> {
        nets.iter()
            .map(|&net| self.evaluate(aig, net, false))
            .collect()
    }

    /// As [`get`](Self::get), but a round boundary that is met becomes a new variable, here and in
    /// all that is evaluated later. That only adds behaviours, so what is then proved still holds.
    pub fn get_from_boundary(
        &mut self,
        aig: &mut Aig,
        nets: &[Net],
    ) -> Result<Vec<Literal>, Error> {
        nets.iter()
            .map(|&net| self.evaluate(aig, net, true))
            .collect()
    }

    /// Depth first, on a stack of its own: a cipher is far deeper than a thread's.
    fn evaluate(&mut self, aig: &mut Aig, target: Net, cut: bool) -> Result<Literal, Error> {
        let mut stack = vec![target];
        while let Some(&net) = stack.last() {
            if let Slot::Known(_) = self.slots[net as usize] {
                stack.pop();
                continue;
            }
            let is_cut = cut && self.design.round_boundaries.contains(&net);
            let gate = if is_cut {
                Gate::Unknown
            } else {
                self.design.gates[net as usize]
            };
            self.slots[net as usize] = match self.apply(aig, gate) {
                Ok(value) => Slot::Known(value),
                Err(needed) if matches!(self.slots[needed as usize], Slot::Waiting) => {
                    return Err(Error::Core("the core has a combinational loop".into()));
                }
                Err(needed) => {
                    stack.push(needed);
                    Slot::Waiting
                }
            };
        }
        Ok(self
            .known(target)
            .expect("the stack is empty only once it is known"))
    }

    fn known(&self, net: Net) -> Result<Literal, Net> {
        match self.slots[net as usize] {
            Slot::Known(value) => Ok(value),
            _ => Err(net),
        }
    }

    /// The gate's value, or the operand that must be evaluated first.
    fn apply(&self, aig: &mut Aig, gate: Gate) -> Result<Literal, Net> {
        Ok(match gate {
            Gate::Unknown | Gate::Input | Gate::Register { .. } => aig.variable(),
            Gate::Constant(value) => value.into(),
            Gate::Copy(a) => self.known(a)?,
            Gate::Not(a) => !self.known(a)?,
            Gate::And(a, b) => aig.and(self.known(a)?, self.known(b)?),
            Gate::Or(a, b) => aig.or(self.known(a)?, self.known(b)?),
            Gate::Xor(a, b) => aig.xor(self.known(a)?, self.known(b)?),
            Gate::Select {
                condition,
                if_set,
                if_clear,
            } => {
                let condition = self.known(condition)?;
                match condition.constant() {
                    Some(is_set) => self.known(if is_set { if_set } else { if_clear })?,
                    None => aig.select(condition, self.known(if_set)?, self.known(if_clear)?),
                }
            }
        })
    }
}

pub fn constants(value: &Value, width: usize) -> Vec<Literal> {
    (0..width).map(|index| value.bit(index).into()).collect()
}

/// The number that a word holds, unless it depends on a variable.
pub fn number(word: &[Literal]) -> Option<Value> {
    let bits: Vec<_> = word
        .iter()
        .map(|bit| bit.constant())
        .collect::<Option<_>>()?;
    Some(Value::from_bits(bits.len(), |index| bits[index]))
}
