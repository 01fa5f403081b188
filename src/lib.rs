//! Prove that you hold the key behind a ciphertext or a MAC, and what is inside, without giving
//! the key away.
//!
//! | To | Start from |
//! | --- | --- |
//! | seal a file, and prove and verify things about it | [`provers`] |
//! | call a cipher inside your own circuit | [`gadgets::arkworks`], [`gadgets::halo2`] |
//! | encrypt in software | [`ciphers`] |
//! | check a circuit or a hardware core | [`checker`] |
//!
//! No outside audit has been done. What these pages show is kept in later releases; items that
//! they hide are not offered.
//!
//! ```
//! use keyproof::provers::sealed::{SealedFile, Secret, Sources};
//! use keyproof::provers::{Existing, KeyFile, Output, Proof, Prover, Silent, Verifier};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (memo, sealed) = (folder.path().join("memo.txt"), folder.path().join("sealed"));
//! // The owner seals a file, and later discloses one member.
//! std::fs::write(&memo, "The board was told.")?;
//! let secret = Secret::Key(KeyFile::generate(&"mimc".parse()?));
//! Sources::collect(&[memo])?.seal(&secret, Output::create(&sealed, Existing::Refuse)?, &Silent)?;
//! let file = SealedFile::open(&sealed)?;
//! let proof = Prover::new().member(&file.unlock(&secret)?, "memo.txt")?.to_bytes();
//!
//! // Anyone checks that against their own copy of the sealed file.
//! let verified = Verifier::new().file(&sealed).verify(&Proof::from_bytes(&proof)?)?;
//! assert_eq!(verified.disclosed.unwrap().bytes, b"The board was told.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use keyproof_checker as checker;
pub use keyproof_ciphers as ciphers;
pub use keyproof_gadgets as gadgets;
pub use keyproof_provers as provers;
