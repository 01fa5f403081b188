//! Sets of indices, as words of 64 bits with the lowest index first.

/// The index of each bit that is set, in order.
#[inline]
pub fn ones(words: &[u64]) -> impl Iterator<Item = usize> + '_ {
    words.iter().enumerate().flat_map(|(position, &word)| {
        let nonzero = |word: u64| (word != 0).then_some(word);
        std::iter::successors(nonzero(word), move |&rest| nonzero(rest & (rest - 1)))
            .map(move |rest| 64 * position + rest.trailing_zeros() as usize)
    })
}
