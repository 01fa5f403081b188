//! What a statement hands to a proof system: circuits, and the public values of each.

use keyproof_ciphers::{Cipher, Domain, Value};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::netlist::Netlist;

use super::polynomial::Polynomial;
use super::version::CircuitVersion;
use crate::Error;

/// What fixes a statement's circuits, beside the statement itself.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub(crate) version: CircuitVersion,
    pub(crate) edge: Edge,
}

/// A claim is supported by one or more proofs, each over a window of it. The prover and the
/// verifier make these by the same code, each from its own copy of the file, so they cannot
/// disagree on what is bound.
pub(crate) trait Windows: Sync {
    fn count(&self) -> usize;

    /// Windows of one statement that have the same shape have the same circuit.
    fn shape(&self, window: usize) -> Vec<u8>;

    fn netlist(&self, window: usize) -> Result<Netlist, Error>;

    fn instance(&self, window: usize) -> Instance;
}

/// The public values of one window, one for each port of its circuit.
#[derive(Clone, Default)]
pub(crate) struct Instance {
    pub(crate) outputs: Vec<Value>,
    pub(crate) inputs: Vec<Value>,
    /// What else the window is about, such as a file and a range. It goes in the context.
    pub(crate) subject: Vec<Vec<u8>>,
    /// One more constraint on the secret inputs. Only a statement that VOLE alone proves has one.
    pub(crate) polynomial: Option<Polynomial>,
}

impl Instance {
    pub(super) fn add_input(&mut self, edge: Edge, domain: Domain, value: &Value) {
        self.inputs.extend(edge.encode(domain, value));
    }

    pub(super) fn add_output(&mut self, edge: Edge, domain: Domain, value: &Value) {
        self.outputs.extend(edge.encode(domain, value));
    }

    /// Adds blocks as inputs, and others as outputs.
    pub(super) fn add_blocks(
        &mut self,
        edge: Edge,
        cipher: &Cipher,
        inputs: &[Value],
        outputs: &[Value],
    ) {
        let encode = |block| edge.encode(cipher.block_domain(), block);
        self.inputs.extend(inputs.iter().flat_map(encode));
        self.outputs.extend(outputs.iter().flat_map(encode));
    }

    /// Names the file, and then numbers such as the member's, the range's and the window's.
    pub(super) fn about(mut self, identity: &[u8; 32], numbers: &[u64]) -> Self {
        let numbers = numbers.iter().map(|number| number.to_string().into_bytes());
        self.subject = [identity.to_vec()].into_iter().chain(numbers).collect();
        self
    }
}

/// The only window of a claim that needs no more.
pub(super) struct Single<F>(pub(super) Instance, pub(super) F);

impl<F: Fn() -> Result<Netlist, Error> + Sync> Windows for Single<F> {
    fn count(&self) -> usize {
        1
    }

    fn shape(&self, _: usize) -> Vec<u8> {
        Vec::new()
    }

    fn netlist(&self, _: usize) -> Result<Netlist, Error> {
        self.1()
    }

    fn instance(&self, _: usize) -> Instance {
        self.0.clone()
    }
}
