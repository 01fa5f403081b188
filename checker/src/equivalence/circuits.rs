//! Runs a case through the gadget's netlist, and through the circuits that it is lowered to.

use ark_ff::PrimeField;
use keyproof_ciphers::{Cipher, Domain, Field, Value};
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::plonkish::Layout;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::signals;
use keyproof_provers::{Statement, StatementKind};
use num_bigint::BigUint;

use super::Error;
use super::cases::Case;
use super::compare::Observation;

pub type Run = Box<dyn Fn(&Case) -> Result<Observation, Error> + Send + Sync>;

/// The `block` statement, compiled over one field.
pub struct Circuit {
    pub field: Field,
    pub run: Run,
}

pub fn run_netlist(cipher: &Cipher, netlist: &Netlist, case: &Case) -> Result<Observation, Error> {
    fn run<F: PrimeField>(netlist: &Netlist, case: &Case) -> Result<Observation, Error> {
        let values = netlist.evaluate::<F>(&[case.key.clone(), case.plaintext.clone()])?;
        Ok(Observation {
            output: values.word(&netlist.outputs()[0]),
            states: values.words(netlist.round_states()),
            fault: None,
        })
    }
    match cipher.field() {
        Some(Field::Bn254) => run::<ark_bn254::Fr>(netlist, case),
        Some(Field::Pallas) => run::<ark_pallas::Fq>(netlist, case),
        _ => run::<ark_bls12_381::Fr>(netlist, case),
    }
}

/// The cipher's own field, or else each curve's, since an S-box's constraints differ between them.
pub fn fields(cipher: &Cipher) -> Vec<Field> {
    let both_curves = vec![Field::Bls12_381, Field::Bn254];
    cipher.field().map_or(both_curves, |own| vec![own])
}

pub fn r1cs(cipher: &Cipher) -> Result<Vec<Circuit>, Error> {
    let compile = |field| {
        let run = match field {
            Field::Bn254 => r1cs_over::<ark_bn254::Fr>(cipher),
            Field::Pallas => r1cs_over::<ark_pallas::Fq>(cipher),
            _ => r1cs_over::<ark_bls12_381::Fr>(cipher),
        };
        run.map(|run| Circuit { field, run })
    };
    fields(cipher).into_iter().map(compile).collect()
}

fn r1cs_over<F: PrimeField>(cipher: &Cipher) -> Result<Run, Error> {
    let system = R1cs::<F>::compile(&block_statement(cipher)?)?;
    let cipher = cipher.clone();
    Ok(Box::new(move |case| {
        let wires = system.witness(&input_signals(&cipher, case).concat())?;
        let outputs = wires[1..=system.outputs()].iter();
        let outputs: Vec<_> = outputs.map(|&wire| Value::from_field(wire)).collect();
        let fault = system.check(&wires).err().map(|cause| cause.to_string());
        Ok(observe_signals(&cipher, &outputs, fault))
    }))
}

/// The circuit for halo2, or none for a cipher in another field.
pub fn plonkish(cipher: &Cipher) -> Result<Vec<Circuit>, Error> {
    let field = Field::Pallas;
    if cipher.field().is_some_and(|own| own != field) {
        return Ok(Vec::new());
    }
    let layout = Layout::compile(&block_statement(cipher)?)?;
    let cipher = cipher.clone();
    let run = Box::new(move |case: &Case| {
        let witness = layout.witness(&input_signals(&cipher, case).concat())?;
        let fault = layout.check(&witness).err().map(|cause| cause.to_string());
        Ok(observe_signals(&cipher, &layout.outputs(&witness), fault))
    });
    Ok(vec![Circuit { field, run }])
}

fn block_statement(cipher: &Cipher) -> Result<Netlist, Error> {
    Ok(Statement::new(StatementKind::Block, cipher)?.netlist()?)
}

/// The plaintext, a context and the key.
pub fn input_signals(cipher: &Cipher, case: &Case) -> [Vec<Value>; 3] {
    let plaintext = signals::split(cipher.block_domain(), &case.plaintext);
    let key = signals::split(cipher.key_domain(), &case.key);
    [plaintext, vec![Value::from(1)], key]
}

/// Reads a ciphertext from its signals, none of which may spill into the next.
pub fn observe_signals(cipher: &Cipher, outputs: &[Value], fault: Option<String>) -> Observation {
    let blocks = cipher.block_domain();
    let starts: Vec<_> = match blocks {
        Domain::Bits(width) => signals::limbs(width).map(|limb| limb.start).collect(),
        Domain::Field(_) => vec![0],
    };
    let shifted = outputs
        .iter()
        .zip(starts)
        .map(|(limb, start)| BigUint::from(limb) << start);
    let output = Value::from(&shifted.sum::<BigUint>());
    let is_canonical = signals::split(blocks, &output) == outputs;
    let malformed = (!is_canonical).then(|| "the output signals are not one block's limbs".into());
    Observation {
        output,
        states: Vec::new(),
        fault: fault.or(malformed),
    }
}
