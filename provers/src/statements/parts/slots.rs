//! An excerpt's window on the packed edge, which has a fixed number of slots for chunks.
//!
//! Only an excerpt's first and last chunks can be partly hidden, so only a window's first and
//! last slots pay for a mask of single bytes. The verifier decides which chunk goes in which slot.

use std::ops::Range;

use keyproof_ciphers::modes::Counter;
use keyproof_ciphers::{Cipher, Domain, Value};
use keyproof_gadgets::netlist::{Bit, Element, Netlist, Word};
use keyproof_gadgets::signals;

use super::keyed::Keyed;
use super::{derivation, passage};
use crate::Error;
use crate::files::sealed::{Fragment, Part, SealedFile};
use crate::statements::windows::{Form, Instance};

/// The circuit that shows the tag, and the masked plaintext of each slot.
pub(crate) fn netlist(form: Form, cipher: &Cipher) -> Result<Netlist, Error> {
    let mut circuit = Keyed::new("excerpt", form, cipher)?;
    let inputs = circuit.derivation_inputs();
    let slot_inputs = |slot| (slot, circuit.input_blocks(2), circuit.net.input_element());
    let slots: Vec<_> = Slot::all(form, cipher).map(slot_inputs).collect();
    let member_key = circuit.tag_and_member_key(&inputs);
    for (slot, blocks, mask) in slots {
        let [counter, ciphertext] = [&blocks[0], &blocks[1]];
        let keystream = circuit.encrypt("keystream", &member_key, counter);
        let net = circuit.net.step("mask");
        let plaintext = match (ciphertext, &keystream) {
            (Word::Element(c), Word::Element(k)) => Word::Element(net.difference(*c, *k)),
            _ => net.add(ciphertext, &keystream),
        };
        for signal in slot.apply_mask(net, cipher.block_domain(), &plaintext, mask) {
            net.output(Word::Element(signal));
        }
    }
    Ok(circuit.net)
}

/// Claimed bytes of a member's stream, with the ciphertext of the chunks that they touch.
pub(crate) struct Quotation {
    pub(crate) member: usize,
    pub(crate) part: Part,
    pub(crate) fragment: Fragment,
    pub(crate) ciphertext: Vec<u8>,
}

impl Quotation {
    /// The window over these chunks. Each slot's counter, ciphertext and mask are inputs, and its
    /// shown bytes are outputs.
    pub(crate) fn instance(&self, form: Form, file: &SealedFile, chunks: &Range<u64>) -> Instance {
        let (cipher, header, edge) = (file.cipher(), &file.header, form.edge);
        let (domain, nonce) = (cipher.block_domain(), header.nonce(self.member, self.part));
        let (size, first) = (
            domain.chunk_bytes(),
            passage::chunks(cipher, &self.fragment.range()).start,
        );
        let mut instance = derivation::tag_instance(edge, file);
        instance.add_blocks(edge, cipher, &header.member_key_inputs(self.member), &[]);
        for slot in Slot::all(form, cipher) {
            // A spare slot repeats the window's first chunk, and shows none of it.
            let held = slot.chunk(chunks);
            let chunk = held.unwrap_or(chunks.start);
            let (at, bytes) = held.map_or((0, &[][..]), |chunk| {
                passage::within(&self.fragment, chunk, size)
            });
            let (mut plaintext, shown) = (vec![0; size], at..at + bytes.len());
            plaintext[shown.clone()].copy_from_slice(bytes);
            let stored = &self.ciphertext[(chunk - first) as usize * domain.bytes()..];
            let stored = domain.read_chunk(&stored[..stored.len().min(domain.bytes())]);
            let inputs = [
                Counter::input(domain, &nonce, chunk),
                domain.reduce(&stored),
            ];
            instance.add_blocks(edge, cipher, &inputs, &[Value::from_be_bytes(&plaintext)]);
            instance.inputs.push(slot.mask(size, &shown));
        }
        instance
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    First,
    /// The one at this position, which is all shown or all hidden.
    Middle(u64),
    Last,
}

impl Slot {
    fn all(form: Form, cipher: &Cipher) -> impl Iterator<Item = Self> + use<> {
        let middle = (1..form.version.slots(cipher) as u64 - 1).map(Self::Middle);
        [Self::First].into_iter().chain(middle).chain([Self::Last])
    }

    /// Which of a window's chunks it holds, if any.
    fn chunk(self, window: &Range<u64>) -> Option<u64> {
        let last = window.end - 1;
        match self {
            Self::First => Some(window.start),
            Self::Middle(position) => Some(window.start + position).filter(|&chunk| chunk < last),
            Self::Last => Some(last).filter(|&chunk| chunk > window.start),
        }
    }

    /// The mask that shows these bytes of a chunk, counted from its first.
    fn mask(self, chunk_bytes: usize, shown: &Range<usize>) -> Value {
        match self {
            Self::Middle(_) => Value::from(u64::from(!shown.is_empty())),
            _ => Value::from_bits(chunk_bytes, |byte| {
                shown.contains(&(chunk_bytes - 1 - byte))
            }),
        }
    }

    /// The signals of a chunk, with zeros for the bytes that the mask hides.
    fn apply_mask(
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
