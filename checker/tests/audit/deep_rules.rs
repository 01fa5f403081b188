//! What the rules for divisors and ranges prove over a full-size field, and the near misses that they must not.

use keyproof_checker::audit::Verdict;
use num_bigint::BigInt;
use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use crate::arithmetic::Point;
use crate::system::{BN254, Sum, System, pack, total, wire};

/// Its `a` is a square and its `d` is not: see EIP-2494.
const BABY_JUBJUB: [i64; 2] = [168_700, 168_696];

fn prime() -> BigInt {
    BN254.parse().unwrap()
}

fn point(system: &System, first: usize) -> Point {
    [system.input(first), system.input(first + 1)]
}

fn set_outputs(system: &mut System, values: &[Sum]) {
    for (output, value) in (1..).zip(values) {
        system.zero("output", wire(output) - value);
    }
}

fn without(mut system: System, kind: &str, nth: usize) -> System {
    let mut indices = (0..system.constraints.len()).filter(|&i| system.constraints[i].kind == kind);
    let index = indices.nth(nth).unwrap();
    system.constraints.remove(index);
    system
}

#[test]
fn edwards_addition_is_proved_only_where_it_is_complete() {
    let open_outputs = |curve| {
        let mut system = System::new(BN254, 2, 4);
        let sum = system.edwards_sum(curve, &point(&system, 0), &point(&system, 2));
        set_outputs(&mut system, &sum);
        system.audit().open_outputs
    };
    let [square, non_square] = BABY_JUBJUB;
    assert!(open_outputs([square, non_square]).is_empty());
    assert_eq!(open_outputs([square, 4]), [1, 2]);
    assert_eq!(open_outputs([non_square, 4]), [1]);
    assert_eq!(open_outputs([4 * non_square, non_square]), [2]);
}

#[test]
fn a_chain_of_doublings_and_additions_of_long_forms_is_proved() {
    let mut system = System::new(BN254, 2, 6);
    let addend = [0, 3].map(|first| system.input(first) + system.input(first + 1) * 5 - 7);
    let mut sum = [system.input(2), system.input(5)];
    for _ in 0..20 {
        sum = system.edwards_sum(BABY_JUBJUB, &sum, &sum);
        sum = system.edwards_sum(BABY_JUBJUB, &sum, &addend);
    }
    set_outputs(&mut system, &sum);
    assert_eq!(system.audit().verdict, Verdict::Proved);
    system.eliminate(&mut ChaCha20Rng::seed_from_u64(0));
    assert_eq!(system.audit().verdict, Verdict::Proved);
}

/// The slope of a tangent is `(x^2 - k) / 2y`.
#[test]
fn a_tangent_is_refuted_just_if_the_curve_can_be_singular() {
    let [square, non_square] = BABY_JUBJUB;
    for (k, verdict) in [(square, Verdict::Refuted), (non_square, Verdict::Proved)] {
        let mut system = System::new(BN254, 1, 2);
        let [x, y] = point(&system, 0);
        let dividend = system.product("square", &x, &x) - k;
        system.enforce("slope", y * 2, wire(1), dividend);
        assert_eq!(system.audit().verdict, verdict);
    }
}

#[test]
fn a_division_is_refuted_at_the_common_root_of_one_input() {
    let mut system = System::new(BN254, 1, 1);
    let x = system.input(0);
    let [dividend, divisor] =
        [5, 6].map(|other| system.product("", &(x.clone() - 1234), &(x.clone() - other)));
    system.enforce("quotient", divisor, wire(1), dividend);
    assert_eq!(system.audit().witnesses.unwrap()[0][2], "1234");
}

/// Selectors that are not bits can steer a point from a table onto the point that it is added to.
#[test]
fn a_chord_to_a_table_entry_is_refuted_unless_the_selectors_are_bits() {
    let mut system = System::new(BN254, 1, 2);
    let [s, t] = point(&system, 0);
    let both = system.product("both", &s, &t);
    let entry = |[k, l, m, n]: [i64; 4]| s.clone() * k + t.clone() * l + both.clone() * m + n;
    // Both are zero at s = 20 and t = 30.
    let [run, rise] = [[3, 5, 7, -4410], [11, 2, 1, -880]].map(entry);
    system.enforce("slope", run, wire(1), rise);
    assert_eq!(system.audit().verdict, Verdict::Refuted);
    for bit in [s, t] {
        system.enforce("bit", &bit, &bit, &bit);
    }
    assert_eq!(system.audit().verdict, Verdict::Proved);
}

#[test]
fn a_selector_needs_distinct_labels_and_a_known_sum() {
    let selector = |labels: &[i64]| {
        let mut system = System::new(BN254, labels.len(), 1);
        let flags = system.selector(&system.input(0), labels);
        system.zero("sum", total(&flags) - 1);
        set_outputs(&mut system, &flags);
        system
    };
    let sound = selector(&[0, 1, 2, 3]);
    assert_eq!(sound.audit().verdict, Verdict::Proved);
    for faulty in [
        selector(&[0, 1, 2, 1]),
        without(sound.clone(), "sum", 0),
        without(sound, "quotient", 2),
    ] {
        assert_eq!(faulty.audit().verdict, Verdict::Refuted);
    }
}

/// The outputs are the 254 bits of the input, as a number of at most `limit`.
fn limited_decomposition(limit: BigInt) -> System {
    let mut system = System::new(BN254, 254, 1);
    let bits = system.unpack(system.input(0), 254);
    system.exceeds(&bits, &limit, Sum::default());
    set_outputs(&mut system, &bits);
    system
}

#[test]
fn a_full_decomposition_is_proved_only_if_it_is_kept_below_the_prime() {
    let sound = limited_decomposition(prime() - 1);
    assert_eq!(sound.audit().verdict, Verdict::Proved);
    for faulty in [
        limited_decomposition(prime()),
        without(sound.clone(), "bit of a decomposition", 100),
        without(sound.clone(), "bit of a comparison", 3),
        without(sound.clone(), "bit of a comparison", 130),
        without(sound, "digit", 0),
    ] {
        assert_ne!(faulty.audit().verdict, Verdict::Proved);
    }
}

#[test]
fn a_fault_behind_a_full_decomposition_is_refuted() {
    let mut system = System::new(BN254, 1, 1);
    let bits = system.unpack(system.input(0), 254);
    system.exceeds(&bits, &(prime() - 1), Sum::default());
    system.enforce("root", wire(1), wire(1), &bits[0]);
    assert_eq!(system.audit().verdict, Verdict::Refuted);
}

#[test]
fn a_sign_picks_a_square_root_only_if_it_splits_the_field_in_the_middle() {
    let is_proved = |limit: BigInt, middle: BigInt| {
        let mut system = System::new(BN254, 1, 2);
        let [square, sign] = point(&system, 0);
        system.enforce("root", wire(1), wire(1), square);
        system.enforce("sign", &sign, &sign, &sign);
        let bits = system.unpack(wire(1), 254);
        system.exceeds(&bits, &limit, Sum::default());
        system.exceeds(&bits, &middle, sign);
        system.audit().verdict == Verdict::Proved
    };
    let half: BigInt = prime() / 2;
    assert!(is_proved(prime() - 1, half.clone()));
    assert!(!is_proved(prime() - 1, &half + 1));
    assert!(!is_proved(prime() - 1, &half - 1));
    assert!(!is_proved(prime() + 1, half));
}

#[test]
fn a_short_square_root_is_unique() {
    for (bits, is_unique) in [(252, true), (253, false)] {
        let mut system = System::new(BN254, 1, 1);
        system.enforce("root", wire(1), wire(1), system.input(0));
        system.unpack(wire(1), bits);
        assert_eq!(system.audit().verdict == Verdict::Proved, is_unique);
    }
}

/// The roots of `x (x + s) = y` add up to `-s`, which may be small.
#[test]
fn a_short_root_is_not_unique_if_an_input_moves_the_other() {
    let mut system = System::new(BN254, 1, 2);
    system.enforce("root", wire(1), wire(1) + system.input(0), system.input(1));
    system.unpack(wire(1), 16);
    assert_ne!(system.audit().verdict, Verdict::Proved);
}

/// The sum is zero only if the top bit is clear, unless it can reach the prime.
#[test]
fn a_comparison_that_can_wrap_bounds_nothing() {
    for (most, is_unique) in [(prime() - 1, true), (prime(), false)] {
        let mut system = System::new(BN254, 1, 1);
        let bits = system.unpack(system.input(0), 254);
        let slack = system.bits("slack", 253);
        let sum = pack(&slack) + bits[253].clone() * (most + 1 - (BigInt::from(1) << 253));
        system.zero("comparison", sum);
        set_outputs(&mut system, &bits[..1]);
        assert_eq!(system.audit().verdict == Verdict::Proved, is_unique);
    }
}

/// The dividend less the divisor is `x^2 + x - k`, whose discriminant is `1 + 4k`.
#[test]
fn forms_that_share_wires_keep_their_relation() {
    let verdict = |k: i64| {
        let mut system = System::new(BN254, 1, 2);
        let [x, y] = point(&system, 0);
        let square = system.product("square", &x, &x);
        let divisor = square.clone() + &x + y;
        system.enforce("quotient", &divisor, wire(1), square + x + &divisor - k);
        system.audit().verdict
    };
    for root in 1..8 {
        assert_ne!(verdict(root * root + root), Verdict::Proved);
    }
    // 5 generates the field's multiplicative group, so it is no square.
    assert_eq!(verdict(1), Verdict::Proved);
}

/// `top - 1` is zero only if the top bit is set, but the sum equals a product, which may be -1.
#[test]
fn a_sum_that_equals_a_product_is_no_comparison() {
    let mut system = System::new(BN254, 1, 1);
    let bits = system.unpack(system.input(0), 254);
    let factors = system.bits("factor", 2);
    system.enforce(
        "product",
        factors[0].clone() * -1,
        &factors[1],
        bits[253].clone() - 1,
    );
    set_outputs(&mut system, &bits[..1]);
    assert_ne!(system.audit().verdict, Verdict::Proved);
}
