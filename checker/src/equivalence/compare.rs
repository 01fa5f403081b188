//! Compares what an implementation gave with what it should have, and explains a difference.

use keyproof_ciphers::{Cipher, Domain, Key, Value};
use keyproof_gadgets::netlist::Netlist;

use super::cases::Case;
use super::{Difference, Error, Location, circuits};

/// What an implementation gave for one case.
#[derive(Default)]
pub struct Observation {
    pub output: Value,
    /// The state after each round, if it is exposed.
    pub states: Vec<Value>,
    /// A failure that the output may not show, such as a constraint that does not hold.
    pub fault: Option<String>,
}

/// Which way an implementation runs the cipher.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Encrypt,
    Decrypt,
}

impl Direction {
    pub fn input_and_output(self, case: &Case) -> (&Value, &Value) {
        match self {
            Self::Encrypt => (&case.plaintext, &case.ciphertext),
            Self::Decrypt => (&case.ciphertext, &case.plaintext),
        }
    }
}

/// The first case that went wrong, of those that did so in the earliest round. There is one
/// observation for each case. Round states are compared with the software's, or with the
/// netlist's where the software shows none.
pub fn first_difference(
    cipher: &Cipher,
    netlist: &Netlist,
    direction: Direction,
    cases: &[Case],
    observations: &[Observation],
) -> Result<Option<Difference>, Error> {
    assert_eq!(cases.len(), observations.len(), "each case is observed");
    let blocks = cipher.block_domain();
    let mut differences = Vec::new();
    for (case, seen) in cases.iter().zip(observations) {
        let (input, expected) = direction.input_and_output(case);
        let mut states = Vec::new();
        if !seen.states.is_empty() {
            let keyed = cipher.with_key(&Key::new(case.key.clone()))?;
            states = keyed.round_states(&case.plaintext)?;
            if states.is_empty() {
                states = circuits::run_netlist(cipher, netlist, case)?.states;
            }
        }
        let first = locate(blocks, &states, &seen.states);
        let miscount = (states.len() != seen.states.len()).then(|| {
            let (shown, rounds) = (seen.states.len(), states.len());
            format!("it showed {shown} round states, and the cipher has {rounds}")
        });
        let fault = seen.fault.clone().or(miscount);
        if seen.output == *expected && first.is_none() && fault.is_none() {
            continue;
        }
        differences.push(Difference {
            origin: case.origin.clone(),
            key: cipher.key_domain().format(&case.key),
            input: blocks.format(input),
            expected: blocks.format(expected),
            actual: blocks.format(&seen.output),
            first,
            note: fault,
        });
    }
    let round = |found: &Difference| found.first.as_ref().map_or(usize::MAX, |first| first.round);
    let mut earliest = differences.into_iter().min_by_key(round);
    if let Some(Difference {
        note: note @ None, ..
    }) = &mut earliest
    {
        *note = explain_by_order(cipher, direction, cases, observations);
    }
    Ok(earliest)
}

fn locate(blocks: Domain, expected: &[Value], actual: &[Value]) -> Option<Location> {
    let mut rounds = (1..).zip(expected.iter().zip(actual));
    let (round, (expected, actual)) = rounds.find(|(_, (expected, actual))| expected != actual)?;
    Some(Location {
        round,
        bit: (0..).find(|&bit| expected.bit(bit) != actual.bit(bit))?,
        expected: blocks.format(expected),
        actual: blocks.format(actual),
    })
}

#[derive(Clone, Copy)]
enum Reversal {
    Bits,
    Bytes,
    BitsInEachByte,
}

impl Reversal {
    fn apply(self, domain: Domain, value: &Value) -> Value {
        let last_bit = domain.bits() - 1;
        let last_byte = domain.bytes() - 1;
        Value::from_bits(8 * domain.bytes(), |i| match self {
            Self::Bits => i <= last_bit && value.bit(last_bit - i),
            Self::Bytes => value.bit(8 * (last_byte - i / 8) + i % 8),
            Self::BitsInEachByte => value.bit(i ^ 7),
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Bits => "the bits",
            Self::Bytes => "the bytes",
            Self::BitsInEachByte => "the bits in each byte",
        }
    }
}

/// Whether the key, the input and the output are reversed, and how to say so.
const REVERSED_PORTS: [([bool; 3], &str); 7] = [
    ([false, false, true], "the output"),
    ([true, true, true], "the key, the input and the output"),
    ([false, true, true], "the input and the output"),
    ([true, false, false], "the key"),
    ([false, true, false], "the input"),
    ([true, true, false], "the key and the input"),
    ([true, false, true], "the key and the output"),
];

/// Names an order of bits or bytes under which every output would be right.
fn explain_by_order(
    cipher: &Cipher,
    direction: Direction,
    cases: &[Case],
    observations: &[Observation],
) -> Option<String> {
    let (keys, blocks) = (cipher.key_domain(), cipher.block_domain());
    let explains = |reversal: Reversal, ports: [bool; 3]| {
        let turned = |port: usize, domain, value: &Value| match ports[port] {
            true => reversal.apply(domain, value),
            false => value.clone(),
        };
        // A reversed input can fall outside a field, and then says nothing either way.
        let verdicts = cases.iter().zip(observations).filter_map(|(case, seen)| {
            let keyed = cipher
                .with_key(&Key::new(turned(0, keys, &case.key)))
                .ok()?;
            let input = turned(1, blocks, direction.input_and_output(case).0);
            let output = match direction {
                Direction::Encrypt => keyed.encrypt(&input).ok()?,
                Direction::Decrypt => keyed.decrypt(&input).ok()?,
            };
            Some(output == turned(2, blocks, &seen.output))
        });
        let mut verdicts = verdicts.peekable();
        verdicts.peek().is_some() && verdicts.all(|matches| matches)
    };
    for reversal in [Reversal::Bits, Reversal::Bytes, Reversal::BitsInEachByte] {
        for (ports, names) in REVERSED_PORTS {
            if explains(reversal, ports) {
                let what = reversal.name();
                return Some(format!("it would match with {what} of {names} reversed"));
            }
        }
    }
    None
}
