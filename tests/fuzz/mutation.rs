//! What is done to a sample.

use proptest::prelude::{Strategy, any as arbitrary, prop_oneof};
use proptest::sample::Index;

use crate::handwritten::string;
use crate::sample::{Field, Kind, Sample};

/// Each stated limit is among these, or is one from one of them.
const INTEGERS: [u64; 16] = [
    1,
    3,
    16,
    1 << 8,
    4096,
    1 << 14,
    1 << 16,
    1_000_000,
    1 << 20,
    1 << 22,
    1 << 24,
    1 << 31,
    1 << 32,
    1 << 50,
    1 << 63,
    u64::MAX,
];

const NAMES: [&str; 27] = [
    "",
    "block",
    "mac",
    "key",
    "member",
    "excerpt",
    "openssl",
    "circuit",
    "aead",
    "permutation",
    "disclosure",
    "cbc-mac",
    "cmac",
    "aes-128",
    "AES-128",
    "aes-+128",
    "mimc",
    "mimc5-pallas",
    "mimc7-bn254",
    "gimli",
    "ascon-aead128",
    "speedy-0-192",
    "lowmc-3-1-1-1",
    // Within the limits, and far too slow to build for anyone who asks.
    "lowmc-2048-2048-682-64",
    "lowmc-2049-1-1-1",
    "lowmc-18446744073709551615-3-1-18446744073709551615",
    "lowmc-0-0-0-0",
];

const WORDS: [&str; 15] = [
    "-1",
    "+1",
    "0x",
    "1e400",
    "é",
    "\0",
    "18446744073709551616",
    // The modulus of BN254's scalars.
    "21888242871839275222246405745257275088548364400416034343698204186575808495617",
    "null",
    "x",
    "MAND",
    "EQ",
    "INV",
    "file-key",
    "keyproof-key",
];

const MARKS: [&str; 14] = [
    "", " ", "\n", "\r", ",", ":", "=", "#", "/*", "[", "]", "{", "\"", "\u{feff}",
];

/// The values that are most likely to break this field's reader.
fn boundaries(Field { kind, bytes }: &Field) -> Vec<Vec<u8>> {
    let near = |integer: u64| [integer.wrapping_sub(1), integer, integer.wrapping_add(1)];
    let integers = |own: u64| INTEGERS.into_iter().chain([own]).flat_map(near);
    let (width, push) = (bytes.len().min(8), |high, &byte| {
        high << 8 | u64::from(byte)
    });
    let mut values: Vec<Vec<u8>> = match kind {
        Kind::BigEndian => integers(bytes.iter().fold(0, push))
            .map(|integer| integer.to_be_bytes()[8 - width..].to_vec())
            .collect(),
        Kind::LittleEndian => integers(bytes.iter().rfold(0, push))
            .map(|integer| integer.to_le_bytes()[..width].to_vec())
            .collect(),
        Kind::Name => NAMES.map(|name| string(name.as_bytes())).into(),
        Kind::Word => {
            let own = String::from_utf8_lossy(bytes).parse().unwrap_or(1);
            let numbers = integers(own).map(|integer| integer.to_string());
            let words = NAMES.into_iter().chain(WORDS).map(String::from);
            numbers.chain(words).map(String::into_bytes).collect()
        }
        Kind::Mark => MARKS.map(Vec::from).into(),
        Kind::Bytes => {
            // A point keeps its flags in the top bits of its first or last byte.
            let ends = [0, bytes.len().wrapping_sub(1)].into_iter();
            let flags = ends.flat_map(|at| [0x20, 0x40, 0x80].map(|flag| flipped(bytes, at, flag)));
            let filled = [0, 0xff].map(|byte| vec![byte; bytes.len()]);
            flags.chain(filled).chain([Vec::new()]).collect()
        }
    };
    values.sort();
    values.dedup();
    values
}

fn flipped(bytes: &[u8], at: usize, bits: u8) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if let Some(byte) = bytes.get_mut(at) {
        *byte ^= bits;
    }
    bytes
}

/// The sample with each boundary value in each field, one at a time. A long text has many fields
/// of each kind, so only its first are taken.
pub fn sweep(sample: &Sample) -> impl Iterator<Item = Sample> {
    let fields = sample.0.iter().enumerate().take(96);
    fields.flat_map(move |(index, field)| {
        boundaries(field).into_iter().map(move |value| {
            let mut mutant = sample.clone();
            mutant.0[index].bytes = value;
            mutant
        })
    })
}

#[derive(Clone, Debug)]
pub struct Mutation {
    field: Index,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    Boundary(Index),
    Flip(Index, u8),
    Insert(Index, Vec<u8>),
    /// Ends the file inside the field.
    Cut(Index),
    Remove(usize),
    Repeat(usize),
    Swap(Index),
    /// Puts some fields of a sample in place of as many here.
    Splice(Index, Index, usize),
    /// Ends the file as a sample ends.
    Graft(Index, Index),
}

pub fn any() -> impl Strategy<Value = Mutation> {
    let (index, run) = (arbitrary::<Index>, || 1..5usize);
    let bytes = proptest::collection::vec(arbitrary::<u8>(), 1..9);
    let change = prop_oneof![
        4 => index().prop_map(Change::Boundary),
        4 => (index(), 1..=u8::MAX).prop_map(|(at, bits)| Change::Flip(at, bits)),
        1 => (index(), bytes).prop_map(|(at, bytes)| Change::Insert(at, bytes)),
        1 => index().prop_map(Change::Cut),
        1 => run().prop_map(Change::Remove),
        1 => run().prop_map(Change::Repeat),
        1 => index().prop_map(Change::Swap),
        1 => (index(), index(), run()).prop_map(|(from, at, count)| Change::Splice(from, at, count)),
        1 => (index(), index()).prop_map(|(from, at)| Change::Graft(from, at)),
    ];
    (index(), change).prop_map(|(field, change)| Mutation { field, change })
}

impl Mutation {
    pub fn apply(&self, Sample(fields): &mut Sample, samples: &[Sample]) {
        if fields.is_empty() {
            return;
        }
        let (at, length) = (self.field.index(fields.len()), fields.len());
        let run = |count: usize| at..length.min(at + count);
        let tail = |sample: &Index, start: &Index| {
            let Sample(donor) = sample.get(samples);
            donor[start.index(donor.len())..].iter().cloned()
        };
        let field = &mut fields[at];
        let gap = |index: &Index| index.index(field.bytes.len() + 1);
        match &self.change {
            Change::Boundary(value) => field.bytes = value.get(&boundaries(field)).clone(),
            Change::Flip(byte, bits) => {
                field.bytes = flipped(&field.bytes, byte.index(field.bytes.len().max(1)), *bits)
            }
            Change::Insert(place, bytes) => {
                let place = gap(place);
                field.bytes.splice(place..place, bytes.clone());
            }
            Change::Cut(place) => {
                let place = gap(place);
                field.bytes.truncate(place);
                fields.truncate(at + 1);
            }
            Change::Remove(count) => _ = fields.drain(run(*count)),
            Change::Repeat(count) => {
                let again = fields[run(*count)].to_vec();
                fields.splice(at..at, again);
            }
            Change::Swap(other) => fields.swap(at, other.index(length)),
            Change::Splice(sample, start, count) => {
                fields.splice(run(*count), tail(sample, start).take(*count));
            }
            Change::Graft(sample, start) => _ = fields.splice(at.., tail(sample, start)),
        }
    }
}
