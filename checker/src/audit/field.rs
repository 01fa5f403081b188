//! Arithmetic modulo an odd prime of up to 256 bits that is known only at run time.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use num_bigint::{BigInt, BigUint};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha20Rng;

type Limbs = [u64; 4];

const MILLER_RABIN_ROUNDS: usize = 64;
const MAX_REMEMBERED_INVERSES: usize = 1 << 16;

/// A field element in Montgomery form. Its order is arbitrary but total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(Limbs);

pub const ZERO: Element = Element([0; 4]);

pub struct Field {
    pub prime: BigUint,
    pub one: Element,
    /// Multiplications made inside inversions and roots, which callers cannot foresee.
    pub unpaid_work: Cell<u64>,
    modulus: Limbs,
    /// -1/p modulo 2^64.
    reducer: u64,
    /// 2^512 modulo p, which takes an integer into Montgomery form.
    radix_squared: Element,
    inverses: RefCell<HashMap<Element, Element>>,
}

impl Field {
    /// `None` unless `prime` is an odd prime of at most 256 bits.
    pub fn new(prime: BigUint) -> Option<Self> {
        if prime.bits() < 2 || prime.bits() > 256 || !prime.bit(0) {
            return None;
        }
        let modulus = limbs(&prime);
        let inverse = (0..6).fold(1u64, |x, _| {
            x.wrapping_mul(2u64.wrapping_sub(modulus[0].wrapping_mul(x)))
        });
        let power = |bits: u32| Element(limbs(&((BigUint::from(1u8) << bits) % &prime)));
        let field = Self {
            one: power(256),
            radix_squared: power(512),
            reducer: inverse.wrapping_neg(),
            modulus,
            prime,
            inverses: RefCell::default(),
            unpaid_work: Cell::new(0),
        };
        field.passes_miller_rabin().then_some(field)
    }

    /// The bases depend on the modulus, so no composite can be built to suit them.
    fn passes_miller_rabin(&self) -> bool {
        let mut seed = [0; 32];
        let bytes = self.prime.to_bytes_le();
        seed[..bytes.len()].copy_from_slice(&bytes);
        let mut rng = ChaCha20Rng::from_seed(seed);
        let (odd, twos) = self.group_order();
        let minus_one = self.neg(self.one);
        (0..MILLER_RABIN_ROUNDS).all(|_| {
            let base = self.random(&mut rng, 320);
            let first = self.pow(base, &odd);
            let squares = std::iter::successors(Some(first), |&x| Some(self.mul(x, x)));
            base == ZERO || first == self.one || squares.take(twos).any(|x| x == minus_one)
        })
    }

    /// p - 1 as an odd number and a count of twos.
    fn group_order(&self) -> (BigUint, usize) {
        let order = &self.prime - 1u8;
        let twos = order.trailing_zeros().unwrap_or(0) as usize;
        (order >> twos, twos)
    }

    /// A random integer of up to `bits` bits, reduced.
    pub fn random(&self, rng: &mut impl RngCore, bits: u64) -> Element {
        let mut bytes = vec![0; bits.div_ceil(8) as usize];
        rng.fill_bytes(&mut bytes);
        let integer = BigUint::from_bytes_le(&bytes) >> (bytes.len() as u64 * 8 - bits);
        self.mul(Element(limbs(&(integer % &self.prime))), self.radix_squared)
    }

    /// Reads a little-endian integer; `None` unless it is below the prime.
    pub fn decode(&self, bytes: &[u8]) -> Option<Element> {
        let (low, high) = bytes.split_at(bytes.len().min(32));
        let mut value = [0; 4];
        for (i, &byte) in low.iter().enumerate() {
            value[i / 8] |= u64::from(byte) << (i % 8 * 8);
        }
        let below = high.iter().all(|&byte| byte == 0) && subtract(value, self.modulus).1;
        below.then(|| self.mul(Element(value), self.radix_squared))
    }

    fn plain(&self, x: Element) -> Limbs {
        self.mul(x, Element([1, 0, 0, 0])).0
    }

    /// The representative in 0..p.
    pub fn integer(&self, x: Element) -> BigUint {
        from_limbs(self.plain(x))
    }

    /// The representative nearest to zero, as its size and whether it is negative.
    fn centred(&self, x: Element) -> (Limbs, bool) {
        let up = self.plain(x);
        let down = subtract(self.modulus, up).0;
        if subtract(down, up).1 {
            (down, true)
        } else {
            (up, false)
        }
    }

    /// The representative nearest to zero.
    pub fn signed(&self, x: Element) -> BigInt {
        let (size, negative) = self.centred(x);
        let size = BigInt::from(from_limbs(size));
        if negative { -size } else { size }
    }

    /// Roughly the size of [`Self::signed`] as a fraction of the prime. For heuristics only.
    pub fn magnitude(&self, x: Element) -> f64 {
        let float = |limbs: Limbs| {
            limbs
                .iter()
                .rev()
                .fold(0.0, |high, &limb| high * 2f64.powi(64) + limb as f64)
        };
        float(self.centred(x).0) / float(self.modulus)
    }

    pub fn add(&self, x: Element, y: Element) -> Element {
        let (sum, carry) = add(x.0, y.0);
        self.reduce_once(sum, carry)
    }

    pub fn sub(&self, x: Element, y: Element) -> Element {
        let (difference, borrow) = subtract(x.0, y.0);
        Element(if borrow {
            add(difference, self.modulus).0
        } else {
            difference
        })
    }

    pub fn neg(&self, x: Element) -> Element {
        self.sub(ZERO, x)
    }

    fn reduce_once(&self, value: Limbs, carry: bool) -> Element {
        let (reduced, borrow) = subtract(value, self.modulus);
        Element(if carry || !borrow { reduced } else { value })
    }

    pub fn mul(&self, x: Element, y: Element) -> Element {
        let mut sum = [0; 4];
        let mut top = 0u128;
        for digit in y.0 {
            let mut carry = 0;
            for (limb, factor) in sum.iter_mut().zip(x.0) {
                (*limb, carry) = multiply_add(factor, digit, *limb, carry);
            }
            top += u128::from(carry);
            let multiple = sum[0].wrapping_mul(self.reducer);
            (_, carry) = multiply_add(multiple, self.modulus[0], sum[0], 0);
            for i in 1..4 {
                (sum[i - 1], carry) = multiply_add(multiple, self.modulus[i], sum[i], carry);
            }
            top += u128::from(carry);
            sum[3] = top as u64;
            top >>= 64;
        }
        self.reduce_once(sum, top != 0)
    }

    fn pow(&self, base: Element, exponent: &BigUint) -> Element {
        self.unpaid_work.update(|work| work + 2 * exponent.bits());
        (0..exponent.bits()).rev().fold(self.one, |power, i| {
            let square = self.mul(power, power);
            if exponent.bit(i) {
                self.mul(square, base)
            } else {
                square
            }
        })
    }

    /// The inverse of a non-zero element. Circuits repeat few coefficients, so it is remembered.
    pub fn invert(&self, x: Element) -> Element {
        assert_ne!(x, ZERO, "callers exclude zero");
        if x == self.one || x == self.neg(self.one) {
            return x;
        }
        let mut inverses = self.inverses.borrow_mut();
        if inverses.len() == MAX_REMEMBERED_INVERSES {
            inverses.clear();
        }
        *inverses
            .entry(x)
            .or_insert_with(|| self.pow(x, &(&self.prime - 2u8)))
    }

    pub fn div(&self, x: Element, y: Element) -> Element {
        self.mul(x, self.invert(y))
    }

    /// Inverts non-zero elements at the price of one inversion.
    pub fn invert_all(&self, elements: &mut [Element]) {
        let mut product = self.one;
        let mut prefixes = Vec::with_capacity(elements.len());
        for &x in elements.iter() {
            prefixes.push(product);
            product = self.mul(product, x);
        }
        let mut inverse = self.invert(product);
        for (x, prefix) in elements.iter_mut().zip(prefixes).rev() {
            (*x, inverse) = (self.mul(inverse, prefix), self.mul(inverse, *x));
        }
    }

    /// Tonelli and Shanks's square root.
    fn sqrt(&self, x: Element) -> Option<Element> {
        let half = &self.prime >> 1;
        let is_square = |y| y == ZERO || self.pow(y, &half) == self.one;
        if x == ZERO || !is_square(x) {
            return (x == ZERO).then_some(ZERO);
        }
        let counting = std::iter::successors(Some(self.one), |&y| Some(self.add(y, self.one)));
        let non_square = { counting }.find(|&y| !is_square(y))?;
        let squares = |y| std::iter::successors(Some(y), |&z| Some(self.mul(z, z)));
        let (odd, mut twos) = self.group_order();
        let mut generator = self.pow(non_square, &odd);
        let mut error = self.pow(x, &odd);
        let mut root = self.pow(x, &((odd + 1u8) >> 1));
        while error != self.one {
            self.unpaid_work.update(|work| work + twos as u64);
            let order = squares(error).position(|y| y == self.one)?;
            let correction = squares(generator).nth(twos - order - 1)?;
            generator = self.mul(correction, correction);
            error = self.mul(error, generator);
            root = self.mul(root, correction);
            twos = order;
        }
        Some(root)
    }

    /// Both roots, which may be equal, of `square * t^2 + linear * t + constant`, with `square` not zero.
    pub fn roots(&self, [square, linear, constant]: [Element; 3]) -> Option<[Element; 2]> {
        if constant == ZERO {
            return Some([ZERO, self.neg(self.div(linear, square))]);
        }
        let twice = self.add(square, square);
        let product = self.mul(twice, self.add(constant, constant));
        let root = self.sqrt(self.sub(self.mul(linear, linear), product))?;
        Some([root, self.neg(root)].map(|root| self.div(self.sub(root, linear), twice)))
    }
}

fn limbs(integer: &BigUint) -> Limbs {
    let mut digits = integer.iter_u64_digits();
    std::array::from_fn(|_| digits.next().unwrap_or(0))
}

fn from_limbs(limbs: Limbs) -> BigUint {
    let halves: [u32; 8] = std::array::from_fn(|i| (limbs[i / 2] >> (i % 2 * 32)) as u32);
    BigUint::from_slice(&halves)
}

fn multiply_add(x: u64, y: u64, first: u64, second: u64) -> (u64, u64) {
    let wide = u128::from(x) * u128::from(y) + u128::from(first) + u128::from(second);
    (wide as u64, (wide >> 64) as u64)
}

fn add(x: Limbs, y: Limbs) -> (Limbs, bool) {
    let mut carry = 0u128;
    let sum = std::array::from_fn(|i| {
        let wide = u128::from(x[i]) + u128::from(y[i]) + carry;
        carry = wide >> 64;
        wide as u64
    });
    (sum, carry != 0)
}

fn subtract(x: Limbs, y: Limbs) -> (Limbs, bool) {
    let mut borrow = 0i128;
    let difference = std::array::from_fn(|i| {
        let wide = i128::from(x[i]) - i128::from(y[i]) + borrow;
        borrow = wide >> 64;
        wide as u64
    });
    (difference, borrow != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_agrees_with_big_integers() {
        let primes = [
            "3",
            "17",
            "18446744069414584321",
            "52435875175126190479447740508185965837690552500527637822603658699938581184513",
            "115792089237316195423570985008687907853269984665640564039457584007908834671663",
        ];
        let mut rng = ChaCha20Rng::seed_from_u64(1);
        for prime in primes {
            let p: BigUint = prime.parse().unwrap();
            let field = Field::new(p.clone()).unwrap();
            for _ in 0..200 {
                let mut draw = || field.integer(field.random(&mut rng, 300));
                let (m, n) = (draw(), draw());
                let [x, y] = [&m, &n].map(|k| field.decode(&k.to_bytes_le()).unwrap());
                assert_eq!(field.integer(field.mul(x, y)), &m * &n % &p);
                assert_eq!(field.integer(field.add(x, y)), (&m + &n) % &p);
                assert_eq!(field.integer(field.sub(x, y)), (&m + &p - &n) % &p);
                assert!(x == ZERO || field.integer(field.invert(x)) == m.modinv(&p).unwrap());
                let quadratic = [field.one, field.neg(field.add(x, y)), field.mul(x, y)];
                let roots = field.roots(quadratic).unwrap();
                assert!(roots == [x, y] || roots == [y, x]);
            }
        }
    }
}
