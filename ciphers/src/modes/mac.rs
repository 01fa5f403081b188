use std::fmt;
use std::str::FromStr;

use crate::{Cipher, Domain, Error, KeyedCipher, Value};

/// A way to authenticate a message with a block cipher. Use a key in one mode only.
///
/// [`str::parse`] takes `prefixed`, `cbc-mac` and `cmac`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MacMode {
    /// CBC-MAC over the message's length in bytes, as one block, and then the message.
    #[default]
    Prefixed,
    /// Plain CBC-MAC over whole chunks. It is safe only if a key sees messages of one length.
    CbcMac,
    /// CMAC (NIST SP 800-38B), for a 128-bit block.
    Cmac,
}

impl MacMode {
    /// Refuses a cipher or a message length that the mode cannot take.
    #[doc(hidden)]
    pub fn check(self, cipher: &Cipher, length: u64) -> Result<(), Error> {
        let chunk = super::chunk_bytes(cipher)? as u64;
        match self {
            Self::Prefixed if cipher.block_domain().check(&length.into()).is_err() => {
                Err(Error::Mode(format!(
                    "the message's length does not fit in a block of {cipher}"
                )))
            }
            Self::CbcMac if length == 0 || !length.is_multiple_of(chunk) => {
                Err(Error::Mode(format!(
                    "cbc-mac takes one or more whole blocks of {chunk} bytes, and the message has \
                     {length} bytes; the prefixed mode takes any length"
                )))
            }
            Self::Cmac if cipher.block_domain() != Domain::Bits(128) => Err(Error::Mode(format!(
                "cmac needs a 128-bit block, which {cipher} does not have"
            ))),
            _ => Ok(()),
        }
    }
}

impl FromStr for MacMode {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "prefixed" => Ok(Self::Prefixed),
            "cbc-mac" => Ok(Self::CbcMac),
            "cmac" => Ok(Self::Cmac),
            _ => Err(Error::UnknownMode(text.chars().take(60).collect())),
        }
    }
}

impl fmt::Display for MacMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Prefixed => "prefixed",
            Self::CbcMac => "cbc-mac",
            Self::Cmac => "cmac",
        })
    }
}

/// A message authentication code. [`Mac::tag`] takes a whole message, and [`Mac::new`] one that
/// arrives in pieces.
pub struct Mac<'a> {
    keyed: &'a KeyedCipher,
    mode: MacMode,
    domain: Domain,
    state: Value,
    /// The last chunk seen, held back because it may be the message's last.
    pending: Vec<u8>,
    promised: u64,
    received: u64,
}

impl<'a> Mac<'a> {
    /// Starts on a message of `length` bytes. Refuses a cipher or a length that the mode cannot take.
    pub fn new(keyed: &'a KeyedCipher, mode: MacMode, length: u64) -> Result<Self, Error> {
        mode.check(keyed.cipher(), length)?;
        Ok(Self {
            keyed,
            mode,
            domain: keyed.cipher().block_domain(),
            state: match mode {
                MacMode::Prefixed => keyed.engine.encrypt(&length.into()),
                MacMode::CbcMac | MacMode::Cmac => Value::default(),
            },
            pending: Vec::new(),
            promised: length,
            received: 0,
        })
    }

    /// The tag of a whole message.
    pub fn tag(keyed: &'a KeyedCipher, mode: MacMode, message: &[u8]) -> Result<Value, Error> {
        let mut mac = Self::new(keyed, mode, message.len() as u64)?;
        mac.update(message);
        mac.finish()
    }

    /// Takes the next bytes.
    pub fn update(&mut self, bytes: &[u8]) {
        let chunk_bytes = self.domain.chunk_bytes();
        self.received += bytes.len() as u64;
        for &byte in bytes {
            if self.pending.len() == chunk_bytes {
                self.absorb_pending();
            }
            self.pending.push(byte);
        }
    }

    /// The tag. Fails if the message did not have the promised length.
    pub fn finish(mut self) -> Result<Value, Error> {
        if self.received != self.promised {
            return Err(Error::Mode(format!(
                "the message has {} bytes where {} were expected",
                self.received, self.promised
            )));
        }
        if self.mode == MacMode::Cmac {
            let mut subkey = double(&self.keyed.engine.encrypt(&Value::default()));
            if self.pending.len() < 16 {
                self.pending.push(0x80);
                subkey = double(&subkey);
            }
            self.state = self.domain.add(&self.state, &subkey);
        }
        if !self.pending.is_empty() {
            self.absorb_pending();
        }
        Ok(self.state)
    }

    fn absorb_pending(&mut self) {
        let input = self
            .domain
            .add(&self.state, &self.domain.read_chunk(&self.pending));
        self.state = self.keyed.engine.encrypt(&input);
        self.pending.clear();
    }
}

/// Times x, modulo x^128 + x^7 + x^2 + x + 1.
fn double(block: &Value) -> Value {
    let shifted = Value::from_bits(128, |bit| bit > 0 && block.bit(bit - 1));
    Domain::Bits(128).add(&shifted, &Value::from(0x87 * u64::from(block.bit(127))))
}
