//! Sets of bytes, as ranges that are sorted, not empty, and apart.

use std::ops::Range;

pub(super) type Ranges = Vec<Range<u64>>;

/// How many more multiples a gap may grow by so as to split no character.
const SPARE_MULTIPLES: u64 = 3;

pub(super) fn all(length: u64) -> Ranges {
    union(std::iter::once(0..length).collect())
}

pub(super) fn bytes(ranges: &[Range<u64>]) -> u64 {
    ranges.iter().map(|range| range.end - range.start).sum()
}

/// The set of the bytes that are in any of these ranges.
pub(super) fn union(mut ranges: Ranges) -> Ranges {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    ranges
}

pub(super) fn complement(set: &[Range<u64>], length: u64) -> Ranges {
    let starts = [0].into_iter().chain(set.iter().map(|range| range.end));
    let ends = set.iter().map(|range| range.start).chain([length]);
    let between = starts.zip(ends).map(|(start, end)| start..end);
    between.filter(|range| !range.is_empty()).collect()
}

pub(super) fn touches(set: &[Range<u64>], range: &Range<u64>) -> bool {
    let next = set.partition_point(|other| other.end <= range.start);
    set.get(next).is_some_and(|other| other.start < range.end)
}

/// Widens each gap to a multiple of `multiple` bytes, or to the whole stream.
///
/// A gap grows forwards, and backwards from the stream's end. Gaps that meet become one, which is
/// widened afresh, so that no length that a reader sees is off the multiple.
pub(super) fn pad(
    gaps: Ranges,
    multiple: u64,
    length: u64,
    splits_a_character: impl Fn(u64) -> bool,
) -> Ranges {
    let widen = |gap: &Range<u64>| {
        let least = (gap.end - gap.start).div_ceil(multiple);
        let placed = |count: u64, back: u64| {
            let size = count.saturating_mul(multiple).min(length);
            let start = gap.start.saturating_sub(back).min(length - size);
            start..start + size
        };
        let counts = least..=least + SPARE_MULTIPLES;
        let mut choices = counts.flat_map(|count| (0..4).map(move |back| placed(count, back)));
        let is_clean = |wide: &Range<u64>| {
            wide.end >= gap.end && !splits_a_character(wide.start) && !splits_a_character(wide.end)
        };
        choices.find(is_clean).unwrap_or(placed(least, 0))
    };
    let (mut padded, mut gaps) = (Ranges::new(), gaps.into_iter().peekable());
    while let Some(mut gap) = gaps.next() {
        loop {
            let wide = widen(&gap);
            if let Some(next) = gaps.next_if(|next| next.start <= wide.end) {
                gap.end = next.end;
            } else if let Some(last) = padded.pop_if(|last| last.end >= wide.start) {
                gap.start = last.start;
            } else {
                break padded.push(wide);
            }
        }
    }
    padded
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_gap_grows_forwards_but_back_from_the_end() {
        let padded = |gaps: &[Range<u64>]| pad(gaps.to_vec(), 8, 40, |_| false);
        assert_eq!(padded(&[0..3, 37..40]), [0..8, 32..40]);
        assert_eq!(padded(&[2..5, 9..12, 30..32]), [2..18, 30..38]);
        assert_eq!(padded(&[1..2, 25..30, 38..39]), [1..9, 24..40]);
        let shifted = pad(vec![5..7, 20..28], 8, 40, |at| at == 13);
        assert_eq!(shifted, [4..12, 20..28]);
    }

    proptest! {
        #[test]
        fn padding_shows_no_hidden_byte_and_no_odd_length(
            gaps in prop::collection::vec((0..200u64, 1..20u64), 0..12),
            multiple in prop_oneof![1..70u64, Just(u64::MAX)],
            character in 1..4u64,
        ) {
            let gaps = union(gaps.iter().map(|&(at, size)| at..200.min(at + size)).collect());
            let padded = pad(gaps.clone(), multiple, 200, |at| at % character != 0);
            prop_assert_eq!(&union(padded.clone()), &padded);
            let shown = complement(&padded, 200);
            prop_assert!(gaps.iter().all(|gap| !touches(&shown, gap)));
            for gap in padded {
                prop_assert!((gap.end - gap.start) % multiple == 0 || gap == (0..200));
            }
        }
    }
}
