//! Proves the same R1CS and witness with our prover and its peers, in turns. Run `scripts/bench`.

mod case;
#[path = "../support/worker.rs"]
mod worker;

use std::time::Instant;

use keyproof::provers::Silent;
use keyproof::provers::groth16::{BareProof, Curve, ProvingKey};
use serde_json::json;

use case::Case;
use worker::{Outcome, Worker};

/// Does something once, and returns the milliseconds of the part that counts.
type Contender<'a> = Box<dyn FnMut() -> Outcome<f64> + 'a>;

const BATCH: usize = 64;

/// Each peer's name and command, as `scripts/bench` builds it. The command takes a curve and a
/// folder, which holds `circuit.r1cs`, `witness.wtns` and our `pk`.
const PEERS: [(&str, &[&str]); 3] = [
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

fn timed<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1e3))
}

/// Each contender's median, after one round that warms them up.
fn medians(contenders: &mut [(&str, Contender)], rounds: usize) -> Outcome<Vec<f64>> {
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..=rounds {
        for (times, (_, contender)) in times.iter_mut().zip(&mut *contenders) {
            times.push(contender()?);
        }
    }
    let median = |times: &mut Vec<f64>| {
        *times[1..]
            .select_nth_unstable_by(rounds / 2, f64::total_cmp)
            .1
    };
    Ok(times.iter_mut().map(median).collect())
}

fn ours<'a>(case: &'a Case, key: &'a ProvingKey) -> Contender<'a> {
    Box::new(move || {
        let (proof, milliseconds) = timed(|| case.prove(key, 1))?;
        case.verify(&proof).map(|()| milliseconds)
    })
}

/// The proofs of a long excerpt, verified together and then one at a time.
fn batches(case: &Case) -> Outcome<[(&'static str, Contender<'_>); 2]> {
    let (proof, key) = (case.prove(&case.key, BATCH)?, case.key.verifying_key());
    assert_eq!(proof.window_count(), BATCH);
    let windows = (0..BATCH).map(|window| BareProof::of(&proof, window));
    let windows = windows.collect::<Result<Vec<_>, _>>()?;
    let together = move || Ok(timed(|| case.verify(&proof))?.1);
    let singly =
        move || Ok(timed(|| windows.iter().try_for_each(|one| Ok(key.verify_bare(one)?)))?.1);
    Ok([
        ("batch", Box::new(together)),
        ("one by one", Box::new(singly)),
    ])
}

fn main() -> Outcome {
    let Some(rounds) = worker::rounds()? else {
        return Ok(());
    };
    let (mut peers, mut details) = (Vec::new(), Vec::new());
    for curve in [Curve::Bls12_381, Curve::Bn254] {
        let mimc = format!("mimc5-{curve}");
        for circuit in ["lowmc-128-128-10-20", "speedy-7-192", "aes-128", &mimc] {
            let case = Case::new(circuit, curve)?;
            let from_file = ProvingKey::read(case.folder.join("pk"), &Silent)?;
            case.key.expect_proofs(usize::MAX);
            let mut contenders = vec![("keyproof", ours(&case, &case.key))];
            for (name, command) in PEERS {
                let (curve, folder) = (curve.to_string(), case.folder.display().to_string());
                let mut worker = Worker::start(&[command, &[&curve, &folder]].concat())?;
                contenders.push((name, Box::new(move || Ok(worker.ask::<1>()?[0]))));
            }
            let provers = contenders.len();
            contenders.push(("no tables", ours(&case, &from_file)));
            match case.is_excerpt() {
                true => contenders.extend(batches(&case)?),
                false => contenders.push(("cold command", Box::new(|| case.prove_cold()))),
            }
            let medians = medians(&mut contenders, rounds)?;
            for (index, ((name, _), median)) in contenders.iter().zip(medians).enumerate() {
                eprintln!(
                    "{circuit:20} {:10} {name:13} {median:8.1} ms",
                    curve.to_string()
                );
                let (list, column) = match index < provers {
                    true => (&mut peers, "prover"),
                    false => (&mut details, "measure"),
                };
                list.push(json!({
                    "circuit": circuit, "curve": curve.to_string(), column: name, "median_ms": median,
                }));
            }
        }
    }
    for (name, list) in [("peers", peers), ("details", details)] {
        std::fs::write(
            format!("target/bench/{name}.json"),
            format!("{:#}\n", json!(list)),
        )?;
    }
    Ok(())
}
