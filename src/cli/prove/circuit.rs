//! `prove circuit`.

use std::path::{Path, PathBuf};

use keyproof::ciphers::Key;
use keyproof::provers::Input;

use super::{Common, whole};
use crate::cli::args::stream;
use crate::cli::args::{CircuitArgs, indexed, parse_bits, read_secret_value};
use crate::cli::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  keyproof prove circuit aes_128.txt --secret 0=key.hex --public 1=00112233445566778899aabbccddeeff -o aes.proof"
)]
pub struct Args {
    /// The circuit, in Bristol format, or in Verilog if it is named .v or .sv
    #[arg(value_parser = stream::input())]
    file: PathBuf,
    #[command(flatten)]
    format: CircuitArgs,
    /// A secret input, and the file that holds it in hex
    #[arg(long, value_name = "INDEX=VALUE_FILE", num_args = 1..)]
    secret: Vec<String>,
    /// A public input
    #[arg(long, value_name = "INDEX=HEX", num_args = 1..)]
    public: Vec<String>,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self, ui: &Ui) -> Outcome {
        let circuit = self.format.read(&self.file)?;
        let widths = circuit.input_widths();
        let (mut inputs, mut files) = (vec![None; widths.len()], vec![&*self.file]);
        let secrets = self.secret.iter().map(|text| (true, "--secret", text));
        for (is_secret, option, text) in
            secrets.chain(self.public.iter().map(|text| (false, "--public", text)))
        {
            let (index, rest) = indexed(option, text)?;
            let option = format!("{option} {index}");
            let Some(&width) = widths.get(index) else {
                let last = widths.len() - 1;
                return Err(Failure::usage(format!(
                    "{option}: the circuit's inputs are 0 to {last}"
                )));
            };
            let input = if is_secret {
                files.push(Path::new(rest));
                let path = stream::input_path(rest.into()).map_err(Failure::usage)?;
                Input::Secret(Key::new(read_secret_value(&option, &path, width)?))
            } else {
                Input::Public(parse_bits(&option, width, rest)?)
            };
            if inputs[index].replace(input).is_some() {
                return Err(Failure::usage(format!("input {index} is given twice")));
            }
        }
        if let Some(index) = inputs.iter().position(Option::is_none) {
            let width = widths[index];
            return Err(Failure::usage(format!(
                "input {index}, of {width} bits, needs --secret or --public"
            )));
        }
        let inputs: Vec<Input> = inputs.into_iter().flatten().collect();
        self.common.prove(files, ui, |prover, out| {
            whole(prover.circuit(&circuit, &inputs)?, out)
        })
    }
}
