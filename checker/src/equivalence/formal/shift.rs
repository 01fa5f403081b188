//! Shifts, and selections at a variable index. Yosys's own mapping of these drops the multiplexers
//! that would pass an X, so an index past the end of a vector would get a value that it lacks.

use std::collections::HashMap;

use super::design::{Design, Gate, Net, ONE, ZERO};
use super::yosys::Cell;
use crate::equivalence::Error;

/// Keeps every offset within an `i128`.
const MAX_DISTANCE_BITS: usize = 120;

/// A barrel shifter. Output i is the word's bit at i plus the weights of the distance's set bits.
pub struct Shifter {
    word: Vec<Net>,
    /// What lies below the word, and above it. `None` is X.
    outside: [Option<Net>; 2],
    distance: Vec<(Net, i128)>,
    built: HashMap<(usize, i128), Net>,
}

impl Shifter {
    pub fn new(cell: &Cell, word: &[Net], distance: &[Net], width: usize) -> Result<Self, Error> {
        if distance.len() > MAX_DISTANCE_BITS {
            return Err(Error::Core(format!(
                "a proof takes an index or a shift distance of at most {MAX_DISTANCE_BITS} bits"
            )));
        }
        let kind = cell.kind.as_str();
        let sign = word.last().filter(|_| cell.is_signed("A"));
        let sign = sign.copied().unwrap_or(ZERO);
        let outside = match kind {
            "$shiftx" => [None, None],
            "$sshr" => [Some(ZERO), Some(sign)],
            _ => [Some(ZERO); 2],
        };
        let mut word = word.to_vec();
        if kind != "$shiftx" {
            word.resize(word.len().max(width), sign);
        }
        let direction = if kind.ends_with("shl") { -1 } else { 1 };
        let weigh = |(place, &net): (usize, &Net)| (net, direction << place);
        let mut distance: Vec<(Net, i128)> = distance.iter().enumerate().map(weigh).collect();
        if let Some((_, top)) = distance.last_mut()
            && kind.starts_with("$shift")
            && cell.is_signed("B")
        {
            *top = -*top;
        }
        Ok(Self {
            word,
            outside,
            distance,
            built: HashMap::new(),
        })
    }

    pub fn output(&mut self, design: &mut Design, index: usize) -> Net {
        self.select(design, self.distance.len(), index as i128)
    }

    /// The bit at `offset`, moved by the lowest `bits` bits of the distance.
    fn select(&mut self, design: &mut Design, bits: usize, offset: i128) -> Net {
        let weights = self.distance[..bits].iter().map(|&(_, weight)| weight);
        let least = offset + weights.clone().filter(|&weight| weight < 0).sum::<i128>();
        let most = offset + weights.filter(|&weight| weight > 0).sum::<i128>();
        if most < 0 || least >= self.word.len() as i128 {
            let fill = self.outside[usize::from(most >= 0)];
            return fill.unwrap_or_else(|| design.add(Gate::Unknown));
        }
        let Some(&(condition, weight)) = self.distance[..bits].last() else {
            return self.word[offset as usize];
        };
        if let Some(&net) = self.built.get(&(bits, offset)) {
            return net;
        }
        let net = match condition {
            ZERO => self.select(design, bits - 1, offset),
            ONE => self.select(design, bits - 1, offset + weight),
            _ => {
                let gate = Gate::Select {
                    condition,
                    if_set: self.select(design, bits - 1, offset + weight),
                    if_clear: self.select(design, bits - 1, offset),
                };
                design.add(gate)
            }
        };
        self.built.insert((bits, offset), net);
        net
    }
}
