use std::path::PathBuf;

use keyproof::checker::audit::{self, Input, Report, Verdict};
use keyproof::provers::{Progress, StatementKind, Unit};
use serde_json::json;

use super::args::stream;
use super::args::{StatementArgs, VersionArgs};
use super::{Failure, Outcome, Ui};

/// How many items of a list are printed. `--json` has them all.
const SHOWN: usize = 8;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  keyproof audit circuit.r1cs\n  keyproof audit block --cipher speedy --curve bn254"
)]
pub struct Args {
    /// An .r1cs file, or one of key, member, excerpt, block, mac, openssl, circuit and aead
    #[arg(value_name = "FILE|STATEMENT", value_parser = stream::input())]
    target: PathBuf,
    #[command(flatten)]
    options: StatementArgs,
    #[command(flatten)]
    version: VersionArgs,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let name = args.target.to_string_lossy();
    match name.parse::<StatementKind>() {
        Ok(kind) => {
            let statement = args.options.statement(kind, &args.version, ui)?;
            let r1cs = statement.r1cs(args.options.r1cs_system(&statement)?)?;
            let mut bytes = Vec::new();
            r1cs.write(&mut bytes).map_err(Failure::usage)?;
            conclude(&statement.to_string(), || audit::audit(&bytes), ui)
        }
        Err(error) if args.options.are_given() => Err(Failure::usage(format!(
            "{error}; an .r1cs file takes no --cipher, or any other option of a statement"
        ))),
        Err(_) => conclude(&name, || audit::audit_file(&args.target), ui),
    }
}

/// Runs an audit, and reports on it under `name`.
fn conclude(name: &str, audit: impl FnOnce() -> Result<Report, audit::Error>, ui: &Ui) -> Outcome {
    ui.begin("auditing", 1, Unit::Steps);
    let report = audit().map_err(|error| Failure::usage(format!("{name}: {error}")))?;
    let mut details = json!(report);
    let boolean = report.inputs.iter().filter(|input| input.is_boolean());
    details["boolean_inputs"] = boolean.map(|input| input.wire).collect();
    ui.report(describe(name, &report), details)?;
    match report.verdict {
        Verdict::Proved => Ok(()),
        Verdict::Refuted => Err(Failure::verdict("the inputs do not determine the outputs")),
        _ if report.removed_inputs.is_empty() => {
            Err(Failure::verdict("the outputs were not proved unique"))
        }
        _ => Err(Failure::verdict(
            "a private input was substituted away, so the file does not say what it is; compile with --O1, or make it public",
        )),
    }
}

fn describe(name: &str, report: &Report) -> Vec<String> {
    let verdict = match report.verdict {
        Verdict::Proved => "Proved: for any inputs, each output has at most one value.",
        Verdict::Refuted => "Refuted: two witnesses have the same inputs and different outputs.",
        _ => "Undecided: found neither a proof that the outputs are unique nor two witnesses.",
    };
    let mut lines = vec![verdict.to_owned()];
    let mut row = |label: &str, text: String| lines.push(format!("  {label:<16} {text}"));
    row("circuit", name.into());
    row("constraints", report.constraints.to_string());
    row("outputs", numbered("wire", 1..=report.outputs));
    let inputs = |test: &dyn Fn(&Input) -> bool| {
        numbered(
            "wire",
            report
                .inputs
                .iter()
                .filter(|input| test(input))
                .map(|input| input.wire),
        )
    };
    row("public inputs", inputs(&|input| input.public));
    row("private inputs", inputs(&|input| !input.public));
    row("forced boolean", inputs(&Input::is_boolean));
    let mut widths: Vec<_> = report
        .inputs
        .iter()
        .filter_map(|input| input.bits)
        .filter(|&bits| bits > 1)
        .collect();
    widths.sort_unstable();
    widths.dedup();
    for bits in widths {
        row(
            &format!("below 2^{bits}"),
            inputs(&|input| input.bits == Some(bits)),
        );
    }
    row("no bound found", inputs(&|input| input.bits.is_none()));
    if !report.removed_inputs.is_empty() {
        let removed = numbered("private input", report.removed_inputs.iter().copied());
        row(
            "removed",
            format!("{removed}, counting from 0: unused, or substituted away by the compiler"),
        );
    }
    if !report.open_wires.is_empty() {
        row(
            "open outputs",
            numbered("wire", report.open_outputs.iter().copied()),
        );
        row(
            "all left open",
            numbered("wire", report.open_wires.iter().copied()),
        );
    }
    for suspect in &report.suspects {
        let constraints = numbered("constraint", suspect.constraints.iter().copied());
        row(
            &format!("look at wire {}", suspect.wire),
            format!(
                "in {}",
                if suspect.constraints.is_empty() {
                    "no constraint"
                } else {
                    &constraints
                }
            ),
        );
    }
    if let Some(wire) = report.missing_bit {
        row(
            "likely cause",
            format!("the proof goes through if wire {wire} is constrained to be 0 or 1"),
        );
    }
    if report.work_limit_reached {
        row("stopped", "at the limit on work".into());
    }
    lines.extend(
        report
            .witnesses
            .iter()
            .flat_map(|witnesses| compare(report, witnesses)),
    );
    lines
}

fn compare(report: &Report, [first, second]: &[Vec<String>; 2]) -> Vec<String> {
    let given = report
        .inputs
        .iter()
        .take(SHOWN)
        .map(|input| format!("  input wire {} is {}", input.wire, first[input.wire]));
    let differing = (1..=report.outputs)
        .filter(|&wire| first[wire] != second[wire])
        .take(SHOWN);
    let results = differing.map(|wire| {
        format!(
            "  output wire {wire} is {} or {}",
            first[wire], second[wire]
        )
    });
    let heading = "The witnesses, which --json gives in full:".to_owned();
    [heading].into_iter().chain(given).chain(results).collect()
}

/// Rising numbers as "wires 1-4, 7 and 20 more".
fn numbered(noun: &str, numbers: impl Iterator<Item = usize>) -> String {
    let numbers: Vec<_> = numbers.collect();
    let mut runs = numbers.chunk_by(|a, b| a + 1 == *b);
    let text = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let shown = runs
        .by_ref()
        .take(SHOWN)
        .map(text)
        .collect::<Vec<_>>()
        .join(", ");
    match (numbers.len(), runs.map(<[usize]>::len).sum::<usize>()) {
        (0, _) => "none".into(),
        (1, _) => format!("{noun} {shown}"),
        (_, 0) => format!("{noun}s {shown}"),
        (_, more) => format!("{noun}s {shown} and {more} more"),
    }
}
