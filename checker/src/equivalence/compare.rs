//! Compares what an implementation gave with what it should have, and explains a difference.

use keyproof_ciphers::{Cipher, Domain, Key, Value};
use keyproof_gadgets::netlist::Netlist;

use super::cases::Case;
use super::{Difference, Error, WrongState, circuits, order};

/// What an implementation gave for one case.
#[derive(Default)]
pub struct Observation {
    pub output: Value,
    /// The state after each round, if it is exposed.
    pub states: Vec<Value>,
    /// A failure that the output may not show, such as a constraint that does not hold.
    pub fault: Option<String>,
}

impl Observation {
    /// One with no round states.
    pub fn new(output: Value, fault: Option<String>) -> Self {
        Self {
            output,
            states: Vec::new(),
            fault,
        }
    }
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
            key: Some(cipher.key_domain().format(&case.key)),
            input: blocks.format(input),
            expected: blocks.format(expected),
            actual: blocks.format(&seen.output),
            first_wrong_state: first,
            note: fault,
        });
    }
    let round = |found: &Difference| {
        found
            .first_wrong_state
            .as_ref()
            .map_or(usize::MAX, |first| first.round)
    };
    let mut earliest = differences.into_iter().min_by_key(round);
    if let Some(Difference {
        note: note @ None, ..
    }) = &mut earliest
    {
        *note = order::explain(cipher, direction, cases, observations);
    }
    Ok(earliest)
}

fn locate(blocks: Domain, expected: &[Value], actual: &[Value]) -> Option<WrongState> {
    let mut rounds = (1..).zip(expected.iter().zip(actual));
    let (round, (expected, actual)) = rounds.find(|(_, (expected, actual))| expected != actual)?;
    Some(WrongState {
        round,
        bit: (0..).find(|&bit| expected.bit(bit) != actual.bit(bit))?,
        expected: blocks.format(expected),
        actual: blocks.format(actual),
    })
}
