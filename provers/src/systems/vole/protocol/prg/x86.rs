//! AES-NI, and VAES on two blocks at once.
//!
//! A round key's last word is rotated into all four columns, where ShiftRows moves nothing. So the
//! last round's instruction applies the key schedule's S-boxes, faster than the one meant for it.

use std::arch::x86_64::*;

use archmage::{X64CryptoToken, X64V3CryptoToken, arcane};

use super::super::field::Gf128;
use super::ROUNDS;
use super::hardware::Instructions;

const ROTATED_LAST_WORD: i32 = i32::from_le_bytes([13, 14, 15, 12]);

/// Implements the instructions for one width of vector, given its intrinsics.
macro_rules! instructions {
    ($token:ident, $vector:ty, $blocks:literal: $xor:ident, $words:ident, $shuffle:ident,
     $shift:ident, $round:ident, $last_round:ident) => {
        impl Instructions for $token {
            type Vector = $vector;
            const BLOCKS: usize = $blocks;

            #[inline(always)]
            fn allow(self, work: impl FnOnce()) {
                #[arcane]
                fn allowed(_token: $token, work: impl FnOnce()) {
                    work()
                }
                allowed(self, work)
            }

            #[inline(always)]
            fn pack(self, block: impl Fn(usize) -> Gf128) -> $vector {
                let mut blocks = [Gf128::ZERO.0; $blocks];
                for (index, packed) in blocks.iter_mut().enumerate() {
                    *packed = block(index).0;
                }
                bytemuck::must_cast(blocks)
            }

            #[inline(always)]
            fn unpack(self, vector: $vector, index: usize) -> Gf128 {
                Gf128(bytemuck::must_cast::<_, [__m128i; $blocks]>(vector)[index])
            }

            #[inline(always)]
            fn xor(self, left: $vector, right: $vector) -> $vector {
                self.step(0, left, right)
            }

            #[inline(always)]
            fn next_key(self, key: $vector, constant: u8) -> $vector {
                #[arcane]
                fn allowed(_token: $token, key: $vector, constant: u8) -> $vector {
                    let rotated = $shuffle(key, $words(ROTATED_LAST_WORD));
                    let substituted = $last_round(rotated, $words(constant.into()));
                    let pairs = $xor(key, $shift::<4>(key));
                    $xor($xor(pairs, $shift::<8>(pairs)), substituted)
                }
                allowed(self, key, constant)
            }

            #[inline(always)]
            fn step(self, round: usize, state: $vector, key: $vector) -> $vector {
                #[arcane]
                fn allowed(_token: $token, round: usize, state: $vector, key: $vector) -> $vector {
                    match round {
                        0 => $xor(state, key),
                        ROUNDS => $last_round(state, key),
                        _ => $round(state, key),
                    }
                }
                allowed(self, round, state, key)
            }
        }
    };
}

instructions!(X64CryptoToken, __m128i, 1: _mm_xor_si128, _mm_set1_epi32, _mm_shuffle_epi8,
    _mm_slli_si128, _mm_aesenc_si128, _mm_aesenclast_si128);
instructions!(X64V3CryptoToken, __m256i, 2: _mm256_xor_si256, _mm256_set1_epi32, _mm256_shuffle_epi8,
    _mm256_slli_si256, _mm256_aesenc_epi128, _mm256_aesenclast_epi128);
