//! Multiplication with PMULL.

use std::arch::aarch64::{
    vextq_u8, vgetq_lane_p64, vmull_high_p64, vmull_p64, vreinterpretq_p64_u8,
    vreinterpretq_u8_p128,
};

use archmage::{NeonAesToken, arcane, rite};

use super::{Backend, Gf128, Wide};

impl Backend for NeonAesToken {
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
fn enter<R>(_token: NeonAesToken, work: impl FnOnce() -> R) -> R {
    work()
}

#[rite]
fn lower_halves(_token: NeonAesToken, left: Gf128, right: Gf128) -> Gf128 {
    let left = vgetq_lane_p64::<0>(vreinterpretq_p64_u8(left.0));
    let right = vgetq_lane_p64::<0>(vreinterpretq_p64_u8(right.0));
    Gf128(vreinterpretq_u8_p128(vmull_p64(left, right)))
}

#[rite]
fn upper_halves(_token: NeonAesToken, left: Gf128, right: Gf128) -> Gf128 {
    let (left, right) = (vreinterpretq_p64_u8(left.0), vreinterpretq_p64_u8(right.0));
    Gf128(vreinterpretq_u8_p128(vmull_high_p64(left, right)))
}

#[arcane]
fn mul_wide(token: NeonAesToken, left: Gf128, right: Gf128) -> Wide {
    let swapped = Gf128(vextq_u8::<8>(right.0, right.0));
    Wide {
        low: lower_halves(token, left, right),
        middle: lower_halves(token, left, swapped) ^ upper_halves(token, left, swapped),
        high: upper_halves(token, left, right),
    }
}

#[arcane]
fn reduce(token: NeonAesToken, wide: Wide) -> Gf128 {
    let times_x64 = |element: Gf128| {
        let overflow = upper_halves(token, element, Gf128::new(0x87 << 64));
        Gf128(vextq_u8::<8>(Gf128::ZERO.0, element.0)) ^ overflow
    };
    wide.low ^ times_x64(wide.middle ^ times_x64(wide.high))
}
