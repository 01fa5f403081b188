//! Miters: functions that are true where two others differ.

use std::collections::HashMap;

use keyproof_gadgets::hdl::{Aig, Literal, Node};

pub fn differ(aig: &mut Aig, left: &[Literal], right: &[Literal]) -> Literal {
    assert_eq!(left.len(), right.len(), "widths are checked beforehand");
    let differences: Vec<_> = left
        .iter()
        .zip(right)
        .map(|(&a, &b)| aig.xor(a, b))
        .collect();
    aig.any(differences)
}

/// Adds these functions again, with the first of each pair replaced by the second wherever it is met.
pub fn substituted(aig: &mut Aig, roots: &[Literal], pairs: &[(Literal, Literal)]) -> Vec<Literal> {
    let varying = pairs.iter().filter(|(old, _)| old.constant().is_none());
    let mut new: HashMap<_, _> = varying
        .map(|&(old, new)| (old.node(), new.flip_if(old.is_negated())))
        .collect();
    let at = |new: &HashMap<usize, Literal>, bit: Literal| {
        new.get(&bit.node())
            .map_or(bit, |one| one.flip_if(bit.is_negated()))
    };
    for index in aig.cone(roots) {
        let (node, operands) = (aig.node(index), aig.node(index).operands());
        let [a, b, c] = operands.map(|bit| at(&new, bit));
        if [a, b, c] != operands {
            new.entry(index).or_insert_with(|| match node {
                Node::And(..) => aig.and(a, b),
                Node::Xor(..) => aig.xor(a, b),
                _ => aig.select(a, b, c),
            });
        }
    }
    roots.iter().map(|&root| at(&new, root)).collect()
}
