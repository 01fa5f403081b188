//! The description of a core. Each name and value is checked before it enters a testbench.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::str::FromStr;

use encoding_rs::Encoding;

use crate::equivalence::Error;
use crate::equivalence::compare::Direction;
use crate::equivalence::tool::Scratch;

const MAX_LATENCY: u32 = 10_000_000;
const MAX_SOURCE_BYTES: u64 = 256 << 20;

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

/// The names of a core's ports, parsed from `ROLE=NAME,...`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ports {
    /// The key.
    pub key: String,
    /// The plaintext.
    pub plaintext: String,
    /// The ciphertext.
    pub ciphertext: String,
    /// An input that is high for the first clock edge of each block.
    pub start: Option<String>,
    /// An input that is high for two edges before each block.
    pub reset: Option<String>,
    /// An input that is low for two edges before each block.
    pub reset_n: Option<String>,
    /// An output with the state after each round, the first round lowest.
    pub states: Option<String>,
    /// An output with the latest round's state, read after each edge at which `strobe` is high.
    pub state: Option<String>,
    /// An output that is high for one cycle after each round.
    pub strobe: Option<String>,
}

impl Default for Ports {
    fn default() -> Self {
        Self {
            key: "key".into(),
            plaintext: "plaintext".into(),
            ciphertext: "ciphertext".into(),
            start: None,
            reset: None,
            reset_n: None,
            states: None,
            state: None,
            strobe: None,
        }
    }
}

impl Ports {
    pub(crate) fn has_reset(&self) -> bool {
        self.reset.is_some() || self.reset_n.is_some()
    }
}

impl FromStr for Ports {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut ports = Self::default();
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (role, name) = pair.split_once('=').unwrap_or_default();
            let name = name.trim().to_owned();
            match role.trim().to_ascii_lowercase().as_str() {
                "key" => ports.key = name,
                "plaintext" => ports.plaintext = name,
                "ciphertext" => ports.ciphertext = name,
                "start" => ports.start = Some(name),
                "reset" => ports.reset = Some(name),
                "reset_n" => ports.reset_n = Some(name),
                "states" => ports.states = Some(name),
                "state" => ports.state = Some(name),
                "strobe" => ports.strobe = Some(name),
                _ => {
                    return Err(usage(format!(
                        "{pair:?} is not ROLE=NAME; the roles are key, plaintext, ciphertext, \
                         start, reset, reset_n, states, state and strobe"
                    )));
                }
            }
        }
        Ok(ports)
    }
}

/// A value for a parameter, a generic or a tied input, parsed from `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let not_a_pair = || usage(format!("{text:?} is not NAME=VALUE"));
        let (name, value) = text.split_once('=').ok_or_else(not_a_pair)?;
        let (name, value) = (name.trim(), value.trim());
        check_identifier(name)?;
        let made_of = |text: &str, others: &str| {
            !text.is_empty()
                && text
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || others.contains(c))
        };
        let quoted = value.strip_prefix('"').and_then(|v| v.strip_suffix('"'));
        let is_literal = made_of(value.strip_prefix('-').unwrap_or(value), "_'#");
        if !is_literal && !quoted.is_some_and(|text| made_of(text, "_-./ ")) {
            return Err(usage(format!(
                "the value of {name} must be one literal, such as 7, 8'h1b, true or \"fast\""
            )));
        }
        Ok(Self {
            name: name.to_owned(),
            value: value.to_owned(),
        })
    }
}

/// The timing of a clocked core.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The clock's port.
    pub port: String,
    /// The rising edges from the inputs to the output. The inputs are held throughout.
    pub latency: u32,
}

/// A hardware implementation of a cipher, in Verilog or VHDL.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Core {
    /// The sources, in any order. `.vhd` and `.vhdl` are VHDL, and the rest Verilog.
    pub files: Vec<PathBuf>,
    /// The top module or entity.
    pub top: String,
    /// The names of its ports.
    pub ports: Ports,
    /// Values for its parameters or generics.
    pub parameters: Vec<Setting>,
    /// Further inputs, each held at 0 or 1.
    pub ties: Vec<Setting>,
    /// Its timing, or `None` if it is combinational.
    pub clock: Option<Clock>,
    /// Whether the ciphertext is its input and the plaintext its output.
    pub decrypts: bool,
    /// A module of the core that is one S-box, to be proved on its own.
    pub sbox: Option<String>,
}

impl Core {
    /// A combinational core that encrypts, with ports `key`, `plaintext` and `ciphertext`.
    pub fn new(files: Vec<PathBuf>, top: &str) -> Self {
        Self {
            files,
            top: top.to_owned(),
            ports: Ports::default(),
            parameters: Vec::new(),
            ties: Vec::new(),
            clock: None,
            decrypts: false,
            sbox: None,
        }
    }

    pub(in crate::equivalence) fn direction(&self) -> Direction {
        match self.decrypts {
            true => Direction::Decrypt,
            false => Direction::Encrypt,
        }
    }

    pub(crate) fn input_and_output(&self) -> (&str, &str) {
        match self.decrypts {
            true => (&self.ports.ciphertext, &self.ports.plaintext),
            false => (&self.ports.plaintext, &self.ports.ciphertext),
        }
    }

    /// Each port that the testbench drives or reads, and the signal that it has there.
    pub(super) fn connections(&self) -> Vec<(&str, &'static str)> {
        let (input, output) = self.input_and_output();
        let ports = &self.ports;
        let optional = [
            (self.clock.as_ref().map(|clock| &clock.port), "clock"),
            (ports.start.as_ref(), "start"),
            (ports.reset.as_ref(), "reset"),
            (ports.reset_n.as_ref(), "reset_n"),
            (ports.states.as_ref(), "states"),
            (ports.state.as_ref(), "state"),
            (ports.strobe.as_ref(), "strobe"),
        ];
        let mut all = vec![
            (&*ports.key, "key"),
            (input, "data_in"),
            (output, "data_out"),
        ];
        all.extend(
            optional
                .iter()
                .filter_map(|&(port, signal)| Some((&**port?, signal))),
        );
        let level = |tie: &Setting| if tie.value == "1" { "high" } else { "low" };
        all.extend(self.ties.iter().map(|tie| (&*tie.name, level(tie))));
        all
    }

    pub(crate) fn is_vhdl(&self) -> bool {
        self.files.iter().any(|file| is_vhdl(file))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_identifier(&self.top)?;
        self.sbox.as_deref().map_or(Ok(()), check_identifier)?;
        let connections = self.connections();
        for (index, (port, _)) in connections.iter().enumerate() {
            check_identifier(port)?;
            if connections[..index].iter().any(|(other, _)| other == port) {
                return Err(usage(format!("the port {port} is given two roles")));
            }
        }
        let ports = &self.ports;
        let needs_clock = [&ports.start, &ports.reset, &ports.reset_n, &ports.strobe];
        let latency = self.clock.as_ref().map(|clock| clock.latency);
        if latency.is_some_and(|edges| !(1..=MAX_LATENCY).contains(&edges)) {
            return Err(usage(format!(
                "the latency is from 1 to {MAX_LATENCY} edges"
            )));
        }
        let problem = if self.files.is_empty() {
            "a core needs at least one file"
        } else if self.is_vhdl() && !self.files.iter().all(|file| is_vhdl(file)) {
            "a core is all Verilog or all VHDL (.vhd, .vhdl); these simulators cannot mix them"
        } else if self
            .ties
            .iter()
            .any(|tie| tie.value != "0" && tie.value != "1")
        {
            "an input is tied to 0 or 1"
        } else if latency.is_none() && needs_clock.iter().any(|port| port.is_some()) {
            "start, reset and strobe ports need --clock and --latency"
        } else if ports.state.is_some() != ports.strobe.is_some() {
            "the state and strobe ports go together"
        } else if ports.state.is_some() && ports.states.is_some() {
            "give either a states port, or state and strobe ports"
        } else if self.decrypts && (ports.state.is_some() || ports.states.is_some()) {
            "round states are compared only for a core that encrypts"
        } else {
            return Ok(());
        };
        Err(usage(problem))
    }

    /// Absolute paths, which no tool can take for options. The tools refuse a byte-order mark, so
    /// a file that has one is replaced by a copy in plain UTF-8.
    pub(in crate::equivalence) fn sources(&self, scratch: &Scratch) -> Result<Vec<PathBuf>, Error> {
        let source = |(index, file): (usize, &PathBuf)| {
            let metadata = fs::metadata(file).map_err(Error::at(file))?;
            if !metadata.is_file() || metadata.len() > MAX_SOURCE_BYTES {
                let limit = MAX_SOURCE_BYTES >> 20;
                return Err(usage(format!(
                    "{file:?} is not a file of at most {limit} MB"
                )));
            }
            let bytes = fs::read(file).map_err(Error::at(file))?;
            let Some((encoding, _)) = Encoding::for_bom(&bytes) else {
                return path::absolute(file).map_err(Error::at(file));
            };
            let copy = Path::new(&index.to_string()).join(file.file_name().unwrap_or_default());
            scratch.write(copy, encoding.decode(&bytes).0.as_bytes())
        };
        self.files.iter().enumerate().map(source).collect()
    }
}

fn is_vhdl(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("vhd") || extension.eq_ignore_ascii_case("vhdl")
}

fn check_identifier(name: &str) -> Result<(), Error> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Ok(());
    }
    Err(usage(format!(
        "{name:?} is not a name: use letters, digits and underscores"
    )))
}

fn usage(message: impl Into<String>) -> Error {
    Error::Usage(message.into())
}
