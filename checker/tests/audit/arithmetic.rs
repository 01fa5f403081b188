//! Curve arithmetic, selectors and comparisons, written from their equations.

use num_bigint::BigInt;

use crate::system::{Sum, System, pack, total};

pub type Point = [Sum; 2];

impl System {
    pub fn quotient(&mut self, dividend: Sum, divisor: Sum) -> Sum {
        let quotient = self.fresh();
        self.enforce("quotient", divisor, &quotient, dividend);
        quotient
    }

    /// The divisions that give the sum on `a x^2 + y^2 = 1 + d x^2 y^2`, as dividend and divisor.
    pub fn edwards_divisions(&mut self, [a, d]: [i64; 2], p: &Point, q: &Point) -> [[Sum; 2]; 2] {
        let first = self.product("cross", &p[0], &q[1]);
        let second = self.product("cross", &p[1], &q[0]);
        let mixed = self.product("mixed", &(p[1].clone() - p[0].clone() * a), &total(q));
        let all = self.product("all", &first, &second) * d;
        [
            [first.clone() + &second, Sum::from(1) + &all],
            [mixed + first * a - second, Sum::from(1) - all],
        ]
    }

    pub fn edwards_sum(&mut self, curve: [i64; 2], p: &Point, q: &Point) -> Point {
        self.edwards_divisions(curve, p, q)
            .map(|[dividend, divisor]| self.quotient(dividend, divisor))
    }

    /// A flag for each of the `labels`, which can be other than zero only if `choice` is that label.
    pub fn selector(&mut self, choice: &Sum, labels: &[i64]) -> Vec<Sum> {
        let flag = |&label: &i64| self.quotient(Sum::default(), choice.clone() - label);
        labels.iter().map(flag).collect()
    }

    /// Makes `flag` say whether the number with these `bits`, of which there is an even count, exceeds `limit`.
    ///
    /// Base-4 digit `i` adds 2^i if it is below the limit's and takes 2^i away if it is above, modulo a power of
    /// two. The highest digit that differs outweighs the rest, so the flag is the sign of the sum.
    pub fn exceeds(&mut self, bits: &[Sum], limit: &BigInt, flag: Sum) {
        let digits = bits.len() / 2;
        let power = |exponent: usize| BigInt::from(1) << exponent;
        let mut sum = Sum::default();
        for (i, pair) in bits.chunks(2).enumerate() {
            let theirs = (limit >> (2 * i)) % 4;
            let [zero, one, two, three] =
                [0, 1, 2, 3].map(|own| match BigInt::from(own).cmp(&theirs) {
                    std::cmp::Ordering::Less => power(i),
                    std::cmp::Ordering::Equal => BigInt::ZERO,
                    std::cmp::Ordering::Greater => power(digits + 1) - power(i),
                });
            let part = self.fresh();
            let linear = Sum::from(1) * zero.clone()
                + pair[0].clone() * (&one - &zero)
                + pair[1].clone() * (&two - &zero);
            let low = pair[0].clone() * (three - two - one + zero);
            self.enforce("digit", low, &pair[1], part.clone() - linear);
            sum = sum + part;
        }
        let low = self.bits("bit of a comparison", digits);
        let high = self.bits(
            "bit of a comparison",
            digits.next_power_of_two().ilog2() as usize,
        );
        self.zero("comparison", pack(&[low, vec![flag], high].concat()) - sum);
    }
}
