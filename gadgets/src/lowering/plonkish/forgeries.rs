//! A prover who writes the advice cells by hand.

use halo2_proofs::pasta::group::ff::Field;
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{SingleVerifier, create_proof, keygen_pk, keygen_vk, verify_proof};
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::{Blake2bRead, Blake2bWrite};
use keyproof_ciphers::{Cipher, Value};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::gates::{Setting, Slot};
use super::place::Content;
use super::{Layout, Witness};
use crate::modes::Encryptor;
use crate::netlist::{Bit, Netlist, Word};
use crate::signals;

const SMALL: &str = "lowmc-16-12-3-3";

struct Forger {
    layout: Layout,
    honest: Witness,
}

impl Forger {
    fn new(net: &Netlist, inputs: &[Value]) -> Self {
        let layout = Layout::compile(net).unwrap();
        let honest = layout.witness(inputs).unwrap();
        assert_eq!(layout.check(&honest), Ok(()));
        Self { layout, honest }
    }

    fn for_cipher(name: &str) -> Self {
        let cipher: Cipher = name.parse().unwrap();
        let mut net = Netlist::new("test");
        let plaintext = signals::input(&mut net, cipher.block_domain());
        net.end_public_inputs();
        let key = signals::input(&mut net, cipher.key_domain());
        let ciphertext = Encryptor::new(&cipher)
            .unwrap()
            .encrypt(&mut net, &key, &plaintext);
        signals::output(&mut net, &ciphertext);
        Self::new(&net, &vec![0xa5b.into(); net.inputs().len()])
    }

    fn positions(&self, wanted: impl Fn(Slot, usize, Content) -> bool) -> Vec<usize> {
        let cells = self.layout.cells.advice.iter().enumerate();
        cells
            .filter(|(_, cell)| wanted(cell.0, cell.1, cell.2))
            .map(|(position, _)| position)
            .collect()
    }

    /// What fails, even when the verifier takes the forger's word for the public signals.
    fn failures(&self, forged: &Witness) -> String {
        self.layout
            .failures(forged, self.layout.public_signals(forged))
            .concat()
    }

    fn assert_each_change_fails(&self, positions: Vec<usize>) {
        positions.into_par_iter().for_each(|position| {
            let mut forged = self.honest.clone();
            // This swaps 0 and 1, so that a check for a bit is not what notices.
            forged.values[position].0 = Fp::ONE - forged.values[position].0;
            assert_ne!(
                self.failures(&forged),
                "",
                "{:?}",
                self.layout.cells.advice[position]
            );
        });
    }

    /// Makes the first lane overflow, and takes the carry out of the second.
    fn overflow(&self) -> Witness {
        let mut forged = self.honest.clone();
        let halves = self.positions(|slot, _, _| matches!(slot, Slot::Half(_)));
        let parities = self.positions(|slot, _, _| matches!(slot, Slot::Parity(_)));
        assert_eq!(forged.values[parities[1]].0, Fp::ONE);
        forged.values[halves[0]].0 += Fp::from(self.layout.shape.half_range());
        self.set_everywhere(
            &mut forged,
            self.layout.cells.advice[parities[1]].2,
            Fp::ZERO,
        );
        assert_eq!(self.layout.run_sums(&mut forged), None);
        forged
    }

    fn set_everywhere(&self, witness: &mut Witness, content: Content, value: Fp) {
        for position in self.positions(|_, _, held| held == content) {
            witness.values[position].0 = value;
        }
    }
}

/// Two XORs whose results are the outputs, the second of them 1.
fn two_lanes() -> Forger {
    let mut net = Netlist::new("lanes");
    let bits = net.input_bits(4);
    let outputs = vec![net.xor(bits[..3].to_vec()), net.xor(bits[1..].to_vec())];
    net.output(Word::Bits(outputs));
    Forger::new(&net, &[0b1001.into()])
}

#[test]
fn every_cell_of_a_small_instance_is_bound() {
    for name in [SMALL, "mimc5-pallas"] {
        let forger = Forger::for_cipher(name);
        forger.assert_each_change_fails(forger.positions(|_, _, _| true));
    }
}

#[test]
fn sampled_cells_of_full_instances_are_bound() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for name in [
        "speedy-7-192",
        "lowmc-128-128-10-20",
        "lowmc-256-128-63-14",
        "aes-128",
    ] {
        let forger = Forger::for_cipher(name);
        forger.assert_each_change_fails(
            (0..12)
                .map(|_| rng.gen_range(0..forger.honest.values.len()))
                .collect(),
        );
    }
}

#[test]
fn no_value_can_change_in_all_its_copies_at_once() {
    let forger = Forger::for_cipher(SMALL);
    (1..forger.layout.plan.bit_count)
        .into_par_iter()
        .for_each(|index| {
            let content = Content::Bit(Bit::at(index));
            let home = forger.positions(|_, _, held| held == content)[0];
            for value in [
                Fp::ONE - forger.honest.values[home].0,
                Fp::from(2),
                -Fp::ONE,
            ] {
                let mut forged = forger.honest.clone();
                forger.set_everywhere(&mut forged, content, value);
                forger.layout.run_sums(&mut forged);
                assert_ne!(forger.failures(&forged), "", "bit {index}");
            }
        });
}

#[test]
fn a_lane_cannot_overflow_into_the_next() {
    let forger = two_lanes();
    let failures = forger.failures(&forger.overflow());
    assert!(
        failures.starts_with("Lookup") && !failures.contains("Constraint"),
        "{failures}"
    );
}

#[test]
fn an_active_lookup_cannot_read_the_row_of_zeros() {
    let mut net = Netlist::new("sbox");
    let input = net.input_bits(6);
    let output = crate::ciphers::speedy::sbox(&mut net, &input);
    net.output(Word::Bits(output));
    let forger = Forger::new(&net, &[0.into()]);
    let mut forged = forger.honest.clone();
    forged.values.fill(Default::default());
    assert!(forger.failures(&forged).starts_with("Lookup"));
}

#[test]
fn the_zero_cell_is_not_the_provers_to_choose() {
    let mut net = Netlist::new("and");
    let input = net.input_bits(1);
    let output = net.and(input[0], Bit::ZERO);
    net.output(Word::Bits(vec![output]));
    let forger = Forger::new(&net, &[1.into()]);
    let mut forged = forger.honest.clone();
    forger.set_everywhere(&mut forged, Content::Bit(Bit::ZERO), Fp::ONE);
    forger.set_everywhere(&mut forged, Content::Bit(output), Fp::ONE);
    forger.layout.run_sums(&mut forged);
    let failures = forger.failures(&forged);
    assert!(
        failures.contains("running sum") && !failures.contains("Lookup"),
        "{failures}"
    );
}

#[test]
fn a_row_from_another_run_breaks_only_its_copies() {
    for (name, switch) in [
        (SMALL, Setting::Offset),
        ("mimc5-pallas", Setting::Power(5)),
    ] {
        let forger = Forger::for_cipher(name);
        let other = forger.layout.witness(&[0x3c1.into(), 0x77.into()]).unwrap();
        let rows = forger
            .layout
            .cells
            .fixed
            .iter()
            .filter(|cell| cell.0 == switch)
            .take(9);
        let mut caught = 0;
        for &(_, row, _) in rows {
            let mut forged = forger.honest.clone();
            let cells =
                forger.positions(|slot, at, _| at == row && matches!(slot, Slot::Operand(_)));
            if cells
                .iter()
                .any(|&cell| forged.values[cell].0 != other.values[cell].0)
            {
                cells
                    .iter()
                    .for_each(|&cell| forged.values[cell] = other.values[cell]);
                let failures = forger.failures(&forged);
                assert!(
                    failures.starts_with("Equality") && !failures.contains("Lookup"),
                    "{failures}"
                );
                caught += 1;
            }
        }
        assert!(caught > 4);
    }
}

/// a * b + a + b, or a * a + a for one input, with the cells of the product's row and the sum.
fn product_then_sum(inputs: &[Value]) -> (Forger, [usize; 3], Content) {
    let mut net = Netlist::new("product");
    let factors: Vec<_> = inputs.iter().map(|_| net.input_element()).collect();
    let product = net.product(factors[0], factors[inputs.len() - 1]);
    let sum = net.sum(&[&[product], &factors[..]].concat(), &Value::default());
    net.output(Word::Element(sum));
    let forger = Forger::new(&net, inputs);
    let cells = &forger.layout.cells;
    let switch = cells.fixed.iter().find(|cell| cell.0 == Setting::Multiply);
    let row = switch.unwrap().1;
    let operands = forger.positions(|slot, at, _| at == row && matches!(slot, Slot::Operand(_)));
    let sum = cells.advice[cells.outputs[0]].2;
    (forger, operands.try_into().unwrap(), sum)
}

#[test]
fn a_product_is_bound_to_its_factors() {
    // An excerpt's mask is a product with 0 or 1, and the context is squared.
    for inputs in [&[0, 9][..], &[1, 9], &[3, 5], &[7]] {
        let inputs: Vec<Value> = inputs.iter().map(|&input| input.into()).collect();
        let (forger, [a, b, product], sum) = product_then_sum(&inputs);
        let Forger { layout, honest } = &forger;
        let honest_at = |position: usize| honest.values[position].0;
        // Another product in all its cells, and all that follows from it.
        let with_product = |value: Fp| {
            let mut forged = honest.clone();
            let total = honest_at(layout.cells.outputs[0]) - honest_at(product) + value;
            forger.set_everywhere(&mut forged, layout.cells.advice[product].2, value);
            forger.set_everywhere(&mut forged, sum, total);
            assert_eq!(layout.run_sums(&mut forged), None);
            forged
        };
        for change in [Fp::ONE, -Fp::ONE, Fp::from(9)] {
            let failures = forger.failures(&with_product(honest_at(product) + change));
            assert!(
                failures.contains("('product')") && failures.matches("not satisfied").count() == 1,
                "{failures}"
            );
        }
        // A row that multiplies rightly, but not the factor that the rest of the circuit has.
        for (changed, kept) in [(a, b), (b, a)] {
            let factor = honest_at(changed) + Fp::ONE;
            let mut forged = with_product(factor * honest_at(kept));
            forged.values[changed].0 = factor;
            let failures = forger.failures(&forged);
            assert!(
                failures.starts_with("Equality") && !failures.contains("Constraint"),
                "{failures}"
            );
        }
    }
}

#[test]
fn real_proofs_of_forgeries_are_refused() {
    let forger = two_lanes();
    let Forger { layout, honest } = &forger;
    let params = Params::<EqAffine>::new(layout.k());
    let key = layout
        .with_circuit(None, |c| keygen_pk(&params, keygen_vk(&params, &c)?, &c))
        .unwrap();
    let accepted = |witness: &Witness| {
        let (signals, mut proof) = (
            layout.public_signals(witness),
            Blake2bWrite::init(Vec::new()),
        );
        let rng = <rand_halo2::rngs::StdRng as rand_halo2::SeedableRng>::seed_from_u64(1);
        let made = layout.with_circuit(Some(witness), |c| {
            create_proof(&params, &key, &[c], &[&[&signals]], rng, &mut proof)
        });
        let proof = proof.finalize();
        let (strategy, mut transcript) =
            (SingleVerifier::new(&params), Blake2bRead::init(&proof[..]));
        made.is_ok()
            && verify_proof(
                &params,
                key.get_vk(),
                strategy,
                &[&[&signals]],
                &mut transcript,
            )
            .is_ok()
    };
    assert!(accepted(honest) && !accepted(&forger.overflow()));
    for position in 0..honest.values.len() {
        let mut forged = honest.clone();
        forged.values[position].0 = Fp::ONE - forged.values[position].0;
        assert!(!accepted(&forged), "{:?}", layout.cells.advice[position]);
    }
}
