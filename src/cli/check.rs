use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use keyproof::checker::equivalence::{
    self, Clock, Core, Define, Error, Implementation, Options, Ports, Reversal, Setting, Simulator,
    VectorFile,
};
use keyproof::ciphers::Primitive;
use keyproof::provers::{Progress, Unit};

use super::args::{VersionArgs, stream, warn_about};
use super::{Failure, Outcome, Ui, escape};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  keyproof check
  keyproof check --cipher speedy --formal
  keyproof check --cipher aes-128 --rtl core.v --top core --port key=k,plaintext=din,ciphertext=dout
  keyproof check --cipher speedy-7-192 --rtl *.vhd --top SPEEDY_Top --clock clk --latency 2
  keyproof check --cipher aes-128 --formal --rtl *.v --top aes_core --clock clk --latency 100 \\
      --port plaintext=block,ciphertext=result,reset_n=reset_n,load=init,ready=ready,start=next,done=ready")]
pub struct Args {
    /// A cipher or permutation to check; repeat it for more [default: the main ones]
    #[arg(long)]
    cipher: Vec<Primitive>,
    /// Check all that `keyproof ciphers` names, which takes minutes
    #[arg(long, conflicts_with = "cipher")]
    all: bool,
    /// More known answers: JSON as in vectors/, or lines of key, plaintext and ciphertext
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = stream::input())]
    vectors: Vec<PathBuf>,
    /// How many random inputs to add
    #[arg(long, value_name = "N", default_value_t = Options::default().random)]
    random: usize,
    /// The seed of the random inputs
    #[arg(long, value_name = "N", default_value_t = Options::default().seed)]
    seed: u64,
    /// Also prove that the circuits and the RTL equal the netlist on all inputs; the RTL needs Yosys
    #[arg(long)]
    formal: bool,
    /// Also check the circom templates
    #[arg(long)]
    circom: bool,
    /// Check only these: software, netlist, r1cs, plonkish, circom, rtl, formal, vole
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    only: Vec<Implementation>,
    /// icarus, verilator or ghdl [default: icarus for Verilog, ghdl for VHDL]
    #[arg(long, value_name = "NAME")]
    simulator: Option<Simulator>,
    /// How long a tool may go without progress, and the solver may spend on one part of a proof
    #[arg(
        long,
        value_name = "SECONDS",
        default_value_t = Options::default().timeout.as_secs(),
        value_parser = clap::value_parser!(u64).range(1..),
    )]
    timeout: u64,
    #[command(flatten)]
    version: VersionArgs,
    #[command(flatten)]
    core: CoreArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Your own core")]
struct CoreArgs {
    /// Verilog or VHDL files to check in place of the RTL reference
    #[arg(
        long,
        value_name = "FILE",
        num_args = 1..,
        requires = "top",
        value_parser = stream::no_stream("each tool reads a core's files anew"),
    )]
    rtl: Vec<PathBuf>,
    /// The top module or entity
    #[arg(long, value_name = "NAME", requires = "rtl")]
    top: Option<String>,
    /// Port names. The roles are key, plaintext, ciphertext, start, done, load, ready, reset, reset_n,
    /// and for locating a difference either states, or state and strobe. For a key port that is
    /// wider than the key, key=NAME[HIGH:LOW] says which bits take it
    #[arg(long, value_name = "ROLE=NAME,...", requires = "rtl")]
    port: Vec<String>,
    /// A parameter or generic of the top
    #[arg(
        long,
        visible_alias = "generic",
        value_name = "NAME=VALUE",
        requires = "rtl"
    )]
    param: Vec<Setting>,
    /// Hold a further input at a number, such as 1, 0x1f or 3'b101
    #[arg(
        long,
        value_name = "NAME=VALUE",
        value_delimiter = ',',
        requires = "rtl"
    )]
    tie: Vec<Setting>,
    /// Reverse the order of the bits or the bytes on all data ports, or as in bytes:key,ciphertext
    #[arg(long, value_name = "bits|bytes[:PORT,...]", requires = "rtl")]
    reverse: Vec<Reversal>,
    /// A folder in which to look for Verilog's includes
    #[arg(long, value_name = "DIR", requires = "rtl")]
    include: Vec<PathBuf>,
    /// A Verilog macro
    #[arg(long, value_name = "NAME[=VALUE]", requires = "rtl")]
    define: Vec<Define>,
    /// The clock's port
    #[arg(long, value_name = "NAME", requires_all = ["rtl", "latency"])]
    clock: Option<String>,
    /// The rising edges from the inputs to the output; with done or ready, the most to wait for
    #[arg(long, value_name = "N", requires = "clock")]
    latency: Option<u32>,
    /// The core takes the ciphertext and gives the plaintext
    #[arg(long, requires = "rtl")]
    decrypt: bool,
    /// With --formal, also prove this module equal to the cipher's S-box
    #[arg(long, value_name = "MODULE", requires = "rtl")]
    sbox: Option<String>,
}

impl CoreArgs {
    fn core(self) -> Result<Option<Core>, Error> {
        let Some(top) = self.top else {
            return Ok(None);
        };
        let mut core = Core::new(self.rtl, &top);
        core.ports = self.port.join(",").parse::<Ports>()?;
        core.parameters = self.param;
        core.ties = self.tie;
        core.reversals = self.reverse;
        core.includes = self.include;
        core.defines = self.define;
        let timing = self.clock.zip(self.latency);
        core.clock = timing.map(|(port, latency)| Clock::new(&port, latency));
        core.decrypts = self.decrypt;
        core.sbox = self.sbox;
        Ok(Some(core))
    }
}

impl Args {
    fn options(self) -> Result<Options, Error> {
        let mut options = Options::default();
        options.ciphers = match self.all {
            true => Primitive::listed().chain(Primitive::further()).collect(),
            false => self.cipher,
        };
        if !self.only.is_empty() {
            options.implementations = self.only;
        }
        let formal = self.formal.then_some(Implementation::Formal);
        let circom = self.circom.then_some(Implementation::Circom);
        options
            .implementations
            .extend(formal.into_iter().chain(circom));
        let files = self.vectors.iter().map(VectorFile::read);
        options.vectors = files.collect::<Result<_, _>>()?;
        options.random = self.random;
        options.seed = self.seed;
        options.core = self.core.core()?;
        options.circuit_version = self.version.version();
        options.simulator = self.simulator;
        options.timeout = Duration::from_secs(self.timeout);
        Ok(options)
    }
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    args.cipher
        .iter()
        .filter_map(Primitive::cipher)
        .for_each(|cipher| warn_about(cipher, ui));
    ui.begin("checking", 1, Unit::Steps);
    let report = args
        .options()
        .and_then(|options| equivalence::check(&options));
    let report = report.map_err(|error| failure(error, ui))?;
    let json = serde_json::to_value(&report).map_err(Failure::usage)?;
    ui.report(report.to_string().lines(), json)?;
    match report.passed {
        true => Ok(()),
        false => Err(Failure::verdict(
            "an implementation differs, or is undecided",
        )),
    }
}

/// A failure is one line, so a tool's log goes before it.
fn failure(error: Error, ui: &Ui) -> Failure {
    let Error::ToolFailed { program, log, .. } = error else {
        return Failure::usage(error);
    };
    ui.warn(format!("from {program}:"));
    for line in log.lines() {
        _ = writeln!(io::stderr(), "{}", escape::line(line));
    }
    let first_error = log
        .lines()
        .find(|line| line.to_lowercase().contains("error"));
    let cause = first_error.or(log.lines().last()).unwrap_or_default();
    Failure::usage(format!("{program} failed: {}", cause.trim()))
}
