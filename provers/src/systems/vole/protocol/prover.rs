//! The prover, a message at a time. Its branches and addresses depend on public values alone.

use zeroize::Zeroizing;

use super::columns::{self, Columns};
use super::field::{Backend, Gf128};
use super::params::{Part, Shape};
use super::prg::Aes;
use super::transcript::{self, Digest, Seeds};
use super::tree::{self, Tree};
use super::zk_hash::{Fold, ProverHash};
use super::{Circuit, Error, vole_hash};

pub(super) fn prove<B: Backend>(
    backend: B,
    aes: &mut dyn Aes,
    shape: Shape,
    circuit: &impl Circuit,
    mu: &Digest,
    witness: &[u8],
    seeds: &Seeds,
) -> Result<Vec<u8>, Error> {
    let mut prover = Prover::commit(backend, aes, shape, seeds);
    let vole_hash_key = prover.vole_hash_key(mu);
    let zk_hash_key = prover.mask_witness(&vole_hash_key, witness);
    let coefficients = prover.fold_constraints(&zk_hash_key, circuit, witness)?;
    let (counter, delta) = transcript::grind(&zk_hash_key, &coefficients, |delta| {
        tree::revealed_nodes(shape.size, delta).is_some()
    });
    let revealed = tree::revealed_nodes(shape.size, delta).expect("it was ground for");
    Ok(prover.open(counter, delta, &revealed))
}

pub(super) struct Prover<B> {
    backend: B,
    shape: Shape,
    iv: Gf128,
    tree: Tree,
    pub(super) columns: Columns,
    /// u, the sum of the first repetition's streams. Row i of the columns is the tag of its bit i.
    pub(super) sum: Zeroizing<Vec<Gf128>>,
    pub(super) proof: Vec<u8>,
}

impl<B: Backend> Prover<B> {
    pub(super) fn commit(backend: B, aes: &mut dyn Aes, shape: Shape, seeds: &Seeds) -> Self {
        let [root, salt] = &**seeds;
        let iv = transcript::iv(salt);
        let tree = Tree::grow(backend, aes, shape.size, iv, Gf128::from_bytes(*root));
        let mut proof = vec![0; shape.proof_bytes()];
        proof[shape.range(Part::Salt)].copy_from_slice(salt);

        let mut columns = Columns::new(shape);
        let mut sum = Zeroizing::new(vec![Gf128::ZERO; columns.tiles.len()]);
        columns.add_streams(aes, iv, 0, &tree.seeds[0], &mut sum);
        let mut difference = sum.clone();
        let corrections = proof[shape.range(Part::Corrections)].chunks_mut(shape.column_bytes());
        for (correction, repetition) in corrections.zip(1..) {
            difference.copy_from_slice(&sum);
            columns.add_streams(
                aes,
                iv,
                repetition,
                &tree.seeds[repetition],
                &mut difference,
            );
            write(&difference, correction);
        }
        Self {
            backend,
            shape,
            iv,
            tree,
            columns,
            sum,
            proof,
        }
    }

    pub(super) fn part(&mut self, part: Part) -> &mut [u8] {
        &mut self.proof[self.shape.range(part)]
    }

    pub(super) fn vole_hash_key(&self, mu: &Digest) -> [u8; 88] {
        let corrections = &self.proof[self.shape.range(Part::Corrections)];
        transcript::vole_hash_key(mu, &self.tree.commitment(), corrections, self.iv)
    }

    /// Sends u's hash and the witness plus u, and returns ZKHash's key.
    pub(super) fn mask_witness(&mut self, key: &[u8; 88], witness: &[u8]) -> [u8; 56] {
        let (backend, shape) = (self.backend, self.shape);
        assert_eq!(
            witness.len(),
            shape.witness_bytes(),
            "the witness has the circuit's length"
        );
        let [hashed_sum] = vole_hash::hash(backend, shape, key, self.sum.as_chunks().0);
        let hashed_columns = vole_hash::hash(backend, shape, key, &self.columns.tiles);
        self.part(Part::HashedSum).copy_from_slice(&hashed_sum);
        let masked = &mut self.proof[shape.range(Part::MaskedWitness)];
        write(&self.sum, masked);
        for (masked, byte) in masked.iter_mut().zip(witness) {
            *masked ^= byte;
        }
        transcript::zk_hash_key(key, &hashed_sum, hashed_columns.as_flattened(), masked)
    }

    /// Returns the masked coefficients of the folded constraint, and sends all but the first.
    pub(super) fn fold_constraints(
        &mut self,
        key: &[u8; 56],
        circuit: &impl Circuit,
        witness: &[u8],
    ) -> Result<Vec<u8>, Error> {
        let (backend, shape) = (self.backend, self.shape);
        let rows = &*self.columns.turn_into_rows();
        let mut hash = ProverHash(Fold::new(backend, shape.degree, key));
        backend.enter(
            #[inline(always)]
            || circuit.prove(backend, witness, &rows[..shape.witness_bits], &mut hash),
        );
        let mut coefficients = Zeroizing::new(hash.0.finish()?);
        // The mask is the sum of X^j (v + uX), for a fresh u and its tag v each time.
        for power in 0..shape.degree - 1 {
            let bytes = shape.coefficient_mask(power);
            coefficients[power] ^= columns::pack(backend, rows, bytes.clone());
            coefficients[power + 1] ^=
                Gf128::from_bytes(columns::read(|block| self.sum[block], bytes));
        }
        let mut bytes = vec![0; 16 * shape.degree];
        write(&*coefficients, &mut bytes);
        self.part(Part::Coefficients).copy_from_slice(&bytes[16..]);
        Ok(bytes)
    }

    pub(super) fn open(mut self, counter: u32, delta: Gf128, revealed: &[usize]) -> Vec<u8> {
        self.part(Part::Counter)
            .copy_from_slice(&counter.to_le_bytes());
        self.part(Part::Delta).copy_from_slice(&delta.to_bytes());
        self.tree.open(
            delta,
            revealed,
            &mut self.proof[self.shape.range(Part::Opening)],
        );
        self.proof
    }
}

/// Fills `bytes` from the start of `blocks`.
fn write(blocks: &[Gf128], bytes: &mut [u8]) {
    let (whole, rest) = bytes.as_chunks_mut();
    for (bytes, block) in whole.iter_mut().zip(blocks) {
        *bytes = block.to_bytes();
    }
    if !rest.is_empty() {
        rest.copy_from_slice(&blocks[whole.len()].to_bytes()[..rest.len()]);
    }
}
