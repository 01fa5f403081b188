//! What the order of a sealed file's names gives away.

/// Whether the names are in the order that `seal` lists them in: each argument's by their parts.
pub(super) fn in_sorted_order(names: &[Vec<u8>]) -> bool {
    fn parts(name: &[u8]) -> impl Iterator<Item = &[u8]> {
        name.split(|&byte| byte == b'/')
    }
    // A text version follows its original, wherever its own name would sort.
    let mut names: Vec<&[u8]> = names.iter().map(Vec::as_slice).collect();
    names.dedup_by(|next, last| next.strip_suffix(b".txt") == Some(last));
    let ascends = |pair: &[&[u8]]| parts(pair[0]).lt(parts(pair[1]));
    let same_top = |pair: &&[&[u8]]| parts(pair[0]).next() == parts(pair[1]).next();
    let mut within = names.windows(2).filter(same_top).peekable();
    match within.peek() {
        Some(_) => within.all(ascends),
        // A shell sorts what `*` matches, in most locales without regard to case.
        None => {
            let folded = || names.is_sorted_by_key(|name| name.to_ascii_lowercase());
            names.is_sorted() || folded()
        }
    }
}
