use std::array::from_fn;
use std::fmt;
use std::str::FromStr;

use crate::lightweight::{ascon, gimli, keccak, xoodoo};
use crate::{Domain, Error, Value};

/// A keyless permutation, chosen by name with [`str::parse`].
///
/// A state is the integer that the test vectors write: the words in order for Ascon and Gimli, and
/// the bytes in order, with little-endian lanes, for Xoodoo and Keccak.
///
/// ```
/// use keyproof_ciphers::Permutation;
///
/// let ascon: Permutation = "ascon-p12".parse()?;
/// let image = ascon.apply(&0.into())?;
/// assert!(ascon.domain().format(&image).starts_with("78ea7ae5cfebb108"));
/// # Ok::<(), keyproof_ciphers::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Permutation {
    /// `ascon-p12`.
    AsconP12,
    /// `ascon-p8`.
    AsconP8,
    /// `ascon-p6`.
    AsconP6,
    /// `gimli`.
    Gimli,
    /// `xoodoo`.
    Xoodoo,
    /// `keccak-p200`.
    KeccakP200,
    /// `keccak-p400`.
    KeccakP400,
}

impl Permutation {
    /// Every permutation.
    #[doc(hidden)]
    pub const ALL: [Self; 7] = [
        Self::AsconP12,
        Self::AsconP8,
        Self::AsconP6,
        Self::Gimli,
        Self::Xoodoo,
        Self::KeccakP200,
        Self::KeccakP400,
    ];

    /// The name, the width and the rounds.
    fn facts(self) -> (&'static str, usize, usize) {
        match self {
            Self::AsconP12 => ("ascon-p12", 320, 12),
            Self::AsconP8 => ("ascon-p8", 320, 8),
            Self::AsconP6 => ("ascon-p6", 320, 6),
            Self::Gimli => ("gimli", 384, 24),
            Self::Xoodoo => ("xoodoo", 384, 12),
            Self::KeccakP200 => ("keccak-p200", 200, 18),
            Self::KeccakP400 => ("keccak-p400", 400, 20),
        }
    }

    /// The full name.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// Where states come from.
    pub fn domain(self) -> Domain {
        Domain::Bits(self.facts().1)
    }

    /// The number of rounds.
    #[doc(hidden)]
    pub fn rounds(self) -> usize {
        self.facts().2
    }

    /// The image of one state.
    pub fn apply(self, state: &Value) -> Result<Value, Error> {
        self.domain().check(state)?;
        let bytes = state.to_be_bytes(self.domain().bytes());
        let bytes: Vec<u8> = match self {
            Self::AsconP12 | Self::AsconP8 | Self::AsconP6 => {
                let mut words = from_fn(|i| u64::from_be_bytes(bytes.as_chunks().0[i]));
                ascon::permute(&mut words, self.rounds());
                words.map(u64::to_be_bytes).concat()
            }
            Self::Gimli => {
                let mut words = from_fn(|i| u32::from_be_bytes(bytes.as_chunks().0[i]));
                gimli::permute(&mut words);
                words.map(u32::to_be_bytes).concat()
            }
            Self::Xoodoo => {
                let mut lanes = from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]));
                xoodoo::permute(&mut lanes);
                lanes.map(u32::to_le_bytes).concat()
            }
            Self::KeccakP200 | Self::KeccakP400 => {
                let size = bytes.len() / 25;
                let lane = |i: usize| bytes[size * i..][..size].iter();
                let mut lanes = from_fn(|i| lane(i).rfold(0, |x, &b| x << 8 | u64::from(b)));
                keccak::permute(&mut lanes, 8 * size);
                lanes.map(|x| x.to_le_bytes()[..size].to_vec()).concat()
            }
        };
        Ok(Value::from_be_bytes(&bytes))
    }
}

impl FromStr for Permutation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |known: &Self| known.name().eq_ignore_ascii_case(text.trim());
        let found = Self::ALL.into_iter().find(named);
        found.ok_or_else(|| Error::UnknownCipher(text.chars().take(60).collect()))
    }
}

impl fmt::Display for Permutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
