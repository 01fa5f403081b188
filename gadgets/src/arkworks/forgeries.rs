//! A prover who rewrites the wires that hold a gadget's output bits.

use std::sync::Arc;

use ark_bn254::Fr;
use ark_ff::Field;
use ark_r1cs_std::prelude::*;
use ark_relations::gr1cs::ConstraintSystem;

use super::embed::Template;
use super::to_elements;
use crate::lowering::r1cs::evaluate;
use crate::netlist::{Bit, Netlist, Table, Word};

/// An output that is no wire of the template's own is copied to a new one, which has no other
/// constraint. The caller leaves these outputs open, so only the copy can notice a forgery.
#[test]
fn a_copied_output_bit_is_not_the_provers_to_choose() {
    let mut net = Netlist::new("copies");
    let [key, block] = [(); 2].map(|()| net.input_bits(1)[0]);
    let or = Arc::new(Table::new([0u8, 1, 1, 1], 1).unwrap());
    let either = net.lookup(&or, &[key, block])[0];
    net.output(Word::Bits(vec![either, key, !block, Bit::ZERO, Bit::ONE]));
    let template = Template::<Fr>::new(&net, 1).unwrap();

    for (key, block) in [(false, false), (false, true), (true, false), (true, true)] {
        let cs = ConstraintSystem::new_ref();
        let input = |bit| to_elements(&[Boolean::new_witness(cs.clone(), || Ok(bit)).unwrap()]);
        let schedule = template.with_key(&input(key)).unwrap();
        let outputs = schedule.bits(&input(block)).unwrap();
        assert_eq!(
            outputs.value().unwrap(),
            [key | block, key, !block, false, true]
        );

        cs.finalize();
        let matrices = cs.to_matrices().unwrap().into_values().next().unwrap();
        let failures = |wires: &[Fr]| {
            let fails = |&row: &usize| {
                let [a, b, c] = [0, 1, 2].map(|side| evaluate(&matrices[side][row], wires));
                a * b != c
            };
            (0..cs.num_constraints()).filter(fails).count()
        };
        let honest = [vec![Fr::ONE], cs.witness_assignment().unwrap()].concat();
        assert_eq!(failures(&honest), 0);

        for output in &outputs {
            let Boolean::Var(bit) = output else {
                panic!("an output of witnesses is a constant");
            };
            let wire = bit.variable().get_variable_index(1).unwrap();
            for value in [Fr::ONE - honest[wire], Fr::from(2), -Fr::ONE] {
                let mut forged = honest.clone();
                forged[wire] = value;
                assert_eq!(failures(&forged), 1, "wire {wire} = {value}");
            }
        }
    }
}
