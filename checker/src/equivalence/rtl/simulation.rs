//! Runs cases through a core.
//!
//! A testbench reads a key and an input, in binary, from each line of `stimulus`. To `results` it
//! writes lines of a word and a value: `key` and `input` as the core's ports hold them, `state` or
//! `states` if the core exposes them, and last `output`.

use std::str::FromStr;
use std::time::Duration;

use keyproof_ciphers::{Cipher, Value};

use super::names::usage;
use super::{Core, verilog, vhdl};
use crate::equivalence::Error;
use crate::equivalence::cases::Case;
use crate::equivalence::compare::Observation;
use crate::equivalence::tool::{Job, Scratch, excerpt, printable};

pub const STIMULUS: &str = "stimulus";
pub const RESULTS: &str = "results";

/// A simulator for RTL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simulator {
    /// Icarus Verilog, the default for Verilog.
    Icarus,
    /// Verilator, which is slow to start and then much faster.
    Verilator,
    /// GHDL, for VHDL.
    Ghdl,
}

impl FromStr for Simulator {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "icarus" | "iverilog" => Ok(Self::Icarus),
            "verilator" => Ok(Self::Verilator),
            "ghdl" => Ok(Self::Ghdl),
            _ => Err(usage("the simulators are icarus, verilator and ghdl")),
        }
    }
}

/// The sizes that a core's ports must have.
#[derive(Clone, Copy)]
pub struct Widths {
    pub key: usize,
    pub block: usize,
    pub states: usize,
}

/// A core and its testbench, compiled and ready to run.
pub struct Simulation<'a> {
    core: &'a Core,
    widths: Widths,
    scratch: Scratch,
    program: Program,
}

enum Program {
    Icarus,
    Verilator,
    Ghdl(vhdl::Standard),
}

impl<'a> Simulation<'a> {
    pub fn compile(
        core: &'a Core,
        cipher: &Cipher,
        rounds: usize,
        simulator: Option<Simulator>,
        timeout: Duration,
    ) -> Result<Self, Error> {
        let block = cipher.block_domain().bits();
        let widths = Widths {
            key: cipher.key_domain().bits(),
            block,
            states: block * rounds.max(1),
        };
        let scratch = Scratch::new(timeout)?;
        let program = match (core.is_vhdl(), simulator) {
            (false, None | Some(Simulator::Icarus)) => {
                verilog::compile_with_icarus(core, widths, &scratch)?;
                Program::Icarus
            }
            (false, Some(Simulator::Verilator)) => {
                verilog::compile_with_verilator(core, widths, &scratch)?;
                Program::Verilator
            }
            (true, None | Some(Simulator::Ghdl)) => {
                Program::Ghdl(vhdl::compile(core, widths, &scratch)?)
            }
            _ => {
                let reason = "ghdl simulates VHDL (.vhd, .vhdl), and icarus and verilator Verilog";
                return Err(usage(reason));
            }
        };
        Ok(Self {
            core,
            widths,
            scratch,
            program,
        })
    }

    pub fn simulator(&self) -> &'static str {
        match self.program {
            Program::Icarus => "Icarus Verilog",
            Program::Verilator => "Verilator",
            Program::Ghdl(_) => "GHDL",
        }
    }

    pub fn run(&self, cases: &[Case]) -> Result<Vec<Observation>, Error> {
        let line = |case: &Case| {
            let input = self.core.direction().input_and_output(case).0;
            let key = binary(&case.key, self.widths.key);
            format!("{key} {}\n", binary(input, self.widths.block))
        };
        let scratch = &self.scratch;
        scratch.write(STIMULUS, cases.iter().map(line).collect::<String>())?;
        let (results, log) = match self.program {
            Program::Icarus => self.results_of(verilog::icarus_job(scratch))?,
            Program::Ghdl(standard) => self.results_of(vhdl::job(scratch, standard))?,
            Program::Verilator => self.results_with_any_unknowns()?,
        };
        let observations = self.parse(&results, cases)?;
        if observations.len() != cases.len() {
            let (done, all) = (observations.len(), cases.len());
            return Err(Error::ToolFailed {
                program: self.simulator(),
                log: format!(
                    "{}the simulation ended after {done} of {all} inputs",
                    excerpt(&log)
                ),
            });
        }
        Ok(observations)
    }

    fn results_of(&self, job: Job<'_>) -> Result<(String, String), Error> {
        let log = job.watching(self.scratch.write(RESULTS, "")?).run()?;
        let bytes = self.scratch.take(RESULTS)?;
        Ok((encoding_rs::UTF_8.decode(&bytes).0.into_owned(), log))
    }

    /// Verilator has no X. It runs with unknown bits as zeros, as ones and at random, and the
    /// results must not depend on which.
    fn results_with_any_unknowns(&self) -> Result<(String, String), Error> {
        let with = |filling| self.results_of(verilog::verilator_job(&self.scratch, filling));
        let first = with(0)?;
        if with(1)?.0 != first.0 || with(2)?.0 != first.0 {
            return Err(unknown_bits("the core's outputs depend on X or Z bits"));
        }
        Ok(first)
    }

    fn parse(&self, results: &str, cases: &[Case]) -> Result<Vec<Observation>, Error> {
        let Widths { key, block, states } = self.widths;
        let (input, output) = self.core.input_and_output();
        let ports = &self.core.ports;
        let mut observations = Vec::new();
        let mut current = Observation::default();
        for line in results.lines() {
            let (word, digits) = line.split_once(' ').unwrap_or_default();
            let read = |port: &str, width: usize| {
                let origin = cases
                    .get(observations.len())
                    .map_or("", |case| &case.origin);
                port_value(port, width, digits.trim(), origin)
            };
            match (word, &ports.state, &ports.states) {
                ("key", ..) => drop(read(&ports.key, key)?),
                ("input", ..) => drop(read(input, block)?),
                ("state", Some(port), _) => current.states.push(read(port, block)?),
                ("states", _, Some(port)) => {
                    let all = read(port, states)?;
                    let starts = (0..states).step_by(block);
                    current.states = starts.map(|start| all.slice(start, block)).collect();
                }
                ("output", ..) => {
                    current.output = read(output, block)?;
                    if ports.strobe.is_some() && current.states.is_empty() {
                        current.fault = Some("the strobe was never high".into());
                    }
                    observations.push(std::mem::take(&mut current));
                }
                _ => {
                    let line = printable(line);
                    return Err(Error::Core(format!("the testbench wrote {line:?}")));
                }
            }
        }
        Ok(observations)
    }
}

fn binary(value: &Value, width: usize) -> String {
    let digit = |index| if value.bit(index) { '1' } else { '0' };
    (0..width).rev().map(digit).collect()
}

/// Verilog pads or cuts a port of the wrong width in silence, so widths are checked here.
fn port_value(port: &str, width: usize, digits: &str, origin: &str) -> Result<Value, Error> {
    let bits = digits.as_bytes();
    if bits.len() != width {
        return Err(Error::wrong_width(port, bits.len(), width));
    }
    if let Some(index) = bits
        .iter()
        .rev()
        .position(|bit| !matches!(bit, b'0' | b'1'))
    {
        let level = char::from(bits[width - 1 - index]).to_ascii_uppercase();
        let place = format!("bit {index} of {port} is {level} on {origin}");
        return Err(unknown_bits(&place));
    }
    Ok(Value::from_bits(width, |index| {
        bits[width - 1 - index] == b'1'
    }))
}

fn unknown_bits(place: &str) -> Error {
    Error::Core(format!(
        "{place}; check that every input is driven (--port, --tie), and for a clocked core the \
         --clock, the --latency and the reset"
    ))
}
