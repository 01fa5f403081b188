//! Trades terms between short XORs. An XOR's cost rises in steps, so a term can be free in one
//! place and cost a constraint in another.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::xor_cost;
use crate::netlist::{Bit, Gate, Netlist};

/// The longest XOR that costs one constraint.
const CHEAPEST: usize = 3;

/// The terms of a node, if it is an XOR.
pub(super) fn terms(netlist: &Netlist, node: usize) -> &[Bit] {
    match &netlist.nodes[node].gate {
        Gate::Xor(terms) => terms,
        _ => &[],
    }
}

/// Toggles `bits` in the sorted list `terms`.
pub(super) fn toggled(terms: &[Bit], bits: impl IntoIterator<Item = Bit>) -> Vec<Bit> {
    let mut terms = terms.to_vec();
    for bit in bits {
        match terms.binary_search(&bit) {
            Ok(position) => _ = terms.remove(position),
            Err(position) => terms.insert(position, bit),
        }
    }
    terms
}

/// Removes each XOR whose readers are XORs that can all take its terms and still cost one
/// constraint.
pub(super) fn absorb_short_xors(netlist: &mut Netlist) {
    let mut readers = vec![Some(Vec::new()); netlist.bit_count];
    for bit in netlist.outputs.iter().flat_map(|word| word.bits()) {
        readers[bit.index()] = None;
    }
    for (position, node) in netlist.nodes.iter().enumerate() {
        let short = matches!(&node.gate, Gate::Xor(terms) if terms.len() <= CHEAPEST);
        for bit in node.gate.bit_operands() {
            match &mut readers[bit.index()] {
                Some(readers) if short => readers.push(position),
                other => *other = None,
            }
        }
    }
    // Going forwards, a node's terms are final when it is reached and its readers are still whole.
    let mut absorbed = vec![false; netlist.nodes.len()];
    for (position, absorbed) in absorbed.iter_mut().enumerate() {
        let (own, wire) = (terms(netlist, position), netlist.nodes[position].bits.start);
        let Some(Some(readers)) = readers.get(wire).filter(|_| !own.is_empty()) else {
            continue;
        };
        let substitute = |&reader: &usize| {
            toggled(
                terms(netlist, reader),
                own.iter().copied().chain([Bit::at(wire)]),
            )
        };
        let rewritten: Vec<Vec<Bit>> = readers.iter().map(substitute).collect();
        if rewritten
            .iter()
            .all(|terms| (2..=CHEAPEST).contains(&terms.len()))
        {
            for (&reader, terms) in readers.iter().zip(rewritten) {
                netlist.nodes[reader].gate = Gate::Xor(terms);
            }
            *absorbed = true;
        }
    }
    let mut absorbed = absorbed.into_iter();
    netlist.nodes.retain(|_| absorbed.next() == Some(false));
}

/// Gives a pair or triple of terms its own wire wherever that saves more than the wire costs,
/// taking the largest savings first.
pub(super) fn share_common_terms(netlist: &mut Netlist) {
    let mut holders: BTreeMap<[Bit; 3], Vec<usize>> = BTreeMap::new();
    for node in 0..netlist.nodes.len() {
        let terms = terms(netlist, node);
        if terms.len() > netlist.tuning.longest_shared_xor {
            continue;
        }
        let pairs_save = saving(terms.len(), 2) > 0;
        let triples_save = !pairs_save && saving(terms.len(), 3) > 0;
        for (i, &a) in terms.iter().enumerate() {
            for (j, &b) in terms.iter().enumerate().skip(i + 1) {
                let pair = pairs_save.then_some(&Bit::ZERO).into_iter();
                for &c in pair.chain(terms[j + 1..].iter().filter(|_| triples_save)) {
                    holders.entry([a, b, c]).or_default().push(node);
                }
            }
        }
    }
    let common = holders.iter().filter(|(_, nodes)| nodes.len() > 1);
    // Among equal savings, first serve the XORs that have the fewest other chances.
    let mut chances = vec![0; netlist.nodes.len()];
    for (_, nodes) in common.clone() {
        nodes
            .iter()
            .for_each(|&node| chances[node] += nodes.len() - 1);
    }
    let rank = |nodes: &[usize], set| {
        (
            nodes.len(),
            Reverse((nodes.iter().map(|&node| chances[node]).sum::<usize>(), set)),
        )
    };
    let mut queue: BinaryHeap<_> = common.map(|(set, nodes)| rank(nodes, set)).collect();
    let old_count = netlist.nodes.len();
    let mut first_users = Vec::new();
    while let Some((promised, Reverse((_, key)))) = queue.pop() {
        let set: Vec<Bit> = key
            .iter()
            .copied()
            .filter(|&bit| bit != Bit::ZERO)
            .collect();
        let gains = |&node: &usize| {
            let terms = terms(netlist, node);
            saving(terms.len(), set.len()) > 0 && set.iter().all(|bit| terms.contains(bit))
        };
        let users: Vec<usize> = holders[key].iter().copied().filter(gains).collect();
        if users.len() == promised {
            netlist.label = netlist.nodes[users[0]].label.clone();
            let wire = netlist.xor(set.iter().copied());
            for &user in &users {
                let terms = toggled(terms(netlist, user), set.iter().copied().chain([wire]));
                netlist.nodes[user].gate = Gate::Xor(terms);
            }
            first_users.push(users[0]);
        } else if users.len() > 1 {
            queue.push(rank(&users, key));
        }
    }
    // Each new node goes just before its first user.
    let places = (0..old_count)
        .map(|n| 2 * n + 1)
        .chain(first_users.iter().map(|n| 2 * n));
    let mut placed: Vec<_> = places.zip(std::mem::take(&mut netlist.nodes)).collect();
    placed.sort_by_key(|(place, _)| *place);
    netlist.nodes = placed.into_iter().map(|(_, node)| node).collect();
}

/// What an XOR of `terms` saves when `shared` of them become one, and at least two remain.
fn saving(terms: usize, shared: usize) -> usize {
    match terms > shared {
        true => xor_cost(terms) - xor_cost(terms - shared + 1),
        false => 0,
    }
}
