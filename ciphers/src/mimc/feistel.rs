use ark_bn254::Fr;
use ark_ff::{AdditiveGroup, PrimeField};

use super::{Mimc, keccak_chain, power};
use crate::Error;

/// MiMC-2p/p: the Feistel permutation of a pair, and the sponge built on it.
///
/// Use it as a hash. As a cipher, with a secret key, it falls in about 2^127 steps (ePrint 2019/951).
#[derive(Clone, Debug)]
pub struct Feistel<F> {
    exponent: u64,
    constants: Vec<F>,
}

impl Feistel<Fr> {
    /// circomlib's `MiMCSponge` on BN254, which Tornado Cash's tree uses.
    pub fn circomlib() -> Self {
        let inner = keccak_chain::<Fr>("mimcsponge").take(218);
        Self {
            exponent: 5,
            constants: [Fr::ZERO]
                .into_iter()
                .chain(inner)
                .chain([Fr::ZERO])
                .collect(),
        }
    }
}

impl<F: PrimeField> Feistel<F> {
    /// One round for each constant. It needs twice the rounds of the block cipher.
    pub fn new(exponent: u64, constants: Vec<F>) -> Result<Self, Error> {
        let least = 2 * Mimc::<F>::least_rounds(exponent)?;
        if constants.len() < least {
            return Err(Error::Parameters(format!(
                "Feistel MiMC with x^{exponent} needs at least {least} rounds in this field"
            )));
        }
        Ok(Self {
            exponent,
            constants,
        })
    }

    /// The exponent of the power map.
    pub fn exponent(&self) -> u64 {
        self.exponent
    }

    /// The round constants, one for each round.
    pub fn constants(&self) -> &[F] {
        &self.constants
    }

    /// Permutes `[xL, xR]`. The last round does not swap.
    pub fn permute(&self, key: F, state: [F; 2]) -> [F; 2] {
        let round =
            |[left, right]: [F; 2], c: &F| [right + power(left + key + c, self.exponent), left];
        let [right, left] = self.constants.iter().fold(state, round);
        [left, right]
    }

    /// The inverse of [`permute`](Self::permute).
    pub fn invert(&self, key: F, state: [F; 2]) -> [F; 2] {
        let undo =
            |[left, right]: [F; 2], c: &F| [right - power(left + key + c, self.exponent), left];
        let [right, left] = self.constants.iter().rfold(state, undo);
        [left, right]
    }

    /// Absorbs `inputs` into xL, with no padding, and squeezes out `outputs` elements.
    pub fn sponge(&self, key: F, inputs: &[F], outputs: usize) -> Vec<F> {
        let absorb = |[left, right]: [F; 2], x: &F| self.permute(key, [left + x, right]);
        let absorbed = inputs.iter().fold([F::ZERO; 2], absorb);
        std::iter::successors(Some(absorbed), |&state| Some(self.permute(key, state)))
            .take(outputs)
            .map(|[left, _]| left)
            .collect()
    }
}
