//! Multiplication for any processor whose integer products take a fixed time.

use super::{Backend, Gf128, Wide};

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Backend for Portable {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(never)]
    fn mul_wide(self, left: Gf128, right: Gf128) -> Wide {
        let (left, right) = (halves(left), halves(right));
        let low = product_64(left.0, right.0);
        let high = product_64(left.1, right.1);
        let middle = product_64(left.0 ^ left.1, right.0 ^ right.1) ^ low ^ high;
        Wide {
            low: Gf128::new(low),
            middle: Gf128::new(middle),
            high: Gf128::new(high),
        }
    }

    #[inline(never)]
    fn mul_halves(self, left: Gf128, right: Gf128) -> Gf128 {
        let (left, right) = (halves(left), halves(right));
        Gf128::new(product_64(left.0, right.0) ^ product_64(left.1, right.1))
    }

    #[inline(never)]
    fn reduce(self, wide: Wide) -> Gf128 {
        let times_x64 = |number: u128| {
            let top = number >> 64;
            number << 64 ^ top ^ top << 1 ^ top << 2 ^ top << 7
        };
        let upper = wide.middle.number() ^ times_x64(wide.high.number());
        wide.low ^ Gf128::new(times_x64(upper))
    }
}

fn halves(element: Gf128) -> (u64, u64) {
    (element.number() as u64, (element.number() >> 64) as u64)
}

#[inline(always)]
fn product_64(left: u64, right: u64) -> u128 {
    let low = product_32(left as u32, right as u32);
    let high = product_32((left >> 32) as u32, (right >> 32) as u32);
    let both = product_32((left ^ left >> 32) as u32, (right ^ right >> 32) as u32);
    u128::from(low) ^ u128::from(both ^ low ^ high) << 32 ^ u128::from(high) << 64
}

/// Integer products of every fourth bit. At most eight ones meet in a column, so their carries stay
/// in the three bits between.
#[inline(always)]
fn product_32(left: u32, right: u32) -> u64 {
    const FOURTHS: u64 = 0x1111_1111_1111_1111;
    let part = |word: u32, offset: usize| u64::from(word) & FOURTHS << (offset % 4);
    let mut product = 0;
    for offset in 0..4 {
        let mut column = 0;
        for first in 0..4 {
            column ^= part(left, first) * part(right, offset + 4 - first);
        }
        product |= column & FOURTHS << offset;
    }
    product
}
