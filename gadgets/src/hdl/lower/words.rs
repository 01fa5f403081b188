//! Gates on bits and on words, with constants folded. Words are least significant bit first.

use super::Builder;
use crate::hdl::design::{Gate, Net, ONE, ZERO};

/// Cuts or pads a word.
pub fn resized(word: &[Net], width: usize, is_signed: bool) -> Vec<Net> {
    let mut word = word.to_vec();
    let sign = word.last().copied().filter(|_| is_signed);
    word.resize(width, sign.unwrap_or(ZERO));
    word
}

pub fn number(value: i64, width: usize) -> Vec<Net> {
    (0..width)
        .map(|bit| (value >> bit.min(63) & 1) as Net)
        .collect()
}

impl Builder<'_> {
    pub(super) fn not(&mut self, a: Net) -> Net {
        match a {
            ZERO | ONE => ONE - a,
            _ => self.design.add(Gate::Not(a)),
        }
    }

    pub(super) fn and(&mut self, a: Net, b: Net) -> Net {
        match (a, b) {
            (ZERO, _) | (_, ZERO) => ZERO,
            (ONE, other) | (other, ONE) => other,
            _ => self.design.add(Gate::And(a, b)),
        }
    }

    pub(super) fn or(&mut self, a: Net, b: Net) -> Net {
        match (a, b) {
            (ONE, _) | (_, ONE) => ONE,
            (ZERO, other) | (other, ZERO) => other,
            _ => self.design.add(Gate::Or(a, b)),
        }
    }

    pub(super) fn xor(&mut self, a: Net, b: Net) -> Net {
        match (a, b) {
            (ZERO, other) | (other, ZERO) => other,
            (ONE, other) | (other, ONE) => self.not(other),
            _ => self.design.add(Gate::Xor(a, b)),
        }
    }

    pub(super) fn select(&mut self, condition: Net, if_set: Net, if_clear: Net) -> Net {
        match condition {
            ONE => if_set,
            _ if condition == ZERO || if_set == if_clear => if_clear,
            _ => self.shared(Gate::Select(condition, if_set, if_clear)),
        }
    }

    pub(super) fn select_word(
        &mut self,
        condition: Net,
        if_set: &[Net],
        if_clear: &[Net],
    ) -> Vec<Net> {
        let pairs = if_set.iter().zip(if_clear);
        pairs
            .map(|(&set, &clear)| self.select(condition, set, clear))
            .collect()
    }

    /// The entry that `index` picks, of a table with one for each of its values.
    pub(super) fn look_up(&mut self, index: &[Net], mut table: Vec<Net>) -> Net {
        for &bit in index {
            table = table
                .chunks(2)
                .map(|pair| self.select(bit, pair[1], pair[0]))
                .collect();
        }
        table[0]
    }

    pub(super) fn guard(&mut self, watched: Net, passed: Net) -> Net {
        match watched {
            ZERO | ONE => passed,
            _ => self.design.add(Gate::Guard(watched, passed)),
        }
    }

    /// Zero, or X if any of these is.
    pub(super) fn watch(&mut self, nets: &[Net]) -> Net {
        nets.iter().fold(ZERO, |rest, &net| self.guard(net, rest))
    }

    /// A result that is all X if any of the operands' bits is.
    pub(super) fn guard_word(&mut self, operands: &[Net], result: &[Net]) -> Vec<Net> {
        let watched = self.watch(operands);
        result.iter().map(|&net| self.guard(watched, net)).collect()
    }

    pub(super) fn any(&mut self, word: &[Net]) -> Net {
        word.iter().fold(ZERO, |any, &bit| self.or(any, bit))
    }

    pub(super) fn inverted(&mut self, word: &[Net]) -> Vec<Net> {
        word.iter().map(|&bit| self.not(bit)).collect()
    }

    pub(super) fn equal(&mut self, a: &[Net], b: &[Net]) -> Net {
        let differences: Vec<_> = a.iter().zip(b).map(|(&a, &b)| self.xor(a, b)).collect();
        let differ = self.any(&differences);
        self.not(differ)
    }

    /// The sum, and the carry out of it.
    pub(super) fn add(&mut self, a: &[Net], b: &[Net], mut carry: Net) -> (Vec<Net>, Net) {
        let digit = |(&a, &b): (&Net, &Net)| {
            let half = self.xor(a, b);
            let sum = self.xor(half, carry);
            let (generated, passed) = (self.and(a, b), self.and(half, carry));
            carry = self.xor(generated, passed);
            sum
        };
        (a.iter().zip(b).map(digit).collect(), carry)
    }

    /// The difference, and whether a ≥ b without signs.
    pub(super) fn subtract(&mut self, a: &[Net], b: &[Net]) -> (Vec<Net>, Net) {
        let b = self.inverted(b);
        self.add(a, &b, ONE)
    }

    pub(super) fn negate_if(&mut self, condition: Net, word: &[Net]) -> Vec<Net> {
        let flipped: Vec<_> = word.iter().map(|&bit| self.xor(bit, condition)).collect();
        self.add(&flipped, &vec![ZERO; word.len()], condition).0
    }

    pub(super) fn multiply(&mut self, a: &[Net], b: &[Net]) -> Vec<Net> {
        let mut product = vec![ZERO; a.len()];
        for (place, &digit) in b.iter().enumerate().filter(|(_, digit)| **digit != ZERO) {
            let row: Vec<_> = a[..a.len() - place]
                .iter()
                .map(|&bit| self.and(digit, bit))
                .collect();
            let (sum, _) = self.add(&product[place..], &row, ZERO);
            product[place..].copy_from_slice(&sum);
        }
        product
    }

    /// The quotient and the remainder, without signs.
    pub(super) fn divide(&mut self, a: &[Net], b: &[Net]) -> [Vec<Net>; 2] {
        let divisor = resized(b, a.len() + 1, false);
        let (mut quotient, mut rest) = (vec![ZERO; a.len()], vec![ZERO; a.len()]);
        for place in (0..a.len()).rev() {
            rest.insert(0, a[place]);
            let (less, fits) = self.subtract(&rest, &divisor);
            quotient[place] = fits;
            rest = self.select_word(fits, &less[..a.len()], &rest);
        }
        [quotient, rest]
    }
}
