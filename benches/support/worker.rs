//! A peer is a process of its own. For each line on its input it makes a proof, verifies it, and
//! prints a line of numbers, which starts with the milliseconds that the proving took.

use std::io::{BufRead, BufReader, Write};
use std::num::NonZero;
use std::process::{Child, ChildStdout, Command, Stdio};

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// How many rounds `scripts/bench` asks for. `cargo test --all-targets` and `cargo bench` start a
/// comparison too, and have not built its peers.
pub fn rounds() -> Outcome<Option<usize>> {
    let Ok(rounds) = std::env::var("KEYPROOF_BENCH_ROUNDS") else {
        eprintln!("The comparison with peers is run by scripts/bench.");
        return Ok(None);
    };
    Ok(Some(rounds.parse::<NonZero<usize>>()?.get()))
}

pub struct Worker {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(command: &[&str]) -> Outcome<Self> {
        let mut child = Command::new(command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{}: {error}; run scripts/bench", command[0]))?;
        let answers = BufReader::new(child.stdout.take().ok_or("no output")?);
        Ok(Self { child, answers })
    }

    pub fn ask<const N: usize>(&mut self) -> Outcome<[f64; N]> {
        writeln!(self.child.stdin.as_ref().ok_or("no input")?)?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        let numbers = answer.split_whitespace().map(str::parse);
        let numbers: Vec<f64> = numbers.collect::<Result<_, _>>()?;
        Ok(numbers.try_into().or(Err("a peer failed"))?)
    }
}

impl Drop for Worker {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
