//! Random faults in the matrices, and in the gates, tables and copies.
//!
//! A fault is a changed coefficient, wire, table row or copy, or a dropped constraint or gate. None
//! may be proved. The few further changes that are proved, such as a constraint multiplied by two,
//! are shown to leave the equations tied to the output as they were.

use std::cell::LazyCell;

use rand::seq::{IteratorRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Subject;
use crate::audit::field::{Field, ZERO};
use crate::audit::form::{Constraint, Form};
use crate::equivalence::constraints::halo2::{self, Column, Description, Expression};
use crate::equivalence::constraints::system::{System, gathered};

const R1CS_KINDS: usize = 4;
const PLONKISH_KINDS: usize = 6;

/// Leaves alone the context's square, on which the relation does not depend.
fn plant_in_matrices(system: &mut System, kind: usize, random: &mut ChaCha8Rng) -> String {
    let (field, context) = (&system.field, *system.public.last().unwrap());
    let matters = |&index: &usize| !system.constraints[index].wires().contains(&context);
    let index = (0..system.constraints.len()).filter(matters);
    let index = index.choose(random).unwrap();
    let Constraint(forms) = &mut system.constraints[index];
    let form = forms.iter_mut().filter(|form| !form.terms.is_empty());
    let form = form.choose(random).unwrap();
    let term = random.gen_range(0..form.terms.len());
    let what = match kind {
        0 => {
            form.terms[term].1 = field.add(form.terms[term].1, field.one);
            "a coefficient"
        }
        1 => {
            form.constant = field.add(form.constant, field.one);
            "a constant"
        }
        2 => {
            let others = (1..system.wires).filter(|&wire| wire != form.terms[term].0);
            form.terms[term].0 = others.choose(random).unwrap();
            "a wire"
        }
        _ => {
            system.constraints.remove(index);
            return format!("constraint {index} dropped");
        }
    };
    *form = gathered(field, form.constant, form.terms.clone());
    format!("{what} of constraint {index}")
}

/// The fixed column that a lookup's table is.
fn table_column(table: &Expression) -> usize {
    match table {
        Expression::Query(Column::Fixed(column), 0) => *column,
        other => panic!("{other:?}"),
    }
}

fn plant_in_gates(circuit: &mut Description, kind: usize, random: &mut ChaCha8Rng) -> String {
    let field = &halo2::field();
    let tables: Vec<usize> = circuit
        .lookups
        .iter()
        .map(|l| table_column(&l[1]))
        .collect();
    let cells = (0..circuit.fixed.len()).flat_map(|c| (0..circuit.rows).map(move |row| (c, row)));
    let cells = cells.filter(|&(column, row)| circuit.fixed[column][row] != ZERO);
    match kind {
        0..=2 => {
            let in_table = kind == 2 && !tables.is_empty();
            let cells = cells.filter(|(column, _)| tables.contains(column) == in_table);
            let (column, row) = cells.choose(random).unwrap();
            let cell = &mut circuit.fixed[column][row];
            // Adding to a switch would only scale its gate.
            *cell = match kind == 0 || *cell == field.one {
                true => ZERO,
                false => field.add(*cell, field.one),
            };
            format!("fixed column {column}, row {row}")
        }
        3 => {
            let gate = random.gen_range(0..circuit.gates.len());
            circuit.gates.remove(gate);
            format!("gate {gate} dropped")
        }
        4 => {
            let copy = random.gen_range(0..circuit.copies.len());
            format!("{:?} dropped", circuit.copies.remove(copy))
        }
        _ => {
            let [_, other] = *circuit.copies.choose(random).unwrap();
            let copy = circuit.copies.choose_mut(random).unwrap();
            copy[1] = other;
            format!("{copy:?} misplaced")
        }
    }
}

/// A constraint as text, with each factor scaled to start with 1.
fn scaled(field: &Field, Constraint([a, b, c]): &Constraint) -> String {
    let scale = |form: &Form| form.terms.first().map(|term| field.invert(term.1));
    let forms = match scale(a).zip(scale(b)) {
        Some((x, y)) => [(a, x), (b, y), (c, field.mul(x, y))],
        None => [a, b, c].map(|form| (form, scale(c).unwrap_or(field.one))),
    };
    format!("{:?}", forms.map(|(form, by)| form.times(field, by)))
}

/// Drops each constraint that only gives a value to a wire which nothing else names.
fn drop_unread(system: &mut System) {
    let mut uses = vec![0; system.wires];
    let forms = system.constraints.iter().flat_map(|c| &c.0);
    let forms = forms.chain(system.lookups.iter().map(|lookup| &lookup.input));
    let signals = system.public.iter().chain(&system.secret).copied();
    for wire in forms.flat_map(Form::wires).chain(signals) {
        uses[wire] += 1;
    }
    let is_read = |constraint: &Constraint| constraint.0[2].wires().all(|wire| uses[wire] > 1);
    system.constraints.retain(is_read);
}

/// The constraints and lookups that are tied to the output, as text, with each wire named by the
/// first of its copies. Two circuits that agree on this differ only where the output cannot tell.
fn around_output(system: System) -> Vec<String> {
    let mut system = system.without_copies();
    drop_unread(&mut system);
    let constraints = system.constraints.iter();
    let mut items: Vec<_> = constraints
        .map(|c| (c.wires(), scaled(&system.field, c)))
        .collect();
    for lookup in &system.lookups {
        let text = format!("{:?}{}", lookup.input, lookup.table);
        items.push((lookup.input.wires().collect(), text));
    }
    let mut is_tied = vec![false; system.wires];
    is_tied[system.public[0]] = true;
    let mut found = vec![format!(
        "{:?}",
        (&system.tables, &system.public, &system.secret)
    )];
    loop {
        let before = items.len();
        items.retain(|(wires, text)| {
            let joins = wires.is_empty() || wires.iter().any(|&wire| is_tied[wire]);
            if joins {
                wires.iter().for_each(|&wire| is_tied[wire] = true);
                found.push(text.clone());
            }
            !joins
        });
        items.reverse();
        if items.len() == before {
            found.sort_unstable();
            found.dedup();
            return found;
        }
    }
}

/// Plants faults until `count` are refused. One that is proved must have changed nothing.
fn plant(cipher: &str, count: usize) {
    let subject = Subject::new(cipher);
    assert_eq!(subject.prove(subject.matrices()), Ok(()));
    assert_eq!(subject.prove_plonkish(&subject.plonkish), Ok(()));
    let matrices = LazyCell::new(|| around_output(subject.matrices()));
    let gates = LazyCell::new(|| around_output(subject.plonkish.system().unwrap()));
    let mut random = ChaCha8Rng::seed_from_u64(count as u64);
    let (mut refused, mut harmless) = (0, 0);
    while refused < count {
        let kind = (refused + harmless) % (R1CS_KINDS + PLONKISH_KINDS);
        // Proving uses the circuit up, so a fault that gets through is planted a second time.
        let faulty = |random: &mut ChaCha8Rng| match kind.checked_sub(R1CS_KINDS) {
            Some(kind) => {
                let mut circuit = subject.plonkish.clone();
                let fault = plant_in_gates(&mut circuit, kind, random);
                (fault, circuit.system())
            }
            None => {
                let mut system = subject.matrices();
                (plant_in_matrices(&mut system, kind, random), Ok(system))
            }
        };
        let mut again = random.clone();
        let (fault, system) = faulty(&mut random);
        if system.and_then(|system| subject.prove(system)).is_err() {
            refused += 1;
            continue;
        }
        let right = if kind < R1CS_KINDS {
            &*matrices
        } else {
            &*gates
        };
        let is_same = around_output(faulty(&mut again).1.unwrap()) == *right;
        assert!(is_same, "{cipher} is proved with {fault}");
        harmless += 1;
    }
    println!("{cipher}: {refused} faults refused, and {harmless} harmless ones proved");
}

/// Version 2 leaves some bits of the key schedule without a wire, so fewer constraints hold it.
#[test]
#[ignore = "second tier"]
fn version_2_of_aes_is_not_proved_without_one_of_its_xor_constraints() {
    let subject = Subject::of_version("aes-128", 2);
    assert!(subject.r1cs.constraints() < Subject::new("aes-128").r1cs.constraints());
    assert_eq!(subject.prove(subject.matrices()), Ok(()));
    let xors = (0..subject.r1cs.constraints()).filter(|&c| subject.r1cs.name(c).contains("/xor"));
    let dropped = xors.choose_multiple(&mut ChaCha8Rng::seed_from_u64(2), 12);
    assert_eq!(dropped.len(), 12);
    for index in dropped {
        let mut system = subject.matrices();
        system.constraints.remove(index);
        let name = subject.r1cs.name(index);
        assert!(subject.prove(system).is_err(), "{index}: {name}");
    }
}

#[test]
fn no_fault_in_a_small_circuit_is_proved() {
    plant("lowmc-24-20-5-3", 100);
    plant("speedy-1-192", 40);
    plant("mimc5-pallas", 60);
}

#[test]
#[ignore = "second tier"]
fn no_fault_in_a_full_circuit_is_proved() {
    plant("aes-128", 20);
    plant("speedy-5-192", 20);
    plant("lowmc-128-128-10-20", 20);
    plant("present-80", 60);
    plant("lowmc-48-40-9-4", 300);
}
