//! Which bit of a value goes to which bit of a port.

use std::str::FromStr;

use keyproof_ciphers::{Cipher, Value};

use super::Core;
use super::names::usage;
use crate::equivalence::Error;

/// A key port may be this many times as wide as the key, which then fills it.
const MAX_KEY_COPIES: usize = 4;

/// What a port holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Key,
    Plaintext,
    Ciphertext,
    /// Each round's state, on the `states` port or the `state` port.
    States,
}

impl Role {
    const ALL: [Self; 4] = [Self::Key, Self::Plaintext, Self::Ciphertext, Self::States];

    pub fn name(self) -> &'static str {
        ["key", "plaintext", "ciphertext", "states"][self as usize]
    }
}

/// Ports that hold their bits or their bytes in the opposite order, parsed from `bits` or `bytes`
/// for all of them, or from the like of `bytes:key,ciphertext`. A port goes by its role or its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reversal {
    of_bytes: bool,
    ports: Vec<String>,
}

impl FromStr for Reversal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (unit, ports) = text.split_once([':', '=']).unwrap_or((text, ""));
        let of_bytes = match &*unit.trim().to_ascii_lowercase() {
            "bits" => false,
            "bytes" => true,
            _ => {
                return Err(usage(
                    "give bits or bytes, or the like of bytes:key,ciphertext",
                ));
            }
        };
        let ports = ports
            .split(',')
            .map(str::trim)
            .filter(|port| !port.is_empty());
        Ok(Self {
            of_bytes,
            ports: ports.map(str::to_owned).collect(),
        })
    }
}

impl Core {
    pub(in crate::equivalence) fn input_and_output_roles(&self) -> (Role, Role) {
        match self.decrypts {
            true => (Role::Ciphertext, Role::Plaintext),
            false => (Role::Plaintext, Role::Ciphertext),
        }
    }

    fn is_named(&self, role: Role, name: &str) -> bool {
        let ports = &self.ports;
        let port = match role {
            Role::Key => Some(&ports.key),
            Role::Plaintext => Some(&ports.plaintext),
            Role::Ciphertext => Some(&ports.ciphertext),
            Role::States => ports.states.as_ref().or(ports.state.as_ref()),
        };
        role.name().eq_ignore_ascii_case(name) || port.is_some_and(|port| port == name)
    }

    fn reversals_of(&self, role: Role) -> impl Iterator<Item = &Reversal> {
        let applies = move |one: &&Reversal| {
            one.ports.is_empty() || one.ports.iter().any(|name| self.is_named(role, name))
        };
        self.reversals.iter().filter(applies)
    }

    pub(in crate::equivalence) fn check_wiring(&self, cipher: &Cipher) -> Result<(), Error> {
        let mut named = self.reversals.iter().flat_map(|one| &one.ports);
        if let Some(name) =
            named.find(|name| !Role::ALL.iter().any(|&role| self.is_named(role, name)))
        {
            return Err(usage(format!(
                "{name:?} cannot be reversed: name the key, the plaintext, the ciphertext or the states"
            )));
        }
        let (key, block) = (cipher.key_domain().bits(), cipher.block_domain().bits());
        for role in Role::ALL {
            let bits = if role == Role::Key { key } else { block };
            if !bits.is_multiple_of(8) && self.reversals_of(role).any(|one| one.of_bytes) {
                let role = role.name();
                return Err(usage(format!(
                    "the {role} has {bits} bits, which are not whole bytes"
                )));
            }
        }
        match &self.ports.key_bits {
            Some(bits) if bits.len() != key => {
                Err(Error::wrong_width(&self.ports.key, bits.len(), key))
            }
            _ => Ok(()),
        }
    }

    /// A value's bits in the order of its port, or a port's in the order of its value.
    pub(in crate::equivalence) fn reordered<T: Copy>(&self, role: Role, bits: &[T]) -> Vec<T> {
        self.reversals_of(role)
            .fold(bits.to_vec(), |bits, reversal| {
                let unit = if reversal.of_bytes { 8 } else { 1 };
                bits.chunks(unit).rev().flatten().copied().collect()
            })
    }

    /// The widest that the key's port needs to be driven.
    pub(super) fn widest_key_port(&self, key_bits: usize) -> usize {
        self.ports
            .key_bits
            .as_ref()
            .map_or(MAX_KEY_COPIES * key_bits, |bits| bits.end)
    }

    /// What a key port of this width holds.
    pub(in crate::equivalence) fn key_port<T: Copy>(
        &self,
        key: &[T],
        zero: T,
        width: usize,
    ) -> Result<Vec<T>, Error> {
        let (key, name) = (self.reordered(Role::Key, key), &self.ports.key);
        match &self.ports.key_bits {
            Some(bits) if bits.end <= width => {
                let mut port = vec![zero; width];
                port[bits.clone()].copy_from_slice(&key);
                Ok(port)
            }
            Some(bits) => Err(Error::wrong_width(name, width, bits.end)),
            None if width.is_multiple_of(key.len()) && width <= MAX_KEY_COPIES * key.len() => {
                Ok(key.repeat(width / key.len()))
            }
            None if width > key.len() => Err(Error::Core(format!(
                "{}; say which of them take the key, as in --port 'key={name}[{}:0]'",
                Error::wrong_width(name, width, key.len()),
                key.len() - 1
            ))),
            None => Err(Error::wrong_width(name, width, key.len())),
        }
    }
}

/// Least significant first.
pub fn bits_of(value: &Value, width: usize) -> Vec<bool> {
    (0..width).map(|index| value.bit(index)).collect()
}

pub fn value_of(bits: &[bool]) -> Value {
    Value::from_bits(bits.len(), |index| bits[index])
}
