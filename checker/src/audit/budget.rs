//! A limit on work, counted rather than timed so that every machine reaches the same verdict.

use std::cell::Cell;

use super::field::Field;

pub struct Budget<'a> {
    field: &'a Field,
    /// In units of about one field multiplication.
    left: Cell<u64>,
}

impl<'a> Budget<'a> {
    pub fn new(field: &'a Field, units: u64) -> Self {
        Self {
            field,
            left: Cell::new(units),
        }
    }

    /// Pays for `units` of coming work, and for the field's inversions and roots since the last call.
    /// `None` once nothing is left. A rule that is refused concludes nothing, which is always sound.
    #[must_use]
    pub fn spend(&self, units: usize) -> Option<()> {
        let cost = units as u64 + self.field.unpaid_work.take();
        self.left.set(self.left.get().saturating_sub(cost));
        (!self.is_spent()).then_some(())
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }
}
