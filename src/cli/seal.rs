use std::path::PathBuf;

use keyproof::provers::sealed::{Secret, Skipped, Sources};
use serde_json::json;

use super::args::SecretArgs;
use super::args::stream;
use super::output::{self, Content};
use super::verdict::{counted, describe_systems};
use super::{Outcome, Ui};

/// A key of no more bits than this can be searched for.
const GUESSABLE_BITS: usize = 64;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof seal papers notes.txt --key my.key -o papers.sealed")]
pub struct Args {
    /// Files and folders; a member's name is its path from the argument's parent
    #[arg(required = true, value_name = "PATH", value_parser = stream::no_stream("a member needs a name, and its length is sealed first, so it cannot be standard input"))]
    paths: Vec<PathBuf>,
    /// Add a text version of each PDF, .docx, .odt and .eml as NAME.txt, so that it can be quoted and redacted
    #[arg(long)]
    with_text: bool,
    /// Number the members at random, so that a disclosed name tells nothing about the others
    #[arg(long)]
    shuffle: bool,
    #[command(flatten)]
    secret: SecretArgs,
    /// Where to write the sealed file
    #[arg(short, long = "out", value_name = "SEALED")]
    output: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let mut sources =
        (args.secret.cipher.iter()).fold(Sources::collect(&args.paths)?, Sources::cipher);
    let secret = args.secret.for_sealing(ui)?;
    let member = Some(&*args.output).filter(|output| sources.contains(output));
    let output = output::start(
        &args.output,
        Content::Binary,
        member.into_iter().chain(args.secret.path()),
        ui,
    )?;
    if let Some(path) = args.secret.path().filter(|path| sources.contains(path)) {
        ui.warn(format!(
            "{} is among the files being sealed, so whoever is given the file key gets it too",
            path.display()
        ));
    }
    if let Secret::Key(key) = &secret
        && key.user_key()?.expose().bit_length() <= GUESSABLE_BITS
    {
        ui.warn(
            "the key is a small number that anyone can guess; `keyproof keygen` makes a safe one",
        );
    }
    for skipped in sources.skipped() {
        ui.warn(format!(
            "skipped {}, which is {}",
            skipped.path.display(),
            skipped.reason
        ));
    }
    if args.with_text {
        sources = sources.with_text(ui)?;
    } else if let count @ 1.. = sources.document_count() {
        ui.warn(format!(
            "found {} in PDF, .docx, .odt or .eml; to quote or redact such files later, seal them \
             --with-text",
            counted(count as u64, "document")
        ));
    }
    for Skipped { path, reason, .. } in sources.without_text() {
        let path = path.display();
        ui.warn(format!("no text version of {path}, which is {reason}"));
    }
    if args.shuffle {
        sources = sources.shuffle();
    }
    let file = sources.seal(&secret, output, ui)?;

    let (members, bytes) = (file.member_sizes().len(), file.member_sizes().sum::<u64>());
    let (cipher, identity) = (file.cipher(), hex::encode(file.identity()));
    let (sentence, systems) = describe_systems(cipher);
    let contents = format!(
        "{}, {}",
        counted(members as u64, "member"),
        counted(bytes, "byte")
    );
    let [skipped, without_text] = [sources.skipped(), sources.without_text()].map(|list| {
        let paths = list.iter().map(|skipped| skipped.path.to_string_lossy());
        paths.collect::<Vec<_>>()
    });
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
            "member_count": members, "bytes": bytes, "systems": systems, "skipped": skipped,
            "without_text": without_text,
        }),
    )
}
