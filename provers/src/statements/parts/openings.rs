//! Windows of a sealed file on the bit edge. Each shows the tag, and then any mix of members' keys
//! and bytes of their keystream.
//!
//! A hidden byte is simply not an output. The verifier XORs each claimed byte with its own
//! ciphertext, and the circuit must give that byte of keystream.

use std::ops::Range;

use keyproof_ciphers::modes::Counter;
use keyproof_ciphers::{Cipher, Key, Value};
use keyproof_gadgets::edge::Edge;
use keyproof_gadgets::modes::Encryptor;
use keyproof_gadgets::netlist::{Netlist, Word};

use super::keyed::Keyed;
use super::{derivation, passage};
use crate::Error;
use crate::files::sealed::keys::{member_key_blocks, tag_blocks};
use crate::files::sealed::{Fragment, Part, SealedFile};
use crate::statements::windows::{Form, Instance, Windows};

/// No cipher that may seal has a longer block.
const MAX_CHUNK_BYTES: usize = 32;

/// One thing that a claim shows.
#[derive(Clone, Copy)]
pub(crate) enum Opening<'a> {
    Key(usize, &'a Key),
    /// Of a member's stream, with the ciphertext of the chunks that it touches.
    Bytes(usize, Part, &'a Fragment, &'a [u8]),
}

enum Step {
    Key(Key),
    Chunk {
        part: Part,
        index: u64,
        /// Bit i is set if byte i is shown.
        mask: u32,
        keystream: [u8; MAX_CHUNK_BYTES],
    },
}

impl Step {
    /// None for a key.
    fn mask(&self) -> Option<u32> {
        match self {
            Self::Key(_) => None,
            Self::Chunk { mask, .. } => Some(*mask),
        }
    }
}

/// Each after its member's number. Fragments that meet in a chunk share its encryption.
fn steps<'a>(cipher: &Cipher, openings: impl Iterator<Item = Opening<'a>>) -> Vec<(usize, Step)> {
    let (size, mut steps) = (cipher.block_domain().chunk_bytes(), Vec::new());
    assert!(size <= MAX_CHUNK_BYTES, "{cipher} may not seal");
    for opening in openings {
        let (member, part, fragment, ciphertext) = match opening {
            Opening::Key(member, key) => {
                steps.push((member, Step::Key(key.clone())));
                continue;
            }
            Opening::Bytes(member, part, fragment, stored) => (member, part, fragment, stored),
        };
        for (nth, index) in passage::chunks(cipher, &fragment.range()).enumerate() {
            let (mut mask, mut keystream) = match steps.last() {
                Some(&(
                    m,
                    Step::Chunk {
                        part: p,
                        index: i,
                        mask,
                        keystream,
                    },
                )) if (m, p, i) == (member, part, index) => {
                    steps.pop();
                    (mask, keystream)
                }
                _ => (0, [0; MAX_CHUNK_BYTES]),
            };
            let (first, bytes) = passage::within(fragment, index, size);
            for (at, byte) in (first..).zip(bytes) {
                mask |= 1 << at;
                keystream[at] = byte ^ ciphertext.get(nth * size + at).unwrap_or(&0);
            }
            steps.push((
                member,
                Step::Chunk {
                    part,
                    index,
                    mask,
                    keystream,
                },
            ));
        }
    }
    steps
}

/// Fills each window in turn, from each step's member and whether it is a chunk. A member's key
/// counts against the window, but for the first's.
fn deal(
    form: Form,
    cipher: &Cipher,
    steps: impl Iterator<Item = (usize, bool)>,
) -> Vec<Range<usize>> {
    let (mut windows, mut open, mut blocks, mut last) = (Vec::new(), 0..0, 0, None);
    for (member, is_chunk) in steps {
        let new_member = last.replace(member).is_some_and(|last| last != member);
        blocks += usize::from(is_chunk) + usize::from(new_member) * member_key_blocks(cipher);
        if blocks > form.version.bit_window_blocks() {
            windows.push(open.clone());
            (open.start, blocks) = (open.end, is_chunk.into());
        }
        open.end += 1;
    }
    windows.push(open);
    windows
}

/// The number of windows. It keeps no step, since a stranger's file may claim millions.
pub(crate) fn count<'a>(
    form: Form,
    cipher: &Cipher,
    openings: impl Iterator<Item = Opening<'a>>,
) -> usize {
    let places = openings.flat_map(|opening| {
        let (member, part, chunks) = match opening {
            Opening::Key(member, _) => (member, None, 0..1),
            Opening::Bytes(member, part, fragment, _) => (
                member,
                Some(part),
                passage::chunks(cipher, &fragment.range()),
            ),
        };
        chunks.map(move |index| (member, part, index))
    });
    let mut last = None;
    let steps = places.filter(|&place| last.replace(place) != Some(place));
    deal(
        form,
        cipher,
        steps.map(|(member, part, _)| (member, part.is_some())),
    )
    .len()
}

/// The circuit for these members. Each has the masks of its chunks, or no mask if its key is shown.
pub(crate) fn netlist(mut circuit: Keyed, members: &[Vec<u32>]) -> Netlist {
    let (cipher, size) = (circuit.cipher, circuit.cipher.block_domain().chunk_bytes());
    let tag_inputs = circuit.input_blocks(tag_blocks(cipher));
    let inputs = |masks: &Vec<u32>| circuit.input_blocks(member_key_blocks(cipher) + masks.len());
    let inputs: Vec<Vec<Word>> = members.iter().map(inputs).collect();
    let file_key = circuit.input_key();
    circuit.output_encryptions("tag", &file_key, &tag_inputs);
    for (masks, inputs) in members.iter().zip(&inputs) {
        let (key_inputs, counters) = inputs.split_at(member_key_blocks(cipher));
        let member_key = circuit.member_key(&file_key, key_inputs);
        if masks.is_empty() {
            circuit.output(&member_key);
        }
        for (mask, counter) in masks.iter().zip(counters) {
            let keystream = circuit.encrypt("keystream", &member_key, counter);
            // A chunk's first byte is its most significant.
            let bytes = keystream.bits().chunks(8).zip((0..size).rev());
            let shown = bytes.filter(|(_, at)| mask >> at & 1 == 1);
            circuit.output(&Word::Bits(
                shown.flat_map(|(bits, _)| bits).copied().collect(),
            ));
        }
    }
    circuit.net
}

pub(crate) struct Openings<'a> {
    form: Form,
    file: &'a SealedFile,
    encryptor: Encryptor,
    steps: Vec<(usize, Step)>,
    windows: Vec<Range<usize>>,
}

impl<'a> Openings<'a> {
    /// A member has either its key or some bytes among the openings, which are in the file's order.
    pub(crate) fn new<'o>(
        form: Form,
        file: &'a SealedFile,
        openings: impl Iterator<Item = Opening<'o>>,
    ) -> Result<Self, Error> {
        let steps = steps(file.cipher(), openings);
        Ok(Self {
            form,
            file,
            encryptor: Encryptor::new(file.cipher())?,
            windows: deal(
                form,
                file.cipher(),
                steps
                    .iter()
                    .map(|(member, step)| (*member, step.mask().is_some())),
            ),
            steps,
        })
    }

    fn members(&self, window: usize) -> impl Iterator<Item = &[(usize, Step)]> {
        self.steps[self.windows[window].clone()].chunk_by(|a, b| a.0 == b.0)
    }

    fn masks(&self, window: usize) -> Vec<Vec<u32>> {
        let masks = |steps: &[(usize, Step)]| steps.iter().filter_map(|s| s.1.mask()).collect();
        self.members(window).map(masks).collect()
    }
}

impl Windows for Openings<'_> {
    fn count(&self) -> usize {
        self.windows.len()
    }

    /// No mask is zero, so a zero can end each member.
    fn shape(&self, window: usize) -> Vec<u8> {
        let members = self.masks(window).into_iter();
        let words = members.flat_map(|masks| masks.into_iter().chain([0]));
        words.flat_map(u32::to_be_bytes).collect()
    }

    fn netlist(&self, window: usize) -> Result<Netlist, Error> {
        let circuit = Keyed::sharing("excerpt", self.form, self.file.cipher(), &self.encryptor);
        Ok(netlist(circuit, &self.masks(window)))
    }

    fn instance(&self, window: usize) -> Instance {
        let (header, domain) = (&self.file.header, self.file.cipher().block_domain());
        let mut instance = derivation::tag_instance(Edge::Bits, self.file);
        for steps in self.members(window) {
            let member = steps[0].0;
            instance.inputs.extend(header.member_key_inputs(member));
            let nonces = [Part::Name, Part::Content].map(|part| header.nonce(member, part));
            for (_, step) in steps {
                instance.outputs.push(match step {
                    Step::Key(key) => key.expose().clone(),
                    Step::Chunk {
                        part,
                        index,
                        mask,
                        keystream,
                    } => {
                        let counter = Counter::input(domain, &nonces[*part as usize], *index);
                        instance.inputs.push(counter);
                        let shown = (0..MAX_CHUNK_BYTES).filter(|at| mask >> at & 1 == 1);
                        Value::from_be_bytes(&shown.map(|at| keystream[at]).collect::<Vec<u8>>())
                    }
                });
            }
        }
        instance
    }
}
