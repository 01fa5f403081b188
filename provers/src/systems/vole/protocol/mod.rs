//! VOLE-in-the-head: the proof system of FAEST v2, for any witness length and degree. `docs/vole.md`
//! has the protocol, its bytes and its bounds.
//!
//! For each witness bit w the prover gets a *tag* v, and the verifier a *key* v + w delta. So a bit
//! is the polynomial v + wX to the one, and its value at delta to the other. A constraint is a
//! polynomial in those whose top coefficient is zero exactly when it holds.

mod columns;
mod field;
mod params;
mod prg;
mod prover;
#[cfg(test)]
mod tests;
mod tile;
mod transcript;
mod tree;
mod verifier;
mod vole_hash;
mod zk_hash;

pub(crate) use field::{Backend, Gf128, Portable, Wide, carryless};
pub(crate) use params::{MAX_DEGREE, MAX_WITNESS_BITS, Size};
pub(crate) use zk_hash::{ProverHash, VerifierHash};

use params::Shape;

/// Constraints on a witness. Both methods give the same constraints in the same order, and neither
/// that order nor their degrees may depend on the witness.
///
/// Each is called once a proof, inside [`Backend::enter`]. Mark it `#[inline(always)]`, with all that
/// it calls to multiply; or enter the back end again in a function that is not inlined.
pub(crate) trait Circuit {
    fn witness_bits(&self) -> usize;

    /// The highest degree of a constraint, from 2 to [`MAX_DEGREE`].
    fn degree(&self) -> usize;

    /// Witness bit i is `witness[i / 8] >> (i % 8) & 1`, and its tag is `tags[i]`. Both are secret.
    fn prove<B: Backend>(
        &self,
        backend: B,
        witness: &[u8],
        tags: &[Gf128],
        hash: &mut ProverHash<B>,
    );

    fn verify<B: Backend>(
        &self,
        backend: B,
        keys: &[Gf128],
        delta: Gf128,
        hash: &mut VerifierHash<B>,
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    /// The circuit's degree, witness or number of constraints is out of range.
    Limit,
    /// The proof does not hold.
    Invalid,
}

/// The length of every proof for such a circuit.
pub(crate) fn proof_bytes(size: Size, witness_bits: usize, degree: usize) -> Result<usize, Error> {
    Ok(Shape::new(size, witness_bits, degree)?.proof_bytes())
}

/// Proves knowledge of `witness`, which has the circuit's bits in the fewest bytes. It does not check
/// the witness: a false one gives a proof that fails.
///
/// `statement` must be a collision-resistant hash of all that decides the constraints (the circuit,
/// and its public inputs and outputs) and all else that the proof is to be tied to (its version,
/// context and window). The size, degree and witness length are bound here.
pub(crate) fn prove(
    size: Size,
    circuit: &impl Circuit,
    statement: &[u8; 32],
    witness: &[u8],
    randomness: &[u8; 32],
) -> Result<Vec<u8>, Error> {
    let shape = Shape::new(size, circuit.witness_bits(), circuit.degree())?;
    let mu = transcript::mu(shape, statement);
    let seeds = transcript::seeds(witness, &mu, randomness);
    let aes = &mut *prg::fastest();
    match carryless() {
        Some(backend) => prover::prove(backend, aes, shape, circuit, &mu, witness, &seeds),
        None => prover::prove(Portable, aes, shape, circuit, &mu, witness, &seeds),
    }
}

/// Checks a proof from [`prove`]. One of the wrong length is refused before anything of that length is allocated.
pub(crate) fn verify(
    size: Size,
    circuit: &impl Circuit,
    statement: &[u8; 32],
    proof: &[u8],
) -> Result<(), Error> {
    let shape = Shape::new(size, circuit.witness_bits(), circuit.degree())?;
    let mu = transcript::mu(shape, statement);
    let aes = &mut *prg::fastest();
    match carryless() {
        Some(backend) => verifier::verify(backend, aes, shape, circuit, &mu, proof),
        None => verifier::verify(Portable, aes, shape, circuit, &mu, proof),
    }
}
