//! Runs a case through the gadget's netlist, and through the circuits that it is lowered to.

use ark_ff::PrimeField;
use keyproof_ciphers::{Cipher, Domain, Field, Value};
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::plonkish::Layout;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::signals;
use keyproof_provers::Statement;
use num_bigint::BigUint;

use super::Error;
use super::cases::Case;
use super::compare::Observation;

/// A statement's input signals: the public ones, a context, and the secret.
pub type Inputs = [Vec<Value>; 3];
/// From input signals to output signals, and any constraint that fails.
type Run = Box<dyn Fn(&Inputs) -> Result<(Vec<Value>, Option<String>), Error> + Send + Sync>;

/// A statement, compiled over one field.
pub struct Circuit {
    pub field: Field,
    pub run: Run,
}

impl Circuit {
    /// Reads one value from the output signals, none of which may spill into the next.
    pub fn observe(
        &self,
        public: Vec<Value>,
        secret: Vec<Value>,
        domain: Domain,
    ) -> Result<Observation, Error> {
        let (outputs, fault) = (self.run)(&[public, vec![Value::from(1)], secret])?;
        let starts: Vec<_> = match domain {
            Domain::Bits(width) => signals::limbs(width).map(|limb| limb.start).collect(),
            Domain::Field(_) => vec![0],
        };
        let limbs = outputs.iter().zip(starts);
        let shifted = limbs.map(|(limb, start)| BigUint::from(limb) << start);
        let output = Value::from(&shifted.sum::<BigUint>());
        let is_canonical = signals::split(domain, &output) == outputs;
        let malformed =
            (!is_canonical).then(|| "the output signals are not one value's limbs".into());
        Ok(Observation::new(output, fault.or(malformed)))
    }
}

/// Names the fields of some circuits, as in "over bls12-381 and bn254".
pub fn over(circuits: &[Circuit]) -> String {
    let fields: Vec<_> = circuits
        .iter()
        .map(|circuit| circuit.field.to_string())
        .collect();
    format!("over {}", fields.join(" and "))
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
pub fn fields(own: Option<Field>) -> Vec<Field> {
    own.map_or(vec![Field::Bls12_381, Field::Bn254], |own| vec![own])
}

pub fn r1cs(statement: &Statement, own: Option<Field>) -> Result<Vec<Circuit>, Error> {
    let netlist = statement.netlist()?;
    let compile = |field| {
        let run = match field {
            Field::Bn254 => r1cs_over::<ark_bn254::Fr>(&netlist),
            Field::Pallas => r1cs_over::<ark_pallas::Fq>(&netlist),
            _ => r1cs_over::<ark_bls12_381::Fr>(&netlist),
        };
        run.map(|run| Circuit { field, run })
    };
    fields(own).into_iter().map(compile).collect()
}

fn r1cs_over<F: PrimeField>(netlist: &Netlist) -> Result<Run, Error> {
    let system = R1cs::<F>::compile(netlist)?;
    Ok(Box::new(move |inputs| {
        let wires = system.witness(&inputs.concat())?;
        let outputs = wires[1..=system.outputs()].iter();
        let outputs = outputs.map(|&wire| Value::from_field(wire)).collect();
        let fault = system.check(&wires).err().map(|cause| cause.to_string());
        Ok((outputs, fault))
    }))
}

/// The circuit for halo2, or none for a cipher in another field.
pub fn plonkish(statement: &Statement, own: Option<Field>) -> Result<Vec<Circuit>, Error> {
    let field = Field::Pallas;
    if own.is_some_and(|own| own != field) {
        return Ok(Vec::new());
    }
    let layout = Layout::compile(&statement.netlist()?)?;
    let run: Run = Box::new(move |inputs| {
        let witness = layout.witness(&inputs.concat())?;
        let fault = layout.check(&witness).err().map(|cause| cause.to_string());
        Ok((layout.outputs(&witness), fault))
    });
    Ok(vec![Circuit { field, run }])
}
