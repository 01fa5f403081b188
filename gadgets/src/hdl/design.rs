//! A design as one flat list of gates.

use std::collections::HashMap;
use std::sync::Arc;

/// The number of a gate, and of what it drives.
pub type Net = u32;
pub const ZERO: Net = 0;
pub const ONE: Net = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    Constant(bool),
    /// An X, and the number of its cause. It is `chosen` if the source asks for it.
    Unknown {
        cause: u32,
        chosen: bool,
    },
    /// A bit of an input port or a register's output. Unless it is bound, it is an X.
    Open {
        cause: u32,
    },
    Copy(Net),
    Not(Net),
    And(Net, Net),
    Or(Net, Net),
    Xor(Net, Net),
    /// The second if the first is set, and else the third.
    Select(Net, Net, Net),
    /// The second, or X if the first is X. An `if`, a `case`, an index or a sum that meets an X
    /// gives a result that the other gates' rules would not cover.
    Guard(Net, Net),
}

impl Gate {
    /// The same gate on other operands.
    pub(super) fn map(self, mut net: impl FnMut(Net) -> Net) -> Self {
        match self {
            Self::Constant(_) | Self::Unknown { .. } | Self::Open { .. } => self,
            Self::Copy(a) => Self::Copy(net(a)),
            Self::Not(a) => Self::Not(net(a)),
            Self::And(a, b) => Self::And(net(a), net(b)),
            Self::Or(a, b) => Self::Or(net(a), net(b)),
            Self::Xor(a, b) => Self::Xor(net(a), net(b)),
            Self::Select(a, b, c) => Self::Select(net(a), net(b), net(c)),
            Self::Guard(a, b) => Self::Guard(net(a), net(b)),
        }
    }

    /// Calls `visit` on each operand.
    pub(super) fn operands(self, mut visit: impl FnMut(Net)) {
        self.map(|net| {
            visit(net);
            net
        });
    }
}

#[derive(Clone)]
pub struct Port {
    pub name: String,
    pub is_input: bool,
    /// Least significant first.
    pub nets: Vec<Net>,
}

#[derive(Clone, Copy)]
pub struct Register {
    pub output: Net,
    pub next: Net,
    /// Whether it is assigned with `=`, and so changes before other blocks have seen the edge.
    pub(super) is_blocking: bool,
}

/// An `always` block that runs on edges.
#[derive(Clone)]
pub struct Block {
    /// Its file and line.
    pub place: Arc<str>,
    /// A net, and whether the edge is the rising one.
    pub triggers: Vec<(Net, bool)>,
    pub registers: Vec<Register>,
    /// What it reads, other than its own registers.
    pub(super) inputs: Vec<Net>,
}

#[derive(Clone, Default)]
pub struct Design {
    pub(super) name: String,
    pub gates: Vec<Gate>,
    /// In the order of the port list.
    pub ports: Vec<Port>,
    pub blocks: Vec<Block>,
    pub(super) round_boundaries: Vec<Net>,
    /// Each with its file and line.
    pub(super) causes: Vec<Arc<str>>,
}

impl Design {
    pub fn port(&self, name: &str) -> Option<&Port> {
        self.ports.iter().find(|port| port.name == name)
    }

    pub fn cause(&self, number: u32) -> &str {
        &self.causes[number as usize]
    }

    /// The net at the start of a chain of copies and inverters, and whether it is inverted.
    pub fn source(&self, net: Net) -> (Net, bool) {
        let step = |&(net, is_inverted): &(Net, bool)| match self.gates[net as usize] {
            Gate::Copy(from) => Some((from, is_inverted)),
            Gate::Not(from) => Some((from, !is_inverted)),
            _ => None,
        };
        let chain = std::iter::successors(Some((net, false)), step);
        chain.take(self.gates.len()).last().unwrap_or((net, false))
    }

    pub(super) fn add(&mut self, gate: Gate) -> Net {
        self.gates.push(gate);
        self.gates.len() as Net - 1
    }

    /// Adds a copy of a module, and returns its ports.
    pub(super) fn embed(&mut self, inner: &Self) -> Vec<Port> {
        let (first, first_cause) = (self.gates.len() as Net, self.causes.len() as u32);
        self.gates.extend(inner.gates.iter().map(|gate| {
            let mut gate = gate.map(|net| first + net);
            if let Gate::Unknown { cause, .. } | Gate::Open { cause } = &mut gate {
                *cause += first_cause;
            }
            gate
        }));
        self.causes.extend_from_slice(&inner.causes);
        self.round_boundaries
            .extend(inner.round_boundaries.iter().map(|net| first + net));
        for mut block in inner.blocks.iter().cloned() {
            block.triggers.iter_mut().for_each(|(net, _)| *net += first);
            block.inputs.iter_mut().for_each(|net| *net += first);
            for register in &mut block.registers {
                register.output += first;
                register.next += first;
            }
            self.blocks.push(block);
        }
        let mut ports = inner.ports.clone();
        ports
            .iter_mut()
            .flat_map(|port| &mut port.nets)
            .for_each(|net| *net += first);
        ports
    }

    /// Whether the two are gate for gate the same, in all that their outputs depend on.
    pub(super) fn equals(&self, other: &Self) -> bool {
        self.outline() == other.outline()
    }

    /// The ports and the live gates, numbered in the order in which a walk from the ports meets them.
    fn outline(&self) -> (Vec<(&str, bool, usize)>, Vec<Gate>) {
        let mut registers = HashMap::new();
        for block in &self.blocks {
            registers.extend(block.registers.iter().map(|one| (one.output, (block, one))));
        }
        let (mut numbers, mut order) = (vec![None; self.gates.len()], Vec::new());
        let mut number = |net: Net, order: &mut Vec<Net>| {
            let (net, is_inverted) = self.source(net);
            let number = *numbers[net as usize].get_or_insert_with(|| {
                order.push(net);
                order.len() as Net
            });
            2 * number + Net::from(is_inverted)
        };
        let nets = self.ports.iter().flat_map(|port| &port.nets);
        let mut gates: Vec<_> = nets
            .map(|&net| Gate::Copy(number(net, &mut order)))
            .collect();
        let mut visited = 0;
        while let Some(&net) = order.get(visited) {
            visited += 1;
            gates.push(match self.gates[net as usize] {
                Gate::Unknown { .. } => Gate::Unknown {
                    cause: 0,
                    chosen: false,
                },
                Gate::Open { .. } => Gate::Open { cause: 0 },
                gate => gate.map(|net| number(net, &mut order)),
            });
            if let Some((block, register)) = registers.get(&net) {
                gates.push(Gate::Copy(number(register.next, &mut order)));
                for &(trigger, rises) in &block.triggers {
                    gates.push(Gate::And(number(trigger, &mut order), rises.into()));
                }
            }
        }
        let ports = self
            .ports
            .iter()
            .map(|port| (&*port.name, port.is_input, port.nets.len()));
        (ports.collect(), gates)
    }
}
