//! VOLE-in-the-head: the proof system of FAEST v2, for any witness length and degree.
//! `docs/vole.md` has its assumptions and bounds. This comment is part of the proof format.
//!
//! The *witness* has ℓ bits. For each bit w the prover gets a random *tag* v in GF(2^128), and the
//! verifier a *key* v + wΔ, for a Δ (`delta`) that is fixed last. So a bit is the polynomial v + wX
//! to the one, and its value at Δ to the other, and XOR of bits is XOR of tags. A constraint of
//! degree d is a polynomial in those whose top coefficient is zero exactly when it holds. The
//! prover sends the lower coefficients of one random sum of all constraints, and could cancel a
//! false one only by guessing Δ.
//!
//! Tags come from τ *repetitions*. In each, the prover commits to many seeds, the *leaves* of a
//! tree, and opens all but one.
//!
//! # The protocol
//!
//! GF(2^128) is modulo x^128 + x^7 + x^2 + x + 1. Here numbers, elements and lists of bits are
//! little-endian. H_n is SHAKE128 of its arguments and then the byte n. PRG(seed, t) is AES-128 in
//! counter mode under the seed, from `iv` with t added to its last 32-bit word; the first word
//! counts. ℓ is rounded up to whole bytes, and R = ℓ + 128 (d - 1) + 144.
//!
//! | | Repetitions τ | Leaves in each | Leaves L | Zero top bits of Δ | Node slots |
//! | --- | ---: | --- | ---: | ---: | ---: |
//! | `vole` | 16 | 256 in the first 8, then 128 | 3,072 | 8 | 110 |
//! | `vole-small` | 11 | 2,048 | 22,528 | 7 | 102 |
//!
//! 1. μ is 32 bytes of H_8(`keyproof vole 1`, `f` or `s`, d as a byte, the unrounded ℓ in 8 bytes,
//!    the statement, which `../circuit/mod.rs` defines). The root and the salt are H_3(witness, μ,
//!    32 random bytes), and `iv` is H_4(salt).
//! 2. The root is node 0 of a tree, in which PRG(node a, a) gives nodes 2a + 1 and 2a + 2. The last
//!    L nodes are dealt to the repetitions in turn, while each has room.
//! 3. PRG(leaf, L - 1 + i) gives a leaf of repetition i a 16-byte seed s and 48 bytes x. Its
//!    commitment is h_i s + x, modulo x^384 + x^12 + x^3 + x^2 + 1, where H_0(`iv`) gives each h_i.
//!    `com` is H_1 of each repetition's H_1 of its commitments, 32 bytes each.
//! 4. A seed's stream is R bits of PRG(s, 2^31 + i). u_i is the XOR of repetition i's streams, and
//!    its column j the XOR of those whose leaf number has bit j. All columns, and zero ones up to
//!    128, form a matrix whose rows are the tags. u = u_0, and c_i = u + u_i.
//! 5. k_1 is 88 bytes of H_9(μ, `com`, c_1 ... c_(τ-1), `iv`). It is the key of VOLEHash. The hash
//!    of u is ũ, and e is the witness plus the first ℓ bits of u. The spare bits of e's last byte
//!    are hashed, but not constrained.
//! 6. k_2 is 56 bytes of H_10(k_1, ũ, the hashes of all 128 columns, e). It is the key of ZKHash,
//!    which folds the constraints, each multiplied by the power of Δ that gives it degree d, into
//!    coefficients a_0 ... a_(d-1). The j-th 128 rows after ℓ, with row r times x^r, are added to
//!    a_j, and u's bits there to a_(j+1).
//! 7. Δ is H_11(k_2, a_0 ... a_(d-1), a 4-byte counter). The counter rises until Δ's top bits are
//!    zero and the opening fits its slots. From the bottom, Δ's bits number one hidden leaf in each
//!    repetition.
//!
//! Both hashes use P(z), the polynomial with the given coefficients, the first one highest. Their
//! keys are 16-byte elements and then an 8-byte t.
//!
//! - **VOLEHash** has the key r_0, r_1, r_2, r_3, s, t. A column's last 18 bytes are its mask. The
//!   rest, padded with zeros to whole 16-byte blocks, gives f = P(s) over its blocks, and g = P(t)
//!   over its 8-byte words, modulo x^64 + x^4 + x^3 + x + 1. The hash is the first 18 bytes of
//!   (r_0 f + r_1 g, r_2 f + r_3 g), plus the mask.
//! - **ZKHash** has the key r_0, r_1, s, t, and is r_0 P(s) + r_1 P(t) in GF(2^128). a_j is the
//!   hash of every constraint's coefficient of Δ^j.
//!
//! # The bytes of a proof
//!
//! A window's proof is, in order:
//!
//! 1. c_1 ... c_(τ-1), ũ, e, and a_1 ... a_(d-1).
//! 2. The hidden leaves' commitments.
//! 3. The *opening*, in 16-byte slots: the siblings of the paths to those leaves that are on no
//!    such path, from the highest number down, and then zeros.
//! 4. Δ, the 16-byte salt, and the counter.
//!
//! The verifier refuses any other length, Δ = 0, a set top bit of Δ, an opening that needs more
//! slots, and a spare slot that is not zero. It rebuilds `com`, and runs step 4 with each leaf
//! number XORed by the hidden one, which leaves that stream out. To each column whose bit of Δ is
//! set it adds c_i, and to that column's hash ũ. It adds Δ to the rows where e is 1, which gives
//! the keys. It evaluates the constraints and masks on those, solves for a_0, and accepts if step 7
//! gives the proof's Δ.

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
