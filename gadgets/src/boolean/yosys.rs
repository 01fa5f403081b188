//! A combinational Verilog module, read through Yosys.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::{Circuit, MAX_GATES, MAX_PORT_BITS};
use crate::Error;
use crate::netlist::Bit;

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// No step maps to a gate library, which would rewrite the XORs as ANDs.
const PASSES: &str = "proc; flatten; opt_clean; check -assert; memory -nordff; opt -full; \
                      techmap; opt -full; check -assert";

impl Circuit {
    /// Reads a combinational Verilog or SystemVerilog module, with the `yosys` on `PATH`.
    ///
    /// Inputs and outputs keep the order of the port list. `folder` is where includes are found.
    /// Without `top`, Yosys takes the module at the head of the deepest hierarchy.
    pub fn from_verilog(source: &str, folder: &Path, top: Option<&str>) -> Result<Self, Error> {
        let design = synthesise(source, folder, top)?;
        let modules = design["modules"].as_object().into_iter().flatten();
        let mut tops = modules.filter(|(_, module)| !module["attributes"]["top"].is_null());
        let (_, module) = tops
            .next()
            .ok_or_else(|| refusal("the file has no module with a body"))?;
        Translation::run(module)
    }
}

fn refusal(problem: impl Into<String>) -> Error {
    Error::Verilog(problem.into())
}

fn synthesise(source: &str, folder: &Path, top: Option<&str>) -> Result<Json, Error> {
    let is_plain = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let choice = match top {
        None => "-auto-top".to_owned(),
        Some(name) if is_plain(name) => format!("-top {name}"),
        Some(name) => return Err(refusal(format!("{name:?} is not a plain module name"))),
    };
    let failed = |error: std::io::Error| refusal(format!("Yosys could not be run: {error}"));
    // The source is copied so that no name of the user's reaches Yosys's command language.
    let scratch = tempfile::tempdir().map_err(failed)?;
    let [input, output, log] = ["design.sv", "design.json", "log"].map(|f| scratch.path().join(f));
    fs::write(&input, source.trim_start_matches('\u{feff}')).map_err(failed)?;
    let mut yosys = Command::new("yosys")
        .args([
            "-q",
            "-p",
            &format!("hierarchy -check {choice}; {PASSES}"),
            "-o",
        ])
        .args([&output, &input])
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log).map_err(failed)?)
        .spawn()
        .map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                refusal("reading Verilog needs Yosys, and `yosys` is not on PATH")
            }
            _ => failed(error),
        })?;
    let started = Instant::now();
    let status = loop {
        match yosys.try_wait().map_err(failed)? {
            Some(status) => break status,
            None if started.elapsed() > TIME_LIMIT => {
                yosys.kill().and_then(|()| yosys.wait()).map_err(failed)?;
                return Err(refusal(format!(
                    "Yosys took over {} s",
                    TIME_LIMIT.as_secs()
                )));
            }
            None => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    if !status.success() {
        let log = fs::read(&log).map_err(failed)?;
        let log = String::from_utf8_lossy(&log).replace(&format!("{}:", input.display()), "line ");
        let causes = log
            .lines()
            .filter(|line| line.contains("ERROR") || line.contains("Warning"));
        let mut causes: Vec<String> = causes
            .rev()
            .take(3)
            .map(|line| line.replace(char::is_control, " "))
            .collect();
        causes.reverse();
        return Err(refusal(format!(
            "Yosys refused the design: {}",
            causes.join(" ")
        )));
    }
    serde_json::from_slice(&fs::read(&output).map_err(failed)?)
        .map_err(|error| refusal(format!("Yosys wrote no netlist: {error}")))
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
