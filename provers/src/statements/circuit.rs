//! `circuit`: the prover knows secret inputs on which a user's circuit gives these outputs.
//!
//! The gates come from the verifier's own copy. The proof says only which inputs are secret.

use std::sync::Arc;

use keyproof_ciphers::{Domain, Key, Value};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::netlist::Netlist;

use super::claim::Claim;
use super::expectations::{Examination, Findings, Subject, compare, reject};
use super::parts::function;
use super::relation::{About, Assertion, Relation, Request};
use super::windows::{Form, Instance, Single, Windows};
use crate::Error;
use crate::files::encoding::{AnyReader, Writer};

/// The bits of all of a circuit's inputs, and of all its outputs.
const MAX_PORT_BITS: u64 = 1 << 14;

/// The value of one input of a circuit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// The proof discloses it.
    Public(Value),
    /// The prover keeps it.
    Secret(Key),
}

/// An input of a circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port {
    /// Its width.
    pub bits: usize,
    /// Whether the prover keeps it.
    pub secret: bool,
}

/// What a proof or a key records of a user's circuit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interface {
    /// The BLAKE3 hash of the circuit, as [`Circuit::write_bristol`] writes it.
    pub digest: [u8; 32],
    /// Its inputs.
    pub inputs: Vec<Port>,
    /// The width of each output.
    pub outputs: Vec<usize>,
}

impl Interface {
    /// The number and the width of each public input.
    pub fn public_inputs(&self) -> impl Iterator<Item = (usize, usize)> {
        let public = self
            .inputs
            .iter()
            .enumerate()
            .filter(|(_, port)| !port.secret);
        public.map(|(index, port)| (index, port.bits))
    }

    /// The numbers of the secret inputs.
    pub fn secret_inputs(&self) -> Vec<usize> {
        (0..self.inputs.len())
            .filter(|&i| self.inputs[i].secret)
            .collect()
    }

    /// Of the public inputs, and of the outputs.
    fn domains(&self) -> [Vec<Domain>; 2] {
        [
            self.public_inputs()
                .map(|(_, bits)| Domain::Bits(bits))
                .collect(),
            self.outputs.iter().copied().map(Domain::Bits).collect(),
        ]
    }

    fn write(&self, writer: &mut Writer) {
        writer
            .bytes(&self.digest)
            .integer::<2>(self.inputs.len() as u64);
        for port in &self.inputs {
            writer
                .integer::<2>(port.bits as u64)
                .integer::<1>(port.secret.into());
        }
        writer.integer::<2>(self.outputs.len() as u64);
        for &width in &self.outputs {
            writer.integer::<2>(width as u64);
        }
    }

    fn read(reader: &mut AnyReader) -> Result<Self, Error> {
        let mut interface = Self {
            digest: reader.array()?,
            inputs: Vec::new(),
            outputs: Vec::new(),
        };
        for _ in 0..reader.integer::<2>()? {
            interface.inputs.push(Port {
                bits: reader.integer::<2>()? as usize,
                secret: reader.bounded::<1>("an input's secrecy", 1)? == 1,
            });
        }
        for _ in 0..reader.integer::<2>()? {
            interface.outputs.push(reader.integer::<2>()? as usize);
        }
        interface
            .check()
            .map_err(|reason| reader.malformed(reason))?;
        Ok(interface)
    }

    fn check(&self) -> Result<(), String> {
        let inputs: Vec<usize> = self.inputs.iter().map(|port| port.bits).collect();
        let fits = |widths: &[usize]| {
            !widths.contains(&0)
                && (1..=MAX_PORT_BITS).contains(&widths.iter().map(|&w| w as u64).sum())
        };
        match fits(&inputs) && fits(&self.outputs) {
            true => Ok(()),
            false => Err(format!(
                "a circuit has 1 to {MAX_PORT_BITS} bits of inputs, and of outputs, and no empty value"
            )),
        }
    }
}

/// A user's circuit. A statement that was read from a file has no gates: they come only from the
/// caller's own copy.
#[derive(Clone)]
pub(crate) struct Imported {
    pub(super) interface: Interface,
    pub(super) gates: Option<Arc<Circuit>>,
}

struct Run {
    interface: Interface,
    public: Vec<Value>,
    outputs: Vec<Value>,
}

pub(super) fn read(reader: &mut AnyReader) -> Result<Arc<dyn Relation>, Error> {
    let (interface, gates) = (Interface::read(reader)?, None);
    Ok(Arc::new(Imported { interface, gates }))
}

/// `imported` is the statement about this circuit and these inputs.
pub(crate) fn request(
    form: Form,
    imported: Imported,
    circuit: &Circuit,
    inputs: &[Input],
) -> Result<Request<'static>, Error> {
    let secret = imported.interface.secret_inputs();
    let public = imported.interface.public_inputs();
    let value = |input: &Input| match input {
        Input::Public(value) => value.clone(),
        Input::Secret(key) => key.expose().clone(),
    };
    let values: Vec<Value> = inputs.iter().map(value).collect();
    let outputs = circuit.evaluate(&values)?;
    let run = Run {
        interface: imported.interface.clone(),
        public: public.map(|(index, _)| values[index].clone()).collect(),
        outputs,
    };
    let encode = |&i: &usize| {
        form.edge
            .encode(Domain::Bits(circuit.input_widths()[i]), &values[i])
    };
    let (windows, secret) = (run.windows(form, imported), secret.iter().flat_map(encode));
    Ok(Request::new(run, windows, secret.collect()))
}

impl Imported {
    pub(crate) fn with_inputs(circuit: &Circuit, inputs: &[Input]) -> Result<Self, Error> {
        if inputs.len() != circuit.input_widths().len() {
            return Err(keyproof_gadgets::Error::Inputs("there are too few or too many").into());
        }
        let is_secret = |&index: &usize| matches!(inputs[index], Input::Secret(_));
        Self::new(
            circuit,
            &Vec::from_iter((0..inputs.len()).filter(is_secret)),
        )
    }

    pub(super) fn new(circuit: &Circuit, secret: &[usize]) -> Result<Self, Error> {
        let widths = circuit.input_widths();
        if let Some(index) = secret.iter().find(|&&index| index >= widths.len()) {
            return Err(Error::Usage(format!(
                "the circuit has no input {index}: it has {}, counted from 0",
                widths.len()
            )));
        }
        let mut hasher = blake3::Hasher::new();
        circuit
            .write_bristol(&mut hasher)
            .expect("a hash takes any write");
        let port = |(index, &bits)| Port {
            bits,
            secret: secret.contains(&index),
        };
        let interface = Interface {
            digest: hasher.finalize().into(),
            inputs: widths.iter().enumerate().map(port).collect(),
            outputs: circuit.output_widths(),
        };
        interface.check().map_err(Error::Usage)?;
        let gates = Some(Arc::new(circuit.clone()));
        Ok(Self { interface, gates })
    }
}

impl Relation for Imported {
    fn about(&self) -> About {
        let name = blake3::Hash::from(self.interface.digest).to_string();
        let (secret, mut writer) = (self.interface.secret_inputs(), Writer::default());
        self.interface.write(&mut writer);
        About {
            cipher: None,
            parameters: secret.iter().map(usize::to_string).collect(),
            words: format!("{name:.16} (secret inputs {secret:?})"),
            name,
            bytes: writer.0,
        }
    }

    fn function(&self, form: Form) -> Result<Netlist, Error> {
        let Some(gates) = &self.gates else {
            let words = self.about().words;
            return Err(Error::Usage(format!(
                "`circuit` {words} needs the circuit's own file"
            )));
        };
        Ok(match form.edge {
            Edge::Packed => gates.to_tuned_netlist("gates", form.version.tuning())?,
            Edge::Bits => gates.to_vole_netlist("gates", form.version.tuning()),
        })
    }

    fn netlist(&self, form: Form) -> Result<Netlist, Error> {
        let secret = self.interface.secret_inputs();
        Ok(function::netlist(
            "circuit",
            form,
            self.function(form)?,
            &secret,
        ))
    }

    fn claim_bytes(&self, _: Form) -> usize {
        self.interface
            .domains()
            .concat()
            .iter()
            .map(|domain| domain.bytes())
            .sum()
    }

    fn read_claim(&self, reader: &mut AnyReader) -> Result<Arc<dyn Assertion>, Error> {
        let [public, outputs] = self.interface.domains();
        let mut values = |domains: Vec<Domain>| -> Result<Vec<Value>, Error> {
            domains
                .into_iter()
                .map(|domain| reader.value(domain))
                .collect()
        };
        Ok(Arc::new(Run {
            interface: self.interface.clone(),
            public: values(public)?,
            outputs: values(outputs)?,
        }))
    }
}

impl Run {
    fn windows(&self, form: Form, imported: Imported) -> impl Windows + use<> {
        let (mut instance, [public, outputs]) = (Instance::default(), self.interface.domains());
        for (domain, value) in public.into_iter().zip(&self.public) {
            instance.add_input(form.edge, domain, value);
        }
        for (domain, value) in outputs.into_iter().zip(&self.outputs) {
            instance.add_output(form.edge, domain, value);
        }
        Single(instance, move || imported.netlist(form))
    }

    /// The verifier's own circuit, if the proof is about that.
    fn own(&self, circuit: &Circuit) -> Result<Imported, Error> {
        let matching = |circuit| {
            let own = Imported::new(circuit, &self.interface.secret_inputs());
            own.ok().filter(|own| own.interface == self.interface)
        };
        match matching(circuit) {
            Some(own) => Ok(own),
            None if matching(&circuit.with_reversed_bits()).is_some() => {
                reject("it is about this circuit in the other bit order; see --msb-first")
            }
            None => reject("it is about another circuit"),
        }
    }
}

impl Assertion for Run {
    fn claim(&self) -> Claim {
        Claim::Circuit {
            public: self.public.clone(),
            outputs: self.outputs.clone(),
        }
    }

    fn write(&self, writer: &mut Writer) {
        let values = self.public.iter().chain(&self.outputs);
        for (domain, value) in self.interface.domains().concat().into_iter().zip(values) {
            writer.value(domain, value);
        }
    }

    fn window_count(&self, _: Form) -> usize {
        1
    }

    fn verify(&self, form: Form, mut examination: Examination) -> Result<Findings, Error> {
        let (expected, anonymous_key) = (&mut examination.expected, examination.anonymous_key);
        let circuit = expected.circuit.require();
        let inputs = expected.public_inputs.take().unwrap_or_default();
        let outputs = expected.circuit_outputs.take().unwrap_or_default();
        let examiner = examination.settle(Subject::NoCipher)?;
        let own = self.own(circuit.expect("it was required"))?;
        let public = || self.interface.public_inputs().map(|(index, _)| index);
        for (index, expected) in inputs.iter().cloned() {
            let Some(place) = public().position(|own| own == index) else {
                return reject(format!("it has no public input {index}"));
            };
            compare(
                &format!("value of input {index}"),
                Some(expected),
                &self.public[place],
            )?;
        }
        // A key that names no circuit does not say which inputs are public, so the verifier must.
        let unstated = public().find(|index| inputs.iter().all(|(stated, _)| stated != index));
        if let Some(index) = unstated.filter(|_| anonymous_key) {
            return Err(Error::Usage(format!(
                "this verifying key names no circuit, so input {index} needs --public, if its setup made that input public; if not, the proof is false"
            )));
        }
        for (index, expected) in outputs {
            let Some(value) = self.outputs.get(index) else {
                return reject(format!("it has no output {index}"));
            };
            compare(&format!("value of output {index}"), Some(expected), value)?;
        }
        examiner.check(&self.windows(form, own))
    }
}
