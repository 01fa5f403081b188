//! `disclose` and `challenge`.

use std::path::PathBuf;

use keyproof::provers::{Prover, System, Verifier};
use serde_json::json;

use super::args::stream;
use super::args::{ChallengeArgs, SecretArgs, SelectionArgs, VersionArgs, open_sealed};
use super::output;
use super::verdict::{claim_in_words, counted, describe_proof};
use super::{Outcome, Ui, documents, windows};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  keyproof disclose papers.sealed papers/memos --hide 'Jane Doe' --hide Doe --key my.key --dry-run
  keyproof disclose papers.sealed --quote papers/memo.txt 'The board was told' --key my.key -o quote.proof")]
pub struct Args {
    /// The sealed file
    #[arg(value_parser = stream::input())]
    sealed: PathBuf,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    secret: SecretArgs,
    #[command(flatten)]
    challenge: ChallengeArgs,
    /// vole, vole-small or halo2 [default: vole, or halo2 for MiMC]
    #[arg(long, value_name = "NAME")]
    system: Option<System>,
    #[command(flatten)]
    version: VersionArgs,
    /// Print what a verifier will see, and prove nothing
    #[arg(long)]
    dry_run: bool,
    /// Write a job for `keyproof windows`, which holds the key, and prove nothing
    #[arg(long, conflicts_with = "dry_run")]
    plan: bool,
    /// Where to write the proof
    #[arg(
        short,
        long = "out",
        value_name = "PROOF",
        required_unless_present = "dry_run"
    )]
    output: Option<PathBuf>,
}

pub fn challenge(ui: &Ui) -> Outcome {
    let challenge = Verifier::fresh_challenge();
    ui.report([&challenge], json!({ "challenge": challenge }))
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let (selection, challenge) = (args.selection.read()?, args.challenge.bytes()?);
    let file = open_sealed(&args.sealed)?;
    let unlocked = file.unlock(&args.secret.for_opening(&file, ui)?)?;
    let inputs = args.selection.hide_file.iter().chain([&args.sealed]);
    let inputs = inputs.map(PathBuf::as_path).chain(args.secret.path());
    let output = args.output.as_ref().filter(|_| !args.dry_run);
    let output = output
        .map(|path| output::start(path, windows::content(args.plan), inputs, ui))
        .transpose()?;

    let prover = Prover::new()
        .progress(ui)
        .circuit_version(args.version.version());
    let prover = args.system.into_iter().fold(prover, Prover::system);
    let prover = prover.challenge(&challenge.unwrap_or_default());
    let selected = unlocked.select(&selection, ui)?;
    let plan = prover.plan_disclosure(&unlocked, &selected)?;
    let warnings: Vec<_> = selected.warnings().iter().map(|w| w.to_string()).collect();
    warnings.iter().for_each(|warning| ui.warn(warning));

    let (mut details, mut lines) = (describe_proof(plan.head()), claim_in_words(plan.head()));
    details["matches"] = selected.matches().into();
    details["warnings"] = warnings.into();
    // By number, so that this report can be passed on without the texts.
    let counts = (1..).zip(selected.matches()).map(|(text, &count)| {
        let noun = if count == 1 { "match" } else { "matches" };
        format!("Hidden text {text} has {count} {noun}.")
    });
    let (system, shown) = (plan.head().system(), plan.documents().cloned());
    let Some(mut output) = output else {
        let length = plan.proof_bytes()?;
        details["proof_bytes"] = length.into();
        lines.insert(0, "Nothing is proved yet. A verifier will see this:".into());
        let size = format!("The {system} proof will be {}.", counted(length, "byte"));
        let after: Vec<_> = counts.chain([size]).collect();
        let shown = shown.expect("a disclosure has documents");
        return documents::report(&shown, &[], [&lines, &after], &details, ui);
    };
    if args.plan {
        return windows::write_job(plan, output, details, counts.collect(), ui);
    }
    let length = plan.write(|bytes| output.append(bytes))?;
    let (path, size) = (output.path().display(), counted(length, "byte"));
    lines.insert(
        0,
        format!("Wrote {path}, a {system} proof of {size}. It says:"),
    );
    details["output"] = output.path().to_string_lossy().into();
    details["proof_bytes"] = length.into();
    output.commit()?;
    lines.extend(counts);
    lines
        .push("Read it with `keyproof verify` before you send it: it cannot be taken back.".into());
    ui.report(lines, details)
}
