//! Each gadget against every set of probes, and then with faults planted.

use super::probing::{Notion, Probe, attack};
use crate::masking::gadget::{Gadget, Operation};
use crate::masking::program::{Action, Place, Program};

const SHARES: [usize; 3] = [2, 3, 4];

/// One step on the inputs, with a refresh of its last operand or without.
fn alone(action: Action, operands: &[Place], refresh: bool, shares: usize) -> Gadget {
    let mut program = Program {
        inputs: 1 + usize::from(operands.contains(&Place::In(1))),
        outputs: 1,
        steps: Vec::new(),
    };
    let mut operands = operands.to_vec();
    if let Some(last) = operands.last_mut().filter(|_| refresh) {
        *last = program.push(Action::Refresh, vec![*last], Place::Work(0));
    }
    program.push(action, operands, Place::Out(0));
    program.unrolled(shares)
}

#[test]
fn the_and_and_the_refresh_are_sni() {
    for shares in SHARES {
        assert_eq!(attack(&Gadget::and(shares), Notion::Sni), None);
        assert_eq!(attack(&Gadget::refresh(shares), Notion::Sni), None);
    }
}

#[test]
fn sums_keep_to_their_index_and_are_not_sni() {
    let terms = [Place::In(0), Place::One, Place::In(1), Place::In(0)];
    for shares in SHARES {
        for count in 0..=terms.len() {
            let sum = alone(Action::Sum, &terms[..count], false, shares);
            assert_eq!(attack(&sum, Notion::Pini), None);
            let on_result = (count > 0).then(|| vec![Probe::Results(0)]);
            assert_eq!(attack(&sum, Notion::Sni), on_result);
        }
    }
}

#[test]
fn a_missing_refresh_is_found() {
    let (same, different) = ([Place::In(0); 2], [Place::In(0), Place::In(1)]);
    for shares in SHARES {
        assert!(attack(&alone(Action::And, &same, false, shares), Notion::Ni).is_some());
        assert!(attack(&alone(Action::And, &different, false, shares), Notion::Pini).is_some());
    }
}

#[test]
fn the_refreshed_and_is_pini() {
    let (same, different) = ([Place::In(0); 2], [Place::In(0), Place::In(1)]);
    for shares in SHARES {
        for operands in [same, different] {
            let refreshed = alone(Action::And, &operands, true, shares);
            assert_eq!(attack(&refreshed, Notion::Pini), None);
        }
    }
}

/// The gadget with every use of one word turned into a use of another.
fn rewired(gadget: &Gadget, from: usize, to: usize) -> Gadget {
    let mut faulty = gadget.clone();
    for operation in &mut faulty.operations {
        if let Operation::Xor(a, b) | Operation::And(a, b) = operation {
            for word in [a, b].into_iter().filter(|word| **word == from) {
                *word = to;
            }
        }
    }
    faulty
}

fn random_words(gadget: &Gadget) -> Vec<usize> {
    let numbered = (gadget.operands * gadget.shares..).zip(&gadget.operations);
    let random = numbered.filter(|(_, operation)| **operation == Operation::Random);
    random.map(|(word, _)| word).collect()
}

#[test]
fn a_random_word_reused_in_a_gadget_is_found() {
    // Two shares take one word a gadget, so the next test has that case.
    for shares in [3, 4] {
        for gadget in [Gadget::and(shares), Gadget::refresh(shares)] {
            let words = random_words(&gadget);
            let faulty = rewired(&gadget, words[1], words[0]);
            assert!(attack(&faulty, Notion::Sni).is_some());
        }
    }
}

#[test]
fn a_random_word_reused_from_the_refresh_is_found() {
    let square = alone(Action::And, &[Place::In(0); 2], true, 2);
    let words = random_words(&square);
    assert!(attack(&rewired(&square, words[1], words[0]), Notion::Ni).is_some());
}

#[test]
fn cross_products_added_before_the_random_word_are_found() {
    let mut faulty = Gadget::and(2);
    let (a, b) = (faulty.operand(0), faulty.operand(1));
    let products = [(0, 1), (1, 0)].map(|(i, j)| faulty.push(Operation::And(a[i], b[j])));
    let sum = faulty.push(Operation::Xor(products[0], products[1]));
    assert_eq!(attack(&faulty, Notion::Ni), Some(vec![Probe::Word(sum)]));
}

#[test]
fn the_cheap_refresh_is_ni_but_not_sni() {
    for shares in [3, 4] {
        let mut cheap = Gadget::new(1, shares);
        let mut c = cheap.operand(0);
        for i in 1..shares {
            let random = cheap.push(Operation::Random);
            c[0] = cheap.push(Operation::Xor(c[0], random));
            c[i] = cheap.push(Operation::Xor(c[i], random));
        }
        cheap.results = c;
        assert_eq!(attack(&cheap, Notion::Ni), None);
        assert!(attack(&cheap, Notion::Sni).is_some());
    }
}
