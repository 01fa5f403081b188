//! Multiplication with PCLMULQDQ.

use std::arch::x86_64::{_mm_clmulepi64_si128, _mm_slli_si128};

use archmage::{X64CryptoToken, arcane};

use super::{Backend, Gf128, Wide};

impl Backend for X64CryptoToken {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        enter(self, work)
    }

    #[inline(always)]
    fn mul_wide(self, left: Gf128, right: Gf128) -> Wide {
        mul_wide(self, left, right)
    }

    #[inline(always)]
    fn reduce(self, wide: Wide) -> Gf128 {
        reduce(self, wide)
    }
}

#[arcane]
fn enter<R>(_token: X64CryptoToken, work: impl FnOnce() -> R) -> R {
    work()
}

#[arcane]
fn mul_wide(_token: X64CryptoToken, left: Gf128, right: Gf128) -> Wide {
    let (left, right) = (left.0, right.0);
    Wide {
        low: Gf128(_mm_clmulepi64_si128::<0x00>(left, right)),
        middle: Gf128(_mm_clmulepi64_si128::<0x01>(left, right))
            ^ Gf128(_mm_clmulepi64_si128::<0x10>(left, right)),
        high: Gf128(_mm_clmulepi64_si128::<0x11>(left, right)),
    }
}

#[arcane]
fn reduce(_token: X64CryptoToken, wide: Wide) -> Gf128 {
    let times_x64 = |element: Gf128| {
        let overflow = _mm_clmulepi64_si128::<0x01>(element.0, Gf128::new(0x87).0);
        Gf128(_mm_slli_si128::<8>(element.0)) ^ Gf128(overflow)
    };
    wide.low ^ times_x64(wide.middle ^ times_x64(wide.high))
}
