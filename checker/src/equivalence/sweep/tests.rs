use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use keyproof_ciphers::Cipher;
use keyproof_gadgets::ciphers::encryption;
use keyproof_gadgets::netlist::{Interpreter, Netlist, Table, Word};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Node, Sweep};

/// Builds a cipher from NANDs and multiplexers. It may get one bit of one lookup's entry wrong.
struct Gates<'a> {
    sweep: &'a mut Sweep,
    lookups: usize,
    faulty_lookup: Option<usize>,
}

impl Interpreter for Gates<'_> {
    type Bit = Node;

    fn xor(&mut self, bits: &[Node]) -> Node {
        bits.iter().fold(Node::ZERO, |a, &b| {
            let both = self.sweep.and(a, b);
            let (only_a, only_b) = (self.sweep.and(a, !both), self.sweep.and(b, !both));
            !self.sweep.and(!only_a, !only_b)
        })
    }

    fn lookup(&mut self, table: &Table, bits: &[Node], _: &dyn Display) -> Option<Vec<Node>> {
        self.lookups += 1;
        let is_faulty = self.faulty_lookup == Some(self.lookups);
        let entry = |row: usize| table.entries()[row] ^ u16::from(is_faulty && row == 1);
        let output = |bit| self.sweep.table(bits, &|row| entry(row) >> bit & 1 == 1);
        Some((0..table.output_bits()).map(output).collect())
    }
}

fn mismatch(name: &str, faulty_lookup: Option<usize>) -> Option<String> {
    let netlist = encryption(&name.parse::<Cipher>().unwrap()).unwrap();
    let mut sweep = Sweep::new(&netlist).unwrap();
    let inputs = sweep.inputs().to_vec();
    let mut gates = Gates {
        sweep: &mut sweep,
        lookups: 0,
        faulty_lookup,
    };
    let outputs = netlist.interpret(&mut gates, &inputs).unwrap();
    sweep.mismatch(&outputs[0])
}

#[test]
fn ciphers_made_of_other_gates_match() {
    let tiny = ["lowmc-3-1-1-9", "lowmc-16-16-4-3"];
    let others = ["aes-128", "speedy-5-192", "simon-128-128", "present-80"];
    for name in tiny.into_iter().chain(others) {
        assert_eq!(mismatch(name, None), None, "{name}");
    }
}

#[test]
fn a_wrong_entry_is_placed_at_its_sbox() {
    // The key schedule has 40 lookups, and a round 16.
    assert_eq!(
        mismatch("aes-128", Some(40 + 16 + 3)).unwrap(),
        "0 of 128 output bits match, and the first S-box that was not found is \
         S-box 3 of aes-128/round 2/SubBytes"
    );
}

/// Two 3-bit S-boxes, the second on two outputs of the first and one more input.
fn toy() -> Netlist {
    let sbox = Arc::new(Table::new([3u8, 6, 0, 5, 7, 1, 2, 4], 3).unwrap());
    let mut net = Netlist::new("toy");
    let x = net.input_bits(5);
    let y = net.lookup(&sbox, &x[..3]);
    let z = net.lookup(&sbox, &[y[0], !y[2], x[3]]);
    net.output(Word::Bits([y, z].concat()));
    net
}

#[test]
fn products_that_meet_only_after_other_terms_still_add_up() {
    let mut sweep = Sweep::new(&toy()).unwrap();
    let x = sweep.inputs()[0].clone();
    let y = sweep.outputs()[0][1];
    let cubic = sweep.table(&x[..3], &|row| row == 7);
    let (rest, unknown) = (sweep.xor(cubic, y), sweep.unknown());
    let terms = [cubic, x[4], unknown, rest, unknown].into_iter();
    let sum = terms.fold(Node::ZERO, |sum, term| sweep.xor(sum, term));
    assert_eq!(sum, sweep.xor(y, x[4]));
}

/// Each node carries its values on all 64 settings of five inputs and an unknown.
#[test]
fn random_gates_give_one_node_only_to_equal_functions() {
    let (netlist, mut merged) = (toy(), 0);
    let column = |value: &dyn Fn(u64) -> bool| (0..64).map(|x| u64::from(value(x)) << x).sum();
    let output = |x: u64| {
        let values = netlist.evaluate::<ark_bn254::Fr>(&[(x % 32).into()]);
        values.unwrap().word(&netlist.outputs()[0])
    };
    let mut columns: Vec<u64> = vec![0];
    columns.extend((0..6).map(|bit| -> u64 { column(&|x| x >> bit & 1 == 1) }));
    columns.extend((0..6).map(|bit| -> u64 { column(&|x| output(x).bit(bit)) }));
    for seed in 0..300 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut sweep = Sweep::new(&netlist).unwrap();
        let unknown = [sweep.unknown()];
        let (inputs, outputs) = (&sweep.inputs()[0], &sweep.outputs()[0]);
        let nodes = [&[Node::ZERO], &inputs[..], &unknown, outputs].concat();
        let mut pool: Vec<(Node, u64)> = nodes.into_iter().zip(columns.clone()).collect();
        let mut seen: HashMap<Node, u64> = pool.iter().copied().collect();
        for _ in 0..400 {
            let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| {
                let end = random.gen_range(1..=pool.len());
                let (node, values) = pool[random.gen_range(0..end)];
                [(node, values), (!node, !values)][random.gen_range(0..2)]
            });
            let (node, values) = match random.gen_range(0..5) {
                0 => (sweep.and(a, b), x & y),
                1 => (sweep.mux(a, b, c), x & y | !x & z),
                2 => (sweep.xor_all(&[a, b, c]), x ^ y ^ z),
                _ => (sweep.xor(a, b), x ^ y),
            };
            let plain = if node.is_negated() { !values } else { values };
            match seen.insert(node.plain(), plain) {
                Some(earlier) => {
                    assert_eq!(earlier, plain, "seed {seed}");
                    merged += 1;
                }
                None => pool.push((node, values)),
            }
        }
    }
    assert!(merged > 10_000, "{merged}");
}
