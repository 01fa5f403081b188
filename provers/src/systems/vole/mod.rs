//! Proofs by VOLE-in-the-head: no setup, and only AES and SHAKE.

mod protocol;
