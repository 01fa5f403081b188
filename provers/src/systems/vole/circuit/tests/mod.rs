//! Programs against outside vectors, against their netlists, and against forged witnesses.

mod ciphers;
mod foreign;
mod forgeries;
mod further;
mod random;
mod tables;

use std::sync::Arc;

use keyproof_ciphers::{Cipher, Value};
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::{Netlist, Table};
use keyproof_gadgets::vole::{Lowering, Program};

use super::{Instance, Size, proof_bytes, run};

const CONTEXT: &[u8] = b"context";
const RANDOMNESS: &[u8; 32] = &[7; 32];

fn prove(
    size: Size,
    program: &Program,
    context: &[u8],
    public: &[Value],
    outputs: &[Value],
    secret: &[Value],
    randomness: &[u8; 32],
) -> Result<Vec<u8>, crate::Error> {
    Instance::new(program, public, outputs)?.prove_from(size, context, secret, randomness)
}

fn verify(
    size: Size,
    program: &Program,
    context: &[u8],
    public: &[Value],
    outputs: &[Value],
    proof: &[u8],
) -> bool {
    let instance = Instance::new(program, public, outputs);
    instance.is_ok_and(|instance| instance.accepts(size, context, proof).unwrap())
}

fn compile(net: &Netlist) -> Program {
    Lowering::default().compile(net).unwrap()
}

fn cipher(name: &str) -> Cipher {
    name.parse().unwrap()
}

fn table(entries: &[u8], output_bits: usize) -> Arc<Table> {
    Arc::new(Table::new(entries.iter().copied(), output_bits).unwrap())
}

/// Encrypts public plaintexts under one secret key, which is the last input.
fn blocks(cipher: &Cipher, count: usize) -> Netlist {
    let mut net = Netlist::new("blocks");
    let plaintexts: Vec<_> = (0..count)
        .map(|_| net.input(cipher.block_domain()))
        .collect();
    net.end_public_inputs();
    let key = net.input(cipher.key_domain());
    let encryptor = Encryptor::new(cipher).unwrap();
    for plaintext in &plaintexts {
        let ciphertext = encryptor.encrypt(&mut net, &key, plaintext);
        net.output(ciphertext);
    }
    net
}

fn evaluate(net: &Netlist, inputs: &[Value]) -> Vec<Value> {
    let values = net.evaluate::<ark_bn254::Fr>(inputs).unwrap();
    values.words(net.outputs())
}

fn honest_witness(program: &Program, inputs: &[Value]) -> Vec<u8> {
    let witness = program.witness(&inputs.iter().collect::<Vec<_>>());
    witness.unwrap().bits.to_vec()
}

/// Whether the constraints hold in the clear.
fn holds(program: &Program, public: &[Value], outputs: &[Value], witness: &[u8]) -> bool {
    let instance = Instance::new(program, public, outputs).unwrap();
    instance.first_failure(witness).is_none()
}

/// Whether a proof from this witness verifies, with the prover's self-check off.
fn passes(program: &Program, public: &[Value], outputs: &[Value], witness: &[u8]) -> bool {
    let instance = Instance::new(program, public, outputs).unwrap();
    let proof = instance.prove(Size::Fast, CONTEXT, witness, RANDOMNESS);
    verify(Size::Fast, program, CONTEXT, public, outputs, &proof)
}

/// Proves and verifies honestly, and returns the proof.
fn round_trip(size: Size, program: &Program, inputs: &[Value], outputs: &[Value]) -> Vec<u8> {
    let (public, secret) = inputs.split_at(program.public_widths().len());
    let proof = prove(size, program, CONTEXT, public, outputs, secret, RANDOMNESS).unwrap();
    assert_eq!(proof.len(), proof_bytes(size, program));
    assert!(verify(size, program, CONTEXT, public, outputs, &proof));
    proof
}
