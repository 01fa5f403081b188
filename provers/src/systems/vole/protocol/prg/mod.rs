//! The PRG: AES-128 in counter mode, under 128 seeds at once.
//!
//! A seed may give as few as two blocks, so its key schedule costs as much as they do. That is why
//! this does not use the `aes` crate, which works on many blocks under one key.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod arm;
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little")
))]
mod hardware;
mod sbox;
mod sliced;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::field::Gf128;
use super::tile::Tile;

const ROUNDS: usize = 10;
const ROUND_CONSTANTS: [u8; ROUNDS] = [1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36];

/// The bits that number a key among the 128.
pub(super) const KEY_BITS: usize = 7;

/// Sums of a block under each key: for each bit j, of the keys whose number has it; then of all.
pub(super) type Sums = [Gf128; KEY_BITS + 1];

/// AES-128 under 128 keys, in constant time. It wipes them when it is dropped.
pub(super) trait Aes {
    fn set_keys(&mut self, keys: &Tile);

    /// Encrypts each block under the key of its number.
    fn encrypt(&mut self, blocks: &mut Tile);

    /// Calls `take`, in any order, with each number below `blocks` and the sums for that block of
    /// the keys' streams.
    fn sum_streams(&mut self, stream: Stream, blocks: usize, take: &mut dyn FnMut(usize, &Sums));
}

/// The input of a stream's first block.
#[derive(Clone, Copy)]
pub(super) struct Stream(u128);

impl Stream {
    /// The tweak is added to the IV's last word.
    #[inline(always)]
    pub(super) fn new(iv: Gf128, tweak: usize) -> Self {
        Self(iv.number().wrapping_add((tweak as u128) << 96))
    }

    /// The first word counts, and wraps. No stream is long enough to come round again.
    #[inline(always)]
    pub(super) fn input(self, block: usize) -> Gf128 {
        let count = (self.0 as u32).wrapping_add(block as u32);
        Gf128::new(self.0 >> 32 << 32 | u128::from(count))
    }
}

/// Every implementation that this processor runs, the fastest first.
pub(super) fn available() -> impl Iterator<Item = Box<dyn Aes>> {
    type Maker = fn() -> Option<Box<dyn Aes>>;
    let makers: &[Maker] = &[
        #[cfg(target_arch = "x86_64")]
        hardware::detect::<archmage::X64V3CryptoToken>,
        #[cfg(target_arch = "x86_64")]
        hardware::detect::<archmage::X64CryptoToken>,
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        hardware::detect::<archmage::NeonAesToken>,
        || Some(Box::new(sliced::Sliced::new())),
    ];
    makers.iter().filter_map(|make| make())
}

pub(super) fn fastest() -> Box<dyn Aes> {
    available().next().expect("the last runs anywhere")
}

/// The sums of eight values: of those whose number has bit 0, bit 1 and bit 2, and of all.
#[inline(always)]
fn sum_eight<T: Copy>(values: [T; 8], xor: impl Fn(T, T) -> T) -> [T; 4] {
    let [v0, v1, v2, v3, v4, v5, v6, v7] = values;
    let (v23, v67) = (xor(v2, v3), xor(v6, v7));
    let upper = xor(xor(v4, v5), v67);
    let odd = xor(xor(v1, v3), xor(v5, v7));
    [odd, xor(v23, v67), upper, xor(xor(xor(v0, v1), v23), upper)]
}
