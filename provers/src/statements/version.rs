//! Circuit versions. Whatever shapes a circuit belongs to one, and a released one never changes.

use std::fmt;
use std::str::FromStr;

use keyproof_ciphers::Cipher;
use keyproof_gadgets::tuning::Tuning;

use crate::Error;

/// A version of the circuits. A setup or a proof holds for the version that it was made with, and
/// records it. The default is version 1.
#[derive(Clone, Copy)]
pub struct CircuitVersion(&'static Version);

struct Version {
    number: u16,
    tuning: &'static Tuning,
    /// The chunks in an excerpt's window on a system that computes in a field.
    slots: fn(&Cipher) -> usize,
    /// The blocks in such a window of an OpenSSL file.
    openssl_blocks: fn(&Cipher) -> usize,
    /// The encryptions in a window on a system that computes on bits.
    bit_window_blocks: usize,
}

const V1: Version = Version {
    number: 1,
    tuning: &Tuning::V1,
    // As many as fit under a power of two of constraints, since Groth16 pays for the next one.
    slots: |cipher| match cipher.name() {
        "mimc7-bn254" => 18,
        _ if cipher.field().is_some() => 20,
        "speedy-6-192" => 14,
        "speedy-7-192" => 12,
        "aes-128" => 16,
        "aes-256" => 10,
        _ => 3,
    },
    openssl_blocks: |cipher| match cipher.key_domain().bits() {
        128 => 8,
        _ => 5,
    },
    // Proving the key again in each window wastes 2.5%, and a window takes 6 MB of memory.
    bit_window_blocks: 256,
};

/// Fewer R1CS constraints, in windows of the same sizes.
const V2: Version = Version {
    number: 2,
    tuning: &Tuning::V2,
    ..V1
};

/// Has small windows and another layout, to show that versions may differ in those too.
#[cfg(test)]
const TEST_V3: Version = Version {
    number: 3,
    tuning: &Tuning {
        short_xor: 3,
        layout: keyproof_gadgets::tuning::LayoutTuning {
            max_lanes: 1,
            ..Tuning::V1.layout
        },
        ..Tuning::V1
    },
    slots: |_| 4,
    bit_window_blocks: 4,
    ..V1
};

static VERSIONS: &[Version] = &[
    V1,
    V2,
    #[cfg(test)]
    TEST_V3,
];

impl CircuitVersion {
    /// The version with this number, if this release has it.
    pub fn new(number: u16) -> Result<Self, Error> {
        let found = VERSIONS.iter().find(|version| version.number == number);
        found.map(Self).ok_or_else(|| unknown(number))
    }

    /// Its number.
    pub fn number(self) -> u16 {
        self.0.number
    }

    pub(crate) fn latest() -> Self {
        Self(&VERSIONS[VERSIONS.len() - 1])
    }

    pub(crate) fn tuning(self) -> &'static Tuning {
        self.0.tuning
    }

    pub(crate) fn slots(self, cipher: &Cipher) -> usize {
        (self.0.slots)(cipher)
    }

    pub(crate) fn openssl_blocks(self, cipher: &Cipher) -> usize {
        (self.0.openssl_blocks)(cipher)
    }

    pub(crate) fn bit_window_blocks(self) -> usize {
        self.0.bit_window_blocks
    }
}

fn unknown(version: impl fmt::Display) -> Error {
    let known: Vec<String> = VERSIONS.iter().map(|v| v.number.to_string()).collect();
    Error::Usage(format!(
        "there is no circuit version {version}; this release has versions {}",
        known.join(" and ")
    ))
}

impl Default for CircuitVersion {
    fn default() -> Self {
        Self(&VERSIONS[0])
    }
}

impl PartialEq for CircuitVersion {
    fn eq(&self, other: &Self) -> bool {
        self.number() == other.number()
    }
}

impl Eq for CircuitVersion {}

impl fmt::Debug for CircuitVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CircuitVersion({self})")
    }
}

impl fmt::Display for CircuitVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl FromStr for CircuitVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(text.trim().parse().map_err(|_| unknown(text))?)
    }
}
