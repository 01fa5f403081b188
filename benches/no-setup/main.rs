//! Proves knowledge of the key behind one block, with no setup, in turns with FAEST and Picnic.
//! Run `scripts/bench no-setup`.

#[path = "../support/worker.rs"]
mod worker;

use std::time::Instant;

use keyproof::ciphers::Cipher;
use keyproof::provers::{KeyFile, Proof, Prover, System, Verifier};
use serde_json::json;

use worker::{Outcome, Worker};

const PEER: &str = "target/bench/no-setup/release/peer-no-setup";
/// The proofs in each turn, after one that warms the processor's caches.
const TURN: usize = 10;

/// The milliseconds of proving and of verifying, and the proof's bytes.
type Measure = [f64; 3];

/// By the calls that the command makes, with the proof going through its file's bytes. The first
/// in a process also compiles the circuit.
fn ours(cipher: &Cipher) -> Outcome<Measure> {
    let (key, plaintext) = (KeyFile::generate(cipher), 7.into());
    let key = key.user_key()?;
    let ciphertext = cipher.with_key(key)?.encrypt(&plaintext)?;
    let start = Instant::now();
    let proof = (Prover::new().system(System::Vole)).block(cipher, key, &plaintext)?;
    let bytes = proof.to_bytes();
    let proved = start.elapsed();
    let verifier = Verifier::new().cipher(cipher).plaintext(plaintext);
    (verifier.ciphertext(ciphertext)).verify(&Proof::from_bytes(&bytes)?)?;
    let [prove, verify] = [proved, start.elapsed() - proved].map(|time| time.as_secs_f64() * 1e3);
    Ok([prove, verify, bytes.len() as f64])
}

fn turn(measures: &mut Vec<Measure>, mut once: impl FnMut() -> Outcome<Measure>) -> Outcome {
    once()?;
    (0..TURN).try_for_each(|_| once().map(|measure| measures.push(measure)))
}

fn median(measures: &mut [Measure], column: usize) -> f64 {
    measures.sort_by(|left, right| left[column].total_cmp(&right[column]));
    measures[measures.len() / 2][column]
}

fn main() -> Outcome {
    let Some(rounds) = worker::rounds()? else {
        return Ok(());
    };
    let mut rows = Vec::new();
    for (circuit, peer) in [("aes-128", "faest"), ("lowmc-128-128-10-20", "picnic")] {
        let (cipher, mut worker) = (circuit.parse()?, Worker::start(&[PEER, peer])?);
        let (mut own, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..rounds {
            turn(&mut own, || ours(&cipher))?;
            turn(&mut theirs, || worker.ask())?;
        }
        for (prover, mut measures) in [("keyproof-vole", own), (peer, theirs)] {
            let [prove, verify, bytes] = [0, 1, 2].map(|column| median(&mut measures, column));
            eprintln!("{circuit:20} {prover:14} {prove:7.2} ms {verify:7.2} ms {bytes:6} B");
            rows.push(json!({
                "circuit": circuit, "prover": prover,
                "prove_ms": prove, "verify_ms": verify, "proof_bytes": bytes as u64,
            }));
        }
    }
    let text = format!("{:#}\n", json!(rows));
    Ok(std::fs::write("target/bench/no-setup.json", text)?)
}
