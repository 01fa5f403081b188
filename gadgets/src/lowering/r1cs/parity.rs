//! XOR cells. Each assumes that its terms are 0 or 1, and works on their integer sum `s`.
//! Each leaves one possible value for its output `o`, which is therefore 0 or 1 as well.

use ark_ff::PrimeField;

use super::builder::{Builder, Small};
use super::tables::Bits;
use super::witness::{Recipe, Term};

/// 1 * 3 * 5 * 7, so that dividing by any odd number from -7 to 7 leaves a small integer.
pub(super) const RECIPROCAL_SCALE: i64 = 105;
/// Up to here two chained cells cost no more than the bits of the sum.
const LONGEST_CHAINED: usize = 13;

pub(super) struct Parities<F> {
    pub(super) sums: Vec<Vec<Term>>,
    /// The open packed constraint: a coefficient for each wire, and the wires that have one.
    packed: Vec<Option<F>>,
    touched: Vec<usize>,
    /// The bits that its lanes take up so far.
    used_bits: u32,
}

impl<F: PrimeField> Parities<F> {
    pub(super) fn new() -> Self {
        Self {
            sums: Vec::new(),
            packed: Vec::new(),
            touched: Vec::new(),
            used_bits: 0,
        }
    }

    /// The XOR of `terms`.
    pub(super) fn xor(&mut self, cs: &mut Builder<F>, bits: &Bits, mut terms: Vec<Term>) -> Small {
        let count = terms.len();
        if count > LONGEST_CHAINED {
            return self.lane(cs, bits, terms);
        }
        let mut carried = Small::default();
        if count > 7 {
            let head = terms.split_off(count - if count > 9 { 7 } else { 3 });
            carried = self.xor(cs, bits, head);
        }
        let s = terms
            .iter()
            .fold(carried, |sum, term| sum + &bits.term(*term));
        if count < 2 {
            return s.merged();
        }
        if count > 7 {
            terms.push(Term::Parity(self.sums.len() as u32 - 1));
        }
        let sum = self.sums.len() as u32;
        let o = Small::wire(cs.wire(Recipe::SumBit { sum, bit: 0 }));
        match terms[..] {
            [a, b] => xor_of_two(cs, &bits.term(a), &bits.term(b), &o),
            [_, _, _] => xor_of_three(cs, &s, &o),
            _ if terms.len() < 7 => xor_of_six(cs, &s, &o),
            _ => xor_of_seven(cs, sum, &s, &o),
        }
        self.sums.push(terms);
        o
    }

    /// Writes out the bits of `s`, and puts `s` = those bits in the next lane of one wide linear
    /// constraint.
    ///
    /// A lane is as wide as its sum can be, and all lanes together stay below the modulus, so the
    /// constraint holds over the integers. The lowest lane's terms are known to be bits, so its
    /// two sides are both below 2^width and equal modulo 2^width, hence equal. That makes its
    /// output a bit, and the argument moves on to the next lane, which may read it.
    fn lane(&mut self, cs: &mut Builder<F>, bits: &Bits, terms: Vec<Term>) -> Small {
        let width = terms.len().ilog2() + 1;
        if self.used_bits + width > F::MODULUS_BIT_SIZE - 2 {
            self.close(cs);
        }
        let sum = self.sums.len() as u32;
        let wires: Vec<usize> = (0..width)
            .map(|bit| cs.boolean_wire(Recipe::SumBit { sum, bit }))
            .collect();
        self.packed.resize(cs.recipes.len(), None);

        let shift = F::from(2u8).pow([u64::from(self.used_bits)]);
        let multiples: [F; 17] = std::array::from_fn(|i| shift * cs.integer(i as i64 - 8));
        let mut add = |coefficient: i64, wire: usize| {
            let known = usize::try_from(coefficient + 8)
                .ok()
                .and_then(|i| multiples.get(i));
            let entry = self.packed[wire].get_or_insert_with(|| {
                self.touched.push(wire);
                F::ZERO
            });
            *entry += known
                .copied()
                .unwrap_or_else(|| shift * cs.integer(coefficient));
        };
        for term in &terms {
            bits.visit_term(*term, &mut add);
        }
        for (bit, &wire) in wires.iter().enumerate() {
            add(-1 << bit, wire);
        }
        self.used_bits += width;
        self.sums.push(terms);
        Small::wire(wires[0])
    }

    /// States the open packed constraint, if there is one.
    pub(super) fn close(&mut self, cs: &mut Builder<F>) {
        if std::mem::take(&mut self.used_bits) > 0 {
            let take = |wire: usize| Some((self.packed[wire].take()?, wire));
            cs.constrain_zero(
                "packed sums",
                self.touched.drain(..).filter_map(take).collect(),
            );
        }
    }
}

/// `2a * b = a + b - o`, which is linear in `o`.
fn xor_of_two<F: PrimeField>(cs: &mut Builder<F>, a: &Small, b: &Small, o: &Small) {
    cs.constrain_small("xor of 2", [a * 2, b.clone(), a.clone() + b - o]);
}

/// `s * (2o + 2 - s) = 3o`. The coefficient of `o` is `2s - 3`, which is odd and so never zero.
fn xor_of_three<F: PrimeField>(cs: &mut Builder<F>, s: &Small, o: &Small) {
    cs.constrain_small("xor of 3", [s.clone(), o * 2 + 2 - s, o * 3]);
}

/// `u = (s - 3)^2` folds 0..=6 onto 0, 1, 4 and 9 and keeps the parity. Then
/// `u * (6o + u - 10) = 9o - 9`, where the coefficient of `o` is `6u - 9`, never zero.
fn xor_of_six<F: PrimeField>(cs: &mut Builder<F>, s: &Small, o: &Small) {
    let centred = cs.row(&(s.clone() + -3).merged());
    let u = Small::wire(cs.product("xor of 4 to 6, fold", centred.clone(), centred));
    cs.constrain_small("xor of 4 to 6", [u.clone(), o * 6 + &u + -10, o * 9 + -9]);
}

/// `t = 2s - 7` is odd, so `t * v = 105` fixes `v`. With the sign `g = 1 - 2o`,
/// `(76g + 19t - v) * (105t - 19v) = 18900` holds for each of the eight values of `t`, and the
/// second factor is never zero, so `o` is unique. The wire holds `v + 105`, which is below 256
/// and so is cheap for a prover.
fn xor_of_seven<F: PrimeField>(cs: &mut Builder<F>, sum: u32, s: &Small, o: &Small) {
    let t = s * 2 + -7;
    let v = Small::wire(cs.wire(Recipe::Reciprocal { sum })) + -RECIPROCAL_SCALE;
    let g = o * -2 + 1;
    let scale = Small::constant(RECIPROCAL_SCALE);
    cs.constrain_small("xor of 7, reciprocal", [t.clone(), v.clone(), scale]);
    let factors = [
        &g * 76 + &(&t * 19) - &v,
        &t * 105 - &(&v * 19),
        Small::constant(18900),
    ];
    cs.constrain_small("xor of 7", factors);
}
