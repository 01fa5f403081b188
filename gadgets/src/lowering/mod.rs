//! From any netlist to what a proof system takes. Nothing here knows a cipher by name.

pub(crate) mod plan;
#[cfg(feature = "halo2")]
pub mod plonkish;
pub mod r1cs;
pub mod vole;
