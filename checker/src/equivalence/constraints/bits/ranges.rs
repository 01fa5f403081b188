//! The least and the greatest value of a sum of bits, some of which are tied to each other.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::wires::{Kind, Wires};
use crate::audit::form::Wire;

/// The most bits whose every setting is tried.
pub const MAX_SUPPORT: usize = 14;

/// A bit as a truth table. Bit i of a row's number is the value of `support[i]`.
pub struct Function {
    pub support: Vec<Wire>,
    pub truth: Vec<bool>,
}

impl Function {
    /// Its table over a list of bits that includes its support.
    pub fn over(&self, bits: &[Wire]) -> Vec<bool> {
        if self.support == bits {
            return self.truth.clone();
        }
        let mut rows = vec![0];
        for bit in bits {
            let place = self.support.iter().position(|own| own == bit);
            let (weight, half) = (place.map_or(0, |place| 1 << place), rows.len());
            rows.extend_from_within(..);
            rows[half..].iter_mut().for_each(|row| *row += weight);
        }
        rows.into_iter().map(|row| self.truth[row]).collect()
    }
}

/// Some terms of a sum, by their places in it, and the bits that they and no others depend on.
#[derive(Default)]
pub struct Component {
    pub support: Vec<Wire>,
    pub terms: Vec<usize>,
}

impl Wires<'_> {
    pub fn support<'a>(&'a self, bit: &'a Wire) -> &'a [Wire] {
        match &self.kinds[*bit] {
            Kind::Gate(Some(function)) => &function.support,
            _ => std::slice::from_ref(bit),
        }
    }

    /// A bit's table over a list that includes its support.
    pub fn column(&self, bit: Wire, bits: &[Wire]) -> Vec<bool> {
        if let Kind::Gate(Some(function)) = &self.kinds[bit] {
            return function.over(bits);
        }
        let place = bits.iter().position(|&other| other == bit);
        let place = place.expect("a bit with no function is its own support");
        let rows = 0..1usize << bits.len();
        rows.map(|row| row >> place & 1 == 1).collect()
    }

    pub fn components(&self, bits: &[Wire]) -> Vec<Component> {
        let mut components: Vec<Component> = Vec::new();
        let mut owners = HashMap::with_capacity_and_hasher(bits.len(), FixedState::default());
        for (term, bit) in bits.iter().enumerate() {
            let support = self.support(bit);
            let known = support.iter().find_map(|wire| owners.get(wire).copied());
            let home = known.unwrap_or_else(|| {
                components.push(Component::default());
                components.len() - 1
            });
            components[home].terms.push(term);
            for &wire in support {
                match owners.insert(wire, home) {
                    None => components[home].support.push(wire),
                    Some(other) if other != home => {
                        let other = std::mem::take(&mut components[other]);
                        owners.extend(other.support.iter().map(|&wire| (wire, home)));
                        components[home].support.extend(other.support);
                        components[home].terms.extend(other.terms);
                    }
                    Some(_) => {}
                }
            }
        }
        components.retain(|component| !component.terms.is_empty());
        components
    }

    /// Bounds on a sum of bits, whose coefficients are below 2^40 in size.
    pub fn range(&self, terms: &[(Wire, i64)]) -> [i64; 2] {
        let bits: Vec<Wire> = terms.iter().map(|&(bit, _)| bit).collect();
        let [mut least, mut greatest] = [0, 0];
        for component in self.components(&bits) {
            let own = component.terms.iter().map(|&term| terms[term]);
            if component.terms.len() == 1 || component.support.len() > MAX_SUPPORT {
                for (_, coefficient) in own {
                    least += coefficient.min(0);
                    greatest += coefficient.max(0);
                }
                continue;
            }
            let mut sums = vec![0; 1 << component.support.len()];
            for (bit, coefficient) in own {
                for (sum, value) in sums.iter_mut().zip(self.column(bit, &component.support)) {
                    *sum += coefficient * i64::from(value);
                }
            }
            least += sums.iter().min().unwrap_or(&0);
            greatest += sums.iter().max().unwrap_or(&0);
        }
        [least, greatest]
    }
}
