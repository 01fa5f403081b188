//! One file for each command, with its `Args` and its `run`.

mod args;
mod audit;
mod block;
mod check;
mod ciphers;
mod count;
mod disclose;
mod documents;
mod escape;
mod export;
mod export_bristol;
mod export_dapp;
mod export_verilog;
mod failure;
mod help;
mod inspect;
mod keygen;
mod mac;
mod open;
mod output;
mod prove;
mod rounds;
mod sbox;
mod seal;
mod setup;
mod signals;
mod ui;
mod verdict;
mod verify;
mod verify_snarkjs;
mod windows;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::{Failure, Outcome};
use ui::Ui;

/// Prove that you hold the key behind a ciphertext or a MAC, and what is inside, without giving
/// the key away.
#[derive(Parser)]
#[command(
    name = "keyproof",
    version,
    after_help = "Example:
  keyproof keygen -o my.key
  keyproof seal papers --key my.key -o papers.sealed
  keyproof disclose papers.sealed papers/memo.txt --hide 'Jane Doe' --key my.key -o memo.proof
  keyproof verify memo.proof --file papers.sealed

A file may be -, for standard input or output.
Exit status: 0 done, valid or proved; 1 false, undecided or a wrong key; 2 bad usage or input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// Replace outputs that exist, except key files
    #[arg(long, global = true, display_order = 100)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    /// List the ciphers, with their security status and cost
    #[command(after_help = "Example:\n  keyproof ciphers")]
    Ciphers,
    /// Make a key
    Keygen(keygen::Args),
    /// Encrypt one block
    #[command(
        after_help = "Example:\n  keyproof encrypt --cipher lowmc-128-128-10-20 --key my.key ffd5"
    )]
    Encrypt(block::Args),
    /// Decrypt one block
    #[command(
        after_help = "Example:\n  keyproof decrypt --key my.key 0ef1b1c43138eee543ab26f9d04e0c70"
    )]
    Decrypt(block::Args),
    /// Compute a message's tag
    Mac(mac::Args),
    /// Encrypt files and folders into one sealed file
    Seal(seal::Args),
    /// Decrypt a sealed file, or some of its members, into a folder
    #[command(after_help = "Example:\n  keyproof open papers.sealed --key my.key -o opened")]
    Open(open::OpenArgs),
    /// Write the key that opens one sealed file and no other
    #[command(
        after_help = "Example:\n  keyproof file-key papers.sealed --key my.key -o papers.key"
    )]
    FileKey(open::Args),
    /// Describe any file of keyproof's
    Inspect(inspect::Args),
    /// Print a fresh challenge, for a prover to answer
    #[command(after_help = "Example:\n  keyproof challenge")]
    Challenge,
    /// Show some of a sealed file's documents, with names struck out, in one proof
    Disclose(Box<disclose::Args>),
    /// Make a proof
    Prove(prove::Args),
    /// Check a proof against what you expect
    Verify(Box<verify::Args>),
    /// Make one long proof on many machines
    Windows(windows::Args),
    /// Make Groth16 keys for a statement
    Setup(setup::Args),
    /// Count a statement's constraints
    Count(count::Args),
    /// Write circuits, witnesses, proofs and verifiers for other tools
    Export(export::Args),
    /// Hold the gadgets against the software and the RTL
    Check(Box<check::Args>),
    /// Prove that a circuit's inputs determine its outputs
    Audit(audit::Args),
    /// Compute the rounds that a LowMC instance needs
    Rounds(rounds::Args),
    /// Compile an S-box to few constraints and few ANDs
    Sbox(sbox::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  keyproof completions bash > ~/.local/share/bash-completion/completions/keyproof"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).try_get_matches();
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            return ui::usage_error(&error, std::env::args_os().any(|word| word == "--json"));
        }
        Err(help) => help.exit(),
    };
    let ui = Ui::new(cli.json, cli.force);
    let outcome = signals::Watch::start()
        .map_err(Failure::usage)
        .and_then(|watch| {
            let outcome = run(cli.command, &ui);
            watch.give_way();
            outcome
        });
    ui.finish(outcome)
}

fn run(command: Command, ui: &Ui) -> Outcome {
    match command {
        Command::Ciphers => ciphers::run(ui),
        Command::Keygen(args) => keygen::run(args, ui),
        Command::Encrypt(args) => block::encrypt(args, ui),
        Command::Decrypt(args) => block::decrypt(args, ui),
        Command::Mac(args) => mac::run(args, ui),
        Command::Seal(args) => seal::run(args, ui),
        Command::Open(args) => open::open(args, ui),
        Command::FileKey(args) => open::file_key(args, ui),
        Command::Inspect(args) => inspect::run(args, ui),
        Command::Challenge => disclose::challenge(ui),
        Command::Disclose(args) => disclose::run(*args, ui),
        Command::Prove(args) => prove::run(args, ui),
        Command::Verify(args) => verify::run(*args, ui),
        Command::Windows(args) => windows::run(args, ui),
        Command::Setup(args) => setup::run(args, ui),
        Command::Count(args) => count::run(args, ui),
        Command::Export(args) => export::run(args, ui),
        Command::Check(args) => check::run(*args, ui),
        Command::Audit(args) => audit::run(args, ui),
        Command::Rounds(args) => rounds::run(args, ui),
        Command::Sbox(args) => sbox::run(args, ui),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "keyproof", &mut script);
            let script = String::from_utf8_lossy(&script);
            ui.report(script.lines(), serde_json::json!({ "script": script }))
        }
    }
}
