//! A design as one flat list of gates. A cell with no known meaning is an error.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::shift::Shifter;
use super::yosys::{Bit, Cell, Hierarchy};
use crate::equivalence::Error;

/// The attribute on a wire that carries the state from one round into the next.
const ROUND_BOUNDARY: &str = "round_boundary";
const MAX_NETS: usize = 1 << 26;

pub type Net = u32;
pub const ZERO: Net = 0;
pub const ONE: Net = 1;

/// What drives a net.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gate {
    /// Nothing, or an X or a Z. A proof must hold whichever value it takes.
    Unknown,
    Input,
    Constant(bool),
    Copy(Net),
    Not(Net),
    And(Net, Net),
    Or(Net, Net),
    Xor(Net, Net),
    Select {
        condition: Net,
        if_set: Net,
        if_clear: Net,
    },
    Register {
        clock: Net,
        next: Net,
    },
}

pub struct Design {
    pub gates: Vec<Gate>,
    pub round_boundaries: HashSet<Net>,
    ports: BTreeMap<String, Vec<Net>>,
}

impl Design {
    pub fn flatten(hierarchy: &Hierarchy, top: &str) -> Result<Self, Error> {
        let mut design = Self {
            gates: vec![Gate::Constant(false), Gate::Constant(true)],
            round_boundaries: HashSet::new(),
            ports: BTreeMap::new(),
        };
        design.ports = design.instantiate(hierarchy, top)?;
        for (name, port) in &hierarchy.modules[top].ports {
            if port.direction == "input" {
                for net in design.ports[name].clone() {
                    design.drive(net, Gate::Input)?;
                }
            }
        }
        Ok(design)
    }

    /// A port's nets, least significant first.
    pub fn port(&self, name: &str) -> Result<&[Net], Error> {
        let missing = || Error::no_port(name);
        self.ports.get(name).map(Vec::as_slice).ok_or_else(missing)
    }

    pub fn port_of_width(&self, name: &str, width: usize) -> Result<&[Net], Error> {
        match self.port(name)? {
            nets if nets.len() == width => Ok(nets),
            nets => Err(Error::wrong_width(name, nets.len(), width)),
        }
    }

    /// The input and the output of a design that has one port of each kind.
    pub fn only_ports(&self) -> Option<(&[Net], &[Net])> {
        let is_input =
            |nets: &&Vec<Net>| nets.iter().all(|&n| self.gates[n as usize] == Gate::Input);
        let (inputs, outputs): (Vec<_>, Vec<_>) = self.ports.values().partition(is_input);
        match (&inputs[..], &outputs[..]) {
            (&[input], &[output]) => Some((input, output)),
            _ => None,
        }
    }

    /// The net at the start of a chain of copies.
    pub fn source(&self, net: Net) -> Net {
        let copied = |&net: &Net| match self.gates[net as usize] {
            Gate::Copy(from) => Some(from),
            _ => None,
        };
        let chain = std::iter::successors(Some(net), copied);
        chain.take(self.gates.len()).last().unwrap_or(net)
    }

    pub fn add(&mut self, gate: Gate) -> Net {
        self.gates.push(gate);
        self.gates.len() as Net - 1
    }

    fn drive(&mut self, net: Net, gate: Gate) -> Result<(), Error> {
        match std::mem::replace(&mut self.gates[net as usize], gate) {
            Gate::Unknown => Ok(()),
            _ => Err(Error::Core("a net of the core has two drivers".into())),
        }
    }

    /// Adds a copy of a module, and returns its ports.
    fn instantiate(
        &mut self,
        hierarchy: &Hierarchy,
        name: &str,
    ) -> Result<BTreeMap<String, Vec<Net>>, Error> {
        let module = hierarchy
            .modules
            .get(name)
            .ok_or_else(|| unknown_cell(name))?;
        let mut local = HashMap::new();
        for cell in module.cells.values() {
            if self.gates.len() > MAX_NETS {
                return Err(Error::Core(format!("the core has over {MAX_NETS} nets")));
            }
            let each = cell.connections.iter();
            let pins = each
                .map(|(pin, bits)| (&**pin, self.nets(&mut local, bits)))
                .collect();
            match hierarchy.modules.get(&cell.kind) {
                None => self.add_cell(cell, &pins)?,
                Some(inner) => {
                    for (port, inside) in self.instantiate(hierarchy, &cell.kind)? {
                        let outside = pins.get(&*port).map_or(&[][..], Vec::as_slice);
                        self.connect(&inner.ports[&port].direction, &inside, outside)?;
                    }
                }
            }
        }
        for wire in module.netnames.values() {
            if wire.attributes.contains_key(ROUND_BOUNDARY) {
                let nets = self.nets(&mut local, &wire.bits);
                self.round_boundaries.extend(nets);
            }
        }
        let each = module.ports.iter();
        Ok(each
            .map(|(name, port)| (name.clone(), self.nets(&mut local, &port.bits)))
            .collect())
    }

    fn nets(&mut self, local: &mut HashMap<u32, Net>, bits: &[Bit]) -> Vec<Net> {
        let net = |bit: &Bit| match *bit {
            Bit::Net(id) => *local.entry(id).or_insert_with(|| self.add(Gate::Unknown)),
            Bit::Level('0') => ZERO,
            Bit::Level('1') => ONE,
            Bit::Level(_) => self.add(Gate::Unknown),
        };
        bits.iter().map(net).collect()
    }

    fn connect(&mut self, direction: &str, inside: &[Net], outside: &[Net]) -> Result<(), Error> {
        inside
            .iter()
            .zip(outside)
            .try_for_each(|(&inner, &outer)| match direction {
                "input" => self.drive(inner, Gate::Copy(outer)),
                "output" => self.drive(outer, Gate::Copy(inner)),
                _ => Err(Error::Core("a proof cannot model an inout port".into())),
            })
    }

    fn add_cell(&mut self, cell: &Cell, pins: &HashMap<&str, Vec<Net>>) -> Result<(), Error> {
        let unknown = || unknown_cell(&cell.kind);
        let word = |pin: &str| pins.get(pin).ok_or_else(unknown);
        let bit = |pin: &str| word(pin)?.first().copied().ok_or_else(unknown);
        let gate = match cell.kind.as_str() {
            "$_BUF_" => Gate::Copy(bit("A")?),
            "$_NOT_" => Gate::Not(bit("A")?),
            "$_AND_" => Gate::And(bit("A")?, bit("B")?),
            "$_OR_" => Gate::Or(bit("A")?, bit("B")?),
            "$_XOR_" => Gate::Xor(bit("A")?, bit("B")?),
            "$_XNOR_" => Gate::Not(self.add(Gate::Xor(bit("A")?, bit("B")?))),
            "$_MUX_" => Gate::Select {
                condition: bit("S")?,
                if_set: bit("B")?,
                if_clear: bit("A")?,
            },
            "$_DFF_P_" => {
                let (clock, next) = (bit("C")?, bit("D")?);
                return self.drive(bit("Q")?, Gate::Register { clock, next });
            }
            "$and" => {
                let (a, b) = (word("A")?, word("B")?);
                let signed = cell.is_signed("A");
                let extended = |word: &[Net], index: usize| {
                    let sign = word.last().filter(|_| signed);
                    word.get(index).or(sign).copied().unwrap_or(ZERO)
                };
                let mut outputs = word("Y")?.iter().enumerate();
                return outputs.try_for_each(|(i, &y)| {
                    self.drive(y, Gate::And(extended(a, i), extended(b, i)))
                });
            }
            "$shl" | "$shr" | "$sshl" | "$sshr" | "$shift" | "$shiftx" => {
                let outputs = word("Y")?;
                let mut shifter = Shifter::new(cell, word("A")?, word("B")?, outputs.len())?;
                return outputs.iter().enumerate().try_for_each(|(index, &y)| {
                    let bit = shifter.output(self, index);
                    self.drive(y, Gate::Copy(bit))
                });
            }
            "$reduce_xor" => {
                for &padding in word("Y")?.iter().skip(1) {
                    self.drive(padding, Gate::Constant(false))?;
                }
                let terms = word("A")?.iter();
                Gate::Copy(terms.fold(ZERO, |sum, &term| self.add(Gate::Xor(sum, term))))
            }
            // These watch the logic and drive none of it. An assumption is not relied on.
            "$assert" | "$assume" | "$cover" | "$check" | "$print" => return Ok(()),
            _ => return Err(unknown()),
        };
        self.drive(bit("Y")?, gate)
    }
}

fn unknown_cell(kind: &str) -> Error {
    Error::Core(format!(
        "unknown cell {kind:?}; a proof takes only logic and registers on the rising edge"
    ))
}
