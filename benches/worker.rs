//! A peer is a process that takes a curve and a folder, which holds `circuit.r1cs`, `witness.wtns`
//! and our `pk`. For each line on its input it makes a proof, verifies it, and prints the
//! milliseconds that the proving took.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use keyproof::provers::groth16::Curve;

use crate::Outcome;

/// Each peer's name and command, as `scripts/bench` builds it.
pub const PEERS: [(&str, &[&str]); 3] = [
    (
        "ark-groth16",
        &["target/bench/arkworks/release/peer-arkworks"],
    ),
    ("gnark", &["target/bench/peer-gnark"]),
    (
        "snarkjs",
        &["node_modules/.bin/tsx", "benches/peers/snarkjs.ts"],
    ),
];

pub struct Worker {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(command: &[&str], curve: Curve, folder: &Path) -> Outcome<Self> {
        let mut child = Command::new(command[0])
            .args(&command[1..])
            .args([curve.to_string().as_ref(), folder])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{}: {error}; run scripts/bench", command[0]))?;
        let answers = BufReader::new(child.stdout.take().ok_or("no output")?);
        Ok(Self { child, answers })
    }

    pub fn prove(&mut self) -> Outcome<f64> {
        writeln!(self.child.stdin.as_ref().ok_or("no input")?)?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        Ok(answer.trim().parse().map_err(|_| "a peer failed")?)
    }
}

impl Drop for Worker {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
