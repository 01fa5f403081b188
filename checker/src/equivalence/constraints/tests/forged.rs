//! Faults that are aimed at one step of the argument. Most leave every honest witness valid, or all
//! but one in a great many, so that sampling cannot see them.

use keyproof_ciphers::Field;

use super::{Subject, prove};
use crate::audit::field::ZERO;
use crate::audit::form::{Constraint, Form, Wire};
use crate::equivalence::constraints::System;
use crate::equivalence::constraints::halo2::{self, Column, Expression};

const LOWMC: &str = "lowmc-48-40-9-2";

#[track_caller]
fn assert_gap(outcome: Result<(), String>, words: &str) {
    let gap = outcome.unwrap_err();
    assert!(gap.contains(words), "{words:?} is not in: {gap}");
}

/// The bits of the key.
fn key_bits(system: &System) -> Vec<Wire> {
    let key = system.secret[0];
    let mut all = system.constraints.iter().map(Constraint::wires);
    let mut bits = all.find(|wires| wires.contains(&key)).unwrap();
    bits.retain(|&wire| wire != key);
    bits
}

/// Adds a wire that holds the product of some others.
fn product(system: &mut System, wires: &[Wire]) -> Wire {
    wires[1..].iter().fold(wires[0], |product, &factor| {
        let forms = [product, factor, system.wires].map(|wire| Form::wire(&system.field, wire));
        system.constraints.push(Constraint(forms));
        system.wires += 1;
        system.wires - 1
    })
}

fn hold_to_zero(system: &mut System, wire: Wire) {
    let form = Form::wire(&system.field, wire);
    system.constraints.push(Constraint::linear(form));
}

/// The wires that only a packed sum and their own Boolean constraint name.
fn carries(subject: &Subject, system: &System) -> Vec<Wire> {
    let mut all = 0..system.constraints.len();
    let sum = all.find(|&i| subject.r1cs.name(i).ends_with("packed sums"));
    let members: Vec<_> = system.constraints.iter().map(Constraint::wires).collect();
    let uses = |wire| members.iter().filter(|wires| wires.contains(wire)).count();
    let wires = members[sum.unwrap()].iter();
    wires.filter(|wire| uses(wire) == 2).copied().collect()
}

#[test]
fn a_circuit_that_refuses_one_key_or_context_is_not_complete() {
    let subject = Subject::new(LOWMC);
    let mut system = subject.matrices();
    let bits = key_bits(&system);
    let trigger = product(&mut system, &bits);
    hold_to_zero(&mut system, trigger);
    assert_gap(subject.prove(system), "do not follow from the others");

    for subject in [subject, Subject::new("mimc5-pallas")] {
        let mut system = subject.matrices();
        let context = *system.public.last().unwrap();
        hold_to_zero(&mut system, context);
        assert!(subject.prove(system).is_err());
    }
}

#[test]
fn a_product_by_a_wire_that_is_constant_still_counts() {
    let subject = Subject::new(LOWMC);
    let mut system = subject.matrices();
    let field = &system.field;
    let [two, bit] = [system.wires, key_bits(&system)[0]].map(|wire| Form::wire(field, wire));
    let definition = Form::constant(field.decode(&[2]).unwrap());
    let definition = definition.plus(field, field.neg(field.one), &two);
    let refusal = Constraint([two, bit, Form::constant(ZERO)]);
    system
        .constraints
        .extend([Constraint::linear(definition), refusal]);
    system.wires += 1;
    assert!(subject.prove(system).is_err());
}

#[test]
fn a_sound_circuit_of_another_cipher_is_not_proved() {
    for (ours, other) in [(LOWMC, "lowmc-48-40-9-3"), ("speedy-2-192", "speedy-1-192")] {
        let (ours, other) = (Subject::new(ours), Subject::new(other));
        assert_gap(ours.prove(other.matrices()), "output bits match");
        assert_gap(ours.prove_plonkish(&other.plonkish), "output bits match");
    }
}

#[test]
fn a_circuit_over_another_field_is_not_proved() {
    let subject = Subject::new(LOWMC);
    let outcome = prove(subject.matrices(), &subject.statement, Field::Bn254);
    assert_gap(outcome.unwrap(), "another field");
}

#[test]
fn an_output_that_is_wrong_for_one_key_is_not_proved() {
    let subject = Subject::new(LOWMC);
    let mut system = subject.matrices();
    let bits = key_bits(&system);
    let trigger = product(&mut system, &bits);
    let (field, output) = (&system.field, system.public[0]);
    let mut forms = system.constraints.iter_mut().map(|c| &mut c.0[2]);
    let form = forms.find(|form| form.coefficient(output) != ZERO).unwrap();
    *form = form.plus(field, field.one, &Form::wire(field, trigger));
    assert_gap(subject.prove(system), "an output signal");
}

#[test]
fn a_carry_must_be_a_bit_and_be_free() {
    let subject = Subject::new(LOWMC);
    let carry = carries(&subject, &subject.matrices())[0];
    let mut system = subject.matrices();
    system.constraints.retain(|c| c.wires() != [carry]);
    assert!(subject.prove(system).is_err());

    let mut system = subject.matrices();
    hold_to_zero(&mut system, carry);
    assert!(subject.prove(system).is_err());
}

#[test]
fn a_lane_must_have_room_for_its_largest_sum() {
    let subject = Subject::new(LOWMC);
    let mut system = subject.matrices();
    let top = *carries(&subject, &system).last().unwrap();
    for form in system.constraints.iter_mut().flat_map(|c| &mut c.0) {
        *form = form.keeping(|wire| wire != top);
    }
    assert_gap(subject.prove(system), "lanes that cannot overflow");
}

#[test]
fn more_carries_must_not_reach_the_modulus() {
    let subject = Subject::new(LOWMC);
    let mut system = subject.matrices();
    let top = *carries(&subject, &system).last().unwrap();
    let field = &system.field;
    let mut sums = system.constraints.iter();
    let sum = sums.position(|c| c.0[2].coefficient(top) != ZERO).unwrap();
    let mut weight = system.constraints[sum].0[2].coefficient(top);
    // After ten more doublings the carries can add up to the modulus.
    assert!(field.signed(weight).bits() > 245);
    for wire in system.wires..system.wires + 10 {
        weight = field.add(weight, weight);
        system.constraints[sum].0[2].terms.push((wire, weight));
        let forms = [(); 3].map(|()| Form::wire(field, wire));
        system.constraints.push(Constraint(forms));
    }
    system.wires += 10;
    assert_gap(subject.prove(system), "lanes that cannot overflow");
}

#[test]
fn a_table_with_one_more_pair_is_not_sound() {
    let subject = Subject::new(LOWMC);
    let (field, mut circuit) = (halo2::field(), subject.plonkish.clone());
    let Some([_, Expression::Query(Column::Fixed(table), _)]) = circuit.lookups.last() else {
        panic!("the last lookup is the S-box's");
    };
    // Row 1 has the entry of 0, and row 20 is padding. The output starts at weight 8.
    let table = &mut circuit.fixed[*table];
    table[20] = field.add(table[1], field.decode(&[8]).unwrap());
    assert_gap(subject.prove_plonkish(&circuit), "S-box 1 of lowmc");
}

#[test]
fn a_gate_may_not_read_the_blinding_rows() {
    let subject = Subject::new(LOWMC);
    let mut circuit = subject.plonkish.clone();
    // The first fixed column switches on the running sums.
    circuit.fixed[0][circuit.usable_rows - 1] = halo2::field().one;
    assert_gap(subject.prove_plonkish(&circuit), "blinding");
}

#[test]
fn order_repeats_and_implied_constraints_change_nothing() {
    for cipher in [LOWMC, "mimc5-pallas"] {
        let subject = Subject::new(cipher);
        let mut system = subject.matrices();
        system.constraints.reverse();
        system.constraints.extend_from_within(..1);
        assert_eq!(subject.prove(system), Ok(()), "{cipher}");
    }
}
