//! The functions in software. The standard ones are RustCrypto's.

use aes_gcm::aead::{Aead, Nonce, Payload};
use aes_gcm::{Aes128Gcm, Aes256Gcm, KeyInit};
use chacha20::ChaChaCore;
use chacha20::cipher::{KeyIvInit, StreamCipherCore};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use hkdf::Hkdf;
use hmac::{Hmac, Mac};
use sha2::{Digest, Sha256};

use super::Function;
use crate::lightweight::tinyjambu;

const CHECKED: &str = "the shape has checked the lengths";

pub(super) fn apply(function: Function, inputs: &[Vec<u8>], output_bytes: usize) -> Vec<u8> {
    let secret = &inputs[0][..];
    match function {
        Function::TinyJambuInit => tinyjambu::initialise(secret, &inputs[1]).to_vec(),
        Function::Sha256 => Sha256::digest(secret).to_vec(),
        Function::HmacSha256 => {
            let mac = Hmac::<Sha256>::new_from_slice(secret).expect(CHECKED);
            mac.chain_update(&inputs[1])
                .finalize()
                .into_bytes()
                .to_vec()
        }
        Function::HkdfSha256 => {
            let mut output = vec![0; output_bytes];
            let extracted = Hkdf::<Sha256>::new(Some(&inputs[1]), secret);
            extracted.expand(&inputs[2], &mut output).expect(CHECKED);
            output
        }
        Function::ChaCha20 => {
            // The stream cipher stops one block short of the last counter, and its core does not.
            type Core = ChaChaCore<chacha20::R20, chacha20::variants::Ietf>;
            let mut core = Core::new_from_slices(secret, &inputs[2]).expect(CHECKED);
            core.set_block_pos(u32::from_be_bytes(inputs[1].as_chunks().0[0]));
            let mut block = Default::default();
            core.write_keystream_block(&mut block);
            block.to_vec()
        }
        Function::Ghash => {
            let mut hash = GHash::new(secret.try_into().expect(CHECKED));
            hash.update_padded(&inputs[1]);
            hash.finalize().to_vec()
        }
        Function::Aes128Gcm => seal::<Aes128Gcm>(inputs),
        Function::Aes256Gcm => seal::<Aes256Gcm>(inputs),
    }
}

fn seal<A: Aead + KeyInit>(inputs: &[Vec<u8>]) -> Vec<u8> {
    let aead = A::new_from_slice(&inputs[0]).expect(CHECKED);
    let nonce = Nonce::<A>::try_from(&inputs[1][..]).expect(CHECKED);
    let (aad, msg) = (&inputs[2][..], &inputs[3][..]);
    aead.encrypt(&nonce, Payload { msg, aad }).expect(CHECKED)
}
