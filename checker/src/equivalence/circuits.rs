//! The gadget's netlist and the circuits that it is lowered to, to run on a case or to prove.

use std::sync::Arc;

use ark_ff::PrimeField;
use keyproof_ciphers::{Cipher, Domain, Field, Value};
use keyproof_gadgets::netlist::Netlist;
use keyproof_gadgets::plonkish::Layout;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::signals;
use keyproof_provers::Statement;
use num_bigint::BigUint;

use super::cases::Case;
use super::compare::Observation;
use super::constraints::{self, Description, Gap, System};
use super::{Error, Finding, Implementation, Status};

/// A statement's input signals: the public ones, a context, and the secret.
pub type Inputs = [Vec<Value>; 3];
/// From input signals to output signals, and any constraint that fails.
type Run = Box<dyn Fn(&Inputs) -> Result<(Vec<Value>, Option<String>), Error> + Send + Sync>;
/// Gives the constraints as the proof system has them.
type Constraints = Box<dyn Fn() -> Result<System, Gap> + Send + Sync>;

/// A statement, compiled over one field.
pub struct Circuit {
    pub field: Field,
    pub run: Run,
    pub constraints: Constraints,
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

/// Proves each circuit sound and complete, or names the first for which that fails.
pub fn prove(
    column: Implementation,
    statement: &Statement,
    circuits: &[Circuit],
) -> Result<Finding, Error> {
    for circuit in circuits {
        let outcome = match (circuit.constraints)() {
            Ok(system) => constraints::prove(system, statement, circuit.field)?,
            Err(gap) => Err(gap),
        };
        if let Err(gap) = outcome {
            let detail = format!("over {}, {gap}", circuit.field);
            return Ok(Finding::new(column, Status::Undecided, &detail));
        }
    }
    let mut detail = format!("sound and complete {}", over(circuits));
    if column == Implementation::Circom {
        detail.push_str(", as compiled with --O0");
    }
    Ok(Finding::new(column, Status::Proved, &detail))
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
    let compile = |field| match field {
        Field::Bn254 => r1cs_over::<ark_bn254::Fr>(field, &netlist),
        Field::Pallas => r1cs_over::<ark_pallas::Fq>(field, &netlist),
        _ => r1cs_over::<ark_bls12_381::Fr>(field, &netlist),
    };
    fields(own).into_iter().map(compile).collect()
}

fn r1cs_over<F: PrimeField>(field: Field, netlist: &Netlist) -> Result<Circuit, Error> {
    let system = Arc::new(R1cs::<F>::compile(netlist)?);
    let (matrices, inputs) = (Arc::clone(&system), netlist.inputs().len());
    let run: Run = Box::new(move |inputs| {
        let wires = system.witness(&inputs.concat())?;
        let outputs = wires[1..=system.outputs()].iter();
        let outputs = outputs.map(|&wire| Value::from_field(wire)).collect();
        let fault = system.check(&wires).err().map(|cause| cause.to_string());
        Ok((outputs, fault))
    });
    let constraints = Box::new(move || System::from_matrices(&matrices, inputs));
    Ok(Circuit {
        field,
        run,
        constraints,
    })
}

/// The circuit for halo2, or none for a cipher in another field.
pub fn plonkish(statement: &Statement, own: Option<Field>) -> Result<Vec<Circuit>, Error> {
    let field = Field::Pallas;
    if own.is_some_and(|own| own != field) {
        return Ok(Vec::new());
    }
    let netlist = statement.netlist()?;
    let layout = Arc::new(Layout::compile(&netlist)?);
    let (given, signals) = (
        Arc::clone(&layout),
        netlist.inputs().len() + netlist.outputs().len(),
    );
    let run: Run = Box::new(move |inputs| {
        let witness = layout.witness(&inputs.concat())?;
        let fault = layout.check(&witness).err().map(|cause| cause.to_string());
        Ok((layout.outputs(&witness), fault))
    });
    let constraints = Box::new(move || Description::of(&given, signals)?.system());
    Ok(vec![Circuit {
        field,
        run,
        constraints,
    }])
}
