//! VOLEHash, a linear hash of columns. It shows that every repetition has the same sum of streams.
//!
//! A column but for its mask, padded with zeros, is a polynomial twice over: with coefficients in
//! GF(2^128) at s, and in GF(2^64) at t, the first one highest. The hash is two weighted sums of
//! those values, cut to 18 bytes, plus the mask.

use zeroize::Zeroizing;

use super::columns::read;
use super::field::{Backend, Gf128, Wide};
use super::params::{Shape, VOLE_HASH_BYTES};

/// The hash of each of N columns, whose blocks are side by side.
pub(super) fn hash<B: Backend, const N: usize>(
    backend: B,
    shape: Shape,
    key: &[u8; 88],
    blocks: &[[Gf128; N]],
) -> [[u8; VOLE_HASH_BYTES]; N] {
    let (elements, t) = key.as_chunks();
    let [r0, r1, r2, r3, s] = [0, 1, 2, 3, 4].map(|index| Gf128::from_bytes(elements[index]));
    let t = Gf128::new(u64::from_le_bytes(t.try_into().expect("eight bytes")).into());
    let length = shape.hash_mask().start;
    let mut sums = Zeroizing::new([(Wide::ZERO, Gf128::ZERO); N]);
    backend.enter(
        #[inline(always)]
        || {
            let (mut of_s, mut of_t) = (Gf128::ONE, Gf128::ONE);
            let mut kept = Gf128::new(u128::MAX >> (8 * (length.next_multiple_of(16) - length)));
            for blocks in blocks[..length.div_ceil(16)].iter().rev() {
                let next = reduce_64(backend.mul_halves(of_t, t));
                let of_t_for_halves = next ^ of_t.across()[0];
                for ((by_s, by_t), &block) in sums.iter_mut().zip(blocks) {
                    *by_s ^= backend.mul_wide(block & kept, of_s);
                    *by_t ^= backend.mul_halves(block & kept, of_t_for_halves);
                }
                of_s = backend.mul(of_s, s);
                of_t = reduce_64(backend.mul_halves(next, t));
                kept = Gf128::new(u128::MAX);
            }
        },
    );
    std::array::from_fn(|column| {
        let (by_s, by_t) = (backend.reduce(sums[column].0), reduce_64(sums[column].1));
        let weigh = |of_s, of_t| (backend.mul(of_s, by_s) ^ backend.mul(of_t, by_t)).to_bytes();
        let weighted = [weigh(r0, r1), weigh(r2, r3)];
        let mut hash = read(|block| blocks[block][column], shape.hash_mask());
        for (mask, byte) in hash.iter_mut().zip(weighted.as_flattened()) {
            *mask ^= byte;
        }
        hash
    })
}

/// Modulo x^64 + x^4 + x^3 + x + 1.
#[inline(always)]
fn reduce_64(product: Gf128) -> Gf128 {
    let fold = |number: u128| {
        let top = number >> 64;
        u128::from(number as u64) ^ top ^ top << 1 ^ top << 3 ^ top << 4
    };
    Gf128::new(fold(fold(product.number())))
}
