use std::ops::Range;

/// What a disclosure is to show of one member. Ranges are sorted, disjoint, not adjacent and not
/// empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shown {
    pub(crate) member: usize,
    pub(crate) name: Vec<Range<u64>>,
    pub(crate) content: Vec<Range<u64>>,
}
