//! Decides which XORs get a wire, and what each is written over.
//!
//! A plan is a netlist that computes the same outputs with no [`Gate::Matrix`] and no
//! [`Gate::Call`], and in which every [`Gate::Xor`] is worth a wire. Planning is linear algebra
//! over GF(2) and knows no proof field.

mod absorb;
mod echelon;
mod form;
mod inline;
mod key_only;
mod rewrite;
mod share;

use std::collections::HashMap;
use std::sync::Arc;

use crate::Error;
use crate::netlist::{Gate, Netlist};
use crate::tuning::Tuning;

/// Tables of up to this many inputs are lowered to R1CS as polynomials, so that any function of
/// their inputs and outputs counts as one term of an XOR.
pub(crate) const SMALL_TABLE_BITS: usize = 3;

/// The operands of a whole plan, which is about 2 GB once lowered.
const MAX_OPERANDS: usize = 1 << 27;

/// What the backend pays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// The logarithm of each XOR's length, as in R1CS.
    FewestConstraints,
    /// The bits that each linear layer reads and writes, as in Plonkish circuits.
    WholeLayers,
}

/// A planned netlist.
pub(crate) struct Plan {
    pub(crate) netlist: Netlist,
    /// How many of the first nodes depend on the first input alone.
    pub(crate) key_nodes: usize,
}

impl Plan {
    /// Plans `netlist` for `uses` runs that have their first input in common.
    pub(crate) fn new(netlist: &Netlist, style: Style, uses: usize) -> Result<Self, Error> {
        Self::tuned(netlist, netlist.tuning, style, uses)
    }

    fn tuned(
        netlist: &Netlist,
        tuning: &'static Tuning,
        style: Style,
        uses: usize,
    ) -> Result<Self, Error> {
        let mut planned = rewrite::rewrite(netlist, tuning, style, uses);
        if style == Style::FewestConstraints {
            share::absorb_short_xors(&mut planned);
            share::share_common_terms(&mut planned);
            absorb::absorb_where_there_is_room(&mut planned);
        }
        let callees = plan_callees(&planned, style)?;
        if !callees.is_empty() {
            planned = inline::inline(&planned, &callees);
        }
        let key_nodes = key_only::move_to_front(&mut planned);
        Ok(Self {
            netlist: planned,
            key_nodes,
        })
    }

    fn operands(&self) -> usize {
        let nodes = self.netlist.nodes.iter();
        nodes
            .map(|node| 16 + node.gate.bit_operands().count())
            .sum()
    }
}

type Callees = HashMap<*const Netlist, Plan>;

fn plan_callees(caller: &Netlist, style: Style) -> Result<Callees, Error> {
    let calls = caller.nodes.iter().filter_map(|node| match &node.gate {
        Gate::Call(callee, inputs) => Some((callee, inputs.first())),
        _ => None,
    });
    let mut keys: HashMap<_, (&Netlist, Vec<_>)> = HashMap::new();
    for (callee, key) in calls {
        keys.entry(Arc::as_ptr(callee))
            .or_insert((callee, Vec::new()))
            .1
            .push(key);
    }
    let (mut callees, mut operands) = (Callees::new(), 0);
    for (address, (callee, keys)) in keys {
        let distinct = keys.iter().collect::<std::collections::HashSet<_>>().len();
        let plan = Plan::tuned(callee, caller.tuning, style, keys.len() / distinct)?;
        operands += plan.operands() * keys.len();
        if operands > MAX_OPERANDS {
            let reason = format!(
                "its gates have more than 2^{} operands",
                MAX_OPERANDS.ilog2()
            );
            return Err(Error::TooLarge(reason));
        }
        callees.insert(address, plan);
    }
    Ok(callees)
}

/// The R1CS constraints for an XOR of this many terms.
pub(crate) fn xor_cost(terms: usize) -> usize {
    match terms {
        0 | 1 => 0,
        2 | 3 => 1,
        4..=7 => 2,
        8 | 9 => 3,
        _ => terms.ilog2() as usize + 1,
    }
}
