//! `open` and `file-key`.

use std::path::PathBuf;

use keyproof::provers::sealed::ExtractOptions;
use serde_json::json;

use super::args::stream;
use super::args::{SecretArgs, open_sealed};
use super::output::{self, Content};
use super::verdict::counted;
use super::{Outcome, Ui, escape};

#[derive(clap::Args)]
pub struct Args {
    /// The sealed file
    #[arg(value_parser = stream::input())]
    sealed: PathBuf,
    #[command(flatten)]
    secret: SecretArgs,
    /// Where to write the result
    #[arg(short, long = "out", value_name = "PATH")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct OpenArgs {
    #[command(flatten)]
    args: Args,
    /// Members, or folders of them, as `inspect --key` lists them [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

pub fn open(OpenArgs { args, names }: OpenArgs, ui: &Ui) -> Outcome {
    let file = open_sealed(&args.sealed)?;
    let unlocked = file.unlock(&args.secret.for_opening(&file, ui)?)?;
    let options = ExtractOptions::new().existing(ui.existing());
    let options = (args.secret.path().into_iter()).fold(options, ExtractOptions::protect);
    let options = names.into_iter().fold(options, ExtractOptions::only);
    let (members, moved) = if stream::is_stream(&args.output) {
        let output = output::start(&args.output, Content::Binary, [], ui)?;
        unlocked
            .extract_one(output, &options, ui)
            .map(|()| (1, Vec::new()))?
    } else {
        output::point_out_leftovers(&args.output, ui);
        unlocked.extract_counted(&args.output, &options, ui)?
    };
    let mut renamed = Vec::new();
    for member in moved {
        let name = String::from_utf8_lossy(&member.name);
        ui.warn(format!(
            "renamed member {} from {} to {}: its name is unsafe or repeated",
            member.member,
            escape::label(&member.name),
            escape::label(member.path.as_bytes())
        ));
        renamed.push(json!({ "member": member.member, "name": name, "path": member.path }));
    }
    ui.report(
        [format!(
            "Opened {} into {}.",
            counted(members as u64, "member"),
            args.output.display()
        )],
        json!({ "output": args.output.to_string_lossy(), "member_count": members, "renamed": renamed }),
    )
}

pub fn file_key(args: Args, ui: &Ui) -> Outcome {
    let file = open_sealed(&args.sealed)?;
    let unlocked = file.unlock(&args.secret.for_opening(&file, ui)?)?;
    file.check(ui)?;
    output::write_key(&unlocked.file_key(), &args.output, ui)?;
    let (output, sealed) = (args.output.display(), args.sealed.display());
    ui.report(
        [format!("Wrote the file key to {output}. It opens all of {sealed}, and no other file.")],
        json!({ "output": args.output.to_string_lossy(), "identity": hex::encode(file.identity()) }),
    )
}
