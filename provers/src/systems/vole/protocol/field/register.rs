//! The 128 bits of an element, in the vector type that every processor of the target has.
//!
//! The shifts move bits within each 64-bit half. `zip_bytes` and `zip_halves` take parts from their
//! two arguments in turn, and return the lower and the upper register of the result.

pub(super) use native::*;

/// Defines functions that use instructions of which the target's `$token` is always to be had.
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little")
))]
macro_rules! with_baseline {
    ($token:ident; $(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)*) => {
        $(#[inline(always)]
        pub fn $name($($argument: $type),*) -> $output {
            #[archmage::arcane]
            fn allowed(_token: $token, $($argument: $type),*) -> $output $body
            let token = archmage::SimdToken::summon().expect("the target has these instructions");
            allowed(token, $($argument),*)
        })*
    };
}

#[cfg(target_arch = "x86_64")]
mod native {
    use std::arch::x86_64::*;

    use archmage::X64V1Token;

    pub type Register = __m128i;

    with_baseline! {
        X64V1Token;
        fn xor(left: Register, right: Register) -> Register {
            _mm_xor_si128(left, right)
        }
        fn and(left: Register, right: Register) -> Register {
            _mm_and_si128(left, right)
        }
        fn shift_up(halves: Register, bits: u32) -> Register {
            _mm_sll_epi64(halves, _mm_cvtsi32_si128(bits as i32))
        }
        fn shift_down(halves: Register, bits: u32) -> Register {
            _mm_srl_epi64(halves, _mm_cvtsi32_si128(bits as i32))
        }
        fn zip_bytes(left: Register, right: Register) -> [Register; 2] {
            [_mm_unpacklo_epi8(left, right), _mm_unpackhi_epi8(left, right)]
        }
        fn zip_halves(left: Register, right: Register) -> [Register; 2] {
            [_mm_unpacklo_epi64(left, right), _mm_unpackhi_epi64(left, right)]
        }
    }
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod native {
    use std::arch::aarch64::*;

    use archmage::NeonToken;
    use bytemuck::must_cast as cast;

    pub type Register = uint8x16_t;

    with_baseline! {
        NeonToken;
        fn xor(left: Register, right: Register) -> Register {
            veorq_u8(left, right)
        }
        fn and(left: Register, right: Register) -> Register {
            vandq_u8(left, right)
        }
        fn shift_up(halves: Register, bits: u32) -> Register {
            cast(vshlq_u64(cast(halves), vdupq_n_s64(i64::from(bits))))
        }
        fn shift_down(halves: Register, bits: u32) -> Register {
            cast(vshlq_u64(cast(halves), vdupq_n_s64(-i64::from(bits))))
        }
        fn zip_bytes(left: Register, right: Register) -> [Register; 2] {
            [vzip1q_u8(left, right), vzip2q_u8(left, right)]
        }
        fn zip_halves(left: Register, right: Register) -> [Register; 2] {
            let (left, right) = (cast(left), cast(right));
            [cast(vzip1q_u64(left, right)), cast(vzip2q_u64(left, right))]
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod native {
    use std::arch::wasm32::{u8x16_shuffle, u64x2_shuffle};
    pub use std::arch::wasm32::{
        u64x2_shl as shift_up, u64x2_shr as shift_down, v128 as Register, v128_and as and,
        v128_xor as xor,
    };

    #[inline(always)]
    pub fn zip_bytes(left: Register, right: Register) -> [Register; 2] {
        [
            u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(left, right),
            u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(
                left, right,
            ),
        ]
    }

    #[inline(always)]
    pub fn zip_halves(left: Register, right: Register) -> [Register; 2] {
        [
            u64x2_shuffle::<0, 2>(left, right),
            u64x2_shuffle::<1, 3>(left, right),
        ]
    }
}

#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little"),
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
mod native {
    pub type Register = u128;

    const HALF: u128 = u64::MAX as u128;

    #[inline(always)]
    pub fn xor(left: Register, right: Register) -> Register {
        left ^ right
    }

    #[inline(always)]
    pub fn and(left: Register, right: Register) -> Register {
        left & right
    }

    #[inline(always)]
    pub fn shift_up(halves: Register, bits: u32) -> Register {
        halves << bits & HALF | (halves & !HALF) << bits
    }

    #[inline(always)]
    pub fn shift_down(halves: Register, bits: u32) -> Register {
        (halves & HALF) >> bits | halves >> bits & !HALF
    }

    #[inline(always)]
    pub fn zip_bytes(left: Register, right: Register) -> [Register; 2] {
        let both = [left, right].map(u128::to_le_bytes);
        [0, 8].map(|start| u128::from_le_bytes(std::array::from_fn(|i| both[i % 2][start + i / 2])))
    }

    #[inline(always)]
    pub fn zip_halves(left: Register, right: Register) -> [Register; 2] {
        [left & HALF | right << 64, left >> 64 | right & !HALF]
    }
}
