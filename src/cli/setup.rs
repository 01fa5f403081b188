use std::path::{self, PathBuf};

use keyproof::provers::StatementKind;
use keyproof::provers::groth16::{self, Curve};

use super::args::{StatementArgs, VersionArgs};
use super::output::{self, Content};
use super::verdict::describe_statement;
use super::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  keyproof setup excerpt --cipher lowmc --pk excerpt.pk --vk excerpt.vk"
)]
pub struct Args {
    /// key, member, excerpt, block, mac, openssl, circuit or aead
    statement: StatementKind,
    #[command(flatten)]
    options: StatementArgs,
    #[command(flatten)]
    version: VersionArgs,
    /// Where to write the proving key
    #[arg(long)]
    pk: PathBuf,
    /// Where to write the verifying key
    #[arg(long)]
    vk: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let statement = args.options.statement(args.statement, &args.version, ui)?;
    let own_curve = statement
        .cipher()
        .map_or(Curve::Bls12_381, Curve::default_for);
    let curve = args.options.curve.unwrap_or(own_curve);
    if path::absolute(&args.pk).ok() == path::absolute(&args.vk).ok() {
        return Err(Failure::usage("--pk and --vk name the same file"));
    }
    let file = args.options.file.as_deref();
    let (mut pk, mut vk) = (
        output::start(
            &args.pk,
            Content::Binary,
            file.into_iter().chain([&*args.vk]),
            ui,
        )?,
        output::start(&args.vk, Content::Binary, file, ui)?,
    );
    let key = groth16::setup(&statement, curve, ui)?;
    let verifying_key = key.verifying_key();
    key.write(&mut pk)?;
    vk.append(&verifying_key.to_bytes())?;
    pk.commit()?;
    vk.commit()?;

    let fingerprint = hex::encode(verifying_key.fingerprint());
    let mut details = describe_statement(&statement);
    details["curve"] = curve.to_string().into();
    details["setup"] = fingerprint.clone().into();
    let lines = [
        format!("Wrote Groth16 keys for {statement} on {curve}: {} and {}.", args.pk.display(), args.vk.display()),
        format!("The setup's fingerprint is {fingerprint}."),
        "Whoever makes a setup can forge proofs under it, so these convince only people who trust you.".into(),
    ];
    ui.report(lines, details)
}
