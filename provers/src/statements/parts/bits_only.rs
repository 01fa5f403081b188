//! What the statements that only VOLE proves have in common.

use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::netlist::Netlist;

use crate::Error;
use crate::statements::windows::Form;

/// An empty circuit, unless it is asked for over a prime field.
pub(crate) fn netlist(name: &str, form: Form) -> Result<Netlist, Error> {
    match form.edge {
        Edge::Bits => Ok(Netlist::tuned(name, form.version.tuning())),
        Edge::Packed => Err(refusal(name)),
    }
}

pub(crate) fn refusal(name: &str) -> Error {
    Error::Usage(format!(
        "{name} is proved with vole or vole-small only, which take no setup"
    ))
}
