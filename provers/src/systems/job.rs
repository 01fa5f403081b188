//! What a proof system is given, and what it must do.

#![cfg_attr(
    not(all(feature = "groth16", feature = "halo2", feature = "vole")),
    allow(dead_code, reason = "each system uses a part of a job")
)]

use keyproof_ciphers::Value;
use sha3::{Digest, Keccak256};

use crate::files::encoding::Writer;
use crate::statements::windows::{Instance, Windows};
use crate::{Error, Progress, Statement};

/// The proof of one window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    /// For Groth16, a copy of the public signals, so that a proof can be exported on its own. The
    /// verifier computes its own and only compares.
    pub(crate) signals: Vec<Value>,
    pub(crate) bytes: Vec<u8>,
}

/// The windows of one claim, to prove or to verify.
pub(crate) struct Job<'a> {
    pub(crate) statement: &'a Statement,
    pub(crate) challenge: &'a [u8],
    /// The hash of all that comes before the windows in the proof file.
    pub(crate) head_digest: [u8; 32],
    pub(crate) windows: &'a dyn Windows,
    /// Where in the proof they start, if they are only some of its windows.
    pub(crate) first_window: usize,
    pub(crate) progress: &'a dyn Progress,
}

impl Job<'_> {
    /// A window's signals on the packed edge, of which the last input is the context.
    pub(crate) fn packed_instance(&self, window: usize) -> Instance {
        with_context(
            self.statement,
            self.windows.instance(window),
            self.challenge,
        )
    }
}

/// Adds the input that binds the statement, the instance's subject and the challenge.
pub(super) fn with_context(
    statement: &Statement,
    mut instance: Instance,
    challenge: &[u8],
) -> Instance {
    let mut fields = Writer::default();
    fields.string("keyproof");
    statement
        .fields()
        .for_each(|field| _ = fields.string(field));
    instance
        .subject
        .iter()
        .for_each(|field| _ = fields.string(field));
    let hasher = Keccak256::new()
        .chain_update(Keccak256::digest(&fields.0))
        .chain_update(challenge);
    instance
        .inputs
        .push(Value::from_be_bytes(&hasher.finalize()[..31]));
    instance
}

impl Instance {
    /// Refuses to prove a claim that the key does not bear out.
    pub(crate) fn check_outputs(&self, computed: impl Iterator<Item = Value>) -> Result<(), Error> {
        match computed.eq(self.outputs.iter().cloned()) {
            true => Ok(()),
            false => Err(false_claim()),
        }
    }

    pub(crate) fn signals(&self) -> Vec<Value> {
        [&self.outputs[..], &self.inputs].concat()
    }
}

pub(super) fn false_claim() -> Error {
    Error::WrongKey("it does not give what the claim says".into())
}

/// Takes each window's proof, in order.
pub(crate) type Sink<'a> = dyn FnMut(Window) -> Result<(), Error> + 'a;
/// Gives each window's proof, in order.
pub(crate) type Feed<'a> = dyn FnMut() -> Result<Window, Error> + 'a;

pub(crate) trait Proves {
    /// Proves every window. `secret` is the private inputs.
    fn prove(&self, job: &Job, secret: &[Value], sink: &mut Sink) -> Result<(), Error>;

    /// The bytes that one window's proof will take in a file.
    fn window_bytes(&self, job: &Job, window: usize) -> Result<u64, Error>;
}

pub(crate) trait Verifies {
    /// Whether every window's proof holds.
    fn verify(&self, job: &Job, feed: &mut Feed) -> Result<bool, Error>;
}
