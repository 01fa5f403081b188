//! Random modules and their mutants: each verdict against a simulation of every input.

use std::ops::Range;

use keyproof_checker::equivalence::Status;

use crate::probe::Probe;
use crate::random_module::module;

/// How many were proved, shown to differ, refused, and imported.
#[derive(Debug, Default)]
struct Tally {
    proved: u64,
    differs: u64,
    refused: u64,
    imported: u64,
}

/// Holds a module to a table, and returns what keyproof got wrong.
fn judge(
    probe: &Probe,
    simulated: &[Option<u8>],
    table: &[u8],
    tally: &mut Tally,
) -> Result<(), String> {
    let agrees = |x: usize| simulated[x] == Some(table[x]);
    match probe.prove(table) {
        Ok(finding) if finding.status == Status::Proved => {
            tally.proved += 1;
            if let Some(x) = (0..256).find(|&x| !agrees(x)) {
                return Err(format!(
                    "proved, and input {x:02x} gives {:?}",
                    simulated[x]
                ));
            }
        }
        Ok(finding) => {
            tally.differs += 1;
            let found = finding.difference.as_ref().ok_or(finding.to_string())?;
            let digit = |text: &str| usize::from_str_radix(text, 16).unwrap();
            if agrees(16 * digit(&found.input) + digit(found.key.as_ref().unwrap())) {
                return Err(format!("the counterexample is false: {finding}"));
            }
        }
        Err(error) if error.to_string().contains("probe.v:") => tally.refused += 1,
        Err(error) => return Err(format!("the refusal has no line: {error}")),
    }
    if let Ok(imported) = probe.import() {
        tally.imported += 1;
        let has_dont_cares = probe.0.contains("'bx");
        let is_right = |x: usize| simulated[x].map_or(has_dont_cares, |y| y == imported[x]);
        if let Some(x) = (0..256).find(|&x| !is_right(x)) {
            return Err(format!(
                "imported, and input {x:02x} gives {:?}",
                simulated[x]
            ));
        }
    }
    Ok(())
}

fn compare(seeds: Range<u64>) -> Tally {
    let (mut tally, mut failures, count) = (Tally::default(), Vec::new(), seeds.end - seeds.start);
    for seed in seeds {
        let mut table = None;
        for is_mutant in [false, true] {
            let probe = Probe(module(seed, is_mutant));
            let simulated = probe.simulate();
            let table = table
                .get_or_insert_with(|| Vec::from_iter(simulated.iter().map(|y| y.unwrap_or(0))));
            if let Err(failure) = judge(&probe, &simulated, table, &mut tally) {
                println!("seed {seed}: {failure}\n{}\n", probe.0);
                failures.push(seed);
            }
        }
    }
    println!("{tally:?}");
    assert!(failures.is_empty(), "the seeds {failures:?} failed");
    // Refusing everything would pass the rest.
    assert!(
        tally.proved >= count / 2 && tally.imported >= count / 4,
        "{tally:?}"
    );
    tally
}

#[test]
#[ignore = "second tier"]
fn verdicts_agree_with_simulation() {
    compare(0..4);
}

/// `KEYPROOF_MODULES` sets how many.
#[test]
#[ignore = "a sweep"]
fn many_more_verdicts_agree_with_simulation() {
    let end = std::env::var("KEYPROOF_MODULES").map_or(24, |count| count.parse().unwrap());
    let tally = compare(4..end);
    assert!(tally.differs > 0 && tally.refused > 0, "{tally:?}");
}
