//! One block on BLS12-381, against the same cipher written gate by gate on stock ark-groth16.

use ark_bls12_381::Bls12_381;
use ark_groth16::Groth16;
use keyproof::ciphers::{Cipher, Key};
use keyproof::provers::groth16::{self, Curve};
use keyproof::provers::{Prover, Silent, Statement, StatementKind};

use crate::gate_by_gate::GateByGate;
use crate::{Group, print_ratio};

pub(crate) fn measure(mut group: Group) {
    for (name, target) in [("speedy-7-192", ">= 2.5"), ("lowmc-128-128-10-20", ">= 25")] {
        let (cipher, key): (&Cipher, _) = (&name.parse().unwrap(), &Key::new(0x5ec2e7.into()));
        let ours = group.median(&format!("{name}/keyproof"), || {
            let statement = Statement::new(StatementKind::Block, cipher).unwrap();
            let setup = groth16::setup(&statement, Curve::Bls12_381, &Silent).unwrap();
            move || {
                drop(
                    Prover::new()
                        .groth16(&setup)
                        .block(cipher, key, &1.into())
                        .unwrap(),
                )
            }
        });
        let stock = group.median(&format!("{name}/gate by gate"), || {
            let (circuit, mut rng) = (
                GateByGate {
                    cipher,
                    key,
                    plaintext: 1,
                },
                rand::thread_rng(),
            );
            println!(
                "size: {name} gate by gate: {} constraints",
                circuit.checked_size()
            );
            let setup =
                Groth16::<Bls12_381>::generate_random_parameters_with_reduction(circuit, &mut rng)
                    .unwrap();
            move || {
                _ = Groth16::<Bls12_381>::create_random_proof_with_reduction(
                    circuit, &setup, &mut rng,
                )
                .unwrap()
            }
        });
        print_ratio(
            &format!("{name} gate by gate / keyproof"),
            stock,
            ours,
            target,
        );
    }
}
