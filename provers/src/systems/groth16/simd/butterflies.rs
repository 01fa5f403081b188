//! Several levels of an FFT between one load and one store.

use std::array::from_fn;
use std::mem::swap;

use zeroize::Zeroizing;

use super::lanes::Prime;
use super::{LANES, Pass, Words};

const LIMBS: usize = 11;
type Elements<F> = super::elements::Elements<F, LIMBS, 1>;

/// Each level adds a unit going forwards, and a product takes ten.
pub(in crate::systems::groth16) const MAX_LEVELS: u32 = 7;

/// The elements that meet in a pass are a column of a block, `stride` apart. A lane takes a column.
///
/// They start below R / 500 in size, and each level at most doubles that.
pub(super) fn run<F: Words>(values: &mut [F], pass: &Pass<F>) {
    const { assert!(Prime::<F, LIMBS>::MOST_UNITS >= 10.0) };
    let (stride, height) = (pass.block >> pass.levels, 1 << pass.levels);
    let mut storage = Zeroizing::new(vec![Elements::<F>::ZERO; height + 2].into_boxed_slice());
    let mut rows: Vec<_> = storage.iter_mut().collect();
    let (rows, [spare, twisted]) = rows.split_last_chunk_mut().expect("there are two more");
    let (mut twiddles, mut twiddles_for) = (vec![Elements::ZERO; height], None);
    let zero = &Elements::ZERO;
    for first in (0..values.len() / height).step_by(LANES) {
        let blocks: [usize; LANES] = from_fn(|lane| (first + lane) / stride);
        let top = |lane: usize| blocks[lane] * pass.block + (first + lane) % stride;
        let tops: [usize; LANES] = from_fn(top);
        if twiddles_for.replace(blocks) != Some(blocks) {
            for (node, twiddle) in twiddles.iter_mut().enumerate().skip(1) {
                let (depth, share) = (node.ilog2(), node - (1 << node.ilog2()));
                let own = |lane: usize| pass.twiddle(blocks[lane], depth, share);
                twiddle.load(own, &Elements::<F>::OWN_FORM, zero);
            }
        }
        for (index, row) in rows.iter_mut().enumerate() {
            let own = |lane: usize| &values[tops[lane] + index * stride];
            row.load(own, &Elements::<F>::SAME_FORM, zero);
        }
        for depth in pass.depths() {
            let shares = rows.chunks_exact_mut(height >> depth);
            for (share, twiddle) in shares.zip(&twiddles[1 << depth..]) {
                let (lows, highs) = share.split_at_mut(share.len() / 2);
                for (low, high) in lows.iter_mut().zip(highs) {
                    if pass.inverse {
                        // Each sum doubles the units, and a difference may have eight.
                        match (pass.levels - depth).is_multiple_of(3) {
                            true => spare.reduce(low, [1.0, 0.0], [high, high]),
                            false => spare.add(low, 1.0, high),
                        }
                        twisted.add(low, -1.0, high);
                        high.multiply(twisted, twiddle);
                    } else {
                        twisted.multiply(high, twiddle);
                        spare.add(low, 1.0, twisted);
                        high.add(low, -1.0, twisted);
                    }
                    swap(low, spare);
                }
            }
        }
        for (index, row) in rows.iter().enumerate() {
            spare.reduce(row, [0.0; 2], [row, row]);
            for (top, value) in tops.iter().zip(spare.store()) {
                values[top + index * stride] = value;
            }
        }
    }
}
