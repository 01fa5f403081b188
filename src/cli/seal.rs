use std::path::PathBuf;

use keyproof::provers::sealed::{Secret, Sources};
use serde_json::json;

use super::args::{SEALING_DEFAULT, SecretArgs, describe_systems};
use super::verdict::counted;
use super::{Outcome, Ui};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof seal papers notes.txt --key my.key -o papers.sealed")]
pub struct Args {
    /// Files and folders; a member's name is its path from the argument's parent
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    secret: SecretArgs,
    /// Where to write the sealed file
    #[arg(short, long = "out", value_name = "SEALED")]
    output: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let sources = Sources::collect(&args.paths)?;
    let secret = args.secret.for_sealing(ui)?;
    let inputs = args
        .paths
        .iter()
        .map(PathBuf::as_path)
        .chain(args.secret.path());
    let output = ui.output(&args.output, inputs)?;
    let cipher = match (&secret, &args.secret.cipher) {
        (Secret::Passphrase(_), None) => Some(SEALING_DEFAULT.parse()?),
        (_, cipher) => cipher.clone(),
    };
    for skipped in sources.skipped() {
        ui.warn(format!(
            "skipped {}, which is {}",
            skipped.path.display(),
            skipped.reason
        ));
    }
    let file = sources.seal(&secret, cipher.as_ref(), output, ui)?;

    let (members, bytes) = (file.member_sizes().len(), file.member_sizes().sum::<u64>());
    let (cipher, identity) = (file.cipher(), hex::encode(file.identity()));
    let (sentence, systems) = describe_systems(cipher);
    let contents = format!(
        "{}, {}",
        counted(members as u64, "member"),
        counted(bytes, "byte")
    );
    let skipped: Vec<_> = sources
        .skipped()
        .iter()
        .map(|skipped| skipped.path.to_string_lossy())
        .collect();
    ui.report(
        [
            format!(
                "Sealed {contents}, with {cipher} into {}.",
                args.output.display()
            ),
            format!("Its identity is {identity}."),
            sentence,
        ],
        json!({
            "output": args.output.to_string_lossy(), "cipher": cipher.name(), "identity": identity,
            "members": members, "bytes": bytes, "systems": systems, "skipped": skipped,
        }),
    )
}
