//! Reads a Boolean circuit out of the constraints, and gives it to the sweep.
//!
//! 1. `wires` takes each wire that a constraint holds to 0 or 1 as a *free* bit. Every other wire is
//!    solved from those by one constraint. `cells` shows that many of them are bits too, and which
//!    gate gives each. All this holds whatever the free bits are.
//! 2. Each constraint that is left is replaced by *checks* on bits that say just the same: `lanes`
//!    makes XORs of a sum, and `listing` makes a table of a few constraints or of a lookup.
//! 3. `order` starts from the input bits. Each check must give the free bits that it adds exactly
//!    one value, or else be shown to hold already.
//!
//! So each input has one assignment, up to wires that nothing reads, and the sweep says whether its
//! outputs are the reference's.

mod cells;
mod cone;
mod lanes;
mod listing;
mod order;
mod ports;
mod ranges;
mod wires;

use std::rc::Rc;

use keyproof_gadgets::netlist::{Netlist, Word};
use keyproof_gadgets::signals;

use super::{Gap, System};
use crate::audit::form::Wire;
use crate::equivalence::sweep::{Node, Sweep};
use listing::Listings;
use order::Nodes;
use ranges::Function;
use wires::Wires;

/// The XOR of some bits and a constant.
struct Parity {
    bits: Vec<Wire>,
    flip: bool,
}

/// A bit that is a function of up to three parities.
struct Gate {
    output: Wire,
    operands: Vec<Parity>,
    truth: u8,
}

enum Check {
    /// The parity is 0.
    Even(Parity),
    /// The bits, XORed with `flips`, spell one of the sorted rows.
    Listed {
        bits: Vec<Wire>,
        flips: usize,
        rows: Rc<[usize]>,
    },
}

/// The first input of `reference` is the secret.
pub fn prove(system: &System, reference: &Netlist) -> Result<(), Gap> {
    let widths = |ports: &[Word]| -> Vec<usize> {
        let limbs = ports.iter().flat_map(|p| signals::limbs(p.bits().len()));
        limbs.map(|limb| limb.len()).collect()
    };
    let (input_widths, output_widths) = (widths(reference.inputs()), widths(reference.outputs()));
    let (secret, public) = (&system.secret, &system.public);
    if secret.len() != widths(&reference.inputs()[..1]).len()
        || secret.len() + public.len() != input_widths.len() + output_widths.len() + 1
    {
        return Err("the signals are not the statement's".into());
    }
    let (outputs, public) = public.split_at(output_widths.len());
    let (public, context) = (&public[..public.len() - 1], public[public.len() - 1]);

    let (mut wires, constraints, lookups) = Wires::solve(system, context)?;
    let (mut checks, mut listings) = (Vec::new(), Listings::default());
    for constraint in constraints {
        let constraint = wires.expand_constraint(constraint);
        let found = wires.lanes(&constraint).or_else(|| {
            let check = listings.of_constraint(&wires, &constraint)?;
            Some(vec![check])
        });
        checks.extend(found.ok_or_else(|| wires.fault_of(&constraint))?);
    }
    for lookup in lookups {
        let input = wires.expand(&lookup.input);
        let check = listings.of_lookup(&wires, &input, lookup.table);
        checks.push(check.ok_or("a lookup reads more than a few bits")?);
    }
    let inputs = wires.unpack(&[secret, public].concat(), &input_widths);
    let inputs = inputs.ok_or("an input signal is not shown to be a string of bits")?;
    let outputs = wires.unpack(outputs, &output_widths);
    let outputs = outputs.ok_or("an output signal is not shown to be a string of bits")?;
    if !wires.are_carries_private() {
        return Err("a carry of a sum is read elsewhere".into());
    }

    let mut sweep = Sweep::new(reference).ok_or("the reference is not made of small tables")?;
    let atoms = sweep.inputs().concat();
    let mut nodes = Nodes::new(&wires, &mut sweep);
    for (input, atom) in inputs.iter().zip(atoms) {
        if !nodes.start(input, atom) {
            return Err("the input bits are not all free".into());
        }
    }
    let unmet = nodes.follow(&checks);
    let results: Vec<Node> = outputs.iter().map(|bit| nodes.of(bit)).collect();
    match sweep.mismatch(&results) {
        Some(gap) if !ports::agree_on_every_input(&inputs, &outputs, reference) => Err(gap),
        _ if unmet > 0 => Err(format!("{unmet} checks do not follow from the others")),
        _ => Ok(()),
    }
}
