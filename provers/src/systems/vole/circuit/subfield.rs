//! Checks an inversion in GF(2^8), which is a subfield of GF(2^128).

use std::array::from_fn;
use std::sync::LazyLock;

use keyproof_gadgets::vole::Inversion;

use super::super::protocol::{Backend, Gf128, Portable, Wide};

/// FAEST's root of x^8 + x^4 + x^3 + x + 1.
const ROOT: Gf128 = Gf128::new(0x053d8555a9979a1ca13fe8ac5560ce0d);

/// Each byte as an element. Only public bytes index it.
pub(super) static BYTES: LazyLock<[Gf128; 256]> = LazyLock::new(|| {
    let mut bytes = [Gf128::ZERO; 256];
    for byte in 1..256 {
        bytes[byte] = Portable.mul(bytes[byte / 2], ROOT) ^ Gf128::new(byte as u128 % 2);
    }
    bytes
});

/// Computes the outputs from the inputs and the norm, and returns u^2 y + u.
///
/// Whatever the norm is, y is a multiple of u. So y is zero if u is, and else this makes it 1/u.
#[inline(always)]
pub(super) fn by_norm<B: Backend>(
    backend: B,
    bytes: &[Gf128; 256],
    inversion: &Inversion,
    variables: &mut [Gf128],
) -> Gf128 {
    let input = add_byte(&variables[..8], inversion.origin[0]);
    let norm: [Gf128; 4] = from_fn(|j| variables[16 + j]);
    let (low, high) = (subset_sums(&input[..4]), subset_sums(&input[4..]));
    let mut output = [Gf128::ZERO; 8];
    for (output, masks) in output.iter_mut().zip(&inversion.products) {
        let mut sum = Wide::ZERO;
        for (&bit, &mask) in norm.iter().zip(masks) {
            let factor = low[usize::from(mask % 16)] ^ high[usize::from(mask / 16)];
            sum ^= backend.mul_wide(bit, factor);
        }
        *output = backend.reduce(sum);
    }
    variables[8..16].copy_from_slice(&add_byte(&output, inversion.origin[1]));

    let u = embed(backend, bytes, &inversion.input[0], &input);
    let u_squared = backend.reduce(embed(backend, bytes, &inversion.input[1], &input));
    let y = backend.reduce(embed(backend, bytes, &inversion.output[0], &output));
    backend.reduce(backend.mul_wide(u_squared, y) ^ u)
}

/// Returns u^2 y + u, plus x times u y^2 + y. The first alone would leave y free where u is zero.
#[inline(always)]
pub(super) fn in_full<B: Backend>(
    backend: B,
    bytes: &[Gf128; 256],
    inversion: &Inversion,
    variables: &[Gf128],
) -> Gf128 {
    let input = add_byte(&variables[..8], inversion.origin[0]);
    let output = add_byte(&variables[8..16], inversion.origin[1]);
    let u = backend.reduce(embed(backend, bytes, &inversion.input[0], &input));
    let u_squared = backend.reduce(embed(backend, bytes, &inversion.input[1], &input));
    let y = backend.reduce(embed(backend, bytes, &inversion.output[0], &output));
    let y_squared = backend.reduce(embed(backend, bytes, &inversion.output[1], &output));
    let second = backend.mul(u, y_squared) ^ y;
    backend.reduce(backend.mul_wide(u_squared, y) ^ backend.mul_wide(second, Gf128::new(2))) ^ u
}

#[inline(always)]
fn add_byte(bits: &[Gf128], byte: u8) -> [Gf128; 8] {
    from_fn(|i| bits[i] ^ Gf128::new((byte >> i & 1).into()))
}

#[inline(always)]
fn subset_sums(four: &[Gf128]) -> [Gf128; 16] {
    let mut sums = [Gf128::ZERO; 16];
    for subset in 1..16usize {
        sums[subset] = sums[subset & (subset - 1)] ^ four[subset.trailing_zeros() as usize];
    }
    sums
}

/// The element to which each bit adds its column.
#[inline(always)]
fn embed<B: Backend>(
    backend: B,
    bytes: &[Gf128; 256],
    columns: &[u8; 8],
    bits: &[Gf128; 8],
) -> Wide {
    let mut sum = Wide::ZERO;
    for (&column, &bit) in columns.iter().zip(bits) {
        sum ^= backend.mul_wide(bytes[usize::from(column)], bit);
    }
    sum
}
