//! Rewrites a dense form over recent wires.
//!
//! Each wire made for a form gives a relation, wire XOR form = 0, and adding a relation to a form
//! does not change its value. Kept in row echelon form by their oldest wire, the relations strip
//! old wires from any later form, until what remains spans only about one state's worth of wires.

use super::form::Form;
use crate::netlist::Bit;

pub(super) struct Echelon {
    /// Wires before this index are never eliminated.
    keep_below: usize,
    /// The relation whose oldest wire, from `keep_below` on, has each index.
    relations: Vec<Option<Form>>,
}

impl Echelon {
    pub(super) fn new(keep_below: usize) -> Self {
        Self {
            keep_below,
            relations: Vec::new(),
        }
    }

    pub(super) fn reduce(&self, form: &Form) -> Form {
        let mut form = form.clone();
        let mut from = self.keep_below;
        while let Some(oldest) = form.first_from(from)
            && let Some(Some(relation)) = self.relations.get(oldest)
        {
            form.add(relation);
            from = oldest + 1;
        }
        form
    }

    /// Records that `wire` equals `reduced`, which came from [`reduce`](Self::reduce).
    pub(super) fn record(&mut self, mut reduced: Form, wire: Bit) {
        reduced.add_bit(wire);
        reduced.trim();
        if let Some(oldest) = reduced.first_from(self.keep_below) {
            if self.relations.len() <= oldest {
                self.relations.resize(oldest + 1, None);
            }
            self.relations[oldest].get_or_insert(reduced);
        }
    }
}
