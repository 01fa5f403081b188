//! Turns Yosys's modules into gates.

mod cells;
mod memory;
mod process;
mod shift;
mod switch;
mod words;

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use super::design::{Design, Gate, Net, ONE, Port, ZERO};
use super::rtlil::{Bit, Cell, Module, Modules, Settings, Wire};
use super::text::{Checked, OUTSIDE, PARENT, ROUND_BOUNDARY};
use super::{Error, Library, Place};

const MAX_NETS: usize = 1 << 26;
const MAX_NESTING: usize = 200;
/// What a wire's bit is until something drives it.
const UNDRIVEN: Gate = Gate::Open { cause: u32::MAX };
const UNDEFINED: &str = "a value here is undefined: an x, a z, a bit out of range or a variable \
                         that is not yet set";

pub fn library(modules: &Modules<'_>, checked: &Checked) -> Result<Library, Error> {
    let parent = modules.get(&*format!("\\{PARENT}"));
    let top = parent
        .and_then(|parent| parent.cells.first())
        .map_or("", |cell| cell.kind);
    if !modules.contains_key(top) {
        return Err(missing(top, checked, None));
    }
    let mut lowered = BTreeMap::new();
    lower(top, modules, checked, &mut lowered, 0)?;
    Ok(Library {
        top: top.to_owned(),
        modules: lowered,
    })
}

/// A module's name in the source, from the one that its parameters gave it.
fn own_name(name: &str) -> &str {
    name.split('\\').nth(1).unwrap_or(name)
}

/// A wire's name in the source. That of a function's variable has the call's place before it.
fn shown(name: &str) -> &str {
    match name.contains("$func$") {
        true => name.rsplit('.').next().unwrap_or(name),
        false => &name[1..],
    }
}

fn missing(module: &str, checked: &Checked, place: Option<&Place>) -> Error {
    let problem = format!("there is no module named {}", own_name(module));
    Error::Refused(match (checked.refused.get(own_name(module)), place) {
        (Some(refusal), _) => refusal.clone(),
        (None, Some(place)) => place.says(problem),
        (None, None) => problem,
    })
}

/// Lowers a module, after those that it uses.
fn lower(
    name: &str,
    modules: &Modules<'_>,
    checked: &Checked,
    lowered: &mut BTreeMap<String, Design>,
    depth: usize,
) -> Result<(), Error> {
    if depth > MAX_NESTING {
        return Err(Error::Refused(format!(
            "the module {} contains itself",
            own_name(name)
        )));
    }
    let module = &modules[name];
    for cell in module
        .cells
        .iter()
        .filter(|cell| modules.contains_key(cell.kind))
    {
        if !lowered.contains_key(cell.kind) {
            lower(cell.kind, modules, checked, lowered, depth + 1)?;
        }
    }
    let design = Builder::new(own_name(name), module, checked)?.build(lowered)?;
    lowered.insert(name.to_owned(), design);
    Ok(())
}

struct Builder<'a> {
    module: &'a Module<'a>,
    checked: &'a Checked,
    design: Design,
    /// The net of each wire's first bit.
    wires: Vec<Net>,
    memories: HashMap<&'a str, memory::Memory>,
    /// The cell that drives each wire that has no name in the source.
    temporaries: HashMap<u32, usize>,
    made: HashMap<Gate, Net>,
    causes: HashMap<String, u32>,
    /// The place of what is being lowered.
    place: Place,
    /// The bits that it must not leave as they were, those that it must not read at all, and the X
    /// that it gets for each.
    latches: HashMap<Bit, Net>,
    stale: HashMap<Bit, Net>,
}

impl<'a> Builder<'a> {
    fn new(name: &str, module: &'a Module<'a>, checked: &'a Checked) -> Result<Self, Error> {
        let mut builder = Self {
            module,
            checked,
            design: Design {
                name: name.to_owned(),
                gates: vec![Gate::Constant(false), Gate::Constant(true)],
                ..Design::default()
            },
            wires: Vec::new(),
            memories: HashMap::new(),
            temporaries: HashMap::new(),
            made: HashMap::new(),
            causes: HashMap::new(),
            place: Place::default(),
            latches: HashMap::new(),
            stale: HashMap::new(),
        };
        builder.locate(&module.attributes);
        for wire in &module.wires {
            let first = builder.reserve(wire.width())?;
            builder.wires.push(first);
        }
        for (number, cell) in module.cells.iter().enumerate() {
            let output = cell.pin(if cell.kind.starts_with("$memrd") {
                "DATA"
            } else {
                "Y"
            });
            if let Some(&Bit::Wire(wire, _)) = output.first()
                && module.wires[wire as usize].name.starts_with('$')
            {
                builder.temporaries.insert(wire, number);
            }
        }
        Ok(builder)
    }

    fn build(mut self, lowered: &BTreeMap<String, Design>) -> Result<Design, Error> {
        let module = self.module;
        self.ports();
        for [driven, driver] in &module.connections {
            if let Some(&Bit::Wire(wire, _)) = driven.first() {
                self.locate(&module.wires[wire as usize].attributes);
            }
            let nets = self.read(driver);
            self.drive(driven, &nets)?;
        }
        let first_values = self.first_values()?;
        self.declare_memories(&first_values)?;
        let mut is_lowered = vec![false; module.cells.len()];
        let lists = self.processes(&first_values, &mut is_lowered)?;
        for (cell, _) in module
            .cells
            .iter()
            .zip(is_lowered)
            .filter(|(_, done)| !done)
        {
            self.locate_cell(cell);
            match lowered.get(cell.kind) {
                Some(inner) => self.instance(cell, inner)?,
                None => self.cell(cell)?,
            }
        }
        for (net, value) in first_values {
            if self.design.gates[net as usize] == UNDRIVEN {
                self.design.gates[net as usize] = Gate::Copy(value);
            }
        }
        lists.iter().try_for_each(|list| self.check_list(list))?;
        for (wire, first) in module.wires.iter().zip(self.wires.clone()) {
            self.finish(wire, first..first + wire.width() as Net);
        }
        Ok(self.design)
    }

    fn ports(&mut self) {
        let mut ports = BTreeMap::new();
        for (wire, first) in self.module.wires.iter().zip(self.wires.clone()) {
            let (name, nets) = (
                wire.name[1..].to_owned(),
                first..first + wire.width() as Net,
            );
            let (input, output) = (wire.option("input"), wire.option("output"));
            if input.is_some() {
                self.locate(&wire.attributes);
                let cause = self.cause(format_args!("the input `{name}` is not driven"));
                self.design.gates[first as usize..nets.end as usize].fill(Gate::Open { cause });
            }
            if let Some(position) = input.or(output) {
                ports.insert(
                    position,
                    Port {
                        name,
                        is_input: input.is_some(),
                        nets: nets.collect(),
                    },
                );
            }
        }
        self.design.ports = ports.into_values().collect();
    }

    fn finish(&mut self, wire: &Wire<'_>, nets: std::ops::Range<Net>) {
        if wire.attributes.get(ROUND_BOUNDARY).is_some() {
            self.design.round_boundaries.extend(nets.clone());
        }
        let gates = nets.start as usize..nets.end as usize;
        if self.design.gates[gates.clone()].contains(&UNDRIVEN) {
            self.locate(&wire.attributes);
            let (name, module) = (shown(wire.name), self.design.name.clone());
            let cause = self.cause(match name.strip_suffix(OUTSIDE) {
                Some(array) => format!("an index of `{array}` is out of range"),
                None => format!("`{name}` has no driver in {module}"),
            });
            let undriven = self.design.gates[gates]
                .iter_mut()
                .filter(|gate| **gate == UNDRIVEN);
            undriven.for_each(|gate| {
                *gate = Gate::Unknown {
                    cause,
                    chosen: false,
                }
            });
        }
    }

    fn instance(&mut self, cell: &Cell<'_>, inner: &Design) -> Result<(), Error> {
        self.check_room(inner.gates.len())?;
        let ports = self.design.embed(inner);
        for (name, bits) in cell.pins.iter().filter(|(_, bits)| !bits.is_empty()) {
            let port = ports
                .iter()
                .find(|port| port.name == *name && port.nets.len() == bits.len());
            let module = &inner.name;
            let problem = || {
                self.place
                    .refuse(format_args!("{module} has no port {name} of this width"))
            };
            let port = port.ok_or_else(problem)?;
            if port.is_input {
                for (&inside, outside) in port.nets.iter().zip(self.read(bits)) {
                    self.design.gates[inside as usize] = Gate::Copy(outside);
                }
            } else {
                self.drive(bits, &port.nets)?;
            }
        }
        Ok(())
    }

    /// Moves on to a thing's line, if Yosys knows it.
    fn locate(&mut self, attributes: &Settings<'_>) {
        if let Some(place) = self.checked.place(attributes.line()) {
            self.place = place.clone();
        }
    }

    /// Yosys 0.23 knows no line for some cells. That of a signal which they read is the next best.
    fn locate_cell(&mut self, cell: &Cell<'_>) {
        for pin in ["B", "A"] {
            if let Some(&Bit::Wire(wire, _)) = cell.pin(pin).first() {
                self.locate(&self.module.wires[wire as usize].attributes);
            }
        }
        self.locate(&cell.attributes);
    }

    fn check_room(&self, nets: usize) -> Result<(), Error> {
        match self.design.gates.len().saturating_add(nets) > MAX_NETS {
            true => Err(self
                .place
                .refuse(format_args!("the design has over {MAX_NETS} nets"))),
            false => Ok(()),
        }
    }

    /// Adds undriven nets, and returns the first.
    fn reserve(&mut self, count: usize) -> Result<Net, Error> {
        self.check_room(count)?;
        let first = self.design.gates.len();
        self.design.gates.resize(first + count, UNDRIVEN);
        Ok(first as Net)
    }

    fn cause(&mut self, problem: impl Display) -> u32 {
        let causes = &mut self.design.causes;
        *self
            .causes
            .entry(self.place.says(problem))
            .or_insert_with_key(|text| {
                causes.push(text.as_str().into());
                causes.len() as u32 - 1
            })
    }

    /// An X that comes from the current place.
    fn unknown(&mut self, problem: impl Display) -> Net {
        let cause = self.cause(problem);
        self.shared(Gate::Unknown {
            cause,
            chosen: false,
        })
    }

    fn shared(&mut self, gate: Gate) -> Net {
        *self
            .made
            .entry(gate)
            .or_insert_with(|| self.design.add(gate))
    }

    fn wire_name(&self, bit: Bit) -> &'a str {
        match bit {
            Bit::Wire(wire, _) => self.module.wires[wire as usize].name,
            _ => "",
        }
    }

    /// The net of a wire's bit.
    fn net(&self, bit: Bit) -> Option<Net> {
        match bit {
            Bit::Wire(wire, index) => Some(self.wires[wire as usize] + index),
            _ => None,
        }
    }

    fn read(&mut self, bits: &[Bit]) -> Vec<Net> {
        let mut undefined = None;
        let net = |&bit: &Bit| match (bit, self.net(bit)) {
            (Bit::Level(true), _) => ONE,
            (Bit::Level(false), _) => ZERO,
            (_, Some(net)) => self.stale.get(&bit).copied().unwrap_or(net),
            (_, None) => *undefined.get_or_insert_with(|| {
                let (cause, chosen) = (self.cause(UNDEFINED), self.checked.has_dont_cares);
                self.shared(Gate::Unknown { cause, chosen })
            }),
        };
        bits.iter().map(net).collect()
    }

    fn two_drivers(&self, bit: Bit) -> String {
        match self.wire_name(bit).strip_prefix('\\') {
            Some(name) => format!("`{name}` has two drivers"),
            None => "a net has two drivers".into(),
        }
    }

    fn set(&mut self, bit: Bit, gate: Gate) -> Result<Net, Error> {
        match self
            .net(bit)
            .filter(|&net| self.design.gates[net as usize] == UNDRIVEN)
        {
            Some(net) => {
                self.design.gates[net as usize] = gate;
                Ok(net)
            }
            None => Err(self.place.refuse(self.two_drivers(bit))),
        }
    }

    fn drive(&mut self, bits: &[Bit], nets: &[Net]) -> Result<(), Error> {
        let mut pairs = bits.iter().zip(nets);
        pairs.try_for_each(|(&bit, &net)| self.set(bit, Gate::Copy(net)).map(drop))
    }
}
