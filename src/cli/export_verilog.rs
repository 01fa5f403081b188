use std::path::PathBuf;

use keyproof::checker::equivalence::reference_verilog;
use keyproof::ciphers::Cipher;
use keyproof::gadgets::verilog;
use serde_json::json;

use super::args::warn_about;
use super::output::{self, Content};
use super::{Failure, Outcome, Ui};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  keyproof export verilog --cipher speedy -o speedy.v")]
pub struct Args {
    /// The cipher
    #[arg(long)]
    cipher: Cipher,
    /// Write the RTL reference, with this instance's constants, in place of the netlist
    #[arg(long)]
    reference: bool,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    let (cipher, path) = (&args.cipher, args.out.display());
    warn_about(cipher, ui);
    let mut output = output::start(&args.out, Content::Text, [], ui)?;
    let module = verilog::module_name(cipher);
    let (text, top) = match args.reference {
        true => (
            reference_verilog(cipher).map_err(Failure::usage)?,
            module + "_reference",
        ),
        false => (verilog::export(cipher)?, module),
    };
    output.append(text.as_bytes())?;
    output.commit()?;
    ui.report(
        [format!("Wrote {path}, whose top module is {top}.")],
        json!({ "cipher": cipher.name(), "output": path.to_string(), "top": top }),
    )
}
