//! One input of what is not a block cipher, and what the software and the netlist make of it.

use keyproof_ciphers::lightweight::ascon::{AEAD_DOMAIN, Aead};
use keyproof_ciphers::{Domain, Function, Key, Length, Permutation, Primitive, Shape, Value};
use keyproof_provers::Statement;
use rand::RngCore;
use rand_chacha::ChaCha8Rng;

use crate::equivalence::Error;
use crate::equivalence::compare::Observation;
use crate::equivalence::vectors::Vector;

/// The bytes of associated data and of plaintext in a random message: each ends inside a block.
const RANDOM_LENGTHS: [usize; 2] = [5, 21];

/// One run, with the answer that it must give: a permutation's image, a tag or an output.
#[derive(Clone, Debug)]
pub struct Case {
    pub origin: String,
    pub input: Input,
    pub answer: Value,
}

#[derive(Clone, Debug)]
pub enum Input {
    State(Permutation, Value),
    Message {
        key: Value,
        nonce: Value,
        data: Vec<u8>,
        plaintext: Vec<u8>,
        ciphertext: Vec<u8>,
    },
    Strings(Shape, Vec<Vec<u8>>),
}

impl Case {
    /// Reads a vector as `vectors/` writes it.
    pub fn parse(primitive: &Primitive, origin: String, vector: &Vector) -> Result<Self, String> {
        let (input, answer) = match *primitive {
            Primitive::Permutation(permutation) => {
                let state = |field| vector.value(field, permutation.domain());
                (Input::State(permutation, state("input")?), state("output")?)
            }
            Primitive::Function(function) => parse_strings(function, vector)?,
            _ => {
                let message = Input::Message {
                    key: vector.value("key", AEAD_DOMAIN)?,
                    nonce: vector.value("nonce", AEAD_DOMAIN)?,
                    data: vector.bytes("ad")?,
                    plaintext: vector.bytes("plaintext")?,
                    ciphertext: vector.bytes("ciphertext")?,
                };
                (message, vector.value("tag", AEAD_DOMAIN)?)
            }
        };
        let case = Self {
            origin,
            input,
            answer,
        };
        // A message past the statement's limit is refused here, where its place is known.
        case.statement().map_err(|cause| cause.to_string())?;
        Ok(case)
    }

    /// A case with no outside answer, so that the software's stands.
    pub fn random(
        primitive: &Primitive,
        origin: String,
        generator: &mut ChaCha8Rng,
    ) -> Result<Self, Error> {
        let mut draw = |domain: Domain| domain.sample(|bytes| generator.fill_bytes(bytes));
        let (input, answer) = if let Primitive::Permutation(permutation) = *primitive {
            let state = draw(permutation.domain());
            (
                Input::State(permutation, state.clone()),
                permutation.apply(&state)?,
            )
        } else if let Primitive::Function(function) = *primitive {
            let shape = function.shape_with(|length| match (function, length) {
                (Function::Ghash, _) => 32,
                (_, Length::Data) => RANDOM_LENGTHS[0],
                _ => RANDOM_LENGTHS[1],
            })?;
            let string = |&length: &usize| draw(Domain::Bits(8 * length)).to_be_bytes(length);
            let strings: Vec<_> = shape.inputs().iter().map(string).collect();
            let output = Value::from_be_bytes(&shape.apply(&strings));
            (Input::Strings(shape, strings), output)
        } else {
            let (key, nonce) = (draw(AEAD_DOMAIN), draw(AEAD_DOMAIN));
            let [data, plaintext] =
                RANDOM_LENGTHS.map(|length| draw(Domain::Bits(8 * length)).to_be_bytes(length));
            let (ciphertext, tag) =
                Aead::new(&Key::new(key.clone()), &nonce, &data)?.encrypt(&plaintext);
            (
                Input::Message {
                    key,
                    nonce,
                    data,
                    plaintext,
                    ciphertext,
                },
                tag,
            )
        };
        Ok(Self {
            origin,
            input,
            answer,
        })
    }

    pub fn statement(&self) -> Result<Statement, Error> {
        Ok(match &self.input {
            Input::State(permutation, _) => Statement::permutation(*permutation),
            Input::Message {
                data, ciphertext, ..
            } => Statement::aead(data.len() as u64, ciphertext.len() as u64)?,
            Input::Strings(shape, _) => Statement::computation(shape),
        })
    }

    /// The domain of the answer.
    pub fn domain(&self) -> Domain {
        match self.input {
            Input::State(permutation, _) => permutation.domain(),
            Input::Message { .. } => AEAD_DOMAIN,
            Input::Strings(ref shape, _) => Domain::Bits(8 * shape.output()),
        }
    }

    /// Cases of equal lengths have one circuit.
    pub fn lengths(&self) -> Vec<usize> {
        match &self.input {
            Input::State(..) => Vec::new(),
            Input::Message {
                data, ciphertext, ..
            } => vec![data.len(), ciphertext.len()],
            Input::Strings(shape, _) => [shape.inputs(), &[shape.output()]].concat(),
        }
    }

    /// Any key, and the input, as a report shows them.
    pub fn shown(&self) -> (Option<String>, String) {
        match &self.input {
            Input::State(permutation, state) => (None, permutation.domain().format(state)),
            Input::Message { key, nonce, .. } => {
                (Some(AEAD_DOMAIN.format(key)), AEAD_DOMAIN.format(nonce))
            }
            Input::Strings(_, strings) => match &strings[..] {
                [key, input, ..] => (Some(hex::encode(key)), hex::encode(input)),
                only => (None, hex::encode(only.concat())),
            },
        }
    }

    /// The width and the value of each of the gadget's inputs. The first is the secret.
    pub fn ports(&self) -> Vec<(usize, Value)> {
        let width = self.domain().bits();
        match &self.input {
            Input::State(_, state) => vec![(width, state.clone())],
            Input::Strings(shape, strings) => {
                let values = strings.iter().map(|bytes| Value::from_be_bytes(bytes));
                let ports = shape.port_widths().into_iter().zip(values);
                ports.filter(|&(width, _)| width > 0).collect()
            }
            Input::Message {
                key,
                nonce,
                data,
                ciphertext,
                ..
            } => {
                let strings = [data, ciphertext]
                    .into_iter()
                    .filter(|bytes| !bytes.is_empty());
                let strings = strings.map(|bytes| (8 * bytes.len(), Value::from_be_bytes(bytes)));
                [key, nonce]
                    .map(|value| (width, value.clone()))
                    .into_iter()
                    .chain(strings)
                    .collect()
            }
        }
    }

    pub fn software(&self) -> Result<Observation, Error> {
        match &self.input {
            Input::State(permutation, state) => {
                Ok(Observation::new(permutation.apply(state)?, None))
            }
            Input::Strings(shape, strings) => Ok(Observation::new(
                Value::from_be_bytes(&shape.apply(strings)),
                None,
            )),
            Input::Message {
                key,
                nonce,
                data,
                plaintext,
                ciphertext,
            } => {
                let start = || Aead::new(&Key::new(key.clone()), nonce, data);
                let (encrypted, tag) = start()?.encrypt(plaintext);
                let agrees = encrypted == *ciphertext
                    && start()?.decrypt(ciphertext, &tag).as_deref() == Some(plaintext);
                Ok(Observation::new(
                    tag,
                    (!agrees).then(|| "the plaintext and the ciphertext do not match".into()),
                ))
            }
        }
    }

    pub fn netlist(&self) -> Result<Observation, Error> {
        let netlist = self.statement()?.function()?;
        let inputs: Vec<Value> = self.ports().into_iter().map(|(_, value)| value).collect();
        let values = netlist.evaluate::<ark_bls12_381::Fr>(&inputs)?;
        Ok(Observation::new(values.word(&netlist.outputs()[0]), None))
    }
}

fn parse_strings(function: Function, vector: &Vector) -> Result<(Input, Value), String> {
    let input = |&(name, length): &(&str, Length)| match length {
        Length::Counter => Ok(vector.counter()?.to_be_bytes().to_vec()),
        _ => vector.bytes(name),
    };
    let strings = function.inputs().iter().map(input);
    let strings = strings.collect::<Result<Vec<_>, _>>()?;
    let outputs = function.outputs().iter().map(|name| vector.bytes(name));
    let output = outputs.collect::<Result<Vec<_>, _>>()?.concat();
    let lengths: Vec<usize> = strings.iter().map(Vec::len).collect();
    let shape = function.shape(&lengths, output.len());
    let shape = shape.map_err(|cause| cause.to_string())?;
    if output.len() != shape.output() {
        let (names, due) = (function.outputs().join(" and "), shape.output());
        return Err(format!(
            "{names}: expected {due} bytes, not {}",
            output.len()
        ));
    }
    Ok((
        Input::Strings(shape, strings),
        Value::from_be_bytes(&output),
    ))
}
