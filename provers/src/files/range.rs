//! The ranges of bytes that a proof may disclose.

use std::ops::Range;

/// Disclosed bytes are held in memory, and a proof of this many is already gigabytes.
pub(crate) const MAX_EXCERPT_BYTES: usize = 1 << 24;

/// Refuses a range that is empty, too long, or not inside `length` bytes.
pub(crate) fn check_range(range: &Range<u64>, length: u64) -> Result<(), String> {
    if range.is_empty() {
        Err(format!("the range {range:?} is empty"))
    } else if range.end > length {
        Err(format!(
            "the range {range:?} runs past the end, which is at byte {length}"
        ))
    } else if range.end - range.start > MAX_EXCERPT_BYTES as u64 {
        Err(format!(
            "an excerpt is limited to {MAX_EXCERPT_BYTES} bytes"
        ))
    } else {
        Ok(())
    }
}
