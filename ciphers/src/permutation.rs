use std::array::from_fn;
use std::fmt;
use std::str::FromStr;

use crate::lightweight::{
    ascon, gimli, keccak, knot, photon, simeck, sparkle, spongent, spook, subterranean, wage,
    xoodoo,
};
use crate::{Domain, Error, Value};

/// A keyless permutation, chosen by name with [`str::parse`].
///
/// A state is the integer that the test vectors write: the words in order for Ascon and Gimli, and
/// the bytes in order, with little-endian lanes, for Xoodoo and Keccak. The others are their bytes
/// in order too. The bits of those bytes that Subterranean and WAGE do not use stay as they are.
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
    /// `ace`.
    Ace,
    /// `sliscp-light-192`.
    SliscpLight192,
    /// `sliscp-light-256`.
    SliscpLight256,
    /// `sliscp-light-256-9`: the first nine steps.
    SliscpLight256Steps9,
    /// `knot-256`.
    Knot256,
    /// `knot-384`.
    Knot384,
    /// `knot-512`.
    Knot512,
    /// `photon-256`: PHOTON-Beetle's.
    Photon256,
    /// `sparkle-256`.
    Sparkle256,
    /// `sparkle-384`.
    Sparkle384,
    /// `sparkle-512`.
    Sparkle512,
    /// `spongent-160`.
    Spongent160,
    /// `spongent-176`.
    Spongent176,
    /// `shadow-512`: that of Spook's first version.
    Shadow512,
    /// `subterranean`: one round, on 257 bits in 33 bytes.
    Subterranean,
    /// `wage`: 37 stages of seven bits, a byte each.
    Wage,
}

impl Permutation {
    /// Those of [`Primitive::listed`](crate::Primitive::listed).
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

    /// All the others.
    #[doc(hidden)]
    pub const FURTHER: &[Self] = &[
        Self::Ace,
        Self::SliscpLight192,
        Self::SliscpLight256,
        Self::SliscpLight256Steps9,
        Self::Knot256,
        Self::Knot384,
        Self::Knot512,
        Self::Photon256,
        Self::Sparkle256,
        Self::Sparkle384,
        Self::Sparkle512,
        Self::Spongent160,
        Self::Spongent176,
        Self::Shadow512,
        Self::Subterranean,
        Self::Wage,
    ];

    /// The name, the width, and the rounds or steps.
    fn facts(self) -> (&'static str, usize, usize) {
        match self {
            Self::AsconP12 => ("ascon-p12", 320, 12),
            Self::AsconP8 => ("ascon-p8", 320, 8),
            Self::AsconP6 => ("ascon-p6", 320, 6),
            Self::Gimli => ("gimli", 384, 24),
            Self::Xoodoo => ("xoodoo", 384, 12),
            Self::KeccakP200 => ("keccak-p200", 200, 18),
            Self::KeccakP400 => ("keccak-p400", 400, 20),
            Self::Ace => ("ace", 320, 16),
            Self::SliscpLight192 => ("sliscp-light-192", 192, 18),
            Self::SliscpLight256 => ("sliscp-light-256", 256, 18),
            Self::SliscpLight256Steps9 => ("sliscp-light-256-9", 256, 9),
            Self::Knot256 => ("knot-256", 256, 52),
            Self::Knot384 => ("knot-384", 384, 76),
            Self::Knot512 => ("knot-512", 512, 100),
            Self::Photon256 => ("photon-256", 256, 12),
            Self::Sparkle256 => ("sparkle-256", 256, 10),
            Self::Sparkle384 => ("sparkle-384", 384, 11),
            Self::Sparkle512 => ("sparkle-512", 512, 12),
            Self::Spongent160 => ("spongent-160", 160, 80),
            Self::Spongent176 => ("spongent-176", 176, 90),
            Self::Shadow512 => ("shadow-512", 512, 12),
            Self::Subterranean => ("subterranean", 264, 1),
            Self::Wage => ("wage", 296, 111),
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

    /// The bits that it moves: those of its domain, less any spare ones.
    #[doc(hidden)]
    pub fn state_bits(self) -> usize {
        match self {
            Self::Subterranean => subterranean::BITS,
            Self::Wage => 7 * wage::STAGES,
            _ => self.facts().1,
        }
    }

    /// The number of rounds, or of steps where the specification counts those.
    #[doc(hidden)]
    pub fn rounds(self) -> usize {
        self.facts().2
    }

    /// The image of one state.
    pub fn apply(self, state: &Value) -> Result<Value, Error> {
        self.domain().check(state)?;
        let mut bytes = state.to_be_bytes(self.domain().bytes());
        let rounds = self.rounds();
        match self {
            Self::AsconP12 | Self::AsconP8 | Self::AsconP6 => {
                let mut words = from_fn(|i| u64::from_be_bytes(bytes.as_chunks().0[i]));
                ascon::permute(&mut words, rounds);
                bytes = words.map(u64::to_be_bytes).concat();
            }
            Self::Gimli => {
                let mut words = from_fn(|i| u32::from_be_bytes(bytes.as_chunks().0[i]));
                gimli::permute(&mut words);
                bytes = words.map(u32::to_be_bytes).concat();
            }
            Self::Xoodoo => {
                let mut lanes = from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i]));
                xoodoo::permute(&mut lanes);
                bytes = lanes.map(u32::to_le_bytes).concat();
            }
            Self::KeccakP200 | Self::KeccakP400 => {
                let size = bytes.len() / 25;
                let lane = |i: usize| bytes[size * i..][..size].iter();
                let mut lanes = from_fn(|i| lane(i).rfold(0, |x, &b| x << 8 | u64::from(b)));
                keccak::permute(&mut lanes, 8 * size);
                bytes = lanes.map(|x| x.to_le_bytes()[..size].to_vec()).concat();
            }
            Self::Ace => simeck::ace(&mut bytes),
            Self::SliscpLight192 | Self::SliscpLight256 | Self::SliscpLight256Steps9 => {
                simeck::sliscp_light(&mut bytes, rounds)
            }
            Self::Knot256 | Self::Knot384 | Self::Knot512 => knot::permute(&mut bytes, rounds),
            Self::Photon256 => photon::permute(&mut bytes),
            Self::Sparkle256 | Self::Sparkle384 | Self::Sparkle512 => {
                sparkle::permute(&mut bytes, rounds)
            }
            Self::Spongent160 | Self::Spongent176 => spongent::permute(&mut bytes, rounds),
            Self::Shadow512 => spook::shadow(&mut bytes),
            Self::Subterranean => subterranean::round(&mut bytes),
            Self::Wage => wage::permute(&mut bytes),
        }
        Ok(Value::from_be_bytes(&bytes))
    }
}

impl FromStr for Permutation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = |known: &Self| known.name().eq_ignore_ascii_case(text.trim());
        let found = Self::ALL.iter().chain(Self::FURTHER).copied().find(named);
        found.ok_or_else(|| Error::UnknownCipher(text.chars().take(60).collect()))
    }
}

impl fmt::Display for Permutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
