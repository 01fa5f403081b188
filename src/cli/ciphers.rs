use std::time::Instant;

use keyproof::ciphers::lightweight::ascon::AEAD_NAME;
use keyproof::ciphers::modes::Counter;
use keyproof::ciphers::{Algorithm, Cipher, Function, Permutation};
use keyproof::provers::{KeyFile, Progress, Statement, StatementKind, System, Unit};
use serde_json::json;

use super::verdict::describe_systems;
use super::{Outcome, Ui};

pub fn run(ui: &Ui) -> Outcome {
    let row = |cells: [&str; 8]| {
        let [
            name,
            block,
            key,
            constraints,
            per_byte,
            speed,
            seals,
            status,
        ] = cells;
        format!(
            "{name:<23}{block:>5}{key:>5}{constraints:>13}{per_byte:>10}{speed:>7}  {seals:<7}{status}"
        )
    };
    let mut lines = vec![row([
        "cipher",
        "block",
        "key",
        "constraints",
        "per byte",
        "MB/s",
        "seals",
        "status",
    ])];
    let mut objects = Vec::new();
    let ciphers: Vec<Cipher> = Cipher::listed().chain(Cipher::further()).collect();
    ui.begin("measuring", ciphers.len() as u64, Unit::Steps);
    for cipher in ciphers {
        let systems = System::supporting(&cipher);
        let r1cs =
            Statement::new(StatementKind::Block, &cipher)?.r1cs(systems[systems.len() - 1])?;
        let (block, key) = (cipher.block_domain(), cipher.key_domain());
        let (constraints, speed) = (r1cs.size().constraints, megabytes_a_second(&cipher)?);
        let per_byte = r1cs.per_further_block()?.div_ceil(block.chunk_bytes());
        let numbers =
            [block.bits(), key.bits(), constraints, per_byte, speed].map(|n| n.to_string());
        let [a, b, c, d, e] = numbers.each_ref().map(String::as_str);
        let seals = if cipher.may_seal() { "yes" } else { "no" };
        lines.push(row([cipher.name(), a, b, c, d, e, seals, cipher.status()]));
        objects.push(json!({
            "name": cipher.name(), "block_bits": block.bits(), "key_bits": key.bits(),
            "field": cipher.field().map(|field| field.to_string()),
            "constraints": constraints, "constraints_per_byte": per_byte, "megabytes_per_second": speed,
            "may_seal": cipher.may_seal(), "status": cipher.status(),
            "systems": describe_systems(&cipher).1,
        }));
        ui.advance(1);
    }
    lines.extend([
        "",
        "constraints: R1CS, to prove one block. per byte: R1CS, for each further byte, which is what an excerpt costs.",
        "MB/s: counter mode on this machine just now, which bounds sealing.",
        "For real secrets choose aes-256; for long excerpts, mimc. Any lowmc-N-K-M-R and speedy-R-192 can be named.",
    ].map(String::from));
    let keyless = Permutation::ALL.iter().chain(Permutation::FURTHER);
    let keyless: Vec<&str> = keyless.map(|permutation| permutation.name()).collect();
    let functions = [&[AEAD_NAME][..], &Function::ALL.map(Function::name)].concat();
    lines.extend([
        "These work with count, export, check and audit too; `count --ranking` compares costs."
            .into(),
        format!("Permutations: {}.", keyless.join(", ")),
        format!("Other functions: {}.", functions.join(", ")),
    ]);
    ui.report(
        lines,
        json!({ "ciphers": objects, "permutations": keyless, "functions": functions }),
    )
}

fn megabytes_a_second(cipher: &Cipher) -> Outcome<usize> {
    let keyed = cipher.with_key(KeyFile::generate(cipher).user_key()?)?;
    let counter = Counter::new(&keyed, 0.into())?;
    let length = match cipher.algorithm() {
        // These have no bulk path, and take microseconds a block.
        Algorithm::Candidate(_) | Algorithm::Gift128 | Algorithm::Present80 => 1 << 13,
        Algorithm::Mimc(_) => 1 << 16,
        _ => 1 << 21,
    };
    let time = |_| {
        let (mut data, start) = (vec![1; length], Instant::now());
        counter.encrypt(0, &mut data);
        start.elapsed().as_micros().max(1) as usize
    };
    Ok((0..3)
        .map(time)
        .min()
        .map_or(0, |micros| length.div_ceil(micros)))
}
