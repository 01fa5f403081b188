//! Turns trees of two-input XORs into long ones.
//!
//! A partial sum that several XORs share may be worth its wire (a column parity, a round key) or
//! not (the inside of a matrix product). Three rules are tried, and the cheapest result is kept.

use crate::Error;
use crate::boolean::renamed;
use crate::lowering::plan::{Plan, Style, xor_cost};
use crate::netlist::{Bit, Gate, Netlist, Word};

/// How a bit is used.
#[derive(Clone, Default)]
struct Usage {
    readers: usize,
    /// A table or an output reads it.
    needs_wire: bool,
    /// The first and the last layer of tables whose inputs it is summed into.
    layers: Option<(u32, u32)>,
}

pub(super) fn cheapest(source: &Netlist) -> Result<Netlist, Error> {
    let usage = usage(source);
    let rules: [fn(&Usage) -> bool; 3] = [
        |usage| usage.readers > 1,
        |usage| usage.readers > 1 && usage.layers.is_some_and(|(first, last)| first < last),
        |_| false,
    ];
    let mut candidates: Vec<Netlist> = rules
        .iter()
        .filter_map(|&keep| flatten(source, &usage, keep))
        .collect();
    // Planning is slow on a poor candidate, and cannot halve its cost.
    let least = candidates.iter().map(cost).min().unwrap_or(0);
    candidates.retain(|candidate| cost(candidate) <= 2 * least);
    let planned = |net: &Netlist| {
        Plan::new(net, Style::FewestConstraints, 1).map_or(usize::MAX, |plan| cost(&plan.netlist))
    };
    let best = candidates.into_iter().min_by_key(planned);
    best.ok_or_else(|| Error::TooLarge("its XOR trees have too many terms".into()))
}

fn cost(netlist: &Netlist) -> usize {
    let costs = netlist.nodes.iter().map(|node| match &node.gate {
        Gate::Xor(terms) => xor_cost(terms.len()),
        _ => 0,
    });
    costs.sum()
}

/// Only live gates count as readers, so a dead bit has none.
fn usage(source: &Netlist) -> Vec<Usage> {
    let mut layers = vec![0; source.bit_count];
    for node in &source.nodes {
        let latest = node
            .gate
            .bit_operands()
            .map(|bit| layers[bit.index()])
            .max();
        layers[node.bits.clone()]
            .fill(latest.unwrap_or(0) + u32::from(matches!(node.gate, Gate::Table(..))));
    }
    let mut usage = vec![Usage::default(); source.bit_count];
    for bit in source.outputs.iter().flat_map(Word::bits) {
        usage[bit.index()].readers += 1;
        usage[bit.index()].needs_wire = true;
    }
    for node in source.nodes.iter().rev() {
        if usage[node.bits.clone()].iter().all(|bit| bit.readers == 0) {
            continue;
        }
        let (own, layer) = (usage[node.bits.start].clone(), layers[node.bits.start]);
        let (first, last) = own
            .layers
            .filter(|_| !own.needs_wire)
            .unwrap_or((layer, layer));
        for bit in node.gate.bit_operands() {
            let operand = &mut usage[bit.index()];
            operand.readers += 1;
            operand.needs_wire |= matches!(node.gate, Gate::Table(..));
            let (low, high) = operand.layers.unwrap_or((first, last));
            operand.layers = Some((low.min(first), high.max(last)));
        }
    }
    usage
}

fn flatten(source: &Netlist, usage: &[Usage], keep: fn(&Usage) -> bool) -> Option<Netlist> {
    let mut target = source.with_same_inputs();
    // A bit is its entry in `wires`, which may be a constant, plus any terms that are pending.
    let mut wires: Vec<Bit> = (0..source.bit_count).map(Bit::at).collect();
    let mut pending: Vec<Vec<Bit>> = vec![Vec::new(); source.bit_count];
    let mut reads_left: Vec<usize> = usage.iter().map(|bit| bit.readers).collect();
    let mut work = 0;
    let live = source
        .nodes
        .iter()
        .filter(|node| usage[node.bits.clone()].iter().any(|bit| bit.readers > 0));
    for node in live {
        let operands: Vec<Bit> = node
            .gate
            .bit_operands()
            .map(|bit| renamed(&wires, bit))
            .collect();
        if let Gate::Table(table, _) = &node.gate {
            let outputs = target.step(node.label.step).lookup(table, &operands);
            wires[node.bits.clone()].copy_from_slice(&outputs);
            continue;
        }
        let (mut terms, mut constant) = (Vec::new(), Bit::ZERO);
        for (bit, wire) in node.gate.bit_operands().zip(operands) {
            constant = constant.flip_if(wire.is_negated());
            terms.extend((wire.index() != 0).then(|| Bit::at(wire.index())));
            terms.extend(&pending[bit.index()]);
            reads_left[bit.index()] -= 1;
            if reads_left[bit.index()] == 0 {
                pending[bit.index()] = Vec::new();
            }
        }
        work += terms.len();
        if work > source.tuning.import.max_work {
            return None;
        }
        // A stable sort merges the sorted runs in one pass.
        terms.sort();
        let odd = terms.chunk_by(Bit::eq).filter(|run| run.len() % 2 == 1);
        let (terms, own): (Vec<Bit>, _) = (odd.map(|run| run[0]).collect(), node.bits.start);
        if usage[own].needs_wire
            || keep(&usage[own])
            || terms.len() > source.tuning.import.max_terms
        {
            wires[own] = target.step("XOR").xor(terms.into_iter().chain([constant]));
        } else {
            (wires[own], pending[own]) = (constant, terms);
        }
    }
    for word in &source.outputs {
        target.output(Word::Bits(
            word.bits()
                .iter()
                .map(|&bit| renamed(&wires, bit))
                .collect(),
        ));
    }
    Some(target)
}
