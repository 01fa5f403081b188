//! Sealed files, and zero-knowledge proofs about keys and what they open.
//!
//! A [`Prover`] makes a [`Proof`]. A [`Verifier`] states what it expects, and the proof only
//! supports that. No outside audit has been done.

mod binding;
mod claim;
mod error;
mod files;
mod progress;
mod proof;
mod prove;
mod statement;
mod systems;
mod verify;

pub use claim::Claim;
pub use error::Error;
pub use files::encoding::FileKind;
pub use files::key_file::{KeyFile, KeyKind, Passphrase};
pub use files::output::{Existing, Output};
pub use files::{openssl, sealed};
pub use progress::{Progress, Silent, Unit};
pub use proof::{Proof, System};
pub use prove::{Input, Prover};
pub use statement::{Interface, Port, R1csSize, Statement, StatementKind, StatementR1cs};
pub use systems::groth16;
pub use verify::{Disclosed, Verified, Verifier};
