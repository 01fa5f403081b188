use ark_bls12_381::Fr;
use keyproof_ciphers::Permutation;
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::ciphers::{self, ascon};
use keyproof_gadgets::netlist::{Netlist, Word};
use keyproof_gadgets::r1cs::R1cs;

use crate::{assert_proves, hex, vectors};

#[test]
fn permutations_match_their_vectors_as_gates_and_as_constraints() {
    for permutation in Permutation::ALL {
        let netlist = ciphers::permutation(permutation).unwrap();
        let (circuit, r1cs) = (
            Circuit::from_netlist(&netlist).unwrap(),
            R1cs::compile(&netlist).unwrap(),
        );
        assert_eq!(circuit.and_depth(), permutation.rounds(), "{permutation}");
        for [input, output] in vectors(permutation.name(), ["input", "output"]) {
            let (input, output) = ([hex(&input)], [hex(&output)]);
            assert_eq!(circuit.evaluate(&input).unwrap(), output, "{permutation}");
            assert_proves(&netlist, &r1cs, &input, &output);
        }
    }
}

#[test]
fn the_aead_gadget_gives_the_designers_tags() {
    let fields = ["key", "nonce", "ad", "ciphertext", "tag"];
    for (number, [inputs @ .., tag]) in vectors("ascon-aead128", fields).into_iter().enumerate() {
        let mut net = Netlist::new("aead");
        let [key, nonce, data, ciphertext] = inputs
            .each_ref()
            .map(|digits| net.input_bits(4 * digits.len()));
        let found = ascon::aead_tag(&mut net, &key, &nonce, &data, &ciphertext);
        net.output(Word::Bits(found));
        let (inputs, tag) = (inputs.map(|digits| hex(&digits)), [hex(&tag)]);
        assert_eq!(
            net.evaluate::<Fr>(&inputs).unwrap().words(net.outputs()),
            tag
        );
        if number == 2 {
            assert_proves(&net, &R1cs::compile(&net).unwrap(), &inputs, &tag);
        }
    }
}
