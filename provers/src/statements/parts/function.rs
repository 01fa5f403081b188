//! A circuit in which a function of bits, on some public inputs and some secret ones, gives its
//! outputs.

use std::io::Read;
use std::sync::Arc;

use keyproof_ciphers::Domain;
use keyproof_gadgets::netlist::Netlist;

use crate::statements::expectations::reject;
use crate::statements::windows::Form;
use crate::{Error, Source};

/// Its ports are the outputs, the public inputs and the `secret` ones, each in order.
pub(crate) fn netlist(name: &str, form: Form, function: Netlist, secret: &[usize]) -> Netlist {
    let (mut net, edge) = (Netlist::tuned(name, form.version.tuning()), form.edge);
    let mut inputs = function.inputs().to_vec();
    let mut add_inputs = |net: &mut Netlist, wanted: bool| {
        for (index, word) in inputs.iter_mut().enumerate() {
            if secret.contains(&index) == wanted {
                *word = edge.input(net, Domain::Bits(word.bits().len()));
            }
        }
    };
    add_inputs(&mut net, false);
    edge.end_public(&mut net);
    add_inputs(net.step("secret"), true);
    for word in net.step("function").call(&Arc::new(function), &inputs) {
        edge.output(&mut net, &word);
    }
    net
}

/// The verifier's own message, which must have the length that the circuit takes.
pub(crate) fn read_message(source: &Source, length: u64) -> Result<Vec<u8>, Error> {
    let mut message = Vec::new();
    let read = source
        .open_at(0)?
        .take(length + 1)
        .read_to_end(&mut message);
    match read.map_err(source.failed())? as u64 == length {
        true => Ok(message),
        false => reject(format!(
            "it is about a message of {length} bytes, and this is another"
        )),
    }
}
