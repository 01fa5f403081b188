//! A design that runs from one clock edge to the next, on functions in place of values.

use keyproof_gadgets::hdl::{Aig, Design, Frame, Gate, Literal, Net, Signal};

use crate::equivalence::Error;

/// Nets, and what they hold.
pub type Inputs<'a> = Vec<(&'a [Net], Vec<Literal>)>;

/// An edge other than the clock's on which a block runs, such as that of an asynchronous reset.
struct Trigger {
    block: usize,
    /// An input or a register, and the level that the edge goes to.
    net: Net,
    level: bool,
    was_active: bool,
}

pub struct Machine<'a> {
    design: &'a Design,
    /// What is held for the whole run, and the control ports' levels now.
    held: Inputs<'a>,
    controls: Inputs<'a>,
    /// For each block, its registers' values. They start as X, so a proof holds whatever they are.
    registers: Vec<Option<Vec<Signal>>>,
    triggers: Vec<Trigger>,
    pub frame: Frame<'a>,
}

impl<'a> Machine<'a> {
    /// Without a clock, no register is ever set.
    pub fn new(
        design: &'a Design,
        aig: &mut Aig,
        held: Inputs<'a>,
        clock: Option<(&str, Net)>,
    ) -> Result<Self, Error> {
        let mut machine = Self {
            design,
            held,
            controls: Vec::new(),
            registers: vec![None; design.blocks.len()],
            triggers: Vec::new(),
            frame: Frame::new(design),
        };
        machine.settle(aig)?;
        let Some((name, clock)) = clock else {
            return Ok(machine);
        };
        for (number, block) in design.blocks.iter().enumerate() {
            let refuse = |problem: String| Err(Error::Core(format!("{}: {problem}", block.place)));
            let mut clock_edges = Vec::new();
            for &(net, rises) in &block.triggers {
                let (net, is_inverted) = machine.source(aig, net)?;
                let level = rises != is_inverted;
                if net == clock {
                    clock_edges.push(level);
                } else if matches!(design.gates[net as usize], Gate::Open { .. }) {
                    machine.triggers.push(Trigger {
                        block: number,
                        net,
                        level,
                        was_active: false,
                    });
                } else if machine.frame.get(aig, &[net])?[0].constant().is_none() {
                    return refuse(
                        "this block's clock or reset comes out of logic, which may glitch".into(),
                    );
                }
            }
            if clock_edges != [true] {
                return refuse(format!(
                    "a proof needs every register to be clocked by the rising edge of {name} itself"
                ));
            }
        }
        Ok(machine)
    }

    /// Follows a net back through inverters, and through gates that a held input keeps open.
    fn source(&mut self, aig: &mut Aig, net: Net) -> Result<(Net, bool), Error> {
        let (mut net, mut is_inverted) = self.design.source(net);
        loop {
            let mut level = |net| Ok::<_, Error>(self.frame.get(aig, &[net])?[0].constant());
            let passed = match self.design.gates[net as usize] {
                _ if level(net)?.is_some() => None,
                Gate::And(a, b) | Gate::Or(a, b) if level(a)?.is_some() => Some(b),
                Gate::And(a, b) | Gate::Or(a, b) if level(b)?.is_some() => Some(a),
                Gate::Select(choice, a, b) => {
                    level(choice)?.map(|is_set| if is_set { a } else { b })
                }
                _ => None,
            };
            let Some((next, flips)) = passed.map(|net| self.design.source(net)) else {
                return Ok((net, is_inverted));
            };
            (net, is_inverted) = (next, is_inverted != flips);
        }
    }

    pub fn set_controls(&mut self, aig: &mut Aig, controls: Inputs<'a>) -> Result<(), Error> {
        if controls != self.controls {
            self.controls = controls;
            self.settle(aig)?;
        }
        Ok(())
    }

    pub fn tick(&mut self, aig: &mut Aig) -> Result<(), Error> {
        for (block, values) in self.design.blocks.iter().zip(&mut self.registers) {
            let nets: Vec<_> = block
                .registers
                .iter()
                .map(|register| register.next)
                .collect();
            *values = Some(self.frame.get(aig, &nets)?);
        }
        self.settle(aig)
    }

    /// Starts a new instant. A block that may have run since the last one, on an edge other than
    /// the clock's, gets X in its registers. Its reset then sets them at the next clock edge.
    fn settle(&mut self, aig: &mut Aig) -> Result<(), Error> {
        loop {
            self.frame.clear();
            for (nets, values) in self.held.iter().chain(&self.controls) {
                self.frame.bind_word(nets, values);
            }
            for (block, values) in self.design.blocks.iter().zip(&self.registers) {
                for (register, &value) in block.registers.iter().zip(values.iter().flatten()) {
                    self.frame.bind(register.output, value);
                }
            }
            let mut is_settled = true;
            for trigger in &mut self.triggers {
                let level = self.frame.get(aig, &[trigger.net])?[0].constant();
                if !trigger.was_active && level != Some(!trigger.level) {
                    is_settled &= self.registers[trigger.block].take().is_none();
                }
                trigger.was_active = level == Some(trigger.level);
            }
            if is_settled {
                return Ok(());
            }
        }
    }
}
