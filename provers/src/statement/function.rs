//! The statements that have no block cipher. Each says that a function of bits, on some public
//! inputs and some secret ones, gives these outputs.

use std::io::Read;
use std::sync::Arc;

use keyproof_ciphers::lightweight::ascon::AEAD_NAME;
use keyproof_ciphers::{Domain, Permutation, Value};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::netlist::{Netlist, Word};
use keyproof_gadgets::{ciphers, signals};

use super::{Statement, StatementKind, Subject};
use crate::Error;
use crate::files::encoding::{Reader, Writer};

/// The bits of all of a circuit's inputs, and of all its outputs.
const MAX_PORT_BITS: u64 = 1 << 14;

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

    pub(super) fn write(&self, writer: &mut Writer) {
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

    pub(super) fn read(reader: &mut Reader<impl Read>) -> Result<Self, Error> {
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
#[derive(Clone, Debug)]
pub(super) struct Imported {
    pub(super) interface: Interface,
    pub(super) gates: Option<Arc<Circuit>>,
}

impl PartialEq for Imported {
    fn eq(&self, other: &Self) -> bool {
        self.interface == other.interface
    }
}

impl Eq for Imported {}

impl Statement {
    /// The most bytes of associated data and ciphertext, together, whose tag can be proved.
    pub const MAX_AEAD_BYTES: u64 = 4096;

    /// The `circuit` statement. The inputs with these numbers are secret, and the rest public.
    pub fn circuit(circuit: &Circuit, secret: &[usize]) -> Result<Self, Error> {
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
        Ok(Self::about(
            StatementKind::Circuit,
            Subject::Circuit(Imported { interface, gates }),
        ))
    }

    /// The `aead` statement of Ascon-AEAD128, for associated data and ciphertexts of these lengths.
    pub fn aead(data_bytes: u64, ciphertext_bytes: u64) -> Result<Self, Error> {
        if data_bytes.saturating_add(ciphertext_bytes) > Self::MAX_AEAD_BYTES {
            return Err(Error::Usage(format!(
                "the aead statement is limited to {} bytes of associated data and ciphertext",
                Self::MAX_AEAD_BYTES
            )));
        }
        Ok(Self::about(
            StatementKind::Aead,
            Subject::Aead(data_bytes, ciphertext_bytes),
        ))
    }

    /// A permutation with a secret input and a public output, to count, export or audit. There is
    /// no proof of it, since anyone can compute the input.
    pub fn permutation(permutation: Permutation) -> Self {
        Self::about(
            StatementKind::Permutation,
            Subject::Permutation(permutation),
        )
    }

    pub(super) fn about(kind: StatementKind, subject: Subject) -> Self {
        Self {
            kind,
            subject,
            mac: None,
        }
    }

    /// The circuit's digest and ports, for `circuit`.
    pub fn interface(&self) -> Option<&Interface> {
        match &self.subject {
            Subject::Circuit(imported) => Some(&imported.interface),
            _ => None,
        }
    }

    /// The user's circuit, unless this statement was read from a file.
    #[doc(hidden)]
    pub fn gates(&self) -> Option<&Circuit> {
        match &self.subject {
            Subject::Circuit(imported) => imported.gates.as_deref(),
            _ => None,
        }
    }

    /// The lengths of the associated data and of the ciphertext, for `aead`.
    pub fn aead_lengths(&self) -> Option<(u64, u64)> {
        match self.subject {
            Subject::Aead(data, ciphertext) => Some((data, ciphertext)),
            _ => None,
        }
    }

    /// The gadget inside the circuit, before any packing: one encryption, the permutation or the
    /// user's circuit. For `aead` it gives the tag from the key, the nonce, the associated data and
    /// the ciphertext, of which an empty one is left out.
    #[doc(hidden)]
    pub fn function(&self) -> Result<Netlist, Error> {
        Ok(match (&self.subject, self.gates()) {
            (Subject::Cipher(cipher), _) => ciphers::encryption(cipher)?,
            (&Subject::Aead(data, ciphertext), _) => aead_function(data, ciphertext),
            (&Subject::Permutation(permutation), _) => ciphers::permutation(permutation)?,
            (_, Some(gates)) => gates.to_netlist("gates")?,
            (_, None) => return Err(Error::Usage(format!("{self} needs the circuit's own file"))),
        })
    }

    /// Signals are the outputs, the public inputs, the context and the secret inputs, each in order.
    pub(super) fn function_netlist(&self) -> Result<Netlist, Error> {
        let function = self.function()?;
        let secret = self.interface().map_or(vec![0], Interface::secret_inputs);
        let mut net = Netlist::new(&self.kind.to_string());
        let mut inputs = function.inputs().to_vec();
        let mut add_inputs = |net: &mut Netlist, wanted: bool| {
            for (index, word) in inputs.iter_mut().enumerate() {
                if secret.contains(&index) == wanted {
                    *word = signals::input(net, Domain::Bits(word.bits().len()));
                }
            }
        };
        add_inputs(&mut net, false);
        super::circuit::end_with_context(&mut net);
        add_inputs(net.step("secret"), true);
        let outputs: Vec<Word> = net.step("function").call(&Arc::new(function), &inputs);
        outputs
            .iter()
            .for_each(|word| signals::output(&mut net, word));
        Ok(net)
    }
}

fn aead_function(data_bytes: u64, ciphertext_bytes: u64) -> Netlist {
    let mut net = Netlist::new(AEAD_NAME);
    let [key, nonce, data, ciphertext] =
        [16, 16, data_bytes, ciphertext_bytes].map(|bytes| match bytes {
            0 => Vec::new(),
            _ => net.input_bits(8 * bytes as usize),
        });
    let tag = ciphers::ascon::aead_tag(&mut net, &key, &nonce, &data, &ciphertext);
    net.output(Word::Bits(tag));
    net
}

/// The signals of values that have these widths.
pub(crate) fn signals_of<'a>(values: impl IntoIterator<Item = (usize, &'a Value)>) -> Vec<Value> {
    let split = |(width, value)| signals::split(Domain::Bits(width), value);
    values.into_iter().flat_map(split).collect()
}
