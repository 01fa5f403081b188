//! Runs Yosys.

use std::ffi::OsStr;
use std::fmt::Write;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::text::{Checked, PARENT};
use super::{Aig, Error, Literal, Node, Request};
use crate::host;

/// Returns what Yosys printed. `folder` is its working folder.
pub fn run(arguments: &[&OsStr], folder: &Path, limit: Duration) -> Result<String, Error> {
    let scratch = host::scratch_folder()?;
    let log = scratch.path().join("log");
    let stream = File::create(&log)?;
    let mut command = Command::new("yosys");
    command
        .args(arguments)
        .current_dir(Path::new(".").join(folder))
        .stdin(Stdio::null())
        .stdout(stream.try_clone()?)
        .stderr(stream);
    let mut yosys =
        host::uninterrupted(|| command.spawn()).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::NoYosys,
            _ => error.into(),
        })?;
    let started = Instant::now();
    let status = loop {
        match yosys.try_wait()? {
            Some(status) => break status,
            None if started.elapsed() > limit => {
                host::kill_descendants(yosys.id());
                yosys.kill().and_then(|()| yosys.wait())?;
                return Err(Error::OutOfTime(limit));
            }
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    };
    let printed = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    match status.success() {
        true => Ok(printed),
        false => Err(Error::Yosys(printed)),
    }
}

/// The last errors and warnings of a log, as one line.
pub fn causes(log: &str) -> String {
    let is_cause = |line: &&str| line.contains("ERROR") || line.contains("Warning");
    let causes: Vec<_> = log.lines().filter(is_cause).collect();
    let last = &causes[causes.len().saturating_sub(3)..];
    last.join(" ").replace(char::is_control, " ")
}

/// The design as RTLIL, with its processes as they were written. It is tried as SystemVerilog, and
/// then as Verilog-2005, in which `bit` and `byte` are still names.
pub(super) fn elaborate(
    request: &Request<'_>,
    text: &str,
    checked: &Checked,
) -> Result<String, Error> {
    let scratch = host::scratch_folder()?;
    let [input, output] = ["design.v", "design.il"].map(|name| scratch.path().join(name));
    fs::write(&input, text)?;
    let attempt = |language: &str| {
        let frontend = format!("verilog -defer -noblackbox{language}");
        let script = format!("hierarchy -top {PARENT}");
        let options = ["-q", "-f", &frontend, "-p", &script, "-b", "rtlil", "-o"].map(OsStr::new);
        let files = [output.as_os_str(), input.as_os_str()];
        let arguments = [&options[..], &files].concat();
        run(&arguments, request.folder, request.time_limit)
    };
    match attempt(" -sv") {
        Err(Error::Yosys(log)) => {
            attempt("").map_err(|_| Error::Yosys(with_places(&log, &input, checked)))
        }
        other => other,
    }?;
    Ok(String::from_utf8_lossy(&fs::read(output)?).into_owned())
}

/// Turns each line number of the checked text into the user's own.
fn with_places(log: &str, input: &Path, checked: &Checked) -> String {
    let name = format!("{}:", input.display());
    let mut pieces = log.split(&name);
    let mut told = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let line = piece[..piece.len() - rest.len()].parse().unwrap_or(0);
        _ = match checked.place(line) {
            Some(place) => write!(told, "{place}{rest}"),
            None => write!(told, "{}", rest.trim_start_matches([':', ' '])),
        };
    }
    told
}

/// Values of the variables that make `goal` true, if there are any, from Yosys's own SAT solver.
pub fn satisfy(aig: &Aig, goal: Literal, limit: Duration) -> Result<Option<Vec<bool>>, Error> {
    if goal == Literal::FALSE {
        return Ok(None);
    }
    let count = aig.variable_count();
    let name = |bit: Literal| format!("{}n{}", if bit.is_negated() { "~" } else { "" }, bit.node());
    // The extra input keeps the port a vector whose value is printed in binary.
    let mut text = format!("module goal(input [{count}:0] x, output y); wire n0 = 0;\n");
    for index in aig.cone(&[goal]) {
        let value = match aig.node(index) {
            Node::Variable(number) => format!("x[{number}]"),
            Node::And(a, b) => format!("{} & {}", name(a), name(b)),
            Node::Xor(a, b) => format!("{} ^ {}", name(a), name(b)),
            Node::Select(s, a, b) => format!("{} ? {} : {}", name(s), name(a), name(b)),
        };
        _ = writeln!(text, "wire n{index} = {value};");
    }
    _ = writeln!(text, "assign y = {}; endmodule", name(goal));
    let scratch = host::scratch_folder()?;
    let file = scratch.path().join("goal.v");
    fs::write(&file, text)?;
    let script = OsStr::new("sat -prove y 0 -show x");
    let log = run(
        &[
            "-f".as_ref(),
            "verilog".as_ref(),
            "-p".as_ref(),
            script,
            file.as_ref(),
        ],
        scratch.path(),
        limit,
    )?;
    if log.contains("no model found: SUCCESS") {
        return Ok(None);
    }
    let row = log.lines().find(|line| line.trim().starts_with("\\x "));
    match row.and_then(|row| row.split_whitespace().last()) {
        Some(digits) => Ok(Some(digits.bytes().rev().map(|bit| bit == b'1').collect())),
        None => Err(Error::Yosys("ERROR: its solver gave no answer".into())),
    }
}
