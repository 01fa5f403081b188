//! The proof systems, one a folder, each behind a Cargo feature of its name.

#[cfg(any(feature = "groth16", feature = "halo2"))]
mod cache;
pub(crate) mod curve;
#[cfg(feature = "groth16")]
pub mod groth16;
#[cfg(feature = "halo2")]
pub(crate) mod halo2;
pub(crate) mod job;
pub(crate) mod r1cs;
pub(crate) mod system;
#[cfg(feature = "vole")]
pub(crate) mod vole;
