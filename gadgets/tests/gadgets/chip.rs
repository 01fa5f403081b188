//! The halo2 chip inside a caller's circuit, whose prover lies to it about the caller's cells.

use std::sync::LazyLock;

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::dev::{MockProver, VerifyFailure};
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error, Instance};
use keyproof_ciphers::{Cipher, Key};
use keyproof_gadgets::halo2::{CipherChip, CipherConfig, to_field};
use keyproof_gadgets::signals;

/// Its key and its block take two cells each.
static CIPHER: LazyLock<Cipher> = LazyLock::new(|| "lowmc-250-250-2-1".parse().unwrap());
static CHIP: LazyLock<CipherChip> = LazyLock::new(|| CipherChip::new(&CIPHER, 2).unwrap());

/// The limbs of a key and of two blocks.
type Limbs = [u64; 6];
const HONEST: Limbs = [11, 12, 13, 14, 15, 16];

struct Caller {
    /// What the caller's cells hold.
    held: Vec<Fp>,
    /// What the chip is told that they hold, and so what its own cells follow from.
    told: Vec<Fp>,
}

impl Circuit<Fp> for Caller {
    type Config = (CipherConfig, Column<Advice>, Column<Instance>);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        unreachable!("no key is derived")
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (advice, instance) = (meta.advice_column(), meta.instance_column());
        meta.enable_equality(advice);
        meta.enable_equality(instance);
        (CHIP.configure(meta), advice, instance)
    }

    fn synthesize(
        &self,
        (cipher, advice, instance): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), Error> {
        let cells = layouter.assign_region(
            || "caller",
            |mut region| {
                // The handle keeps the first value, and the cell the second.
                let assign = |(row, (&told, &held))| {
                    let cell = region.assign_advice(|| "told", advice, row, || Value::known(told));
                    region.assign_advice(|| "held", advice, row, || Value::known(held))?;
                    cell
                };
                let values = self.told.iter().zip(&self.held).enumerate();
                values.map(assign).collect::<Result<Vec<_>, _>>()
            },
        )?;
        cipher.load_tables(&mut layouter)?;
        let ciphertexts = cipher.encrypt(&mut layouter, &cells[..2], &cells[2..])?;
        let mut rows = ciphertexts.iter().enumerate();
        rows.try_for_each(|(row, cell)| layouter.constrain_instance(cell.cell(), instance, row))
    }
}

fn cells(limbs: Limbs) -> Vec<Fp> {
    limbs.map(Fp::from).to_vec()
}

/// The signals of both ciphertexts, from the software cipher.
fn ciphertexts(limbs: Limbs) -> Vec<Fp> {
    let domain = CIPHER.block_domain();
    let [key, blocks @ ..] = [0, 2, 4].map(|low| {
        let hex = format!("{:x}{:032x}", limbs[low + 1], limbs[low]);
        domain.parse(&hex).unwrap()
    });
    let keyed = CIPHER.with_key(&Key::new(key)).unwrap();
    let split = blocks.map(|block| signals::split(domain, &keyed.encrypt(&block).unwrap()));
    split.iter().flatten().map(to_field).collect()
}

fn failures(held: Vec<Fp>, told: Vec<Fp>, public: Vec<Fp>) -> Result<Vec<VerifyFailure>, Error> {
    let prover = MockProver::run(CHIP.k(), &Caller { held, told }, vec![public])?;
    Ok(prover.verify().err().unwrap_or_default())
}

fn assert_only_a_tie_fails(held: Vec<Fp>, told: Limbs, public: Vec<Fp>) {
    let failures = failures(held, cells(told), public).unwrap();
    let is_tie = |failure: &_| matches!(failure, VerifyFailure::Permutation { .. });
    assert!(!failures.is_empty(), "the forgery holds");
    assert!(failures.iter().all(is_tie), "{failures:?}");
}

#[test]
fn the_chip_is_tied_to_each_of_its_callers_cells() {
    let honest = failures(cells(HONEST), cells(HONEST), ciphertexts(HONEST));
    assert_eq!(honest.unwrap(), []);
    for cell in 0..HONEST.len() {
        // A whole true encryption, but of another key or block than the caller's.
        let mut told = HONEST;
        told[cell] += 1;
        assert_only_a_tie_fails(cells(HONEST), told, ciphertexts(told));
    }
    for cell in 0..4 {
        let mut public = ciphertexts(HONEST);
        public[cell] += Fp::one();
        assert_only_a_tie_fails(cells(HONEST), HONEST, public);
    }
}

#[test]
fn the_chip_refuses_overlapping_limbs_and_missing_cells() {
    // The same key as an integer, with one unit of its high limb moved into the low one.
    let mut overlapping = cells(HONEST);
    overlapping[0] += Fp::from_raw([0, 0, 1, 0]);
    overlapping[1] -= Fp::one();
    assert_only_a_tie_fails(overlapping.clone(), HONEST, ciphertexts(HONEST));
    for told in [overlapping, cells(HONEST)[..4].to_vec()] {
        let refused = failures(told.clone(), told, ciphertexts(HONEST));
        assert!(matches!(refused, Err(Error::Synthesis)));
    }
}
