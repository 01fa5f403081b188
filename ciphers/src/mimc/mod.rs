//! MiMC (Albrecht, Grassi, Rechberger, Roy and Tiessen) over any prime field.
//!
//! An [`Instance`] has the constants of gnark or of circomlib. [`Mimc::new`] takes your own.
//!
//! `mimc5-pallas` is gnark's construction in halo2's field.
//!
//! ```
//! use ark_bn254::Fr;
//! use keyproof_ciphers::mimc::{Instance, Mimc, keccak_chain};
//!
//! let circomlib = Instance::MIMC7_BN254.over::<Fr>()?;
//! let (key, block) = (Fr::from(2), Fr::from(1));
//! assert_eq!(circomlib.decrypt(key, circomlib.encrypt(key, block)), block);
//!
//! let rounds = Mimc::<Fr>::least_rounds(5)?;
//! let own = Mimc::<Fr>::new(5, keccak_chain("my protocol").take(rounds).collect())?;
//! assert_eq!(own.constants().len(), 110);
//! # Ok::<(), keyproof_ciphers::Error>(())
//! ```

mod feistel;
mod named;

use ark_ff::PrimeField;
use num_bigint::BigUint;
use num_integer::Integer;
use sha3::{Digest, Keccak256};

use crate::Error;
pub use feistel::Feistel;
pub use named::Instance;

/// The block cipher: `x <- (x + k + c_i)^e` for each constant in turn, then `+ k`.
#[derive(Clone, Debug)]
pub struct Mimc<F> {
    exponent: u64,
    /// 1/e modulo p - 1.
    root: Vec<u64>,
    constants: Vec<F>,
}

impl<F: PrimeField> Mimc<F> {
    /// MiMC with one round for each constant.
    ///
    /// Refuses an exponent that does not permute `F`, and fewer rounds than
    /// [`least_rounds`](Self::least_rounds).
    pub fn new(exponent: u64, constants: Vec<F>) -> Result<Self, Error> {
        let least = Self::least_rounds(exponent)?;
        let order = F::MODULUS.into() - 1u8;
        let root = BigUint::from(exponent).modinv(&order).ok_or_else(|| {
            let gcd = order.gcd(&exponent.into()).iter_u64_digits().sum();
            Error::NotAPermutation { exponent, gcd }
        })?;
        if constants.len() < least {
            return Err(Error::Parameters(format!(
                "MiMC with x^{exponent} needs at least {least} rounds in this field"
            )));
        }
        Ok(Self {
            exponent,
            root: root.to_u64_digits(),
            constants,
        })
    }

    /// ceil(log_e p): the rounds after which the degree is too high to interpolate.
    pub fn least_rounds(exponent: u64) -> Result<usize, Error> {
        if exponent < 2 {
            return Err(Error::Parameters("MiMC's exponent must be above 1".into()));
        }
        let modulus: BigUint = F::MODULUS.into();
        let degrees = std::iter::successors(Some(BigUint::from(1u8)), |d| Some(d * exponent));
        Ok(degrees.take_while(|degree| *degree < modulus).count())
    }

    /// The exponent of the power map.
    pub fn exponent(&self) -> u64 {
        self.exponent
    }

    /// The round constants, one for each round.
    pub fn constants(&self) -> &[F] {
        &self.constants
    }

    /// The state after each round, before the last key addition.
    pub(crate) fn round_states(&self, key: F, plaintext: F) -> impl Iterator<Item = F> + '_ {
        self.constants.iter().scan(plaintext, move |x, c| {
            *x = power(*x + key + c, self.exponent);
            Some(*x)
        })
    }

    /// Encrypts one element.
    pub fn encrypt(&self, key: F, plaintext: F) -> F {
        self.round_states(key, plaintext)
            .last()
            .unwrap_or(plaintext)
            + key
    }

    /// The inverse of [`encrypt`](Self::encrypt), about a hundred times slower.
    pub fn decrypt(&self, key: F, ciphertext: F) -> F {
        let undo = |x: F, c: &F| x.pow(&self.root) - key - c;
        self.constants.iter().rfold(ciphertext - key, undo)
    }

    /// The Miyaguchi-Preneel hash of gnark and of circomlib's `MultiMiMC7`. gnark starts from 0.
    ///
    /// There is no padding and no length: a digest extends to that of any longer input.
    pub fn hash(&self, initial: F, inputs: &[F]) -> F {
        inputs
            .iter()
            .fold(initial, |h, &x| h + x + self.encrypt(h, x))
    }
}

fn power<F: PrimeField>(base: F, exponent: u64) -> F {
    (0..exponent.ilog2()).rfold(base, |x, bit| match exponent >> bit & 1 {
        0 => x.square(),
        _ => x.square() * base,
    })
}

/// Round constants as gnark and circomlib draw them: h_1, h_2 and so on without end, where h_0 is
/// the Keccak-256 of `seed` and each is the hash of the last.
pub fn keccak_chain<F: PrimeField>(seed: &str) -> impl Iterator<Item = F> + use<F> {
    std::iter::successors(Some(Keccak256::digest(seed)), |h| {
        Some(Keccak256::digest(h))
    })
    .skip(1)
    .map(|digest| F::from_be_bytes_mod_order(&digest))
}
