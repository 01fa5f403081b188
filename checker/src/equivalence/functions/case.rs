//! One input of a permutation or of the AEAD, and what the software and the netlist make of it.

use keyproof_ciphers::lightweight::ascon::{AEAD_DOMAIN, Aead};
use keyproof_ciphers::{Domain, Key, Permutation, Primitive, Value};
use keyproof_provers::Statement;
use rand::RngCore;
use rand_chacha::ChaCha8Rng;

use crate::equivalence::Error;
use crate::equivalence::compare::Observation;
use crate::equivalence::vectors::Vector;

/// The bytes of associated data and of plaintext in a random message: each ends inside a block.
const RANDOM_LENGTHS: [usize; 2] = [5, 21];

/// One run, with the answer that it must give: a permutation's image, or a tag.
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
}

impl Case {
    /// Reads a vector as `vectors/` writes it.
    pub fn parse(primitive: &Primitive, origin: String, vector: &Vector) -> Result<Self, String> {
        let (input, answer) = match *primitive {
            Primitive::Permutation(permutation) => {
                let state = |field| vector.value(field, permutation.domain());
                (Input::State(permutation, state("input")?), state("output")?)
            }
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
        match (&self.input, self.lengths()) {
            (Input::State(permutation, _), _) => Ok(Statement::permutation(*permutation)),
            (_, [data, text]) => Ok(Statement::aead(data as u64, text as u64)?),
        }
    }

    pub fn domain(&self) -> Domain {
        match self.input {
            Input::State(permutation, _) => permutation.domain(),
            Input::Message { .. } => AEAD_DOMAIN,
        }
    }

    pub fn lengths(&self) -> [usize; 2] {
        match &self.input {
            Input::State(..) => [0, 0],
            Input::Message {
                data, ciphertext, ..
            } => [data.len(), ciphertext.len()],
        }
    }

    /// The width and the value of each of the gadget's inputs. The first is the secret.
    pub fn ports(&self) -> Vec<(usize, Value)> {
        let width = self.domain().bits();
        match &self.input {
            Input::State(_, state) => vec![(width, state.clone())],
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
