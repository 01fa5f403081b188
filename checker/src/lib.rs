//! Equivalence and soundness checks for keyproof's circuits.

pub mod audit;
pub mod equivalence;
