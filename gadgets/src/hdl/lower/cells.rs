//! The cells that Verilog's operators become, with the X that a simulator gives each.

use super::words::resized;
use super::{Builder, missing};
use crate::hdl::Error;
use crate::hdl::design::{Net, ONE, ZERO};
use crate::hdl::rtlil::Cell;

impl Builder<'_> {
    pub(super) fn cell(&mut self, cell: &Cell<'_>) -> Result<(), Error> {
        match cell.kind {
            "$meminit" | "$meminit_v2" => return Ok(()),
            "$memrd" | "$memrd_v2" => return self.read_memory(cell),
            kind if !kind.starts_with('$') => {
                return Err(missing(kind, self.checked, Some(&self.place)));
            }
            _ => {}
        }
        let (a, b, width) = (
            self.read(cell.pin("A")),
            self.read(cell.pin("B")),
            cell.pin("Y").len(),
        );
        let is_signed = cell.is_signed("A") && (b.is_empty() || cell.is_signed("B"));
        let widest = width.max(a.len()).max(b.len());
        let both = |width| [&a, &b].map(|word| resized(word, width, is_signed));
        let result = match cell.kind {
            "$pos" => resized(&a, width, is_signed),
            "$not" => self.inverted(&resized(&a, width, is_signed)),
            "$and" => self.bitwise(both(width), Self::and),
            "$or" => self.bitwise(both(width), Self::or),
            "$xor" => self.bitwise(both(width), Self::xor),
            "$xnor" => {
                let sum = self.bitwise(both(width), Self::xor);
                self.inverted(&sum)
            }
            "$mux" => {
                let condition = self.read(cell.pin("S"));
                self.select_word(condition[0], &b, &a)
            }
            "$shl" | "$shr" | "$sshl" | "$sshr" | "$shift" | "$shiftx" => {
                let shifted = self.shift(cell, &a, &b, width)?;
                let wraps = self.wraps_round(cell.kind, &a, &b);
                let shifted = self.undefined_if(wraps, &shifted, "a write starts below its vector");
                self.guard_word(&b, &shifted)
            }
            "$neg" | "$add" | "$sub" | "$mul" | "$div" | "$mod" | "$pow" => {
                let result = self.arithmetic(cell, both(widest), is_signed)?;
                self.guard_word(&[&a[..], &b].concat(), &result)
            }
            "$eq" | "$ne" | "$eqx" | "$nex" | "$lt" | "$le" | "$gt" | "$ge" => {
                vec![self.comparison(cell.kind, both(a.len().max(b.len())), is_signed)]
            }
            kind => vec![self.reduction(kind, &a, &b)?],
        };
        self.check_room(0)?;
        self.drive(cell.pin("Y"), &resized(&result, width, false))
    }

    fn bitwise(&mut self, [a, b]: [Vec<Net>; 2], gate: fn(&mut Self, Net, Net) -> Net) -> Vec<Net> {
        a.into_iter()
            .zip(b)
            .map(|(a, b)| gate(self, a, b))
            .collect()
    }

    fn reduction(&mut self, kind: &str, a: &[Net], b: &[Net]) -> Result<Net, Error> {
        let bit = match kind {
            "$reduce_and" => a.iter().fold(ONE, |all, &bit| self.and(all, bit)),
            "$reduce_or" | "$reduce_bool" | "$logic_not" => self.any(a),
            "$reduce_xor" | "$reduce_xnor" => a.iter().fold(ZERO, |sum, &bit| self.xor(sum, bit)),
            "$logic_or" => self.any(&[a, b].concat()),
            "$logic_and" => {
                let (a, b) = (self.any(a), self.any(b));
                self.and(a, b)
            }
            "$tribuf" => return Err(self.place.refuse("a three-state gate is not accepted")),
            _ => {
                return Err(self
                    .place
                    .refuse(format_args!("Yosys makes an unknown cell of this, {kind}")));
            }
        };
        Ok(self.xor(bit, matches!(kind, "$logic_not" | "$reduce_xnor").into()))
    }

    /// `===` tells an X from a level, which no circuit can, so like `<` it is X if an operand is.
    fn comparison(&mut self, kind: &str, [mut a, mut b]: [Vec<Net>; 2], is_signed: bool) -> Net {
        if let (true, Some(a), Some(b)) = (is_signed, a.last_mut(), b.last_mut()) {
            std::mem::swap(a, b);
        }
        let holds = match kind {
            "$ge" | "$lt" => self.subtract(&a, &b).1,
            "$le" | "$gt" => self.subtract(&b, &a).1,
            _ => self.equal(&a, &b),
        };
        let bit = self.xor(holds, matches!(kind, "$ne" | "$nex" | "$lt" | "$gt").into());
        match kind {
            "$eq" | "$ne" => bit,
            _ => self.guard_word(&[a, b].concat(), &[bit])[0],
        }
    }

    fn arithmetic(
        &mut self,
        cell: &Cell<'_>,
        [a, b]: [Vec<Net>; 2],
        is_signed: bool,
    ) -> Result<Vec<Net>, Error> {
        let product_size = a.len().saturating_pow(2).saturating_mul(8);
        Ok(match cell.kind {
            "$neg" => self.negate_if(ONE, &a),
            "$add" => self.add(&a, &b, ZERO).0,
            "$sub" => self.subtract(&a, &b).0,
            "$mul" => self
                .check_room(product_size)
                .map(|()| self.multiply(&a, &b))?,
            "$pow" => {
                let exponent = self.read(cell.pin("B"));
                self.check_room(product_size.saturating_mul(2 * exponent.len()))?;
                let base = resized(&a[..cell.pin("A").len()], a.len(), cell.is_signed("A"));
                let mut power = resized(&[ONE], a.len(), false);
                for &digit in exponent.iter().rev() {
                    let square = self.multiply(&power, &power);
                    let more = self.multiply(&square, &base);
                    power = self.select_word(digit, &more, &square);
                }
                let sign = exponent.last().copied().filter(|_| cell.is_signed("B"));
                self.undefined_if(sign.unwrap_or(ZERO), &power, "an exponent is negative")
            }
            kind => {
                self.check_room(product_size)?;
                let [a_sign, b_sign] =
                    [&a, &b].map(|word| word.last().copied().filter(|_| is_signed).unwrap_or(ZERO));
                let (dividend, divisor) = (self.negate_if(a_sign, &a), self.negate_if(b_sign, &b));
                let [quotient, rest] = self.divide(&dividend, &divisor);
                let (sign, size) = match kind {
                    "$div" => (self.xor(a_sign, b_sign), quotient),
                    _ => (a_sign, rest),
                };
                let (result, is_zero) = (
                    self.negate_if(sign, &size),
                    self.equal(&b, &vec![ZERO; b.len()]),
                );
                self.undefined_if(is_zero, &result, "a divisor is zero")
            }
        })
    }

    fn undefined_if(&mut self, condition: Net, word: &[Net], problem: &str) -> Vec<Net> {
        let unknown = vec![self.unknown(problem); word.len()];
        self.select_word(condition, &unknown, word)
    }
}
