//! Random netlists, to reach the corners that no cipher does.

use keyproof_ciphers::{BitMatrix, aes};
use keyproof_gadgets::boolean::Circuit;
use keyproof_gadgets::netlist::{Bit, Word};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use super::*;

struct Maker {
    rng: StdRng,
    /// The widest port, and the most gates in one netlist.
    width: usize,
    gates: usize,
}

impl Maker {
    /// Negated, repeated and constant bits are all likely.
    fn pick(&mut self, pool: &[Bit], count: usize) -> Vec<Bit> {
        let rng = &mut self.rng;
        let recent = pool.len().saturating_sub(self.width + 1);
        let from = if rng.gen_ratio(1, 3) { 0 } else { recent };
        (0..count)
            .map(|_| pool[rng.gen_range(from..pool.len())].flip_if(rng.r#gen()))
            .collect()
    }

    /// Two inputs and two outputs, with calls `depth` deep.
    fn netlist(&mut self, depth: usize) -> Netlist {
        let callee = (depth > 0).then(|| Arc::new(self.netlist(depth - 1)));
        let mut net = Netlist::new("random");
        let mut pool = [vec![Bit::ZERO], net.input_bits(self.width)].concat();
        net.end_public_inputs();
        pool.extend(net.input_bits(self.width));
        let keys = [(); 2].map(|()| Word::Bits(self.pick(&pool, self.width)));
        let inversion = table(&aes::SBOX, 8);
        for _ in 0..self.rng.gen_range(0..=self.gates) {
            let size = self.rng.gen_range(1..=self.width.min(4) + 1);
            let results = match (self.rng.gen_range(0..10), &callee) {
                (0..4, Some(callee)) => {
                    let key = keys[self.rng.gen_range(0..2)].clone();
                    let block = Word::Bits(self.pick(&pool, self.width));
                    let outputs = net.call(callee, &[key, block]);
                    [outputs[0].bits(), outputs[1].bits()].concat()
                }
                (0..3, None) if self.width > 8 => net.lookup(&inversion, &self.pick(&pool, 8)),
                (4, _) => {
                    let (rows, columns) = (self.width, 8 * self.width);
                    let entries: Vec<bool> =
                        (0..rows * columns).map(|_| self.rng.r#gen()).collect();
                    let matrix = BitMatrix::from_fn(rows, columns, |i, j| entries[columns * i + j]);
                    net.multiply_matrix(&Arc::new(matrix), &self.pick(&pool, columns))
                }
                (5..8, _) => vec![net.xor(self.pick(&pool, size + 1))],
                _ => {
                    let entries: Vec<u8> =
                        (0..1 << size).map(|_| self.rng.gen_range(0..4)).collect();
                    net.lookup(&table(&entries, 2), &self.pick(&pool, size))
                }
            };
            pool.extend(results);
        }
        for width in [self.width, 1] {
            net.output(Word::Bits(self.pick(&pool, width)));
        }
        net
    }
}

fn random_netlist(seed: u64, width: usize, gates: usize) -> Netlist {
    let rng = StdRng::seed_from_u64(seed);
    Maker { rng, width, gates }.netlist(seed as usize % 3)
}

#[test]
fn programs_compute_what_their_netlists_do() {
    let (lowering, mut rng) = (Lowering::default(), StdRng::seed_from_u64(1));
    for seed in 0..150 {
        let net = random_netlist(seed, 24, 20);
        let program = lowering.compile(&net).unwrap();
        assert_eq!(program.digest(), compile(&net).digest(), "seed {seed}");
        let inputs = [(); 2].map(|()| rng.gen_range(0..1u64 << 24).into());
        let outputs = evaluate(&net, &inputs);
        assert_eq!(run(&program, &inputs).unwrap(), outputs, "seed {seed}");
        if seed % 10 == 0 {
            round_trip(Size::Fast, &program, &inputs, &outputs);
        }
    }
}

/// Tries every witness with every claim. Only a secret's own witness and outputs may hold.
fn search_tiny_netlists(seeds: std::ops::Range<u64>, most_bits: usize) {
    let (lowering, mut with_commitments) = (Lowering::default(), 0);
    for seed in seeds.clone() {
        let net = random_netlist(seed, 2, 6);
        let program = lowering.compile(&net).unwrap();
        if program.witness_bits() > most_bits {
            continue;
        }
        with_commitments += u64::from(program.witness_bits() > 2);
        let public = [Value::from(seed / 3 % 4)];
        for secret in 0..4u16 {
            let inputs = [public[0].clone(), u64::from(secret).into()];
            let (honest, outputs) = (honest_witness(&program, &inputs), evaluate(&net, &inputs));
            for witness in (secret..1 << program.witness_bits()).step_by(4) {
                let witness = &witness.to_le_bytes()[..honest.len()];
                for claim in (0..8u64).map(|bits| [(bits % 4).into(), (bits / 4).into()]) {
                    let is_true = witness == honest && claim == outputs[..];
                    let found = holds(&program, &public, &claim, witness);
                    assert_eq!(found, is_true, "seed {seed}");
                }
            }
        }
    }
    assert!(with_commitments > (seeds.end - seeds.start) / 5);
}

#[test]
fn tiny_netlists_have_no_false_witness() {
    search_tiny_netlists(0..300, 6);
}

#[test]
#[ignore = "second tier"]
fn more_tiny_netlists_have_no_false_witness() {
    search_tiny_netlists(300..2300, 10);
}

/// PRESENT's S-boxes are too small to look for, and AES's are found again.
#[test]
fn imported_circuits_keep_their_function_and_their_pins() {
    let found = ["present-80", "aes-128"].map(|name| {
        let gadget = keyproof_gadgets::ciphers::encryption(&cipher(name)).unwrap();
        let program = compile(
            &Circuit::from_netlist(&gadget)
                .unwrap()
                .to_vole_netlist(name, &keyproof_gadgets::tuning::Tuning::V1),
        );
        let inputs = [0x1234_5678_9abc.into(), 0xfedc_ba98.into()];
        round_trip(Size::Fast, &program, &inputs, &evaluate(&gadget, &inputs));
        (program.witness_bits(), hex::encode(&program.digest()[..8]))
    });
    assert_eq!(
        found,
        [
            (2188, "74ab213994a75869".into()),
            (1408, "1e64b03ccff20908".into())
        ]
    );
}
