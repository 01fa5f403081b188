use std::path::PathBuf;

use keyproof::ciphers::Cipher;
use keyproof::provers::KeyFile;
use serde_json::json;

use super::args::{SEALING_DEFAULT, warn_about};
use super::verdict::describe_systems;
use super::{Outcome, Ui};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof keygen --cipher lowmc -o my.key")]
pub struct Args {
    /// The cipher; see `keyproof ciphers`
    #[arg(long, default_value = SEALING_DEFAULT)]
    cipher: Cipher,
    /// Where to write the key
    #[arg(short, long = "out", value_name = "KEY")]
    output: PathBuf,
}

pub fn run(Args { cipher, output }: Args, ui: &Ui) -> Outcome {
    super::output::write_key(&KeyFile::generate(&cipher), &output, ui)?;
    warn_about(&cipher, ui);
    if !cipher.may_seal() {
        ui.warn(format!("{cipher} may not seal files: {}", cipher.status()));
    }
    let (sentence, systems) = describe_systems(&cipher);
    ui.report(
        [
            format!(
                "Wrote a key for {cipher} to {}. Keep it secret.",
                output.display()
            ),
            sentence,
        ],
        json!({ "cipher": cipher.name(), "output": output.to_string_lossy(), "systems": systems }),
    )
}
