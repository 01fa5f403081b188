use super::{Failure, Outcome, Ui};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a proof and its key as snarkjs's JSON files
    Snarkjs,
}

pub fn run(_command: Command, _ui: &Ui) -> Outcome {
    Err(Failure::usage("this command is not built in"))
}
