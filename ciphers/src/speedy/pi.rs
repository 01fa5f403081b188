//! The binary digits of pi, which are SPEEDY's round constants.

use num_bigint::BigInt;

use crate::Value;

/// Absorbs the rounding error of the series, which is at most a few units a term.
const GUARD_BITS: usize = 64;

/// The first `bits` bits after the point, by Machin's formula.
pub(super) fn fraction(bits: usize) -> Value {
    let one = BigInt::from(1) << (bits + GUARD_BITS);
    let pi: BigInt = 16 * arccotangent(5, &one) - 4 * arccotangent(239, &one);
    Value::from((pi >> GUARD_BITS).magnitude()).slice(0, bits)
}

fn arccotangent(x: i32, one: &BigInt) -> BigInt {
    let (mut sum, mut power, mut divisor) = (BigInt::ZERO, one / x, 1);
    while power != BigInt::ZERO {
        sum += &power / divisor;
        power /= -x * x;
        divisor += 2;
    }
    sum
}

#[test]
fn matches_the_papers_table() {
    let words = fraction(40 * 64);
    assert_eq!(words.limb(39), 0x243f_6a88_85a3_08d3);
    assert_eq!(words.limb(0), 0x61d8_09cc_fb21_a991);
}
