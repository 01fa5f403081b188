//! Groth16 on BLS12-381 and BN254.
//!
//! Whoever makes a setup can forge proofs under it, and a crafted proving key can leak the
//! prover's secret. Use it between parties who trust one setup, and for contracts.

mod curve;
mod keys;
mod points;
mod prover;
mod setup;
mod verifier;

pub use curve::Curve;
pub use keys::{ProvingKey, VerifyingKey};
pub use setup::{Synthesizer, setup};
