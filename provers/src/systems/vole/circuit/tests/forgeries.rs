//! Dishonest provers, and proofs offered for something else.

use std::collections::HashSet;

use keyproof_ciphers::aes;
use keyproof_gadgets::Error;
use keyproof_gadgets::netlist::{Bit, Word};

use super::super::{Gf128, Portable, evaluate::Points};
use super::*;

type Accepts = fn(&Program, &[Value], &[Value], &[u8]) -> bool;

/// Constraints of degree 1, 2, 3 and 5 together. Its outputs include a constant, a public input, a
/// secret input and a repeat.
fn mixed() -> (Netlist, [Value; 2]) {
    let mut net = Netlist::new("mixed");
    let public = net.input_bits(8);
    net.end_public_inputs();
    let secret = net.input_bits(8);
    let inversion = table(&aes::SBOX, 8);
    let state = net.xor_each(&public, &secret);
    let state = net.lookup(&inversion, &state);
    let mut state = net.lookup(&inversion, &state);
    let all_of_five: Vec<u8> = (0..32).map(|x| u8::from(x == 31)).collect();
    let all = net.lookup(&table(&all_of_five, 1), &state[..5])[0];
    let both = net.and(!all, state[7]);
    state[0] = net.and(both, !state[0]);
    net.output(Word::Bits(state.clone()));
    net.output(Word::Bits(vec![Bit::ONE, public[3], secret[2], !state[1]]));
    (net, [0x5a.into(), 0x13.into()])
}

fn flipped(value: &Value, width: usize, place: usize) -> Value {
    Value::from_bits(width, |i| value.bit(i) ^ (i == place))
}

/// No single change to the witness, a public input or an output may be accepted. No inversion may
/// have the input zero, at which its norm is free.
fn flip_each_bit(net: &Netlist, inputs: &[Value], accepts: Accepts) {
    let program = compile(net);
    let (witness, outputs) = (honest_witness(&program, inputs), evaluate(net, inputs));
    let count = program.public_widths().len();
    let public = [&inputs[..count], &outputs].concat();
    let accepts = |values: &[Value], witness: &[u8]| {
        accepts(&program, &values[..count], &values[count..], witness)
    };
    assert!(accepts(&public, &witness));
    for place in 0..program.witness_bits() {
        let mut forged = witness.clone();
        forged[place / 8] ^= 1 << (place % 8);
        assert!(!accepts(&public, &forged), "witness bit {place}");
    }
    let widths = [program.public_widths(), program.output_widths()].concat();
    for (port, width) in widths.into_iter().enumerate() {
        for place in 0..width {
            let mut forged = public.clone();
            forged[port] = flipped(&public[port], width, place);
            assert!(!accepts(&forged, &witness), "bit {place} of port {port}");
        }
    }
}

/// Calls under a secret key, then under one that those derive, then under the first again.
fn two_keys(name: &str) -> Netlist {
    let cipher = cipher(name);
    let encryptor = Encryptor::new(&cipher).unwrap();
    let mut net = Netlist::new("two keys");
    let block = net.input(cipher.block_domain());
    net.end_public_inputs();
    let key = net.input(cipher.key_domain());
    let derived = encryptor.encrypt(&mut net, &key, &block);
    let stream = encryptor.encrypt(&mut net, &derived, &block);
    net.output(Word::Bits(stream.bits()[16..40].to_vec()));
    let tag = encryptor.encrypt(&mut net, &key, &stream);
    net.output(tag);
    net
}

#[test]
fn no_flipped_bit_gives_a_proof() {
    let (net, inputs) = mixed();
    assert_eq!(compile(&net).degree(), 5);
    flip_each_bit(&net, &inputs, passes);
}

#[test]
fn no_flipped_bit_satisfies_aes() {
    flip_each_bit(&two_keys("aes-128"), &aes_inputs(), holds);
}

#[test]
#[ignore = "second tier"]
fn no_flipped_bit_gives_a_proof_of_aes_or_satisfies_another_cipher() {
    let inputs = aes_inputs();
    flip_each_bit(&blocks(&cipher("aes-128"), 1), &inputs, passes);
    for name in ["lowmc-128-128-10-20", "speedy-5-192", "gift-128"] {
        flip_each_bit(&blocks(&cipher(name), 1), &inputs, holds);
    }
}

/// A plaintext and a key with which no S-box of `two_keys` that commits a norm meets zero.
fn aes_inputs() -> [Value; 2] {
    let key = Value::from_be_bytes(b"a key for a test");
    [Value::from_be_bytes(b"Sixteen bytes, 1"), key]
}

#[test]
fn zero_sbox_inputs_and_the_key_of_all_ones_are_proved() {
    let net = blocks(&cipher("aes-256"), 1);
    let program = compile(&net);
    for byte in [0, 0xff] {
        // The plaintext is the key's first half, so the first round inverts sixteen zeros.
        let inputs = [16, 32].map(|length| Value::from_be_bytes(&vec![byte; length]));
        round_trip(Size::Fast, &program, &inputs, &evaluate(&net, &inputs));
    }
}

#[test]
fn no_constraint_of_a_table_vanishes() {
    let (program, inputs) = (compile(&two_keys("aes-128")), aes_inputs());
    let outputs = run(&program, &inputs).unwrap();
    let instance = Instance::new(&program, &inputs[..1], &outputs).unwrap();
    let noise = |i: usize| blake3::hash(&i.to_le_bytes()).as_bytes().as_chunks().0[0];
    let tags: Vec<Gf128> = (0..program.witness_bits())
        .map(noise)
        .map(Gf128::from_bytes)
        .collect();
    let values = instance.evaluator(Portable).constraints(Points {
        bits: &[],
        tags: &tags,
        scale: Gf128::ONE,
    });
    // The last two are the outputs', which here were all used to solve for witness bits.
    assert!(!values[..values.len() - 2].contains(&Gf128::ZERO));
}

#[test]
fn each_field_changes_the_statement() {
    let (net, [public, secret]) = mixed();
    let (program, outputs) = (compile(&net), evaluate(&net, &[public.clone(), secret]));
    let mut other = net.clone();
    other.end_public_inputs();
    let mut longer = net.clone();
    longer.input_bits(0);
    let statement =
        |size, program: &Program, context: &[u8], public: &[Value], outputs: &[Value]| {
            (Instance::new(program, public, outputs).unwrap()).statement(size, context)
        };
    let [first, second] = [0, 1].map(|port| {
        let mut changed = outputs.clone();
        changed[port] = flipped(&outputs[port], 8, 0);
        changed
    });
    let (public, both) = ([public.clone()], [public, 0.into()]);
    let statements = [
        statement(Size::Fast, &program, b"", &public, &outputs),
        statement(Size::Small, &program, b"", &public, &outputs),
        statement(Size::Fast, &compile(&longer), b"", &public, &outputs),
        statement(Size::Fast, &compile(&other), b"", &both, &outputs),
        statement(Size::Fast, &program, b"\0", &public, &outputs),
        statement(Size::Fast, &program, b"", &[0.into()], &outputs),
        statement(Size::Fast, &program, b"", &public, &first),
        statement(Size::Fast, &program, b"", &public, &second),
    ];
    assert_eq!(HashSet::from(statements).len(), statements.len());
}

#[test]
fn a_proof_serves_for_nothing_else() {
    let (net, inputs) = mixed();
    let (program, outputs, public) = (compile(&net), evaluate(&net, &inputs), &inputs[..1]);
    let proof = round_trip(Size::Fast, &program, &inputs, &outputs);
    let accepts = |size, context, public: &[Value], outputs: &[Value], proof: &[u8]| {
        verify(size, &program, context, public, outputs, proof)
    };
    assert!(!accepts(Size::Small, CONTEXT, public, &outputs, &proof));
    assert!(!accepts(Size::Fast, b"other", public, &outputs, &proof));
    assert!(!accepts(Size::Fast, CONTEXT, public, &outputs, &proof[1..]));
    assert!(!accepts(Size::Fast, CONTEXT, &inputs, &outputs, &proof));
    assert!(!accepts(Size::Fast, CONTEXT, public, &outputs[..1], &proof));
    // A bit above a port's width reaches no wire.
    let wide = [outputs[0].clone(), flipped(&outputs[1], 5, 4)];
    assert!(!accepts(Size::Fast, CONTEXT, public, &wide, &proof));
    assert!(!accepts(
        Size::Fast,
        CONTEXT,
        &[0x15a.into()],
        &outputs,
        &proof
    ));
}

#[test]
fn the_prover_refuses_a_wrong_secret() {
    let (net, inputs) = mixed();
    let (program, outputs, public) = (compile(&net), evaluate(&net, &inputs), &inputs[..1]);
    let refusal = |secret: &[Value]| {
        prove(
            Size::Fast,
            &program,
            CONTEXT,
            public,
            &outputs,
            secret,
            RANDOMNESS,
        )
        .unwrap_err()
    };
    assert!(matches!(refusal(&[0x14.into()]), crate::Error::WrongKey(_)));
    for misfit in [refusal(&[0x113.into()]), refusal(&[])] {
        assert!(matches!(misfit, crate::Error::Circuit(Error::Inputs(_))));
    }
}
