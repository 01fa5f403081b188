//! A long excerpt is a series of proofs, each over a window with a fixed number of slots.
//!
//! Only an excerpt's first and last chunks can be partly hidden, so only a window's first and
//! last slots pay for a mask of single bytes. The verifier decides which chunk goes in which slot.

use std::ops::Range;

use keyproof_ciphers::{Cipher, Domain, Value};
use keyproof_gadgets::netlist::{Bit, Element, Netlist, Word};
use keyproof_gadgets::signals;

/// The chunks in a window: as many as fit under a power of two of constraints, since Groth16 pays
/// for the next one.
pub(crate) fn slots(cipher: &Cipher) -> usize {
    match cipher.name() {
        "mimc7-bn254" => 18,
        _ if cipher.field().is_some() => 20,
        "speedy-6-192" => 14,
        "speedy-7-192" => 12,
        "aes-128" => 16,
        "aes-256" => 10,
        _ => 3,
    }
}

/// The blocks in a window of an OpenSSL file, chosen likewise.
pub(crate) fn openssl_blocks(cipher: &Cipher) -> usize {
    match cipher.key_domain().bits() {
        128 => 8,
        _ => 5,
    }
}

/// The chunks that a range of bytes touches.
pub(crate) fn chunks(cipher: &Cipher, range: &Range<u64>) -> Range<u64> {
    let size = cipher.block_domain().chunk_bytes() as u64;
    range.start / size..range.end.div_ceil(size)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    First,
    /// The one at this position, which is all shown or all hidden.
    Middle(u64),
    Last,
}

impl Slot {
    pub(crate) fn all(cipher: &Cipher) -> impl Iterator<Item = Self> + use<> {
        let middle = (1..slots(cipher) as u64 - 1).map(Self::Middle);
        [Self::First].into_iter().chain(middle).chain([Self::Last])
    }

    /// Which of a window's chunks it holds, if any.
    pub(crate) fn chunk(self, window: &Range<u64>) -> Option<u64> {
        let last = window.end - 1;
        match self {
            Self::First => Some(window.start),
            Self::Middle(position) => Some(window.start + position).filter(|&chunk| chunk < last),
            Self::Last => Some(last).filter(|&chunk| chunk > window.start),
        }
    }

    /// The mask that shows these bytes of a chunk, counted from its first.
    pub(crate) fn mask(self, chunk_bytes: usize, shown: &Range<usize>) -> Value {
        match self {
            Self::Middle(_) => Value::from(u64::from(!shown.is_empty())),
            _ => Value::from_bits(chunk_bytes, |byte| {
                shown.contains(&(chunk_bytes - 1 - byte))
            }),
        }
    }

    /// The signals of a chunk, with zeros for the bytes that the mask hides.
    pub(super) fn apply_mask(
        self,
        net: &mut Netlist,
        domain: Domain,
        chunk: &Word,
        mask: Element,
    ) -> Vec<Element> {
        if let Self::Middle(_) = self {
            // The verifier supplies the mask, as 0 or 1, and a field chunk's output as 31 bytes.
            let signals = signals::pack(net, chunk);
            return signals
                .into_iter()
                .map(|signal| net.product(signal, mask))
                .collect();
        }
        let size = domain.chunk_bytes();
        // 248 bits are fewer than the modulus has, so a field chunk has at most one expansion and
        // the prover cannot hide a multiple of p in the bytes that are not shown.
        let bits: Vec<Bit> = match chunk {
            Word::Element(element) => net.unpack(*element, 8 * size),
            Word::Bits(bits) => bits.clone(),
        };
        let shown = net.unpack(mask, size);
        let masked_limb = |limb: Range<usize>| {
            let masked_byte = |start: usize| {
                let (byte, keep) = (
                    net.pack(&bits[start..start + 8]),
                    net.pack(&[shown[start / 8]]),
                );
                (net.product(byte, keep), start - limb.start)
            };
            let bytes: Vec<_> = limb.clone().step_by(8).map(masked_byte).collect();
            net.shifted_sum(&bytes)
        };
        signals::limbs(8 * size).map(masked_limb).collect()
    }
}
