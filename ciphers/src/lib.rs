//! The software ciphers and modes behind keyproof. This crate knows nothing of circuits.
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

pub mod aes;
mod cipher;
mod domain;
mod error;
mod field;
mod instances;
mod keyed;
pub mod lightweight;
pub mod lowmc;
mod matrix;
pub mod mimc;
pub mod modes;
mod permutation;
mod primitive;
mod slicing;
pub mod speedy;
mod value;

pub use cipher::{Algorithm, Cipher};
pub use domain::Domain;
pub use error::Error;
pub use field::Field;
pub use keyed::KeyedCipher;
pub use matrix::BitMatrix;
pub use permutation::Permutation;
pub use primitive::Primitive;
pub use value::{Key, Value};
