//! The templates of the Groth16 verifiers.

/// On BN254.
#[doc(hidden)]
pub const BN254: &str = include_str!("Groth16VerifierBn254.sol.template");
/// On BLS12-381.
#[doc(hidden)]
pub const BLS12_381: &str = include_str!("Groth16VerifierBls12381.sol.template");
/// Words that cannot name a contract, after a line of comment.
pub const RESERVED_WORDS: &str = include_str!("reserved-words.txt");
