//! Multiplication with WebAssembly's vectors, which have no carry-less product. Three levels of
//! Karatsuba leave 27 products of 16 bits, and integer multiplication does them four at a time.

use std::arch::wasm32::{
    u32x4_mul as mul, u32x4_shl, u32x4_shr, u32x4_shuffle, u32x4_splat, v128, v128_and,
    v128_bitselect, v128_xor as xor,
};

use super::{Backend, Gf128, Portable, Wide};

const ZERO: v128 = Gf128::ZERO.0;

#[derive(Clone, Copy)]
pub(super) struct Simd128;

impl Backend for Simd128 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn mul_wide(self, left: Gf128, right: Gf128) -> Wide {
        product_128(left.0, right.0)
    }

    #[inline(always)]
    fn reduce(self, wide: Wide) -> Gf128 {
        Portable.reduce(wide)
    }
}

#[inline(never)]
fn product_128(left: v128, right: v128) -> Wide {
    let [low, high] = products_32(left, right);
    let (left, right) = (sums_of_two(left), sums_of_two(right));
    let [both, crossed] = products_32(left, right);
    let low = join_64(low, crossed);
    let high = join_64(high, u32x4_shuffle::<2, 3, 0, 1>(crossed, crossed));

    // The last product of 32 bits has a vector to itself: a lane for each of its own three.
    let last = products_16(parts_of_sum(left), parts_of_sum(right));
    let middle = xor(
        xor(last, u32x4_shuffle::<1, 0, 2, 3>(last, last)),
        u32x4_shuffle::<2, 2, 2, 2>(last, last),
    );
    let moved = u32x4_shuffle::<0, 4, 0, 4>(u32x4_shl(middle, 16), u32x4_shr(middle, 16));
    let both = join_64(both, xor(last, moved));
    Wide {
        low: Gf128(low),
        middle: Gf128(xor(both, xor(low, high))),
        high: Gf128(high),
    }
}

/// Of the words a to d: a + c, b + d, a + b and c + d.
#[inline(always)]
fn sums_of_two(words: v128) -> v128 {
    xor(
        u32x4_shuffle::<0, 1, 0, 2>(words, words),
        u32x4_shuffle::<2, 3, 1, 3>(words, words),
    )
}

/// The lower half of the sum of the first two words, its upper half, and the sum of those.
#[inline(always)]
fn parts_of_sum(words: v128) -> v128 {
    let lower = xor(words, u32x4_shuffle::<1, 0, 2, 3>(words, words));
    let upper = u32x4_shr(lower, 16);
    xor(
        u32x4_shuffle::<0, 4, 0, 4>(lower, ZERO),
        u32x4_shuffle::<4, 0, 0, 4>(upper, ZERO),
    )
}

/// A product of 64 bits, from those of its halves and, in the lower half of `sums`, that of their sums.
#[inline(always)]
fn join_64(halves: v128, sums: v128) -> v128 {
    let swapped = u32x4_shuffle::<2, 3, 0, 1>(halves, halves);
    let middle = xor(sums, xor(halves, swapped));
    xor(halves, u32x4_shuffle::<4, 0, 1, 4>(middle, ZERO))
}

/// The products of the first two lanes, and of the last two.
#[inline(always)]
fn products_32(left: v128, right: v128) -> [v128; 2] {
    let (left_top, right_top) = (u32x4_shr(left, 16), u32x4_shr(right, 16));
    let (low, high) = (products_16(left, right), products_16(left_top, right_top));
    let both = products_16(xor(left, left_top), xor(right, right_top));
    let middle = xor(both, xor(low, high));
    let low = xor(low, u32x4_shl(middle, 16));
    let high = xor(high, u32x4_shr(middle, 16));
    [
        u32x4_shuffle::<0, 4, 1, 5>(low, high),
        u32x4_shuffle::<2, 6, 3, 7>(low, high),
    ]
}

/// The products of each lane's lower 16 bits, by integer products of every third bit. At most six
/// ones meet in a column, so their carries stay in the two bits between.
#[inline(always)]
fn products_16(left: v128, right: v128) -> v128 {
    const THIRDS: u32 = 0x4924_9249;
    let part = |lanes, offset: u32| v128_and(lanes, u32x4_splat(THIRDS << offset & 0xffff));
    let (a0, a1, a2) = (part(left, 0), part(left, 1), part(left, 2));
    let (b0, b1, b2) = (part(right, 0), part(right, 1), part(right, 2));
    let c0 = xor(mul(a0, b0), xor(mul(a1, b2), mul(a2, b1)));
    let c1 = xor(mul(a2, b2), xor(mul(a0, b1), mul(a1, b0)));
    let c2 = xor(mul(a1, b1), xor(mul(a0, b2), mul(a2, b0)));
    let rest = v128_bitselect(c1, c2, u32x4_splat(THIRDS << 1));
    v128_bitselect(c0, rest, u32x4_splat(THIRDS))
}
