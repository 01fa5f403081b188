//! Sealed files, and zero-knowledge proofs about keys and what they open.
