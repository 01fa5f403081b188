//! Speed against yardsticks, as ratios from one run. `docs/benchmarks.md` has the method.
//!
//! `cargo bench --features _bench --bench targets -- halo2` runs one group.

mod gate_by_gate;
mod groth16;
mod halo2;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode};

struct Group<'a>(BenchmarkGroup<'a, WallTime>);

impl<'a> Group<'a> {
    fn new(criterion: &'a mut Criterion, name: &str) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group
            .warm_up_time(Duration::from_millis(1))
            .measurement_time(Duration::from_millis(500));
        Self(group)
    }

    /// The median time of the routine that `prepare` returns, or `None` if the filter leaves it out.
    fn median<R: FnMut()>(&mut self, name: &str, prepare: impl FnOnce() -> R) -> Option<Duration> {
        let (mut prepare, mut routine, mut times) = (Some(prepare), None, Vec::new());
        self.0.bench_function(name, |bencher| {
            let routine =
                routine.get_or_insert_with(|| prepare.take().expect("it is prepared once")());
            bencher.iter(|| {
                let start = Instant::now();
                routine();
                times.push(start.elapsed());
            });
        });
        times.sort();
        times.get(times.len() / 2).copied()
    }
}

fn print_ratio(
    what: &str,
    numerator: Option<Duration>,
    denominator: Option<Duration>,
    target: &str,
) {
    if let Some((numerator, denominator)) = numerator.zip(denominator) {
        let ratio = numerator.div_duration_f64(denominator);
        println!(
            "ratio: {what}: {numerator:.3?} / {denominator:.3?} = {ratio:.2} (target {target})"
        );
    }
}

const KEYPROOF: &str = env!("CARGO_BIN_EXE_keyproof");

fn run(folder: &tempfile::TempDir, program: &str, arguments: &str) {
    let mut command = Command::new(program);
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null());
    assert!(
        command
            .status()
            .expect("the program is installed")
            .success(),
        "{program} {arguments}"
    );
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    halo2::measure(Group::new(&mut criterion, "halo2"));
    groth16::measure(Group::new(&mut criterion, "groth16"));
}
