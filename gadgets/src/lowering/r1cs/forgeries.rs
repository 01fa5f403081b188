//! A prover who lies about one XOR, and works out all that follows from the lie.

use ark_bn254::Fr;

use super::witness::{Recipe, Term};
use super::{R1cs, evaluate};
use crate::ciphers;
use crate::netlist::{Bit, Gate};
use crate::tuning::Tuning;

/// The wire of an XOR that is one cell.
fn output_wire(r1cs: &R1cs<Fr>, terms: &[Bit]) -> Option<usize> {
    let plain = |term: &Term| match *term {
        Term::Bit(bit) => Some(bit),
        _ => None,
    };
    let is_ours = |sum: &Vec<Term>| sum.iter().map(plain).eq(terms.iter().copied().map(Some));
    let ours = r1cs.program.sums.iter().position(is_ours)? as u32;
    let is_output =
        |recipe: &Recipe| matches!(*recipe, Recipe::SumBit { sum, bit: 0 } if sum == ours);
    r1cs.program.recipes.iter().position(is_output)
}

fn broken_constraints(r1cs: &R1cs<Fr>, wires: &[Fr]) -> Vec<usize> {
    let is_broken = |&constraint: &usize| {
        let rows = r1cs.matrices.each_ref().map(|matrix| &matrix[constraint]);
        let [a, b, c] = rows.map(|row| evaluate(row, wires));
        a * b != c
    };
    (0..r1cs.constraints()).filter(is_broken).collect()
}

/// Each forgery has a false ciphertext and breaks just one constraint, so it would pass without it.
#[test]
fn version_2_refuses_a_false_xor_in_the_key_schedule_or_the_rounds_of_aes() {
    let mut netlist = ciphers::encryption(&"aes-128".parse().unwrap()).unwrap();
    let before = R1cs::<Fr>::compile(&netlist).unwrap().constraints();
    netlist.tuning = &Tuning::V2;
    let mut r1cs = R1cs::<Fr>::compile(&netlist).unwrap();
    assert!(r1cs.constraints() < before);

    let inputs = [0x2b7e_1516.into(), 0x3243_f6a8.into()];
    let honest = r1cs.witness(&inputs).unwrap();
    let (ciphertext, mut forged) = (1..=r1cs.outputs, 0);
    for position in (0..r1cs.program.plan.nodes.len()).step_by(17) {
        let node = &r1cs.program.plan.nodes[position];
        let Gate::Xor(terms) = node.gate.clone() else {
            continue;
        };
        let Some(wire) = output_wire(&r1cs, &terms) else {
            continue;
        };
        // The plan now gives the other value, and the wire takes it from there.
        let lie = Recipe::Bit(Bit::at(node.bits.start));
        let truth = std::mem::replace(&mut r1cs.program.recipes[wire], lie);
        r1cs.program.plan.nodes[position].gate = Gate::Xor([&terms[..], &[Bit::ONE]].concat());
        let wires = r1cs.witness(&inputs).unwrap();
        r1cs.program.recipes[wire] = truth;
        r1cs.program.plan.nodes[position].gate = Gate::Xor(terms);

        assert_ne!(wires[ciphertext.clone()], honest[ciphertext.clone()]);
        let [only] = broken_constraints(&r1cs, &wires)[..] else {
            panic!("the lie about node {position} must break exactly one constraint");
        };
        assert!(r1cs.name(only).contains("/xor of"), "{}", r1cs.name(only));
        forged += 1;
    }
    assert!(forged >= 80, "only {forged} XORs were forged");
}
