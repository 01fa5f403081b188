use std::fmt;

/// A way in which a disclosure may tell more than was meant. Hidden texts are given by their
/// numbers, counted from 0, and no message repeats one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Warning {
    /// One word of this hidden text is shown somewhere without the others.
    WordShown(usize),
    /// This hidden text was struck from inside a longer word.
    InsideWord(usize),
    /// The member with this number is shown as it is, though it could not be searched.
    NotSearched(usize),
    /// The member with this number is shown whole, though a passage of it was selected too.
    ShownWhole(usize),
    /// Gaps are as long as what they hide.
    GapLengths,
    /// The members were sealed in the order of their names, and some names are hidden.
    SortedNames,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WordShown(text) => write!(
                f,
                "a word of hidden text {} is still shown on its own; give each word a --hide too",
                text + 1
            ),
            Self::InsideWord(text) => write!(
                f,
                "hidden text {} was struck from inside a longer word, whose other letters may \
                 give it away; hide that word too",
                text + 1
            ),
            Self::NotSearched(member) => write!(
                f,
                "member {member} is shown as it is, and may hold hidden text where no search can see"
            ),
            Self::ShownWhole(member) => write!(
                f,
                "all of member {member} is selected, and not just its --quote or --range, since \
                 it or its folder is also named alone"
            ),
            Self::GapLengths => f.write_str(
                "a gap's length is public, and can tell which of a few names it hides; --pad N \
                 widens every gap to a multiple of N bytes",
            ),
            Self::SortedNames => f.write_str(
                "the members were sealed in sorted order, so a shown name and its number tell \
                 about the hidden names on either side; `seal --shuffle` avoids that",
            ),
        }
    }
}
