//! The verifier. It works out the three messages that a proof leaves out (the tree's commitment,
//! the columns' hashes and the first coefficient), and accepts if they lead to the proof's delta.

use super::columns::{self, Columns};
use super::field::{Backend, Gf128};
use super::params::{Part, Shape};
use super::prg::Aes;
use super::transcript::{self, Digest};
use super::tree::Tree;
use super::zk_hash::{Fold, VerifierHash};
use super::{Circuit, Error, vole_hash};

pub(super) fn verify<B: Backend>(
    backend: B,
    aes: &mut dyn Aes,
    shape: Shape,
    circuit: &impl Circuit,
    mu: &Digest,
    proof: &[u8],
) -> Result<(), Error> {
    if proof.len() != shape.proof_bytes() {
        return Err(Error::Invalid);
    }
    let part = |part| &proof[shape.range(part)];
    let delta = Gf128::from_bytes(part(Part::Delta).as_chunks().0[0]);
    let (mut columns, zk_hash_key) = reconstruct(backend, aes, shape, mu, delta, proof)?;

    let rows = columns.turn_into_rows();
    for (keys, byte) in rows
        .as_chunks_mut::<8>()
        .0
        .iter_mut()
        .zip(part(Part::MaskedWitness))
    {
        for (bit, key) in keys.iter_mut().enumerate() {
            *key ^= [Gf128::ZERO, delta][usize::from(byte >> bit & 1)];
        }
    }
    let mut hash = VerifierHash(Fold::new(backend, shape.degree, &zk_hash_key));
    backend.enter(
        #[inline(always)]
        || circuit.verify(backend, &rows[..shape.witness_bits], delta, &mut hash),
    );

    // The folded and masked constraint at delta, less the terms that were sent, leaves the first.
    // A false constraint adds a term in X^degree, which the prover had to guess delta to cancel.
    let mut terms = hash.0.finish()?;
    for (power, &sent) in part(Part::Coefficients).as_chunks().0.iter().enumerate() {
        terms[power] ^= columns::pack(backend, rows, shape.coefficient_mask(power));
        terms[power + 1] ^= Gf128::from_bytes(sent);
    }
    let horner = |sum, &term| backend.mul(sum, delta) ^ term;
    let first = terms[..shape.degree].iter().rev().fold(Gf128::ZERO, horner);
    let coefficients = [&first.to_bytes(), part(Part::Coefficients)].concat();
    let expected = transcript::delta(&zk_hash_key, &coefficients, part(Part::Counter));
    (expected == delta).then_some(()).ok_or(Error::Invalid)
}

/// The prover's columns, plus u in those that delta has; and ZKHash's key.
fn reconstruct<B: Backend>(
    backend: B,
    aes: &mut dyn Aes,
    shape: Shape,
    mu: &Digest,
    delta: Gf128,
    proof: &[u8],
) -> Result<(Columns, [u8; 56]), Error> {
    let part = |part| &proof[shape.range(part)];
    let iv = transcript::iv(part(Part::Salt));
    let tree = Tree::reopen(backend, aes, shape.size, iv, delta, part(Part::Opening));
    let tree = tree.ok_or(Error::Invalid)?;
    let mut columns = Columns::new(shape);
    for (repetition, seeds) in tree.seeds.iter().enumerate() {
        // Renumbered so, the hidden seed comes first, and reaches no column.
        let hidden = shape.size.hidden(delta, repetition);
        let seeds: Vec<_> = (0..seeds.len()).map(|leaf| seeds[leaf ^ hidden]).collect();
        columns.add_streams(aes, iv, repetition, &seeds, &mut []);
    }
    columns.correct(delta, part(Part::Corrections));

    let key = transcript::vole_hash_key(mu, &tree.commitment(), part(Part::Corrections), iv);
    let mut hashes = vole_hash::hash(backend, shape, &key, &columns.tiles);
    for (column, hash) in hashes.iter_mut().enumerate() {
        if delta.number() >> column & 1 == 1 {
            hash.iter_mut()
                .zip(part(Part::HashedSum))
                .for_each(|(byte, sum)| *byte ^= sum);
        }
    }
    let (hashed_sum, masked_witness) = (part(Part::HashedSum), part(Part::MaskedWitness));
    let key = transcript::zk_hash_key(&key, hashed_sum, hashes.as_flattened(), masked_witness);
    Ok((columns, key))
}
