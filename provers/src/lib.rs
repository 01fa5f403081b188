//! Sealed files, and zero-knowledge proofs about keys and what they open.
//!
//! A [`Prover`] makes a [`Proof`]. A [`Verifier`] states what it expects, and the proof only
//! supports that. No outside audit has been done.
//!
//! Each proof [`System`] is a default Cargo feature: `vole`, `halo2` and `groth16`.

// In layers, from the bottom. Each imports only from those before it.
mod error;
mod progress;

mod files;

mod redaction;

mod statements;

mod systems;

mod proof;

mod plan;
mod size;

mod prove;
mod verify;

mod window_job;

#[cfg(test)]
mod tests;

pub use error::{Error, FileKind};
pub use files::key_file::{KeyFile, KeyKind, Passphrase};
pub use files::output::{Existing, Output};
#[doc(hidden)]
pub use files::secret_text::{parse_secret, parse_secret_bytes, secret_line};
pub use files::source::Source;
pub use files::{age, openssl, sealed};
pub use plan::Plan;
pub use progress::{Progress, Silent, Unit};
pub use proof::{Proof, ProofHead, ProofReader};
pub use prove::Prover;
#[doc(hidden)]
pub use redaction::Encoding;
pub use redaction::{Selected, Selection, Warning};
pub use size::ProofSize;
pub use statements::circuit::{Input, Interface, Port};
pub use statements::claim::{Claim, StatementKind};
pub use statements::expectations::Disclosed;
pub use statements::list::Statement;
pub use statements::version::CircuitVersion;
#[cfg(feature = "groth16")]
pub use systems::groth16;
pub use systems::r1cs::{R1csSize, StatementR1cs};
pub use systems::system::System;
#[cfg(feature = "vole")]
#[doc(hidden)]
pub use systems::vole::run_vole;
pub use verify::{Verified, Verifier};
pub use window_job::WindowJob;

/// This build leaves out Groth16, but can still say which curve a proof is on.
#[cfg(not(feature = "groth16"))]
pub mod groth16 {
    pub use crate::systems::curve::Curve;
}
