//! `prove age`.

use std::path::PathBuf;

use keyproof::provers::age::Secret;
use keyproof::provers::{Error, Source};

use super::{Common, PassageArgs, streamed};
use crate::cli::args::{read_secret_file, read_secret_line, stream};
use crate::cli::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("secret").required(true),
    after_help = "Example:\n  keyproof prove age minutes.age --identity key.txt --text 'The board agreed.' -o quote.proof"
)]
pub struct Args {
    /// The encrypted file, binary or armoured
    #[arg(value_parser = stream::input())]
    file: PathBuf,
    /// A file from age-keygen, or an SSH private key; it may be repeated
    #[arg(short, long, value_name = "FILE", group = "secret", value_parser = stream::input())]
    identity: Vec<PathBuf>,
    /// Read the passphrase from a file
    #[arg(long, value_name = "FILE", group = "secret", value_parser = stream::input())]
    passphrase_file: Option<PathBuf>,
    /// Ask for the passphrase
    #[arg(long, group = "secret")]
    passphrase: bool,
    #[command(flatten)]
    passage: PassageArgs,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(&self, ui: &Ui) -> Outcome {
        let (secret, source) = (self.secret(ui)?, Source::path(&self.file));
        let inputs = self.identity.iter().chain(&self.passphrase_file);
        let inputs = inputs.chain([&self.file]).map(PathBuf::as_path);
        self.common.prove(inputs, ui, |prover, out| {
            let passage = self.passage.chosen();
            streamed(prover.plan_age(&source, &secret, passage.as_ref())?, out)
        })
    }

    fn secret(&self, ui: &Ui) -> Outcome<Secret> {
        if let Some(path) = &self.passphrase_file {
            let line = read_secret_line("--passphrase-file", path, ui)?;
            let text = str::from_utf8(&line)
                .map_err(|_| Failure::usage("the passphrase file is not UTF-8 text"))?;
            return Ok(Secret::passphrase(text));
        }
        let ask = || {
            ui.ask_secret("The identity file's passphrase: ")
                .map_err(|_| {
                    Error::Usage(
                        "the identity file is under a passphrase, which needs a terminal to ask on"
                            .into(),
                    )
                })
        };
        let mut secrets = Vec::new();
        for path in &self.identity {
            let file = read_secret_file("--identity", path)?;
            secrets.push(Secret::identities(&file, ask)?);
        }
        match secrets.into_iter().reduce(Secret::or) {
            Some(secret) => Ok(secret),
            None => Ok(Secret::passphrase(&ui.ask_secret("Passphrase: ")?)),
        }
    }
}
