//! Runs outside programs in a scratch folder, under a time limit.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use keyproof_gadgets::host::{self, Unfinished};
use tempfile::{NamedTempFile, TempDir};
use wait_timeout::ChildExt;

use super::Error;

/// A program that prints more than this is taken to be stuck in a loop.
const MAX_LOG_BYTES: u64 = 64 << 20;
const SHOWN_LINES: usize = 20;
const SHOWN_COLUMNS: usize = 300;

#[derive(Clone, Copy)]
pub struct Tool {
    pub program: &'static str,
    pub advice: &'static str,
}

impl Tool {
    pub fn missing(self) -> Error {
        let Self { program, advice } = self;
        Error::MissingTool { program, advice }
    }
}

macro_rules! packaged {
    ($program:literal, $apt:literal, $brew:literal) => {
        Tool {
            program: $program,
            advice: concat!(
                "run `apt-get install ",
                $apt,
                "` or `brew install ",
                $brew,
                "`"
            ),
        }
    };
}

pub const IVERILOG: Tool = packaged!("iverilog", "iverilog", "icarus-verilog");
pub const VVP: Tool = packaged!("vvp", "iverilog", "icarus-verilog");
pub const VERILATOR: Tool = packaged!("verilator", "verilator g++ make", "verilator");
pub const GHDL: Tool = packaged!("ghdl", "ghdl", "ghdl");
pub const YOSYS: Tool = packaged!("yosys", "yosys", "yosys");
pub const ABC: Tool = packaged!("yosys-abc", "yosys", "yosys");

/// A temporary folder, and the time that a program working in it may go without progress.
pub struct Scratch {
    folder: Unfinished<TempDir>,
    limit: Duration,
}

impl Scratch {
    pub fn new(limit: Duration) -> Result<Self, Error> {
        let parent = std::env::temp_dir();
        Ok(Self {
            folder: host::scratch_folder().map_err(Error::at(&parent))?,
            limit,
        })
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(
        &self,
        name: impl AsRef<Path>,
        content: impl AsRef<[u8]>,
    ) -> Result<PathBuf, Error> {
        let path = self.path(name);
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .and_then(|()| fs::write(&path, content))
            .map_err(Error::at(&path))?;
        Ok(path)
    }

    /// Reads a file, and removes it.
    pub fn take(&self, name: &str) -> Result<Vec<u8>, Error> {
        let path = self.path(name);
        fs::read(&path)
            .and_then(|bytes| fs::remove_file(&path).map(|()| bytes))
            .map_err(Error::at(&path))
    }

    pub fn job(&self, tool: Tool) -> Job<'_> {
        self.job_at(tool, tool.program)
    }

    /// A job whose executable is not the one that `tool` names, such as one that it built.
    pub fn job_at(&self, tool: Tool, executable: impl AsRef<OsStr>) -> Job<'_> {
        let mut command = Command::new(executable);
        command.current_dir(self.folder.path());
        Job {
            scratch: self,
            tool,
            command,
            progress: None,
            output: None,
        }
    }
}

/// One run of a program. Arguments go to it directly, never through a shell.
pub struct Job<'a> {
    scratch: &'a Scratch,
    tool: Tool,
    command: Command,
    progress: Option<PathBuf>,
    /// Where its standard output goes, if not to the log.
    output: Option<File>,
}

impl Job<'_> {
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.command.arg(argument);
        self
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    /// Runs where the user is, so that a core finds the files that it includes or loads.
    pub fn in_current_folder(mut self) -> Self {
        self.command.current_dir(".");
        self
    }

    /// Restarts the time limit whenever this file grows.
    pub fn watching(mut self, file: PathBuf) -> Self {
        self.progress = Some(file);
        self
    }

    /// Returns the program's standard output alone, however long it is.
    pub fn output(mut self) -> Result<Vec<u8>, Error> {
        let (scratch, name) = (self.scratch, "standard output");
        let path = scratch.path(name);
        self.output = Some(File::create(&path).map_err(Error::at(&path))?);
        self.run().and_then(|_| scratch.take(name))
    }

    /// Returns what the program printed, if it succeeded.
    pub fn run(mut self) -> Result<String, Error> {
        let program = self.tool.program;
        let folder = self.scratch.folder.path();
        let created = NamedTempFile::new_in(folder).and_then(|file| {
            let streams = (file.as_file().try_clone()?, file.as_file().try_clone()?);
            Ok((file.into_temp_path(), streams))
        });
        let (log_path, (log, errors)) = created.map_err(Error::at(folder))?;
        let output = self.output.take().unwrap_or(log);
        self.command
            .stdin(Stdio::null())
            .stdout(output)
            .stderr(errors);
        let mut child =
            host::uninterrupted(|| self.command.spawn()).map_err(|cause| match cause.kind() {
                ErrorKind::NotFound => self.tool.missing(),
                _ => Error::at(Path::new(program))(cause),
            })?;
        let status = self
            .wait(&mut child, &log_path)
            .inspect_err(|_| stop(&mut child))?;

        let mut bytes = Vec::new();
        File::open(&log_path)
            .and_then(|log| log.take(1 << 20).read_to_end(&mut bytes))
            .map_err(Error::at(&log_path))?;
        let printed = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        if status.success() {
            return Ok(printed);
        }
        let log = format!("{}({status})", excerpt(&printed));
        Err(Error::ToolFailed { program, log })
    }

    fn wait(&self, child: &mut Child, log: &Path) -> Result<ExitStatus, Error> {
        let program = self.tool.program;
        let size = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
        let (mut since, mut written) = (Instant::now(), 0);
        loop {
            let status = child.wait_timeout(Duration::from_millis(100));
            if let Some(status) = status.map_err(Error::at(Path::new(program)))? {
                return Ok(status);
            }
            let now_written = self.progress.as_deref().map_or(0, size);
            if now_written > written {
                (since, written) = (Instant::now(), now_written);
            }
            if since.elapsed() > self.scratch.limit {
                let seconds = self.scratch.limit.as_secs();
                return Err(Error::TimedOut { program, seconds });
            }
            if size(log) > MAX_LOG_BYTES {
                let log = format!("it printed over {} MB and was stopped", MAX_LOG_BYTES >> 20);
                return Err(Error::ToolFailed { program, log });
            }
        }
    }
}

/// Ends a child and the compilers that it started.
fn stop(child: &mut Child) {
    host::kill_descendants(child.id());
    // Each step fails only if the process has already gone.
    let _ = child.kill();
    let _ = child.wait();
}

/// The part of a log around its first error, with nothing that could drive a terminal.
pub fn excerpt(log: &str) -> String {
    let lines = log.lines().filter(|line| !line.trim().is_empty());
    let is_error = |line: &&str| line.to_ascii_lowercase().contains("error");
    let first_error = lines.clone().position(|line| is_error(&line));
    let skipped = first_error.map_or(0, |index| index.saturating_sub(SHOWN_LINES / 2));
    let show = |line: &str| format!("  {}\n", printable(line));
    lines.skip(skipped).take(SHOWN_LINES).map(show).collect()
}

pub fn printable(text: &str) -> String {
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    text.chars().take(SHOWN_COLUMNS).map(visible).collect()
}
