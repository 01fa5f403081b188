//! Random netlists, to reach the corners of the planner that no cipher does.

use std::sync::Arc;

use ark_bn254::Fr;
use keyproof_ciphers::{BitMatrix, Value};
use keyproof_gadgets::netlist::{Bit, Netlist, Table, Word};
use keyproof_gadgets::plonkish::Layout;
use keyproof_gadgets::r1cs::R1cs;
use keyproof_gadgets::tuning::Tuning;
use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WIDTH: usize = 24;

fn keyed_function(rng: &mut ChaCha8Rng) -> Netlist {
    let mut net = Netlist::new("random");
    let mut pool = [
        vec![Bit::ZERO],
        net.input_bits(WIDTH),
        net.input_bits(WIDTH),
    ]
    .concat();
    let pick = |rng: &mut ChaCha8Rng, pool: &[Bit], count: usize| -> Vec<Bit> {
        let from = if rng.r#gen() { 0 } else { pool.len() - 12 };
        (0..count)
            .map(|_| pool[rng.gen_range(from..pool.len())].flip_if(rng.r#gen()))
            .collect()
    };
    for _ in 0..rng.gen_range(0..80) {
        let (kind, size) = (rng.gen_range(0..20), rng.gen_range(1..5));
        let results = match kind {
            0 => {
                let entries: Vec<bool> = (0..12 * 60).map(|_| rng.r#gen()).collect();
                let matrix = Arc::new(BitMatrix::from_fn(12, 60, |i, j| entries[60 * i + j]));
                net.multiply_matrix(&matrix, &pick(rng, &pool, 60))
            }
            1..6 => {
                let entries: Vec<u8> = (0..1 << size).map(|_| rng.gen_range(0..4)).collect();
                net.lookup(
                    &Arc::new(Table::new(entries, 2).unwrap()),
                    &pick(rng, &pool, size),
                )
            }
            6..12 => vec![net.xor(pick(rng, &pool, 2))],
            _ => vec![net.xor(pick(rng, &pool, 3 * size))],
        };
        pool.extend(results);
    }
    net.output(Word::Bits(pick(rng, &pool, WIDTH)));
    net
}

/// A few chained calls of a random function, under two keys, with inputs and the outputs.
pub fn example(seed: u64) -> (Netlist, Vec<Value>, Vec<bool>) {
    tuned_example(seed, &Tuning::V1)
}

fn tuned_example(seed: u64, tuning: &'static Tuning) -> (Netlist, Vec<Value>, Vec<bool>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let function = Arc::new(keyed_function(&mut rng));
    let mut net = Netlist::tuned("caller", tuning);
    let words = [(); 3].map(|()| Word::Bits(net.input_bits(WIDTH)));
    let mut state = words[2].clone();
    for _ in 0..rng.gen_range(1..7) {
        let key = &words[usize::from(rng.gen_ratio(1, 4))];
        let output = net.call(&function, &[key.clone(), state.clone()]).remove(0);
        state = net.add(&output, &state);
    }
    net.output(state.clone());
    let inputs: Vec<Value> = (0..3)
        .map(|_| rng.gen_range(0..1u64 << WIDTH).into())
        .collect();
    let output = net.evaluate::<Fr>(&inputs).unwrap().word(&state);
    (net, inputs, (0..WIDTH).map(|bit| output.bit(bit)).collect())
}

#[test]
fn version_2_computes_the_same_in_no_more_constraints() {
    let mut gains = 0;
    for seed in 0..150 {
        let before = R1cs::<Fr>::compile(&example(seed).0).unwrap().constraints();
        let (net, inputs, outputs) = tuned_example(seed, &Tuning::V2);
        let r1cs = R1cs::<Fr>::compile(&net).unwrap();
        let witness = r1cs.witness(&inputs).unwrap();
        assert_eq!(r1cs.check(&witness), Ok(()), "{seed}");
        let outputs: Vec<Fr> = outputs.into_iter().map(Fr::from).collect();
        assert_eq!(witness[1..=WIDTH], outputs, "{seed}");
        assert!(r1cs.constraints() <= before, "{seed}");
        gains += usize::from(r1cs.constraints() < before);
    }
    assert!(gains >= 25, "only {gains} netlists had an XOR to absorb");
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn the_r1cs_computes_what_the_netlist_does(seed: u64) {
        let (net, inputs, outputs) = example(seed);
        let r1cs = R1cs::<Fr>::compile(&net)?;
        let witness = r1cs.witness(&inputs)?;
        r1cs.check(&witness)?;
        prop_assert!(witness[1..=WIDTH].iter().copied().eq(outputs.into_iter().map(Fr::from)));
    }

    #[test]
    fn the_plonkish_circuit_computes_what_the_netlist_does(seed: u64) {
        let (net, inputs, outputs) = example(seed);
        let layout = Layout::compile(&net)?;
        let witness = layout.witness(&inputs)?;
        layout.check(&witness)?;
        prop_assert!(layout.outputs(&witness).into_iter().eq(outputs.into_iter().map(|bit| u64::from(bit).into())));
    }
}
