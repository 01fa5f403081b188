//! The names and values that a user gives a core. Each is checked before it enters a testbench.

use std::str::FromStr;

use crate::equivalence::Error;

/// The names of a core's ports, parsed from `ROLE=NAME,...`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ports {
    /// The key.
    pub key: String,
    /// The plaintext.
    pub plaintext: String,
    /// The ciphertext.
    pub ciphertext: String,
    /// An input that is high for the first clock edge of each block.
    pub start: Option<String>,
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
            start: None,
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
                "key" => ports.key = name,
                "plaintext" => ports.plaintext = name,
                "ciphertext" => ports.ciphertext = name,
                "start" => ports.start = Some(name),
                "reset" => ports.reset = Some(name),
                "reset_n" => ports.reset_n = Some(name),
                "states" => ports.states = Some(name),
                "state" => ports.state = Some(name),
                "strobe" => ports.strobe = Some(name),
                _ => {
                    return Err(usage(format!(
                        "{pair:?} is not ROLE=NAME; the roles are key, plaintext, ciphertext, \
                         start, reset, reset_n, states, state and strobe"
                    )));
                }
            }
        }
        Ok(ports)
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
