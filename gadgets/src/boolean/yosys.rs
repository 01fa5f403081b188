//! A combinational Verilog module, read through Yosys.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::time::Duration;

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value as Json;

use super::{Circuit, Evaluator, MAX_GATES, MAX_PORT_BITS};
use crate::hdl::{self, Aig, Design, Frame, Literal, Request, Signal, Source, yosys};
use crate::netlist::Bit;
use crate::{Error, host};

const TIME_LIMIT: Duration = Duration::from_secs(600);
const MAX_EXHAUSTED_BITS: usize = 16;
/// Of 64 inputs each.
const RANDOM_BATCHES: u64 = 64;

/// No step maps to a gate library, which would rewrite the XORs as ANDs. Proofs and setups are bound
/// to the gates that these give, so they must not change. The last maps only a `$mux` that `opt`
/// has made anew.
const PASSES: &str = "proc; flatten; opt_clean; check -assert; memory -nordff; opt -full; \
                      techmap; opt -full; check -assert; techmap";

impl Circuit {
    /// Reads a combinational Verilog or SystemVerilog module, with the `yosys` on `PATH`.
    ///
    /// Inputs and outputs keep the order of the port list. `folder` is where includes are found.
    /// Without `top`, Yosys takes the module at the head of the deepest hierarchy.
    pub fn from_verilog(source: &str, folder: &Path, top: Option<&str>) -> Result<Self, Error> {
        let is_plain = |name: &&str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        if let Some(name) = top.filter(|name| !is_plain(name)) {
            return Err(refusal(format!("{name:?} is not a plain module name")));
        }
        let synthesised = synthesise(source, folder, top);
        let modules = synthesised
            .iter()
            .filter_map(|design| design["modules"].as_object());
        let chosen = modules
            .flatten()
            .find(|(_, module)| !module["attributes"]["top"].is_null());

        // The reader's refusals come first, since they name a line.
        let library = hdl::read(&Request {
            sources: &[Source {
                name: String::new(),
                text: source.into(),
            }],
            folder,
            includes: &[],
            defines: &[],
            top: top.or(chosen.map(|(name, _)| &**name)),
            parameters: "",
            waits_to_settle: true,
            time_limit: TIME_LIMIT,
        });
        let meaning = Meaning::of(library.map_err(refusal)?.top()).map_err(refusal)?;
        let circuit = match (chosen, &synthesised) {
            (Some((_, module)), _) => Translation::run(module)?,
            (None, Err(error)) => return Err(refusal(error)),
            (None, Ok(_)) => return Err(refusal("the file has no module with a body")),
        };
        meaning.compare(&circuit)?;
        Ok(circuit)
    }
}

fn refusal(problem: impl ToString) -> Error {
    Error::Verilog(problem.to_string())
}

fn synthesise(source: &str, folder: &Path, top: Option<&str>) -> Result<Json, hdl::Error> {
    let choice = top.map_or("-auto-top".into(), |name| format!("-top {name}"));
    // The source is copied so that no name of the user's reaches Yosys's command language.
    let scratch = host::scratch_folder()?;
    let [input, output] = ["design.sv", "design.json"].map(|name| scratch.path().join(name));
    fs::write(&input, source.trim_start_matches('\u{feff}'))?;
    let script = format!("hierarchy -check {choice}; {PASSES}");
    let options = ["-q", "-p", &script, "-o"].map(OsStr::new);
    let files = [output.as_os_str(), input.as_os_str()];
    yosys::run(&[&options[..], &files].concat(), folder, TIME_LIMIT).map_err(
        |error| match error {
            hdl::Error::Yosys(log) => {
                hdl::Error::Yosys(log.replace(&format!("{}:", input.display()), "line "))
            }
            other => other,
        },
    )?;
    serde_json::from_slice(&fs::read(&output)?)
        .map_err(|error| hdl::Error::Refused(format!("Yosys wrote no netlist: {error}")))
}

/// What a simulator makes of a module: its outputs, as functions of its inputs.
struct Meaning {
    aig: Aig,
    inputs: Vec<Vec<Literal>>,
    outputs: Vec<Signal>,
}

impl Meaning {
    fn on(design: &Design, mut input: impl FnMut(&mut Aig) -> Literal) -> Result<Self, hdl::Error> {
        let (mut aig, mut frame) = (Aig::default(), Frame::new(design));
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for port in &design.ports {
            if port.is_input {
                let word: Vec<_> = port.nets.iter().map(|_| input(&mut aig)).collect();
                frame.bind_word(&port.nets, &word);
                inputs.push(word);
            } else {
                outputs.extend(&port.nets);
            }
        }
        let outputs = frame.get(&mut aig, &outputs)?;
        Ok(Self {
            aig,
            inputs,
            outputs,
        })
    }

    /// Refuses a module with an output that is X on any input, other than a don't-care.
    fn of(design: &Design) -> Result<Self, hdl::Error> {
        let mut meaning = Self::on(design, Aig::variable)?;
        let ever = meaning
            .aig
            .any(meaning.outputs.iter().map(|bit| bit.unintended));
        let Some(values) = yosys::satisfy(&meaning.aig, ever, TIME_LIMIT)? else {
            return Ok(meaning);
        };
        let mut values = values.into_iter();
        let replayed = Self::on(design, |_| values.next().unwrap_or(false).into())?;
        let is_undefined = |bit: &&Signal| bit.unintended != Literal::FALSE;
        let bit = replayed
            .outputs
            .iter()
            .chain(&meaning.outputs)
            .find(is_undefined);
        let cause = bit.map_or("", |bit| design.cause(bit.cause));
        Err(hdl::Error::Refused(format!(
            "{cause}, and an output depends on that"
        )))
    }

    /// A last line of defence: the gates that Yosys synthesised must agree, on every input if there
    /// are few, and else on random ones.
    fn compare(mut self, circuit: &Circuit) -> Result<(), Error> {
        let synthesised = circuit
            .run(&mut Graph(&mut self.aig), &self.inputs)?
            .concat();
        let mut differs = Literal::FALSE;
        for (ours, theirs) in self.outputs.iter().zip(synthesised) {
            let unequal = self.aig.xor(ours.value, theirs);
            let wrong = self.aig.and(unequal, !ours.unknown);
            differs = self.aig.or(differs, wrong);
        }
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let bits = self.aig.variable_count();
        let mut batches = match bits <= MAX_EXHAUSTED_BITS {
            true => 0..1 << bits.saturating_sub(6),
            false => 0..RANDOM_BATCHES,
        };
        let is_wrong = |batch: u64| {
            let values = self.aig.simulate(|bit| match bits <= MAX_EXHAUSTED_BITS {
                true => (0..64).fold(0, |lanes, lane| {
                    lanes | ((64 * batch + lane) >> bit & 1) << lane
                }),
                false => random.next_u64(),
            });
            differs.lanes(&values) != 0
        };
        match batches.any(is_wrong) {
            true => Err(refusal(
                "Yosys's gates for this module differ from what a simulator computes",
            )),
            false => Ok(()),
        }
    }
}

/// Adds a circuit's gates to a graph.
struct Graph<'a>(&'a mut Aig);

impl Evaluator for Graph<'_> {
    type Bit = Literal;

    fn constant(&mut self, value: bool) -> Literal {
        value.into()
    }

    fn xor(&mut self, left: &Literal, right: &Literal) -> Literal {
        self.0.xor(*left, *right)
    }

    fn and(&mut self, left: &Literal, right: &Literal) -> Literal {
        self.0.and(*left, *right)
    }
}

/// Yosys numbers each net, and writes a constant as a string.
struct Translation<'a> {
    circuit: Circuit,
    nets: HashMap<u64, Bit>,
    /// The type and the operands of the cell that drives each net.
    drivers: HashMap<u64, (&'a str, Vec<&'a Json>)>,
}

impl<'a> Translation<'a> {
    fn run(module: &'a Json) -> Result<Circuit, Error> {
        let members = |name: &str| module[name].as_object().into_iter().flatten();
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (name, port) in members("ports") {
            match (port["direction"].as_str(), port["bits"].as_array()) {
                (Some("input"), Some(bits)) => inputs.push(bits),
                (Some("output"), Some(bits)) => outputs.push(bits),
                _ => {
                    return Err(refusal(format!(
                        "port {name:?} is neither an input nor an output"
                    )));
                }
            }
        }
        for ports in [&inputs, &outputs] {
            if !(1..=MAX_PORT_BITS).contains(&ports.iter().map(|bits| bits.len()).sum()) {
                return Err(refusal(format!(
                    "the module needs 1 to {MAX_PORT_BITS} bits of inputs, and of outputs"
                )));
            }
        }
        let numbers = inputs.iter().copied().flatten().map(Json::as_u64);
        let mut translation = Self {
            circuit: Circuit::new(&inputs.iter().map(|bits| bits.len()).collect::<Vec<_>>()),
            nets: numbers
                .zip(1..)
                .filter_map(|(net, wire)| Some((net?, Bit::at(wire))))
                .collect(),
            drivers: HashMap::new(),
        };
        for (_, cell) in members("cells") {
            translation.note(cell)?;
        }
        for bits in outputs {
            let bits = bits
                .iter()
                .map(|net| translation.build(net))
                .collect::<Result<_, _>>()?;
            translation.circuit.output(bits);
        }
        Ok(translation.circuit.simplified())
    }

    fn note(&mut self, cell: &'a Json) -> Result<(), Error> {
        let kind = cell["type"].as_str().unwrap_or_default();
        let pins: &[&str] = match kind {
            "$_BUF_" | "$_NOT_" => &["A"],
            "$_AND_" | "$_OR_" | "$_XOR_" | "$_XNOR_" => &["A", "B"],
            "$_MUX_" => &["A", "B", "S"],
            // These describe or watch the logic, and drive none of it.
            "$scopeinfo" | "$print" | "$check" | "$assert" | "$assume" | "$cover" => return Ok(()),
            _ if ["FF", "LATCH", "$_SR_", "$mem"]
                .iter()
                .any(|part| kind.contains(part)) =>
            {
                return Err(refusal(format!(
                    "the module is not combinational: it holds state in a {kind:?} cell"
                )));
            }
            _ => return Err(refusal(format!("the module has an unknown cell, {kind:?}"))),
        };
        let net = |pin: &str| &cell["connections"][pin][0];
        if let Some(driven) = net("Y").as_u64() {
            self.drivers
                .insert(driven, (kind, pins.iter().map(|pin| net(pin)).collect()));
        }
        Ok(())
    }

    fn known(&self, net: &Json) -> Option<Bit> {
        match net.as_str() {
            Some("0") => Some(Bit::ZERO),
            Some("1") => Some(Bit::ONE),
            _ => self.nets.get(&net.as_u64()?).copied(),
        }
    }

    /// Makes the gates behind a net, with a stack of its own since paths can be very long.
    fn build(&mut self, root: &'a Json) -> Result<Bit, Error> {
        let (mut path, mut entered) = (vec![root], HashSet::new());
        loop {
            if let Some(bit) = self.known(root) {
                return Ok(bit);
            }
            let number = path.last().and_then(|net| net.as_u64());
            let Some((&number, (kind, operands))) =
                number.and_then(|n| self.drivers.get_key_value(&n))
            else {
                return Err(refusal(
                    "an output depends on an undriven or undefined (x or z) bit",
                ));
            };
            if let Some(&waiting) = operands.iter().find(|net| self.known(net).is_none()) {
                if !entered.insert(waiting.as_u64()) {
                    return Err(refusal("the module has a combinational loop"));
                }
                path.push(waiting);
                continue;
            }
            let bits: Vec<Bit> = operands.iter().filter_map(|net| self.known(net)).collect();
            self.nets
                .insert(number, cell(&mut self.circuit, kind, &bits));
            path.pop();
            if self.circuit.gates.len() > MAX_GATES {
                return Err(Error::TooLarge(format!("it has over {MAX_GATES} gates")));
            }
        }
    }
}

fn cell(circuit: &mut Circuit, kind: &str, operands: &[Bit]) -> Bit {
    match (kind, operands) {
        (_, &[a]) => a.flip_if(kind == "$_NOT_"),
        ("$_AND_", &[a, b]) => circuit.and(a, b),
        ("$_OR_", &[a, b]) => !circuit.and(!a, !b),
        (_, &[a, b]) => circuit.xor(a, b).flip_if(kind == "$_XNOR_"),
        (_, &[a, b, select]) => {
            let difference = circuit.xor(a, b);
            let change = circuit.and(select, difference);
            circuit.xor(a, change)
        }
        _ => unreachable!("a cell has one to three operands"),
    }
}
