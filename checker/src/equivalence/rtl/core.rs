//! The description of a core.

use std::fs;
use std::path::{self, Path, PathBuf};

use encoding_rs::Encoding;
use keyproof_gadgets::hdl::Source;

use super::Reversal;
use super::names::{Define, Ports, Setting, check_identifier, usage};
use crate::equivalence::Error;
use crate::equivalence::compare::Direction;
use crate::equivalence::tool::Scratch;

const MAX_LATENCY: u32 = 10_000_000;
const MAX_SOURCE_BYTES: u64 = 256 << 20;

/// The timing of a clocked core.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The clock's port.
    pub port: String,
    /// The rising edges from the inputs to the output, or with a `done` port the most to wait for.
    /// The inputs are held throughout.
    pub latency: u32,
}

impl Clock {
    /// A clock on `port`, with the output read after `latency` rising edges.
    pub fn new(port: &str, latency: u32) -> Self {
        Self {
            port: port.to_owned(),
            latency,
        }
    }
}

/// A hardware implementation of a block cipher, in Verilog or VHDL.
///
/// This simulates one with Icarus Verilog:
///
/// ```
/// use keyproof_checker::equivalence::{Core, Implementation, Options, check, reference_verilog};
///
/// let cipher = "lowmc-16-16-4-3";
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("core.v");
/// std::fs::write(&file, reference_verilog(&cipher.parse()?)?)?;
///
/// let mut core = Core::new([file], "lowmc_16_16_4_3_reference");
/// core.ports.states = Some("states".into());
/// let mut options = Options::default();
/// options.ciphers = vec![cipher.parse()?];
/// options.implementations = vec![Implementation::Rtl];
/// options.core = Some(core);
/// assert!(check(&options)?.passed);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    /// Further inputs, each held at a number.
    pub ties: Vec<Setting>,
    /// The ports whose bits or bytes are in the opposite order.
    pub reversals: Vec<Reversal>,
    /// Where Verilog's includes are looked for, after the current folder.
    pub includes: Vec<PathBuf>,
    /// Verilog macros.
    pub defines: Vec<Define>,
    /// Its timing, or `None` if it is combinational.
    pub clock: Option<Clock>,
    /// Whether the ciphertext is its input and the plaintext its output.
    pub decrypts: bool,
    /// A module of the core that is one S-box, to be proved on its own.
    pub sbox: Option<String>,
}

impl Core {
    /// A combinational core that encrypts, with ports `key`, `plaintext` and `ciphertext`.
    pub fn new(files: impl IntoIterator<Item: Into<PathBuf>>, top: &str) -> Self {
        Self {
            files: files.into_iter().map(Into::into).collect(),
            top: top.to_owned(),
            ports: Ports::default(),
            parameters: Vec::new(),
            ties: Vec::new(),
            reversals: Vec::new(),
            includes: Vec::new(),
            defines: Vec::new(),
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

    /// Each port that has a role, and its signal in the testbench.
    pub(super) fn connections(&self) -> Vec<(&str, &'static str)> {
        let (input, output) = self.input_and_output();
        let ports = &self.ports;
        let optional = [
            (self.clock.as_ref().map(|clock| &clock.port), "clock"),
            (ports.start.as_ref(), "start"),
            (ports.load.as_ref(), "load"),
            (ports.done.as_ref(), "done"),
            (
                ports.ready.as_ref().filter(|_| ports.ready != ports.done),
                "ready",
            ),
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
        all
    }

    /// The testbench's signal for the `ready` port.
    pub(super) fn ready_signal(&self) -> &'static str {
        if self.ports.ready == self.ports.done {
            "done"
        } else {
            "ready"
        }
    }

    /// Each port that the testbench connects.
    pub(super) fn port_names(&self) -> Vec<&str> {
        let with_roles = self.connections().into_iter().map(|(port, _)| port);
        with_roles
            .chain(self.ties.iter().map(|tie| &*tie.name))
            .collect()
    }

    /// Those that were given, and then the folder of each file.
    pub(super) fn include_folders(&self) -> Vec<PathBuf> {
        let own = self
            .files
            .iter()
            .filter_map(|file| Some(file.parent()?.to_owned()));
        self.includes.iter().cloned().chain(own).collect()
    }

    pub(crate) fn is_vhdl(&self) -> bool {
        self.files.iter().any(|file| is_vhdl(file))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_identifier(&self.top)?;
        self.sbox.as_deref().map_or(Ok(()), check_identifier)?;
        self.ties
            .iter()
            .try_for_each(|tie| tie.number().map(drop))?;
        if let Some(folder) = self.includes.iter().find(|folder| !folder.is_dir()) {
            return Err(usage(format!("{folder:?} is not a folder")));
        }
        let names = self.port_names();
        for (index, port) in names.iter().enumerate() {
            check_identifier(port)?;
            if names[..index].contains(port) {
                return Err(usage(format!("the port {port} is given two roles")));
            }
        }
        let ports = &self.ports;
        let needs_clock = [
            &ports.start,
            &ports.done,
            &ports.ready,
            &ports.reset,
            &ports.reset_n,
            &ports.strobe,
        ];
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
        } else if self.is_vhdl() && !(self.includes.is_empty() && self.defines.is_empty()) {
            "--include and --define are for Verilog"
        } else if ports.load.is_some() && ports.ready.is_none() {
            "a load port needs a ready port, which says when the key is loaded"
        } else if latency.is_none() && needs_clock.iter().any(|port| port.is_some()) {
            "start, done, ready, reset and strobe ports need --clock and --latency"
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
            let bytes = read(file)?;
            let Some((encoding, _)) = Encoding::for_bom(&bytes) else {
                return path::absolute(file).map_err(Error::at(file));
            };
            let copy = Path::new(&index.to_string()).join(file.file_name().unwrap_or_default());
            scratch.write(copy, encoding.decode(&bytes).0.as_bytes())
        };
        self.files.iter().enumerate().map(source).collect()
    }

    pub(super) fn texts(&self) -> Result<Vec<Source>, Error> {
        let source = |file: &PathBuf| {
            let text = encoding_rs::UTF_8.decode(&read(file)?).0.into_owned();
            Ok(Source {
                name: file.display().to_string(),
                text,
            })
        };
        self.files.iter().map(source).collect()
    }
}

fn read(file: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(file).map_err(Error::at(file))?;
    if !metadata.is_file() || metadata.len() > MAX_SOURCE_BYTES {
        let limit = MAX_SOURCE_BYTES >> 20;
        return Err(usage(format!(
            "{file:?} is not a file of at most {limit} MiB"
        )));
    }
    fs::read(file).map_err(Error::at(file))
}

fn is_vhdl(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("vhd") || extension.eq_ignore_ascii_case("vhdl")
}
