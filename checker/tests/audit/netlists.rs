//! What the lowering makes of circuits that are no cipher, such as users import.

use std::sync::Arc;

use keyproof_checker::audit::{Verdict, audit};
use keyproof_gadgets::netlist::{Bit, Netlist, Table, Word};
use keyproof_gadgets::r1cs::R1cs;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha20Rng;

fn is_proved(net: &Netlist) -> bool {
    let mut bytes = Vec::new();
    R1cs::<ark_bn254::Fr>::compile(net)
        .unwrap()
        .write(&mut bytes)
        .unwrap();
    audit(&bytes).unwrap().verdict == Verdict::Proved
}

/// Each carry is a combination of products of the one before, and has no wire.
#[test]
fn proves_adders_whose_carries_are_tables() {
    let majority = Arc::new(Table::new([0u8, 0, 0, 1, 0, 1, 1, 1], 1).unwrap());
    let mut net = Netlist::new("adders");
    let mut total = net.input_bits(32);
    for _ in 0..3 {
        let mut carry = Bit::ZERO;
        for (sum, addend) in total.iter_mut().zip(net.input_bits(32)) {
            let column = [*sum, addend, carry];
            carry = net.lookup(&majority, &column)[0];
            *sum = net.xor(column);
        }
    }
    // A packed parity needs the sums, and so the carries, to be known as bits.
    let parity = net.xor(total);
    net.output(Word::Bits(vec![parity]));
    assert!(is_proved(&net));
}

/// XORs, AND gates and tables of up to `widest` inputs, which often read each other's results.
fn random(seed: u64, widest: usize) -> Netlist {
    let mut rng = ChaCha20Rng::seed_from_u64(seed);
    let mut net = Netlist::new("random");
    let mut pool = net.input_bits(48);
    for _ in 0..100 {
        let (kind, size) = (rng.gen_range(0..8), rng.gen_range(1..=widest));
        let entries: Vec<u8> = (0..1 << size).map(|_| rng.gen_range(0..4)).collect();
        let from = if rng.r#gen() { 0 } else { pool.len() - 24 };
        let mut pick = |count| -> Vec<Bit> {
            (0..count)
                .map(|_| pool[rng.gen_range(from..pool.len())].flip_if(rng.r#gen()))
                .collect()
        };
        let results = match kind {
            _ if kind < 3 && size < 3 => vec![net.and(pick(1)[0], pick(1)[0])],
            0..3 => net.lookup(&Arc::new(Table::new(entries, 2).unwrap()), &pick(size)),
            3 => vec![net.xor(pick(30))],
            _ => vec![net.xor(pick(kind - 3 + size))],
        };
        pool.extend(results);
    }
    net.output(Word::Bits(pool.split_off(48)));
    net
}

fn count_proved(widest: usize) -> usize {
    (0..20)
        .filter(|&seed| is_proved(&random(seed, widest)))
        .count()
}

#[test]
fn proves_random_circuits_of_and_and_xor() {
    assert_eq!(count_proved(2), 20);
}

/// Tables that feed each other can tangle into more bits than a piece may rest on.
#[test]
fn proves_most_random_circuits_of_tables() {
    assert!(count_proved(3) >= 17);
    assert!(count_proved(5) >= 17);
}
