//! Shifts, and selections at a variable index, which are X past the end of the vector.

use std::collections::HashMap;

use super::Builder;
use super::words::number;
use crate::hdl::Error;
use crate::hdl::design::{Net, ONE, ZERO};
use crate::hdl::rtlil::Cell;

/// Any higher bit of a distance moves the whole word out of reach.
const DISTANCE_BITS: usize = 40;

/// A barrel shifter. Output i is the word's bit at i plus the weights of the distance's set bits.
struct Shifter {
    word: Vec<Net>,
    /// What lies below the word, and above it.
    outside: [Net; 2],
    distance: Vec<(Net, i64)>,
    built: HashMap<(usize, i64), Net>,
}

impl Builder<'_> {
    /// Yosys writes to `v[i -: 2]` by shifting a mask and the data up by i - 1, without a sign. For
    /// i = 0 it then writes nothing, and a simulator writes `v[0]`. This is 1 for such a shift.
    pub(super) fn wraps_round(&mut self, kind: &str, word: &[Net], distance: &[Net]) -> Net {
        let top = word.iter().rposition(|&bit| bit != ZERO).unwrap_or(0);
        if kind != "$shift" || distance.len() <= 32 || top == 0 {
            return ZERO;
        }
        let (low, sign) = (&distance[..32], distance[distance.len() - 1]);
        let (_, is_near) = self.subtract(&number(top as i64, 32), low);
        self.and(sign, is_near)
    }

    pub(super) fn shift(
        &mut self,
        cell: &Cell<'_>,
        word: &[Net],
        distance: &[Net],
        width: usize,
    ) -> Result<Vec<Net>, Error> {
        let kind = cell.kind;
        let sign = word.last().filter(|_| cell.is_signed("A"));
        let sign = sign.copied().unwrap_or(ZERO);
        let outside = match kind {
            "$shiftx" => [self.unknown("an index is out of range"); 2],
            "$sshr" => [ZERO, sign],
            _ => [ZERO; 2],
        };
        let mut word = word.to_vec();
        if kind != "$shiftx" {
            word.resize(word.len().max(width), sign);
        }
        let mut distance = distance.to_vec();
        let is_signed = kind.starts_with("$shift") && cell.is_signed("B");
        if distance.len() > DISTANCE_BITS {
            if is_signed {
                return Err(self
                    .place
                    .refuse(format_args!("an index has over {DISTANCE_BITS} bits")));
            }
            let far = self.any(&distance.split_off(DISTANCE_BITS));
            distance.push(far);
        }
        let direction = if kind.ends_with("shl") { -1 } else { 1 };
        let weigh = |(place, net): (usize, Net)| (net, direction << place);
        let mut distance: Vec<(Net, i64)> = distance.into_iter().enumerate().map(weigh).collect();
        if let Some((_, top)) = distance.last_mut().filter(|_| is_signed) {
            *top = -*top;
        }
        let bits = distance.len();
        let mut shifter = Shifter {
            word,
            outside,
            distance,
            built: HashMap::new(),
        };
        Ok((0..width)
            .map(|index| shifter.select(self, bits, index as i64))
            .collect())
    }
}

impl Shifter {
    /// The bit at `offset`, moved by the lowest `bits` bits of the distance.
    fn select(&mut self, builder: &mut Builder<'_>, bits: usize, offset: i64) -> Net {
        let weights = self.distance[..bits].iter().map(|&(_, weight)| weight);
        let least = offset + weights.clone().filter(|&weight| weight < 0).sum::<i64>();
        let most = offset + weights.filter(|&weight| weight > 0).sum::<i64>();
        if most < 0 || least >= self.word.len() as i64 {
            return self.outside[usize::from(most >= 0)];
        }
        let Some(&(condition, weight)) = self.distance[..bits].last() else {
            return self.word[offset as usize];
        };
        if let Some(&net) = self.built.get(&(bits, offset)) {
            return net;
        }
        let net = match condition {
            ZERO => self.select(builder, bits - 1, offset),
            ONE => self.select(builder, bits - 1, offset + weight),
            _ => {
                let if_set = self.select(builder, bits - 1, offset + weight);
                let if_clear = self.select(builder, bits - 1, offset);
                builder.select(condition, if_set, if_clear)
            }
        };
        self.built.insert((bits, offset), net);
        net
    }
}
