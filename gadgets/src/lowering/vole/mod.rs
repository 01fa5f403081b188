//! From a Boolean netlist to the witness bits and constraints of VOLE-in-the-head.
//! `docs/vole-gates.md` has the rules, which are part of the proof format.
//!
//! XOR is free, and each table commits its outputs and checks them. A [`Program`] is an arithmetic
//! circuit over any field that contains GF(2^8), and [`Program::walk`] runs it on a [`Machine`].

mod code;
mod digest;
mod eliminate;
mod equations;
mod inversion;
mod program;
mod rule;
mod template;
mod walk;
mod witness;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Error;
use crate::netlist::{Gate, Netlist, Table};
pub use code::{Check, Machine};
pub use equations::Equations;
pub use inversion::Inversion;
pub use program::Program;
pub use rule::Relation;
use rule::Rule;
use template::Template;
pub use walk::Memory;
pub use witness::Witness;

/// The most witness bits in a program, and the most constraints.
pub const MAX_WITNESS_BITS: usize = 1 << 23;
/// The highest degree of a constraint.
pub const MAX_DEGREE: usize = 8;
/// The most wires in one netlist.
const MAX_WIRES: usize = 1 << 25;

/// Compiles netlists, and remembers its work on each callee and each table.
#[derive(Default)]
pub struct Lowering {
    /// By address, which the `Arc` keeps from being used again.
    callees: Mutex<HashMap<usize, Callee>>,
    rules: Mutex<HashMap<Arc<Table>, Arc<Rule>>>,
}

/// A netlist, with its template unless it makes calls of its own.
type Callee = (Arc<Netlist>, Option<Arc<Template>>);

impl Lowering {
    /// The program for a netlist. It depends on the netlist's gates alone, and is the same on every
    /// machine.
    pub fn compile(&self, netlist: &Netlist) -> Result<Program, Error> {
        Program::new(self, netlist)
    }

    fn template(&self, callee: &Arc<Netlist>) -> Result<Option<Arc<Template>>, Error> {
        let mut callees = lock(&self.callees);
        let address = Arc::as_ptr(callee).addr();
        if let Some((_, template)) = callees.get(&address) {
            return Ok(template.clone());
        }
        let template = match makes_calls(callee) {
            true => None,
            false => Some(Arc::new(Template::new(self, callee)?)),
        };
        callees.insert(address, (Arc::clone(callee), template.clone()));
        Ok(template)
    }

    fn rule(&self, table: &Arc<Table>) -> Result<Arc<Rule>, Error> {
        let mut rules = lock(&self.rules);
        if let Some(rule) = rules.get(table) {
            return Ok(Arc::clone(rule));
        }
        let rule = Arc::new(Rule::new(table)?);
        rules.insert(Arc::clone(table), Arc::clone(&rule));
        Ok(rule)
    }
}

/// A cache holds only finished entries, so a panic elsewhere leaves it usable.
fn lock<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

fn makes_calls(netlist: &Netlist) -> bool {
    let mut nodes = netlist.nodes.iter();
    nodes.any(|node| matches!(node.gate, Gate::Call(..)))
}

fn check_boolean(netlist: &Netlist) -> Result<(), Error> {
    match netlist.element_count {
        0 => check_limit(netlist.bit_count, MAX_WIRES, "wires"),
        _ => Err(Error::NotBoolean(netlist.label.part.to_string())),
    }
}

fn check_limit(count: usize, limit: usize, what: &str) -> Result<(), Error> {
    match count <= limit {
        true => Ok(()),
        false => Err(Error::TooLarge(format!(
            "a VOLE proof is limited to {limit} {what}"
        ))),
    }
}
