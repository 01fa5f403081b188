//! A mutation fuzzer for every parser, through the public API.
//!
//! Each test cuts some good files into fields. It puts each boundary value in each field, and then
//! makes 256 seeded mutants. No parser may panic, and each test says what must hold of a file that
//! is accepted. For a long run:
//!
//! ```sh
//! PROPTEST_CASES=20000 PROPTEST_RNG_SEED=7 cargo test --release --workspace --test fuzz
//! ```

#[path = "../../provers/tests/provers/folder.rs"]
mod folder;
mod foreign;
#[path = "../../provers/tests/provers/handwritten.rs"]
mod handwritten;
mod mutation;
mod other_files;
mod proofs;
mod sample;
mod sealed;
mod setups;
mod text;
mod windows;

use folder::Folder;
use std::cell::Cell;

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use sample::Sample;

fn runner() -> TestRunner {
    let mut config = Config {
        failure_persistence: None,
        ..Config::default()
    };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    TestRunner::new(config)
}

/// `check` gets a sample's number and a mutant of it, and says whether the mutant was accepted.
fn fuzz(samples: &[Sample], check: impl Fn(usize, &[u8]) -> bool) {
    let refused = Cell::new(0);
    let accepts = |number, sample: &Sample| {
        let mutant = ShownOnPanic(sample.to_bytes());
        let accepted = check(number, &mutant.0);
        refused.set(refused.get() + usize::from(!accepted));
        accepted
    };
    for (number, sample) in samples.iter().enumerate() {
        assert!(accepts(number, sample), "sample {number} is refused");
        mutation::sweep(sample).for_each(|mutant| _ = accepts(number, &mutant));
    }
    let plans = (0..samples.len(), vec(mutation::any(), 1..4));
    let outcome = runner().run(&plans, |(number, mutations)| {
        let mut mutant = samples[number].clone();
        for mutation in &mutations {
            mutation.apply(&mut mutant, samples);
        }
        accepts(number, &mutant);
        Ok(())
    });
    outcome.unwrap();
    assert!(refused.get() > 0, "no mutant was refused");
}

/// Salts, setups and proofs differ from run to run, so the seed alone does not give a mutant back.
struct ShownOnPanic(Vec<u8>);

impl Drop for ShownOnPanic {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the mutant: {}", hex::encode(&self.0));
        }
    }
}

/// The value, or nothing if the refusal lays the fault on the file.
#[track_caller]
fn unless_malformed<T>(result: Result<T, keyproof::provers::Error>) -> Option<T> {
    use keyproof::provers::Error::{Malformed, Newer};
    match result {
        Ok(value) => Some(value),
        Err(Malformed { .. } | Newer(_)) => None,
        Err(other) => panic!("the refusal does not blame the file: {other}"),
    }
}
