//! From any netlist to what a proof system takes. Nothing here knows a cipher by name.

pub(crate) mod plan;
pub mod plonkish;
pub mod r1cs;
