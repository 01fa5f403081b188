//! Sealed files, and zero-knowledge proofs about keys and what they open.
//!
//! A [`Prover`] makes a [`Proof`]. A [`Verifier`] states what it expects, and the proof only
//! supports that. No outside audit has been done.
//!
//! Each proof [`System`] is a default Cargo feature: `vole`, `halo2` and `groth16`.

// A statement turns a claim into windows: circuits, each with its public values. The prover and the
// verifier make them by the same code, each from its own copy of the file, so they cannot disagree
// on what is bound. A system proves windows, and knows no statement. A statement reaches the system
// only after the expectations that it did not take have been refused.
//
// A new statement needs its file in `statements/`, its name and claim in `claim.rs`, its line in
// `list.rs`, a method of `Prover`, and a form in the command's `src/cli/`.
//
// A new proof system needs a folder in `systems/` that implements `Proves` and `Verifies`, a Cargo
// feature, and a variant in `system.rs`. The compiler then names each match that needs it.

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

#[cfg(test)]
mod tests;

pub use error::{Error, FileKind};
pub use files::key_file::{KeyFile, KeyKind, Passphrase};
pub use files::output::{Existing, Output};
#[doc(hidden)]
pub use files::secret_text::parse_secret;
pub use files::source::Source;
pub use files::{openssl, sealed};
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

/// This build leaves out Groth16, but can still say which curve a proof is on.
#[cfg(not(feature = "groth16"))]
pub mod groth16 {
    pub use crate::systems::curve::Curve;
}
