//! Stock ark-groth16 as a peer: `peer-arkworks CURVE FOLDER`, as `../worker.rs` describes.
//! It proves from ready matrices, with no synthesis, under keyproof's own proving key.

use std::path::Path;
use std::time::Instant;

use ark_ec::pairing::Pairing;
use ark_ec::short_weierstrass::{Affine, SWCurveConfig};
use ark_ff::{Field, PrimeField, UniformRand, Zero};
use ark_groth16::{Groth16, ProvingKey, VerifyingKey, prepare_verifying_key};
use ark_serialize::{CanonicalDeserialize, CanonicalSerialize};

/// The rest of a file that the benchmark has just written.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, length: usize) -> &'a [u8] {
        self.0.split_off(..length).expect("a whole file")
    }

    fn little_endian(&mut self) -> usize {
        u32::from_le_bytes(self.take(4).try_into().unwrap()) as usize
    }

    fn big_endian(&mut self) -> usize {
        u32::from_be_bytes(self.take(4).try_into().unwrap()) as usize
    }

    fn item<T: CanonicalDeserialize>(&mut self) -> T {
        T::deserialize_uncompressed_unchecked(&mut self.0).unwrap()
    }

    /// Their coordinates are in Montgomery form, and infinity is all zeros.
    fn points<C: SWCurveConfig>(&mut self) -> Vec<Affine<C>> {
        let size = <C::BaseField as Field>::BasePrimeField::ONE.uncompressed_size();
        let factor = C::BaseField::from(256u64)
            .pow([size as u64])
            .inverse()
            .unwrap();
        let count = self.big_endian();
        let point = |_| match [(); 2].map(|()| self.item::<C::BaseField>() * factor) {
            [_, y] if y.is_zero() => Affine::identity(),
            [x, y] => Affine::new_unchecked(x, y),
        };
        (0..count).map(point).collect()
    }
}

fn proving_key<E, C1, C2>(mut file: Bytes) -> ProvingKey<E>
where
    E: Pairing<G1Affine = Affine<C1>, G2Affine = Affine<C2>>,
    C1: SWCurveConfig,
    C2: SWCurveConfig,
{
    file.take(19);
    for _name in ["statement", "cipher"] {
        let length = file.big_endian();
        file.take(length);
    }
    let (alpha, in_g2, gamma_abc_g1) = (file.points(), file.points(), file.points());
    let in_g1 = file.points();
    ProvingKey {
        vk: VerifyingKey {
            alpha_g1: alpha[0],
            beta_g2: in_g2[0],
            gamma_g2: in_g2[1],
            delta_g2: in_g2[2],
            gamma_abc_g1,
        },
        beta_g1: in_g1[0],
        delta_g1: in_g1[1],
        a_query: file.points(),
        b_g1_query: file.points(),
        b_g2_query: file.points(),
        h_query: file.points(),
        l_query: file.points(),
    }
}

fn matrices<F: PrimeField>(mut file: Bytes) -> [Vec<Vec<(F, usize)>>; 3] {
    file.take(84);
    let constraints = file.little_endian();
    file.take(12);
    let mut matrices = [const { Vec::new() }; 3];
    for matrix in (0..constraints).flat_map(|_| 0..3) {
        let row = (0..file.little_endian()).map(|_| {
            let wire = file.little_endian();
            (file.item(), wire)
        });
        matrices[matrix].push(row.collect());
    }
    matrices
}

fn serve<E, C1, C2>(folder: &Path)
where
    E: Pairing<G1Affine = Affine<C1>, G2Affine = Affine<C2>>,
    C1: SWCurveConfig,
    C2: SWCurveConfig,
{
    let read = |name| std::fs::read(folder.join(name)).unwrap();
    let key = proving_key::<E, C1, C2>(Bytes(&read("pk")));
    let matrices = matrices(Bytes(&read("circuit.r1cs")));
    let values = read("witness.wtns");
    let witness: Vec<_> = values[76..].chunks(32).map(|v| Bytes(v).item()).collect();
    let (public, prepared) = (key.vk.gamma_abc_g1.len(), prepare_verifying_key(&key.vk));
    for _request in std::io::stdin().lines() {
        let start = Instant::now();
        let [r, s] = [(); 2].map(|()| E::ScalarField::rand(&mut rand::thread_rng()));
        let proof = Groth16::<E>::create_proof_with_reduction_and_matrices(
            &key,
            r,
            s,
            &matrices,
            public,
            matrices[0].len(),
            &witness,
        );
        let elapsed = start.elapsed();
        let verdict = Groth16::<E>::verify_proof(&prepared, &proof.unwrap(), &witness[1..public]);
        assert_eq!(verdict, Ok(true));
        println!("{}", elapsed.as_secs_f64() * 1e3);
    }
}

fn main() {
    match &std::env::args().collect::<Vec<_>>()[1..] {
        [curve, folder] if curve == "bn254" => serve::<ark_bn254::Bn254, _, _>(folder.as_ref()),
        [_, folder] => serve::<ark_bls12_381::Bls12_381, _, _>(folder.as_ref()),
        _ => panic!("usage: peer-arkworks CURVE FOLDER"),
    }
}
