//! Runs cases through a core.
//!
//! A testbench reads a key and an input, in binary, from each line of `stimulus`. To `results` it
//! writes lines of a word and a value: `key`, `input` and each `tie` as the core's ports hold them,
//! `ready` and `done` once it has waited for them, `state` or `states` if the core exposes them, and
//! last `output`.

use std::str::FromStr;
use std::time::Duration;

use keyproof_ciphers::Cipher;

use super::names::usage;
use super::{Core, Role, bits_of, value_of, verilog, vhdl};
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
    /// How many bits the testbench drives. Verilog drops those that the port lacks.
    pub key_port: usize,
    pub block: usize,
    pub states: usize,
}

/// A core and its testbench, compiled and ready to run.
pub struct Simulation<'a> {
    core: &'a Core,
    widths: Widths,
    scratch: Scratch,
    program: Program,
    /// What is known to make the core give X.
    defect: Option<String>,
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
        let (key, mut defect) = (cipher.key_domain().bits(), None);
        let mut widths = Widths {
            key,
            key_port: core.widest_key_port(key),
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
                let standard;
                (standard, defect) = vhdl::compile(core, &mut widths, &scratch)?;
                Program::Ghdl(standard)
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
            defect,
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
        let (core, widths) = (self.core, self.widths);
        let line = |case: &Case| {
            let key = core.key_port(&bits_of(&case.key, widths.key), false, widths.key_port)?;
            let input = bits_of(core.direction().input_and_output(case).0, widths.block);
            let input = core.reordered(core.input_and_output_roles().0, &input);
            Ok(format!("{} {}\n", binary(&key), binary(&input)))
        };
        let scratch = &self.scratch;
        scratch.write(
            STIMULUS,
            cases.iter().map(line).collect::<Result<String, Error>>()?,
        )?;
        let (results, log) = match self.program {
            Program::Icarus => self.results_of(verilog::icarus_job(scratch))?,
            Program::Ghdl(standard) => self.results_of(vhdl::job(scratch, standard))?,
            Program::Verilator => self.results_with_any_unknowns()?,
        };
        let observations = self
            .parse(&results, cases)
            .map_err(|error| match &self.defect {
                Some(defect) => Error::Core(defect.clone()),
                None => error,
            })?;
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
        let (mut observations, mut current) = (Vec::new(), Observation::default());
        for line in results.lines() {
            let origin = cases
                .get(observations.len())
                .map_or("", |case| &case.origin);
            let (word, digits) = line.split_once(' ').unwrap_or_default();
            self.note(word, digits.trim(), origin, &mut current)?;
            if word == "output" {
                if self.core.ports.strobe.is_some() && current.states.is_empty() {
                    current
                        .fault
                        .get_or_insert("the strobe was never high".into());
                }
                observations.push(std::mem::take(&mut current));
            }
        }
        Ok(observations)
    }

    /// Adds one line of the results to what is seen of a case.
    fn note(
        &self,
        word: &str,
        digits: &str,
        origin: &str,
        seen: &mut Observation,
    ) -> Result<(), Error> {
        let Widths {
            key, block, states, ..
        } = self.widths;
        let (core, ports) = (self.core, &self.core.ports);
        let (input, output) = core.input_and_output();
        // A core that is late has failed already, and its output may well be X.
        let digits = if seen.fault.is_some() {
            digits.replace(|c| c != '1', "0")
        } else {
            digits.to_owned()
        };
        let read = |port: &str, width: usize| port_bits(port, width, &digits, origin);
        let value = |role, bits: &[bool]| value_of(&core.reordered(role, bits));
        let waited = if word == "ready" {
            &ports.ready
        } else {
            &ports.done
        };
        let tie = word
            .strip_prefix("tie")
            .and_then(|index| core.ties.get(index.parse::<usize>().ok()?));
        match (
            word,
            &ports.state,
            &ports.states,
            waited.as_ref().zip(core.clock.as_ref()),
        ) {
            ("key", ..) => {
                core.key_port(&vec![(); key], (), digits.len())?;
                read(&ports.key, digits.len())?;
            }
            ("input", ..) => drop(read(input, block)?),
            ("ready" | "done", .., Some((port, clock))) => {
                if read(port, 1)? == [false] {
                    seen.fault.get_or_insert(lateness(port, clock.latency));
                }
            }
            ("state", Some(port), ..) => seen.states.push(value(Role::States, &read(port, block)?)),
            ("states", _, Some(port), _) => {
                seen.states = read(port, states)?
                    .chunks(block)
                    .map(|state| value(Role::States, state))
                    .collect();
            }
            ("output", ..) => {
                seen.output = value(core.input_and_output_roles().1, &read(output, block)?)
            }
            _ => {
                let stray = || Error::Core(format!("the testbench wrote {:?}", printable(word)));
                tie.ok_or_else(stray)?.number_of_width(digits.len())?;
            }
        }
        Ok(())
    }
}

pub fn lateness(port: &str, latency: u32) -> String {
    format!("{port} was still low after {latency} edges; --latency sets how many to wait for")
}

/// The most significant bit first.
pub fn binary(bits: &[bool]) -> String {
    bits.iter()
        .rev()
        .map(|&bit| if bit { '1' } else { '0' })
        .collect()
}

/// Verilog pads or cuts a port of the wrong width in silence, so widths are checked here.
fn port_bits(port: &str, width: usize, digits: &str, origin: &str) -> Result<Vec<bool>, Error> {
    if digits.len() != width {
        return Err(Error::wrong_width(port, digits.len(), width));
    }
    let bit = |(index, digit): (usize, char)| match digit.to_ascii_uppercase() {
        '0' | '1' => Ok(digit == '1'),
        level => Err(unknown_bits(&format!(
            "bit {index} of {port} is {level} on {origin}"
        ))),
    };
    digits.chars().rev().enumerate().map(bit).collect()
}

fn unknown_bits(place: &str) -> Error {
    Error::Core(format!(
        "{place}; check that every input is driven (--port, --tie), and for a clocked core the \
         --clock, the --latency and the reset"
    ))
}
