//! Groth16 on BLS12-381 and BN254, with our own keys or snarkjs's.
//!
//! Whoever makes a setup can forge proofs under it, and a crafted proving key can leak the
//! prover's secret. Use it between parties who trust one setup, and for contracts.

mod bare_proof;
mod curve;
mod evm;
mod key_files;
mod keys;
mod msm;
mod points;
mod prover;
mod quotient;
mod setup;
mod simd;
mod snarkjs;
mod verifier;

pub use bare_proof::BareProof;
pub use curve::Curve;
pub use keys::{ProvingKey, VerifyingKey};
pub use setup::{Synthesizer, setup};
