//! Each kind of relation, on every pair of input and output.

use keyproof_ciphers::aes::{self, multiply};
use keyproof_ciphers::lightweight::{ascon, gift, present};
use keyproof_ciphers::{lowmc, speedy};
use keyproof_gadgets::Error;
use keyproof_gadgets::netlist::Word;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};

use super::*;

/// A secret input, through the table `times` times, to a public output.
fn repeated(table: &Arc<Table>, times: usize) -> Netlist {
    let mut net = Netlist::new("table");
    let input = net.input_bits(table.input_bits());
    let output = (0..times).fold(input, |bits, _| net.lookup(table, &bits));
    net.output(Word::Bits(output));
    net
}

/// Returns the degree.
fn check_every_pair(table: &Arc<Table>) -> usize {
    let program = compile(&repeated(table, 1));
    assert_eq!(program.witness_bits(), table.input_bits());
    for (x, &entry) in (0u16..).zip(table.entries()) {
        for y in 0..1u64 << table.output_bits() {
            let found = holds(&program, &[], &[y.into()], &x.to_le_bytes());
            assert_eq!(found, y == u64::from(entry), "{x} to {y}");
        }
    }
    let output = u64::from(table.entries()[1]).into();
    round_trip(Size::Fast, &program, &[1.into()], &[output]);
    program.degree()
}

fn shuffled(rng: &mut StdRng, bits: usize) -> Arc<Table> {
    let mut entries: Vec<u16> = (0..1 << bits).collect();
    entries.shuffle(rng);
    Arc::new(Table::new(entries, bits).unwrap())
}

/// AES's S-box between two other affine maps.
fn disguised_inversion() -> Arc<Table> {
    let scramble = |x: u8| multiply(x ^ x >> 3, 0x35).rotate_left(2);
    let entry = |x: u8| scramble(aes::SBOX[usize::from(scramble(x) ^ 0xa7)]);
    table(&(0..=255).map(entry).collect::<Vec<_>>(), 8)
}

#[test]
fn quadratic_relations_define_the_ciphers_sboxes() {
    for sbox in [
        table(&[0, 0, 0, 1], 1),
        table(&lowmc::SBOX, 3),
        table(&gift::SBOX, 4),
        table(&present::SBOX, 4),
        table(&ascon::SBOX, 5),
        table(&speedy::SBOX, 6),
        table(&aes::SBOX, 8),
    ] {
        assert_eq!(check_every_pair(&sbox), 2);
    }
}

#[test]
fn other_tables_are_defined_too() {
    let mut rng = StdRng::seed_from_u64(1);
    for bits in [2, 3, 4, 5, 6, 7] {
        check_every_pair(&shuffled(&mut rng, bits));
    }
    // Six bits always have quadratic equations, and now and then those admit a false pair.
    let mut sixes = (0..100).map(|_| shuffled(&mut rng, 6));
    let awkward = sixes.find(|table| compile(&repeated(table, 1)).degree() > 2);
    assert_eq!(check_every_pair(&awkward.unwrap()), 5);
    for (inputs, outputs) in [(1, 3), (2, 6), (3, 7), (5, 1), (8, 1)] {
        let entries: Vec<u8> = (0..1 << inputs)
            .map(|_| rng.gen_range(0..1 << outputs))
            .collect();
        check_every_pair(&table(&entries, outputs));
    }
}

#[test]
#[ignore = "second tier"]
fn a_disguised_inversion_and_a_near_miss_are_defined() {
    assert_eq!(check_every_pair(&disguised_inversion()), 2);
    let mut near = aes::SBOX;
    near.swap(200, 201);
    assert!(check_every_pair(&table(&near, 8)) >= 7);
}

#[test]
fn a_table_of_too_high_a_degree_is_refused() {
    let and_of_nine: Vec<u8> = (0..512).map(|x| u8::from(x == 511)).collect();
    let refusal = Lowering::default().compile(&repeated(&table(&and_of_nine, 1), 1));
    assert!(matches!(refusal.err(), Some(Error::TooLarge(_))));
}

#[test]
fn affine_outputs_are_not_committed() {
    // From x and y: their AND, their XOR, their OR and a one.
    let mut net = Netlist::new("half adder");
    let input = net.input_bits(2);
    let bits = net.lookup(&table(&[8, 14, 14, 13], 4), &input);
    let output = net.and(bits[2], bits[1]);
    net.output(Word::Bits(vec![output]));
    assert_eq!(compile(&net).witness_bits(), 3);
}

/// Two inversions in a row commit the input and the first one's norm. `offsets` are added to the
/// true output.
fn check_norms(table: &Arc<Table>, offsets: std::ops::Range<u64>) {
    let program = compile(&repeated(table, 2));
    assert_eq!((program.witness_bits(), program.degree()), (12, 3));
    let mut free_norms = 0;
    for x in 0..=255u8 {
        let output = table.entries()[usize::from(table.entries()[usize::from(x)])];
        let honest = honest_witness(&program, &[u64::from(x).into()])[1];
        for offset in offsets.clone() {
            let claim = [(u64::from(output) ^ offset).into()];
            let accepted = (0..16).filter(|&norm| holds(&program, &[], &claim, &[x, norm]));
            match (offset, &accepted.collect::<Vec<_>>()[..]) {
                (0, all) if all.len() == 16 => free_norms += 1,
                (0, accepted) => assert_eq!(accepted, [honest]),
                (_, accepted) => assert!(accepted.is_empty()),
            }
        }
    }
    assert_eq!(free_norms, 1, "only zero has a free norm");
}

#[test]
fn only_the_true_norm_holds() {
    check_norms(&table(&aes::SBOX, 8), 0..2);
    check_norms(&disguised_inversion(), 0..2);
}

#[test]
#[ignore = "second tier"]
fn no_norm_gives_a_false_output() {
    check_norms(&table(&aes::SBOX, 8), 0..256);
}
