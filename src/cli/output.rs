//! Starts a command's output: a file, or standard output for `-`.

use std::io::{self, IsTerminal};
use std::path::Path;

use keyproof::provers::{KeyFile, Output};

use super::args::stream::is_stream;
use super::{Failure, Outcome, Ui};

/// What an output holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// Text that we wrote, which a terminal may show.
    Text,
    /// Any other bytes.
    Binary,
    /// Bytes that only their owner may read.
    Secret,
}

/// The output may not be one of the command's `inputs`.
pub fn start<'a>(
    path: &Path,
    content: Content,
    inputs: impl IntoIterator<Item = &'a Path>,
    ui: &Ui,
) -> Outcome<Output> {
    if is_stream(path) {
        if content != Content::Text && io::stdout().is_terminal() {
            return Err(Failure::usage(
                "this output is binary, and standard output is a terminal; redirect it, or name a file",
            ));
        }
        return ui.give_up_stdout().map(|()| Output::standard());
    }
    check_distinct(path, inputs)?;
    point_out_leftovers(path, ui);
    Ok(match content {
        Content::Secret => Output::create_private(path, ui.existing()),
        Content::Text | Content::Binary => Output::create(path, ui.existing()),
    }?)
}

pub fn write_key(key: &KeyFile, path: &Path, ui: &Ui) -> Outcome {
    if is_stream(path) {
        return Ok(key.write_to(start(path, Content::Text, [], ui)?)?);
    }
    point_out_leftovers(path, ui);
    Ok(key.write(path)?)
}

/// Warns of what a killed run left beside an output, or inside it if that is a folder.
pub fn point_out_leftovers(output: &Path, ui: &Ui) {
    let beside = Path::new(".").join(output.parent().unwrap_or(output));
    for left in [&beside, output].into_iter().flat_map(Output::left_in) {
        ui.warn(format!(
            "{} was left by a run that was killed, and may hold plaintext; delete it",
            left.display()
        ));
    }
}

/// Refuses an output that would replace something the command reads, such as a bare key.
fn check_distinct<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Outcome {
    let Ok(real) = output.canonicalize() else {
        return Ok(());
    };
    match inputs
        .into_iter()
        .any(|input| input.canonicalize().is_ok_and(|input| input == real))
    {
        true => Err(Failure::usage(format!(
            "{} is an input, so it cannot be the output",
            output.display()
        ))),
        false => Ok(()),
    }
}
