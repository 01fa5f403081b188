use super::{Failure, Outcome, Ui};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _ui: &Ui) -> Outcome {
    Err(Failure::usage("this command is not built in"))
}
