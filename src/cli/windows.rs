//! `windows`, and the `--plan` of `disclose` and `prove excerpt`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use keyproof::provers::{Output, Plan, Source, WindowJob};
use serde_json::{Value as Json, json};

use super::args::{parse_range, stream};
use super::output::{self, Content};
use super::verdict::{claim_in_words, counted, describe_proof};
use super::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(
    after_help = "A long proof is made of windows, each proved alone. Example:
  keyproof disclose papers.sealed papers --hide Doe --key my.key --plan -o job
  keyproof windows prove job --window 0..10 -o first.part
  keyproof windows prove job --window 10..20 -o second.part
  keyproof windows assemble job first.part second.part -o papers.proof

The job holds the sealed file's key."
)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Prove some of a job's windows
    #[command(after_help = "Example:\n  keyproof windows prove job --window 0..10 -o first.part")]
    Prove {
        /// What `--plan` wrote
        #[arg(value_parser = stream::input())]
        job: PathBuf,
        /// The windows, counted from 0, END excluded
        #[arg(long, value_name = "START..END", value_parser = parse_range)]
        window: Range<u64>,
        /// Where to write the part
        #[arg(short, long = "out", value_name = "PART")]
        output: PathBuf,
    },
    /// Join the parts into an ordinary proof, without verifying it
    #[command(after_help = "Example:\n  keyproof windows assemble job *.part -o papers.proof")]
    Assemble {
        /// What `--plan` wrote
        #[arg(value_parser = stream::input())]
        job: PathBuf,
        /// The parts, in any order
        #[arg(required = true, value_parser = stream::no_stream("each part is read twice"))]
        parts: Vec<PathBuf>,
        /// Where to write the proof
        #[arg(short, long = "out", value_name = "PROOF")]
        output: PathBuf,
    },
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    match args.command {
        Command::Prove {
            job,
            window,
            output,
        } => prove(&job, window, &output, ui),
        Command::Assemble { job, parts, output } => assemble(&job, &parts, &output, ui),
    }
}

/// What an output holds, with `--plan` or without.
pub fn content(plan_only: bool) -> Content {
    match plan_only {
        true => Content::Secret,
        false => Content::Binary,
    }
}

/// `details` and `notes` are what the command has to add to the report.
pub fn write_job(
    plan: Plan,
    mut output: Output,
    mut details: Json,
    notes: Vec<String>,
    ui: &Ui,
) -> Outcome {
    let job = WindowJob::new(plan)?;
    job.write(|bytes| output.append(bytes))?;
    let (path, windows) = (output.path().to_owned(), job.head().window_count());
    output.commit()?;
    let mut lines = vec![format!(
        "Wrote {}, a job of {}. It holds the sealed file's key. Its proof will say:",
        path.display(),
        counted(windows as u64, "window")
    )];
    lines.extend(claim_in_words(job.head()).into_iter().chain(notes));
    details["windows"] = windows.into();
    details["output"] = path.to_string_lossy().into();
    ui.report(lines, details)
}

fn read_job(path: &Path) -> Outcome<WindowJob> {
    WindowJob::read(&Source::path(path)).map_err(Failure::reading(path))
}

fn prove(job_path: &Path, window: Range<u64>, path: &Path, ui: &Ui) -> Outcome {
    let mut output = output::start(path, Content::Binary, [job_path], ui)?;
    let [start, end] = [window.start, window.end].map(|end| end.try_into().unwrap_or(usize::MAX));
    read_job(job_path)?.prove(start..end, ui, |bytes| output.append(bytes))?;
    output.commit()?;
    ui.report(
        [format!(
            "Wrote {}, with the windows {start}..{end}.",
            path.display()
        )],
        json!({ "start": start, "end": end, "output": path.to_string_lossy() }),
    )
}

fn assemble(job_path: &Path, parts: &[PathBuf], path: &Path, ui: &Ui) -> Outcome {
    let inputs = parts.iter().map(PathBuf::as_path).chain([job_path]);
    let mut output = output::start(path, Content::Binary, inputs, ui)?;
    let (job, parts) = (
        read_job(job_path)?,
        Vec::from_iter(parts.iter().map(Source::path)),
    );
    let length = job.assemble(&parts, |bytes| output.append(bytes))?;
    output.commit()?;

    let (system, size) = (job.head().system(), counted(length, "byte"));
    let mut lines = vec![format!(
        "Wrote {}, a {system} proof of {size}. It says:",
        path.display()
    )];
    lines.extend(claim_in_words(job.head()));
    lines.push("Check it with `keyproof verify` before you send it.".into());
    let mut details = describe_proof(job.head());
    details["output"] = path.to_string_lossy().into();
    details["proof_bytes"] = length.into();
    ui.report(lines, details)
}
