//! GF(2^128), and the instructions that multiply in it. Nothing here branches on an element.

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod arm;
mod portable;
mod register;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::ops::{BitAnd, BitXor, BitXorAssign};

pub(crate) use portable::Portable;
use register::Register;

/// A polynomial over GF(2) modulo x^128 + x^7 + x^2 + x + 1, held in a vector register. Bit i of its
/// number is the coefficient of x^i. Addition is `^`, and a [`Backend`] multiplies.
#[derive(Clone, Copy)]
pub(crate) struct Gf128(pub(super) Register);

impl Gf128 {
    pub(crate) const ZERO: Self = Self::new(0);
    pub(crate) const ONE: Self = Self::new(1);

    #[inline(always)]
    pub(crate) const fn new(number: u128) -> Self {
        Self(bytemuck::must_cast(number))
    }

    #[inline(always)]
    pub(crate) const fn number(self) -> u128 {
        bytemuck::must_cast(self.0)
    }

    #[inline(always)]
    pub(crate) const fn from_bytes(bytes: [u8; 16]) -> Self {
        Self::new(u128::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub(crate) const fn to_bytes(self) -> [u8; 16] {
        self.number().to_le_bytes()
    }

    /// Each 64-bit half, shifted on its own.
    #[inline(always)]
    pub(super) fn halves_up(self, bits: u32) -> Self {
        Self(register::shift_up(self.0, bits))
    }

    #[inline(always)]
    pub(super) fn halves_down(self, bits: u32) -> Self {
        Self(register::shift_down(self.0, bits))
    }

    /// The 256 bits of this times x^64, the lower first.
    #[inline(always)]
    pub(super) fn across(self) -> [Self; 2] {
        let lower = register::zip_halves(Self::ZERO.0, self.0)[0];
        let upper = register::zip_halves(self.0, Self::ZERO.0)[1];
        [Self(lower), Self(upper)]
    }

    /// A byte of each in turn, starting with this one's lowest.
    #[inline(always)]
    pub(super) fn zip_bytes(self, other: Self) -> [Self; 2] {
        let [lower, upper] = register::zip_bytes(self.0, other.0);
        [Self(lower), Self(upper)]
    }
}

impl BitXor for Gf128 {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(register::xor(self.0, other.0))
    }
}

impl BitXorAssign for Gf128 {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

impl BitAnd for Gf128 {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(register::and(self.0, other.0))
    }
}

impl Default for Gf128 {
    #[inline(always)]
    fn default() -> Self {
        Self::ZERO
    }
}

impl zeroize::DefaultIsZeroes for Gf128 {}

impl zeroize::DefaultIsZeroes for Wide {}

/// For public elements only.
impl PartialEq for Gf128 {
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl Eq for Gf128 {}

impl fmt::Debug for Gf128 {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:#034x}", self.number())
    }
}

/// A sum of products that is not yet reduced: `low + middle x^64 + high x^128`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wide {
    pub(super) low: Gf128,
    pub(super) middle: Gf128,
    pub(super) high: Gf128,
}

impl Wide {
    pub(crate) const ZERO: Self = Self::new(Gf128::ZERO);

    #[inline(always)]
    pub(crate) const fn new(low: Gf128) -> Self {
        Self {
            low,
            middle: Gf128::ZERO,
            high: Gf128::ZERO,
        }
    }
}

impl BitXor for Wide {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self {
            low: self.low ^ other.low,
            middle: self.middle ^ other.middle,
            high: self.high ^ other.high,
        }
    }
}

impl BitXorAssign for Wide {
    #[inline(always)]
    fn bitxor_assign(&mut self, other: Self) {
        *self = *self ^ other;
    }
}

/// A way to multiply. Having one shows that the processor has its instructions.
///
/// Its methods become those instructions only in code that is inlined into [`Backend::enter`].
/// Anywhere else they give the same results, at the price of a call each.
pub(crate) trait Backend: Copy {
    /// Runs `work`, which should be `#[inline(always)]`, with these instructions allowed.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The product, to be added to others before one [`Backend::reduce`].
    fn mul_wide(self, left: Gf128, right: Gf128) -> Wide;

    fn reduce(self, wide: Wide) -> Gf128;

    /// The product of the lower halves plus that of the upper ones, unreduced.
    #[inline(always)]
    fn mul_halves(self, left: Gf128, right: Gf128) -> Gf128 {
        let wide = self.mul_wide(left, right);
        wide.low ^ wide.high
    }

    #[inline(always)]
    fn mul(self, left: Gf128, right: Gf128) -> Gf128 {
        self.reduce(self.mul_wide(left, right))
    }
}

/// The processor's carry-less multiplication, if it has any, or WebAssembly's nearest thing.
pub(crate) fn carryless() -> Option<impl Backend> {
    #[cfg(target_arch = "x86_64")]
    let found = <archmage::X64CryptoToken as archmage::SimdToken>::summon();
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    let found = <archmage::NeonAesToken as archmage::SimdToken>::summon();
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    let found = Some(wasm::Simd128);
    #[cfg(not(any(
        target_arch = "x86_64",
        all(target_arch = "aarch64", target_endian = "little"),
        all(target_arch = "wasm32", target_feature = "simd128")
    )))]
    let found = None::<Portable>;
    found
}
