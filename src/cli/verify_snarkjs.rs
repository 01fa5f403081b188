use std::path::Path;

use super::{Failure, Outcome, Ui};

pub fn run(_proof: &Path, _signals: &Path, _vk: &Path, _ui: &Ui) -> Outcome {
    Err(Failure::usage("this command is not built in"))
}
