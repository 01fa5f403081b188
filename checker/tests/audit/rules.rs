//! What each rule proves, and where it must stop.

use keyproof_checker::audit::Verdict;
use num_bigint::BigInt;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::cells::{Lanes, not, toy_cipher};
use crate::system::{BLS12_381, BN254, Sum, System, pack, wire};

#[test]
fn proves_every_cell_with_full_lanes() {
    for (seed, prime) in [BN254, BLS12_381].into_iter().enumerate() {
        let report = toy_cipher(prime, 100, &mut ChaCha20Rng::seed_from_u64(seed as u64)).audit();
        assert_eq!(report.verdict, Verdict::Proved);
        assert!(report.open_wires.is_empty());
        assert_eq!(
            report
                .inputs
                .iter()
                .map(|input| input.bits)
                .collect::<Vec<_>>(),
            [Some(21), None]
        );
    }
}

/// Undoing substitution is a heuristic, which a pivot with an unlucky cancellation defeats.
#[test]
fn proves_most_systems_whose_linear_constraints_were_substituted_away() {
    let is_proved = |&seed: &u64| {
        let mut rng = ChaCha20Rng::seed_from_u64(seed);
        let mut system = toy_cipher(BN254, 60, &mut rng);
        system.eliminate(&mut rng);
        system.audit().verdict == Verdict::Proved
    };
    assert!((0..12).filter(is_proved).count() >= 11);
}

/// The output is the lowest bit of the input.
fn decomposition(prime: &str, bits: usize) -> System {
    let mut system = System::new(prime, 1, 1);
    let bits = system.unpack(system.input(0), bits);
    system.zero("output", wire(1) - &bits[0]);
    system
}

#[test]
fn a_decomposition_is_proved_until_it_can_alias() {
    for (prime, widest) in [
        (BN254, 253),
        (BLS12_381, 254),
        ("18446744069414584321", 63),
        ("131071", 16),
    ] {
        let mut rng = ChaCha20Rng::seed_from_u64(0);
        for (bits, verdict) in [(widest, Verdict::Proved), (widest + 1, Verdict::Refuted)] {
            let mut system = decomposition(prime, bits);
            assert_eq!(system.audit().verdict, verdict, "{bits} bits");
            system.eliminate(&mut rng);
            assert_eq!(system.audit().verdict, verdict, "{bits} bits, substituted");
        }
    }
}

#[test]
fn a_product_may_be_decomposed_in_its_own_constraint() {
    let mut system = System::new(BN254, 1, 2);
    let bits = system.bits("bit", 40);
    system.enforce("product", system.input(0), system.input(1), pack(&bits));
    system.zero("output", wire(1) - &bits[39]);
    assert_eq!(system.audit().verdict, Verdict::Proved);
}

/// In units of 2^248 the total lies between -22 and 28, and the prime is 48.4. Zero has no alias, but 27 has.
#[test]
fn a_range_that_is_safe_round_zero_is_not_safe_round_an_input() {
    for is_product in [false, true] {
        let mut system = System::new(BN254, 1, 2);
        let bits = system.bits("bit", 252);
        let top = bits[248].clone() * 15 - bits[249].clone() * 14 + bits[250].clone() * 12
            - bits[251].clone() * 8;
        let total = pack(&bits[..248]) + top * (BigInt::from(1) << 248);
        let factor = if is_product {
            system.input(1)
        } else {
            Sum::from(1)
        };
        system.enforce("sum", system.input(0), factor, total);
        system.zero("output", wire(1) - &bits[251]);
        assert_ne!(system.audit().verdict, Verdict::Proved);
    }
}

/// Each weight has its own power of two, and no multiplier makes them smaller, so only the range condition
/// keeps the digits from being read off. They add up to 1019: over that prime, all ones passes for all zeros.
#[test]
fn a_sum_of_bits_is_read_only_if_its_range_is_below_the_prime() {
    for (prime, verdict) in [(1021, Verdict::Proved), (1019, Verdict::Refuted)] {
        let mut system = System::new(prime, 6, 1);
        let mut sum = Sum::default();
        for (output, weight) in (1..).zip([293, 274, 60, 184, 48, 160]) {
            system.enforce("bit", wire(output), wire(output), wire(output));
            sum = sum + wire(output) * weight;
        }
        system.zero("sum", sum - system.input(0));
        assert_eq!(system.audit().verdict, verdict, "over {prime}");
    }
}

/// Each product changes by 2 with the hidden bit, but their changes may cancel.
#[test]
fn a_bit_in_two_large_terms_is_not_read_from_their_sum() {
    let mut system = System::new(BN254, 1, 1);
    let given = system.unpack(system.input(0), 10);
    let hidden = system.bits("bit", 1).remove(0);
    let sign = |bit: &Sum| not(bit) - bit;
    let mut product = |bits: &[Sum]| {
        bits.iter().fold(sign(&hidden), |product, bit| {
            system.product("sign", &product, &sign(bit))
        })
    };
    let sum = product(&given[..5]) + product(&given[5..]);
    system.zero("sum", sum);
    system.zero("output", hidden - wire(1));
    assert_eq!(system.audit().verdict, Verdict::Refuted);
}

#[test]
fn limbs_that_overlap_are_refuted() {
    for (weight, verdict) in [(1 << 20, Verdict::Proved), (1 << 19, Verdict::Refuted)] {
        let mut system = System::new(BN254, 2, 1);
        system.unpack(wire(1), 20);
        system.unpack(wire(2), 20);
        system.zero("limbs", wire(1) + wire(2) * weight - system.input(0));
        assert_eq!(system.audit().verdict, verdict);
    }
}

#[test]
fn lanes_that_overlap_or_wrap_are_not_proved() {
    let lanes = |count: usize, overlap: usize| {
        let mut system = System::new(BN254, 1, 1);
        let mut bits = system.unpack(system.input(0), 7);
        let mut lanes = Lanes::default();
        for _ in 0..count {
            let parity = lanes.parity(&mut system, &bits[bits.len() - 7..]);
            bits.push(parity);
            lanes.width -= overlap;
        }
        lanes.close(&mut system);
        system.zero("output", pack(&bits) - wire(1));
        system.audit().verdict
    };
    assert_eq!(lanes(84, 0), Verdict::Proved);
    assert_ne!(lanes(85, 0), Verdict::Proved);
    assert_ne!(lanes(10, 1), Verdict::Proved);
}

#[test]
fn a_coefficient_must_be_shown_not_to_vanish() {
    let verdict = |result: Option<i64>| {
        let mut system = System::new(BN254, 1, 2);
        system.enforce(
            "division",
            system.input(0),
            wire(1),
            result.map_or(system.input(1), Sum::from),
        );
        system.audit().verdict
    };
    assert_eq!(verdict(Some(1)), Verdict::Proved);
    assert_eq!(verdict(Some(0)), Verdict::Refuted);
    assert_eq!(verdict(None), Verdict::Refuted);
}

#[test]
fn a_zero_test_needs_both_constraints() {
    let mut system = System::new(BN254, 1, 1);
    let inverse = system.fresh();
    system.enforce("inverse", system.input(0), inverse, not(&wire(1)));
    system.enforce("flag", system.input(0), wire(1), 0);
    let report = system.audit();
    assert_eq!(
        (report.verdict, report.open_wires),
        (Verdict::Proved, vec![3])
    );
    for index in 0..2 {
        let mut faulty = system.clone();
        faulty.constraints.remove(index);
        assert_eq!(faulty.audit().verdict, Verdict::Refuted);
    }
}

#[test]
fn a_square_root_has_two_values() {
    let mut system = System::new(BLS12_381, 1, 1);
    system.enforce("root", wire(1), wire(1), system.input(0));
    assert_eq!(system.audit().verdict, Verdict::Refuted);
}

#[test]
fn reports_which_inputs_are_boolean() {
    let mut system = System::new(BN254, 1, 5);
    let [direct, negated, signed, byte, free] = [0, 1, 2, 3, 4].map(|i| system.input(i));
    system.enforce("bit", &direct, &direct, &direct);
    system.unpack(not(&negated), 1);
    system.enforce("sign", &signed, &signed, 1);
    system.unpack(byte, 8);
    system.zero("output", free - wire(1));
    let inputs = system.audit().inputs;
    let boolean: Vec<_> = inputs.iter().map(|input| input.is_boolean()).collect();
    assert_eq!(boolean, [true, true, false, false, false]);
    let bounds: Vec<_> = inputs[2..].iter().map(|input| input.bits).collect();
    assert_eq!(bounds, [None, Some(8), None]);
}

#[test]
fn a_sound_chain_does_not_vouch_for_a_faulty_twin() {
    let mut system = System::new(BN254, 2, 1);
    let bits = system.unpack(system.input(0), 3);
    for output in 1..=2 {
        let result = system.chain(&[0, 1, 3, 6, 7, 4, 5, 2], &bits);
        system.zero("output", pack(&result) - wire(output));
    }
    // The last factor now vanishes on the pair (0, 2) and no longer on (7, 2).
    let end = system
        .constraints
        .iter_mut()
        .rfind(|constraint| constraint.kind == "end of a chain")
        .unwrap();
    *end.sides[1].0.get_mut(&0).unwrap() += BigInt::from(7);
    assert_eq!(system.audit().open_outputs, [2]);
}
