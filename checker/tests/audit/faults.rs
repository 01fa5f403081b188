//! Removes each constraint of a sound system in turn.

use std::collections::BTreeMap;

use keyproof_checker::audit::Verdict;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::cells::toy_cipher;
use crate::system::BN254;

#[derive(Debug, Default)]
struct Tally {
    planted: usize,
    caught: usize,
    located: usize,
    refuted: usize,
    missing_bit: usize,
}

#[test]
fn every_removed_constraint_is_caught_and_located() {
    let sound = toy_cipher(BN254, 6, &mut ChaCha20Rng::seed_from_u64(1));
    assert_eq!(sound.audit().verdict, Verdict::Proved);
    let mut tallies = BTreeMap::<_, Tally>::new();
    for index in 0..sound.constraints.len() {
        let mut faulty = sound.clone();
        let removed = faulty.constraints.remove(index);
        let report = faulty.audit();
        let is_named = |wire| report.suspects.iter().any(|suspect| suspect.wire == wire);
        let tally = tallies.entry(removed.kind).or_default();
        tally.planted += 1;
        tally.caught += usize::from(report.verdict != Verdict::Proved);
        tally.located += usize::from(removed.wires().any(is_named));
        tally.refuted += usize::from(report.verdict == Verdict::Refuted);
        tally.missing_bit +=
            usize::from(removed.wires().any(|wire| report.missing_bit == Some(wire)));
    }
    for (kind, tally) in &tallies {
        println!("{kind}: {tally:?}");
    }
    for (kind, tally) in &tallies {
        assert_eq!(
            (tally.caught, tally.located),
            (tally.planted, tally.planted),
            "{kind}"
        );
    }
}
