//! From what a holder wants to show and to hide, to the bytes of each member that are shown.

mod names;
mod ranges;
mod select;
mod strike;
#[cfg(test)]
mod tests;
mod text;
mod warning;

use std::fmt;
use std::ops::Range;

use crate::files::sealed::Shown;
pub use text::Encoding;
pub use warning::Warning;

/// What to show of a sealed file, and what to strike from it.
///
/// ```no_run
/// use keyproof_provers::sealed::{SealedFile, Secret, Sources};
/// use keyproof_provers::{Existing, KeyFile, Output, Prover, Selection, Silent};
///
/// # let folder = tempfile::tempdir()?;
/// # let (memo, sealed) = (folder.path().join("memo.txt"), folder.path().join("sealed"));
/// # let secret = Secret::Key(KeyFile::generate(&"aes-256".parse()?));
/// std::fs::write(&memo, "Jane Doe told the board. Ask JANE\nDOE.")?;
/// Sources::collect(&[memo])?.seal(&secret, Output::create(&sealed, Existing::Refuse)?, &Silent)?;
///
/// let file = SealedFile::open(&sealed)?;
/// let selection = Selection::new().show("memo.txt").hide("Jane Doe");
/// let unlocked = file.unlock(&secret)?;
/// let selected = unlocked.select(&selection, &Silent)?;
/// assert_eq!(selected.matches(), [2]);
/// let proof = Prover::new().challenge(b"today").disclose(&unlocked, &selected)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Selection {
    whole: Vec<String>,
    quotes: Vec<(String, String)>,
    ranges: Vec<(String, Range<u64>)>,
    hidden: Vec<String>,
    as_is: Vec<String>,
    pad: Option<u64>,
    no_names: bool,
}

impl fmt::Debug for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selection").finish_non_exhaustive()
    }
}

impl Selection {
    /// Shows nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows a whole member, or every member in a folder, less what is [hidden](Self::hide).
    pub fn show(mut self, name: impl Into<String>) -> Self {
        self.whole.push(name.into());
        self
    }

    /// Shows the one passage of a member that has this text, whatever its quotation marks and
    /// line breaks.
    pub fn quote(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.quotes.push((name.into(), text.into()));
        self
    }

    /// Shows these bytes of a member.
    pub fn range(mut self, name: impl Into<String>, range: Range<u64>) -> Self {
        self.ranges.push((name.into(), range));
        self
    }

    /// Strikes every occurrence of a text from contents and names, in any case, normal form or
    /// line wrapping. It must occur in some selected member. A member that cannot be searched,
    /// such as a PDF, is then refused.
    pub fn hide(mut self, text: impl Into<String>) -> Self {
        self.hidden.push(text.into());
        self
    }

    /// Accepts a selected member, or a folder of them, although hidden text may be in it where no
    /// search can see. What the search does find is still struck.
    pub fn as_is(mut self, name: impl Into<String>) -> Self {
        self.as_is.push(name.into());
        self
    }

    /// Widens every gap to a multiple of this many bytes, so that its length tells less.
    pub fn pad(mut self, multiple: u64) -> Self {
        self.pad = Some(multiple);
        self
    }

    /// Shows no member's name.
    pub fn no_names(mut self) -> Self {
        self.no_names = true;
        self
    }
}

/// The bytes that a [`Selection`] comes to, from [`Unlocked::select`](crate::sealed::Unlocked::select).
#[derive(Debug)]
pub struct Selected {
    /// Of the sealed file, since these offsets would strike the wrong bytes of any other.
    pub(crate) identity: [u8; 32],
    /// In the members' order.
    pub(crate) members: Vec<Shown>,
    /// Whether the search gave up on a member that is far too large to prove in parts. `members`
    /// then serves to say how large the proof would be, and must not be proved.
    pub(crate) unfinished: bool,
    matches: Vec<u64>,
    warnings: Vec<Warning>,
}

impl Selected {
    /// How often each hidden text occurs in the selected members and their names, shown or not.
    pub fn matches(&self) -> &[u64] {
        &self.matches
    }

    /// What may still give something away. Tell the user before they send a proof.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
