//! The software ciphers and modes behind keyproof. This crate knows nothing of circuits.
//!
//! | To | Start from |
//! | --- | --- |
//! | name a block cipher, and encrypt a block | [`Cipher`] |
//! | encrypt or authenticate bytes | [`modes`] |
//! | use MiMC and its hashes on arkworks field elements | [`mimc`] |
//! | apply Ascon-p, Keccak-p or another keyless permutation | [`Permutation`] |
//!
//! No outside audit has been done, and only the bulk paths of the bit ciphers avoid branches and
//! table reads that depend on secrets.
//!
//! ```
//! use keyproof_ciphers::{Cipher, Key};
//!
//! let cipher: Cipher = "lowmc-128-128-10-20".parse()?;
//! let key = Key::new(cipher.key_domain().parse("1")?);
//! let plaintext = cipher.block_domain().parse("ffd5")?;
//! let ciphertext = cipher.with_key(&key)?.encrypt(&plaintext)?;
//! assert_eq!(cipher.block_domain().format(&ciphertext), "0ef1b1c43138eee543ab26f9d04e0c70");
//! # Ok::<(), keyproof_ciphers::Error>(())
//! ```

mod cipher;
mod domain;
mod error;
mod field;
mod function;
mod instances;
mod keyed;
mod matrix;
pub mod mimc;
pub mod modes;
mod permutation;
mod primitive;
mod slicing;
mod value;

pub use cipher::Cipher;
pub use domain::Domain;
pub use error::Error;
pub use field::Field;
pub use keyed::KeyedCipher;
pub use matrix::BitMatrix;
pub use permutation::Permutation;
pub use primitive::Primitive;
pub use value::{Key, Value};

// What follows is for keyproof's other crates. It is not offered, and may change in any release.
#[doc(hidden)]
pub mod aes;
#[doc(hidden)]
pub mod bitset;
#[doc(hidden)]
pub mod lightweight;
#[doc(hidden)]
pub mod lowmc;
#[doc(hidden)]
pub mod speedy;

#[doc(hidden)]
pub use cipher::Algorithm;
#[doc(hidden)]
pub use function::{Function, Length, Shape};
