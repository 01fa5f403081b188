//! The standard hashes, MACs and modes as R1CS, against forged witnesses.

use keyproof_ciphers::{Function, Length, Value};
use keyproof_gadgets::ciphers;
use keyproof_gadgets::r1cs::R1cs;
use rand::RngCore;

use crate::{assert_proves, hex, seeded, vectors};

/// On seeded inputs, of which those of any length have `bytes`. The answer is RustCrypto's.
fn assert_no_wire_can_be_forged(function: Function, bytes: usize) {
    let shape = function.shape_with(|length| match length {
        Length::Data => 5,
        _ => bytes,
    });
    let (shape, mut random) = (shape.unwrap(), seeded(1));
    let mut strings: Vec<Vec<u8>> = shape.inputs().iter().map(|&n| vec![0; n]).collect();
    for string in &mut strings {
        random.fill_bytes(string);
    }
    let inputs: Vec<Value> = strings.iter().map(|s| Value::from_be_bytes(s)).collect();
    let output = Value::from_be_bytes(&shape.apply(&strings));
    let netlist = ciphers::function(&shape).unwrap();
    let r1cs = R1cs::compile(&netlist).unwrap();
    assert_proves(&netlist, &r1cs, &inputs, &[output]);
}

#[test]
fn no_wire_of_sha_256_can_be_forged() {
    assert_no_wire_can_be_forged(Function::Sha256, 55);
}

#[test]
fn no_wire_of_chacha20_can_be_forged() {
    assert_no_wire_can_be_forged(Function::ChaCha20, 0);
}

#[test]
fn no_wire_of_ghash_can_be_forged() {
    assert_no_wire_can_be_forged(Function::Ghash, 32);
}

#[test]
fn no_wire_of_aes_192_can_be_forged() {
    let netlist = ciphers::encryption(&"aes-192".parse().unwrap()).unwrap();
    let vector = &vectors("aes-192", ["key", "plaintext", "ciphertext"])[11];
    let values = vector.each_ref().map(|digits| hex(digits));
    let r1cs = R1cs::compile(&netlist).unwrap();
    assert_proves(&netlist, &r1cs, &values[..2], &values[2..]);
}

#[test]
#[ignore = "second tier"]
fn no_wire_of_hmac_or_hkdf_can_be_forged() {
    // The longer key is hashed first, and the longer output takes a second digest.
    assert_no_wire_can_be_forged(Function::HmacSha256, 65);
    assert_no_wire_can_be_forged(Function::HkdfSha256, 33);
}

#[test]
#[ignore = "second tier"]
fn no_wire_of_gcm_can_be_forged() {
    assert_no_wire_can_be_forged(Function::Aes128Gcm, 21);
    assert_no_wire_can_be_forged(Function::Aes256Gcm, 16);
}
