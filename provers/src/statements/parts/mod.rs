//! Pieces that several statements are made of.

pub(super) mod bits_only;
pub(super) mod bundle;
pub(super) mod derivation;
pub(super) mod function;
pub(super) mod hashing;
pub(super) mod keyed;
pub(super) mod keystream;
pub(super) mod openings;
pub(super) mod passage;
pub(crate) mod shapes;
pub(super) mod slots;
