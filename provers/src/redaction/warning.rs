use std::fmt;

/// A way in which a disclosure may tell more than was meant. Hidden texts are given by their
/// numbers, counted from 0, and no message repeats one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Warning {
    /// One word of a hidden text, or another spelling of it, is shown. This is the first place.
    WordShown {
        /// The hidden text.
        text: usize,
        /// The member.
        member: usize,
        /// The offset in its content, or none for its name.
        offset: Option<u64>,
    },
    /// This hidden text was struck from inside a longer word, or across words.
    InsideWord(usize),
    /// The member with this number is shown as it is, though it could not be searched.
    NotSearched(usize),
    /// The member with this number is shown whole, though a passage of it was selected too.
    ShownWhole(usize),
    /// Padding hides some of a passage that was selected in the member with this number.
    PassageCut(usize),
    /// Gaps are as long as what they hide.
    GapLengths,
    /// The members were sealed in the order of their names, and some names are hidden.
    SortedNames,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WordShown {
                text,
                member,
                offset,
            } => write!(
                f,
                "a word of hidden text {}, or another spelling, is still shown, first {} of member \
                 {member}; give each word and spelling a --hide too",
                text + 1,
                offset.map_or("in the name".into(), |offset| format!("at byte {offset}"))
            ),
            Self::InsideWord(text) => write!(
                f,
                "hidden text {} was struck from inside a longer word or across words, whose other \
                 letters may give it away; hide those too",
                text + 1
            ),
            Self::PassageCut(member) => write!(
                f,
                "--pad hides some of a passage that you chose in member {member}, which may change \
                 its sense; read it with --dry-run, and choose more around it"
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
