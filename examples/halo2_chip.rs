//! SPEEDY inside your own halo2 circuit: "this public ciphertext holds the square of a number that
//! I know, under a key that I know". The square comes from a gate of the circuit's own.
//!
//! Run it with `cargo run --release --example halo2_chip`.

use std::sync::LazyLock;

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::dev::MockProver;
use halo2_proofs::pasta::Fp;
use halo2_proofs::plonk::{Advice, Circuit, Column, ConstraintSystem, Error, Instance, Selector};
use halo2_proofs::poly::Rotation;
use keyproof::ciphers::{Cipher, Key};
use keyproof::gadgets::halo2::{CipherChip, CipherConfig, to_field};

static CIPHER: LazyLock<Cipher> = LazyLock::new(|| "speedy-7-192".parse().expect("a known name"));
static CHIP: LazyLock<CipherChip> =
    LazyLock::new(|| CipherChip::new(&CIPHER, 1).expect("one block fits"));

#[derive(Default)]
struct EncryptedSquare {
    key: Value<Fp>,
    root: Value<Fp>,
}

#[derive(Clone)]
struct Config {
    cipher: CipherConfig,
    advice: Column<Advice>,
    square: Selector,
    instance: Column<Instance>,
}

impl Circuit<Fp> for EncryptedSquare {
    type Config = Config;
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self::default()
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Config {
        let (advice, square, instance) = (
            meta.advice_column(),
            meta.selector(),
            meta.instance_column(),
        );
        meta.enable_equality(advice);
        meta.enable_equality(instance);
        meta.create_gate("square", |cells| {
            let [root, result] =
                [Rotation::cur(), Rotation::next()].map(|at| cells.query_advice(advice, at));
            [cells.query_selector(square) * (root.square() - result)]
        });
        Config {
            cipher: CHIP.configure(meta),
            advice,
            square,
            instance,
        }
    }

    fn synthesize(&self, config: Config, mut layouter: impl Layouter<Fp>) -> Result<(), Error> {
        let (key, plaintext) = layouter.assign_region(
            || "secrets",
            |mut region| {
                config.square.enable(&mut region, 0)?;
                region.assign_advice(|| "root", config.advice, 0, || self.root)?;
                let square = region.assign_advice(
                    || "square",
                    config.advice,
                    1,
                    || self.root * self.root,
                )?;
                Ok((
                    region.assign_advice(|| "key", config.advice, 2, || self.key)?,
                    square,
                ))
            },
        )?;
        config.cipher.load_tables(&mut layouter)?;
        let ciphertext = config.cipher.encrypt(&mut layouter, &[key], &[plaintext])?;
        layouter.constrain_instance(ciphertext[0].cell(), config.instance, 0)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let key = Key::new(0x5ec2e7.into());
    let ciphertext = to_field(&CIPHER.with_key(&key)?.encrypt(&144.into())?);
    for (root, is_true) in [(12, true), (13, false)] {
        let circuit = EncryptedSquare {
            key: Value::known(to_field(key.expose())),
            root: Value::known(Fp::from(root)),
        };
        let satisfied = MockProver::run(CHIP.k(), &circuit, vec![vec![ciphertext]])?
            .verify()
            .is_ok();
        println!(
            "k = {}; the claim is {is_true}; satisfied: {satisfied}",
            CHIP.k()
        );
        assert_eq!(satisfied, is_true);
    }
    Ok(())
}
