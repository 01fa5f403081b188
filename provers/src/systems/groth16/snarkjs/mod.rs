//! snarkjs's files: its JSON for proofs and verifying keys, and its binary `.zkey`.

mod identity;
mod json;
mod zkey;

pub(super) use json::{
    key_curve, read_json, read_key, read_proof, read_signals, starts_as_json, write_key,
    write_proof, write_signals,
};
pub(super) use zkey::Zkey;
