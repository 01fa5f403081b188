//! Files that `openssl enc` wrote with AES in CBC mode.
//!
//! In CBC, C_i = E_k(P_i xor C_(i-1)), so an excerpt is the `block` statement on several blocks.
//! Nothing in such a file commits to its key: only recognisable text does.
//!
//! ```no_run
//! use keyproof_provers::openssl::{Kdf, Passphrase, Secret};
//! use keyproof_provers::{Prover, Verifier};
//!
//! let secret = Secret::Passphrase(Passphrase::read("pass.txt")?, Kdf::Md5);
//! let proof = Prover::new().openssl("insurance.aes256", &"aes-256".parse()?, &secret, 16..80)?;
//! let verified = Verifier::new().file("insurance.aes256").verify(&proof)?;
//! println!("{:?}", verified.disclosed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod encoding;
mod file;
mod kdf;
mod search;
mod secret;

pub(crate) use file::Extract;
#[doc(hidden)]
pub use file::identity;
pub use kdf::{Hash, Kdf};
pub use search::find;
pub use secret::{Passphrase, Secret};
