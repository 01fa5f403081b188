//! What `disclose` is to show and to hide.

use std::path::PathBuf;

use keyproof::provers::Selection;

use super::{parse_range, read_text};
use crate::cli::{Failure, Outcome};

const MAX_HIDE_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct SelectionArgs {
    /// Members, or folders of them, to show whole, less what --hide matches
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Show the one passage of a member that has this text
    #[arg(long, num_args = 2, value_names = ["NAME", "TEXT"], allow_hyphen_values = true)]
    quote: Vec<String>,
    /// Show these bytes of a member, END excluded
    #[arg(long, num_args = 2, value_names = ["NAME", "START..END"])]
    range: Vec<String>,
    /// Strike this text from contents and names, in any case, accent form or line wrapping
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    hide: Vec<String>,
    /// Strike each line of this file, which keeps the texts out of your shell's history
    #[arg(long, value_name = "FILE", value_parser = super::stream::input())]
    pub hide_file: Vec<PathBuf>,
    /// Widen every gap to a multiple of N bytes, so that its length tells less
    #[arg(long, value_name = "N")]
    pad: Option<u64>,
    /// Accept this listed member or folder, although --hide cannot see into it
    #[arg(long, value_name = "NAME")]
    as_is: Vec<String>,
    /// Show no member's name
    #[arg(long)]
    no_names: bool,
}

impl SelectionArgs {
    pub fn read(&self) -> Outcome<Selection> {
        let mut selection = self.names.iter().fold(Selection::new(), Selection::show);
        for [name, text] in self.quote.as_chunks().0 {
            selection = selection.quote(name, text);
        }
        for [name, range] in self.range.as_chunks().0 {
            selection = selection.range(name, parse_range(range).map_err(Failure::usage)?);
        }
        selection = self.hide.iter().fold(selection, Selection::hide);
        for path in &self.hide_file {
            let text = read_text(path, MAX_HIDE_FILE_BYTES)?;
            if text.trim().is_empty() {
                let path = path.display();
                return Err(Failure::usage(format!("{path} lists no text to hide")));
            }
            let lines = text.split(['\n', '\r']).map(str::trim);
            selection = (lines.filter(|line| !line.is_empty())).fold(selection, Selection::hide);
        }
        selection = self.as_is.iter().fold(selection, Selection::as_is);
        selection = self.pad.into_iter().fold(selection, Selection::pad);
        Ok(match self.no_names {
            true => selection.no_names(),
            false => selection,
        })
    }
}
