//! How values cross the edge of a statement's circuit.

use keyproof_ciphers::{Domain, Value};

use crate::netlist::{Netlist, Word};
use crate::signals;

/// The form of a circuit's ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// Field elements, as [`signals`] packs them. The last public input is the context.
    Packed,
    /// One port of bits for each value. The context goes in the proof's transcript.
    Bits,
}

impl Edge {
    /// Adds the inputs that hold one value, and returns it.
    pub fn input(self, net: &mut Netlist, domain: Domain) -> Word {
        match self {
            Self::Packed => signals::input(net, domain),
            Self::Bits => net.input(domain),
        }
    }

    /// Adds the outputs that show a word.
    pub fn output(self, net: &mut Netlist, word: &Word) {
        match self {
            Self::Packed => signals::output(net, word),
            Self::Bits => net.output(word.clone()),
        }
    }

    /// Ends the public inputs.
    pub fn end_public(self, net: &mut Netlist) {
        match self {
            Self::Packed => {
                let context = net.input_element();
                // Some provers bind only the public inputs that a constraint mentions.
                net.step("context").product(context, context);
            }
            Self::Bits => {}
        }
        net.end_public_inputs();
    }

    /// What goes in the ports that [`input`](Self::input) or [`output`](Self::output) adds.
    pub fn encode(self, domain: Domain, value: &Value) -> Vec<Value> {
        match self {
            Self::Packed => signals::split(domain, value),
            Self::Bits => vec![value.clone()],
        }
    }
}
