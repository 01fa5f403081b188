//! Whole programs: the composition check against exhaustive probing, and the lowering against both.

use keyproof_ciphers::lightweight::present;
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::netlist::{Bit, Table};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::probing::{Notion, attack};
use crate::masking::program::{Action, Place, Program};
use crate::masking::{Error, MaskedSbox, composition};

fn present() -> (Table, Program) {
    let table = Table::new(present::SBOX, 4).unwrap();
    let program = Program::new(&table.circuit().unwrap());
    (table, program)
}

#[test]
fn a_whole_sbox_is_pini_and_each_missing_refresh_is_refused() {
    let (table, program) = present();
    assert_eq!(attack(&program.unrolled(2), Notion::Pini), None);
    let refreshes: Vec<usize> = (0..program.steps.len())
        .filter(|&step| program.steps[step].action == Action::Refresh)
        .collect();
    assert_eq!(refreshes.len(), 4);
    for step in refreshes {
        let mut faulty = program.clone();
        faulty.steps[step].action = Action::Sum;
        let refusal = MaskedSbox::checked(&table, faulty, 2).err();
        assert_eq!(refusal, Some(Error::SharedSource(step + 1)));
    }
}

#[test]
fn a_program_for_another_table_is_refused() {
    let mut entries = present::SBOX;
    entries[13] ^= 8;
    let other = Table::new(entries, 4).unwrap();
    let refusal = MaskedSbox::checked(&other, present().1, 3).err();
    assert_eq!(refusal, Some(Error::Differs(13)));
}

/// Refreshing a value does not help when both operands then take it, or when a sum cancels
/// the fresh sharing.
#[test]
fn misplaced_refreshes_are_refused_and_do_leak() {
    let (x, y, fresh, mixed) = (Place::In(0), Place::In(1), Place::Work(0), Place::Work(1));
    for (terms, other) in [(vec![fresh, y], fresh), (vec![fresh, y, fresh], x)] {
        let mut program = Program {
            inputs: 2,
            outputs: 1,
            steps: Vec::new(),
        };
        program.push(Action::Refresh, vec![x], fresh);
        program.push(Action::Sum, terms, mixed);
        program.push(Action::And, vec![mixed, other], Place::Out(0));
        assert_eq!(composition::check(&program), Err(2));
        assert!(attack(&program.unrolled(3), Notion::Pini).is_some());
    }
}

/// Steps of any kind on any earlier places, which they may overwrite.
fn random_program(gadgets: usize, random: &mut ChaCha8Rng) -> Program {
    let mut program = Program {
        inputs: 2,
        outputs: 2,
        steps: Vec::new(),
    };
    let mut places = vec![Place::One, Place::In(0), Place::In(1)];
    while program.steps.len() - program.count(Action::Sum) < gadgets {
        let kinds = [(Action::Sum, 2), (Action::Refresh, 1), (Action::And, 2)];
        let (action, count) = *kinds.choose(random).unwrap();
        let operands = (0..count)
            .map(|_| *places.choose(random).unwrap())
            .collect();
        places.push(program.push(action, operands, Place::Work(random.gen_range(0..4))));
    }
    for (output, &place) in places.iter().rev().take(2).enumerate() {
        program.push(Action::Sum, vec![place], Place::Out(output));
    }
    program
}

#[test]
fn whatever_meets_the_condition_is_pini() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (shares, gadgets, trials) in [(2, 5, 400), (3, 3, 80)] {
        let (mut accepted, mut leaking) = (0, 0);
        for _ in 0..trials {
            let program = random_program(gadgets, &mut random);
            let found = attack(&program.unrolled(shares), Notion::Pini);
            if composition::check(&program).is_ok() {
                assert_eq!(found, None, "{program:?}");
                accepted += usize::from(program.count(Action::And) > 0);
            } else {
                leaking += usize::from(found.is_some());
            }
        }
        assert!(accepted > trials / 10 && leaking > trials / 10);
    }
}

#[test]
fn only_factors_with_a_common_source_are_refreshed() {
    let mut circuit = Circuit::new(&[3]);
    let x = circuit.input(0);
    let p = circuit.and(x[0], x[1]);
    let q = circuit.and(!p, !x[2]);
    let (left, right) = (circuit.xor(p, x[0]), circuit.xor(p, q));
    let r = circuit.and(left, right);
    circuit.output(vec![r, q, Bit::ONE]);
    let program = Program::new(&circuit);
    let actions = program.steps.iter().map(|step| step.action);
    let gadgets: Vec<Action> = actions.filter(|&action| action != Action::Sum).collect();
    let (and, refresh) = (Action::And, Action::Refresh);
    assert_eq!(gadgets, [refresh, and, and, refresh, and]);
    assert_eq!(composition::check(&program), Ok(()));
    assert_eq!(attack(&program.unrolled(2), Notion::Pini), None);
}

#[test]
fn random_circuits_are_masked_at_any_number_of_shares() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for shares in 2..=20 {
        let inputs = random.gen_range(1..=8);
        let mut circuit = Circuit::new(&[inputs]);
        let mut bits = circuit.input(0);
        for _ in 0..24 {
            let [a, b] =
                [(); 2].map(|()| bits.choose(&mut random).unwrap().flip_if(random.r#gen()));
            bits.push(match random.gen_ratio(1, 3) {
                true => circuit.and(a, b),
                false => circuit.xor(a, b),
            });
        }
        circuit.output(bits.split_off(bits.len() - 5));
        let entry = |x: u64| {
            let value = &circuit.evaluate(&[x.into()]).unwrap()[0];
            (0..5).map(|i| u16::from(value.bit(i)) << i).sum::<u16>()
        };
        let table = Table::new((0..1 << inputs).map(entry), 5).unwrap();
        let masked = MaskedSbox::new(&table, &circuit, shares).unwrap();
        assert_eq!(masked.ands(), circuit.ands());
        let gadgets = masked.ands() + masked.refreshes();
        assert_eq!(masked.random_words(), gadgets * shares * (shares - 1) / 2);
    }
}
