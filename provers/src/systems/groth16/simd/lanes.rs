//! Eight integers at once, each as signed 24-bit limbs in `f64`s: 11 limbs for a field of four
//! words, 16 for one of six. Processors multiply and add those in one instruction, and every result
//! here is an integer below 2^53, so none is rounded unless that is the aim.
//!
//! Each function is written for one lane, in a loop that the compiler turns into vectors. It writes
//! to `out`, because moving a result costs a third as much as a product.
//!
//! A limb's size is counted in *units* of a little over 2^23. [`load`], [`products`] and [`reduce`]
//! leave limbs of one unit.
#![allow(clippy::needless_range_loop, reason = "a lane is the second index")]

use std::marker::PhantomData;

use archmage::autoversion;

use super::{LANES, MAX_WORDS, Words};

const BITS: usize = 24;
const MASK: u64 = (1 << BITS) - 1;
const RADIX: f64 = (1u64 << BITS) as f64;
/// Adding this to a number below 2^51 rounds it to an integer, which is then in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Runs the body with each index below `$count`, which is at most 16, as straight-line code.
macro_rules! unroll {
    ($index:ident < $count:ident => $body:block) => {
        unroll!($index $count $body 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($index:ident $count:ident $body:block $($value:literal)*) => {
        $(if $value < $count {
            let $index = $value % $count;
            $body
        })*
    };
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes<const L: usize>([[f64; LANES]; L]);

/// Each word of eight integers.
pub(super) type WordLanes = [[u64; LANES]; MAX_WORDS];

impl<const L: usize> Lanes<L> {
    pub(super) const ZERO: Self = Self([[0.0; LANES]; L]);
    /// Products are divided by R = 2^(24 L). This is R over arkworks's R, which spans whole words.
    pub(super) const EXCESS: f64 = (1u64 << (BITS * L % 64)) as f64;

    #[inline(always)]
    fn set_lane(&mut self, lane: usize, limbs: [f64; L]) {
        unroll!(i < L => { self.0[i][lane] = limbs[i] });
    }
}

/// The constants of a field's prime, p.
pub(super) struct Prime<F, const L: usize>(PhantomData<F>);

impl<F: Words, const L: usize> Prime<F, L> {
    /// Its limbs, of one unit.
    const LIMBS: [f64; L] = {
        let (mut limbs, mut carry, mut i) = ([0.0; L], 0, 0);
        while i < L {
            let sum = limb(&F::PRIME, i) + carry;
            carry = (sum + MASK / 2) >> BITS;
            limbs[i] = sum as f64 - carry as f64 * RADIX;
            i += 1;
        }
        limbs
    };
    /// -1 / p modulo 2^24, over 2^24, between -1/2 and 1/2. Odd numbers modulo 2^32 form a group
    /// whose order is 2^31.
    const NEGATED_INVERSE: f64 = {
        let inverse = (F::PRIME[0] as u32).wrapping_pow((1 << 31) - 1);
        (inverse.wrapping_neg() << (32 - BITS)) as i32 as f64 / (1u64 << 32) as f64
    };
    /// The largest u that [`products`] may be given.
    pub(super) const MOST_UNITS: f64 = {
        let column = L as f64 * (1u64 << 46) as f64 * 1.001;
        let roundable = (1u64 << 51) as f64 / Self::NEGATED_INVERSE.abs();
        roundable.min((1u64 << 53) as f64) / column - 1.0
    };
    /// The weight of the top limb, over p.
    const RECIPROCAL: f64 = 1.0 / (Self::LIMBS[L - 1] + Self::LIMBS[L - 2] / RADIX);
}

#[inline(always)]
const fn limb(words: &[u64; MAX_WORDS], index: usize) -> u64 {
    let (first, shift) = (index * BITS / 64, index * BITS % 64);
    match shift + BITS > 64 {
        true => (words[first] >> shift | words[first + 1] << (64 - shift)) & MASK,
        false => words[first] >> shift & MASK,
    }
}

/// The same integer in limbs of one unit, if it is below R / 2 in size.
///
/// A carry is judged from its column and the one below, so that none waits for another. The
/// columns under those add at most 2^53 / 2^48 to a limb.
#[inline(always)]
fn carried<const L: usize>(columns: [f64; L]) -> [f64; L] {
    let mut limbs = columns;
    unroll!(i < L => {
        if i + 1 < L {
            let estimate = match i.checked_sub(1) {
                Some(below) => columns[below].mul_add(1.0 / RADIX, columns[i]),
                None => columns[i],
            };
            let excess = (estimate + ROUNDER * RADIX) - ROUNDER * RADIX;
            limbs[i] -= excess;
            limbs[i + 1] = excess.mul_add(1.0 / RADIX, limbs[i + 1]);
        }
    });
    limbs
}

/// Eight integers, each times its factor of at most [`Lanes::EXCESS`] in size, less `offsets`.
#[autoversion(v4, v3)]
#[inline(never)]
pub(super) fn load<const L: usize>(
    out: &mut Lanes<L>,
    words: &WordLanes,
    factors: &[f64; LANES],
    offsets: &Lanes<L>,
) {
    for (lane, &factor) in factors.iter().enumerate() {
        let (mut own, mut limbs) = ([0; MAX_WORDS], [0.0; L]);
        unroll!(i < MAX_WORDS => { own[i] = words[i][lane] });
        unroll!(i < L => {
            let limb = f64::from_bits(ROUNDER.to_bits() | limb(&own, i)) - ROUNDER;
            limbs[i] = limb.mul_add(factor, -offsets.0[i][lane]);
        });
        out.set_lane(lane, carried(limbs));
    }
}

/// The residues from 0 to p - 1 of values that are below p in size.
#[autoversion(v4, v3)]
#[inline(never)]
pub(super) fn residues<F: Words, const L: usize>(out: &mut WordLanes, values: &Lanes<L>) {
    for lane in 0..LANES {
        let (mut limbs, mut sign) = ([0; L], 0);
        unroll!(i < L => {
            limbs[i] = (values.0[i][lane] + ROUNDER).to_bits() as i64 - ROUNDER.to_bits() as i64;
            sign = (sign + limbs[i]) >> BITS;
        });
        let (mut own, mut sum) = ([0; MAX_WORDS + 1], 0);
        unroll!(i < L => {
            sum = (sum >> BITS) + limbs[i] + (limb(&F::PRIME, i) as i64 & sign);
            let (first, shift, limb) = (i * BITS / 64, i * BITS % 64, sum as u64 & MASK);
            own[first] |= limb << shift;
            own[first + 1] |= limb >> 1 >> (63 - shift);
        });
        unroll!(i < MAX_WORDS => { out[i][lane] = own[i] });
    }
}

/// Montgomery's (a b + `SIGN` c d) / R, give or take p / 2.
///
/// Let u be a's units times b's, plus c's times d's if they count. A column is then at most
/// L (u + 1) 2^46, which must be below 2^53, and below 2^51 once multiplied by `NEGATED_INVERSE`.
/// So u may be 4 in the base fields, and 10 in the scalar fields, where that inverse is -2^-24.
#[autoversion(v4, v3)]
#[inline(never)]
pub(super) fn products<F: Words, const L: usize, const SIGN: i8>(
    out: &mut Lanes<L>,
    a: &Lanes<L>,
    b: &Lanes<L>,
    c: &Lanes<L>,
    d: &Lanes<L>,
) {
    let (p, inverse) = (Prime::<F, L>::LIMBS, Prime::<F, L>::NEGATED_INVERSE);
    for lane in 0..LANES {
        // -0 is the neutral one, so the first product of a column needs no addition.
        let mut columns = [-0.0; 32];
        unroll!(i < L => {
            unroll!(j < L => {
                columns[i + j] = a.0[j][lane].mul_add(b.0[i][lane], columns[i + j]);
                if SIGN != 0 {
                    let signed = f64::from(SIGN) * d.0[i][lane];
                    columns[i + j] = c.0[j][lane].mul_add(signed, columns[i + j]);
                }
            });
            // The fraction, times 2^24, is the multiple of p that clears the column's low limb.
            let whole = columns[i].mul_add(inverse, ROUNDER) - ROUNDER;
            let fraction = columns[i].mul_add(inverse, -whole);
            unroll!(j < L => {
                columns[i + j] = fraction.mul_add(p[j] * RADIX, columns[i + j]);
            });
            columns[i + 1] = columns[i].mul_add(1.0 / RADIX, columns[i + 1]);
        });
        let mut high = [0.0; L];
        unroll!(i < L => { high[i] = columns[L + i] });
        out.set_lane(lane, carried(high));
    }
}

/// a + `factor` b, limb by limb, so that their units add up.
#[autoversion(v4, v3)]
#[inline(never)]
pub(super) fn add<const L: usize>(out: &mut Lanes<L>, a: &Lanes<L>, factor: f64, b: &Lanes<L>) {
    for lane in 0..LANES {
        unroll!(i < L => { out.0[i][lane] = b.0[i][lane].mul_add(factor, a.0[i][lane]) });
    }
}

/// a plus multiples of b and c, of up to 2^10 units in all, less the multiple of p that leaves
/// little over p / 2 in size.
#[autoversion(v4, v3)]
#[inline(never)]
pub(super) fn reduce<F: Words, const L: usize>(
    out: &mut Lanes<L>,
    a: &Lanes<L>,
    factors: [f64; 2],
    b: &Lanes<L>,
    c: &Lanes<L>,
) {
    let (p, reciprocal) = (Prime::<F, L>::LIMBS, Prime::<F, L>::RECIPROCAL);
    for lane in 0..LANES {
        let mut limbs = [0.0; L];
        unroll!(i < L => {
            let two = b.0[i][lane].mul_add(factors[0], a.0[i][lane]);
            limbs[i] = c.0[i][lane].mul_add(factors[1], two);
        });
        let top = limbs[L - 2].mul_add(1.0 / RADIX, limbs[L - 1]);
        let negated_quotient = ROUNDER - top.mul_add(reciprocal, ROUNDER);
        unroll!(i < L => { limbs[i] = negated_quotient.mul_add(p[i], limbs[i]) });
        out.set_lane(lane, carried(limbs));
    }
}
