//! The statements that can be proved, one a file. `list` names them all.
//!
//! A statement turns a claim into *windows*: circuits, each with its public values. The prover and
//! the verifier make them by the same code, each from its own copy of the file, so they cannot
//! disagree on what is bound. A system proves windows, and knows no statement. Expectations that a
//! statement did not take are refused first.
//!
//! # Windows on halo2 and Groth16
//!
//! This and the next section are part of the proof format, and use the terms of `docs/formats.md`.
//!
//! An excerpt's chunks fill windows in order.
//!
//! | Cipher | aes-128 | aes-256 | lowmc-256-128-63-14 | speedy-6-192 | speedy-7-192 | mimc5-* | mimc7-bn254 |
//! | --- | --- | --- | --- | --- | --- | --- | --- |
//! | Slots | 16 | 10 | 3 | 14 | 12 | 20 | 18 |
//!
//! A window's first chunk goes in the first slot, its last (if it has several) in the last slot,
//! and the others from slot 1 on. A *mask* says what a slot shows. The first and last have one bit
//! a byte, bit 0 for the chunk's last byte; the others have 0 or 1. A spare slot repeats the first
//! chunk with mask 0.
//!
//! An `openssl` window has 8 slots for aes-128 and otherwise 5, and spare ones repeat its last
//! block. The identity is BLAKE3 with the label `keyproof 1 openssl file identity`, over the file
//! after any base64 is undone. Key tag input j is `derive("tag input", "openssl" + identity, j)`.
//!
//! A `disclosure` on halo2 is a `member` window for each key that it shows, and then each part's
//! `excerpt` windows; a name's part counts from the name's nonce. With neither it is one `key`
//! window.
//!
//! # Windows on VOLE
//!
//! Each value is a string of bits, in the order of the signals. The context is no input, but goes
//! into the statement's hash, in `../systems/vole/circuit/mod.rs`. It is 40 bytes: BLAKE3 with the
//! label `keyproof 1 proof head` over the head, and the window's number (`u64`). An `openssl`
//! window has up to 256 blocks, and no spare ones.
//!
//! An `excerpt` or `disclosure` is a list of steps in the claim's order: one for each shown key,
//! and one for each chunk with a shown byte. A window takes steps while they cost at most 256. A
//! chunk costs 1, and each member but the window's first costs the number of blocks in its key.
//! With no step there is one empty window.
//!
//! - Public inputs: the tag inputs; then for each member its key inputs, and each chunk's counter.
//! - Outputs: the tag; then for each member its key, or for each chunk the shown bytes of its
//!   keystream as one value. The verifier gets those by XORing the claimed bytes with its own
//!   ciphertext.
//!
//! # Other tools' files
//!
//! These are on VOLE alone, and each one's file lists its public values. Where a claim may have an
//! excerpt, it has 0 (`u8`), or 1, the start (`u64`) and the bytes (`string`, not empty).
//!
//! - `mac` under `hmac-sha256` has the length (`u64`) after that name, and no mode. It claims the
//!   tag, of 32 bytes.
//! - `age` has nothing in the cipher's place. It claims the identity, the 32-byte inner hash value
//!   of the header's MAC, and any excerpt. The identity is BLAKE3 with the label
//!   `keyproof 1 age file identity`, over the header up to its `---`, the MAC's 32 bytes, and the
//!   payload. A window has up to 128 blocks of ChaCha20.
//! - `aead` under AES-GCM has 2^64 - 1 (`u64`) and the key's bytes (`u8`) before its two lengths.
//!   It claims the nonce, the tag, a digest, any excerpt, and with an excerpt a key tag of two
//!   blocks. The digest is BLAKE3 with the label `keyproof 1 gcm message`, over GHASH's input. Key
//!   tag input j is `derive("tag input", "gcm" + nonce + tag + digest, j)`. Window 0 proves the
//!   tag, and each later one has up to 256 blocks.
//!
//! The constraints of GCM's `polynomial` follow those of window 0's circuit. After the context, its
//! statement's hash takes the first bit, the number of terms, and the BLAKE3 of digest and tag.

pub(crate) mod aead;
pub(crate) mod age;
pub(crate) mod block;
pub(crate) mod circuit;
pub(crate) mod claim;
mod computation;
pub(crate) mod disclosure;
pub(crate) mod excerpt;
pub(crate) mod expectations;
pub(crate) mod gcm;
pub(crate) mod hmac;
pub(crate) mod key;
pub(crate) mod list;
pub(crate) mod mac;
pub(crate) mod member;
pub(crate) mod openssl;
pub(crate) mod parts;
mod permutation;
pub(crate) mod polynomial;
pub(crate) mod relation;
pub(crate) mod version;
pub(crate) mod windows;
