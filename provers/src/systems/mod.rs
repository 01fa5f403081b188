//! The proof systems, one a folder.

mod cache;
pub mod groth16;
pub(crate) mod halo2;
