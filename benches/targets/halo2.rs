//! halo2 proofs against a trivial circuit with k = 13 and 4 advice columns.

use halo2_proofs::circuit::{Layouter, SimpleFloorPlanner, Value};
use halo2_proofs::pasta::group::ff::Field;
use halo2_proofs::pasta::{EqAffine, Fp};
use halo2_proofs::plonk::{self, Advice, Circuit, Column, ConstraintSystem, Selector};
use halo2_proofs::poly::Rotation;
use halo2_proofs::poly::commitment::Params;
use halo2_proofs::transcript::Blake2bWrite;
use keyproof::ciphers::{Cipher, Key};
use keyproof::provers::Prover;

use crate::{Group, KEYPROOF, print_ratio, run};

const K: u32 = 13;

/// a * b + c = d on every row, with small values and no copies: the cheapest reading of "trivial".
struct Yardstick;

impl Circuit<Fp> for Yardstick {
    type Config = ([Column<Advice>; 4], Selector);
    type FloorPlanner = SimpleFloorPlanner;

    fn without_witnesses(&self) -> Self {
        Self
    }

    fn configure(meta: &mut ConstraintSystem<Fp>) -> Self::Config {
        let (columns, on) = ([(); 4].map(|()| meta.advice_column()), meta.selector());
        meta.create_gate("trivial", |cells| {
            let [a, b, c, d] = columns.map(|column| cells.query_advice(column, Rotation::cur()));
            [cells.query_selector(on) * (a * b + c - d)]
        });
        (columns, on)
    }

    fn synthesize(
        &self,
        (columns, on): Self::Config,
        mut layouter: impl Layouter<Fp>,
    ) -> Result<(), plonk::Error> {
        layouter.assign_region(
            || "rows",
            |mut region| {
                for row in 0..(1 << K) - 10 {
                    on.enable(&mut region, row)?;
                    let x = Fp::from(row as u64);
                    for (column, value) in columns.into_iter().zip([x, x, Fp::ONE, x * x + Fp::ONE])
                    {
                        region.assign_advice(|| "cell", column, row, || Value::known(value))?;
                    }
                }
                Ok(())
            },
        )
    }
}

pub(crate) fn measure(mut group: Group) {
    let yardstick = group.median("yardstick", || {
        let params = Params::<EqAffine>::new(K);
        let key = plonk::keygen_pk(
            &params,
            plonk::keygen_vk(&params, &Yardstick).unwrap(),
            &Yardstick,
        )
        .unwrap();
        move || {
            let mut transcript = Blake2bWrite::init(Vec::new());
            plonk::create_proof(
                &params,
                &key,
                &[Yardstick],
                &[&[]],
                rand_halo2::rng(),
                &mut transcript,
            )
            .unwrap();
        }
    });
    let mut speedy = None;
    for (name, target) in [
        ("mimc5-pallas", "<= 0.15"),
        ("speedy-7-192", "<= 1"),
        ("lowmc-128-128-10-20", "<= 1"),
        ("lowmc-256-128-63-14", "<= 2"),
        ("aes-256", "none"),
    ] {
        let (cipher, key): (Cipher, _) = (name.parse().unwrap(), Key::new(0x5ec2e7.into()));
        let prover = Prover::new();
        let prove = || prover.block(&cipher, &key, &1.into()).unwrap().to_bytes();
        let proving = group.median(&format!("{name}/prove"), || {
            println!("size: {name}: {} bytes", prove().len());
            || drop(prove())
        });
        let verifying = group.median(&format!("{name}/verify command"), || {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("proof"), prove()).unwrap();
            let ciphertext = cipher.with_key(&key).unwrap().encrypt(&1.into()).unwrap();
            move || {
                run(
                    &folder,
                    KEYPROOF,
                    &format!(
                        "verify proof --cipher {name} --plaintext 1 --ciphertext {ciphertext:?}"
                    ),
                )
            }
        });
        print_ratio(
            &format!("{name} prove / yardstick"),
            proving,
            yardstick,
            target,
        );
        print_ratio(
            &format!("{name} verify command / prove"),
            verifying,
            proving,
            "< 1",
        );
        match name {
            "speedy-7-192" => speedy = proving,
            "aes-256" => print_ratio(
                "aes-256 prove / speedy-7-192 prove",
                proving,
                speedy,
                "<= 2",
            ),
            _ => {}
        }
    }
}
