//! The steps of HMAC-SHA-256 that run in software, beside a circuit that does the rest.

use keyproof_gadgets::standard::sha256::{self, BLOCK_BYTES, INITIAL_STATE};
use sha2::block_api::compress256;
use zeroize::Zeroizing;

pub(crate) type State = [u8; 32];

fn compress(mut words: [u32; 8], blocks: &[[u8; BLOCK_BYTES]]) -> State {
    compress256(&mut words, blocks);
    std::array::from_fn(|at| words[at / 4].to_be_bytes()[at % 4])
}

/// The hash values after the key's block in the inner hash and in the outer one. The key has at
/// most one block.
pub(crate) fn keyed_states(key: &[u8]) -> Zeroizing<[State; 2]> {
    Zeroizing::new([0x36, 0x5c].map(|pad| {
        let mut block = Zeroizing::new([[pad; BLOCK_BYTES]]);
        (block[0].iter_mut().zip(key)).for_each(|(byte, key)| *byte ^= key);
        compress(INITIAL_STATE, &*block)
    }))
}

/// The padded blocks of a message that follows the key's block.
pub(crate) fn blocks_after_key(message: &[u8]) -> Vec<[u8; BLOCK_BYTES]> {
    let padding = sha256::padding((BLOCK_BYTES + message.len()) as u64);
    [message, &padding].concat().as_chunks().0.to_vec()
}

/// The digest of the key's block, which gave `state`, and then of a message.
pub(crate) fn finish(state: &State, message: &[u8]) -> State {
    let words = std::array::from_fn(|at| u32::from_be_bytes(state.as_chunks().0[at]));
    compress(words, &blocks_after_key(message))
}
