use crate::{Domain, Field, Function, Permutation};

/// Why a cipher, a value or a message was refused. No message repeats a value, which may be a key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name matches no cipher.
    #[error("unknown cipher {0:?}; `keyproof ciphers` lists the names")]
    UnknownCipher(String),
    /// A permutation was named where a block cipher is needed.
    #[error("{0} is a permutation with no key; it works with count, export, check and audit")]
    Keyless(Permutation),
    /// Ascon-AEAD128 was named where a block cipher is needed.
    #[error("ascon-aead128 is not a block cipher; its statement is `aead`")]
    NotABlockCipher,
    /// A hash, a MAC, a stream cipher or an AEAD was named where a block cipher is needed.
    #[doc(hidden)]
    #[error("{0} is not a block cipher; it works with count, export, check and audit")]
    Function(Function),
    /// The parameters describe no cipher, or one past the limits.
    #[error("{0}")]
    Parameters(String),
    /// MiMC's power map would lose information.
    #[error(
        "x^{exponent} does not permute this field: gcd({exponent}, p - 1) = {gcd}, and it must be 1"
    )]
    #[non_exhaustive]
    NotAPermutation {
        /// The exponent asked for.
        exponent: u64,
        /// What it shares with p - 1.
        gcd: u64,
    },
    /// The text is not a number in the expected base.
    #[error("expected {0}")]
    NotANumber(&'static str),
    /// The value does not fit.
    #[error("{}", too_large(.0))]
    OutOfRange(Domain),
    /// The name matches no MAC mode.
    #[error("unknown mode {0:?}; the modes are prefixed, cbc-mac and cmac")]
    UnknownMode(String),
    /// The mode cannot take this cipher or this length.
    #[error("{0}")]
    Mode(String),
    /// A field cipher was asked for over another field.
    #[error("{cipher} works only over the {field} field")]
    #[non_exhaustive]
    WrongField {
        /// The cipher's full name.
        cipher: String,
        /// The field that it belongs to.
        field: Field,
    },
}

fn too_large(domain: &Domain) -> String {
    match domain {
        Domain::Bits(width) => format!("the value is wider than {width} bits"),
        Domain::Field(field) => format!(
            "the value is at or above the modulus of the {field} field, p = {}",
            field.modulus()
        ),
    }
}
