//! Why a check could not be carried out.

use std::io;
use std::path::{Path, PathBuf};

use keyproof_gadgets::hdl;

use super::tool::{YOSYS, excerpt};

/// Why a check could not be carried out. None of these is ever a pass.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options contradict each other, or are past a limit.
    #[error("{0}")]
    Usage(String),
    /// A file could not be read or written.
    #[error("{path:?}: {cause}")]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file of test vectors is empty or malformed.
    #[error("{path:?}: {reason}")]
    #[non_exhaustive]
    Vectors {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A simulator, compiler or prover is not on the `PATH`.
    #[error("{program} is not installed; {advice}")]
    #[non_exhaustive]
    MissingTool {
        /// The program's name.
        program: &'static str,
        /// How to install it.
        advice: &'static str,
    },
    /// A tool refused its input, or stopped early.
    #[error("{program} failed:\n{log}")]
    #[non_exhaustive]
    ToolFailed {
        /// The program's name.
        program: &'static str,
        /// What it printed.
        log: String,
    },
    /// A tool made no progress, and was stopped.
    #[error("{program} made no progress in {seconds} s and was stopped; --timeout sets the limit")]
    #[non_exhaustive]
    TimedOut {
        /// The program's name.
        program: &'static str,
        /// The limit that it met.
        seconds: u64,
    },
    /// The core gave X or Z, has ports of the wrong width, or holds logic that has no model.
    #[error("{0}")]
    Core(String),
    /// A core was proved, and yet was wrong under a simulator on this input.
    #[error(
        "this is an error in the checker: it proved the core, and yet the simulator gave a wrong \
         answer on {0}. Do not rely on the proof, and please report it"
    )]
    Contradiction(String),
    /// A circuit could not be built or run.
    #[error(transparent)]
    Circuit(#[from] keyproof_gadgets::Error),
    /// A statement could not be built.
    #[error(transparent)]
    Statement(#[from] keyproof_provers::Error),
    /// The cipher refused a name or a value.
    #[error(transparent)]
    Cipher(#[from] keyproof_ciphers::Error),
}

impl From<hdl::Error> for Error {
    fn from(error: hdl::Error) -> Self {
        let program = YOSYS.program;
        match error {
            hdl::Error::Refused(reason) => Self::Core(reason),
            hdl::Error::NoYosys => YOSYS.missing(),
            hdl::Error::OutOfTime(limit) => Self::TimedOut {
                program,
                seconds: limit.as_secs(),
            },
            hdl::Error::Yosys(log) => Self::ToolFailed {
                program,
                log: excerpt(&log),
            },
            hdl::Error::Io(cause) => Self::at(Path::new(program))(cause),
        }
    }
}

impl Error {
    pub(super) fn unknown_bits(cause: &str) -> Self {
        Self::Core(format!("the core's output can be X or Z: {cause}"))
    }

    pub(super) fn no_port(name: &str) -> Self {
        Self::Core(format!(
            "the core has no port named {name}; name its ports with --port ROLE=NAME"
        ))
    }

    pub(super) fn wrong_width(port: &str, found: usize, width: usize) -> Self {
        Self::Core(format!(
            "the port {port} has {found} bits, and this cipher needs {width}"
        ))
    }

    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        move |cause| Self::File {
            path: path.to_owned(),
            cause,
        }
    }
}
