//! The further lightweight designs and the standard functions, against a dishonest prover.

use keyproof_ciphers::{Domain, Primitive};
use keyproof_gadgets::ciphers::{encryption, function, permutation};
use rand::rngs::StdRng;
use rand::{Rng, RngCore, SeedableRng};

use super::*;

/// How many witness bits of each gadget are forged, one at a time.
const FORGERIES: usize = 32;

/// All its inputs are secret.
fn gadget(primitive: &Primitive) -> Netlist {
    let netlist = match primitive {
        Primitive::Cipher(cipher) => encryption(cipher),
        Primitive::Permutation(keyless) => permutation(*keyless),
        Primitive::Function(named) => function(&named.shape_with(|_| 16).unwrap()),
        Primitive::AsconAead => unreachable!("it is listed"),
    };
    netlist.unwrap()
}

#[test]
fn no_forged_bit_of_a_further_gadget_is_accepted() {
    for primitive in Primitive::further() {
        let (net, mut rng) = (gadget(&primitive), StdRng::seed_from_u64(1));
        let widths = net.inputs().iter().map(|port| port.bits().len());
        let draw = |width| Domain::Bits(width).sample(|bytes| rng.fill_bytes(bytes));
        let inputs: Vec<Value> = widths.clone().map(draw).collect();
        let (program, outputs) = (compile(&net), evaluate(&net, &inputs));
        let witness = honest_witness(&program, &inputs);
        assert!(passes(&program, &[], &outputs, &witness), "{primitive}");

        // The inputs come first, and TweGIFT has four that it does not read.
        let committed = widths.sum()..program.witness_bits();
        for attempt in 0..FORGERIES {
            let place = match committed.is_empty() {
                true => rng.gen_range(0..program.witness_bits()),
                false => rng.gen_range(committed.clone()),
            };
            let mut forged = witness.clone();
            forged[place / 8] ^= 1 << (place % 8);
            let accepts = if attempt == 0 { passes } else { holds };
            let is_accepted = accepts(&program, &[], &outputs, &forged);
            assert!(!is_accepted, "{primitive}, witness bit {place}");
        }

        let width = program.output_widths()[0];
        let false_output = Value::from_bits(width, |i| outputs[0].bit(i) ^ (i == 7));
        let is_accepted = passes(&program, &[], &[false_output], &witness);
        assert!(!is_accepted, "{primitive}");
    }
}
