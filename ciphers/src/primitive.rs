use std::fmt;
use std::str::FromStr;

use crate::lightweight::ascon::AEAD_NAME;
use crate::{Cipher, Error, Function, Permutation};

/// Anything that has a name and a gadget, chosen with [`str::parse`]: a [`Cipher`], a
/// [`Permutation`], `ascon-aead128`, or another function such as `hmac-sha256`.
// The variants are hidden so that more can come, while keyproof's crates must still match them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Primitive {
    /// A block cipher.
    #[doc(hidden)]
    Cipher(Cipher),
    /// A keyless permutation.
    #[doc(hidden)]
    Permutation(Permutation),
    /// `ascon-aead128`.
    #[doc(hidden)]
    AsconAead,
    /// Any other function of byte strings.
    #[doc(hidden)]
    Function(Function),
}

impl Primitive {
    /// The [listed](Cipher::listed) block ciphers, Ascon's permutations, Gimli, Xoodoo, Keccak-p
    /// and Ascon-AEAD128.
    pub fn listed() -> impl Iterator<Item = Self> {
        let keyless = Permutation::ALL.map(Self::Permutation);
        let ciphers = Cipher::listed().map(Self::Cipher);
        ciphers.chain(keyless).chain([Self::AsconAead])
    }

    /// All else that `keyproof ciphers` names.
    #[doc(hidden)]
    pub fn further() -> impl Iterator<Item = Self> {
        let keyless = Permutation::FURTHER.iter().copied().map(Self::Permutation);
        let ciphers = Cipher::further().map(Self::Cipher);
        ciphers
            .chain(keyless)
            .chain(Function::ALL.map(Self::Function))
    }

    /// The block cipher, if it is one.
    pub fn cipher(&self) -> Option<&Cipher> {
        match self {
            Self::Cipher(cipher) => Some(cipher),
            _ => None,
        }
    }
}

impl From<Cipher> for Primitive {
    fn from(cipher: Cipher) -> Self {
        Self::Cipher(cipher)
    }
}

impl From<Permutation> for Primitive {
    fn from(permutation: Permutation) -> Self {
        Self::Permutation(permutation)
    }
}

impl FromStr for Primitive {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Err(Error::Keyless(permutation)) => Ok(Self::Permutation(permutation)),
            Err(Error::NotABlockCipher) => Ok(Self::AsconAead),
            Err(Error::Function(function)) => Ok(Self::Function(function)),
            other => other.map(Self::Cipher),
        }
    }
}

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cipher(cipher) => cipher.fmt(f),
            Self::Permutation(permutation) => permutation.fmt(f),
            Self::AsconAead => f.pad(AEAD_NAME),
            Self::Function(function) => function.fmt(f),
        }
    }
}
