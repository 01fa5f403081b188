use std::fmt;

use ark_ff::PrimeField;
use num_bigint::BigUint;
use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

/// A block, a tag or a field element, as the unsigned integer that the test vectors write.
///
/// Its width is a matter for its [`Domain`](crate::Domain). It is wiped when dropped, and `==`
/// does not take constant time.
#[derive(Clone, Default, PartialEq, Eq, Hash, Zeroize, ZeroizeOnDrop)]
pub struct Value {
    /// Least significant first, with no zero at the end, so that equal integers compare equal.
    limbs: Vec<u64>,
}

impl Value {
    pub(crate) fn from_limbs(mut limbs: Vec<u64>) -> Self {
        while limbs.last() == Some(&0) {
            limbs.pop();
        }
        Self { limbs }
    }

    pub(crate) fn limb(&self, index: usize) -> u64 {
        self.limbs.get(index).copied().unwrap_or(0)
    }

    pub(crate) fn to_limbs(&self, count: usize) -> Zeroizing<Vec<u64>> {
        Zeroizing::new((0..count).map(|index| self.limb(index)).collect())
    }

    /// The integer of `width` bits whose bit `i`, of weight 2^i, is `bit(i)`.
    pub fn from_bits(width: usize, mut bit: impl FnMut(usize) -> bool) -> Self {
        let mut limbs = vec![0; width.div_ceil(64)];
        for index in 0..width {
            limbs[index / 64] |= u64::from(bit(index)) << (index % 64);
        }
        Self::from_limbs(limbs)
    }

    /// Reads bytes, most significant first.
    pub fn from_be_bytes(bytes: &[u8]) -> Self {
        let limb = |chunk: &[u8]| chunk.iter().fold(0, |limb, &b| limb << 8 | u64::from(b));
        Self::from_limbs(bytes.rchunks(8).map(limb).collect())
    }

    /// The low `length` bytes, most significant first.
    pub fn to_be_bytes(&self, length: usize) -> Vec<u8> {
        let byte = |index: usize| (self.limb(index / 8) >> (8 * (index % 8))) as u8;
        (0..length).rev().map(byte).collect()
    }

    /// The least non-negative integer that stands for a field element.
    pub fn from_field<F: PrimeField>(element: F) -> Self {
        Self::from_limbs(element.into_bigint().as_ref().to_vec())
    }

    /// The integer, reduced into a field.
    pub fn to_field<F: PrimeField>(&self) -> F {
        let mut integer = F::BigInt::default();
        let limbs = integer.as_mut().get_mut(..self.limbs.len());
        let reduced = limbs.map(|limbs| limbs.copy_from_slice(&self.limbs));
        reduced
            .and_then(|()| F::from_bigint(integer))
            .unwrap_or_else(|| {
                F::from_be_bytes_mod_order(&Zeroizing::new(self.to_be_bytes(8 * self.limbs.len())))
            })
    }

    /// The bit of weight 2^`index`.
    pub fn bit(&self, index: usize) -> bool {
        self.limb(index / 64) >> (index % 64) & 1 == 1
    }

    /// The `width` bits from `start` upwards.
    #[doc(hidden)]
    pub fn slice(&self, start: usize, width: usize) -> Self {
        Self::from_bits(width, |index| self.bit(start + index))
    }

    /// The number of bits up to the highest that is set.
    pub fn bit_length(&self) -> usize {
        let spare = self.limbs.last().map_or(0, |top| top.leading_zeros());
        64 * self.limbs.len() - spare as usize
    }

    /// Reads digits in place, so that no copy of a key is left in freed memory.
    pub(crate) fn from_digits(digits: &str, radix: u32) -> Option<Self> {
        let mut value = Self {
            limbs: vec![0; digits.len().div_ceil(16)],
        };
        for digit in digits.chars() {
            let mut carry = u128::from(digit.to_digit(radix)?);
            for limb in &mut value.limbs {
                carry += u128::from(*limb) * u128::from(radix);
                *limb = carry as u64;
                carry >>= 64;
            }
        }
        (!digits.is_empty()).then(|| Self::from_limbs(std::mem::take(&mut value.limbs)))
    }

    /// Writes at least `width` digits, again leaving no copy behind.
    pub(crate) fn to_digits(&self, radix: u32, width: usize) -> String {
        let mut rest = Zeroizing::new(self.limbs.clone());
        let mut digits = Zeroizing::new(Vec::with_capacity(width + 20 * rest.len()));
        while digits.len() < width || rest.iter().any(|&limb| limb != 0) {
            let mut remainder = 0;
            for limb in rest.iter_mut().rev() {
                let wide = remainder << 64 | u128::from(*limb);
                *limb = (wide / u128::from(radix)) as u64;
                remainder = wide % u128::from(radix);
            }
            digits.push(b"0123456789abcdef"[remainder as usize]);
        }
        digits.iter().rev().map(|&b| char::from(b)).collect()
    }

    pub(crate) fn is_below(&self, other: &Self) -> bool {
        let by_length = self.limbs.len().cmp(&other.limbs.len());
        by_length
            .then_with(|| self.limbs.iter().rev().cmp(other.limbs.iter().rev()))
            .is_lt()
    }
}

impl From<u64> for Value {
    fn from(integer: u64) -> Self {
        Self::from_limbs(vec![integer])
    }
}

#[doc(hidden)]
impl From<&BigUint> for Value {
    fn from(integer: &BigUint) -> Self {
        Self::from_limbs(integer.to_u64_digits())
    }
}

#[doc(hidden)]
impl From<&Value> for BigUint {
    fn from(value: &Value) -> Self {
        Self::from_bytes_be(&value.to_be_bytes(8 * value.limbs.len()))
    }
}

/// Decimal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_digits(10, 1))
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{}", self.to_digits(16, 1))
    }
}

/// A secret [`Value`]. It is wiped when dropped, and `Debug` does not show it.
#[derive(Clone, PartialEq, Eq)]
pub struct Key(Value);

impl Key {
    /// Marks a value as secret.
    pub fn new(value: Value) -> Self {
        Self(value)
    }

    /// The secret itself.
    pub fn expose(&self) -> &Value {
        &self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(..)")
    }
}
