//! Turns a linear constraint on bits into XORs.
//!
//! With its coefficients read as integers, the constraint is split exactly into lanes:
//!
//! ```text
//! the sum of 2^shift (t - 2h) = 0
//! ```
//!
//! In a lane of width w, `t` is a sum of bits that is shown to lie in -1..2^w. The carries spell `h`,
//! which may be any integer below 2^(w-1). So `t - 2h` is smaller than 2^w, and since the lanes do
//! not overlap and end below the modulus, the whole is zero only if each lane is. A lane can be made
//! zero just when `t` is even, which is an XOR. How the lanes are chosen is only a guess.

use std::collections::HashMap;

use num_bigint::{BigInt, Sign};

use super::wires::{Kind, Wires};
use super::{Check, Parity};
use crate::audit::form::{Constraint, Wire};

const MAX_LANE_BITS: u64 = 40;

impl Wires<'_> {
    /// Checks that hold exactly when the constraint can be met by the choice of its carries.
    pub fn lanes(&mut self, constraint: &Constraint) -> Option<Vec<Check>> {
        if !constraint.is_linear() {
            return None;
        }
        let (field, form) = (self.field, &constraint.0[2]);
        let lift = |&(wire, coefficient)| (wire, field.signed(coefficient));
        let mut terms: Vec<(Wire, BigInt)> = form.terms.iter().map(lift).collect();
        let mut constant = field.signed(form.constant);

        let as_carry = |(wire, coefficient): &(Wire, BigInt)| match self.kinds[*wire] {
            Kind::Ranged(width) if self.uses[*wire] == 1 => {
                let is_power = coefficient.magnitude().count_ones() == 1;
                is_power.then(|| (coefficient.bits() - 1, (*wire, u64::from(width))))
            }
            _ => None,
        };
        let is_negative = |term: &&(Wire, BigInt)| term.1.sign() == Sign::Minus;
        let candidates = terms.iter().filter(|term| as_carry(term).is_some());
        if 2 * candidates.clone().filter(is_negative).count() < candidates.count() {
            terms.iter_mut().for_each(|term| term.1 *= -1);
            constant *= -1;
        }
        // The sums are on the positive side, so a large constant belongs there too.
        let prime = BigInt::from(field.prime.clone());
        if &constant * -4 > prime {
            constant += prime;
        }
        let negative = terms.iter().filter(is_negative);
        let candidates: HashMap<u64, (Wire, u64)> = negative.filter_map(as_carry).collect();

        let (mut checks, mut carries, mut shift) = (Vec::new(), Vec::new(), 0);
        let valuation = |terms: &[(Wire, BigInt)], constant: &BigInt| {
            let all = terms.iter().map(|term| &term.1).chain([constant]);
            all.filter_map(BigInt::trailing_zeros).min()
        };
        while let Some(skipped) = valuation(&terms, &constant) {
            terms.iter_mut().for_each(|term| term.1 >>= skipped);
            constant >>= skipped;
            shift += skipped;

            let mut width = 1;
            while let Some(&(carry, bits)) = candidates.get(&(shift + width)) {
                let place = terms.iter().position(|term| term.0 == carry)?;
                if terms.swap_remove(place).1 != BigInt::from(-1) << width {
                    return None;
                }
                carries.push(carry);
                width += bits;
            }
            if width > MAX_LANE_BITS || shift + width >= field.prime.bits() {
                return None;
            }
            checks.push(self.take_lane(&mut terms, &mut constant, width)?);
        }
        self.carries.extend(carries);
        Some(checks)
    }

    /// Subtracts the lowest lane's `t`, which leaves multiples of 2^width. With no carries to mark
    /// its end, the lane is all that remains.
    fn take_lane(
        &self,
        terms: &mut Vec<(Wire, BigInt)>,
        constant: &mut BigInt,
        width: u64,
    ) -> Option<Check> {
        let size = 1i64 << width;
        // The part of an integer that belongs to the lane, if it is to be at least `least`.
        let take = |integer: &mut BigInt, least: i64| {
            let part = if width == 1 {
                i64::from(i32::try_from(&*integer).ok()?)
            } else {
                let low = (integer.iter_u64_digits().next().unwrap_or(0) % size as u64) as i64;
                let low = if integer.sign() == Sign::Minus {
                    -low
                } else {
                    low
                };
                least + (low - least).rem_euclid(size)
            };
            *integer -= part;
            Some(part)
        };
        let mut lane = Vec::new();
        for (wire, coefficient) in terms.iter_mut() {
            match take(coefficient, 1 - size / 2)? {
                0 => {}
                part if self.is_bit(*wire) => lane.push((*wire, part)),
                _ => return None,
            }
        }
        terms.retain(|term| term.1.sign() != Sign::NoSign);
        let [least, greatest] = self.range(&lane);
        let offset = take(constant, -1 - least)?;
        let fits = least + offset >= -1 && greatest + offset < size;
        fits.then(|| Check::Even(Parity::of(&lane, offset)))
    }
}
