//! Groth16 on BLS12-381 and BN254, with our own keys or snarkjs's.
//!
//! Whoever makes a setup can forge proofs under it, and a crafted proving key can leak the
//! prover's secret. Use it between parties who trust one setup, and for contracts.
//!
//! ```
//! use keyproof_provers::groth16::{self, Curve};
//! use keyproof_provers::{KeyFile, Prover, Silent, Statement, StatementKind, Verifier};
//!
//! let cipher = "mimc5-bn254".parse()?;
//! let statement = Statement::new(StatementKind::Block, &cipher)?;
//! let proving_key = groth16::setup(&statement, Curve::Bn254, &Silent)?;
//!
//! let key = KeyFile::generate(&cipher);
//! let (key, plaintext) = (key.user_key()?, 7.into());
//! let proof = Prover::new().groth16(&proving_key).block(&cipher, key, &plaintext)?;
//!
//! let ciphertext = cipher.with_key(key)?.encrypt(&plaintext)?;
//! let verifying_key = proving_key.verifying_key();
//! let verifier = Verifier::new().groth16(&verifying_key).cipher(&cipher);
//! verifier.plaintext(plaintext).ciphertext(ciphertext).verify(&proof)?;
//! # Ok::<(), keyproof_provers::Error>(())
//! ```

mod bare_proof;
mod curve;
mod evm;
mod key_files;
mod keys;
mod msm;
mod parallel;
mod points;
mod prover;
mod quotient;
mod setup;
mod simd;
mod snarkjs;
mod system;
mod trial;
mod verifier;

pub use super::curve::Curve;
pub use bare_proof::BareProof;
pub use keys::{ProvingKey, VerifyingKey};
pub use setup::setup;
pub(crate) use system::Under;
