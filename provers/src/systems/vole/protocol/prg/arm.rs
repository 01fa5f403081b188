//! Armv8's AES instructions, which add a round key before the S-boxes, not after.

use std::arch::aarch64::{vaeseq_u8, vaesmcq_u8, vextq_u8, vqtbl1q_u8};

use archmage::{NeonAesToken, arcane};

use super::super::field::{Backend, Gf128};
use super::ROUNDS;
use super::hardware::Instructions;

impl Instructions for NeonAesToken {
    type Vector = Gf128;
    const BLOCKS: usize = 1;

    #[inline(always)]
    fn allow(self, work: impl FnOnce()) {
        self.enter(work);
    }

    #[inline(always)]
    fn pack(self, block: impl Fn(usize) -> Gf128) -> Gf128 {
        block(0)
    }

    #[inline(always)]
    fn unpack(self, vector: Gf128, _: usize) -> Gf128 {
        vector
    }

    #[inline(always)]
    fn xor(self, left: Gf128, right: Gf128) -> Gf128 {
        left ^ right
    }

    #[inline(always)]
    fn next_key(self, key: Gf128, constant: u8) -> Gf128 {
        next_key(self, key, constant)
    }

    #[inline(always)]
    fn step(self, round: usize, state: Gf128, key: Gf128) -> Gf128 {
        step(self, round, state, key)
    }
}

/// The last word is rotated into all four columns, where ShiftRows moves nothing.
#[arcane]
fn next_key(_token: NeonAesToken, key: Gf128, constant: u8) -> Gf128 {
    let zero = Gf128::ZERO.0;
    let rotated = vqtbl1q_u8(key.0, bytemuck::must_cast([[13u8, 14, 15, 12]; 4]));
    let constants = Gf128(bytemuck::must_cast([u32::from(constant); 4]));
    let pairs = key ^ Gf128(vextq_u8::<12>(zero, key.0));
    pairs ^ Gf128(vextq_u8::<8>(zero, pairs.0)) ^ Gf128(vaeseq_u8(rotated, zero)) ^ constants
}

#[arcane]
fn step(_token: NeonAesToken, round: usize, state: Gf128, key: Gf128) -> Gf128 {
    match ROUNDS - round {
        0 => state ^ key,
        1 => Gf128(vaeseq_u8(state.0, key.0)),
        _ => Gf128(vaesmcq_u8(vaeseq_u8(state.0, key.0))),
    }
}
