//! The values of a design's nets at one instant, as functions in a graph.

use super::Error;
use super::aig::{Aig, Literal};
use super::design::{Design, Gate, Net};

/// A bit that may be X.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signal {
    /// Means nothing where the bit is unknown.
    pub value: Literal,
    /// Where the bit is X, or may differ between simulation and synthesis.
    pub unknown: Literal,
    /// The part of that which is not a don't-care that the source chose.
    pub unintended: Literal,
    /// Why, for [`Design::cause`]. It is exact when all inputs are constants.
    pub cause: u32,
}

impl Signal {
    pub fn known(value: Literal) -> Self {
        Self {
            value,
            unknown: Literal::FALSE,
            unintended: Literal::FALSE,
            cause: 0,
        }
    }

    fn x(cause: u32, chosen: bool) -> Self {
        Self {
            value: Literal::FALSE,
            unknown: Literal::TRUE,
            unintended: (!chosen).into(),
            cause,
        }
    }

    /// Its level, if that is known and the same on all inputs.
    pub fn constant(self) -> Option<bool> {
        self.value.constant().filter(|_| self.is_known())
    }

    fn is_known(self) -> bool {
        self.unknown == Literal::FALSE
    }

    pub fn flip_if(self, flip: bool) -> Self {
        Self {
            value: self.value.flip_if(flip),
            ..self
        }
    }

    /// A result that is X where any operand is X and its `exposure` holds.
    fn of(aig: &mut Aig, value: Literal, operands: &[(Self, Literal)]) -> Self {
        let mut result = Self::known(value);
        for &(operand, exposure) in operands {
            let unknown = aig.and(operand.unknown, exposure);
            let unintended = aig.and(operand.unintended, exposure);
            if unknown != Literal::FALSE && result.unintended == Literal::FALSE {
                result.cause = operand.cause;
            }
            result.unknown = aig.or(result.unknown, unknown);
            result.unintended = aig.or(result.unintended, unintended);
        }
        if result.unknown == Literal::TRUE {
            result.value = Literal::FALSE;
        }
        result
    }

    fn and(aig: &mut Aig, a: Self, b: Self) -> Self {
        let value = aig.and(a.value, b.value);
        let [a_passes, b_passes] = [a, b].map(|one| aig.or(one.value, one.unknown));
        Self::of(aig, value, &[(a, b_passes), (b, a_passes)])
    }

    /// As Verilog's `?:`, but that it sees two arms agree only if they are one node.
    pub fn select(aig: &mut Aig, condition: Self, if_set: Self, if_clear: Self) -> Self {
        let value = aig.select(condition.value, if_set.value, if_clear.value);
        let [set, clear] =
            [condition.value, !condition.value].map(|side| aig.or(side, condition.unknown));
        let matters = Literal::from(if_set.value != if_clear.value);
        Self::of(
            aig,
            value,
            &[(condition, matters), (if_set, set), (if_clear, clear)],
        )
    }
}

#[derive(Clone, Copy)]
enum Slot {
    Unvisited,
    Waiting,
    Known(Signal),
}

/// Nets are evaluated when they are asked for, and an operand only if the gate depends on it.
pub struct Frame<'a> {
    design: &'a Design,
    slots: Vec<Slot>,
}

impl<'a> Frame<'a> {
    pub fn new(design: &'a Design) -> Self {
        let slots = vec![Slot::Unvisited; design.gates.len()];
        Self { design, slots }
    }

    /// Gives a net a value, whatever drives it.
    pub fn bind(&mut self, net: Net, signal: Signal) {
        self.slots[net as usize] = Slot::Known(signal);
    }

    pub fn bind_word(&mut self, nets: &[Net], values: &[Literal]) {
        nets.iter()
            .zip(values)
            .for_each(|(&net, &value)| self.bind(net, Signal::known(value)));
    }

    /// Forgets every value, for the next instant.
    pub fn clear(&mut self) {
        self.slots.fill(Slot::Unvisited);
    }

    pub fn get(&mut self, aig: &mut Aig, nets: &[Net]) -> Result<Vec<Signal>, Error> {
        nets.iter().map(|&net| self.evaluate(aig, net)).collect()
    }

    /// The wires marked `round_boundary` that have been needed so far.
    pub fn evaluated_round_boundaries(&self) -> impl Iterator<Item = Signal> {
        self.design
            .round_boundaries
            .iter()
            .filter_map(|&net| self.known(net).ok())
    }

    /// Depth first, on a stack of its own: a cipher is far deeper than a thread's.
    fn evaluate(&mut self, aig: &mut Aig, target: Net) -> Result<Signal, Error> {
        let mut stack = vec![target];
        while let Some(&net) = stack.last() {
            if let Slot::Known(_) = self.slots[net as usize] {
                stack.pop();
                continue;
            }
            self.slots[net as usize] = match self.apply(aig, self.design.gates[net as usize]) {
                Ok(value) => Slot::Known(value),
                Err(needed) if matches!(self.slots[needed as usize], Slot::Waiting) => {
                    let module = &self.design.name;
                    return Err(Error::Refused(format!(
                        "the module {module} has a combinational loop"
                    )));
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

    fn known(&self, net: Net) -> Result<Signal, Net> {
        match self.slots[net as usize] {
            Slot::Known(value) => Ok(value),
            _ => Err(net),
        }
    }

    /// The gate's value, or the operand that must be evaluated first.
    fn apply(&self, aig: &mut Aig, gate: Gate) -> Result<Signal, Net> {
        Ok(match gate {
            Gate::Constant(level) => Signal::known(level.into()),
            Gate::Unknown { cause, chosen } => Signal::x(cause, chosen),
            Gate::Open { cause } => Signal::x(cause, false),
            Gate::Copy(a) => self.known(a)?,
            Gate::Not(a) => self.known(a)?.flip_if(true),
            Gate::And(a, b) | Gate::Or(a, b) => {
                let is_or = matches!(gate, Gate::Or(..));
                let a = self.known(a)?;
                if a.constant() == Some(is_or) {
                    return Ok(a);
                }
                Signal::and(aig, a.flip_if(is_or), self.known(b)?.flip_if(is_or)).flip_if(is_or)
            }
            Gate::Xor(a, b) => {
                let (a, b) = (self.known(a)?, self.known(b)?);
                let value = aig.xor(a.value, b.value);
                Signal::of(aig, value, &[(a, Literal::TRUE), (b, Literal::TRUE)])
            }
            Gate::Select(condition, if_set, if_clear) => {
                let condition = self.known(condition)?;
                match condition.constant() {
                    Some(is_set) => self.known(if is_set { if_set } else { if_clear })?,
                    None => {
                        Signal::select(aig, condition, self.known(if_set)?, self.known(if_clear)?)
                    }
                }
            }
            Gate::Guard(watched, passed) => match self.known(watched)? {
                watched if watched.is_known() => self.known(passed)?,
                watched if watched.unknown == Literal::TRUE => Signal::x(watched.cause, false),
                watched => {
                    let watched = Signal {
                        unintended: watched.unknown,
                        ..watched
                    };
                    let passed = self.known(passed)?;
                    Signal::of(
                        aig,
                        passed.value,
                        &[(watched, Literal::TRUE), (passed, Literal::TRUE)],
                    )
                }
            },
        })
    }
}
