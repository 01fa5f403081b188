//! LowMC inside your own arkworks circuit: "these two public ciphertexts, under one secret key,
//! hold a secret block and its complement". Both blocks share one key schedule.
//!
//! Run it with `cargo run --release --example arkworks_gadget`.

use ark_bls12_381::Fr;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::{
    ConstraintSynthesizer, ConstraintSystem, ConstraintSystemRef, SynthesisError,
};
use keyproof::ciphers::{Cipher, Key, Value};
use keyproof::gadgets::arkworks::BitCipherGadget;

const BITS: usize = 128;

struct Complements<'a> {
    gadget: &'a BitCipherGadget<Fr>,
    key: &'a Key,
    block: &'a Value,
    ciphertexts: [Value; 2],
}

impl ConstraintSynthesizer<Fr> for Complements<'_> {
    fn generate_constraints(self, cs: ConstraintSystemRef<Fr>) -> Result<(), SynthesisError> {
        let allocate = |value: &Value, mode| -> Result<Vec<_>, _> {
            (0..BITS)
                .map(|i| Boolean::new_variable(cs.clone(), || Ok(value.bit(i)), mode))
                .collect()
        };
        let key = allocate(self.key.expose(), AllocationMode::Witness)?;
        let block = allocate(self.block, AllocationMode::Witness)?;
        let complement = block.iter().map(|bit| !bit).collect();

        let schedule = self.gadget.schedule(&key)?;
        for (plaintext, ciphertext) in [block, complement].iter().zip(&self.ciphertexts) {
            schedule
                .encrypt(plaintext)?
                .enforce_equal(&allocate(ciphertext, AllocationMode::Input)?)?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cipher: Cipher = "lowmc-128-128-10-32".parse()?;
    let gadget = BitCipherGadget::new(&cipher, 2)?;
    let (key, block) = (Key::new(0x5ec2e7.into()), Value::from(2026));
    let keyed = cipher.with_key(&key)?;

    for (second, is_true) in [
        (Value::from_bits(BITS, |i| !block.bit(i)), true),
        (Value::from(1), false),
    ] {
        let ciphertexts = [keyed.encrypt(&block)?, keyed.encrypt(&second)?];
        // The circuit is an ordinary `ConstraintSynthesizer`, which ark-groth16 takes as it is.
        let cs = ConstraintSystem::new_ref();
        Complements {
            gadget: &gadget,
            key: &key,
            block: &block,
            ciphertexts,
        }
        .generate_constraints(cs.clone())?;
        let satisfied = cs.is_satisfied()?;
        println!(
            "{} constraints; the claim is {is_true}; satisfied: {satisfied}",
            cs.num_constraints()
        );
        assert_eq!(satisfied, is_true);
    }
    Ok(())
}
