//! FAEST's two parameter sets for 128 bits, and the limits within which our bounds hold.

use std::ops::Range;

use super::Error;
use super::field::Gf128;

pub(crate) const MAX_DEGREE: usize = 8;
/// The PRG's loss of privacy grows with the square of this.
pub(crate) const MAX_WITNESS_BITS: usize = 1 << 23;
/// ZKHash's error grows with the square of this.
pub(super) const MAX_CONSTRAINTS: u64 = 1 << 32;

/// VOLEHash's output, and the rows that mask it.
pub(super) const VOLE_HASH_BYTES: usize = 18;
pub(super) const LEAF_COMMITMENT_BYTES: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    /// FAEST-128f's parameters.
    Fast,
    /// FAEST-128s's: proofs are a quarter to a third smaller, and take seven times the work.
    Small,
}

impl Size {
    pub(super) const fn repetitions(self) -> usize {
        match self {
            Self::Fast => 16,
            Self::Small => 11,
        }
    }

    /// A repetition has 2 to this power leaves, and takes this many bits of delta.
    pub(super) const fn depth(self, repetition: usize) -> usize {
        match self {
            Self::Fast if repetition < 8 => 8,
            Self::Fast => 7,
            Self::Small => 11,
        }
    }

    /// The bits of delta, and the columns of the tags, that belong to a repetition.
    pub(super) fn columns(self, repetition: usize) -> Range<usize> {
        let start = (0..repetition).map(|earlier| self.depth(earlier)).sum();
        start..start + self.depth(repetition)
    }

    /// The leaf that delta hides in a repetition.
    pub(super) fn hidden(self, delta: Gf128, repetition: usize) -> usize {
        (delta.number() >> self.columns(repetition).start) as usize % (1 << self.depth(repetition))
    }

    /// The bits of delta that may be set. Grinding clears those above.
    pub(super) const fn delta_bits(self) -> usize {
        match self {
            Self::Fast => 120,
            Self::Small => 121,
        }
    }

    pub(super) const fn leaves(self) -> usize {
        match self {
            Self::Fast => 3072,
            Self::Small => 22528,
        }
    }

    /// The most nodes that an opening may reveal.
    pub(super) const fn node_slots(self) -> usize {
        match self {
            Self::Fast => 110,
            Self::Small => 102,
        }
    }
}

/// All that a proof's layout depends on.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) size: Size,
    pub(super) witness_bits: usize,
    pub(super) degree: usize,
}

impl Shape {
    pub(super) fn new(size: Size, witness_bits: usize, degree: usize) -> Result<Self, Error> {
        if witness_bits > MAX_WITNESS_BITS || !(2..=MAX_DEGREE).contains(&degree) {
            return Err(Error::Limit);
        }
        Ok(Self {
            size,
            witness_bits,
            degree,
        })
    }

    /// The witness fills whole bytes, so a proof has no spare bits.
    pub(super) fn witness_bytes(self) -> usize {
        self.witness_bits.div_ceil(8)
    }

    /// The bytes of a column whose rows mask coefficient `index` and the next.
    pub(super) fn coefficient_mask(self, index: usize) -> Range<usize> {
        let start = self.witness_bytes() + 16 * index;
        start..start + 16
    }

    /// The bytes of a column whose rows mask VOLEHash. They are its last.
    pub(super) fn hash_mask(self) -> Range<usize> {
        let start = self.coefficient_mask(self.degree - 2).end;
        start..start + VOLE_HASH_BYTES
    }

    pub(super) fn column_bytes(self) -> usize {
        self.hash_mask().end
    }

    pub(super) fn range(self, part: Part) -> Range<usize> {
        let repetitions = self.size.repetitions();
        let lengths = [
            (repetitions - 1) * self.column_bytes(),
            VOLE_HASH_BYTES,
            self.witness_bytes(),
            16 * (self.degree - 1),
            LEAF_COMMITMENT_BYTES * repetitions + 16 * self.size.node_slots(),
            16,
            16,
            4,
        ];
        let start = lengths[..part as usize].iter().sum();
        start..start + lengths[part as usize]
    }

    pub(super) fn proof_bytes(self) -> usize {
        self.range(Part::Counter).end
    }
}

/// The parts of a proof, in their order.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    /// What turns each later repetition's sum of streams into the first one's, u.
    Corrections,
    /// VOLEHash of u.
    HashedSum,
    MaskedWitness,
    /// Those of X^1 and up, of the folded and masked constraint.
    Coefficients,
    Opening,
    Delta,
    /// What the PRG's IV is hashed from.
    Salt,
    Counter,
}
