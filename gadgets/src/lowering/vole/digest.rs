//! Digests of programs and their parts.

use keyproof_ciphers::BitMatrix;

use crate::netlist::Bit;

/// What a digest is taken of: numbers of 32 bits, little-endian, and lists that start with their
/// length.
#[derive(Default)]
pub(super) struct Record(Vec<u8>);

/// The number that starts a gate's record, or that ends the gates.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    End,
    Xor,
    Matrix,
    Table,
    TableByNorm,
    Call,
}

impl Record {
    pub(super) fn number(&mut self, number: usize) -> &mut Self {
        self.bytes(&(number as u32).to_le_bytes())
    }

    pub(super) fn kind(&mut self, kind: Kind) -> &mut Self {
        self.number(kind as usize)
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub(super) fn bits(&mut self, bits: &[Bit]) -> &mut Self {
        self.number(bits.len());
        let start = self.0.len();
        self.0.resize(start + 4 * bits.len(), 0);
        for (bytes, bit) in self.0[start..].as_chunks_mut().0.iter_mut().zip(bits) {
            *bytes = (2 * bit.index() as u32 + u32::from(bit.is_negated())).to_le_bytes();
        }
        self
    }

    /// A matrix gate. Its matrix goes in as a digest, which keeps the record short.
    pub(super) fn matrix(&mut self, matrix: &BitMatrix, inputs: &[Bit]) -> &mut Self {
        let mut rows = Self::default();
        rows.number(matrix.rows()).number(matrix.columns());
        for word in (0..matrix.rows()).flat_map(|row| matrix.row(row)) {
            rows.bytes(&word.to_le_bytes());
        }
        self.kind(Kind::Matrix).bytes(&rows.digest()).bits(inputs)
    }

    pub(super) fn digest(&self) -> [u8; 32] {
        blake3::hash(&self.0).into()
    }
}
