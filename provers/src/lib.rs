//! Sealed files, and zero-knowledge proofs about keys and what they open.
//!
//! A [`Prover`] makes a [`Proof`]. A [`Verifier`] states what it expects, and the proof only
//! supports that. No outside audit has been done.

mod binding;
mod cache;
mod claim;
mod encoding;
mod error;
pub mod groth16;
mod halo2;
mod key_file;
pub mod openssl;
mod output;
mod progress;
mod proof;
mod prove;
pub mod sealed;
mod statement;
mod verify;

pub use claim::Claim;
pub use encoding::FileKind;
pub use error::Error;
pub use key_file::{KeyFile, KeyKind, Passphrase};
pub use output::{Existing, Output};
pub use progress::{Progress, Silent, Unit};
pub use proof::{Proof, System};
pub use prove::{Input, Prover};
pub use statement::{Interface, Port, R1csSize, Statement, StatementKind, StatementR1cs};
pub use verify::{Disclosed, Verified, Verifier};
