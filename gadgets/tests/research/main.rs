//! Circuits in and out, the S-box compiler, the lightweight ciphers and the standard functions.

mod bristol;
mod import;
mod lightweight;
mod sbox;
mod standard;
mod verilog;

use ark_bls12_381::Fr;
use ark_ff::Field;
use keyproof_ciphers::{Domain, Value};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::netlist::{Bit, Netlist};
use keyproof_gadgets::r1cs::{R1cs, evaluate};
use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value as Json;

fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

/// The named hex fields of each vector in a file.
fn vectors<const N: usize>(file: &str, fields: [&str; N]) -> Vec<[String; N]> {
    let path = format!("{}/../vectors/{file}.json", env!("CARGO_MANIFEST_DIR"));
    let file: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let pick = |vector: &Json| fields.map(|name| vector[name].as_str().unwrap().to_owned());
    let vectors: Vec<_> = file["vectors"]
        .as_array()
        .unwrap()
        .iter()
        .map(pick)
        .collect();
    assert_eq!(vectors.len(), 12);
    vectors
}

fn hex(digits: &str) -> Value {
    Domain::Bits(1 << 14).parse(&format!("0{digits}")).unwrap()
}

fn random_inputs(circuit: &Circuit, random: &mut ChaCha8Rng) -> Vec<Value> {
    let value = |&width: &usize| Domain::Bits(width).sample(|bytes| random.fill_bytes(bytes));
    circuit.input_widths().iter().map(value).collect()
}

/// Gates that mostly read recent wires, so that paths meet again and small cuts abound.
fn random_circuit(random: &mut ChaCha8Rng) -> Circuit {
    let mut circuit = Circuit::new(&[random.gen_range(1..5), random.gen_range(1..5)]);
    let mut bits = [vec![Bit::ZERO], circuit.input(0), circuit.input(1)].concat();
    let pick = |bits: &[Bit], random: &mut ChaCha8Rng| {
        let reach = if random.gen_bool(0.8) {
            bits.len().min(8)
        } else {
            bits.len()
        };
        bits[bits.len() - 1 - random.gen_range(0..reach)].flip_if(random.r#gen())
    };
    for _ in 0..random.gen_range(0..60) {
        let (a, b) = (pick(&bits, random), pick(&bits, random));
        bits.push(if random.gen_bool(0.4) {
            circuit.and(a, b)
        } else {
            circuit.xor(a, b)
        });
    }
    for width in [1, 3] {
        circuit.output((0..width).map(|_| pick(&bits, random)).collect());
    }
    circuit
}

fn bristol_text(circuit: &Circuit) -> String {
    let mut bytes = Vec::new();
    circuit.write_bristol(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The witness holds and gives these outputs, and some constraint notices a change to any one wire.
fn assert_proves(netlist: &Netlist, r1cs: &R1cs<Fr>, inputs: &[Value], outputs: &[Value]) {
    let wires = r1cs.witness(inputs).unwrap();
    assert_eq!(r1cs.check(&wires), Ok(()));
    let ports = netlist.outputs().iter().zip(outputs);
    let bits =
        ports.flat_map(|(port, value)| (0..port.bits().len()).map(|i| Fr::from(value.bit(i))));
    assert_eq!(wires[1..=r1cs.outputs()], bits.collect::<Vec<_>>());

    let input_bits: usize = netlist.inputs().iter().map(|port| port.bits().len()).sum();
    let mut forged = wires.to_vec();
    let mut noticed = vec![false; wires.len()];
    // An input that nothing reads is rightly free.
    noticed[0] = true;
    noticed[1 + r1cs.outputs()..][..input_bits].fill(true);
    for constraint in 0..r1cs.constraints() {
        let rows = r1cs.matrices().each_ref().map(|matrix| &matrix[constraint]);
        for &(_, wire) in rows.into_iter().flatten() {
            if !noticed[wire] {
                forged[wire] = Fr::ONE - wires[wire];
                let [a, b, c] = rows.map(|row| evaluate(row, &forged));
                (noticed[wire], forged[wire]) = (a * b != c, wires[wire]);
            }
        }
    }
    assert_eq!(noticed.iter().position(|&noticed| !noticed), None);
}
