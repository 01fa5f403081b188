//! The names and values that a user gives a core. Each is checked before it enters a testbench.

use std::ops::Range;
use std::str::FromStr;

use keyproof_ciphers::Value;
use num_bigint::BigUint;

use crate::equivalence::Error;

const MAX_PORT_BITS: usize = 1 << 16;

/// The names of a core's ports, parsed from `ROLE=NAME,...`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ports {
    /// The key.
    pub key: String,
    /// The bits of a wider key port that take the key, parsed from `key=NAME[HIGH:LOW]`. The others
    /// are 0. Without this, the key is repeated to fill a port of two, three or four times its width.
    pub key_bits: Option<Range<usize>>,
    /// The plaintext.
    pub plaintext: String,
    /// The ciphertext.
    pub ciphertext: String,
    /// An input that is high for the first clock edge of each block.
    pub start: Option<String>,
    /// An output that is high once the result can be read.
    pub done: Option<String>,
    /// An input that is high for one edge before each block, so that the core takes in the key.
    pub load: Option<String>,
    /// An output that is high once the core can start a block. It may be the `done` port.
    pub ready: Option<String>,
    /// An input that is high for two edges before each block.
    pub reset: Option<String>,
    /// An input that is low for two edges before each block.
    pub reset_n: Option<String>,
    /// An output with the state after each round, the first round lowest.
    pub states: Option<String>,
    /// An output with the latest round's state, read after each edge at which `strobe` is high.
    pub state: Option<String>,
    /// An output that is high for one cycle after each round.
    pub strobe: Option<String>,
}

impl Default for Ports {
    fn default() -> Self {
        Self {
            key: "key".into(),
            plaintext: "plaintext".into(),
            ciphertext: "ciphertext".into(),
            key_bits: None,
            start: None,
            done: None,
            load: None,
            ready: None,
            reset: None,
            reset_n: None,
            states: None,
            state: None,
            strobe: None,
        }
    }
}

impl Ports {
    pub(crate) fn has_reset(&self) -> bool {
        self.reset.is_some() || self.reset_n.is_some()
    }
}

impl FromStr for Ports {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut ports = Self::default();
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let (role, name) = pair.split_once('=').unwrap_or_default();
            let name = name.trim().to_owned();
            match role.trim().to_ascii_lowercase().as_str() {
                "key" => (ports.key, ports.key_bits) = split_slice(&name)?,
                "plaintext" => ports.plaintext = name,
                "ciphertext" => ports.ciphertext = name,
                "start" => ports.start = Some(name),
                "done" => ports.done = Some(name),
                "load" => ports.load = Some(name),
                "ready" => ports.ready = Some(name),
                "reset" => ports.reset = Some(name),
                "reset_n" => ports.reset_n = Some(name),
                "states" => ports.states = Some(name),
                "state" => ports.state = Some(name),
                "strobe" => ports.strobe = Some(name),
                _ => {
                    return Err(usage(format!(
                        "{pair:?} is not ROLE=NAME; the roles are key, plaintext, ciphertext, \
                         start, done, load, ready, reset, reset_n, states, state and strobe"
                    )));
                }
            }
        }
        Ok(ports)
    }
}

/// `NAME`, or `NAME[HIGH:LOW]`.
fn split_slice(text: &str) -> Result<(String, Option<Range<usize>>), Error> {
    let Some((name, slice)) = text.split_once('[') else {
        return Ok((text.to_owned(), None));
    };
    let bounds = slice
        .strip_suffix(']')
        .and_then(|bounds| bounds.split_once(':'));
    let number = |text: &str| text.trim().parse::<usize>().ok();
    match bounds.and_then(|(high, low)| number(high).zip(number(low))) {
        Some((high, low)) if low <= high && high < MAX_PORT_BITS => {
            Ok((name.trim().to_owned(), Some(low..high + 1)))
        }
        _ => Err(usage(format!("{text:?} is not NAME[HIGH:LOW]"))),
    }
}

/// A Verilog macro, parsed from `NAME` or `NAME=VALUE`. The value is 1 unless it is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Define {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let (name, value) = (name.trim().to_owned(), value.trim().to_owned());
        check_identifier(&name)?;
        match value.contains(|c: char| c.is_control() || c == '\\') {
            true => Err(usage(format!(
                "the value of {name} must be one line, with no backslash"
            ))),
            false => Ok(Self { name, value }),
        }
    }
}

/// A value for a parameter, a generic or a tied input, parsed from `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let not_a_pair = || usage(format!("{text:?} is not NAME=VALUE"));
        let (name, value) = text.split_once('=').ok_or_else(not_a_pair)?;
        let (name, value) = (name.trim(), value.trim());
        check_identifier(name)?;
        let made_of = |text: &str, others: &str| {
            !text.is_empty()
                && text
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || others.contains(c))
        };
        let quoted = value.strip_prefix('"').and_then(|v| v.strip_suffix('"'));
        let is_literal = made_of(value.strip_prefix('-').unwrap_or(value), "_'#");
        if !is_literal && !quoted.is_some_and(|text| made_of(text, "_-./ ")) {
            return Err(usage(format!(
                "the value of {name} must be one literal, such as 7, 8'h1b, true or \"fast\""
            )));
        }
        Ok(Self {
            name: name.to_owned(),
            value: value.to_owned(),
        })
    }
}

impl Setting {
    /// The value of a tie: decimal, `0x`, `0b`, or as Verilog writes it.
    pub(crate) fn number(&self) -> Result<Value, Error> {
        let text = self.value.to_ascii_lowercase().replace('_', "");
        let (width, based) = match text.split_once('\'') {
            Some((width, based)) => (width.parse().ok(), based.replacen('h', "x", 1)),
            None => (
                None,
                text.strip_prefix('0')
                    .filter(|rest| rest.starts_with(['x', 'b']))
                    .map_or(format!("d{text}"), str::to_owned),
            ),
        };
        let bases = [('b', 2), ('o', 8), ('d', 10), ('x', 16)];
        let read =
            |(letter, radix)| BigUint::parse_bytes(based.strip_prefix(letter)?.as_bytes(), radix);
        let fits = |number: &BigUint| number.bits() <= width.unwrap_or(MAX_PORT_BITS as u64);
        let is_ambiguous = text.len() > 1 && text.starts_with('0') && based.starts_with('d');
        let number = bases
            .into_iter()
            .find_map(read)
            .filter(|number| fits(number) && !is_ambiguous);
        number.map(|number| Value::from(&number)).ok_or_else(|| {
            usage(format!(
                "{} must be tied to a number, such as 1, 5, 0x1f or 3'b101",
                self.name
            ))
        })
    }

    pub(crate) fn number_of_width(&self, width: usize) -> Result<Value, Error> {
        let Self { name, value } = self;
        match self.number()? {
            number if number.bit_length() <= width => Ok(number),
            _ => Err(Error::Core(format!(
                "the port {name} has {width} bits, too few for {value}"
            ))),
        }
    }
}

pub fn check_identifier(name: &str) -> Result<(), Error> {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if starts_well && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return Ok(());
    }
    Err(usage(format!(
        "{name:?} is not a name: use letters, digits and underscores"
    )))
}

pub fn usage(message: impl Into<String>) -> Error {
    Error::Usage(message.into())
}
