use std::path::PathBuf;

use keyproof::ciphers::{Cipher, Primitive};
use keyproof::provers::{Output, Statement, StatementKind};
use serde_json::json;

use super::args::stream;
use super::args::{ChallengeArgs, StatementArgs, VersionArgs, parse_block, read_key};
use super::output::{self, Content};
use super::{Failure, Outcome, Ui, export_bristol, export_dapp, export_verilog};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  keyproof export r1cs block --cipher speedy --curve bn254 -o block.r1cs"
)]
pub struct Args {
    #[command(subcommand)]
    format: Command,
    #[command(flatten)]
    version: VersionArgs,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a statement's constraints as circom's .r1cs
    #[command(
        after_help = "Example:\n  keyproof export r1cs block --cipher speedy --curve bn254 -o block.r1cs"
    )]
    R1cs(Circuit),
    /// Write a witness of the block statement as circom's .wtns; it holds the key
    #[command(
        after_help = "Example:\n  keyproof export wtns block --curve bn254 --key my.key --plaintext ffd5 -o block.wtns"
    )]
    Wtns {
        #[command(flatten)]
        circuit: Circuit,
        /// The file that holds the key
        #[arg(long, value_name = "FILE", value_parser = stream::input())]
        key: PathBuf,
        /// The plaintext
        #[arg(long, value_name = "BLOCK")]
        plaintext: String,
        #[command(flatten)]
        challenge: ChallengeArgs,
    },
    #[command(flatten)]
    Dapp(export_dapp::Command),
    /// Write a cipher as a Bristol Fashion circuit
    Bristol(export_bristol::Args),
    /// Write a cipher's netlist as Verilog
    Verilog(export_verilog::Args),
}

#[derive(clap::Args)]
struct Circuit {
    /// key, member, excerpt, block, mac, openssl, circuit or aead
    statement: StatementKind,
    #[command(flatten)]
    options: StatementArgs,
    /// Where to write it
    #[arg(short, long = "out", value_name = "FILE")]
    output: PathBuf,
}

pub fn run(args: Args, ui: &Ui) -> Outcome {
    match args.format {
        Command::R1cs(circuit) => {
            let statement = circuit
                .options
                .statement(circuit.statement, &args.version, ui)?;
            let mut output = output::start(
                &circuit.output,
                Content::Binary,
                circuit.options.file.as_deref(),
                ui,
            )?;
            let r1cs = statement.r1cs(circuit.options.r1cs_system(&statement)?)?;
            output.append_with(|out| r1cs.write(out))?;
            finish(
                output,
                &format!("the {} constraints of", r1cs.size().constraints),
                &statement,
                ui,
            )
        }
        Command::Wtns {
            mut circuit,
            key: path,
            plaintext,
            challenge,
        } => {
            if circuit.statement != StatementKind::Block {
                return Err(Failure::usage(
                    "a witness can be exported for the block statement only",
                ));
            }
            let named = circuit
                .options
                .cipher
                .as_ref()
                .map(|named| named.to_string().parse::<Cipher>());
            let key = read_key(&path, named.transpose()?.as_ref(), ui)?;
            circuit.options.cipher = Some(Primitive::Cipher(key.cipher().clone()));
            let statement = circuit
                .options
                .statement(circuit.statement, &args.version, ui)?;
            let plaintext = parse_block("--plaintext", key.cipher(), &plaintext)?;
            let mut output = output::start(&circuit.output, Content::Secret, [&*path], ui)?;
            let r1cs = statement.r1cs(circuit.options.r1cs_system(&statement)?)?;
            let challenge = challenge.bytes()?.unwrap_or_default();
            output.append(&r1cs.block_witness(key.user_key()?, &plaintext, &challenge)?)?;
            ui.warn("a witness holds the key; keep it as you keep the key");
            finish(output, "a witness of", &statement, ui)
        }
        Command::Dapp(command) => export_dapp::run(command, ui),
        Command::Bristol(args) => export_bristol::run(args, ui),
        Command::Verilog(args) => export_verilog::run(args, ui),
    }
}

fn finish(output: Output, what: &str, statement: &Statement, ui: &Ui) -> Outcome {
    let path = output.path().to_string_lossy().into_owned();
    output.commit()?;
    ui.report(
        [format!("Wrote {what} {statement} to {path}.")],
        json!({ "output": path }),
    )
}
