//! Pieces that several statements are made of.

pub(super) mod bundle;
pub(super) mod derivation;
pub(super) mod function;
pub(super) mod keyed;
pub(super) mod openings;
pub(super) mod passage;
pub(crate) mod shapes;
pub(super) mod slots;
