//! From a Boolean netlist to the witness bits and constraints of VOLE-in-the-head.
//! The rules below are part of the proof format. To *commit* a bit is to put it in the witness.
//!
//! XOR is free, and each table commits its outputs and checks them. A [`Program`] is an arithmetic
//! circuit over any field that contains GF(2^8), and [`Program::walk`] runs it on a [`Machine`].
//!
//! # What is committed
//!
//! The witness starts with the secret inputs. XORs and matrices are free. Every other gate is a
//! *table*, such as an S-box or an AND. A table commits its outputs, less any that is an XOR of its
//! inputs and its other outputs. Gates that no output needs are dropped.
//!
//! | Table | Bits | Checked by | Degree |
//! | --- | --- | --- | --- |
//! | Quadratic outputs: AND, LowMC, Ascon | its outputs | each output's polynomial | 2 |
//! | One that its quadratic relations define: SPEEDY, GIFT, PRESENT | its outputs | the first 64 such relations, if trying every pair of input and output shows that they admit no false one | 2 |
//! | Inversion in GF(2^8) between affine maps: AES | 8 | u²y = u and uy² = y, where u and y are the input and the output with those maps undone | 2 |
//! | The same, by its norm | 4 | n = u^-17 lies in GF(16). The output is taken to be y = n u^16, and u²y = u. | 3 |
//! | Any other | its outputs | each output's polynomial | up to 8 |
//!
//! The norm is used where a table's inputs have degree 1 and do not come from the key alone, and
//! its outputs reach only other inversions. For AES that is every second round. At u = 0 the norm
//! is free, and the output is 0 whatever it is.
//!
//! Each use of a cipher is a *call* of its *template*. The template's *key section*, which depends
//! on the key alone, is committed once for each key. Each output of a call replaces the last
//! committed bit that it depends on by XOR, and costs nothing if it is public. So a last round is
//! free, and a hidden output bit costs one bit. Every public output is compared with what the gates
//! give, whether or not it replaced a bit.
//!
//! In a Bristol or Verilog circuit, S-boxes are sought behind the ANDs, from the last one back, for
//! as long as that finds large ones. They are used if they save 1,024 bits or more. Every other AND
//! costs one bit.
//!
//! # The constraints
//!
//! Equations over GF(2) share a constraint, up to 128 of them, with equation k times x^k. Those
//! over GF(2^8), which lies in GF(2^128) as in FAEST, share one up to 16. A table's equations are
//! never split. Constraints come in the order of the calls; the outputs' come last, 128 to each. A
//! call starts with its key section's constraints, unless that template's previous call had the
//! same key. When an earlier key returns, they repeat on the same witness bits.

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
