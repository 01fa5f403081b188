use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::keyed::{self, Keying};
use crate::lightweight::candidate::Candidate;
use crate::lightweight::{ascon, gift, present, simon};
use crate::lowmc::LowMc;
use crate::speedy::{self, Speedy};
use crate::{Domain, Error, Field, Key, KeyedCipher, Permutation, aes, instances, mimc};

/// The family and constants behind a [`Cipher`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Algorithm {
    /// `lowmc-N-K-M-R`.
    LowMc(Arc<LowMc>),
    /// `speedy-R-192`.
    Speedy(Arc<Speedy>),
    /// `mimc5-bn254` and its like.
    Mimc(mimc::Instance),
    /// `aes-128`, `aes-192` and `aes-256`.
    Aes {
        /// The width of the key.
        key_bits: usize,
    },
    /// `gift-128`.
    Gift128,
    /// `present-80`.
    Present80,
    /// `simon-128-128`.
    Simon128,
    /// `skinny-128-384`, `skinny-128-384-inverse` and their like.
    Candidate(Candidate),
}

/// A block cipher, chosen by name with [`str::parse`]. Clones share their constants.
///
/// | Name | Cipher |
/// | --- | --- |
/// | `aes-128`, `aes-256` | AES |
/// | `lowmc-N-K-M-R` | LowMC with an N-bit block, a K-bit key, M S-boxes a round and R rounds |
/// | `speedy-R-192` | SPEEDY with R rounds |
/// | `mimc5-bls12-381`, `mimc5-bn254`, `mimc5-pallas`, `mimc7-bn254` | MiMC, by exponent and field |
/// | `gift-128`, `present-80`, `simon-128-128` | Lightweight designs, for comparing costs |
/// | `clyde-128`, `saturnin`, `skinny-128-384`, `tinyjambu-p1024`, `twegift-64` | The same. A tweak is the end of the key |
/// | `clyde-128-inverse`, `skinny-128-384-inverse`, `twegift-64-inverse` | Their decryption, as a cipher |
/// | `lowmc`, `speedy`, `mimc` | `lowmc-256-128-63-14`, `speedy-7-192` and `mimc5-pallas` |
///
/// A name may be valid and give no security: see [`status`](Self::status).
#[derive(Clone)]
pub struct Cipher(Arc<Inner>);

struct Inner {
    name: String,
    algorithm: Algorithm,
    block: Domain,
    key: Domain,
    keying: Keying,
}

impl Cipher {
    fn new(algorithm: Algorithm) -> Result<Self, Error> {
        let fixed =
            |name: &str, n, k, keying| (name.to_owned(), Domain::Bits(n), Domain::Bits(k), keying);
        let (name, block, key, keying) = match &algorithm {
            Algorithm::LowMc(lowmc) => {
                let (n, k) = (lowmc.block_bits(), lowmc.key_bits());
                let name = format!("lowmc-{n}-{k}-{}-{}", lowmc.sboxes(), lowmc.rounds());
                (
                    name,
                    Domain::Bits(n),
                    Domain::Bits(k),
                    keyed::scheduled(lowmc),
                )
            }
            Algorithm::Speedy(speedy) => {
                let name = format!("speedy-{}-{}", speedy.rounds(), speedy::BITS);
                let bits = Domain::Bits(speedy::BITS);
                (name, bits, bits, keyed::scheduled(speedy))
            }
            &Algorithm::Aes { key_bits } => (
                format!("aes-{key_bits}"),
                Domain::Bits(128),
                Domain::Bits(key_bits),
                aes::keying(key_bits),
            ),
            Algorithm::Gift128 => fixed("gift-128", 128, 128, gift::CIPHER.keying()),
            Algorithm::Present80 => fixed("present-80", 64, 80, present::CIPHER.keying()),
            Algorithm::Simon128 => fixed("simon-128-128", 128, 128, simon::CIPHER.keying()),
            Algorithm::Candidate(candidate) => {
                let (n, k) = candidate.widths();
                fixed(&candidate.name(), n, k, candidate.keying())
            }
            Algorithm::Mimc(mimc) => {
                let field = Domain::Field(mimc.field());
                (mimc.name.to_owned(), field, field, mimc.prepare()?)
            }
        };
        Ok(Self(Arc::new(Inner {
            name,
            algorithm,
            block,
            key,
            keying,
        })))
    }

    /// The full name, as files record it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The family and its constants.
    #[doc(hidden)]
    pub fn algorithm(&self) -> &Algorithm {
        &self.0.algorithm
    }

    /// The cipher whose decryption this one is, if it is an inverse.
    #[doc(hidden)]
    pub fn inverse_of(&self) -> Option<Self> {
        match *self.algorithm() {
            Algorithm::Candidate(own) if own.is_inverse => {
                let is_inverse = false;
                Self::new(Algorithm::Candidate(Candidate { is_inverse, ..own })).ok()
            }
            _ => None,
        }
    }

    /// Where plaintexts and ciphertexts come from.
    pub fn block_domain(&self) -> Domain {
        self.0.block
    }

    /// Where keys come from.
    pub fn key_domain(&self) -> Domain {
        self.0.key
    }

    /// The one field that a field cipher belongs to. A bit cipher can be proved in any.
    pub fn field(&self) -> Option<Field> {
        match self.0.block {
            Domain::Field(field) => Some(field),
            Domain::Bits(_) => None,
        }
    }

    /// Runs the key schedule. Refuses a key outside the [`key_domain`](Self::key_domain).
    pub fn with_key(&self, key: &Key) -> Result<KeyedCipher, Error> {
        self.0.key.check(key.expose())?;
        Ok(KeyedCipher {
            cipher: self.clone(),
            engine: (self.0.keying)(key.expose()),
        })
    }
}

impl FromStr for Cipher {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lower = text.trim().to_ascii_lowercase();
        let name = instances::expand_alias(&lower);
        if let Some(mimc) = mimc::Instance::ALL.into_iter().find(|i| i.name == name) {
            return Self::new(Algorithm::Mimc(mimc));
        }
        if let Some(field) = name.strip_prefix("mimc3-")
            && mimc::Instance::ALL
                .iter()
                .any(|i| i.field().to_string() == field)
        {
            // 3 divides p - 1 in every proof field, which is why the instances use 5 and 7.
            return Err(Error::NotAPermutation {
                exponent: 3,
                gcd: 3,
            });
        }
        if let Ok(permutation) = name.parse::<Permutation>() {
            return Err(Error::Keyless(permutation));
        }
        if name == ascon::AEAD_NAME {
            return Err(Error::NotABlockCipher);
        }
        if let Ok(function) = name.parse() {
            return Err(Error::Function(function));
        }
        if let Some(candidate) = Candidate::named(name) {
            return Self::new(Algorithm::Candidate(candidate));
        }
        let unknown = || Error::UnknownCipher(text.chars().take(60).collect());
        let (family, numbers) = name.split_once('-').ok_or_else(unknown)?;
        let numbers: Result<Vec<usize>, _> = numbers.split('-').map(str::parse).collect();
        Self::new(match (family, numbers.as_deref()) {
            ("lowmc", Ok(&[n, k, m, r])) => Algorithm::LowMc(Arc::new(LowMc::new(n, k, m, r)?)),
            ("speedy", Ok(&[r, speedy::BITS])) => Algorithm::Speedy(Arc::new(Speedy::new(r)?)),
            ("aes", Ok(&[key_bits @ (128 | 192 | 256)])) => Algorithm::Aes { key_bits },
            ("gift", Ok([128])) => Algorithm::Gift128,
            ("present", Ok([80])) => Algorithm::Present80,
            ("simon", Ok([128, 128])) => Algorithm::Simon128,
            _ => return Err(unknown()),
        })
    }
}

impl PartialEq for Cipher {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for Cipher {}

impl fmt::Display for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Cipher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
