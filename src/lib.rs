//! Prove that you hold the key behind a ciphertext or a MAC, and what is inside, without giving
//! the key away.
//!
//! | To | Start from |
//! | --- | --- |
//! | seal a file, and prove and verify things about it | [`provers`] |
//! | call a cipher inside your own circuit | [`gadgets::arkworks`], [`gadgets::plonkish`] |
//! | encrypt in software | [`ciphers`] |
//! | check a circuit or a hardware core | [`checker`] |
//!
//! No outside audit has been done.

pub use keyproof_checker as checker;
pub use keyproof_ciphers as ciphers;
pub use keyproof_gadgets as gadgets;
pub use keyproof_provers as provers;
