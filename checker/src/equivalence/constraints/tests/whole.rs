//! The circuits as they ship, with no time spent on sampling them or on their RTL.

use std::time::Instant;

use keyproof_ciphers::{Field, Primitive};
use keyproof_provers::{CircuitVersion, Statement, StatementKind};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::equivalence::Implementation::{Plonkish, R1cs};
use crate::equivalence::{Status, circuits};

fn assert_proved(name: &str) {
    let statement = match name.parse().unwrap() {
        Primitive::Permutation(permutation) => Statement::permutation(permutation),
        row => match row.cipher() {
            Some(cipher) => Statement::new(StatementKind::Block, cipher).unwrap(),
            None => Statement::aead(5, 21).unwrap(),
        },
    };
    let field: Option<Field> = statement.cipher().and_then(|cipher| cipher.field());
    // Version 2 differs from version 1 in the R1CS alone.
    let lowerings = [circuits::r1cs, circuits::r1cs, circuits::plonkish];
    let columns = [(R1cs, 1), (R1cs, 2), (Plonkish, 1)];
    for ((column, version), lower) in columns.into_iter().zip(lowerings) {
        let start = Instant::now();
        let version = CircuitVersion::new(version).unwrap();
        let statement = statement.clone().with_circuit_version(version);
        let circuits = lower(&statement, field).unwrap();
        if circuits.is_empty() {
            assert!(column == Plonkish && field.is_some_and(|own| own != Field::Pallas));
            continue;
        }
        let finding = circuits::prove(column, &statement, &circuits).unwrap();
        assert_eq!(finding.status, Status::Proved, "{statement}, {finding}");
        println!("{statement}, {column}: {:.1?}", start.elapsed());
    }
}

/// LowMC with up to this many bits in a block and in a key. In the smallest, an S-box's output is
/// often the next one's input, and then has no wire.
fn random_lowmc(count: usize, bits: usize, rounds: usize) {
    let mut random = ChaCha8Rng::seed_from_u64(bits as u64);
    for _ in 0..count {
        let (n, k) = (random.gen_range(3..=bits), random.gen_range(1..=bits));
        let (m, r) = (random.gen_range(1..=n / 3), random.gen_range(1..=rounds));
        assert_proved(&format!("lowmc-{n}-{k}-{m}-{r}"));
    }
}

#[test]
fn small_instances_of_lowmc_are_proved() {
    assert_proved("lowmc-3-1-1-40");
    random_lowmc(12, 8, 12);
    random_lowmc(6, 40, 4);
}

#[test]
#[ignore = "second tier"]
fn many_instances_of_lowmc_are_proved() {
    let sizes = [(150, 6, 40), (150, 14, 30), (40, 48, 12), (6, 300, 4)];
    let run = |(count, bits, rounds)| random_lowmc(count, bits, rounds);
    sizes.into_par_iter().for_each(run);
}

#[test]
#[ignore = "second tier"]
fn all_that_is_listed_is_proved() {
    let names: Vec<_> = Primitive::listed().map(|row| row.to_string()).collect();
    names.par_iter().for_each(|name| assert_proved(name));
}
